"""Everything that plotext draws, behind the checks that it needs and a cache.

plotext aborts the process, uncatchably, on NaN or on a line that ends far outside its axes.
So lines reach it only through `stroke`, which clips them first.
"""

from functools import lru_cache

import numpy as np
import plotext
from numpy.typing import NDArray

from ..descent import Floats

Glyphs = NDArray[np.uint32]  # a grid of code points
Ticks = tuple[tuple[float, str], ...]
BLANK = ord(" ")
DOTS_ACROSS, DOTS_DOWN = 2, 4  # in a braille cell
_FAR = 1e150  # in widths of the chart; differences of such numbers stay finite

plotext.terminal.limit(False, False)


@lru_cache(maxsize=32)
def frame(width: int, height: int, x_ticks: Ticks, y_ticks: Ticks) -> Glyphs:
    """A left and a lower axis with their labels. Ticks are placed from 0 to 1."""
    figure = plotext.figure
    figure.clear()
    figure.plot_size(width, height)
    figure.axes(False, axis="x", side="upper").axes(False, axis="y", side="right")
    for axis, ticks in (("x", x_ticks), ("y", y_ticks)):
        ruler = figure.ruler(axis).lim(0, 1).alignment(lim="edge")
        ruler.ticks([min(max(at, 1e-3), 1 - 1e-3) for at, _ in ticks], [text for _, text in ticks])
    glyphs = _built(width, height)
    _prepare_bare.cache_clear()
    return glyphs


def stroke(width: int, height: int, x: Floats, y: Floats, marker: str) -> Glyphs:
    """The line through these points, in a view from 0 to 1 each way. NaN makes a gap."""
    return _stroked(width, height, x.tobytes() + y.tobytes(), marker)


@lru_cache(maxsize=64)
def _stroked(width: int, height: int, coordinates: bytes, marker: str) -> Glyphs:
    dots = np.array([width * DOTS_ACROSS, height * DOTS_DOWN])
    points, joined = _clipped(np.frombuffer(coordinates).reshape(2, -1).T)
    points = np.minimum((points * dots).astype(np.int64), dots - 1)
    # On whole dots, most of a long curve repeats itself, and most frames repeat the last.
    moves = np.ones(len(points), np.bool_)
    moves[1:] = (points[1:] != points[:-1]).any(axis=1)
    return _rasterized(width, height, points[moves].tobytes(), joined[moves].tobytes(), marker)


def _clipped(points: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """The parts of a line inside the unit square, and whether each point joins the one before."""
    if points.size and points.min() >= 0 and points.max() <= 1:  # false for NaN too
        return points, np.arange(len(points)) > 0
    points = np.clip(points, -_FAR, _FAR)
    start, delta = points[:-1], np.diff(points, axis=0)
    delta[delta == 0] = 1e-300
    with np.errstate(all="ignore"):  # Liang–Barsky: where each segment crosses each edge
        low, high = -start / delta, (1 - start) / delta
    enters = np.maximum(np.minimum(low, high).max(axis=1), 0)
    leaves = np.minimum(np.maximum(low, high).min(axis=1), 1)
    seen = enters <= leaves  # false for NaN
    shares = np.stack([enters[seen], leaves[seen]], axis=1)[:, :, None]
    ends = start[seen, None] + shares * delta[seen, None]
    return np.clip(ends.reshape(-1, 2), 0, 1), np.arange(2 * len(ends)) % 2 == 1


@lru_cache(maxsize=128)
def _rasterized(width: int, height: int, points: bytes, joined: bytes, marker: str) -> Glyphs:
    glyphs = np.full((height, width), BLANK, np.uint32)
    dots = np.frombuffer(points, np.int64).reshape(-1, 2)
    if not len(dots):
        return glyphs
    # plotext's time grows with its canvas, so give it only the cells that the line spans.
    cell = np.array([DOTS_ACROSS, DOTS_DOWN])
    (left, bottom), (right, top) = dots.min(axis=0) // cell, dots.max(axis=0) // cell + 1
    columns, rows = int(right - left), int(top - bottom)
    x, y = (((dots + 0.5) / cell - (left, bottom)) / (columns, rows)).T.tolist()
    figure = plotext.figure
    _prepare_bare()
    figure.clear.data()
    figure.plot_size(columns, rows)
    signal = figure.signal(x, y, marker=marker)
    for index, joins in enumerate(joined):
        if joins:
            signal.line(index)
    figure.draw(signal)
    glyphs[height - top : height - bottom, left:right] = _built(columns, rows)
    return glyphs


@lru_cache(maxsize=1)
def _prepare_bare() -> None:
    """Set plotext's one global figure up as a canvas with no axes, unless it still is."""
    plotext.figure.clear()
    plotext.figure.axes(False)
    for axis in "xy":
        plotext.figure.ruler(axis).lim(0, 1).frequency(0).alignment(lim="edge")


def _built(width: int, height: int) -> Glyphs:
    text = plotext.figure.build().string(colorless=True).replace("\n", "")
    return np.frombuffer(text.encode("utf-32-le"), "<u4").reshape(height, width)
