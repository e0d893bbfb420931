"""One run of the descent: its settings, every step that it took, and how it ended."""

from array import array
from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import chain, islice
from math import isfinite, nan
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from .dataset import Dataset
from .descent import Floats, Value, descend
from .errors import InputError
from .forecast import Forecast, forecast
from .problem import Problem
from .settings import MAX_STEPS, Settings
from .stopping import Ending, Judge

BATCH = 4096  # steps taken between two looks at the stopping rules
Indices = NDArray[np.int64]


@dataclass(frozen=True)
class State(Generic[Value]):
    """The descent after some number of updates, or arrays of the same for many steps."""

    m: Value  # m, b and their gradients are m′ and b′ in a standardized run
    b: Value
    m_gradient: Value
    b_gradient: Value
    cost: Value
    excess: Value
    mse: Value
    slope: Value  # the line in the data's own units
    intercept: Value


def state_at(problem: Problem, m: Value, b: Value) -> State[Value]:
    bowl = problem.bowl
    cost = bowl.cost(m, b)
    m_gradient, b_gradient = bowl.gradient(m, b)
    slope, intercept = problem.to_line(m, b)
    return State(
        m, b, m_gradient, b_gradient, cost, bowl.excess(m, b), cost / bowl.weight, slope, intercept
    )


class Run:
    """Step k is the state after k updates; step 0 is the start."""

    def __init__(self, data: Dataset, settings: Settings) -> None:
        self.data, self.settings = data, settings
        self.problem = Problem.of(data.bowl, settings)
        # Only m and b are kept, 16 bytes a step. The rest follows from them.
        self._path = array("d", self.problem.from_line(*settings.start))
        start = self.state(0)
        if not isfinite(start.mse + start.m_gradient + start.intercept):
            raise InputError("The starting line is so far from the data that its cost overflows.")
        self.rate_steps = [0]  # the steps from which each of `rates` applies
        self.rates = [settings.learning_rate]
        self.ending = Ending.NONE
        self._judge_last_step()

    @property
    def last_step(self) -> int:
        return len(self._path) // 2 - 1

    def parameters(self, step: int) -> tuple[float, float]:
        return self._path[2 * step], self._path[2 * step + 1]

    def state(self, step: int) -> State[float]:
        return state_at(self.problem, *self.parameters(step))

    def states(self, steps: Indices) -> State[Floats]:
        m, b = np.frombuffer(self._path).reshape(-1, 2)[steps].T
        return state_at(self.problem, m, b)

    def rate_at(self, step: int) -> float:
        """The α that leads from this step to the next."""
        return self.rates[bisect_right(self.rate_steps, step) - 1]

    def rates_at(self, steps: Indices) -> Floats:
        return np.array(self.rates)[np.searchsorted(self.rate_steps, steps, side="right") - 1]

    def rate_began(self, step: int) -> int:
        return self.rate_steps[bisect_right(self.rate_steps, step) - 1]

    def forecast(self, step: int, settings: Settings) -> Forecast:
        """What remains after this step under these settings."""
        # While α holds, the answer from where it began holds too, and that one is cached.
        origin = self.rate_began(step) if settings.learning_rate == self.rate_at(step) else step
        steps, ending = forecast(self.problem, settings, self.parameters(origin))
        return Forecast(max(1, steps - (step - origin)), ending)

    def advance(self, count: int = MAX_STEPS) -> None:
        """Take `count` more steps, or fewer if the run ends."""
        goal = min(self.last_step + count, self.settings.max_steps)
        while self.last_step < goal and not self.ending:
            self._take(min(BATCH, goal - self.last_step))

    def branch(self, step: int, settings: Settings) -> None:
        """Forget what came after `step`, and go on from there with new settings."""
        del self._path[2 * step + 2 :]
        kept = bisect_right(self.rate_steps, step - 1)
        del self.rate_steps[kept:], self.rates[kept:]
        if self.rates[-1:] != [settings.learning_rate]:
            self.rate_steps.append(step)
            self.rates.append(settings.learning_rate)
        self.settings = settings
        self._judge_last_step()

    def extend(self, steps: int) -> None:
        limit = min(self.settings.max_steps + steps, MAX_STEPS)
        self.branch(self.last_step, replace(self.settings, max_steps=limit))

    def _take(self, count: int) -> None:
        here = self.parameters(self.last_step)
        steps = islice(descend(self.problem.bowl, *here, self.settings.learning_rate), count)
        path = np.fromiter(chain(here, chain.from_iterable(steps)), np.float64, 2 * count + 2)
        m, b = path[0::2], path[1::2]
        if hit := self.judge.first_ending((m[1:], b[1:]), (m[:-1], b[:-1])):
            index, self.ending = hit
            count = index if self.ending is Ending.OVERFLOW else index + 1  # keep finite steps only
        self._path.frombytes(path[2 : 2 * count + 2].tobytes())
        self._apply_limit()

    def _judge_last_step(self) -> None:
        self.judge = Judge(self.problem, self.settings)
        before = self.parameters(self.last_step - 1) if self.last_step else (nan, nan)
        m, b = np.array([before, self.parameters(self.last_step)]).T
        hit = self.judge.first_ending((m[1:], b[1:]), (m[:1], b[:1]))
        self.ending = hit[1] if hit else Ending.NONE
        self._apply_limit()

    def _apply_limit(self) -> None:
        if not self.ending and self.last_step >= self.settings.max_steps:
            # Barely above the stable limit, the growth is slow but just as certain.
            self.ending = Ending.DIVERGED if self.judge.unstable else Ending.LIMIT
