"""A watched descent as a session, for the screen, figures and the history."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import nan
from pathlib import Path
from typing import Any

import numpy as np

from ..engine.dataset import Dataset, Origin
from ..engine.recording import Recording
from ..engine.run import Run
from ..errors import InputError
from ..formatting import printable
from ..judging.finding import RIGHT, WRONG
from ..judging.verdict import Judgement
from ..progress import Progress
from ..session.loading import ProgramRun, Request, Runnable
from ..session.plan import Plan
from ..session.program import NO_DESCENT, Excerpt, Place, ShownProgram
from ..session.session import Session
from . import exercise
from .hints import Hints
from .outcome import Descent, Watched, judged
from .record import Record
from .running import Program, record_of

_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")


def session_for(descent: Descent, plan: Plan) -> Session:
    """Their own steps, at their start."""
    judgement = descent.judgement
    evidence = judgement.evidence
    if evidence is None:
        raise InputError(NO_DESCENT)
    rates: Any = nan if judgement.rates is None else judgement.rates
    if np.ndim(rates):  # one for each update, and none leads on from the last row
        rates = np.append(rates, np.full(len(evidence.rows.steps) - len(rates), nan))
    m, b = evidence.rows.lines.T
    given = plan.display.changed | {"recording": Recording.of(m, b, rates), "hold": evidence.hold}
    if judgement.reference:
        given["cost"] = judgement.reference.cost
    session = Session(evidence.data, Plan(given))
    session.expected = _expected_run(judgement, evidence.data)
    return session


def _expected_run(judgement: Judgement, data: Dataset) -> Run | None:
    """Ours, where it parts from theirs for no reason but their steps."""
    if judgement.reference is None or judgement.parts["steps"] == RIGHT:
        return None
    if "shuffled" in (judgement.convention or ""):  # ours would take other batches
        return None
    run = Run(data, judgement.reference)
    run.advance()
    return run


def request_to_watch(program: Program, hints: Hints) -> Request:
    """It opens at once, with no verdict. The app then runs the program, and again at each save."""
    viewer = _Viewer(program, hints)

    def begin(data: Dataset, plan: Plan, progress: Progress) -> Session:
        return viewer.with_no_run(ShownProgram(viewer.name, is_running=True))

    runnable = Runnable(program.path.absolute(), viewer.run)
    return Request(hints.plan, viewer.stand_in_points, begin=begin, program=runnable)


@dataclass(frozen=True)
class _Viewer:
    program: Program
    hints: Hints

    @property
    def name(self) -> str:
        return printable(self.program.path.name)

    @property
    def stand_in_points(self) -> Dataset:
        """A session needs points, and these are never shown."""
        return Dataset.of(np.arange(2.0), np.arange(2.0), Origin(self.name))

    def run(self, progress: Progress) -> ProgramRun:
        try:
            record = record_of(self.program, progress)
            watched = judged(record, self.program.path.name, self.hints, progress)
        except InputError as error:
            report = f"{self.name}: {error}"
            shown = ShownProgram(self.name, message=str(error), report=report)
            return lambda _: self.with_no_run(shown)
        return partial(self._session_of, watched)

    def with_no_run(self, shown: ShownProgram) -> Session:
        given = self.hints.plan.display.changed | {"recording": Recording.of([0], [0])}
        session = Session(self.stand_in_points, Plan(given))
        session.program = shown
        return session

    def _session_of(self, watched: Watched, number: int | None) -> Session:
        """At the first wrong step, or else at the start."""
        if number is None:
            number = [one is watched.main for one in watched.descents].index(True)
        descent = watched.descents[number]
        shown = _shown_program(self.name, watched, number)
        _add_exercise(shown, watched)
        with suppress(InputError):  # there may be a verdict and yet nothing to draw
            session = session_for(descent, self.hints.plan)
            session.finish()
            session.select(shown.first_wrong_step or 0)
            session.program = shown
            shown.has_a_run = True
            shown.values_at = partial(_values_at, descent)
            return session
        return self.with_no_run(shown)


def _shown_program(name: str, watched: Watched, number: int) -> ShownProgram:
    from .highlighting import harmless, highlighted  # only the screen pays for Pygments

    record = watched.record
    descent = watched.descents[number]
    judgement = descent.judgement
    code = {source: highlighted(text) for source, text in record.sources.items()}
    faulty_lines: list[Place] = [descent.line] if descent.line else []
    faulty_lines += [(one.source, one.line) for one in record.mishaps if one.source in code]

    loop = []
    for block in descent.listing.blocks if descent.listing else ():
        lines = code[block.source][block.first - 1 : block.last]
        loop.append(Excerpt(block.source, block.first, lines))
    return ShownProgram(
        name,
        judgement.verdict,
        judgement.message,
        details=_without_the_line(judgement.details),
        errors=watched.errors,
        report=str(watched),
        output=[harmless(line) for line in _lines_printed(record)],
        files=[Path(source) for source in code if Path(source).is_absolute()],
        code=[Excerpt(source, 1, lines) for source, lines in code.items()],
        loop=loop,
        faulty_lines=faulty_lines,
        descents=len(watched.descents) if descent.listing else 0,
        descent=number,
        overall=watched.main.judgement.verdict,
        first_wrong_step=judgement.first_wrong_step if judgement.verdict == WRONG else None,
    )


def _add_exercise(shown: ShownProgram, watched: Watched) -> None:
    """We know what each line of the course's skeleton is for, so can say more than the judge."""
    shown.hint = exercise.hint_for(watched)
    shown.solves_exercise = exercise.is_solved(watched)
    if slip := exercise.slip_in(watched):
        message = "mend the marked line, and save."
        shown.faulty_lines = [(slip.source, slip.line)]
    elif exercise.has_reached_a_blank(watched):
        message = (
            "in an editor, replace the marked TODO, and save. Once none is left, all are checked."
        )
    else:
        return
    shown.verdict = "unfinished"
    shown.message = message
    shown.details = []
    shown.errors = []
    shown.report = f"{shown.name} is unfinished. Watch it again with --run.\n{shown.hint}"


def _without_the_line(details: list[str]) -> list[str]:
    """The report names and quotes the line that moved a parameter. The screen points at it."""
    for place, detail in enumerate(details):
        if detail.startswith("The line that moved"):
            return details[:place] + details[place + 2 :]
    return details


def _lines_printed(record: Record) -> list[str]:
    """As a terminal would leave them: a progress bar writes over itself."""
    text = _COLOUR_CODES.sub("", record.output).rstrip()
    lines = text.split("\n") if text else []
    return [line.rstrip("\r").rpartition("\r")[2] for line in lines]


def _values_at(descent: Descent, step: int) -> dict[Place, list[str]]:
    if step == 0 or descent.listing is None:
        return {}
    return dict(descent.listing.values_at(step - 1).items())
