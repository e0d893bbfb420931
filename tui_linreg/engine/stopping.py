"""When a run ends, and whether it may call itself converged."""

import sys
from enum import Enum, IntEnum
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..descent import Floats
from .dataset import Indices
from .problem import Problem
from .recipe import Recipe

AT_MINIMUM = 1e-10  # relative error in m and in b
AT_THE_DATA = 5e-10  # of R², below the exact line's
MATERIAL = 1e-2  # an error in either that makes the answer wrong
EPSILON = sys.float_info.epsilon
ROUNDING = 16 * EPSILON
SLOWEST = 1e-6  # a share of the way per step below which standing still proves nothing
BLOWN_UP = 1e9  # times the starting cost: enough to see the swings, far short of overflow
SAMPLES = 32  # of the cost, from each of two quarters of a run, to see its trend

Lines = tuple[Any, Any]  # m and b: two numbers, or two arrays
Flags = NDArray[np.bool_]


class Status(Enum):
    UNFINISHED = "unfinished"
    CONVERGED = "converged"
    COMPLETED = "completed"
    STALLED = "stalled"
    DIVERGED = "diverged"
    MAX_ITER = "max_iter"

    @property
    def is_success(self) -> bool:
        return self is Status.CONVERGED or self is Status.COMPLETED


class Ending(IntEnum):
    """If several rules fire on one step, the first here wins."""

    NONE = 0
    OVERFLOW = 1
    MINIMUM = 2
    DIVERGED = 3
    STALLED = 4
    TOLERANCE = 5
    LIMIT = 6
    COMPLETED = 7

    @property
    def status(self) -> Status:
        return _STATUSES[self]


_STATUSES = {
    Ending.NONE: Status.UNFINISHED,
    Ending.OVERFLOW: Status.DIVERGED,
    Ending.MINIMUM: Status.CONVERGED,
    Ending.DIVERGED: Status.DIVERGED,
    Ending.STALLED: Status.STALLED,
    Ending.TOLERANCE: Status.CONVERGED,
    Ending.LIMIT: Status.MAX_ITER,
    Ending.COMPLETED: Status.COMPLETED,
}


