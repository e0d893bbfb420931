"""An axis laid on a row or a column of cells, with round ticks at even spaces."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from math import ceil, floor

from ...descent import Value
from ..axis import power_label, round_up, tick_label
from ..scene import Scale

AXIS_ROWS = 2  # under a plot: the axis, and its labels
CELL_ASPECT = 2  # a cell is twice as tall as it is wide
_NARROWEST_LABELS = 5  # columns, so that the plot does not shift when its labels change
_ROUND_STEPS = (1, 2, 2.5, 3, 4, 5, 10)
_WHOLE_STEPS = (1, 2, 3, 4, 5, 10)
_LARGEST_STEP = 1e307
_COLUMNS_A_TICK, _ROWS_A_TICK = 5, 1.7  # the search for a step starts from ticks so close
_STEPS_TRIED, _STEPS_COMPARED = 12, 4


@dataclass(frozen=True)
class Axis:
    """Its ticks are a whole number of cells apart, each in the middle of its cell."""

    low: float
    high: float
    cells: int
    ticks: tuple[tuple[int, str], ...]  # a cell, and its label
    step: float  # from one tick to the next, in data units
    cells_per_step: int

    def share(self, value: Value) -> Value:
        """From 0 at the low end to 1 at the high."""
        return (value - self.low) / (self.high - self.low)

    def value(self, share: Value) -> Value:
        return self.low + share * (self.high - self.low)

    @property
    def longest_label(self) -> int:
        return max((len(text) for _, text in self.ticks), default=0)

    @property
    def gutter(self) -> int:
        """The columns that it takes at the left, with its labels."""
        return max(_NARROWEST_LABELS, self.longest_label) + 1


@lru_cache(maxsize=64)
def axis_for(scale: Scale, cells: int, is_horizontal: bool) -> Axis:
    """Of the round steps whose labels have room, the one that wastes least of the view."""
    low, high = scale.limits

    def badness(axis: Axis) -> float:
        waste = (axis.high - axis.low) / (high - low)
        ticks_short_of_three = max(0, 3 - len(axis.ticks))
        return waste + 0.4 * ticks_short_of_three + 0.6 / max(1, len(axis.ticks))

    candidates = islice(_legible_axes(scale, cells, is_horizontal), _STEPS_COMPARED)
    without_ticks = Axis(low, high, cells, (), step=high - low, cells_per_step=1)
    return min(candidates, key=badness, default=without_ticks)


def equal_axis(scale: Scale, cells: int, vertical: Axis) -> Axis | None:
    """A horizontal axis on which a unit is as long as on the vertical one, if the scale fits."""
    low, high = scale.limits
    label = tick_label(high, vertical.step, size=max(abs(low), abs(high)))
    columns_per_step = CELL_ASPECT * vertical.cells_per_step
    steps_per_tick = ceil((len(label) + 3) / columns_per_step)
    step = steps_per_tick * vertical.step
    axis = _laid_out(scale, cells, step, steps_per_tick * columns_per_step)
    if axis.low <= low and high <= axis.high:
        return axis
    return None


def _legible_axes(scale: Scale, cells: int, is_horizontal: bool) -> Iterator[Axis]:
    """An axis for each round step whose labels would not touch, from the finest step up."""
    span = scale.limits[1] - scale.limits[0]
    cells_a_tick = _COLUMNS_A_TICK if is_horizontal else _ROWS_A_TICK
    for step in _round_steps(scale, finest=span / cells * cells_a_tick):
        cells_per_step = floor((cells - 1) / span * step)
        if cells_per_step < 1:
            continue
        axis = _laid_out(scale, cells, step, cells_per_step)
        cells_needed = axis.longest_label + 2 if is_horizontal else 2
        if cells_per_step >= cells_needed or len(axis.ticks) < 2:
            yield axis


def _round_steps(scale: Scale, finest: float) -> Iterator[float]:
    must_be_whole = scale.is_whole or scale.is_log
    choices = _WHOLE_STEPS if scale.is_log else _ROUND_STEPS
    step = max(finest, 1) if must_be_whole else finest
    for _ in range(_STEPS_TRIED):
        step = round_up(min(step, _LARGEST_STEP), choices)
        if step.is_integer() or not must_be_whole:
            yield step
        step *= 1.01  # just past this one, so that it rounds up to the next


@lru_cache(maxsize=256)
def _laid_out(scale: Scale, cells: int, step: float, cells_per_step: int) -> Axis:
    """Think of an endless row of cells in which cell 0 is centred on 0. The axis is part of it."""
    low, high = scale.limits
    cell_size = step / cells_per_step
    if scale.is_anchored:
        first_cell = round(low / cell_size)
    else:
        middle = low / 2 + high / 2  # halved first, as their sum may overflow
        first_cell = round(middle / cell_size - (cells - 1) / 2)
    last_cell = first_cell + cells - 1

    ticks = []
    first_tick = -(-first_cell // cells_per_step)  # rounded up, and exact for huge numbers too
    for number in range(first_tick, last_cell // cells_per_step + 1):
        if scale.is_log:
            label = power_label(number * step)
        else:
            label = tick_label(number * step, step, size=max(-low, high))
        ticks.append((number * cells_per_step - first_cell, label))
    axis_low = (first_cell - 0.5) * cell_size
    axis_high = (first_cell + cells - 0.5) * cell_size
    return Axis(axis_low, axis_high, cells, tuple(ticks), step, cells_per_step)
