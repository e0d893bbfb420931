"""A table and a choice of columns → the points to fit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..dataset import Dataset
from ..descent import Floats
from ..errors import InputError
from ..formatting import quoted
from .batches import Batch, batches
from .choosing import choose_columns
from .clock import ClockColumn
from .dates import DateColumn
from .layout import Column
from .numbers import NumberColumn, parse_number
from .source import Progress
from .splitting import Kind
from .table import Table, blamed_on

Reader = NumberColumn | DateColumn | ClockColumn
_SUMMARY = re.compile(
    r"(?:^|[,;|\t])[\s\"]*(?:(?P<total>(?:grand )?totals?)|sum|summe|gesamt|mean|average|avg)"
    r"[:\"]*(?:[,;|\s]|$)",
    re.IGNORECASE,
)
_SUMMARY_ROWS = 3
_NEIGHBOURS = 100  # columns that are consulted about the decimal mark


@dataclass(frozen=True)
class Selection:
    """The user's answers to what a file can leave open."""

    x_col: str | int | None = None
    y_col: str | int | None = None
    decimal: str | None = None
    date_order: str | None = None


def read_dataset(
    table: Table, selection: Selection, progress: Progress = lambda share: None
) -> Dataset:
    with blamed_on(table.name):
        chosen = choose_columns(table, selection.x_col, selection.y_col)
        readers = [_reader(column, table, selection) for column in chosen]
        indices = [column.position - 1 for column in chosen]
        line_numbers: list[Sequence[int]] = []
        notes = list(table.notes)
        for batch in batches(table, progress):
            _read_batch(batch, readers, indices)
            line_numbers.append(batch.line_numbers)
            if batch.next_table:
                notes.append(f"Line {batch.next_table} starts another table, which was left out.")
                break
        if not any(line_numbers):
            raise InputError("the file has only a header, and no rows of data.")

        (x, x_name, x_notes), (y, y_name, y_notes) = (reader.finish() for reader in readers)
        for column, values in zip(chosen, (x, y), strict=True):
            if np.isnan(values).all():
                example = quoted(max(column.sample[:20], key=len, default=""))
                raise InputError(f"{quoted(column.label)} has no numbers; it holds {example}.")
    notes += x_notes + y_notes
    if not batch.next_table:
        notes += _drop_summary_rows(table.text, x, y)
    line_of = partial(_line_of, line_numbers)
    return Dataset.of(x, y, table.name, x_name, y_name, line_of, tuple(notes))


def _reader(column: Column, table: Table, selection: Selection) -> Reader:
    if column.kind is Kind.TIME:
        return ClockColumn(column.label)
    if column.kind is Kind.DATE:
        return DateColumn(column.label, selection.date_order)
    cells = (cell for other in table.layout.columns[:_NEIGHBOURS] for cell in other.sample)
    proofs = {number.proves for number in map(parse_number, cells) if number}
    # Where decimal commas are at home, 1.234 may well be over a thousand.
    commas_nearby = "," in proofs or (table.layout.separator == ";" and "." not in proofs)
    return NumberColumn(column.label, column.sample, selection.decimal, commas_nearby)


def _read_batch(batch: Batch, readers: list[Reader], indices: list[int]) -> None:
    numeric = [reader for reader in readers if isinstance(reader, NumberColumn)]
    mark = numeric[0].bulk_mark if len(numeric) == 2 else ""
    grid = batch.as_floats(indices, mark) if mark and mark == numeric[1].bulk_mark else None
    if grid is not None:
        for column, values in zip(numeric, grid.T, strict=True):
            column.add_values(values, mark)
        return
    for reader, cells in zip(readers, batch.cells(indices), strict=True):
        if cells:
            reader.add(cells)


def _drop_summary_rows(text: str, x: Floats, y: Floats) -> list[str]:
    """Blank out a closing row of totals or means, which would pass for a far-off point."""
    tail = [line for line in text[-20_000:].split("\n") if line.strip(',;|\t "`')]
    rows = [line for line in tail if not line.lstrip().startswith("#")][-_SUMMARY_ROWS:]
    labels = [_SUMMARY.search(line) for line in rows[-len(y) :]]
    first = len(y) - len(labels) + next((n for n, label in enumerate(labels) if label), len(labels))
    if first == len(y) or sum(bool(_SUMMARY.search(line)) for line in tail[1:-_SUMMARY_ROWS]):
        return []  # a word that other rows have too is a category, not a summary
    notes = []
    with np.errstate(all="ignore"):
        above = y[:first][np.isfinite(y[:first])]
        summaries = [above.sum(), above.sum() / len(above)]
        for row, label in enumerate(labels, len(y) - len(labels)):
            adds_up = np.isclose(y[row], summaries, rtol=5e-3, atol=0).any()
            is_total = label and label["total"] and abs(y[row]) > abs(above).max(initial=0)
            if label and (is_total or adds_up) and np.isfinite(x[row] + y[row]):
                y[row] = np.nan
                notes = ["A closing row of totals or averages is not a point, and was skipped."]
    return notes


def _line_of(line_numbers: list[Sequence[int]], row: int) -> int:
    for numbers in line_numbers:
        if row < len(numbers):
            break
        row -= len(numbers)
    return numbers[row]
