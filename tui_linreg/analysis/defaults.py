"""Choosing α and the scaling, when the user left them to us, and saying why."""

from typing import NamedTuple

from ..engine.dataset import Dataset
from ..engine.phase import Phase
from ..engine.recipe import Recipe
from ..formatting import brief, rounded
from ..progress import Work, each_in_turn
from .forecast import forecast
from .rates import fastest_in, recommended_in, recommended_rate, sweep_of

FORECAST_MARGIN = 0.95  # of the step limit
ROUND_BOWL_RATE = 0.1  # suits any standardized MSE, and is slow enough to watch
BOLD_RATE = 0.25  # on a round MSE it halves the error, so rounding cannot halt it short
_ONE_STEP_RATE = 0.5  # on a round MSE it lands on the minimum, and any more overshoots
NEAR_ENOUGH = 1e-3  # of R²


class Reasons(NamedTuple):
    """Empty where nothing was chosen."""

    standardized: str = ""
    rate: str = ""


class Tuned(NamedTuple):
    recipe: Recipe  # at its recommended α
    gets_near: bool


def choose(
    data: Dataset, recipes: list[Recipe], standardize: bool | None, at_fastest: bool = False
) -> Work[tuple[list[Recipe], Reasons]]:
    """Give each recipe an α. All get the same scaling, so that a race is fair."""
    first = Phase.opening(data, recipes[0])
    why_standardized = _why_raw_fails(first) if standardize is None else ""
    if why_standardized:
        recipes = [recipe.but(standardize=True) for recipe in recipes]
    if len(recipes) == 1 and first.is_plain:
        recipe, why_rate = _usual_rate(Phase.opening(data, recipes[0]))
        return [recipe], Reasons(why_standardized, why_rate)

    tuned = yield from each_in_turn([_tuned(data, recipe, at_fastest) for recipe in recipes])
    may_standardize = standardize is None and not why_standardized
    if may_standardize and not all(one.gets_near for one in tuned):
        why_standardized = "on raw x, no α would get near the minimum in time"
        recipes = [recipe.but(standardize=True) for recipe in recipes]
        tuned = yield from each_in_turn([_tuned(data, recipe, at_fastest) for recipe in recipes])
    if len(recipes) == 1:
        why_rate = "it is the recommended α for this method"
    else:
        why_rate = f"each has its {'fastest' if at_fastest else 'recommended'} α"
    return [one.recipe for one in tuned], Reasons(why_standardized, why_rate)


def standardized(phase: Phase) -> Work[Recipe]:
    """The same settings on standardized x, with another α if this one would not finish there."""
    scaled = phase.afresh(standardize=True)
    recipe = scaled.recipe
    if not scaled.is_plain:
        rate = yield from recommended_rate(scaled)
        return recipe.but(lr=rate)
    if forecast(scaled).converges_within(recipe.max_iter):
        return recipe
    summed_points = max(scaled.problem.bowl.weight, 1)
    watchable = scaled.afresh(lr=rounded(ROUND_BOWL_RATE / summed_points, 1))
    if watchable.rules.precision.loses_digits:
        return _bold(watchable)
    return watchable.recipe


def _why_raw_fails(phase: Phase) -> str:
    """Judged by plain descent, so that a change of method alone does not change the bowl."""
    recipe = phase.recipe
    if phase.is_plain:
        plain = phase.afresh(steps=None)
        subject = "α"
    else:
        textbook = Recipe(
            cost=recipe.cost, start=recipe.start, hold=recipe.hold, edits=recipe.edits
        )
        plain = Phase.opening(phase.data, textbook)
        subject = "plain descent at α"

    limit = plain.recipe.max_iter
    if plain.stable_limit is not None and plain.is_unstable:
        fate = f"diverge (it is stable below {brief(plain.stable_limit, 3)})"
    elif not forecast(plain).converges_within(FORECAST_MARGIN * limit):
        fate = f"not finish safely in {limit:,} steps"
    elif plain.rules.precision.loses_digits:
        fate = "lose digits to rounding"
    else:
        return ""
    return f"on raw x, {subject} = {brief(plain.recipe.lr)} would {fate}"


def _usual_rate(phase: Phase) -> tuple[Recipe, str]:
    """Plain descent keeps the usual α, unless that fails even in a round bowl."""
    if not phase.recipe.standardize:
        return phase.recipe, ""
    usual = phase.recipe.lr
    weight = phase.problem.bowl.weight
    why = ""
    if usual * weight > _ONE_STEP_RATE:
        phase = phase.afresh(lr=rounded(usual / weight, 1))
        why = f"a cost summed over {phase.data.count:,} points is too steep for {brief(usual)}"
    if phase.rules.precision.loses_digits:
        return _bold(phase), f"rounding would swallow the last steps at {brief(usual)}"
    return phase.recipe, why


def _bold(phase: Phase) -> Recipe:
    return phase.recipe.but(lr=rounded(BOLD_RATE / phase.problem.bowl.weight, 2))


def _tuned(data: Dataset, recipe: Recipe, at_fastest: bool) -> Work[Tuned]:
    phase = Phase.opening(data, recipe)
    sweep = yield from sweep_of(phase).run(until_one_arrives=True)
    place = fastest_in(sweep) if at_fastest else recommended_in(sweep)
    is_close = sweep.excess[place] <= NEAR_ENOUGH * phase.problem.unit_cost
    gets_near = bool(sweep.arrived.any() or is_close)
    return Tuned(recipe.but(lr=float(sweep.rates[place])), gets_near)
