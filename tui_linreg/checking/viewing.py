"""A checked log as a session: our run, with the learner's numbers beside it."""

from dataclasses import replace
from math import isclose

import numpy as np

from ..engine.dataset import Dataset
from ..engine.recipe import Recipe
from ..judging.evidence import Units
from ..judging.finding import RIGHT, UNKNOWN, WRONG
from ..session.comparison import Comparison, Printed
from ..session.curves import Curve
from ..session.display import DISPLAY_SETTINGS
from ..session.plan import Plan
from ..session.session import Session
from .checked import Checked
from .clues import TRY_RUN

_MOST_DRAWN = 400
_COST = 2  # its place in a printed row, after m and b


def session_for(data: Dataset, plan: Plan, checked: Checked, name: str, report: str) -> Session:
    """Paused at the update that first goes wrong or, if that is not known, where they part."""
    judgement = checked.judgement
    printed = _printed(checked)
    session = _our_run(data, plan, checked, max(printed, default=0))
    wrong = judgement.first_wrong_step
    text = judgement.message
    if wrong is not None:
        first = "the first" if wrong == 1 or wrong - 1 in printed else "the first shown"
        text += f" Step {wrong:,} is {first} that differs."
        wrong = checked.our_step(wrong)
        is_of_the_cost = judgement.parts["steps"] != WRONG
        session.select(wrong if is_of_the_cost else max(0, wrong - 1))
    elif printed and judgement.parts["steps"] != RIGHT:
        session.select(max(0, _first_unlike_ours(session, printed) - 1))
    if judgement.verdict == UNKNOWN and not checked.error:
        text += f" {TRY_RUN}"
    if checked.first_step:
        text += f" Its step {checked.first_step:,} is step 0 here."
    curve = _their_curve(checked, printed)
    title = f"{name} is {judgement.verdict}:"
    session.comparison = Comparison(title, text, report, judgement.is_right, curve, printed, wrong)
    return session


def _our_run(data: Dataset, plan: Plan, checked: Checked, last_printed: int) -> Session:
    reference = checked.judgement.reference
    version = checked.version
    if reference is None or version is None:
        return Session(data, plan)
    wanted = checked.our_step(plan.given.get("steps", 0)) if checked.every == 1 else 0
    recipe = reference.but(steps=max(reference.steps or 1, last_printed, wanted))
    shown = {name: value for name, value in plan.given.items() if name in DISPLAY_SETTINGS}
    plan = Plan({"lr": recipe.lr} | recipe.differences(Recipe()) | shown)
    if version.words:
        notes = *data.origin.notes, f"As in the log: {version.words}."
        data = replace(version.data, origin=data.origin._replace(notes=notes))
    session = Session(data, plan)
    session.finish()
    return session


def _first_unlike_ours(session: Session, printed: Printed) -> int:
    """The first step at which their line is plainly not ours, or else the first that they show."""
    steps = sorted(printed)
    for step in steps[:_MOST_DRAWN]:
        if step > session.run.last_step:
            break
        for theirs, ours in zip(printed[step][:2], session.run.line(step), strict=True):
            if theirs is not None and not isclose(theirs, ours, rel_tol=0.01, abs_tol=0.005):
                return step
    return steps[0]


def _printed(checked: Checked) -> Printed:
    seen = checked.seen
    if seen is None:
        return {}
    columns = dict(seen.parameters) if checked.printed_in == Units() else {}
    if seen.costs and seen.costs[0].is_shown:
        columns[_COST] = seen.costs[0]
    rows: dict[int, list[float | None]] = {}
    for place, series in columns.items():
        steps = checked.numbering.steps(series)
        if place == _COST and _lags(checked):
            steps = steps - 1
        for step, value in zip(steps.tolist(), series.values.tolist(), strict=True):
            if step >= checked.first_step:
                rows.setdefault(checked.our_step(step), [None] * 3)[place] = value
    return {step: tuple(row) for step, row in rows.items()}


def _lags(checked: Checked) -> bool:
    """Whether each cost is that of the line before the one that it is printed beside."""
    seen, version = checked.seen, checked.version
    if not (seen and version and seen.slopes and seen.intercepts and checked.every == 1):
        return False
    costs = seen.costs[0]
    if len(costs.values) < 2 or not np.array_equal(costs.counts, seen.slopes.counts):
        return False
    with np.errstate(all="ignore"):
        mse = version.data.bowl.cost(seen.slopes.values[:2], seen.intercepts.values[:2])
        level = costs.values[0] / mse[0] / (costs.values[1] / mse[1])
        return bool(level > 1.001)


def _their_curve(checked: Checked, printed: Printed) -> Curve | None:
    """Their own m and b where they printed both, or else those of the program that fits."""
    lines = {step: row[:2] for step, row in printed.items() if None not in row[:2]}
    evidence = checked.judgement.evidence
    if checked.version is None:
        return None
    if evidence and not lines:
        rows = evidence.rows
        steps = [checked.our_step(step) for step in rows.steps.tolist()]
        lines = dict(zip(steps, map(tuple, rows.lines.tolist()), strict=True))
    if not lines:
        return None
    drawn = np.array(sorted(lines))
    drawn = drawn[np.unique(np.geomspace(1, len(drawn), _MOST_DRAWN).round().astype(int)) - 1]
    m, b = np.array([lines[step] for step in drawn.tolist()], float).T
    reference = checked.judgement.reference or Recipe()
    data = checked.version.data
    bowl = data.bowl._replace(weight=reference.cost_function.weight(data.count))
    with np.errstate(all="ignore"):
        excess = bowl.excess(m, b)
    kept = np.isfinite(excess)
    if not kept.any():
        return None
    drawn, m, b, excess = (values[kept] for values in (drawn, m, b, excess))
    return Curve(drawn, drawn / checked.every, m, b, excess, excess + bowl.lowest_cost)
