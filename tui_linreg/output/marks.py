"""A class's marks, as a table for the terminal and as CSV."""

import csv
import io
from codecs import BOM_UTF8
from collections import Counter
from math import isfinite
from textwrap import fill
from typing import NamedTuple

from ..formatting import aligned, counted, printable
from .history import as_plain_text

UNREADABLE = "unreadable"
_VERDICTS = ("right", "wrong", "unknown", UNREADABLE)
_MOST_NAMED = 5  # of the commonest faults
_LONGEST_REASON = 100


class Mark(NamedTuple):
    """Its fields are the columns of the CSV file."""

    name: str
    verdict: str
    steps: str
    cost: str
    answer: str
    cause: str  # the names of its faults, parted by spaces
    first_wrong_step: int | None
    error: str  # the kind that stopped the program, such as NameError
    slope: float | None
    intercept: float | None
    converged: bool | None
    feedback: str
    file: str


def is_marks(start: bytes) -> bool:
    """Not if a teacher has added a column, which replacing the file would lose."""
    heading = start.removeprefix(BOM_UTF8).splitlines()[:1]
    return heading == [",".join(Mark._fields).encode()]


def marks_csv(marks: list[Mark]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(Mark._fields)
    for mark in marks:
        writer.writerow([_cell(value) for value in mark])
    return text.getvalue().encode("utf-8-sig")  # without that mark, Excel would garble an α


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return as_plain_text(printable(value, 2000))
    if isinstance(value, float) and not isfinite(value):
        return None
    return value


def marks_table(marks: list[Mark]) -> str:
    rows = [("name", "verdict", "step", "why")]
    for mark in marks:
        step = "" if mark.first_wrong_step is None else str(mark.first_wrong_step)
        rows.append((printable(mark.name), mark.verdict, step, _why(mark)))
    return "\n".join(aligned(rows))


def _why(mark: Mark) -> str:
    reasons = mark.cause.split()
    if mark.error:
        reasons.append(mark.error)
    if reasons:
        return printable(", ".join(reasons), _LONGEST_REASON)
    if mark.verdict == "right" and mark.converged is not None:
        return "it converged" if mark.converged else "it did not converge"
    _, _, message = mark.feedback.partition(": ")  # after the verdict
    first_sentence, _, _ = message.partition(". ")
    return printable(first_sentence.removesuffix("."), _LONGEST_REASON)


def totals(marks: list[Mark]) -> str:
    verdicts = Counter(mark.verdict for mark in marks)
    tally = ", ".join(f"{verdicts[one]:,} {one}" for one in _VERDICTS if verdicts[one])
    lines = [f"{counted(len(marks), 'submission')}: {tally}."]
    faults = Counter(fault for mark in marks for fault in mark.cause.split())
    errors = Counter(printable(mark.error) for mark in marks if mark.error)
    for title, counts in (("faults", faults), ("errors", errors)):
        if counts:
            named = [f"{name} ({count:,})" for name, count in counts.most_common(_MOST_NAMED)]
            lines.append(f"Commonest {title}: {', '.join(named)}.")
    return "\n".join(fill(line, 100, break_on_hyphens=False) for line in lines)
