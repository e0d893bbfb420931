"""One column's cells, gathered block by block, and then read as a whole."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.dataset import Indices
from ..errors import InputError
from ..formatting import brief, printable, quoted
from .cells import BARE_DECIMAL, BARE_INTEGER, TYPED_NUMBER, Group, Reading, cell_count, grouped
from .clock import read_times
from .dates import decoded, read_dates
from .forms import Kind
from .layout import Column
from .numbers import Shortcut, read_numbers, safe_shortcut
from .selection import Selection

_VALUE_KINDS = (Kind.NUMBER, Kind.DATE, Kind.TIME)


class Unread(NamedTuple):
    """Filled cells of one form that gave no value."""

    rows: Indices
    example: str  # of the form


class ReadColumn(NamedTuple):
    column: Column
    kind: Kind
    reading: Reading
    values: Floats  # NaN where a row has none
    unread: list[Unread]
    example: str
    has_commas: bool


class ColumnReader:
    def __init__(
        self, column: Column, capacity: int, told: Selection, mark_nearby: Callable[[], str]
    ) -> None:
        self._column = column
        self._told = told
        self._mark_nearby = mark_nearby
        self._values = np.empty(capacity)
        self._groups: list[Group] = []
        self._shortcuts_taken: set[Shortcut] = set()
        self._shortcut: Shortcut | None = None  # converted cells cannot change it, so it is kept

    def add(self, first_row: int, groups: list[Group]) -> None:
        self._shortcut = None
        for group in groups:
            if group.form is TYPED_NUMBER and np.isnan(group.fields[0]).sum() > 1:
                raise InputError(
                    f"{quoted(self._column.label)} holds formulas with no stored values. "
                    "Open the workbook in a spreadsheet program, and save it again."
                )
            group = group._replace(rows=group.rows + first_row)
            self._groups.append(decoded(group) if self._column.is_coded_date else group)

    def add_converted(self, first_row: int, values: Floats, shortcut: Shortcut) -> None:
        """Bare numbers from the CSV library. To save memory, they go straight to their place."""
        in_place = self._values[first_row : first_row + len(values)]
        in_place[:] = values
        rows = np.broadcast_to(first_row, len(values))  # only the first and the count are needed
        form = BARE_INTEGER if shortcut is Shortcut.WHOLE else BARE_DECIMAL
        self._groups.append(Group(form, rows, [in_place, in_place], brief(values[0])))
        self._shortcuts_taken.add(shortcut)

    def shortcut(self) -> Shortcut:
        """How the CSV library may convert the next cells, judging by those so far."""
        if self._shortcut is None:
            self._shortcut = self._choose_shortcut()
        return self._shortcut

    def _choose_shortcut(self) -> Shortcut:
        numbers = self._groups_of(Kind.NUMBER)
        bare = [group for group in numbers if group.form.is_bare]
        if cell_count(bare) <= cell_count(self._groups_of(*_VALUE_KINDS)) / 2:
            return Shortcut.NONE  # the library would refuse every block
        return safe_shortcut(numbers, self._told, self._mark_nearby)

    def shortcuts_held(self) -> bool:
        """Whether, now that every cell is in, the converted ones would be read the same way."""
        marks_assumed = {shortcut.mark for shortcut in self._shortcuts_taken} - {""}
        if not marks_assumed:
            return True
        final = safe_shortcut(self._groups_of(Kind.NUMBER), self._told, self._mark_nearby)
        return marks_assumed == {final.mark}

    def finish(self, count: int) -> ReadColumn:
        kind = self._commonest_kind()
        groups = self._groups_of(kind)
        reading = self._decide(kind, groups)
        unread = []
        for group in self._groups:
            values = reading.convert(group) if group.form.kind is kind else np.nan
            lost = self._store(group, values)
            if len(lost) and group.form.kind is not Kind.MISSING:
                unread.append(Unread(lost, group.example))
        has_commas = any("," in group.form.marks for group in groups)
        example = groups[0].example
        return ReadColumn(
            self._column, kind, reading, self._values[:count], unread, example, has_commas
        )

    def _store(self, group: Group, values: Floats | float) -> Indices:
        """Put a group's values in their rows, and return the rows that got none."""
        if group.form not in (BARE_INTEGER, BARE_DECIMAL):
            self._values[group.rows] = values
            is_lost = np.broadcast_to(np.isnan(values), len(group.rows))
            return np.asarray(group.rows[is_lost])
        in_place = group.fields[0]
        if values is in_place:
            return group.rows[:0]
        lost: Indices = group.rows[0] + np.flatnonzero(np.isnan(values) & ~np.isnan(in_place))
        in_place[:] = values
        return lost

    def _groups_of(self, *kinds: Kind) -> list[Group]:
        return [group for group in self._groups if group.form.kind in kinds]

    def _commonest_kind(self) -> Kind:
        counts = Counter({kind: cell_count(self._groups_of(kind)) for kind in _VALUE_KINDS})
        if counts.total() == 0:
            example = quoted(max(self._column.sample[:20], key=len, default=""))
            hint = "" if example.isascii() else " If that is garbled, pass --encoding."
            name = quoted(self._column.label)
            raise InputError(f"{name} has no numbers; it holds {example}.{hint}")
        return counts.most_common(1)[0][0]

    def _decide(self, kind: Kind, groups: list[Group]) -> Reading:
        name = self._column.label
        if kind is Kind.NUMBER:
            return read_numbers(name, groups, self._told, self._mark_nearby)
        if kind is Kind.TIME:
            return read_times(name, groups, self._told)
        return read_dates(name, groups, self._told)


def preview(column: Column, told: Selection, count: int) -> list[str]:
    """A column's first cells, with the number that each is read as if that looks any different."""
    cells = [printable(cell, 16) for cell in column.sample[:count]]
    if not column.kind.is_value or all(re.fullmatch(r"-?\d*(\.\d\d?)?", cell) for cell in cells):
        return cells
    reader = ColumnReader(column, len(column.sample), told, lambda: "")
    reader.add(0, grouped(column.sample))
    try:
        with np.errstate(all="ignore"):
            values = reader.finish(len(cells)).values.tolist()
    except InputError:
        return [f"{cell}→?" for cell in cells]
    texts = ["skipped" if np.isnan(value) else brief(value, 9) for value in values]
    return [
        cell if cell == text else f"{cell}→{text}" for cell, text in zip(cells, texts, strict=True)
    ]
