"""When descent stops.

After each step, ask these in turn:

1. Is the line at the bottom of the bowl? Then it has converged.
2. Has the cost blown up? Then it has diverged.
3. Is the cost, its change or the gradient below the tolerance? Then it has converged, unless the
   line is still a bad one. In that case the rule fired too early, and the run has stalled.
4. Was that the last step allowed? Then it stops where it is.

With a fixed number of steps, only the last is asked. A computer rounds, so "at the bottom" takes
some care, which is set apart in precision.py. Each rule judges a whole array of steps at once.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .endings import Ending
from .precision import AT_MINIMUM, MATERIAL, Precision
from .problem import Problem
from .recipe import Recipe
from .walk import Lines

# Both are multiples of the starting cost.
BLOWN_UP = 1e9  # stops a run: enough to see the swings grow, and far short of overflow
ENDS_BLOWN_UP = 10  # a run that stops above this, for whatever reason, has diverged too


class StoppingRules:
    """For one α, or for an array of them."""

    def __init__(self, problem: Problem, recipe: Recipe, in_batches: bool, rate: Any) -> None:
        self.problem = problem
        self.recipe = recipe
        self.method = Traits.of(problem, recipe, in_batches)
        self.precision = Precision(problem, rate if self.method.is_plain else None)

        limit = self.method.stable_limit
        self.is_unstable: Any = False if limit is None else rate > limit

        # A run may start at the minimum, so the line y = 0 stands in if it costs more.
        start = problem.scaling.from_line(*recipe.start)
        self._starting_cost = max(problem.bowl.cost(*start), problem.typical_cost)

    def endings(self, now: Lines, before: Lines) -> NDArray[np.uint8]:
        """The Ending that each of the steps `now` calls for. `before` has the step before each."""
        with np.errstate(all="ignore"):
            excess = self.problem.bowl.excess(*now)
            endings = np.zeros(excess.shape, np.uint8)
            if self.recipe.steps is None:
                # From the last rule to the first, so that the first to fire is the one that stays.
                below_tolerance = self._is_below_tolerance(now, before)
                if np.any(below_tolerance):
                    endings[below_tolerance] = Ending.TOLERANCE
                    endings[below_tolerance & self._is_a_bad_line(now)] = Ending.STALLED
                    endings[below_tolerance & self._ends_blown_up(excess)] = Ending.DIVERGED
                endings[self._has_blown_up(excess)] = Ending.DIVERGED
                endings[self._is_at_the_bottom(now, before, excess)] = Ending.MINIMUM
            endings[self._overflows(now, excess)] = Ending.OVERFLOW
        return endings

    def ending_at_the_limit(self, excess: Any) -> Any:
        """The Ending when the steps run out with the cost this far above its lowest."""
        # Barely above the limit the growth is slow, but it is just as certain.
        has_diverged = self.is_unstable | self._ends_blown_up(excess)
        otherwise = Ending.LIMIT if self.recipe.steps is None else Ending.COMPLETED
        return np.where(has_diverged, Ending.DIVERGED, otherwise)

    def first_ending(self, now: Lines, before: Lines) -> tuple[int, Ending] | None:
        """The place in `now` of the first step that ends the run, and how it does."""
        endings = self.endings(now, before)
        fired = np.flatnonzero(endings)
        if len(fired) == 0:
            return None
        return int(fired[0]), Ending(int(endings[fired[0]]))

    def bounded_value(self, now: Lines, before: Lines) -> Any:
        """The quantity that the stopping rule compares with the tolerance."""
        bowl = self.problem.bowl
        if self.recipe.stop == "mse":
            return bowl.cost(*now)
        if self.recipe.stop == "change":
            return abs(bowl.excess(*now) - bowl.excess(*before))
        m_gradient, b_gradient = bowl.gradient(*now)
        if self.problem.hold == "m":  # its gradient never vanishes, so it must not count
            return abs(b_gradient)
        if self.problem.hold == "b":
            return abs(m_gradient)
        return np.hypot(m_gradient, b_gradient)

    def _is_at_the_bottom(self, now: Lines, before: Lines, excess: Any) -> Any:
        precision = self.precision
        fits_the_data = excess <= precision.negligible_excess
        if self.method.is_noisy or not fits_the_data.any():
            return False
        has_every_digit = precision.has_every_digit(now)
        is_halted = precision.is_halted(now, before) & np.logical_not(self.is_unstable)
        is_there = fits_the_data & (has_every_digit | is_halted)
        if self.method.is_plain:
            return is_there
        # A method with momentum may be only passing through, so it must be there twice.
        return is_there & precision.is_nearly_at_minimum(before)

    def _has_blown_up(self, excess: Any) -> Any:
        is_huge = excess > BLOWN_UP * self._starting_cost
        if self.method.stable_limit is not None:
            return is_huge & self.is_unstable
        # A shrinking α may yet bring the run back, and so may steps that cannot grow.
        may_return = self.recipe.schedule.decays or self.recipe.method.is_adaptive
        return False if may_return else is_huge

    def _ends_blown_up(self, excess: Any) -> Any:
        """For a run that is stopping here for some other reason."""
        if self.method.stable_limit is None:
            return excess > ENDS_BLOWN_UP * self._starting_cost
        # Under a formula's limit, a high cost is a swing that will die down.
        return excess > BLOWN_UP * self._starting_cost

    def _is_below_tolerance(self, now: Lines, before: Lines) -> Any:
        if self.recipe.tol is None:
            return False
        is_below = self.bounded_value(now, before) < self.recipe.tol
        # An unstable run may dip below it on the way to blowing up.
        return is_below & np.logical_not(self.is_unstable)

    def _is_a_bad_line(self, line: Lines) -> Any:
        misses_the_data = self.problem.bowl.excess(*line) > self.precision.material_excess
        if self.recipe.stop == "mse":
            return misses_the_data
        # The other rules claim that the minimum is near, so m and b themselves must be.
        return misses_the_data | ~self.precision.is_within(MATERIAL, line)

    def _overflows(self, line: Lines, excess: Any) -> Any:
        """Whether any number that is shown for a step is too large for a float."""
        bowl = self.problem.bowl
        m_gradient, b_gradient = bowl.gradient(*line)
        slope, intercept = self.problem.scaling.to_line(*line)
        cost_or_mse = excess / min(bowl.weight, 1)  # whichever is larger
        # A sum is infinite, or NaN, if any of its terms is.
        return ~np.isfinite(cost_or_mse + m_gradient + b_gradient + slope + intercept)


class Traits(NamedTuple):
    """What the rules need to know about a way of descending."""

    is_plain: bool
    is_noisy: bool  # its batches pull different ways even at the minimum
    can_hover: bool  # it may jitter around the minimum for ever
    stable_limit: float | None  # above this α every swing is wider, if a formula says so

    @classmethod
    def of(cls, problem: Problem, recipe: Recipe, in_batches: bool) -> "Traits":
        # The formulas hold only for our own steps, on all the points, at one α.
        formulas_apply = not (recipe.recording or in_batches or recipe.schedule.decays)
        limit = None
        if formulas_apply and recipe.method.stable_below:
            limit = recipe.method.stable_below(recipe.tuning) / problem.curvature.steep
        is_scattered = problem.bowl.lowest_cost > AT_MINIMUM**2 * problem.unit_cost
        is_noisy = in_batches and is_scattered
        return cls(
            is_plain=formulas_apply and recipe.method.steer is None,
            is_noisy=is_noisy,
            can_hover=is_noisy or recipe.method.is_adaptive,
            stable_limit=limit,
        )
