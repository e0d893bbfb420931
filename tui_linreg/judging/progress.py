"""How far a right program got, and why no further."""

from math import isinf

import numpy as np

from ..analysis.forecast import forecast
from ..analysis.rates import recommended_plain_rate
from ..engine.phase import Phase
from ..engine.precision import MATERIAL
from ..engine.recipe import Recipe
from ..formatting import apart, brief, counted
from .evidence import Evidence

_NEAR = 1e-4  # of R²


def has_converged(evidence: Evidence) -> bool:
    """Whether its last line is the best one, to within a hundredth in m and in b."""
    phase = Phase.opening(evidence.data, _from_its_start(evidence))
    line = evidence.rows.line(-1)
    with np.errstate(all="ignore"):
        fits = phase.problem.bowl.excess(*line) <= _NEAR * phase.problem.unit_cost
        # An exact value near zero has no hundredth to speak of, so a close fit will do.
        fits_closely = phase.problem.bowl.excess(*line) <= _NEAR**2 * phase.problem.unit_cost
        return bool(fits_closely or (fits and phase.rules.precision.is_within(MATERIAL, line)))


def has_blown_up(evidence: Evidence) -> bool:
    bowl = evidence.data.bowl
    starting_cost = max(bowl.cost(*evidence.rows.line(0)), bowl.cost(0.0, 0.0))
    return not bowl.cost(*evidence.rows.line(-1)) <= 10 * starting_cost


def why_not_there(evidence: Evidence, reference: Recipe | None) -> str:
    """Empty if it did get there. `reference` is the same run in our engine, if that can make it."""
    if not evidence.is_whole or has_converged(evidence):
        return ""
    phase = Phase.opening(evidence.data, reference or _from_its_start(evidence))
    limit = phase.stable_limit if reference else None
    if limit is not None and phase.is_unstable:
        rate, largest = apart(phase.recipe.lr, limit)
        cause = f"α = {rate} is above the largest stable α for its points, {largest}"
        return f"It blows up because {cause}. {_cure(phase)}".strip()
    if has_blown_up(evidence):
        return "It blows up, because α is too large for its points. Lower α, or standardize x."

    m, b = evidence.rows.line(-1)
    ours = evidence.data.equation(*phase.problem.exact_line)
    text = f"It stopped at {evidence.data.equation(m, b)}, short of the best line, {ours}."
    if not (reference and phase.is_plain):
        return text
    # Far enough to agree with the best line in a few digits, which is all that most people ask.
    near_enough = phase.problem.bowl.lowest_cost + _NEAR**2 * phase.problem.unit_cost
    steps = forecast(phase.afresh(steps=None, tol=near_enough), (m, b)).steps
    if isinf(steps):
        return f"{text} At this α it would never arrive. {_cure(phase)}"
    text += f" At this α it needs about {counted(int(float(brief(steps, 2))), 'more step')}."
    return f"{text} {_cure(phase)}" if steps > 10 * evidence.rows.steps[-1] else text


def _cure(phase: Phase) -> str:
    if not phase.is_plain:
        return ""
    rate = recommended_plain_rate(phase)
    if forecast(phase.afresh(lr=rate, steps=None)).converges_within(Recipe.max_iter):
        return f"The recommended α is {brief(rate)}."
    return "No α is quick on this x, so standardize it: subtract its mean and divide by its spread."


def _from_its_start(evidence: Evidence) -> Recipe:
    return Recipe(start=evidence.rows.line(0), hold=evidence.hold)
