"""Which separator a file uses."""

import re
from collections import Counter

from ..errors import InputError
from .forms import Kind, kind_of
from .rows import SPACES, TOKENS, WIDE_SPACES, Row, split_rows


def find_separator(text: str) -> str | None:
    """The separator that lines up two columns of values on the most rows."""
    splits = {}
    failure = None
    for mark in _marks_in(text):
        try:
            splits[mark] = [row for row in split_rows(text, mark) if has_two_values(row)]
        except InputError as error:
            failure = failure or error
    scores = {mark: _score(mark, splits, text) for mark in splits}
    near_best = [mark for mark, score in scores.items() if score > 0.8 * max(scores.values())]
    if failure and not near_best:
        raise failure
    if near_best and near_best[0] in "\t;|":  # unlike commas and spaces, never part of a value
        return near_best[0]
    return max(near_best, key=lambda mark: _neatness(splits[mark]), default=None)


def _marks_in(text: str) -> list[str]:
    marks = [mark for mark in ("\t", ";", "|", ",", SPACES, WIDE_SPACES) if mark in text]
    if "\t" in marks and SPACES not in marks:
        marks.append(SPACES)  # which splits at runs of tabs too
    return marks


def _score(mark: str, splits: dict[str, list[Row]], text: str) -> int:
    rows = splits[mark]
    score = paired_values(rows)
    if mark in TOKENS and _has_comma_header(text.split("\n"), rows):
        return 0
    if mark == "\t" and rows:
        # Tabs that pad to a tab stop, or alternate with spaces, are just white space.
        by_spaces = [row for row in splits.get(SPACES, []) if row.line >= rows[0].line]
        if paired_values(by_spaces) > score:
            return 0
    return score


def _has_comma_header(lines: list[str], spaced: list[Row]) -> bool:
    """Under "x,y", the row "1,2 of 10" is not the numbers 1.2 and 10."""
    if not spaced or spaced[0].line == 1:
        return False
    above = lines[spaced[0].line - 2]
    return (
        re.search(r"[^\d\s],[^\d\s]", above) is not None
        and len(above.split()) != len(spaced[0].cells)
        and all(row.text.count(",") == above.count(",") for row in spaced)
    )


def _neatness(rows: list[Row]) -> tuple[float, float]:
    """Higher for a split that mangles fewer numbers, and then for one that leaves less text."""
    cells = [cell for row in rows for cell in row.cells]
    # A lone time may have been cut from its date.
    text = [cell for cell in cells if kind_of(cell) not in (Kind.NUMBER, Kind.DATE)]
    mangled = sum(any(map(str.isdigit, cell)) for cell in text)
    return -round(mangled / len(rows)), -len(text) / len(cells)


def has_two_values(row: Row) -> bool:
    values = (cell for cell in row.cells if kind_of(cell).is_value)
    return next(values, None) is not None and next(values, None) is not None


def values_by_column(rows: list[Row]) -> Counter[int]:
    return Counter(
        column for row in rows for column, cell in enumerate(row.cells) if kind_of(cell).is_value
    )


def paired_values(rows: list[Row]) -> int:
    """How many values the second-fullest column has."""
    return values_by_column(rows).most_common(2)[-1][1] if rows else 0
