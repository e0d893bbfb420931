"""Finding the table in the first rows of a file: its columns and where its data begins."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from .dates import is_coded_date
from .forms import Kind, Span, kind_of
from .header import YEAR, Header, Shape, find_header
from .names import lined_up, with_named_row
from .rows import TOKENS, Row, filled_width, retyped
from .selection import Selection
from .separator import has_two_values, paired_values, values_by_column
from .years import with_row_of_years


@dataclass(frozen=True, eq=False)
class Column:
    position: int  # from 1, as the user sees it
    name: str  # empty if the file gives none
    aliases: tuple[str, ...]  # from the other rows of a header that has several
    sample: list[str]

    @cached_property
    def is_coded_date(self) -> bool:
        return is_coded_date(self.name, self.sample)

    @cached_property
    def kind(self) -> Kind:
        """What most of its filled cells are."""
        if self.is_coded_date:
            return Kind.DATE
        kinds = Counter(kind_of(cell) for cell in self.sample)
        del kinds[Kind.MISSING]
        return max(Kind, key=lambda kind: kinds[kind]) if kinds else Kind.MISSING

    @property
    def index(self) -> int:
        return self.position - 1

    @property
    def label(self) -> str:
        return self.name or f"column {self.position}"


class Layout(NamedTuple):
    separator: str
    columns: list[Column]
    first_row: int  # of the data, as an index into the rows
    complete_rows: int  # how many of those rows are its own, and have their values
    spans: list[Span]  # where each column lies on a line, if spaces align them
    has_numbers_above: bool
    has_table_below: bool


class _Found(NamedTuple):
    """A header, and the complete rows under it."""

    header: Header
    complete: list[Row]
    width: int  # how many cells most rows have


def find_layout(rows: list[Row], separator: str, told: Selection) -> Layout | None:
    """The first table among these rows that is more than a preamble."""
    tables = _find_tables(rows, separator)
    if not tables:
        return None

    # The longest is surely a table. What stands above it has to prove that it is one too.
    table = _longest(tables)
    while upper := _table_above(table, rows, separator):
        table = upper
    has_table_below = table is not tables[-1]

    header = with_named_row(table.header, told)
    if len(table.complete) > 1:
        header = with_row_of_years(header, rows, told)
    table = _under(header, table, rows)
    names = lined_up(list(header.names), table.complete, separator, told)
    body = _body_of(table, rows, separator)
    return Layout(
        separator=separator,
        columns=_columns(names or [""] * table.width, header, body),
        first_row=_first_filled(rows, header.first_row),
        complete_rows=len(table.complete),
        spans=_spans(body, separator, table.width),
        has_numbers_above=_has_numbers_above(header, rows),
        has_table_below=has_table_below,
    )


def _under(header: Header, table: _Found, rows: list[Row]) -> _Found:
    """The table without any row that has turned out to be part of its header."""
    first_line = rows[header.first_row].line
    complete = [row for row in table.complete if row.line >= first_line]
    return _Found(header, complete, table.width)


def _find_tables(rows: list[Row], separator: str) -> list[_Found]:
    data = [row for row in rows if has_two_values(row)]
    if not data:
        return []
    width = Counter(len(row.cells) for row in data).most_common(1)[0][0]
    usual = [row for row in data if len(row.cells) == width]
    # Among spaces, a row of another width is more often prose than data.
    shape = Shape(separator, usual if separator in TOKENS else data, _value_columns(usual))
    rows = [row._replace(cells=retyped(row.cells, width)) for row in rows]
    return _split_into_tables(rows, shape, width)


def _split_into_tables(rows: list[Row], shape: Shape, width: int) -> list[_Found]:
    tables: list[_Found] = []
    follows_data = False
    for index, row in enumerate(rows):
        if not filled_width(row.cells):
            continue
        is_complete = _is_complete(row, shape)
        if is_complete and not follows_data:
            header = find_header(rows, index, shape)
            if not tables or _starts_a_new_table(header, tables[-1].header):
                tables.append(_Found(header, [], width))
        if is_complete and index >= tables[-1].header.first_row:
            tables[-1].complete.append(row)
        follows_data = is_complete
    return [table for table in tables if table.complete]


def _value_columns(rows: list[Row]) -> list[int]:
    """Those that hold values about as often as x and y must."""
    enough = paired_values(rows) / 2
    return sorted(column for column, count in values_by_column(rows).items() if count >= enough)


def _is_complete(row: Row, shape: Shape) -> bool:
    kinds = [kind_of(cell) for cell in shape.in_value_columns(row.cells)]
    values = sum(kind.is_value for kind in kinds)
    return values >= 2 and kinds.count(Kind.WORD) < values / 4


def _starts_a_new_table(header: Header, previous: Header) -> bool:
    """If not, it is a repeated header or a stray line, and the earlier table goes on."""
    if not header.names or header.names == previous.names:
        return False
    if any(kind_of(name).is_value for name in header.names):
        return False
    return header.stands_apart or not previous.names


def _longest(tables: list[_Found]) -> _Found:
    return max(tables, key=lambda table: len(table.complete))


def _table_above(table: _Found, rows: list[Row], separator: str) -> _Found | None:
    """A preamble can look like a small table, but seldom has several rows under full names."""
    tables = _find_tables(rows[: max(0, table.header.first_row - 1)], separator)
    if not tables:
        return None
    upper = _longest(tables)
    least_rows = 3 if separator in TOKENS else 2  # any prose with figures in it splits at spaces
    is_real = len(upper.complete) >= least_rows and _is_named(upper)
    return upper if is_real else None


def _is_named(table: _Found) -> bool:
    names = list(table.header.names)
    count = filled_width(names)
    if count == 0:
        return False
    # Rows that start with a name of their own have one cell more than the header.
    has_row_names = all(len(row.cells) == len(names) + 1 for row in table.complete)
    return has_row_names or count >= min(filled_width(row.cells) for row in table.complete)


def _first_filled(rows: list[Row], start: int) -> int:
    return next(index for index in range(start, len(rows)) if filled_width(rows[index].cells))


def _has_numbers_above(header: Header, rows: list[Row]) -> bool:
    top = max(0, header.first_row - 1 - len(header.other_rows))
    return any(has_two_values(row) for row in rows[:top])


def _body_of(table: _Found, rows: list[Row], separator: str) -> list[Row]:
    """The table's filled rows, complete or not."""
    last_line = table.complete[-1].line
    body = [
        row._replace(cells=retyped(row.cells, table.width))
        for row in rows[table.header.first_row :]
        if row.line <= last_line and filled_width(row.cells)
    ]
    if separator in TOKENS:  # a gap would put the cells after it under the wrong names
        return [row for row in body if len(row.cells) == table.width] or body
    return body


