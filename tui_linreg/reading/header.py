"""Finding the column names among the titles, comments and units above the data."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..formatting import printable
from .forms import Kind, form_of, kind_of, unquoted
from .rows import COMMENT, SPACES, TOKENS, WIDE_SPACES, Row, filled_width, split_rows, tokens

RULE = re.compile(r"[+:|,; \t]*[-=_]{3}[-=_+:|,; \t]*")

_NAME_WITH_UNIT = re.compile(r"\S+(?: [(\[][^)\]]*[)\]])?")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_STRAY_LINES = 2  # that may stand between a header and its data


class Header(NamedTuple):
    first_row: int  # of the data, as an index into the rows
    names: Sequence[str] = ()  # from the left; there may be too few or many
    other_rows: Sequence[list[str]] = ()
    stands_apart: bool = False  # a blank line or a title is above it


class _Candidate(NamedTuple):
    row: int
    names: list[str]
    words: int  # in the columns that hold values
    values: int

    @property
    def filled(self) -> list[str]:
        return [name for name in self.names if name]

    @property
    def is_distinct(self) -> bool:
        return len(set(self.filled)) == len(self.filled)

    @property
    def units(self) -> int:
        return sum(map(_is_unit, self.filled))

    @property
    def is_units(self) -> bool:
        return 2 * self.units > len(self.filled)

    @property
    def can_be_header(self) -> bool:
        only_index_is_unnamed = not self.names[0] and all(self.names[1:])
        return self.words > 0 and (len(self.filled) > 1 or only_index_is_unnamed)

    @property
    def merit(self) -> tuple[bool, bool, bool, int, int]:
        return not self.values, self.is_distinct, not self.is_units, len(self.filled), -self.units


class Shape:
    """The widths of the data rows, which a header has to line up with."""

    def __init__(self, separator: str, data: list[Row], valued: list[int]) -> None:
        self.separator, self.valued = separator, valued
        self.widths = {len(row.cells) for row in data}
        self.filled = max(filled_width(row.cells) for row in data)

    def names(self, row: Row, exactly: bool = False) -> list[str] | None:
        """The row as names, or None if it is too unlike the data in width."""
        splits = [row.cells]
        if self.separator in TOKENS:
            label, colon, rest = row.text.partition(": ")  # NIST's "Data:   y   x"
            splits += [tokens(rest, SPACES)] if colon and " " not in label.strip() else []
            splits += [tokens(row.text, WIDE_SPACES), _NAME_WITH_UNIT.findall(row.text)]
            splits += [tokens(row.text, SPACES)]
        if exactly:  # a comment may have commas where the rows have none
            splits.insert(0, row.text.split(","))
        for names in splits:
            count = filled_width(names)
            if self.widths & {len(names), count} or self.filled <= count <= max(self.widths):
                return _tidy(names)
        surplus = filled_width(row.cells) - self.filled
        is_near = abs(surplus) == 1 or self.separator not in TOKENS
        return _tidy(row.cells) if is_near and filled_width(row.cells) > 1 and not exactly else None

    def candidate(self, index: int, cells: list[str]) -> _Candidate:
        # Row names would put a short header's names one place to the right.
        shift = len(cells) == self.filled - 1 and self.valued[-1] == len(cells)
        kinds = [kind_of(cell) for cell in (cells if shift else _at(cells, self.valued))]
        return _Candidate(index, cells, kinds.count(Kind.WORD), sum(k.is_value for k in kinds))


def find_header(rows: list[Row], start: int, shape: Shape) -> Header:
    """The header of the table whose first complete row is `rows[start]`."""
    above: list[_Candidate] = []  # nearest first
    comments: list[Row] = []
    stands_apart = True
    for index in reversed(range(start)):
        row = rows[index]
        if not filled_width(row.cells) or RULE.fullmatch(row.text):
            if any(candidate.can_be_header and not candidate.is_units for candidate in above):
                break
            comments += [row] if row.text.strip() and not row.cells else []
            continue
        names = shape.names(row)
        candidate = shape.candidate(index, names or row.cells)
        if candidate.values >= 2 and not candidate.words:
            stands_apart = False
            break
        has_header = any(one.can_be_header for one in above)
        is_misfit = has_header and not shape.filled <= len(candidate.names) <= max(shape.widths)
        if (names is not None and not is_misfit) or not candidate.words:
            above.append(candidate)
        elif has_header or start - index > _STRAY_LINES:
            break  # a title

    if best := max((c for c in above if c.can_be_header), key=lambda c: c.merit, default=None):
        first = best.row + 1
        for below in reversed(above[: above.index(best)]):
            if below.values or not below.words or not (below.is_units or below.is_distinct):
                break
            first = below.row + 1  # a row of units
        others = [c.names for c in above if c is not best and c.words and not c.values]
        return Header(first, best.names, others, stands_apart)
    if _is_numeric_header(rows[start : start + 2], shape.valued):
        return Header(start + 1, _tidy(rows[start].cells))
    first = start
    for candidate in above:  # rows with gaps still belong to the data
        if candidate.words and not candidate.values:
            break
        first = candidate.row
    return _header_in(comments[:3], first, shape)


def _header_in(comments: list[Row], first: int, shape: Shape) -> Header:
    """NumPy and gnuplot write the names as a comment, which may have one of units below it."""
    found = []
    for comment in comments:
        text = COMMENT.sub("", comment.text, count=1).lstrip("#").lstrip(" ")
        row = next(split_rows(text, shape.separator), None)
        if row and (names := shape.names(row, exactly=True)):
            candidate = shape.candidate(0, names)
            found += [candidate] if candidate.can_be_header and not candidate.values else []
    best = next((one for one in found if not one.is_units), found[0] if found else None)
    if best is None:
        return Header(first)
    marked = [f"{comments[0].text.lstrip()[0]} {best.names[0]}"]  # it may be "% fat" after all
    return Header(first, best.names, [*(one.names for one in found if one is not best), marked])


def _is_numeric_header(rows: list[Row], valued: list[int]) -> bool:
    """pandas' ",0,1", or "Country,2019,2020" above values that are not years."""
    first, second = rows[0].cells, rows[-1].cells
    if len(first) > 2 and first == ["", *map(str, range(len(first) - 1))]:
        return True
    years = [int(cell) for cell in _at(first, valued) if _YEAR.fullmatch(cell)]
    return (
        len(years) == len(valued)
        and kind_of(first[0]) in (Kind.WORD, Kind.MISSING)
        and all(0 < later - earlier <= 10 for earlier, later in pairwise(years))
        and not any(_YEAR.fullmatch(cell) for cell in _at(second, valued))
    )


def _is_unit(name: str) -> bool:
    is_bracketed = name[0] in "([" and name[-1] in ")]"
    after_a_number = form_of(f"1 {name.removeprefix('in ')}")
    return is_bracketed or (after_a_number.kind is Kind.NUMBER and name not in ("b", "B", "k", "-"))


def _at(cells: list[str], columns: list[int]) -> list[str]:
    return [cells[column] for column in columns if column < len(cells)]


def _tidy(names: list[str]) -> list[str]:
    return [printable(unquoted(name).strip('"')) for name in names]
