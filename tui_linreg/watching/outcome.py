"""From a record to a verdict on each of its descents, and on the program."""

from dataclasses import dataclass, field, replace
from textwrap import fill
from typing import Any

import numpy as np

from ..engine.recipe import COSTS
from ..formatting import brief, counted, printable
from ..judging.faults import FIRST_POINT, LEARNING_RATE, STEP_COUNT
from ..judging.finding import RIGHT, UNKNOWN, WRONG
from ..judging.judge import judge
from ..judging.progress import has_blown_up, has_converged
from ..judging.rules import TEXTBOOK, Fault
from ..judging.verdict import Judgement
from ..progress import Progress, unwatched
from .claims import Claims
from .hints import Hints
from .listing import Listing, SourceLine
from .no_descent import why_none
from .record import Mishap, Record, place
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
        is_sure = evidence.is_confirmed or self.judgement.parts["steps"] != UNKNOWN
        opening = "Found" if is_sure else "Our best guess is"
        found = (
            f"{opening} at {printable(place(loop.source, loop.first))}: "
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
        return [_described(self.record, mishap) for mishap in self.record.mishaps]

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
    steps = found.steps
    if found.outcome == RIGHT and (fault := _fault_around_the_steps(found, around)):
        finding = steps.finding._replace(outcome=WRONG, words=fault.cause, faults=(fault.name,))
        steps = steps._replace(finding=finding)
    judgement = judge(evidence, steps)
    if {judgement.parts["cost"], judgement.parts["answer"]} & {WRONG, UNKNOWN}:
        # It may be the cost on a test set, or a library's line through all the points.
        judgement = judge(replace(evidence, other_points=around.other_points()), steps)

    listing = Listing(record, guess)
    line, whose = _line_to_blame(found, judgement, listing)
    details = list(judgement.details)
    if line:
        details += _quoted(record, f"{whose} is", line)
    if line and judgement.wrong_parameters and (feed := listing.line_that_feeds(line)):
        name, source = feed
        details += _quoted(record, f"That update uses {printable(name)}, from", source)
    details += _remarks(found)
    if judgement.is_right and record.mishaps:
        judgement = replace(judgement, message=_right_but_unfinished(found, record.mishaps[0]))
    names = guess.m.name, guess.b.name, *guess.columns.names
    variables = dict(zip("mbxy", names, strict=True))
    return Descent(replace(judgement, details=details), listing, line, variables)


def _quoted(record: Record, opening: str, line: SourceLine) -> list[str]:
    where = f"{opening} {printable(place(*line))}"
    text = printable(record.text_at(*line))
    return [f"{where}:", f"  {text}"] if text else [f"{where}."]


def _right_but_unfinished(found: Found, mishap: Mishap) -> str:
    evidence = found.evidence
    if mishap.kind != "time limit":
        return "the descent is right as far as it got, but the program has an error."
    if evidence.is_whole or not has_converged(evidence):
        return "the descent is right as far as it got, but the program did not finish."
    lowest = brief(evidence.data.bowl.lowest_mse)
    return (
        "its steps are right, but it reached the best line and did not stop. Check when its loop "
        f"ends: on these points the MSE cannot go below {lowest}."
    )


def _fault_around_the_steps(found: Found, around: Surroundings) -> Fault | None:
    """One that leaves each step right, and that only the program itself can show."""
    stretch = found.guess.stretch
    if stretch.loop.leaves_at and stretch.passes == 1:
        cause = "its one step is right, but then it leaves the loop; indent that line less."
        return STEP_COUNT._replace(cause=cause)
    if _has_no_learning_rate(found):
        cause = "each step is the whole gradient, and so it blows up; multiply the gradient by α."
        return LEARNING_RATE._replace(cause=cause)
    if point := around.header_point():
        cause = (
            f"its steps are right, but the first point, ({brief(point[0])}, {brief(point[1])}), "
            "was taken for a header; read the file with header=None."
        )
        return FIRST_POINT._replace(cause=cause)
    return None


def _has_no_learning_rate(found: Found) -> bool:
    """It runs as if α were 1, though none of its variables says so, and that is too large."""
    fit = found.steps.fit
    stretch = found.guess.stretch
    if fit is None or fit.rule is not TEXTBOOK or fit.batching or not stretch.snapshot:
        return False
    count = found.evidence.data.count

    def fits(alpha: float) -> bool:
        return any(fit.allows(alpha * cost.weight(count)) for cost in COSTS.values())

    own = [*stretch.constants.values(), *stretch.snapshot.get("settings", [])]
    has_its_own = any(fits(value) for value in own if value != count)
    # A rate such as 0.5 may be written straight into the update.
    is_written_in = any(fits(value) for value in stretch.loop.literals if value % 1)
    return fits(1) and not (has_its_own or is_written_in) and has_blown_up(found.evidence)


def _line_to_blame(
    found: Found, judgement: Judgement, listing: Listing
) -> tuple[SourceLine | None, str]:
    """And what to call it."""
    loop = found.guess.stretch.loop
    if judgement.wrong_parameters and judgement.first_wrong_step is not None:
        which = judgement.wrong_parameters[0]
        line = listing.line_that_moved(which, judgement.first_wrong_step)
        return line, f"The line that moved {found.evidence.names[which]}"
    if judgement.faults == [STEP_COUNT.name] and loop.leaves_at:
        return SourceLine(loop.source, loop.leaves_at), "The line that leaves"
    return None, ""


def _remarks(found: Found) -> list[str]:
    evidence = found.evidence
    remarks = []
    if not evidence.is_whole:
        remarks.append(f"Only its first {counted(evidence.rows.updates, 'step')} were recorded.")
    if skipped := evidence.data.skipped_rows:
        remarks.append(f"{counted(skipped, 'row')} with a blank cell had no part in it.")
    return remarks


def _described(record: Record, mishap: Mishap) -> str:
    where = f" at {printable(place(mishap.source, mishap.line))}" if mishap.line else ""
    if mishap.kind == "time limit":
        text = f"It was stopped{where}, at the time limit. --time-limit allows it longer."
    elif mishap.kind == "crash":
        text = f"It did not finish. {mishap.message}"
    else:
        text = f"Its error{where}: {printable(mishap.kind)}: {printable(mishap.message, 400)}"
    if source := printable(record.text_at(mishap.source, mishap.line)):
        text += f"\n  {source}"
    if mishap.kind == "ModuleNotFoundError":
        text += "\nInstall that package, or name the Python that has it with --python."
    if mishap.kind == "EOFError":
        text += (
            "\nNobody can type to it here, so input() gets end-of-file. Put the value in the code."
        )
    return text
