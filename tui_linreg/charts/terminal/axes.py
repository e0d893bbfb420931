"""An axis laid on a row or a column of cells, and the frame that plotext draws from two."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil, floor

import numpy as np
import plotext
from numpy.typing import NDArray

from ...descent import Value
from ..axis import power_label, round_up, tick_label
from ..scene import Scale

Glyphs = NDArray[np.uint32]  # a grid of code points
AXIS_ROWS = 2
_MIN_LABEL = 5  # so that the plot does not shift when its labels change
_ROUND = (1, 2, 2.5, 3, 4, 5, 10)

plotext.terminal.limit(False, False)


@dataclass(frozen=True)
class Axis:
    """Its ticks are a whole number of cells apart, each in the middle of its cell."""

    low: float
    high: float
    cells: int
    ticks: tuple[tuple[int, str], ...]  # a cell, and its label
    step: float
    cells_per_step: int

    def share(self, value: Value) -> Value:
        """From 0 at the low end to 1 at the high."""
        return (value - self.low) / (self.high - self.low)

    def value(self, share: Value) -> Value:
        return self.low + share * (self.high - self.low)

    @property
    def gutter(self) -> int:
        """The columns that it takes at the left, with its labels."""
        return max([_MIN_LABEL, *(len(text) for _, text in self.ticks)]) + 1


@lru_cache(maxsize=64)
def axis_for(scale: Scale, cells: int, is_across: bool) -> Axis:
    """Of the round steps whose labels have room, the one that wastes least of the view."""
    span, found = scale.limits[1] - scale.limits[0], []
    is_whole = scale.is_whole or scale.is_log
    step = max(span / cells * (5 if is_across else 1.7), is_whole)
    for _ in range(12):
        steps = (1, 2, 3, 4, 5, 10) if scale.is_log else _ROUND
        step = round_up(min(step, 1e307), steps)
        apart = floor((cells - 1) / span * step)
        if apart >= 1 and not (is_whole and step % 1):
            axis = laid_out(scale, cells, step, apart)
            longest = max((len(text) for _, text in axis.ticks), default=0)
            if apart >= (longest + 2 if is_across else 2) or len(axis.ticks) < 2:
                waste = (axis.high - axis.low) / span
                found.append(
                    (
                        waste + 0.4 * max(0, 3 - len(axis.ticks)) + 0.6 / max(1, len(axis.ticks)),
                        axis,
                    )
                )
        if len(found) > 3:
            break
        step *= 1.01
    if not found:
        return Axis(*scale.limits, cells, (), step, 1)
    return min(found, key=lambda pair: pair[0])[1]


@lru_cache(maxsize=256)
def laid_out(scale: Scale, cells: int, step: float, apart: int) -> Axis:
    (low, high), cell = scale.limits, step / apart
    first = (
        round(low / cell)
        if scale.from_low
        else round((low / 2 + high / 2) / cell - (cells - 1) / 2)
    )
    size = max(-low, high)
    ticks = tuple(
        (
            n * apart - first,
            power_label(n * step) if scale.is_log else tick_label(n * step, step, size),
        )
        for n in range(-(-first // apart), (first + cells - 1) // apart + 1)
    )
    return Axis((first - 0.5) * cell, (first + cells - 0.5) * cell, cells, ticks, step, apart)


def equal_axis(scale: Scale, cells: int, upright: Axis) -> Axis | None:
    """An axis across on which a unit is as long as on the upright one. A cell is 1 by 2."""
    label = len(tick_label(scale.limits[1], upright.step, max(map(abs, scale.limits)))) + 3
    times = ceil(label / (2 * upright.cells_per_step))
    axis = laid_out(scale, cells, times * upright.step, times * 2 * upright.cells_per_step)
    return axis if axis.low <= scale.limits[0] and scale.limits[1] <= axis.high else None


@lru_cache(maxsize=32)
def frame(x: Axis, y: Axis) -> Glyphs:
    """A left and a lower axis with their labels. plotext has one global figure, so one thread."""
    width, height, figure = x.cells + y.gutter, y.cells + AXIS_ROWS, plotext.figure
    figure.clear()
    figure.plot_size(width, height)
    figure.axes(False, axis="x", side="upper").axes(False, axis="y", side="right")
    for name, axis, pad in (("x", x, 0), ("y", y, y.gutter - 1)):
        ticks = axis.ticks or ((0, "·"),)  # plotext fails on a blank label
        ruler = figure.ruler(name).lim(0, axis.cells).alignment(lim="edge")
        ruler.ticks([cell + 0.5 for cell, _ in ticks], [text.rjust(pad) for _, text in ticks])
    text = figure.build().string(colorless=True).replace("\n", "")
    return np.frombuffer(text.encode("utf-32-le"), "<u4").reshape(height, width)
