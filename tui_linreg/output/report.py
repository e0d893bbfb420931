"""A finished or interrupted session as text."""

from collections.abc import Callable
from typing import Any

from ..analysis.diagnosis import Diagnosis, diagnose, matches_in_print
from ..analysis.figures import figures
from ..analysis.rates import recommended_plain_rate
from ..engine.dataset import Dataset
from ..engine.endings import Status
from ..engine.phase import Phase
from ..engine.run import Run
from ..formatting import aligned, brief, counted, fixed, within
from ..session.foresight import Thought
from ..session.prediction import predictions
from ..session.session import Session
from .command import as_flags

NOTHING_HELPS = "None of the simple changes that were tried is a clear improvement."
_OPENINGS = {
    Status.CONVERGED: "Converged at",
    Status.COMPLETED: "Completed at",
    Status.DIVERGED: "Diverged at",
    Status.STALLED: "Stalled, not converged, at",
    Status.MAX_ITER: "Did not converge: reached the step limit at",
    Status.UNFINISHED: "Stopped before converging, at",
}
Spelling = Callable[[dict[str, Any]], str]  # of advice: as flags, or as keywords


def text_report(session: Session, spell: Spelling = as_flags, can_wait: bool = True) -> str:
    """Unless it `can_wait`, it gives only advice that has been found already."""
    phase = session.run.phase
    if session.is_race:
        lines = _race_report(session)
    else:
        lines = _run_report(session, spell, can_wait)
    lines.append("")
    lines += describe_data(phase.data)
    if phase.is_recorded:
        lines.append("The steps are replayed from a recording.")
    elif not (phase.is_plain or session.is_race):
        lines.append(f"Method: {describe_method(phase)}; α = {brief(phase.recipe.lr)}.")
    lines += describe_choices(session)
    return "\n".join(lines)


def describe_data(data: Dataset) -> list[str]:
    origin = data.origin
    points = counted(data.count, "point")
    x_range = " to ".join(brief(end, 12) for end in data.x_range)
    y_range = " to ".join(brief(end, 12) for end in data.y_range)
    lines = [
        f"Data: {origin.name}, {points}; x = {origin.x_name}, y = {origin.y_name}",
        f"x runs from {x_range}, and y from {y_range}.",
    ]
    if data.skipped:
        lines.append(f"{data.skipped}: no usable x or y.")
    if data.edits:
        lines.append(f"{data.edit_notice}, so this is not the data as it was read.")
    return lines + list(origin.notes)


def describe_method(phase: Phase) -> str:
    recipe = phase.recipe
    optimizer = recipe.method.title
    for setting in recipe.method.settings:
        value = setting.briefly(recipe.value_of(setting.name))
        optimizer += f" ({setting.symbol or setting.name} {value})"
    parts = [optimizer]
    if phase.batches:
        order = f"shuffled from seed {recipe.seed}" if recipe.shuffle else "in order"
        parts.append(f"batches of {phase.batches.size:,} {order}")
    if recipe.schedule.decays:
        parts.append(f"schedule {recipe.schedule}")
    return ", ".join(parts)


def describe_choices(session: Session) -> list[str]:
    reasons = session.reasons
    lines = []
    if session.recipe.standardize:
        why = f": {reasons.standardized}" if reasons.standardized else ""
        formula = session.phase.problem.scaling.formula
        lines.append(f"x is standardized{why}. α and the gradients belong to {formula}.")
    if reasons.rate:
        rate = "α" if session.is_race else f"α = {brief(session.run.phases[0].recipe.lr)}"
        lines.append(f"{rate} was chosen for you: {reasons.rate}.")
    return lines


def describe_predictions(session: Session, run: Run, step: int) -> list[str]:
    phase = run.phase_at(step)
    lines = []
    for one in predictions(phase, run.line(step), session.predicted_at):
        line = f"At x = {one.written}, y = {within(one.y, phase.data.spread_y / 1e4)}"
        if one.is_extrapolated:
            line += " (extrapolated: outside the data's range of x)"
        lines.append(line)
    return lines


