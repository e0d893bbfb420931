"""A table and a choice of columns → the points to fit."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.dataset import Dataset, Origin
from ..errors import InputError, blaming
from ..formatting import counted, quoted
from ..progress import Progress, unwatched
from .blocks import Converted, Gap
from .body import Body, another_table_question
from .choosing import choose_columns
from .column import ColumnReader, ReadColumn
from .figures import may_name_a_summary
from .layout import Column
from .numbers import Shortcut
from .selection import Selection
from .stacked import FAR_LONGER, compare_tables
from .survey import mark_nearby
from .suspects import (
    ask_about_codes,
    ask_about_the_rest,
    ask_about_unreadable_cells,
    rows_to_skip,
    years_to_skip,
)
from .table import Table
from .typed import typed_reader

_LABEL_COLUMNS = 3


class _Cells(NamedTuple):
    """What one walk down the table gathered."""

    body: Body
    readers: list[ColumnReader]  # of x and of y
    labels: dict[int, str]  # by row, those that may name a summary


def read_dataset(table: Table, told: Selection, progress: Progress = unwatched) -> Dataset:
    with blaming(table.name), np.errstate(all="ignore"):
        chosen = choose_columns(table, told.x_col, told.y_col)
        for column in chosen:
            _check_for_split_numbers(table, column)
        cells, x, y = _read_columns(table, chosen, told, progress)
        notes = [*table.notes, *_end_notes(cells.body), *x.reading.notes, *y.reading.notes]

        ask_about_the_rest(x, y, cells.body, told)
        ask_about_unreadable_cells(x, y, cells.body, told)
        for code in told.missing_codes:
            x.values[x.values == code] = np.nan
            y.values[y.values == code] = np.nan
        years = years_to_skip(x.values, y.values, cells.body.line_of, told)
        x.values[years] = np.nan
        y.values[years] = np.nan
        summaries = rows_to_skip(x.values, y.values, cells.labels, cells.body.line_of, told)
        if summaries:
            x.values[summaries] = np.nan
            y.values[summaries] = np.nan
            notes.append(f"Skipped as totals or other summaries: {counted(len(summaries), 'row')}.")
        ask_about_codes(x, y, told)

    origin = Origin(table.name, x.reading.label, y.reading.label, tuple(notes), typed_reader(x))
    return Dataset.of(x.values, y.values, origin, cells.body.line_of)


def _read_columns(
    table: Table, chosen: tuple[Column, Column], told: Selection, progress: Progress
) -> tuple[_Cells, ReadColumn, ReadColumn]:
    nearby = cache(partial(mark_nearby, table, chosen, told))
    gather = partial(_gather, table, chosen, told, nearby, progress)
    cells = gather(use_shortcuts=True)
    if not all(reader.shortcuts_held() for reader in cells.readers):
        # Later cells have cast doubt on numbers that were taken as they stood.
        cells = gather(use_shortcuts=False)
    if _may_precede_a_far_longer_table(cells.body):
        compare_tables(table, told, progress)  # for its question
    x, y = (reader.finish(cells.body.count) for reader in cells.readers)

    restart = None if told.at_a_break == "all" else _restart_of(x.values, cells.body.crossed)
    if restart:
        if told.at_a_break is None:
            raise another_table_question(restart, told)
        cells = gather(use_shortcuts=False, stop_line=restart.top.line)
        x, y = (reader.finish(cells.body.count) for reader in cells.readers)
    return cells, x, y


def _gather(
    table: Table,
    chosen: tuple[Column, Column],
    told: Selection,
    nearby: Callable[[], str],
    progress: Progress,
    use_shortcuts: bool,
    stop_line: int | None = None,
) -> _Cells:
    readers = [ColumnReader(column, table.contents.last_line, told, nearby) for column in chosen]

    def shortcuts() -> list[Shortcut]:
        return [reader.shortcut() if use_shortcuts else Shortcut.NONE for reader in readers]

    body = Body(table, chosen, _label_columns(table, chosen), told, shortcuts, stop_line=stop_line)
    labels: dict[int, str] = {}
    for block in body.blocks(progress):
        for reader, cells, groups in zip(readers, block.x_and_y, block.groups, strict=True):
            if isinstance(cells, Converted):
                reader.add_converted(body.count, cells.values, cells.shortcut)
            else:
                reader.add(body.count, groups)
        for extra in block.extras:
            labels |= _summary_labels(extra, body.count)
    if not body.count:
        raise InputError("the file has only a header, and no rows of data.")
    return _Cells(body, readers, labels)


def _label_columns(table: Table, chosen: tuple[Column, Column]) -> list[Column]:
    """Where a word such as Total may stand: in the first column, or in one of text."""
    others = [column for column in table.layout.columns if column not in chosen]
    likely = [column for column in others if column.position == 1 or not column.kind.is_value]
    return likely[:_LABEL_COLUMNS]


def _summary_labels(cells: list[Any], first_row: int) -> dict[int, str]:
    texts = [cell for cell in set(cells) if isinstance(cell, str) and not cell.isdigit()]
    found = {text for text in texts if may_name_a_summary(text)}
    if not found:
        return {}
    return {row: cell.strip() for row, cell in enumerate(cells, first_row) if cell in found}


def _may_precede_a_far_longer_table(body: Body) -> bool:
    """Opening the file has already compared the tables, if the sample showed more than one."""
    if body.end is None or body.told.tables or body.table.layout.has_table_below:
        return False
    lines_left = body.table.contents.last_line - body.end.top.line
    return lines_left > FAR_LONGER * body.count


def _restart_of(x: Floats, gaps: list[Gap]) -> Gap | None:
    """An x that climbs, and starts again after a gap, may be a second table."""
    for gap in gaps:
        row = gap.next_row
        if 3 <= row < len(x) - 1 and x[row] == x[0] < x[row + 1]:
            before = x[:row][np.isfinite(x[:row])]
            return gap if (np.diff(before) > 0).all() else None
    return None


def _end_notes(body: Body) -> list[str]:
    if body.end is None:
        return []
    return [f"Line {body.end.top.line} starts another table, which was left out."]


def _check_for_split_numbers(table: Table, column: Column) -> None:
    """Unquoted, the 200 of 1,200 spills into a column of notes that is otherwise empty."""
    columns = table.layout.columns
    if table.layout.separator != "," or column is columns[-1]:
        return
    neighbour = columns[column.index + 1]
    spilt = []
    whole = []
    for cell, beside in zip(column.sample, neighbour.sample, strict=True):
        if beside.strip()[:1].isdigit():
            spilt.append(f"{cell.strip()},{beside.strip()}")
        elif cell.strip() and not beside.strip():
            whole.append(cell.strip())
    are_thousands = all(re.fullmatch(r"\W*\d\d?,\d{3}(\.\d+)?", text) for text in spilt)
    are_hundreds = all(re.fullmatch(r"\W*\d{3}(\.\d+)?", text) for text in whole)
    if spilt and whole and are_thousands and are_hundreds:
        raise InputError(
            f"{quoted(spilt[0])} may be one number that has spilt into {quoted(neighbour.label)}. "
            "Put quotes around it or, if it is two, give every row a value there."
        )
