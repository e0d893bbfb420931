"""A walk down one table, block by block, to its end or to the start of another table."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import inf

from ..errors import AmbiguityError, InputError
from ..progress import Progress
from .blocks import Block, Gap, split_by_row
from .bulk import split_in_bulk
from .layout import Column
from .names import name_key
from .numbers import Shortcut
from .repair import repaired
from .rows import line_end, shown
from .selection import Selection
from .table import Table

# In characters. The first block is small, as it only has to show how the numbers are written.
FIRST_BLOCK = 1 << 12
BLOCK = 1 << 19
LARGE = 1 << 15  # from this size, a block is worth handing to the CSV library


@dataclass
class Body:
    table: Table
    x_and_y: tuple[Column, Column]
    extras: list[Column]  # other columns whose cells are wanted
    told: Selection
    shortcuts: Callable[[], list[Shortcut]]  # how the next block's x and y may be converted
    is_survey: bool = False  # it only looks, so it raises no question
    stop_line: int | None = None  # of a gap that is known to end the table

    count: int = 0  # rows so far
    end: Gap | None = None  # where another table starts
    surely_ends: bool = False
    crossed: list[Gap] = field(default_factory=list)
    _first_rows: list[int] = field(default_factory=list)  # of each block
    _lines: list[Sequence[int]] = field(default_factory=list)

    def blocks(self, progress: Progress) -> Iterator[Block]:
        """While a block is in use, `count` is the number of rows before it."""
        for block in self._all_blocks(progress):
            for gap in block.gaps:
                if self._ends_at(gap):
                    self.end = gap
                    block = block.above(gap.top.line)
                    break
                self.crossed.append(gap._replace(next_row=self.count + gap.next_row))
            if block.overfull and not self.is_survey:
                raise self._overfull_error(*block.overfull[0])
            if block.lines:
                yield block
                self._first_rows.append(self.count)
                self._lines.append(block.lines)
                self.count += len(block.lines)
            if self.end:
                return

    def line_of(self, row: int) -> int:
        block = bisect_right(self._first_rows, row) - 1
        return self._lines[block][row - self._first_rows[block]]

    def cell_at(self, line: int, column: Column) -> str:
        """A cell as it is written, to show in a message."""
        rows = self.table.contents.rows(self.table.start, self.table.layout.separator)
        row = next(row for row in rows if row.line == line)
        return shown(repaired(self.table, row, column.position)[column.index])

    def _all_blocks(self, progress: Progress) -> Iterator[Block]:
        table, text = self.table, self.table.contents.text
        wanted = [column.index for column in (*self.x_and_y, *self.extras)]
        if table.contents.sheet:
            yield split_by_row(table, table.start, inf, wanted)
            return
        start = table.start
        size = FIRST_BLOCK
        while start.offset < len(text):
            progress(start.offset / len(text))
            end = line_end(text, start.offset + size)
            block = None
            if end - start.offset >= LARGE:
                block = split_in_bulk(table, start, end, wanted, self.shortcuts())
            block = block or split_by_row(table, start, end, wanted)
            yield block
            start = block.end
            size = BLOCK

    def _ends_at(self, gap: Gap) -> bool:
        if gap.top.line == self.stop_line:
            return True
        if self.told.at_a_break == "all" or self.count + gap.next_row == 0:
            return False

        if self._is_surely_another_table(gap):
            self.surely_ends = True
            return True
        if self._is_renamed(gap) and (self.is_survey or self._lacks_the_named_columns(gap)):
            return True
        if not self._may_be_another_table(gap):
            return False
        if self.told.at_a_break is None and not self.is_survey:
            raise another_table_question(gap, self.told)
        return self.told.at_a_break is not None

    def _is_surely_another_table(self, gap: Gap) -> bool:
        """A title over a header, or new names after a blank line."""
        return bool(gap.headers and gap.has_title) or (gap.has_blank and self._is_renamed(gap))

    def _may_be_another_table(self, gap: Gap) -> bool:
        """New names alone, or a blank line with a title or with the same names again."""
        return self._is_renamed(gap) or (gap.has_blank and bool(gap.has_title or gap.headers))

    def _is_renamed(self, gap: Gap) -> bool:
        """Whether the gap holds a header, and not just this table's own once more."""
        columns = self.table.layout.columns
        names = [column.name for column in columns if column.name]
        return bool(gap.headers) and names not in gap.headers

    def _lacks_the_named_columns(self, gap: Gap) -> bool:
        new_names = {name_key(name) for header in gap.headers for name in header}
        return any(name_key(name) not in new_names for name in self.told.column_names)

    def _overfull_error(self, line: int, cells: int) -> InputError:
        return InputError(
            f"line {line} has {cells} cells but the table has {len(self.table.layout.columns)} "
            "columns. Put quotes around any value that has a comma in it."
        )


def another_table_question(gap: Gap, told: Selection) -> AmbiguityError:
    already = "longest," if told.wants_the_longest else ""  # an answer must not take that back
    return AmbiguityError(
        f"The rows break off at line {gap.top.line}, and what follows may be another table.",
        "tables",
        {f"{already}first": "stop there", f"{already}all": "read on to the end of the file"},
    )
