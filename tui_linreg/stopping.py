"""When a run ends, and whether it may call itself converged."""

import sys
from enum import IntEnum
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from .descent import Bowl, Floats
from .problem import Problem
from .settings import Settings

AT_MINIMUM = 1e-10  # relative error in m and in b
MATERIAL = 1e-2  # a relative error that makes the answer wrong
ROUNDING = 16 * sys.float_info.epsilon
SLOWEST = 1e-6  # a share of the way per step below which standing still proves nothing
BLOWN_UP = 1e9  # times the starting cost: enough to see the swings, far short of overflow

Lines = tuple[Floats, Floats]
Flags = NDArray[np.bool_]


class Ending(IntEnum):
    """If several rules fire on one step, the first here wins."""

    NONE = 0
    OVERFLOW = 1
    MINIMUM = 2
    DIVERGED = 3
    STALLED = 4
    TOLERANCE = 5
    LIMIT = 6

    @property
    def status(self) -> str:
        return _STATUSES[self]


_STATUSES = {
    Ending.NONE: "unfinished",
    Ending.OVERFLOW: "diverged",
    Ending.MINIMUM: "converged",
    Ending.DIVERGED: "diverged",
    Ending.STALLED: "stalled",
    Ending.TOLERANCE: "converged",
    Ending.LIMIT: "max_iter",
}


class Judge:
    """The stopping rules, applied to many steps at once."""

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem, self.settings = problem, settings
        self.unstable = settings.learning_rate > problem.curvature.max_stable_rate
        start_cost = problem.bowl.cost(*problem.from_line(*settings.start))
        self._ceiling = BLOWN_UP * max(start_cost, problem.typical_cost)

        # A step covers this share of the way, so rounding can halt the run 1/share roundings short.
        rate, curvature = settings.learning_rate, problem.curvature
        share = min(rate * curvature.shallow, 2 - rate * curvature.steep)
        self._stuck_within = min(ROUNDING / share, AT_MINIMUM) if share > SLOWEST else ROUNDING

        raw = problem.raw
        slope, intercept = self._exact = raw.minimum
        spread_x, spread_y = sqrt(raw.variance_x), sqrt(problem.variance_y) or abs(raw.mean_y) or 1
        height = abs(raw.mean_y) + spread_y
        # The terms that m and b are computed from, which set how much rounding blurs them.
        self._sizes = height / spread_x, height + abs(slope * raw.mean_x)
        # An error is relative to the exact value or, where that is zero, to the data's scale.
        self._references = (
            abs(slope) if abs(slope) > ROUNDING * self._sizes[0] else spread_y / spread_x,
            abs(intercept) if abs(intercept) > ROUNDING * self._sizes[1] else spread_y,
        )

    def first_ending(self, now: Lines, before: Lines) -> tuple[int, Ending] | None:
        """The first of the steps `now` that ends the run. `before` holds the step before each."""
        bowl, tolerance = self.problem.bowl, self.settings.tolerance
        with np.errstate(all="ignore"):
            excess, line = bowl.excess(*now), self.problem.to_line(*now)
            errors = abs(line[0] - self._exact[0]), abs(line[1] - self._exact[1])
            finite = np.isfinite(excess + np.hypot(*bowl.gradient(*now)) + errors[0] + errors[1])
            rules = {Ending.OVERFLOW: ~finite, Ending.MINIMUM: self._within(errors, AT_MINIMUM)}
            if self.unstable:
                rules[Ending.DIVERGED] = excess > self._ceiling
            else:
                # A stable step always lowers the cost, unless rounding has swallowed it.
                stuck = excess >= bowl.excess(*before)
                rules[Ending.MINIMUM] |= stuck & self._within(errors, 0, self._stuck_within)
                if tolerance is not None:
                    met = bounded_value(bowl, self.settings.stop, now, before) < tolerance
                    if self.settings.stop != "mse":
                        rules[Ending.STALLED] = met & ~self._within(errors, MATERIAL)
                    rules[Ending.TOLERANCE] = met
        hits = [(int(flags.argmax()), ending) for ending, flags in rules.items() if flags.any()]
        return min(hits, default=None)

    @property
    def loses_digits(self) -> bool:
        """Whether rounding could halt the run before m and b have nine digits."""
        pairs = zip(self._sizes, self._references, strict=True)
        return any(self._stuck_within * size > 16 * AT_MINIMUM * exact for size, exact in pairs)

    def materially_wrong(self, slope: float, intercept: float) -> bool:
        errors = (
            abs(np.array([slope]) - self._exact[0]),
            abs(np.array([intercept]) - self._exact[1]),
        )
        return not self._within(errors, MATERIAL)[0]

    def _within(self, errors: Lines, share: float, blur: float = ROUNDING) -> Flags:
        slope_is_near, intercept_is_near = (
            error <= max(share * reference, blur * size)
            for error, reference, size in zip(errors, self._references, self._sizes, strict=True)
        )
        return slope_is_near & intercept_is_near


def bounded_value(bowl: Bowl, stop: str, now: Lines, before: Lines) -> Floats:
    """The quantity that the stopping rule compares with the tolerance."""
    if stop == "change":
        return abs(bowl.excess(*now) - bowl.excess(*before))
    if stop == "gradient":
        return np.asarray(np.hypot(*bowl.gradient(*now)))
    return bowl.cost(*now)
