"""A checked log as a session: the right run, with the learner's beside it."""

from dataclasses import replace

import numpy as np

from ..engine.dataset import Dataset
from ..engine.recipe import Recipe
from ..session.comparison import Comparison
from ..session.curves import Curve
from ..session.display import DISPLAY_SETTINGS
from ..session.plan import Plan
from ..session.session import Session
from .matching import Match
from .program import Program, Role
from .verdict import Verdict

_MOST_DRAWN = 400
_COLUMNS = {Role.SLOPE: 0, Role.INTERCEPT: 1, Role.COST: 2, Role.WRONG_COST: 2}


def session_for(data: Dataset, plan: Plan, verdict: Verdict, name: str, report: str) -> Session:
    """Paused at the first wrong step's update."""
    found, reference = verdict.match, verdict.reference
    curve, printed, every = None, {}, 1
    if found and reference:
        every = reference.phase.steps_per_epoch if reference.counts_epochs else 1
        last = max(found.last_step, plan.given.get("steps", 0)) * every
        recipe = reference.recipe.but(steps=max(last, 1))
        shown = {key: value for key, value in plan.given.items() if key in DISPLAY_SETTINGS}
        plan = Plan({"lr": recipe.lr} | recipe.differences(Recipe()) | shown)
        notes = (f"As in the log: {reference.scaler}.",) * bool(reference.scaler.name)
        origin = data.origin._replace(notes=data.origin.notes + notes)
        data = replace(reference.data, origin=origin)
        curve, printed = _their_curve(found, reference, every), _printed(found, every)
    session = Session(data, plan)
    wrong = verdict.first_wrong_step
    if found:
        session.finish()
    if wrong is not None:
        is_of_the_cost = verdict.faults == ["cost-only"]
        session.select((wrong if is_of_the_cost else max(0, wrong - 1)) * every)
    text = verdict.message + (
        f" Step {wrong:,} is the first that differs." if wrong is not None else ""
    )
    title, is_right = f"{name} is {verdict.verdict}:", verdict.is_right
    session.comparison = Comparison(
        title, text, report, is_right, curve, printed, wrong and wrong * every
    )
    return session


def _printed(found: Match, every: int) -> dict[int, tuple[float | None, ...]]:
    rows: dict[int, list[float | None]] = {}
    for one in found.found:
        if one.printable.role in _COLUMNS and not one.printable.name.startswith("unscaled"):
            for step, number in zip(one.steps.tolist(), one.numbers, strict=True):
                rows.setdefault(step * every, [None] * 3)[_COLUMNS[one.printable.role]] = (
                    number.value
                )
    return {step: tuple(row) for step, row in rows.items()}


def _their_curve(found: Match, reference: Program, every: int) -> Curve | None:
    """Their own m and b where they printed both, and otherwise those of the program that fits."""
    lines = {step: row[:2] for step, row in _printed(found, 1).items() if None not in row[:2]}
    if all(one.agrees.all() for one in found.found):
        last = found.last_step
        steps = np.unique([*range(min(last, 64)), *np.linspace(0, last, _MOST_DRAWN).astype(int)])
        m, b = found.program.path(last)[steps].T
    elif lines:
        steps = np.array(sorted(lines))
        m, b = np.array([lines[step] for step in steps.tolist()], float).T
    else:
        return None
    bowl = reference.phase.problem.bowl
    with np.errstate(all="ignore"):
        excess = bowl.excess(m, b)
    kept = np.isfinite(excess)
    steps, m, b, excess = (values[kept] for values in (steps * every, m, b, excess))
    return (
        Curve(steps, steps / every, m, b, excess, excess + bowl.lowest_cost) if kept.any() else None
    )