def _columns(names: list[str], header: Header, body: list[Row]) -> list[Column]:
    columns = []
    for index, name in enumerate(names):
        others = [row[index] for row in header.other_rows if index < len(row)]
        aliases = tuple(filter(_can_be_an_alias, others))
        sample = [row.cells[index] if index < len(row.cells) else "" for row in body]
        columns.append(Column(index + 1, name, aliases, sample))
    return columns


def _can_be_an_alias(name: str) -> bool:
    """Any number but a year would be mistaken for a position."""
    return not kind_of(name).is_value or YEAR.fullmatch(name) is not None


def _spans(body: list[Row], separator: str, width: int) -> list[Span]:
    """Where each column starts and ends on a line, or nothing if the columns are not aligned."""
    # Single spaces between cells of equal length only look aligned.
    if separator not in TOKENS or not any("  " in row.text for row in body):
        return []
    by_row = [[cell.span() for cell in TOKENS[separator].finditer(row.text)] for row in body]
    full_rows = [cells for cells in by_row if len(cells) == width]
    spans = []
    for column in zip(*full_rows, strict=True):
        starts, ends = zip(*column, strict=True)
        spans.append((min(starts), max(ends)))
    are_apart = all(end < start for (_, end), (start, _) in pairwise(spans))
    return spans if are_apart else []
