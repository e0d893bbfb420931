"""Which of several tables, one below another, is meant."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ..errors import AmbiguityError
from ..progress import Progress
from .choosing import has_named_columns
from .selection import Selection
from .survey import survey
from .table import Table, find_table

MAX_TABLES = 50
FAR_LONGER = 5  # times as many rows


class _Measured(NamedTuple):
    table: Table
    rows: int
    surely_ends: bool  # if not, its rows only break off, and reading it will ask about that


def choose_table(first: Table, told: Selection, progress: Progress) -> Table:
    """The first that has the columns which the user named, or the longest if so told."""
    may_be_another = told.wants_the_longest or first.layout.has_table_below
    if has_named_columns(first, told) and not may_be_another:
        return first
    return compare_tables(first, told, progress)


def compare_tables(first: Table, told: Selection, progress: Progress) -> Table:
    """Go through the whole file to choose, and ask if a far longer table follows the first."""
    every_table = islice(_measured_tables(first, told, progress), MAX_TABLES)
    fitting = [one for one in every_table if has_named_columns(one.table, told)]
    if not fitting:
        return first
    longest = max(fitting, key=lambda one: one.rows)
    chosen = longest if told.wants_the_longest else fitting[0]
    if told.tables is None and chosen.surely_ends and longest.rows > FAR_LONGER * chosen.rows:
        raise AmbiguityError(
            f"A table of {chosen.rows:,} rows stands above a far longer one, "
            f"which starts on line {longest.table.start.line}.",
            "tables",
            {"first": "the short one", "longest": "the long one"},
        )
    if chosen.table is first:
        return first
    # Find it again, this time with any question that its header raises.
    return find_table(first.contents, chosen.table.top, told) or chosen.table


def _measured_tables(first: Table, told: Selection, progress: Progress) -> Iterator[_Measured]:
    without_questions = replace(told, row_names=told.row_names or "no")
    table: Table | None = first
    while table:
        body = survey(table, [], replace(told, tables=None))
        for _ in body.blocks(progress):
            pass
        yield _Measured(table, body.count, body.surely_ends)
        if body.end is None:
            return
        table = find_table(table.contents, body.end.top, without_questions)
