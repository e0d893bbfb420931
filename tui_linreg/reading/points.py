"""A table and a choice of columns → the points to fit."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial

import numpy as np

from ..descent import Floats
from ..engine.dataset import Dataset, Origin
from ..errors import AmbiguityError, InputError
from ..formatting import counted, quoted
from ..progress import Progress, unwatched
from .blocks import Block, Gap, sheet_rows, split_by_row, split_in_bulk
from .cells import TYPED_NUMBER, grouped
from .choosing import choose_columns
from .column import ColumnReader
from .forms import Kind
from .layout import Column
from .numbers import proven_mark
from .rows import Row, line_end, split_rows
from .selection import Selection
from .suspects import SUMMARY_LABEL, ask_about_codes, summary_rows
from .table import Table, blamed_on

_FIRST_BLOCK, _BLOCK = 1 << 12, 1 << 19  # characters
LARGE = 1 << 15  # characters from which a block is worth handing to the CSV library
_NEIGHBOURS = 100  # columns that are consulted about the decimal mark
_LABEL_COLUMNS = 3


def read_dataset(table: Table, told: Selection, progress: Progress = unwatched) -> Dataset:
    with blamed_on(table.name), np.errstate(all="ignore"):
        chosen = choose_columns(table, told.x_col, told.y_col)
        for column in chosen if table.layout.separator == "," else ():
            _check_for_split_numbers(table.layout.columns[column.position - 1 :][:2])
        body = _Body(table, chosen, told, may_assume=True).read(progress)
        decided = None
        with suppress(AmbiguityError):
            decided = [reader.decide() for reader in body.readers]
        marks = [reading.mark for _, reading in decided] if decided else ["", ""]
        if any(
            one.assumed not in ("", mark) for one, mark in zip(body.readers, marks, strict=True)
        ):
            # Later cells have cast doubt on numbers that were taken as they stood.
            body, decided = _Body(table, chosen, told, may_assume=False).read(progress), None
        (x_kind, x_reading), (y_kind, y_reading) = decided or [r.decide() for r in body.readers]
        x = body.readers[0].finish(x_kind, x_reading, body.count)
        y = body.readers[1].finish(y_kind, y_reading, body.count)
        body.check_restarts(x)
        for values in (x, y) if told.missing else ():
            values[np.isin(values, told.missing or ())] = np.nan
        notes = [*table.notes, *body.notes, *x_reading.notes, *y_reading.notes]
        if summaries := summary_rows(x, y, dict(sorted(body.labels.items())), told):
            x[summaries] = y[summaries] = np.nan
            notes.append(f"Skipped as totals or other summaries: {counted(len(summaries), 'row')}.")
        ask_about_codes(x, y, (chosen[0].label, chosen[1].label), told)
    read_x = body.readers[0].typed_reader(x_kind, x_reading)
    origin = Origin(table.name, x_reading.label, y_reading.label, tuple(notes), read_x)
    return Dataset.of(x, y, origin, body.line_of)


class _Body:
    """The rows of one table, up to its end or to the start of another."""

    def __init__(
        self, table: Table, chosen: tuple[Column, Column], told: Selection, may_assume: bool
    ) -> None:
        self._table, self._told, self._may_assume = table, told, may_assume
        columns = table.layout.columns
        nearby = cache(partial(_mark_nearby, columns, chosen, table.layout.separator))
        self.readers = [ColumnReader(column, table.capacity, told, nearby) for column in chosen]
        labelled = [c for c in columns if not c.kind.is_value or c.position == 1]
        labelled = [column for column in labelled if column not in chosen]
        labelled.sort(key=lambda column: column.kind is Kind.MISSING)
        self._wanted = [column.position - 1 for column in (*chosen, *labelled[:_LABEL_COLUMNS])]
        self.count = 0
        self.labels: dict[int, str] = {}  # by row, those that may name a summary
        self.notes: list[str] = []
        self._firsts: list[int] = []
        self._lines: list[Sequence[int]] = []
        self._gaps: list[Gap] = []  # that were read across
        self._open_gap: Gap | None = None

    def read(self, progress: Progress) -> "_Body":
        for block in self._blocks(progress):
            self._open_gap = block.gaps.pop() if block.gaps and block.gaps[-1].row < 0 else None
            end = next((gap for gap in block.gaps if self._ends_at(gap)), None)
            count = bisect_left(block.lines, end.line) if end else len(block.lines)
            for line, cells in block.overfull:
                if not end or line < end.line:
                    raise InputError(
                        f"line {line} has {cells} cells but the table has "
                        f"{len(self._table.layout.columns)} columns. "
                        "Put quotes around any value that has a comma in it."
                    )
            self._take(block, count)
            if end:
                self.notes.append(f"Line {end.line} starts another table, which was left out.")
                break
        if not self.count:
            raise InputError("the file has only a header, and no rows of data.")
        return self

    def line_of(self, row: int) -> int:
        number = bisect_right(self._firsts, row) - 1
        return self._lines[number][row - self._firsts[number]]

    def check_restarts(self, x: Floats) -> None:
        """An x that climbs, and starts again after a gap, may be a second table."""
        for gap in self._gaps if self._told.tables is None else ():
            if 3 <= gap.row < len(x) - 1 and x[gap.row] == x[0] < x[gap.row + 1]:
                if (np.diff(x[: gap.row][np.isfinite(x[: gap.row])]) > 0).all():
                    raise _another_table(gap)
                return

    def _ends_at(self, gap: Gap) -> bool:
        names = [column.name for column in self._table.layout.columns if column.name]
        is_renamed = bool(gap.header) and [name.strip('"') for name in gap.header] != names
        stands_apart = gap.has_blank or gap.has_title
        gap.row += self.count
        if gap.row == 0 or self._told.tables == "all":
            return False
        if (is_renamed and stands_apart) or (gap.header and gap.has_title):
            return True
        is_doubtful = is_renamed or (gap.has_blank and bool(gap.header or gap.has_title))
        if is_doubtful and not self._told.tables:
            raise _another_table(gap)
        self._gaps.append(gap)
        return bool(self._told.tables)

    def _take(self, block: Block, count: int) -> None:
        for reader, cells in zip(self.readers, block.columns, strict=False) if count else ():
            if isinstance(cells, np.ndarray):
                reader.add_bare(self.count, cells)
                continue
            groups = cells if isinstance(cells, tuple) else grouped(cells[:count])
            uncomputed = [np.isnan(g.fields[0]).sum() for g in groups if g.form is TYPED_NUMBER]
            if sum(uncomputed) > 1:
                raise InputError(
                    f"{quoted(reader.column.label)} holds formulas with no stored values. "
                    "Open the workbook in a spreadsheet program, and save it again."
                )
            reader.add(self.count, list(groups))
        for cells in block.columns[2:]:
            texts = [cell for cell in set(cells) if isinstance(cell, str) and not cell.isdigit()]
            if found := {text for text in texts if len(text) < 40 and SUMMARY_LABEL.search(text)}:
                rows = (row for row, cell in enumerate(cells[:count]) if cell in found)
                self.labels |= {self.count + row: cells[row].strip() for row in rows}
        self._firsts.append(self.count)
        self._lines.append(block.lines)
        self.count += count

    def _blocks(self, progress: Progress) -> Iterator[Block]:
        table, text = self._table, self._table.text
        if table.sheet:
            yield split_by_row(table, sheet_rows(table), self._wanted, None)
        start, line, size, marks = table.first.end, table.first.line, _FIRST_BLOCK, None

        def rows_until(end: int) -> Iterator[Row]:
            nonlocal start, line
            for row in split_rows(text, table.layout.separator, start, line):
                start, line = row.end, row.line + 1 + row.text.count("\n")
                yield row
                if start >= end:
                    break

        while start < len(text):
            progress(start / len(text))
            end, size, block = line_end(text, start + size), _BLOCK, None
            if end - start >= LARGE and not self._open_gap:
                marks = marks or [self._assumable_mark(reader) for reader in self.readers]
                block = self._in_bulk(text[start:end], line, marks)
            if block:
                start, line = end, line + len(block.lines)
            yield block or split_by_row(table, rows_until(end), self._wanted, self._open_gap)

    def _assumable_mark(self, reader: ColumnReader) -> str:
        with suppress(InputError):
            return reader.decide()[1].mark * self._may_assume
        return ""

    def _in_bulk(self, text: str, line: int, marks: list[str]) -> Block | None:
        block = split_in_bulk(self._table, text, line, self._wanted, marks)
        if block is None:
            return None
        has_value = np.zeros(len(block.lines), np.bool_)
        for number, cells in enumerate(block.columns[:2]):
            if isinstance(cells, np.ndarray):
                has_value |= ~np.isnan(cells)
                continue
            block.columns[number] = groups = tuple(grouped(cells))
            for group in groups:
                is_a_gap = group.form.kind is Kind.MISSING and group.example.strip()  # such as NA
                has_value[group.rows] |= bool(group.form.kind.is_value or is_a_gap)
        if not has_value.all():  # a blank row, a title or a header
            return None
        for reader, cells, mark in zip(self.readers, block.columns, marks, strict=False):
            reader.assumed = mark if isinstance(cells, np.ndarray) else reader.assumed
        return block


def _check_for_split_numbers(columns: list[Column]) -> None:
    """Unquoted, the 200 of 1,200 spills into a column of notes that is otherwise empty."""
    if len(columns) < 2:
        return
    pairs = [(a.strip(), b.strip()) for a, b in zip(*(c.sample for c in columns), strict=True)]
    spilt = [f"{a},{b}" for a, b in pairs if b[:1].isdigit()]
    whole = [a for a, b in pairs if a and not b]
    are_thousands = all(re.fullmatch(r"\W*\d\d?,\d{3}(\.\d+)?", text) for text in spilt)
    are_hundreds = all(re.fullmatch(r"\W*\d{3}(\.\d+)?", text) for text in whole)
    if spilt and whole and are_thousands and are_hundreds:
        raise InputError(
            f"{quoted(spilt[0])} may be one number that has spilt into {quoted(columns[1].label)}. "
            "Put quotes around it or, if it is two, give every row a value there."
        )


def _mark_nearby(columns: list[Column], chosen: tuple[Column, Column], separator: str) -> str:
    numeric = [c for c in (*chosen, *columns[:_NEIGHBOURS]) if c.kind is Kind.NUMBER]
    marks = {proven_mark(grouped(column.sample)) for column in numeric}
    return "," if "," in marks else "." if "." in marks else ";" * (separator == ";")


def _another_table(gap: Gap) -> AmbiguityError:
    return AmbiguityError(
        f"The rows break off at line {gap.line}, and what follows may be another table.",
        "tables",
        {"first": "stop there", "all": "read on"},
    )
