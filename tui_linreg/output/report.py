"""A finished or interrupted session as text."""

from collections.abc import Callable
from typing import Any

from ..analysis.advice import remedy
from ..analysis.diagnosis import Diagnosis, diagnose, figures, matches_in_print
from ..engine.dataset import Dataset
from ..engine.phase import Phase
from ..engine.run import Run
from ..engine.stopping import Status
from ..formatting import brief, counted, fixed, within
from ..session.prediction import predictions
from ..session.session import Session
from .command import as_flags

_OPENINGS = {
    Status.CONVERGED: "Converged at",
    Status.COMPLETED: "Completed at",
    Status.DIVERGED: "Diverged at",
    Status.STALLED: "Stalled, not converged, at",
    Status.MAX_ITER: "Did not converge: reached the step limit at",
    Status.UNFINISHED: "Stopped before converging, at",
}
Spelling = Callable[[dict[str, Any]], str]  # of advice: as flags, or as keywords


def text_report(session: Session, spell: Spelling = as_flags) -> str:
    lines = _comparison(session) if session.is_race else _single(session, session.run, spell)
    phase = session.run.phase
    lines += ["", *describe_data(phase.data)]
    if not (phase.is_plain or session.is_race):
        lines.append(f"Method: {describe_method(phase)}; α = {brief(phase.recipe.lr)}.")
    return "\n".join(lines + describe_choices(session))


def describe_data(data: Dataset) -> list[str]:
    origin, points = data.origin, counted(data.count, "point")
    x, y = (" to ".join(brief(end, 12) for end in ends) for ends in (data.x_range, data.y_range))
    lines = [f"Data: {origin.name}, {points}; x = {origin.x_name}, y = {origin.y_name}"]
    lines.append(f"x runs from {x}, and y from {y}.")
    if data.skipped:
        lines.append(f"{data.skipped}: no usable x or y.")
    if data.edits:
        lines.append(f"{data.edit_notice}, so this is not the data as it was read.")
    return lines + list(origin.notes)


def describe_method(phase: Phase) -> str:
    recipe = phase.recipe
    parts = [recipe.method.title]
    if recipe.method.reads:
        betas = (recipe.momentum,) if recipe.method.reads == "momentum" else recipe.betas
        parts[0] += f" (β {', '.join(map(brief, betas))})"
    if phase.batches:
        order = f"shuffled from seed {recipe.seed}" if recipe.shuffle else "in order"
        parts.append(f"batches of {phase.batches.size:,} {order}")
    if recipe.schedule.decays:
        parts.append(f"schedule {recipe.schedule}")
    return ", ".join(parts)


def describe_choices(session: Session) -> list[str]:
    phase, reasons, lines = session.phase, session.reasons, []
    if phase.recipe.standardize:
        why = f": {reasons.standardized}" if reasons.standardized else ""
        formula = phase.problem.scaling.formula
        lines.append(f"x is standardized{why}. α and the gradients belong to {formula}.")
    if reasons.rate:
        rate = "α" if session.is_race else f"α = {brief(session.run.phases[0].recipe.lr)}"
        lines.append(f"{rate} was chosen for you: {reasons.rate}.")
    return lines


def describe_predictions(session: Session, run: Run, step: int) -> list[str]:
    phase, lines = run.phase_at(step), []
    for one in predictions(phase, run.line(step), session.predicted_at):
        outside = " (extrapolated: outside the data's range of x)" * one.is_extrapolated
        lines.append(
            f"At x = {one.written}, y = {within(one.y, phase.data.spread_y / 1e4)}{outside}"
        )
    return lines


def final_diagnosis(session: Session, run: Run) -> Diagnosis:
    return diagnose(run, run.last_step, run.phase, session.display.names)


def _single(session: Session, run: Run, spell: Spelling) -> list[str]:
    phase, at, diagnosis = run.phase, run.position(run.last_step), final_diagnosis(session, run)
    cost = f", {phase.recipe.cost_function.definition}={fixed(at.cost, 6)}" * (
        phase.recipe.cost != "mse"
    )
    slope, intercept = phase.data.printed(at.slope, at.intercept)
    label = "Last position (not the answer)"
    if run.status is Status.CONVERGED:
        label = "Result"
    elif run.status is Status.COMPLETED:
        label = f"After {counted(run.last_step, 'step')}"
    elif run.status is not Status.DIVERGED and matches_in_print(phase, at):
        label = "Last position (right to the digits shown)"
    predicted = describe_predictions(session, run, run.last_step)
    if predicted and not diagnosis.has_arrived:
        predicted.append("The run did not converge, so these come from its last line.")
    advice = remedy(phase, diagnosis)
    rows = figures(phase, at, diagnosis, session.display.names)
    return [
        f"{_OPENINGS[run.status]} iteration {run.last_step}, MSE={fixed(at.mse, 6)}{cost}",
        f"{label}: slope = {slope}, intercept = {intercept}",
        *predicted,
        "",
        f"{diagnosis.headline} {diagnosis.explanation}",
        *([f"Try {spell(advice.values)}, {advice.reason}."] if advice else []),
        *(f"  {name:<20}{value}" for name, value in rows),
    ]


def _comparison(session: Session) -> list[str]:
    table: list[dict[str, str]] = []
    notes = []
    for run in session.runs:
        phase, at = run.phase, run.position(run.last_step)
        row = {session.varied: session.label_of(run).split()[-1]} if session.varied != "lr" else {}
        row |= {"α": brief(phase.recipe.lr, 12), "status": run.status.value}
        row["steps"] = str(run.last_step)
        if session.by_epochs:
            row["epochs"] = brief(phase.epochs(run.last_step))
        is_shown = run.status.is_success or matches_in_print(phase, at)
        line = [
            text if is_shown else f"({text})" for text in phase.data.printed(at.slope, at.intercept)
        ]
        row |= {"slope": line[0], "intercept": line[1], "MSE": brief(at.mse)}
        table.append(row | {"verdict": final_diagnosis(session, run).verdict.value})
        doubt = "" if run.status is Status.CONVERGED else ", not converged"
        for text in describe_predictions(session, run, run.last_step):
            notes.append(f"{session.label_of(run)}{doubt}: {text}")
    rows = [list(table[0]), *(list(row.values()) for row in table)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    if any(row["slope"].startswith("(") for row in table):
        lines.append("Values in brackets are where a run got to, not the answer.")
    phase = session.run.phase
    if session.varied == "lr" and phase.stable_limit:
        fastest = (
            f", and the fastest is {brief(phase.problem.curvature.best_rate)}" * phase.is_plain
        )
        lines.append(f"The largest stable α is {brief(phase.stable_limit)}{fastest}.")
    return lines + notes
