"""A look through the whole table, for what its first rows cannot show.

The layout comes from a sample. Without this, a long file would read differently from a short one.
"""

import re
from dataclasses import replace
from typing import Any

from ..progress import Progress, unwatched
from .body import Body
from .cells import Group, grouped
from .forms import Kind, kind_of
from .layout import Column
from .numbers import Shortcut, proven_mark
from .rows import shown
from .selection import Selection
from .table import Table

_NEIGHBOURS = 100  # columns that are consulted about the decimal mark
_LATE_ROWS = 20  # are enough to show what a column holds
_QUOTED_COMMA = re.compile(r'"[^"\w,]{0,3}\d[\d.\' ]*,\d')


def survey(table: Table, columns: list[Column], told: Selection) -> Body:
    """A walk down the table that asks no question. Its blocks' `extras` hold these columns."""
    by_kind = sorted(table.layout.columns, key=lambda column: not column.kind.is_value)
    return Body(
        table,
        x_and_y=(by_kind[0], by_kind[1]),  # any two columns of values show where the table ends
        extras=columns,
        told=told,
        shortcuts=lambda: [Shortcut.POINT, Shortcut.POINT],
        is_survey=True,
    )


def with_late_columns(table: Table, told: Selection, progress: Progress) -> Table:
    """Add to the samples the first cells of any named column that starts further down."""
    columns = table.layout.columns
    empty = [column for column in columns if column.name and column.kind is Kind.MISSING]
    if table.is_all_sampled or not empty:
        return table
    if not _late_rows(table, empty, [], told, progress):
        return table
    # A number may have spilt into an empty column from the one on its left, so fetch that too.
    on_the_left = [columns[column.index - 1] for column in empty if column.index > 0]
    late_rows = _late_rows(table, empty, on_the_left, told, progress)
    extended = [_extended(column, late_rows) for column in columns]
    return replace(table, layout=table.layout._replace(columns=extended))


def _late_rows(
    table: Table, empty: list[Column], others: list[Column], told: Selection, progress: Progress
) -> list[dict[int, str]]:
    """The first rows that fill each empty column. Each has its cells in these columns, by index."""
    wanted = list(dict.fromkeys([*empty, *others]))
    indices = [column.index for column in wanted]
    waiting = {column.index for column in empty}
    late_rows = []
    for block in survey(table, wanted, told).blocks(progress):
        cells = dict(zip(indices, block.extras, strict=True))
        for index in sorted(waiting):
            for row in _filled_rows(cells[index])[:_LATE_ROWS]:
                late_rows.append({other: shown(cells[other][row]) for other in indices})
                waiting.discard(index)
        if not waiting:
            break
    return late_rows


def _filled_rows(cells: list[Any]) -> list[int]:
    filled = {cell for cell in set(cells) if kind_of(shown(cell)) is not Kind.MISSING}
    return [row for row, cell in enumerate(cells) if cell in filled] if filled else []


def _extended(column: Column, rows: list[dict[int, str]]) -> Column:
    return replace(column, sample=column.sample + [row.get(column.index, "") for row in rows])


def mark_nearby(table: Table, chosen: tuple[Column, Column], told: Selection) -> str:
    """The decimal mark that the table's columns prove, or ";" where only the separator hints."""
    nearby = dict.fromkeys([*chosen, *table.layout.columns[:_NEIGHBOURS]])
    columns = [column for column in nearby if column.kind is Kind.NUMBER]
    marks = {proven_mark(grouped(column.sample)) for column in columns}
    if not any(marks) and _later_rows_may_matter(table):
        marks = _marks_of_whole_columns(table, columns, told)
    for mark in ",.":
        if mark in marks:
            return mark
    return ";" if table.layout.separator == ";" else ""


def _later_rows_may_matter(table: Table) -> bool:
    """With no comma in any number and no semicolons, a point is the only reading."""
    text, separator = table.contents.text, table.layout.separator
    if table.is_all_sampled:
        return False
    if separator == ",":
        return '"' in text and _QUOTED_COMMA.search(text) is not None
    return separator == ";" or not text or text.find(",", table.start.offset) >= 0


def _marks_of_whole_columns(table: Table, columns: list[Column], told: Selection) -> set[str]:
    groups_by_column: list[list[Group]] = [[] for _ in columns]
    for block in survey(table, columns, told).blocks(unwatched):
        for groups, cells in zip(groups_by_column, block.extras, strict=True):
            # Only the forms are needed, so the numbers are not kept.
            groups += [group._replace(fields=[]) for group in grouped(cells)]
    return {proven_mark(groups) for groups in groups_by_column}