def final_diagnosis(session: Session, run: Run) -> Diagnosis:
    return diagnose(run, run.last_step, run.phase, session.display.names)


def _run_report(session: Session, spell: Spelling, can_wait: bool) -> list[str]:
    run = session.run
    phase = run.phase
    at = run.position(run.last_step)
    diagnosis = final_diagnosis(session, run)

    opening = f"{_OPENINGS[run.status]} iteration {run.last_step}, MSE={fixed(at.mse, 6)}"
    if phase.recipe.cost != "mse":
        opening += f", {phase.recipe.cost_function.definition}={fixed(at.cost, 6)}"
    slope, intercept = phase.data.printed(at.slope, at.intercept)
    lines = [opening, f"{_what_the_line_is(run)}: slope = {slope}, intercept = {intercept}"]

    lines += describe_predictions(session, run, run.last_step)
    if session.predicted_at and not diagnosis.has_arrived:
        lines.append("The run did not converge, so these come from its last line.")

    lines += ["", f"{diagnosis.headline} {diagnosis.explanation}"]
    if diagnosis.needs_advice:
        lines += _advice(session, spell, can_wait)
    for label, value in figures(phase, at, diagnosis, session.display.names):
        lines.append(f"  {label:<20}{value}")
    return lines


def _what_the_line_is(run: Run) -> str:
    if run.status is Status.CONVERGED:
        return "Result"
    if run.status is Status.COMPLETED:
        return f"After {counted(run.last_step, 'step')}"
    at = run.position(run.last_step)
    if run.status is not Status.DIVERGED and matches_in_print(run.phase, at):
        return "Last position (right to the digits shown)"
    return "Last position (not the answer)"


def _advice(session: Session, spell: Spelling, can_wait: bool) -> list[str]:
    foresight = session.foresight
    phase = session.run.phase
    while can_wait and foresight.seek_advice(session.run, phase) is Thought.BUSY:
        pass
    if advice := foresight.advice(phase):
        settings = spell(session.plan.additions_for(advice.recipe))
        return [f"Try {settings}, which {advice.promise}."]
    return [NOTHING_HELPS] if foresight.has_advised(phase) else []


def _race_report(session: Session) -> list[str]:
    rows = [_racer_row(session, run) for run in session.runs]
    header = list(rows[0].keys())
    cells = [list(row.values()) for row in rows]
    lines = aligned([header, *cells])
    if any(row["slope"].startswith("(") for row in rows):
        lines.append("Values in brackets are where a run got to, not the answer.")

    phase = session.run.phase
    if session.varied == "lr" and phase.stable_limit:
        limits = f"The largest stable α is {brief(phase.stable_limit)}"
        if phase.is_plain:
            limits += f", and the recommended α is {brief(recommended_plain_rate(phase))}"
        lines.append(f"{limits}.")

    for run in session.runs:
        racer = session.label_of(run)
        if run.status is not Status.CONVERGED:
            racer += ", not converged"
        lines += [f"{racer}: {text}" for text in describe_predictions(session, run, run.last_step)]
    return lines


def _racer_row(session: Session, run: Run) -> dict[str, str]:
    phase = run.phase
    at = run.position(run.last_step)
    slope, intercept = phase.data.printed(at.slope, at.intercept)
    is_the_answer = run.status.is_success or matches_in_print(phase, at)
    row = {}
    if session.varied != "lr":
        row[session.varied] = session.label_of(run).split()[-1]
    row["α"] = brief(phase.recipe.lr, 12)
    row["status"] = run.status.value
    row["steps"] = str(run.last_step)
    if session.by_epochs:
        row["epochs"] = brief(phase.epochs(run.last_step))
    row["slope"] = slope if is_the_answer else f"({slope})"
    row["intercept"] = intercept if is_the_answer else f"({intercept})"
    row["MSE"] = brief(at.mse)
    row["verdict"] = final_diagnosis(session, run).verdict.value
    return row
