"""A stretch of a table → a block of cells, row by row, with every line accounted for."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ..descent import Floats
from .cells import Group, grouped
from .forms import Kind, kind_of
from .header import tidy
from .numbers import Shortcut
from .repair import is_commented_out, repaired
from .rows import RULE, Row
from .table import Place, Table

_HEADER_ROWS = 5  # only so many rows of words, nearest to the values, can be their header


class Gap(NamedTuple):
    """Lines without values between two rows. They may begin another table."""

    top: Place  # of its first title or header, or else of its first line
    next_row: int  # the row at which values resume
    has_blank: bool
    has_title: bool
    headers: list[list[str]]
    next_line: int  # of the row at which values resume
    next_cells: list[Any]


class Converted(NamedTuple):
    """Bare numbers that the CSV library has already turned into values."""

    values: Floats
    shortcut: Shortcut


@dataclass
class Block:
    lines: Sequence[int]  # of each row
    x_and_y: list[list[Any] | Converted]
    extras: list[list[Any]]  # the cells of the other wanted columns
    end: Place  # where the next block begins
    gaps: list[Gap] = field(default_factory=list)
    overfull: list[tuple[int, int]] = field(default_factory=list)  # a line, and its count of cells

    @cached_property
    def groups(self) -> list[list[Group]]:
        """The cells of x and of y, by form. A converted column has none."""
        return [[] if isinstance(cells, Converted) else grouped(cells) for cells in self.x_and_y]

    def above(self, line: int) -> "Block":
        """The rows before this line. Only a block that was split by row is ever cut."""
        count = bisect_left(self.lines, line)
        return Block(
            lines=self.lines[:count],
            x_and_y=[cells[:count] for cells in self.x_and_y if isinstance(cells, list)],
            extras=[cells[:count] for cells in self.extras],
            end=self.end,
            overfull=[row for row in self.overfull if row[0] < line],
        )


def split_by_row(table: Table, start: Place, end: float, wanted: list[int]) -> Block:
    """The rows up to the offset `end`, or on to the end of any gap that is open there.

    `wanted` has the indices of x, y and the extra columns.
    """
    lines: list[int] = []
    kept: list[list[Any]] = []
    gaps: list[Gap] = []
    valueless: list[Row] = []  # the rows since the last one that had a value
    x_index = wanted[0]
    least_width = max(wanted) + 1
    is_text = table.contents.sheet is None

    for row in table.contents.rows(start, table.layout.separator):
        cells = row.cells
        if is_text or len(cells) < least_width:  # a sheet's cells are in their columns already
            cells = repaired(table, row, least_width)
        if not (_is_value(cells[x_index]) or any(map(_is_value, cells))):  # x first, for speed
            valueless.append(row._replace(cells=cells))
            if _is_blank(valueless[-1]):
                continue
        elif valueless:
            if gap := _gap_of(valueless, row._replace(cells=cells), len(lines), table):
                gaps.append(gap)
            valueless = []

        lines.append(row.line)
        if is_text and is_commented_out(table, row):
            cells = [""] * least_width
        kept.append(cells)
        if row.end >= end and not valueless:
            break

    x_cells, y_cells, *extras = ([cells[index] for cells in kept] for index in wanted)
    after = Place(row.last_line + 1, row.end)
    return Block(lines, [x_cells, y_cells], extras, after, gaps, _overfull(table, lines, kept))


def _overfull(table: Table, lines: list[int], rows: list[list[Any]]) -> list[tuple[int, int]]:
    """Only a comma can part a number by mistake, so only there is a value too many a fault."""
    if table.layout.separator != ",":
        return []
    width = len(table.layout.columns)
    pairs = zip(lines, rows, strict=True)
    return [(line, len(row)) for line, row in pairs if len(row) > width and _is_value(row[width])]


def _gap_of(rows: list[Row], below: Row, next_row: int, table: Table) -> Gap | None:
    """What these rows without values amount to. Rows of data with empty cells make no gap."""
    blanks = [row for row in rows if _is_blank(row)]
    titles = [row for row in rows if _is_title(row)]
    headers = [row for row in rows[-_HEADER_ROWS:] if _is_header(row, below.cells, table)]
    if not (blanks or titles or headers):
        return None
    first = min(titles + headers or blanks, key=lambda row: row.line)
    return Gap(
        top=Place(first.line, first.start),
        next_row=next_row,
        has_blank=bool(blanks),
        has_title=bool(titles),
        headers=[tidy(_filled(row.cells)) for row in headers],
        next_line=below.line,
        next_cells=below.cells,
    )


def _is_blank(row: Row) -> bool:
    return not _filled(row.cells) or RULE.fullmatch(row.text) is not None


def _is_title(row: Row) -> bool:
    filled = _filled(row.cells)
    return len(filled) == 1 and _is_word(filled[0]) and not _is_blank(row)


def _is_header(row: Row, next_cells: list[Any], table: Table) -> bool:
    """A header has different words where values belong. A row of labels has them elsewhere."""
    value_columns = {column.index for column in table.layout.columns if column.kind.is_value}
    value_columns |= {index for index, cell in enumerate(next_cells) if _is_value(cell)}
    over_values = [cell for index, cell in enumerate(row.cells) if index in value_columns]
    return len({cell for cell in over_values if _is_word(cell)}) >= 2 and not _is_blank(row)


def _filled(cells: list[Any]) -> list[str]:
    return [str(cell) for cell in cells if str(cell).strip()]


def _is_word(cell: Any) -> bool:
    return isinstance(cell, str) and kind_of(cell) is Kind.WORD


def _is_value(cell: Any) -> bool:
    """A workbook's cells come typed: as text, as true or false, or else as values."""
    return kind_of(cell).is_value if isinstance(cell, str) else not isinstance(cell, bool)