class StoppingRules:
    """The stopping rules, applied to many steps at once, for one α or an array of them."""

    def __init__(self, problem: Problem, recipe: Recipe, in_batches: bool, rate: Any) -> None:
        self.problem, self.recipe = problem, recipe
        bowl, curvature, method = problem.bowl, problem.curvature, recipe.method
        is_steady = not (in_batches or recipe.schedule.decays)
        self.is_plain = is_steady and method.steer is None
        # Batches pull different ways even at the minimum, unless the points lie on the line.
        self.is_noisy = in_batches and bowl.lowest_cost > AT_MINIMUM**2 * problem.unit_cost

        # The largest stable α, where a formula gives one. Above it, every swing is wider.
        self.limit: float | None = None
        if is_steady and method.stable_below:
            self.limit = method.stable_below(recipe.momentum) / curvature.steep
        self.unstable = self.limit is not None and rate > self.limit
        self._may_diverge = self.unstable if is_steady else method.stable_below is not None
        start_cost = bowl.cost(*problem.scaling.from_line(*recipe.start))
        self.yardstick = max(start_cost, problem.typical_cost)

        # A step covers this share of the way, so rounding can halt the run 1/share roundings short.
        with np.errstate(all="ignore"):
            share = np.minimum(rate * curvature.shallow, 2 - rate * curvature.steep)
            halted = np.where(share > SLOWEST, np.minimum(ROUNDING / share, AT_MINIMUM), ROUNDING)
        self._halted_within = halted if self.is_plain else 64 * ROUNDING

        slope, intercept = problem.exact_line
        spread_x, spread_y = sqrt(bowl.variance_x) * problem.scaling.spread, problem.spread_y
        height = abs(bowl.mean_y) + spread_y
        # The terms that m and b are computed from, which set how much rounding blurs them.
        self._sizes = height / spread_x, height + abs(bowl.best_height - intercept)
        # An error is relative to the exact value or, where that is zero, to the data's scale.
        self._references = (
            abs(slope) if abs(slope) > ROUNDING * self._sizes[0] else spread_y / spread_x,
            abs(intercept) if abs(intercept) > ROUNDING * self._sizes[1] else spread_y,
        )
        # The line must also pass through the data, as closely as a float can place it there.
        self._grain = 2 * EPSILON * (abs(bowl.best_height) + abs(bowl.best_slope * bowl.mean_x))
        finest = bowl.weight * self._grain * self._grain
        self._at_the_data = max(AT_THE_DATA * problem.unit_cost, finest)
        self._good_enough = max(MATERIAL * problem.unit_cost, finest)

    def endings(self, now: Lines, before: Lines) -> NDArray[np.uint8]:
        """The Ending that each of the steps `now` calls for. `before` has the step before each."""
        bowl, recipe = self.problem.bowl, self.recipe
        with np.errstate(all="ignore"):
            excess = bowl.excess(*now)
            endings = np.zeros(excess.shape, np.uint8)
            if recipe.steps is None:
                if recipe.tol is not None:
                    met = (self.bounded_value(now, before) < recipe.tol) & np.logical_not(
                        self.unstable
                    )
                    if met.any():
                        endings[met] = Ending.TOLERANCE
                        endings[met & self.is_bad(now)] = Ending.STALLED
                if not recipe.schedule.decays:  # a shrinking α may yet bring the run back
                    blown_up = excess > BLOWN_UP * self.yardstick
                    endings[blown_up & self._may_diverge] = Ending.DIVERGED
                if not self.is_noisy and (excess <= self._at_the_data).any():
                    endings[self._has_arrived(now, before, excess)] = Ending.MINIMUM
            figures = (*bowl.gradient(*now), *self.problem.scaling.to_line(*now))
            endings[~np.isfinite(excess / min(bowl.weight, 1) + sum(figures))] = Ending.OVERFLOW
        return endings

    def first_ending(self, now: Lines, before: Lines) -> tuple[int, Ending] | None:
        endings = self.endings(now, before)
        fired = np.flatnonzero(endings)
        return (int(fired[0]), Ending(int(endings[fired[0]]))) if len(fired) else None

    def last_word(self, samples: Floats) -> Any:
        """The Ending when the steps run out, given the excess cost at `trend_steps`."""
        otherwise = Ending.LIMIT if self.recipe.steps is None else Ending.COMPLETED
        if self.limit is not None:  # barely above it, the growth is slow but just as certain
            return np.where(self.unstable, Ending.DIVERGED, otherwise)
        earlier, later = trend(samples)
        is_growing = (later / 2 > earlier) & (later / 10 > self.yardstick) & self._may_diverge
        return np.where(is_growing, Ending.DIVERGED, otherwise)

    def bounded_value(self, now: Lines, before: Lines) -> Any:
        """The quantity that the stopping rule compares with the tolerance."""
        bowl, hold = self.problem.bowl, self.problem.hold
        if self.recipe.stop == "change":
            return abs(bowl.excess(*now) - bowl.excess(*before))
        if self.recipe.stop == "gradient":
            m_gradient, b_gradient = bowl.gradient(*now)
            return np.hypot(m_gradient * (hold != "m"), b_gradient * (hold != "b"))
        return bowl.cost(*now)

    def is_bad(self, line: Lines) -> Any:
        """Whether a tolerance that this line meets has fired too early."""
        misses_the_data = self.problem.bowl.excess(*line) > self._good_enough
        if self.recipe.stop == "mse":
            return misses_the_data
        return misses_the_data | ~self.has_digits(line, MATERIAL)

    def is_at_minimum(self, line: Lines) -> bool:
        is_close = self.problem.bowl.excess(*line) <= self._at_the_data
        return bool(is_close and self.has_digits(line, AT_MINIMUM, self._halted_within))

    def has_digits(self, line: Lines, share: float, blur: Any = ROUNDING) -> Any:
        slope_is_near, intercept_is_near = self.near(line, share, blur)
        return slope_is_near & intercept_is_near

    def near(self, line: Lines, share: float, blur: Any = ROUNDING) -> list[Any]:
        """For the slope and the intercept, whether it is within this share of the exact one."""
        values, exact = self.problem.scaling.to_line(*line), self.problem.exact_line
        return [
            np.abs(values[n] - exact[n])
            <= np.maximum(share * self._references[n], blur * self._sizes[n])
            for n in (0, 1)
        ]

    @property
    def loses_digits(self) -> bool:
        """Whether rounding could halt plain descent short of nine digits, or of the data."""
        pairs = zip(self._sizes, self._references, strict=True)
        short = float(self._halted_within) / ROUNDING * self._grain
        return self.problem.bowl.weight * short * short > self._at_the_data or any(
            self._halted_within * size > 16 * AT_MINIMUM * exact for size, exact in pairs
        )

    def _has_arrived(self, now: Lines, before: Lines, excess: Floats) -> Flags:
        excess_before = self.problem.bowl.excess(*before)
        is_close = excess <= self._at_the_data
        arrived = self.has_digits(now, AT_MINIMUM, 2 * EPSILON)
        # A stable plain step always lowers the cost, unless rounding has swallowed it.
        halted = (excess >= excess_before) & self.has_digits(now, 0, self._halted_within)
        if not self.is_plain:  # it may be passing through
            is_close &= self.has_digits(before, 10 * AT_MINIMUM, self._halted_within)
        return np.asarray(is_close & (arrived | (halted & np.logical_not(self.unstable))))


def trend_steps(first: int, last: int) -> Indices:
    """Steps from the second quarter of a stretch, and then from its last."""
    shares = np.sqrt(np.linspace(0, 1, SAMPLES)) / 4  # uneven, so as not to beat with the epochs
    return first + (np.append(0.25 + shares, 0.75 + shares) * (last - first)).astype(np.int64)


def trend(samples: Floats) -> tuple[Any, Any]:
    """The usual excess cost in each of those quarters."""
    earlier, later = np.sort(samples[:SAMPLES], axis=0), np.sort(samples[SAMPLES:], axis=0)
    return earlier[SAMPLES // 2], later[SAMPLES // 2]
