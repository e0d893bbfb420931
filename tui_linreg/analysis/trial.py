"""Running ahead, for one α or a whole sweep of them, where no formula says what will happen."""

from math import inf
from typing import Any, NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.dataset import Flags
from ..engine.endings import Ending, Status
from ..engine.phase import Phase
from ..engine.walk import Lines, Memory, Pair
from ..progress import Work
from .forecast import Forecast, Unfinished
from .trend import SAMPLES, sampled_steps, usual_levels

MOST_STEPS = 100_000
MOST_POINTS = 30_000_000  # that its batches may visit
# The steps that take about a millisecond.
_SLICE_OF_ONE = 1024
_SLICE_OF_A_SWEEP = 32


class Outcome(NamedTuple):
    """How a run ends."""

    ending: Ending
    steps: int
    excess: float  # the cost above its lowest
    is_measured: bool = True  # if not, it comes from the formula for plain descent

    @property
    def converges(self) -> bool:
        return self.ending.status is Status.CONVERGED


def affordable_steps(phase: Phase) -> int:
    """The most that a trial takes."""
    if phase.batches:
        return max(1, min(MOST_STEPS, MOST_POINTS // phase.batches.size))
    return MOST_STEPS


class Trial:
    """It works a slice at a time, so that the app can fit it in between frames and keys."""

    def __init__(self, phase: Phase, rates: Floats, line: Pair, memory: Memory) -> None:
        """`line` and `memory` are those at the phase's first step."""
        self.phase = phase
        self.rates = rates
        self.reached = phase.first
        steps_allowed = max(0, phase.recipe.length - phase.first)
        self.last = phase.first + min(steps_allowed, affordable_steps(phase))
        self.is_done = False

        # For each α: how it ended, at which step, and the excess cost that it has got to.
        self.endings = np.zeros(len(rates), np.uint8)
        self.steps = np.full(len(rates), inf)
        self.excess = np.full(len(rates), phase.problem.bowl.excess(*line))

        self._rules = phase.rules_at(rates)
        self._memory = memory
        self._line: Lines = line
        self._rate: Any = float(rates[0])  # floats are far quicker than arrays of one
        self._slice = _SLICE_OF_ONE
        if len(rates) > 1:
            self._line = np.full(len(rates), line[0]), np.full(len(rates), line[1])
            self._rate = rates
            self._slice = _SLICE_OF_A_SWEEP
        # Never the first step, whose cost is the same for every α.
        self._sampled_steps = sampled_steps(min(phase.first + 1, self.last), self.last)
        self._samples = np.tile(self.excess, (len(self._sampled_steps), 1))  # a row for each

    @classmethod
    def from_the_start(cls, phase: Phase, rates: Floats | None = None) -> "Trial":
        """Of a run's first phase, at its own α unless others are given."""
        rates = np.array([phase.recipe.lr]) if rates is None else rates
        return cls(phase, rates, phase.start, Memory())

    def work(self) -> None:
        """Take one slice of the steps."""
        count = min(self.last - self.reached, self.phase.stride, self._slice)
        with np.errstate(all="ignore"):
            if count > 0:
                self._take(count)
            running = self._running
            if self.reached >= self.phase.recipe.length:
                self.endings[running] = self._rules.ending_at_the_limit(self.excess)[running]
                self.steps[running] = self.reached
        self.is_done = self.reached == self.last or not running.any()

    def run(self, until_one_arrives: bool = False) -> Work["Trial"]:
        while not self.is_done and not (until_one_arrives and self.arrived.any()):
            self.work()
            yield self.share_done
        return self

    @property
    def share_done(self) -> float:
        return (self.reached - self.phase.first) / max(1, self.last - self.phase.first)

    @property
    def arrived(self) -> Flags:
        return np.asarray((self.endings == Ending.MINIMUM) | (self.endings == Ending.TOLERANCE))

    @property
    def diverged(self) -> Flags:
        return np.asarray((self.endings == Ending.DIVERGED) | (self.endings == Ending.OVERFLOW))

    @property
    def level(self) -> Floats:
        """The excess cost at the end or, where it jitters, the most that it was shortly before."""
        if self.phase.is_plain:
            return self.excess
        shortly_before = self._samples[-SAMPLES // 4 :].max(axis=0)
        ended_early = self.steps < self.last
        return np.where(ended_early, self.excess, np.maximum(shortly_before, self.excess))

    @property
    def outcome(self) -> Outcome:
        """For the first α."""
        steps = int(min(self.steps[0], self.reached))
        excess = inf if np.isnan(self.excess[0]) else float(self.excess[0])
        return Outcome(Ending(int(self.endings[0])), steps, excess)

    @property
    def forecast(self) -> Forecast:
        """For the first α, counted from the phase's first step."""
        outcome = self.outcome
        if outcome.ending in (Ending.NONE, Ending.LIMIT, Ending.COMPLETED):
            _, lately = usual_levels(self._samples)
            left_off = Unfinished(outcome.steps, outcome.excess, usual_excess=float(lately[0]))
            return Forecast(inf, Ending.NONE, left_off)
        return Forecast(outcome.steps - self.phase.first, outcome.ending)

    @property
    def _running(self) -> Flags:
        return np.asarray(self.endings == Ending.NONE)

    def _take(self, count: int) -> None:
        here = self.reached
        walk = self.phase.walk(here, count, self._line, self._memory, self._rate)
        self._line = walk.end
        self._memory = walk.memory
        self.reached = here + count

        # These tables have a row for each step and a column for each α.
        path = np.array(walk.path).reshape(count + 1, 2, len(self.rates))
        m = path[:, 0]
        b = path[:, 1]
        excess = self.phase.problem.bowl.excess(m[1:], b[1:])
        endings = self._rules.endings(now=(m[1:], b[1:]), before=(m[:-1], b[:-1]))

        # Each α that was still running stops at the first row that ends it, or else at the last.
        fired = endings != Ending.NONE
        last_row = np.where(fired.any(axis=0), fired.argmax(axis=0), count - 1)
        columns = np.flatnonzero(self._running)
        rows = last_row[columns]
        self.excess[columns] = excess[rows, columns]
        self.endings[columns] = endings[rows, columns]
        self.steps[columns] = np.where(fired[rows, columns], here + 1 + rows, inf)

        are_due = (here < self._sampled_steps) & (self._sampled_steps <= self.reached)
        self._samples[are_due] = excess[self._sampled_steps[are_due] - here - 1]
