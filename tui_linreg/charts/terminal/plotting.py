"""Everything that plotext draws: the axes with their labels, and points and lines in braille.

plotext aborts the whole process on NaN, or on a line that ends far outside its axes. So it is
given only dots that are in view, on a canvas that is made to fit them.

It has one global figure, so only one thread may draw.
"""

from functools import lru_cache
from math import floor
from typing import NamedTuple

import numpy as np
import plotext
from numpy.typing import NDArray

from .axes import AXIS_ROWS, Axis

Glyphs = NDArray[np.uint32]  # a grid of code points
Braille = NDArray[np.uint8]  # a grid of cells, with a bit for each dot that is lit
BLANK = ord(" ")
EMPTY_BRAILLE = 0x2800  # adding a cell's bits to this gives its code point
DOTS_ACROSS, DOTS_DOWN = 2, 4  # in one cell

plotext.terminal.limit(False, False)  # our sizes are those of a pane, not of the terminal


class Dot(NamedTuple):
    """In dots from the lower left corner of a cell, whose first dot has its middle at 0.5, 0.5."""

    x: float
    y: float
    is_joined: bool  # by a line, to the dot before it


class Patch(NamedTuple):
    """A rectangle of cells, and the column and row of its lower left one."""

    left: int
    bottom: int
    braille: Braille


@lru_cache(maxsize=32)
def draw_frame(x_axis: Axis, y_axis: Axis) -> Glyphs:
    """A left and a lower axis with their labels, around an empty plot."""
    figure = plotext.figure
    figure.clear()
    _remove_the_axes.cache_clear()
    figure.axes(False, axis="x", side="upper")
    figure.axes(False, axis="y", side="right")
    _set_ticks("x", x_axis, label_width=0)
    _set_ticks("y", y_axis, label_width=y_axis.gutter - 1)
    return _build(x_axis.cells + y_axis.gutter, y_axis.cells + AXIS_ROWS)


def draw_dots(dots: list[Dot]) -> Patch:
    """The dots, and the lines between those that are joined."""
    # plotext's time grows with its canvas, so give it only the cells that the dots span.
    left = floor(min(dot.x for dot in dots)) // DOTS_ACROSS
    bottom = floor(min(dot.y for dot in dots)) // DOTS_DOWN
    columns = floor(max(dot.x for dot in dots)) // DOTS_ACROSS - left + 1
    rows = floor(max(dot.y for dot in dots)) // DOTS_DOWN - bottom + 1
    # From 0 to 1 across that canvas.
    x = [(dot.x / DOTS_ACROSS - left) / columns for dot in dots]
    y = [(dot.y / DOTS_DOWN - bottom) / rows for dot in dots]

    figure = plotext.figure
    _remove_the_axes()
    figure.clear.data()
    signal = figure.signal(x, y, marker="braille")
    for number, dot in enumerate(dots):
        if dot.is_joined:
            signal.line(number)
    figure.draw(signal)
    glyphs = _build(columns, rows)
    braille = np.where(glyphs == BLANK, EMPTY_BRAILLE, glyphs) - EMPTY_BRAILLE
    return Patch(left, bottom, braille.astype(np.uint8))


def _set_ticks(name: str, axis: Axis, label_width: int) -> None:
    ticks = axis.ticks or ((0, "·"),)  # plotext fails on a blank label
    middles = [cell + 0.5 for cell, _ in ticks]
    labels = [text.rjust(label_width) for _, text in ticks]
    plotext.figure.ruler(name).lim(0, axis.cells).alignment(lim="edge").ticks(middles, labels)


@lru_cache(maxsize=1)
def _remove_the_axes() -> None:
    """Make the figure a bare canvas. That is slow, so the cache skips it if it still is one."""
    plotext.figure.clear()
    plotext.figure.axes(False)
    for name in "xy":
        plotext.figure.ruler(name).lim(0, 1).alignment(lim="edge").frequency(0)


def _build(columns: int, rows: int) -> Glyphs:
    plotext.figure.plot_size(columns, rows)
    text = plotext.figure.build().string(colorless=True).replace("\n", "")
    return np.frombuffer(text.encode("utf-32-le"), "<u4").reshape(rows, columns)
