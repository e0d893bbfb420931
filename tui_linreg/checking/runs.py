"""One log may hold several runs: a loop over learning rates, or several cells of a notebook."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..engine.dataset import Dataset
from .log import Line
from .remarks import is_called_alpha, speaks_of_the_start
from .tables import LogColumn, LogTable, tables_of


class LoggedRun(NamedTuple):
    lines: list[Line]  # without those that print the data
    tables: list[LogTable]


def runs_in(lines: list[Line], data: Dataset, most: int) -> list[LoggedRun]:
    """At most one more than `most`, which is enough to show that there are too many."""
    whole = _run_of(lines, data)
    tables = [_counted_on(table) for table in whole.tables]
    beginnings = set()
    for table in tables:
        if table.is_presented:
            beginnings.add(table.first_place)
        if table.is_presented or len(tables) == 1:
            beginnings.update(_restarts(table))
            beginnings.add(table.first_place)
    if len(beginnings) < 2:
        return [whole._replace(tables=tables)]
    edges = [_with_its_preamble(lines, place) for place in sorted(beginnings)[1 : most + 2]]
    edges = [0, *edges, len(lines)][: most + 2]
    return [_run_of(lines[first:end], data) for first, end in pairwise(edges)]


def _with_its_preamble(lines: list[Line], place: int) -> int:
    """A run's α and its start are printed just before its table."""
    for _ in range(3):
        above = lines[place - 1]
        if not (is_called_alpha(above.numbers[0].label) or speaks_of_the_start(above.text)):
            break
        if len(above.numbers) > 1 and not speaks_of_the_start(above.text):
            break  # a summary of the run before, such as "lr 0.1: m = 2, b = 3"
        place -= 1
    return place


def _run_of(lines: list[Line], data: Dataset) -> LoggedRun:
    tables, about_points = tables_of(lines, data)
    return LoggedRun([line for line in lines if line.place not in about_points], tables)


def _restarts(table: LogTable) -> list[int]:
    """The places at which its step numbers begin again."""
    numbered = [column for column in table.columns if column.counts is not None]
    if not numbered:
        return []
    first = max(numbered, key=lambda column: len(column.numbers))
    lead_in = max(0, int(first.places[0]) - (table.counter_place or 0))  # as "Epoch 1" may be above
    return [int(place) - lead_in for place in first.places[_rows_that_restart(first)]]


def _rows_that_restart(column: LogColumn) -> list[int]:
    assert column.counts is not None
    return [int(row) + 1 for row in np.flatnonzero(np.diff(column.counts) < 0)]


def _counted_on(table: LogTable) -> LogTable:
    """A cell that is run again counts from the start, but its line goes on from where it was."""
    moving = [one for one in table.columns if one.counts is not None and not one.is_constant]
    if not moving or not all(_goes_on(column) for column in moving):
        return table
    return replace(table, columns=[_renumbered(column) for column in table.columns])


def _goes_on(column: LogColumn) -> bool:
    values = column.values
    rows = _rows_that_restart(column)
    return bool(rows) and all(
        abs(values[row] - values[row - 1]) < abs(values[row] - values[0]) / 10 for row in rows
    )


def _renumbered(column: LogColumn) -> LogColumn:
    if column.counts is None:
        return column
    counts = column.counts.copy()
    stride = int(np.median(np.diff(counts)))
    for row in _rows_that_restart(column):
        counts[row:] += counts[row - 1] + stride - counts[row]
    return replace(column, counts=counts)
