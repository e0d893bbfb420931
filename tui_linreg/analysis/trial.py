"""Running ahead, for one α or a whole sweep of them, where no formula says what will happen."""

from math import ceil, floor, inf, log10, sqrt

import numpy as np

from ..descent import Floats
from ..engine.phase import Memory, Phase
from ..engine.step import Pair
from ..engine.stopping import SAMPLES, Ending, Flags, StoppingRules, trend, trend_steps
from ..formatting import brief
from .forecast import Forecast

MOST_STEPS = 100_000
MOST_POINTS = 30_000_000  # that its batches may visit
_SLICE, _ARRAY_SLICE = 1024, 64  # steps that take about a millisecond
_RATES = 80


class Trial:
    """It works a slice at a time, so that the app can fit it in between frames and keys."""

    def __init__(self, phase: Phase, rates: Floats, first: int, line: Pair, memory: Memory) -> None:
        self.phase, self.rates, self.first = phase, rates, first
        affordable = MOST_POINTS // phase.batches.size if phase.batches else MOST_STEPS
        self.last = max(first, min(phase.recipe.length, first + min(MOST_STEPS, affordable)))
        self.endings = np.zeros(len(rates), np.uint8)
        self.steps = np.full(len(rates), inf)  # at which each ended
        self.excess = np.full(len(rates), phase.problem.bowl.excess(*line))  # where each has got to
        self.reached, self.is_done = first, False
        self._judge = StoppingRules(phase.problem, phase.recipe, phase.batches is not None, rates)
        self._rate = rates if len(rates) > 1 else float(rates[0])  # floats are far quicker
        self._line = [value + 0 * self._rate for value in line]
        self._memory = memory
        self._sampled = trend_steps(first, self.last)
        self._samples = np.tile(self.excess, (len(self._sampled), 1))

    @classmethod
    def sweep(cls, phase: Phase) -> "Trial":
        """From the start, at every α worth trying."""
        return cls(phase, telling_rates(phase), 0, phase.start, Memory())

    def work(self) -> None:
        here = self.reached
        count = min(
            self.last - here, self.phase.stride, _ARRAY_SLICE if len(self.rates) > 1 else _SLICE
        )
        with np.errstate(all="ignore"):
            if count:
                self._walk(here, count)
            running = self.endings == Ending.NONE
            if self.reached == self.phase.recipe.length:
                self.endings = np.where(running, self._judge.last_word(self._samples), self.endings)
                self.steps[running] = self.reached
        self.is_done = self.reached == self.last or not running.any()

    def finish(self, until_one_arrives: bool = False) -> "Trial":
        while not (self.is_done or (until_one_arrives and self.arrived.any())):
            self.work()
        return self

    @property
    def arrived(self) -> Flags:
        return np.asarray((self.endings == Ending.MINIMUM) | (self.endings == Ending.TOLERANCE))

    @property
    def diverged(self) -> Flags:
        return np.asarray((self.endings == Ending.DIVERGED) | (self.endings == Ending.OVERFLOW))

    @property
    def best(self) -> int:
        """The α that arrives first or else, allowing for noise, ends lowest."""
        if self.arrived.any():
            return int(np.where(self.arrived, self.steps, inf).argmin())
        return int(np.where(self.diverged | np.isnan(self.level), inf, self.level).argmin())

    @property
    def level(self) -> Floats:
        """The excess cost at the end or, where it jitters, the most that it was shortly before."""
        lately = np.maximum(self._samples[-SAMPLES // 4 :].max(axis=0), self.excess)
        return np.where((self.steps < self.last) | self.phase.is_plain, self.excess, lately)

    @property
    def forecast(self) -> Forecast:
        """For the first α, counted from the first step."""
        ending = Ending(int(self.endings[0]))
        if ending in (Ending.NONE, Ending.LIMIT, Ending.COMPLETED):
            return Forecast(inf, Ending.NONE, float(trend(self._samples)[1][0]))
        return Forecast(float(self.steps[0]) - self.first, ending)

    def _walk(self, here: int, count: int) -> None:
        m, b = self._line
        steps, self._memory = self.phase.walk(here, count, m, b, self._memory, self._rate)
        self._line, self.reached = steps[-2:], here + count
        path = np.array(steps).reshape(count + 1, 2, -1)
        m, b = path[:, 0], path[:, 1]
        endings = self._judge.endings((m[1:], b[1:]), (m[:-1], b[:-1]))
        fired, columns = endings != Ending.NONE, np.arange(len(self.rates))
        rows = np.where(fired.any(axis=0), fired.argmax(axis=0), count - 1)
        running, bowl = self.endings == Ending.NONE, self.phase.problem.bowl
        self.excess[running] = bowl.excess(m[rows + 1, columns], b[rows + 1, columns])[running]
        self.endings[running] = endings[rows, columns][running]
        ended = running & (self.endings != Ending.NONE)
        self.steps[ended] = here + 1 + rows[ended]
        sampled = (here < self._sampled) & (self._sampled <= self.reached)
        rows = self._sampled[sampled] - here
        self._samples[sampled] = bowl.excess(m[rows], b[rows])


def telling_rates(phase: Phase) -> Floats:
    """Round values of α, from far too small to far too large for this method on this data."""
    problem, recipe = phase.problem, phase.recipe
    if recipe.method.stable_below:
        high = 4 * recipe.method.stable_below(recipe.momentum) / problem.curvature.steep
        if phase.batches and recipe.cost_function.is_summed:  # a batch sums fewer points
            high *= phase.steps_per_epoch
        decades = 3 + 3 * bool(phase.batches) + (not phase.is_plain)
    else:  # an adaptive step is about α long, so α is measured against the way to go
        ways = (abs(best - first) for best, first in zip(problem.minimum, phase.start, strict=True))
        high, decades = 30 * (max(ways) or sqrt(problem.unit_cost)), 7
    top = min(max(ceil(4 * log10(min(max(high, 1e-300), 1e300))) / 4, -290), 290)
    rates = np.logspace(floor(top - decades), top, _RATES).tolist()
    if phase.is_plain:
        rates.append(recommended_plain_rate(phase))
    return np.array(sorted({float(brief(rate, 3)) for rate in rates}))


def recommended_plain_rate(phase: Phase) -> float:
    """Nearly the fastest α. That one is so near the limit that it zig-zags for most of the run."""
    return float(
        brief(min(phase.problem.curvature.best_rate, 0.9 * (phase.stable_limit or inf)), 3)
    )


def recommended_rate(phase: Phase) -> float:
    if phase.is_plain:
        return recommended_plain_rate(phase)
    sweep = Trial.sweep(phase).finish(until_one_arrives=True)
    return float(sweep.rates[sweep.best])
