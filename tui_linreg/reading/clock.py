"""Times with no date → numbers. 10:30 is 10.5, which holds for hours and for minutes alike."""

import re
from math import nan

import numpy as np

from ..descent import Floats
from ..errors import InputError
from ..formatting import quoted

CLOCK = re.compile(
    r"(\d{1,4}):([0-5]\d(?:\.\d+)?)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m)?", re.ASCII | re.IGNORECASE
)


def hour_of_day(hour: int, half: str) -> int:
    """On a 24-hour clock, given "am", "pm" or neither."""
    return hour % 12 + 12 * (half.lower() == "pm") if half else hour


class ClockColumn:
    def __init__(self, name: str) -> None:
        self.name = name
        self._batches: list[Floats] = []
        self._examples: dict[bool, str] = {}  # by whether the first field is surely hours

    def add(self, cells: list[str]) -> None:
        self._batches.append(np.array([*map(self._read, cells)]))

    def finish(self) -> tuple[Floats, str, list[str]]:
        """The values, the column's name on an axis, and notes on what was decided."""
        if len(self._examples) > 1:
            raise InputError(
                f"Column {quoted(self.name)} is ambiguous: beside {quoted(self._examples[True])}, "
                f"{quoted(self._examples[False])} may start with hours or with minutes. "
                "Write every time in the same form."
            )
        values = np.concatenate(self._batches)
        notes = [f"In {self.name}, a time counts in its first unit: 10:30 is 10.5."]
        known = np.isfinite(values)
        gaps = np.diff(values[known], prepend=values[known][:1])
        # A log only moves forward, and by little, even where its clock starts again.
        if (gaps < 0).any() and (values[known] < 24).all() and (gaps % 24 < 6).all():
            values[known] += 24 * np.cumsum(gaps < 0)
            notes.append(f"{self.name} passes midnight, so it counts on from 24.")
        unit = "decimal hours" if True in self._examples else "decimal"  # 10.05 is not 10:05
        return values, f"{self.name} ({unit})", notes

    def _read(self, cell: str) -> float:
        match = CLOCK.fullmatch(cell.strip())
        if not match:
            return nan
        first, second, third, half = match.groups("")
        self._examples.setdefault(bool(third or half), cell)
        return hour_of_day(int(first), half) + float(second) / 60 + float(third or 0) / 3600
