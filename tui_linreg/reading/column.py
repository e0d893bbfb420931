"""One column's cells, gathered block by block, and then read as a whole."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from ..descent import Floats
from ..errors import InputError
from ..formatting import brief, printable, quoted
from ..settings import finite, listed
from .cells import TYPED_NUMBER, Group, Reading, grouped
from .clock import read_times
from .dates import decoded, read_dates
from .forms import Kind, form_of
from .layout import Column
from .numbers import read_numbers
from .selection import Selection


class ColumnReader:
    def __init__(
        self, column: Column, capacity: int, told: Selection, mark_nearby: Callable[[], str]
    ) -> None:
        self.column, self._told, self._mark_nearby = column, told, mark_nearby
        self.values = np.empty(capacity)
        self.assumed = ""  # the decimal mark under which values were put in as they stood
        self._groups: list[Group] = []

    def add(self, first: int, groups: list[Group]) -> None:
        self._groups += [self._prepared(group, first) for group in groups]

    def add_bare(self, first: int, values: Floats) -> None:
        """Bare numbers that the CSV library converted, as the cells before them were read."""
        self.values[first : first + len(values)] = values
        count = np.broadcast_to(first, len(values))  # only their number is needed again
        self._groups.append(Group(TYPED_NUMBER, count, [], ""))

    def decide(self) -> tuple[Kind, Reading]:
        kinds: Counter[Kind] = Counter()
        for group in self._groups:
            kinds[group.form.kind] += len(group.rows) * group.form.kind.is_value
        name = self.column.label
        if not kinds.total():
            example = quoted(max(self.column.sample[:20], key=len, default=""))
            hint = "" if example.isascii() else " If that is garbled, pass --encoding."
            raise InputError(f"{quoted(name)} has no numbers; it holds {example}.{hint}")
        kind = max(Kind, key=kinds.__getitem__)
        groups = [group for group in self._groups if group.form.kind is kind]
        if kind is Kind.NUMBER:
            return kind, read_numbers(name, groups, self._told, self._mark_nearby)
        return kind, read_times(name, groups) if kind is Kind.TIME else read_dates(
            name, groups, self._told
        )

    def finish(self, kind: Kind, reading: Reading, count: int) -> Floats:
        with np.errstate(all="ignore"):
            for group in self._groups:
                if group.fields or not group.form.kind.is_value:
                    self.values[group.rows] = (
                        reading.convert(group) if group.form.kind is kind else np.nan
                    )
        return self.values[:count]

    def typed_reader(
        self, kind: Kind, reading: Reading
    ) -> Callable[[str], list[tuple[str, float]]]:
        """Reads a list of values that are written as this column's are."""
        name, example = (
            self.column.label,
            next(g.example for g in self._groups if g.form.kind is kind),
        )
        commas = [g.form for g in self._groups if g.form.kind is kind and "," in g.form.marks]
        prepared = _decoded_if(self.column.is_coded_date)

        def read(text: str) -> list[tuple[str, float]]:
            whole = form_of(text)
            if ";" in text:
                items = [item.strip() for item in text.split(";") if item.strip()]
            elif kind is Kind.DATE:  # the comma of Jan 31, 2024 parts nothing
                items = [item.strip() for item in re.split(r",(?! \d{4}(?:,|$))", text)]
            elif whole.kind is kind and commas and "," in text:
                items = [text]
                if re.fullmatch(r"\d{1,3}(,[1-9]\d\d)+", text) and reading.mark != ",":
                    raise _unclear_list(text, "--predict")
            else:
                items = (
                    [text] if whole.kind is kind and "," not in text else _split(text, "--predict")
                )
            values = []
            for item in items:
                group = prepared(grouped([item])[0])._replace(rows=np.array([-1]))
                value = np.ravel(reading.convert(group))[0] if group.form.kind is kind else np.nan
                if not np.isfinite(value):
                    raise InputError(
                        f"Cannot predict at {quoted(item)}: write it as {name} is written, "
                        f"such as {quoted(example)}."
                    )
                values.append((item, float(value)))
            return values

        return read

    def _prepared(self, group: Group, first: int) -> Group:
        return _decoded_if(self.column.is_coded_date)(group._replace(rows=group.rows + first))


def preview(column: Column, told: Selection, count: int) -> list[str]:
    """A column's first cells, with the number that each is read as if that looks any different."""
    cells = [printable(cell, 16) for cell in column.sample[:count]]
    if not column.kind.is_value or all(re.fullmatch(r"-?\d*(\.\d\d?)?", cell) for cell in cells):
        return cells
    reader = ColumnReader(column, len(column.sample), told, lambda: "")
    reader.add(0, grouped(column.sample))
    try:
        values = reader.finish(*reader.decide(), len(cells)).tolist()
    except InputError:
        return [f"{cell}→?" for cell in cells]
    texts = [brief(value, 9) if value == value else "skipped" for value in values]
    return [
        cell if cell == text else f"{cell}→{text}" for cell, text in zip(cells, texts, strict=True)
    ]


def typed_values(text: str, name: str) -> list[tuple[str, float]]:
    """Plain numbers, parted by commas, semicolons or spaces."""
    return [(item, finite(item, f"Each of {name}")) for item in _split(text, name)]


def _split(text: str, name: str) -> list[str]:
    if ";" in text:
        return [item.strip() for item in text.split(";") if item.strip()]
    # Nobody writes a value as 000, nor parts some values with ", " and others with ",".
    if re.search(r"(?<![\d.])\d{1,3},0\d\d(?!\d)|\d,\d{3},? +\d{1,3},\d{3}(?!\d)", text):
        raise _unclear_list(text, name)
    return listed(text)


def _unclear_list(text: str, name: str) -> InputError:
    return InputError(
        f"In {name}, {quoted(text)} is ambiguous: a comma may part values or mark thousands. "
        "Write the values without thousands separators, such as 1000,2000 or 100;200."
    )


def _decoded_if(is_coded: bool) -> Callable[[Group], Group]:
    return decoded if is_coded else lambda group: group
