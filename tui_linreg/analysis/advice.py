"""A diagnosis's fix as settings to try."""

from typing import Any, NamedTuple

from ..engine.phase import Phase
from ..engine.schedules import Schedule
from ..formatting import brief
from ..settings import MAX_STEPS
from .defaults import BOLD_RATE
from .diagnosis import Diagnosis, Fix
from .trial import recommended_rate

ROUND_BOWL_RATE = 0.1  # suits any standardized MSE, and is slow enough to watch


class Remedy(NamedTuple):
    values: dict[str, Any]
    reason: str


def remedy(phase: Phase, diagnosis: Diagnosis) -> Remedy | None:
    """For a method with no formula, this runs a sweep over α."""
    recipe = phase.recipe
    if diagnosis.fix is Fix.RATE:
        rate = recommended_rate(phase)
        if rate != recipe.lr:
            return Remedy(
                {"lr": rate}, "near the fastest α" if phase.is_plain else "the best α tried"
            )
    if diagnosis.fix is Fix.STANDARDIZE:
        rate = round_bowl_rate(Phase.opening(phase.data, recipe.but(standardize=True)))
        return Remedy({"standardize": True, "lr": rate}, "which makes the bowl round")
    if diagnosis.fix is Fix.SCHEDULE:
        reason = "which shrinks α as it goes" + (", or a larger batch" if phase.batches else "")
        return Remedy({"schedule": Schedule("cosine")}, reason)
    if diagnosis.fix is Fix.TIGHTEN:
        return Remedy({"tol": None}, "which runs to the minimum, or a smaller tolerance")
    if diagnosis.fix is None or recipe.max_iter == MAX_STEPS:
        return None
    return Remedy({"max_iter": min(10 * recipe.max_iter, MAX_STEPS)}, "which gives it longer")


def round_bowl_rate(phase: Phase) -> float:
    if not phase.is_plain:
        return recommended_rate(phase)
    weight = phase.problem.bowl.weight
    rate = float(brief(ROUND_BOWL_RATE / max(weight, 1), 1))
    is_timid = Phase.opening(phase.data, phase.recipe.but(lr=rate)).rules.loses_digits
    return float(brief(BOLD_RATE / weight, 2)) if is_timid else rate
