"""The numbers behind a diagnosis, each with its label. None belongs to another method."""

from math import sqrt
from typing import NamedTuple

from ..engine.phase import Phase
from ..engine.step import Position
from ..formatting import brief
from .diagnosis import Diagnosis
from .forecast import HORIZON
from .rates import recommended_plain_rate
from .wording import Names


class Fact(NamedTuple):
    label: str
    value: str


def figures(phase: Phase, at: Position[float], diagnosis: Diagnosis, names: Names) -> list[Fact]:
    facts = rate_figures(phase)
    if steps := _steps_needed(diagnosis):
        facts.append(Fact("Steps still needed", steps))

    r_squared = phase.data.r_squared(at.mse)
    facts.append(Fact("R²", "undefined" if r_squared is None else brief(r_squared)))
    facts.append(Fact("RMSE", brief(sqrt(at.mse))))

    m_name, b_name = names
    slope, intercept = phase.problem.exact_line
    titles = {None: "Exact line", "m": f"Best, {m_name} held", "b": f"Best, {b_name} held"}
    facts.append(Fact(titles[phase.recipe.hold], phase.data.equation(slope, intercept)))
    m_gap = brief(abs(at.slope - slope), 3)
    b_gap = brief(abs(at.intercept - intercept), 3)
    facts.append(Fact("Distance from it", f"{m_name} {m_gap}, {b_name} {b_gap}"))
    return facts


def rate_figures(phase: Phase) -> list[Fact]:
    """Those that hold whatever α is."""
    facts = []
    if phase.stable_limit is not None:
        facts.append(Fact("Largest stable α", brief(phase.stable_limit)))
    if phase.is_plain:
        facts.append(Fact("Recommended α", brief(recommended_plain_rate(phase))))
    facts.append(Fact("Condition number", brief(phase.problem.curvature.condition_number)))
    return facts


def _steps_needed(diagnosis: Diagnosis) -> str:
    if diagnosis.steps_needed is not None:
        return f"{diagnosis.steps_needed:,}"
    remaining = diagnosis.remaining
    if remaining is None or remaining.unfinished:
        return ""
    return "never arrives" if remaining.ending else f"over {brief(HORIZON)}"
