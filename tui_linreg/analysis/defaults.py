"""Choosing α and the scaling, when the user left them to us, and saying why."""

from typing import NamedTuple

from ..engine.dataset import Dataset
from ..engine.phase import Phase
from ..engine.recipe import Recipe
from ..formatting import brief
from .forecast import forecast
from .trial import Trial

FORECAST_MARGIN = 0.95
BOLD_RATE = 0.25  # on a round MSE it halves the error, so rounding cannot halt it short
NEAR_ENOUGH = 1e-3  # of R²


class Reasons(NamedTuple):
    """Empty where nothing was chosen."""

    standardized: str = ""
    rate: str = ""


def choose(
    data: Dataset, recipes: list[Recipe], standardize: bool | None
) -> tuple[list[Recipe], Reasons]:
    """Give each recipe an α. All get the same scaling, so that a race is fair."""
    opening = Phase.opening(data, recipes[0])
    why = _why_raw_fails(data, recipes[0]) if standardize is None else ""
    if why:
        recipes = [recipe.but(standardize=True) for recipe in recipes]
    if len(recipes) == 1 and opening.is_plain:
        recipe, why_rate = _plain_rate(data, recipes[0])
        return [recipe], Reasons(why, why_rate)

    tuned = [_tuned(data, recipe) for recipe in recipes]
    if standardize is None and not why and not all(is_near for _, is_near in tuned):
        why = "on raw x, no α would get near the minimum in time"
        tuned = [_tuned(data, recipe.but(standardize=True)) for recipe in recipes]
    whose = "each α is" if len(recipes) > 1 else "it is"
    return [recipe for recipe, _ in tuned], Reasons(why, f"{whose} the best of a sweep over α")


def _why_raw_fails(data: Dataset, recipe: Recipe) -> str:
    """Judged by plain descent, so that a change of method alone does not change the bowl."""
    plain = Recipe(cost=recipe.cost, start=recipe.start, hold=recipe.hold, edits=recipe.edits)
    is_plain = Phase.opening(data, recipe).is_plain
    if is_plain:
        plain = recipe.but(steps=None)
    phase = Phase.opening(data, plain)
    if phase.is_unstable:
        fate = f"diverge (it is stable below {brief(phase.stable_limit or 0, 3)})"
    elif not forecast(phase).converges_within(FORECAST_MARGIN * plain.max_iter):
        fate = f"not finish safely in {plain.max_iter:,} steps"
    elif phase.rules.loses_digits:
        fate = "lose digits to rounding"
    else:
        return ""
    return f"on raw x, {'' if is_plain else 'plain descent at '}α = {brief(plain.lr)} would {fate}"


def _plain_rate(data: Dataset, recipe: Recipe) -> tuple[Recipe, str]:
    """The usual α, unless it fails even in a round bowl."""
    if not recipe.standardize:
        return recipe, ""
    phase, usual, why = Phase.opening(data, recipe), brief(recipe.lr), ""
    weight = phase.problem.bowl.weight
    if recipe.lr * weight > 2 * BOLD_RATE:
        recipe = recipe.but(lr=float(brief(recipe.lr / weight, 1)))
        why = f"a cost summed over {data.count:,} points is too steep for {usual}"
    if Phase.opening(data, recipe).rules.loses_digits:
        recipe = recipe.but(lr=float(brief(BOLD_RATE / weight, 2)))
        why = f"rounding would swallow the last steps at {usual}"
    return recipe, why


def _tuned(data: Dataset, recipe: Recipe) -> tuple[Recipe, bool]:
    phase = Phase.opening(data, recipe)
    sweep = Trial.sweep(phase).finish(until_one_arrives=True)
    is_near = (
        sweep.arrived.any() or sweep.excess[sweep.best] <= NEAR_ENOUGH * phase.problem.unit_cost
    )
    return recipe.but(lr=float(sweep.rates[sweep.best])), bool(is_near)
