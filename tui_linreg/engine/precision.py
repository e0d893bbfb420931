"""How near a line is to the exact one, allowing for the rounding of 64-bit floats.

Asking for ten digits of m and of b is not enough, for three reasons:

- If y is about a billion, ten digits of b can still miss every point. So the line must also fit.
- If the exact b is zero, or is the difference of two huge numbers, it has no ten digits to get.
- Once a step is smaller than the rounding of m or b, descent halts a little short of the minimum.
"""

import sys
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from .problem import Problem
from .walk import Lines

AT_MINIMUM = 1e-10  # a relative error in m or b that counts as none
AT_THE_DATA = 5e-10  # a shortfall in R² that counts as none
MATERIAL = 1e-2  # an error in m, b or R² that makes the answer wrong

EPSILON = sys.float_info.epsilon  # the gap between 1 and the next float
ROUNDING = 16 * EPSILON  # what a few operations in a row can lose
# With a tiny α a run stands still anywhere, so standing still proves something only if each step
# should have covered at least this share of the way.
SLOWEST = 1e-6


class Target(NamedTuple):
    """The exact value of the slope or of the intercept, and how to measure an error in it."""

    exact: float
    unit: float  # errors are relative to this: the value or, where that is zero, the data's scale
    terms: float  # the size of the numbers that it is computed from, whose rounding it inherits

    @classmethod
    def of(cls, exact: float, scale: float, terms: float) -> "Target":
        is_zero = abs(exact) <= ROUNDING * terms
        return cls(exact, scale if is_zero else abs(exact), terms)

    def is_met(self, value: Any, share: float, rounding: Any) -> Any:
        allowed = np.maximum(share * self.unit, rounding * self.terms)
        return np.abs(value - self.exact) <= allowed


class Precision:
    def __init__(self, problem: Problem, plain_rate: Any) -> None:
        """`plain_rate` is the α of plain descent, or an array of them; otherwise None."""
        self._problem = problem
        bowl = problem.bowl
        slope, intercept = problem.exact_line
        spread_x = sqrt(bowl.variance_x) * problem.scaling.spread
        spread_y = problem.spread_y
        height = abs(bowl.mean_y) + spread_y
        rise_to_the_data = abs(bowl.best_height - intercept)  # from x = 0
        self._slope = Target.of(slope, spread_y / spread_x, terms=height / spread_x)
        self._intercept = Target.of(intercept, spread_y, terms=height + rise_to_the_data)

        # Floats cannot place the line's height more finely than this, so no cost below its square
        # can be asked for.
        self._grain = 2 * EPSILON * (abs(bowl.best_height) + abs(bowl.best_slope * bowl.mean_x))
        finest_cost = bowl.weight * self._grain * self._grain
        self.negligible_excess = max(AT_THE_DATA * problem.unit_cost, finest_cost)
        self.material_excess = max(MATERIAL * problem.unit_cost, finest_cost)

        self._halts_within = _halting_distance(problem, plain_rate)

    def each_is_within(self, share: float, line: Lines, rounding: Any = ROUNDING) -> Lines:
        """For the slope and for the intercept, whether it is within this share of the exact one."""
        slope, intercept = self._problem.scaling.to_line(*line)
        slope_is_near = self._slope.is_met(slope, share, rounding)
        intercept_is_near = self._intercept.is_met(intercept, share, rounding)
        return slope_is_near, intercept_is_near

    def is_within(self, share: float, line: Lines, rounding: Any = ROUNDING) -> Any:
        slope_is_near, intercept_is_near = self.each_is_within(share, line, rounding)
        return slope_is_near & intercept_is_near

    def has_every_digit(self, line: Lines) -> Any:
        return self.is_within(AT_MINIMUM, line, 2 * EPSILON)

    def is_halted(self, now: Lines, before: Lines) -> Any:
        """Whether the cost has stopped falling, as near to the minimum as rounding explains."""
        bowl = self._problem.bowl
        has_stopped = bowl.excess(*now) >= bowl.excess(*before)
        return has_stopped & self.is_within(share=0, line=now, rounding=self._halts_within)

    def is_nearly_at_minimum(self, line: Lines) -> Any:
        return self.is_within(10 * AT_MINIMUM, line, self._halts_within)

    def is_at_minimum(self, line: Lines) -> bool:
        """For one line by itself, such as the last of a fixed number of steps."""
        fits_the_data = self._problem.bowl.excess(*line) <= self.negligible_excess
        return bool(fits_the_data and self.is_within(AT_MINIMUM, line, self._halts_within))

    def cost_rises(self, before: Lines, after: Lines) -> Any:
        """From one line to the other, and by more than rounding could explain."""
        bowl = self._problem.bowl
        m, b = after
        # The root of the excess is a distance from the exact line. It is worked out from numbers of
        # this size, and inherits their rounding.
        reach = abs(bowl.mean_x) + sqrt(bowl.variance_x)
        size = abs(m) * reach + abs(b) + abs(bowl.best_height)
        further = bowl.excess(*after) ** 0.5 - bowl.excess(*before) ** 0.5
        return further > ROUNDING * size * sqrt(bowl.weight)

    @property
    def loses_digits(self) -> bool:
        """Whether rounding could halt plain descent short of the data, or of nine digits."""
        grains = float(self._halts_within) / ROUNDING
        miss = grains * self._grain  # in the line's height, where descent would halt
        if self._problem.bowl.weight * miss * miss > self.negligible_excess:
            return True
        return any(
            self._halts_within * target.terms > 16 * AT_MINIMUM * target.unit
            for target in (self._slope, self._intercept)
        )


def _halting_distance(problem: Problem, plain_rate: Any) -> Any:
    """The relative error at which rounding may swallow a whole step.

    A step that covers a hundredth of the way is lost while the line is still a hundred roundings
    from the minimum. Other methods have no formula for that share, so they get a fixed allowance.
    """
    if plain_rate is None:
        return 64 * ROUNDING
    curvature = problem.curvature
    with np.errstate(all="ignore"):
        share = np.minimum(plain_rate * curvature.shallow, 2 - plain_rate * curvature.steep)
        distance = np.minimum(ROUNDING / share, AT_MINIMUM)
    return np.where(share > SLOWEST, distance, ROUNDING)
