"""From a record to a verdict on each of its descents, and on the program."""

import re
from dataclasses import dataclass, field, replace
from textwrap import fill
from typing import Any

import numpy as np

from ..formatting import brief, counted, printable
from ..judging.faults import STEP_COUNT
from ..judging.finding import RIGHT, UNKNOWN, WRONG
from ..judging.judge import judge
from ..judging.verdict import Judgement
from ..progress import Progress, unwatched
from .claims import Claims
from .hints import Hints
from .listing import Listing, SourceLine
from .no_descent import why_none
from .record import Problem, Record, place
from .search import Found, Search
from .surroundings import Surroundings

_BAD_FIRST = [WRONG, UNKNOWN, RIGHT]


@dataclass(frozen=True)
class Descent:
    judgement: Judgement
    listing: Listing | None = None  # None if the program has no descent
    line: SourceLine | None = None  # that moved the parameter, if a step was wrong
    variables: dict[str, str] = field(default_factory=dict)  # its names for m, b, x and y

    def to_dict(self) -> dict[str, Any]:
        evidence = self.judgement.evidence
        return self.judgement.to_dict() | {
            "line": self.line.number if self.line else None,
            "source": self.line.source if self.line else None,
            "rows": evidence.data.count if evidence else None,
            "steps": evidence.rows.updates if evidence else None,
            "variables": self.variables,
        }

    def __str__(self) -> str:
        evidence = self.judgement.evidence
        if evidence is None or self.listing is None:
            return str(self.judgement)
        loop = self.listing.blocks[0]
        names = {role: printable(name) for role, name in self.variables.items()}
        line = f"{names['m']}·x + {names['b']}" if names["b"] else f"{names['m']}·x"
        points = counted(evidence.data.count, "point")
        found = (
            f"Found at {printable(place(loop.source, loop.first))}: "
            f"{counted(evidence.rows.updates, 'step')} of the line {line}, "
            f"on {points} with x = {names['x']} and y = {names['y']}."
        )
        return f"{self.judgement}\n{fill(found, 100)}"


@dataclass(frozen=True)
class Watched:
    """What came of running a program. As a truth value, it is true only if the program is right."""

    record: Record
    descents: list[Descent]  # with none, one that says why

    @property
    def main(self) -> Descent:
        """The one that decides the verdict: the last of the worst."""
        return min(reversed(self.descents), key=lambda one: _BAD_FIRST.index(one.judgement.verdict))

    @property
    def errors(self) -> list[str]:
        return [_described(self.record, problem) for problem in self.record.problems]

    def __bool__(self) -> bool:
        return bool(self.main.judgement)

    def to_dict(self) -> dict[str, Any]:
        found = [descent.to_dict() for descent in self.descents if descent.listing]
        return self.main.to_dict() | {"descents": found, "errors": self.errors}

    def __str__(self) -> str:
        reports = [str(descent) for descent in self.descents]
        if len(reports) > 1:
            verdicts = [descent.judgement.verdict for descent in self.descents]
            tally = ", ".join(
                f"{verdicts.count(one)} {one}" for one in _BAD_FIRST if one in verdicts
            )
            reports = [f"Descent {n}. {report}" for n, report in enumerate(reports, 1)]
            reports.insert(
                0, f"{self.main.judgement.verdict.capitalize()}: {len(verdicts)} descents; {tally}."
            )
        return "\n\n".join([*reports, *self.errors])


def judged(record: Record, name: str, hints: Hints, progress: Progress = unwatched) -> Watched:
    with np.errstate(all="ignore"):
        found = Search(record, name, hints, progress).descents()
        descents = [
            _descent(record, one, [other for other in found if other is not one]) for one in found
        ]
        if not descents:
            message, details = why_none(record)
            descents = [Descent(Judgement(UNKNOWN, message, details=details))]
    return Watched(record, descents)


def _descent(record: Record, found: Found, others: list[Found]) -> Descent:
    guess = found.guess
    claims = Claims(record, found, others)
    around = Surroundings(record, found)
    evidence = replace(
        found.evidence,
        costs=claims.costs,
        answers=claims.answers,
        units=around.units(claims.answers),
    )
    found = _unless_it_left_at_once(found)
    judgement = judge(evidence, found.steps)
    if {judgement.parts["cost"], judgement.parts["answer"]} & {WRONG, UNKNOWN}:
        # It may be the cost on a test set, or a library's line through all the points.
        judgement = judge(replace(evidence, other_points=around.other_points()), found.steps)

    listing = Listing(record, guess)
    details = list(judgement.details)
    line = None
    if judgement.wrong_parameters and judgement.first_wrong_step is not None:
        which = judgement.wrong_parameters[0]
        line = listing.line_that_moved(which, judgement.first_wrong_step)
        text = printable(record.text_at(*line))
        name = evidence.names[which]
        where = f"The line that moved {name} is {printable(place(*line))}"
        details += [f"{where}:", f"  {text}"] if text else [f"{where}."]
    elif judgement.faults == [STEP_COUNT.name] and guess.stretch.loop.leaves_at:
        line = SourceLine(guess.stretch.loop.source, guess.stretch.loop.leaves_at)
        details += [
            f"It leaves at {printable(place(*line))}:",
            f"  {printable(record.text_at(*line))}",
        ]
    details += _remarks(found, around)
    variables = {
        "m": guess.m.name,
        "b": guess.b.name,
        "x": guess.columns.x_name,
        "y": guess.columns.y_name,
    }
    return Descent(replace(judgement, details=details), listing, line, variables)


def _unless_it_left_at_once(found: Found) -> Found:
    stretch = found.guess.stretch
    if found.outcome != RIGHT or not stretch.loop.leaves_at or stretch.passes > 1:
        return found
    words = "its one step is right, but then it leaves the loop; indent that line one level less."
    finding = found.steps.finding._replace(outcome=WRONG, words=words, faults=(STEP_COUNT.name,))
    return found._replace(steps=found.steps._replace(finding=finding))


def _remarks(found: Found, around: Surroundings) -> list[str]:
    remarks = []
    if not found.evidence.is_whole:
        remarks.append(
            f"Only its first {counted(found.evidence.rows.updates, 'step')} were recorded."
        )
    if skipped := found.evidence.data.skipped_rows:
        remarks.append(f"{counted(skipped, 'row')} with a blank cell had no part in it.")
    numeric = [label for label in around.headers if re.fullmatch(r"-?\d+\.\d+", label.strip())]
    if len(numeric) >= 2:
        first, second = (brief(float(label)) for label in numeric[:2])
        remarks.append(
            f"A table's columns are called {first} and {second}, so its first point was taken "
            "for a header. Read the file with header=None."
        )
    return remarks


def _described(record: Record, problem: Problem) -> str:
    where = f" at {printable(place(problem.source, problem.line))}" if problem.line else ""
    if problem.kind == "time limit":
        text = f"It was stopped{where}, at the time limit. --time-limit allows it longer."
    elif problem.kind == "crash":
        text = f"It did not finish. {problem.message}"
    else:
        text = f"Its error{where}: {printable(problem.kind)}: {printable(problem.message, 400)}"
    if source := printable(record.text_at(problem.source, problem.line)):
        text += f"\n  {source}"
    if problem.kind == "ModuleNotFoundError":
        text += "\nInstall that package, or name the Python that has it with --python."
    if problem.kind == "EOFError":
        text += (
            "\nNobody can type to it here, so input() gets end-of-file. Put the value in the code."
        )
    return text
