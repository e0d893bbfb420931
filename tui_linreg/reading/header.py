"""Finding the column names among the titles, comments and units above the data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ..formatting import printable
from .numbers import UNIT, unquoted
from .splitting import (
    SPACES,
    TOKENS,
    WIDE_SPACES,
    Kind,
    Row,
    filled_width,
    kind_of,
    split_rows,
    tokens,
)

_UNIT_CELL = re.compile(rf"[(\[].*[)\]]|(?:in )?{UNIT}")
_RULE = re.compile(r"[-=_+:|,; \t]*[-=_]{3}[-=_+:|,; \t]*")
_NAME_WITH_UNIT = re.compile(r"\S+(?: [(\[][^)\]]*[)\]])?")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_STRAY_LINES = 2  # that may stand between a header and its data


@dataclass(frozen=True)
class Header:
    first_data_line: int
    names: list[str] = field(default_factory=list)
    other_rows: list[list[str]] = field(default_factory=list)
    stands_apart: bool = False  # a blank line or a title is above it
    is_numeric: bool = False
    is_short: bool = False  # by one name, so the first column is taken for row names

    def starts_new_table_after(self, earlier: "Header") -> bool:
        """Otherwise it is a repeated header or a stray line, and the earlier table goes on."""
        is_clean = bool(self.names) and not any(kind_of(name).is_value for name in self.names)
        return is_clean and self.names != earlier.names and (self.stands_apart or not earlier.names)


@dataclass(frozen=True)
class _Candidate:
    row: Row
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
    def is_units(self) -> bool:
        return 2 * sum(bool(_UNIT_CELL.fullmatch(name)) for name in self.filled) > len(self.filled)

    @property
    def can_be_header(self) -> bool:
        only_index_is_unnamed = not self.names[0] and all(self.names[1:])
        return self.words > 0 and (len(self.filled) > 1 or only_index_is_unnamed)

    @property
    def merit(self) -> tuple[bool, bool, bool, int]:
        return not self.values, self.is_distinct, not self.is_units, len(self.filled)


class Shape:
    """The widths of the data rows, which a header has to line up with."""

    def __init__(self, separator: str, data: list[Row]) -> None:
        self.separator = separator
        self.widths = {len(row.cells) for row in data}
        self.filled = max(filled_width(row.cells) for row in data)

    def align(self, cells: list[str], line: str) -> list[str] | None:
        """One name for each column, or None if the row does not fit."""
        splits = [cells]
        if self.separator in TOKENS:
            splits += [
                tokens(line, WIDE_SPACES),
                _NAME_WITH_UNIT.findall(line),
                tokens(line, SPACES),
            ]
        for names in splits:
            count = filled_width(names)
            if self.widths & {len(names), count} or self.filled <= count <= max(self.widths):
                return _tidy(names)
        for names in splits:  # one name more or fewer lines up from the right
            names = names[: filled_width(names)]
            if len(names) == self.filled + 1:
                return _tidy(names[1:])
            if len(names) == self.filled - 1 > 1:
                return _tidy(["", *names])
        return _tidy(cells) if self.separator not in TOKENS and len(cells) > self.filled else None

    def names_in(self, comments: list[str]) -> Iterator[list[str]]:
        """NumPy and gnuplot write the header as a comment: "# x y"."""
        for comment in comments:
            line = comment.strip().lstrip("#").lstrip(" ")
            cells = next(split_rows([line], self.separator)).cells
            names = self.align(cells, line)
            exact = names is not None and len(names) == len(cells) and filled_width(cells) > 1
            if names and exact and not any(kind_of(name).is_value for name in names):
                yield names


def find_header(
    rows: list[Row], start: int, lines: list[str], shape: Shape, valued: list[int]
) -> Header:
    """The header of the table whose first complete row is `rows[start]`."""
    above: list[_Candidate] = []  # nearest first
    comments: list[str] = []
    stands_apart = True
    for index in reversed(range(start)):
        row = rows[index]
        line = lines[row.first]
        if not filled_width(row.cells) or _RULE.fullmatch(line):
            if any(candidate.can_be_header and not candidate.is_units for candidate in above):
                break
            comments += [line] if "#" in line else []
            continue
        names = shape.align(row.cells, line)
        kinds = [kind_of(cell) for cell in _at(names or row.cells, valued)]
        words, values = kinds.count(Kind.WORD), sum(kind.is_value for kind in kinds)
        if values >= 2 and not words:
            stands_apart = False
            break
        if names is not None or not words:
            above.append(_Candidate(row, names or row.cells, words, values))
        elif any(candidate.can_be_header for candidate in above) or start - index > _STRAY_LINES:
            break  # a title

    if best := max((c for c in above if c.can_be_header), key=lambda c: c.merit, default=None):
        first = best.row.last + 1
        for below in reversed(above[: above.index(best)]):
            if below.values or not below.words or not (below.is_units or below.is_distinct):
                break
            first = below.row.last + 1  # a row of units
        first += first < len(lines) and bool(_RULE.fullmatch(lines[first]))
        others = [c.names for c in above if c is not best and c.words and not c.values]
        is_short = len(best.names) > len(best.row.cells)
        return Header(first, best.names, others, stands_apart, is_short=is_short)

    if _is_numeric_header(rows[start : start + 2], valued):
        return Header(rows[start].last + 1, _tidy(rows[start].cells), is_numeric=True)
    first = rows[start].first
    for candidate in above:  # rows with gaps still belong to the data
        if candidate.words and not candidate.values:
            break
        first = candidate.row.first
    return Header(first, next(shape.names_in(comments), []))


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


def _at(cells: list[str], columns: list[int]) -> list[str]:
    return [cells[column] for column in columns if column < len(cells)]


def _tidy(names: list[str]) -> list[str]:
    return [printable(unquoted(name).strip('"')) for name in names]
