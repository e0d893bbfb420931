"""Which of a loop's numbers could be parameters, and the stretches over which they run unbroken."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ..descent import Floats
from ..engine.dataset import Indices
from .record import RecordedLoop
from .signs import Signs

_MOST_CANDIDATES = 8
_FIRST = 30  # rows that are enough to tell numbers apart


@dataclass(frozen=True, eq=False)
class Stretch:
    """One run of a loop; or several, if each went on from where the last had stopped."""

    loop: RecordedLoop
    start: int  # the row that it was entered on
    end: int  # one past its last row

    @cached_property
    def entries(self) -> Indices:
        entries = self.loop.entries
        return entries[(self.start <= entries) & (entries < self.end)]

    @cached_property
    def rows(self) -> Indices:
        """Its start, and the row after each pass."""
        is_kept = np.ones(self.end - self.start, bool)
        is_kept[self.entries[1:] - self.start] = False
        return self.start + np.flatnonzero(is_kept)

    @property
    def passes(self) -> int:
        return len(self.rows) - 1

    @cached_property
    def clocks(self) -> Floats:
        return self.loop.clocks[self.rows]

    @cached_property
    def series(self) -> dict[str, Floats]:
        """Each number, at the start and after each pass."""
        return {name: values[self.rows] for name, values in self.loop.series.items()}

    @cached_property
    def histories(self) -> dict[str, Floats]:
        """Lists that it filled with about an item for each pass."""
        filled = self.loop.histories_at(self.end - 1)
        return {
            name: values
            for name, values in filled.items()
            if 0 <= len(values) - self.passes + 1 <= 2
        }

    @cached_property
    def snapshot(self) -> dict[str, Any]:
        """The full look that was taken as it began. Empty if there was no time for one."""
        found = self.loop.snapshots.get(self.start, {})
        return found if "numbers" in found else {}

    @cached_property
    def columns(self) -> dict[str, Floats]:
        """As they were when it began, or at the last full look before that."""
        looks = [row for row, one in self.loop.snapshots.items() if "numbers" in one]
        row = max(row for row in looks if row <= self.start and row in self.loop.entries)
        return self.loop.columns_at(row) | self.loop.columns_at(self.start)

    @property
    def columns_outside(self) -> dict[str, Floats]:
        """All that the program had as it began, mentioned by the loop or not."""
        outside = self.loop.columns_at(self.start, "outside")
        # Each name begins with the function that it is in.
        return {name.partition(":")[2]: column for name, column in outside.items()}

    @cached_property
    def constants(self) -> dict[str, float]:
        numbers = self.snapshot.get("numbers", {})
        return {name: value for name, value in numbers.items() if name not in self.loop.series}

    @cached_property
    def signs(self) -> Signs:
        return Signs(self.loop, self.start, self.series, list(self.histories.values()))

    def overlaps(self, other: "Stretch") -> bool:
        return bool(self.clocks[0] <= other.clocks[-1] and other.clocks[0] <= self.clocks[-1])


def carried_names(loop: RecordedLoop) -> list[str]:
    """The numbers that each pass takes over from the one before. Parameters are among them."""
    moving = []
    still = []
    twins = []
    seen = set()
    for name, values in loop.series.items():
        if loop.is_temporary(name) or not np.isfinite(values[0]) or _is_a_counter(loop, values):
            continue
        if name in loop.totals and len(loop.entries) > 1:  # a sum inside some other loop
            continue
        if (values == values[0]).all():
            if name in loop.trainable or any(
                one.is_worked_out for one in loop.lines_that_set(name)
            ):
                still.append(name)
        elif (key := values[:_FIRST].tobytes()) not in seen:
            seen.add(key)
            moving.append(name)
        else:  # usually another name for the same thing, but a fault can make m and b equal
            twins.append(name)
    return (moving + twins + still)[:_MOST_CANDIDATES]


def leaves_others_out(loop: RecordedLoop, names: tuple[str, ...]) -> bool:
    """Whether one of these is in a vector with more numbers that move, as with several features."""
    vectors = {re.sub(r"\[\d\]$", "", name) for name in names if re.search(r"\[\d\]$", name)}
    for name, values in loop.series.items():
        is_a_neighbour = name not in names and re.sub(r"\[\d\]$", "", name) in vectors
        if is_a_neighbour and (values[:_FIRST] != values[0]).any():
            return True
    return False


def stretches_of(loop: RecordedLoop, names: tuple[str, ...]) -> Iterator[Stretch]:
    """A new one begins wherever the loop is entered with these numbers changed."""
    later = loop.entries[1:]
    is_fresh = np.zeros(len(later), bool)
    for name in names:
        values = loop.series.get(name)
        if values is None:  # it is kept in a list, so each run of the loop has its own
            is_fresh[:] = True
        else:
            before, after = values[later - 1], values[later]
            is_fresh |= (before != after) & ~(np.isnan(before) & np.isnan(after))
    for start, end in pairwise([0, *later[is_fresh].tolist(), len(loop.clocks)]):
        if (stretch := Stretch(loop, start, end)).passes > 0:
            yield stretch


def _is_a_counter(loop: RecordedLoop, values: Floats) -> bool:
    first_run = values[: loop.entries[1]] if len(loop.entries) > 1 else values
    return len(first_run) > 2 and bool((np.diff(first_run[:_FIRST]) == 1).all())
