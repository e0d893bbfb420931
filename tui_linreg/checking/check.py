"""From a log's text to its verdict."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..engine.dataset import Dataset
from ..engine.run import Run
from ..errors import InputError
from ..formatting import brief
from ..judging.evidence import Units
from ..judging.finding import RIGHT, UNKNOWN, WRONG
from ..judging.judge import LOOK_ALIKE
from ..judging.replaying.search import Effort
from ..judging.replaying.sightings import Sightings
from ..judging.verdict import Judgement
from ..output.working import working
from ..session.plan import Plan
from .beside import unexplained
from .checked import Checked
from .clues import with_clues
from .consecutive import RowByRow, check_row_by_row
from .gaps import excusing_a_gap
from .log import Log, read_log
from .readings import readings_of
from .replayed import check_by_replay
from .runs import runs_in

MOST_RUNS = 12
_EFFORT_ROW_BY_ROW = 400
_EFFORT_OF_REPLAY = 500
_MOST_STEPS_WORKED = 100_000
_STOPPED_EARLY = re.compile(r"(?i)(?<!not )converge[dn]|early.?stop|stop\w* early|tolerance")


def check_log(data: Dataset, text: str, plan: Plan) -> Judgement:
    return examine_log(data, text, plan).judgement


def require_one_run(plan: Plan) -> None:
    if plan.varied:
        raise InputError("A log is checked against one run, so give no list of values.")


def examine_log(data: Dataset, text: str, plan: Plan) -> Checked:
    require_one_run(plan)
    log = read_log(text)
    with np.errstate(all="ignore"):
        runs = runs_in(log.lines, data, MOST_RUNS)
        may_stop_early = bool(_STOPPED_EARLY.search(log.text))
        all_readings = (readings_of(run, data, may_stop_early) for run in runs)
        efforts = Effort(_EFFORT_ROW_BY_ROW), Effort(_EFFORT_OF_REPLAY)
        if len(runs) > 1:
            checked = _several_runs(data, plan, all_readings, efforts)
        else:
            checked = _one_run(data, plan, next(all_readings), efforts)
        return _finished(checked, data, plan, log)


def _one_run(
    data: Dataset, plan: Plan, readings: list[Sightings], efforts: tuple[Effort, Effort]
) -> Checked:
    """Row by row if it shows every step, and by replay if it does not or a doubt is left."""
    if not readings:
        return unexplained(data, plan, readings)
    effort_of_rows, effort_of_replay = efforts
    is_numbered = readings[0].is_numbered

    by_rows = check_row_by_row(data, plan, readings, effort_of_rows) if is_numbered else None
    if by_rows and by_rows.is_final:
        return by_rows.checked
    replayed = check_by_replay(data, plan, readings, effort_of_replay)
    if replayed and _settles_it(replayed, by_rows):
        return replayed
    if not is_numbered:  # its rows might have been any distance apart, so the replay came first
        by_rows = check_row_by_row(data, plan, readings, effort_of_rows)

    if by_rows is None:
        return replayed or unexplained(data, plan, readings)
    rows_say_little = by_rows.checked.judgement.parts["steps"] == UNKNOWN
    if replayed and (rows_say_little or replayed.judgement.cannot_rule_out):
        return replayed
    return by_rows.checked


def _settles_it(replayed: Checked, by_rows: RowByRow | None) -> bool:
    """A replay allows for more rounding than rows do, so it cannot excuse a slip that they show."""
    if replayed.judgement.verdict != RIGHT:
        return replayed.judgement.verdict == WRONG
    rows_show_a_slip = by_rows and by_rows.checked.judgement.wrong_parameters
    were_other_rows = replayed.printed_in != Units()  # it unscales its line before printing it
    return were_other_rows or not rows_show_a_slip


def _several_runs(
    data: Dataset, plan: Plan, runs: Iterable[list[Sightings]], efforts: tuple[Effort, Effort]
) -> Checked:
    """Each may have its own α and length. The first that is not right gives the verdict."""
    stated = (plan.given["lr"],) if "lr" in plan.given else ()
    shared = {name: value for name, value in plan.given.items() if name not in ("lr", "steps")}
    results: list[Checked] = []
    for number, readings in enumerate(runs, start=1):
        if number > MOST_RUNS:
            return results[-1].doubted(f"its first {MOST_RUNS} runs are right; we check no more.")
        readings = [replace(one, alphas=stated + one.alphas) for one in readings]
        checked = _one_run(data, Plan(shared), readings, efforts)
        judgement = checked.judgement
        if not judgement.is_right:
            message = f"in run {number} of the log, {judgement.message}"
            return checked._replace(judgement=replace(judgement, message=message))
        results.append(checked)

    alphas = [one.judgement.reference.lr for one in results if one.judgement.reference]
    if stated and stated[0] not in alphas:
        return checked.doubted(f"its runs are right, but none has α = {brief(stated[0])}.")
    listed = ", ".join(map(brief, alphas))
    # The head and the tail of one run may be printed as two tables.
    runs_or_tables = "tables" if any(one.first_step > 1 for one in results) else "runs"
    details = judgement.details
    if not all(one.judgement.cannot_rule_out for one in results):
        judgement = replace(judgement, cannot_rule_out=[])
        details = [line for line in details if not line.startswith(LOOK_ALIKE)]
    total = replace(
        judgement,
        explained=sum(one.judgement.explained for one in results),
        numbers=sum(one.judgement.numbers for one in results),
        details=[
            f"All {len(results)} {runs_or_tables} are right, at α = {listed}. Of the last:",
            *details,
        ],
    )
    return checked._replace(judgement=total)


def _finished(checked: Checked, data: Dataset, plan: Plan, log: Log) -> Checked:
    checked = excusing_a_gap(checked)._replace(error=log.error.partition(":")[0])
    judgement = checked.judgement
    if checked.version and checked.version.words and judgement.convention:
        convention = f"{judgement.convention}, {checked.version.words}"
        checked = checked._replace(judgement=replace(judgement, convention=convention))
    if judgement.verdict == UNKNOWN:
        return with_clues(checked, data, plan, log)
    if judgement.faults == ["step-count"] and judgement.evidence:
        made = int(judgement.evidence.rows.steps[-1])
        step = min(made, judgement.evidence.plan.given["steps"]) + 1
        checked = checked._replace(judgement=replace(checked.judgement, first_wrong_step=step))
    elif judgement.parts["steps"] == WRONG:
        checked = checked.with_details(*_worked(checked, plan))
    if judgement.verdict == RIGHT and judgement.evidence and not judgement.evidence.is_whole:
        shown = judgement.evidence.rows.steps[-1]
        checked = checked.with_details(
            f"The log stops at step {shown:,}, so that is all we judged."
        )
    if log.error:
        checked = checked.with_details(f"The program stopped with a traceback: {log.error}")
    return checked


def _worked(checked: Checked, plan: Plan) -> list[str]:
    """The first wrong update, as it should have been."""
    step = checked.judgement.first_wrong_step
    reference = checked.judgement.reference
    if not (step and reference and checked.version and checked.every == 1):
        return []
    before = checked.our_step(step - 1)
    if not 0 <= before <= _MOST_STEPS_WORKED or not _shows(checked, step - 1):
        return []
    run = Run(checked.version.data, reference.but(steps=before + 1))
    run.advance(before)
    _, groups = working(run.step(run.last_step), plan.display.names)
    return ["Worked, as it should be:", *(f"  {text}" for group in groups[1:] for text in group)]


def _shows(checked: Checked, step: int) -> bool:
    return step == 0 or bool(checked.seen and step in checked.numbering.steps(checked.seen.lead))
