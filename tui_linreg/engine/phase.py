"""A stretch of a run over which no setting changes, and the loop that takes its steps."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from math import ceil
from typing import Any, NamedTuple

from ..descent import update
from .batches import Batches
from .dataset import Dataset, Indices
from .moments import Moments, gradient
from .optimizers import State
from .problem import Problem
from .recipe import Recipe
from .scaling import Scaling
from .stopping import StoppingRules

_STRIDE = 4096


class Memory(NamedTuple):
    """What an optimizer carries from one step to the next, for each parameter."""

    optimizer: str = ""
    m: State = ()
    b: State = ()


@dataclass(frozen=True, eq=False)
class Phase:
    first: int  # the step from which it applies
    recipe: Recipe
    data: Dataset
    problem: Problem
    epochs_before: int = 0  # when its batches began...
    batches_began: int = 0  # ...at this step

    @classmethod
    def opening(cls, data: Dataset, recipe: Recipe) -> "Phase":
        data = data.edited(recipe.edits)
        problem = Problem.of(data, recipe, Scaling.of(data.bowl, recipe))
        return cls(0, recipe.but(changes=()), data, problem)

    def then(self, step: int, recipe: Recipe) -> "Phase":
        """The phase that takes over at `step`. The scaling stays, so that m′ and b′ do not jump."""
        if step == 0:
            return Phase.opening(self.data, recipe)
        data = self.data.edited(recipe.edits)
        problem = Problem.of(data, recipe, self.problem.scaling)
        phase = Phase(step, recipe, data, problem, self.epochs_before, self.batches_began)
        if phase.batches == self.batches:
            return phase
        return Phase(step, recipe, data, problem, ceil(self.epochs(step)), step)

    @cached_property
    def batches(self) -> Batches | None:
        """None if every step sees all the points."""
        recipe = self.recipe
        if recipe.batch_size is None or recipe.batch_size >= self.data.count:
            return None
        seed = recipe.seed if recipe.shuffle else None
        scaling = self.problem.scaling
        return Batches(self.data, scaling, recipe.cost_function, recipe.batch_size, seed)

    @cached_property
    def rules(self) -> StoppingRules:
        return StoppingRules(self.problem, self.recipe, self.batches is not None, self.recipe.lr)

    @property
    def is_plain(self) -> bool:
        return self.rules.is_plain

    @property
    def stable_limit(self) -> float | None:
        """The largest stable α, where a formula gives one."""
        return self.rules.limit

    @property
    def is_unstable(self) -> bool:
        return bool(self.rules.unstable)

    @property
    def start(self) -> tuple[float, float]:
        return self.problem.scaling.from_line(*self.recipe.start)

    @property
    def stride(self) -> int:
        """A number of steps that takes a few milliseconds."""
        return self.batches.block if self.batches else _STRIDE

    @property
    def steps_per_epoch(self) -> int:
        return self.batches.per_epoch if self.batches else 1

    def epochs(self, step: Any) -> Any:
        """How many times the steps before this one have been through the data."""
        return self.epochs_before + (step - self.batches_began) / self.steps_per_epoch

    def rates(self, step: int, count: int, rate: Any = None) -> Iterable[Any]:
        base = self.recipe.lr if rate is None else rate
        return self.recipe.schedule.rates(base, range(step, step + count), self.recipe.length)

    def rate_at(self, step: int) -> float:
        """The α that leads from this step to the next."""
        return float(next(iter(self.rates(step, 1))))

    def moments(self, step: int, count: int) -> Iterable[Moments]:
        if self.batches:
            return self.batches.moments(self._batch_number(step), count)
        return repeat(self.problem.bowl.moments, count)

    def batch_at(self, step: int) -> Indices | None:
        return self.batches.points(self._batch_number(step)) if self.batches else None

    def recall(self, memory: Memory) -> Memory:
        """Another optimizer's state is of no use, so a change of optimizer starts afresh."""
        name, fresh = self.recipe.optimizer, self.recipe.method.start
        return memory if memory.optimizer == name else Memory(name, fresh, fresh)

    def walk(
        self, step: int, count: int, m: Any, b: Any, memory: Memory, rate: Any = None
    ) -> tuple[list[Any], Memory]:
        """Make `count` updates from `step`: the path m, b, m, b, … and the memory at its end.

        Given arrays for m, b and the rate, it walks as many paths at once.
        """
        steer, decay = self.recipe.method.steer, self.recipe.decay
        moves_m, moves_b = self.recipe.hold != "m", self.recipe.hold != "b"
        name, m_state, b_state = self.recall(memory)
        path = [m, b]
        rates = self.rates(step, count, rate)
        for moments, alpha in zip(self.moments(step, count), rates, strict=True):
            m_direction, b_direction = gradient(moments, m, b)
            if steer:
                m_direction, m_state = steer(m_direction, m_state, decay)
                b_direction, b_state = steer(b_direction, b_state, decay)
            if moves_m:
                m = update(m, m_direction, alpha)
            if moves_b:
                b = update(b, b_direction, alpha)
            path.append(m)
            path.append(b)
        return path, Memory(name, m_state, b_state)

    def _batch_number(self, step: int) -> int:
        return self.epochs_before * self.steps_per_epoch + step - self.batches_began
