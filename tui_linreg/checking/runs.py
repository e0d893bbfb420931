"""One log may hold several runs: a loop over learning rates, or several cells of a notebook."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..engine.dataset import Dataset
from .log import Line
from .remarks import is_called_alpha, speaks_of_the_start
from .tables import LogTable, tables_of


class LoggedRun(NamedTuple):
    lines: list[Line]  # without those that print the data
    tables: list[LogTable]


def runs_in(lines: list[Line], data: Dataset, most: int) -> list[LoggedRun]:
    """At most one more than `most`, which is enough to show that there are too many."""
    whole = _run_of(lines, data)
    beginnings = set()
    for table in whole.tables:
        if table.is_presented or len(whole.tables) == 1:
            beginnings.update(_restarts(table))
            beginnings.add(table.first_place)
    if len(beginnings) < 2:
        return [whole]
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
    assert first.counts is not None
    rows = np.flatnonzero(np.diff(first.counts) < 0) + 1
    return [int(place) - lead_in for place in first.places[rows]]
