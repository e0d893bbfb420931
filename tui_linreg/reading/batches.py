"""The body of a table in batches, each split by the quickest method that is safe for it."""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..descent import Floats
from ..errors import InputError
from .layout import Layout
from .source import Progress
from .splitting import COMMENT, TOKENS, Kind, Row, kind_of, retyped, split_lines, split_rows, tokens
from .table import Table, line_end

_FIRST_BATCH, _BATCH = 1 << 13, 1 << 17  # characters; the first is read cell by cell


class Batch:
    def __init__(self, text: str, first_line: int, layout: Layout) -> None:
        self._layout, self._first_line = layout, first_line
        self._text = (
            COMMENT.sub("", text) if layout.has_comments and ("#" in text or "`" in text) else text
        )
        self.lines = split_lines(self._text)
        self.next_table: int | None = None  # the line on which another table begins
        self.line_numbers: Sequence[int] = range(first_line, first_line + len(self.lines))

    def as_floats(self, columns: list[int], decimal_mark: str) -> Floats | None:
        """The columns as numbers, or None if some cell needs a closer look."""
        if decimal_mark == ".":
            return self._as_grid(self.lines, columns, float)
        if self._layout.separator == "," or "." in self._text:
            return None
        return self._as_grid(self._text.replace(",", ".").split("\n"), columns, float)

    def _as_grid(self, lines: list[str], columns: list[int], dtype: type) -> NDArray[Any] | None:
        """The columns by NumPy's parser, or None if some line is not a plain, full row."""
        separator, width = self._layout.separator, self._layout.row_width
        spaced = separator in TOKENS
        if max(columns) >= width or not self.lines[0].strip():
            return None
        if '"' in self._text and not spaced and ' "' in self._text:  # NumPy would miss that quote
            return None
        # NumPy checks that rows have equal widths only when it converts every column.
        whole = spaced or len(set(columns)) == width or '"' in self._text
        if width > len(self._layout.columns) and not self._ends_in_separators():
            return None
        if not whole and self._text.count(separator) != (width - 1) * len(self.lines):
            return None
        with suppress(ValueError):
            grid: NDArray[Any] = np.loadtxt(
                lines,
                dtype,
                comments=None,
                delimiter=None if spaced else separator,
                usecols=None if whole else columns,
                ndmin=2,
                quotechar='"',
            )
            if grid.shape == (len(self.lines), width if whole else len(columns)):
                return grid[:, columns] if whole else grid
        return None

    def cells(self, columns: list[int]) -> list[list[str]]:
        """The cells of each column, leaving out blank rows."""
        grid = self._as_grid(self.lines, columns, object)
        if grid is not None and not (grid == "").all(axis=1).any():
            return [column.tolist() for column in grid.T]
        layout, numbers, rows = self._layout, [], []
        width = len(layout.columns)
        for row in split_rows(self.lines, layout.separator):
            if "".join(row.cells).strip():
                regular = len(row.cells) == width and row.first == row.last
                numbers.append(self._first_line + row.first)
                rows.append(row.cells if regular else self._repaired(row, width))
        chosen = [[cells[column] for cells in rows] for column in columns]
        end = self._end_of_table(numbers, chosen, columns)
        self.line_numbers = array("i", numbers[:end])
        return [cells[:end] for cells in chosen]

    def _end_of_table(self, numbers: list[int], chosen: list[list[str]], columns: list[int]) -> int:
        """A gap, new names and then values: such as a block of summary figures below the data."""
        names = [self._layout.columns[column].name for column in columns]
        for row, (before, line) in enumerate(pairwise(numbers[:-1]), 1):
            if line > before + 1 and all(names):
                here, below = ([cells[n].strip() for cells in chosen] for n in (row, row + 1))
                is_header = all(kind_of(cell) is Kind.WORD for cell in here) and here[0] != here[1]
                if is_header and here != names and all(kind_of(cell).is_value for cell in below):
                    self.next_table = line
                    return row
        return len(numbers)

    def _ends_in_separators(self) -> bool:
        ending = self._layout.separator * (self._layout.row_width - len(self._layout.columns))
        return (self._text + "\n").count(ending + "\n") == len(self.lines)

    def _repaired(self, row: Row, width: int) -> list[str]:
        separator, line = self._layout.separator, self._first_line + row.first
        if separator in TOKENS:
            return self._realigned(self.lines[row.first].partition(" #")[0], width)
        for swallowed in self.lines[row.first + 1 : row.last + 1]:
            cells = swallowed.split(separator)
            if '"' not in swallowed and sum(kind_of(cell).is_value for cell in cells) >= 2:
                raise InputError(f"line {line} opens a quote that it does not close.")
        if separator == "," and len(row.cells) > width and kind_of(row.cells[width]).is_value:
            raise InputError(
                f"line {line} has {len(row.cells)} cells but the table has {width} columns. "
                "Put quotes around any value that has a comma in it."
            )
        cells = retyped(row.cells, width)
        return cells + [""] * (width - len(cells))

    def _realigned(self, line: str, width: int) -> list[str]:
        """A space-separated row with a gap, or with a space inside a cell."""
        for separator in TOKENS:
            if len(cells := tokens(line, separator)) == width:
                return cells
        cells, spans = [""] * width, self._layout.spans
        for token in TOKENS[" "].finditer(line) if spans else ():
            gaps = [max(start - token.end(), token.start() - end) for start, end in spans]
            nearest = gaps.index(min(gaps))
            if token.start() <= spans[-1][1] or not cells[-1]:  # else a remark after the row
                cells[nearest] = f"{cells[nearest]} {token[0]}".strip()
        return cells


def batches(table: Table, progress: Progress) -> Iterator[Batch]:
    text, line = table.text, table.layout.first_line + 1
    start, size = 0, _FIRST_BATCH
    for _ in range(table.layout.first_line):
        start = line_end(text, start)
    while start < len(text):
        progress(start / len(text))
        end = line_end(text, start + size)
        if text.find('"', start, end) >= 0 and text.count('"', start, end) % 2:
            end = _past_quoted_cell(text, end)
        batch = Batch(text[start : end - (text[end - 1] == "\n")], line, table.layout)
        yield batch
        start, size, line = end, _BATCH, line + len(batch.lines)


def _past_quoted_cell(text: str, end: int) -> int:
    """The end of the next line that closes a quote, so that a batch never cuts a cell in two."""
    position = end
    while position < min(len(text), end + _BATCH):
        start, position = position, line_end(text, position)
        if text.count('"', start, position) % 2:
            return position
    return end
