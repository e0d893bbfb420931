"""The points, and the line at the selected step."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ..dataset import Dataset
from ..formatting import equation
from ..session import Session
from .axis import Axis, linear_axis, padded
from .canvas import AXIS_ROWS, Canvas, gutter, plain_text
from .picture import Ink, Picture, spread
from .view import View, too_small

FEW_POINTS = 60  # few enough to draw large, and over the line
_MANY_POINTS = 2000  # enough for their density to be worth showing
_ROOM_FOR_DISCS = 12  # rows; in fewer, half blocks place the points twice as finely
_GRID = 1024  # finer than any terminal


class _Cloud:
    """The points on a fine grid, so that no resize has to visit every row again."""

    def __init__(self, data: Dataset) -> None:
        self.x_range = padded(float(data.x.min()), float(data.x.max()), 0.04)
        low, high = float(data.y.min()), float(data.y.max())
        # Show the starting line y = 0 too, if that costs little of the view.
        reach = (high - low) / 2
        low, high = 0.0 if 0 < low < reach else low, 0.0 if 0 < -high < reach else high
        self.y_range = padded(low, high, 0.06)
        across = (Axis(*self.x_range).share(data.x) * _GRID).astype(np.int32).clip(0, _GRID - 1)
        up = (Axis(*self.y_range).share(data.y) * _GRID).astype(np.int32).clip(0, _GRID - 1)
        spots = up * _GRID + across
        counts = np.bincount(spots) if len(spots) > _GRID * 16 else None
        spots = spots if counts is None else np.flatnonzero(counts).astype(np.int32)
        self._counts = None if counts is None else counts[spots].astype(np.float64)
        self._up, self._across = np.divmod(spots, _GRID)
        self._last: _Scatter | None = None

    def scatter(self, rows: int, columns: int) -> "_Scatter":
        if self._last is None or self._last.occupied.shape != (rows, columns):
            half_row = 2 * rows - 1 - self._up * 2 * rows // _GRID
            cells = half_row * columns + self._across * columns // _GRID
            counts = np.bincount(cells, self._counts, 2 * rows * columns).reshape(rows, 2, columns)
            upper, lower, total = counts[:, 0] > 0, counts[:, 1] > 0, counts.sum(axis=1)
            self._last = _Scatter(total > 0, total > max(1, total.max() / 3), upper + 2 * lower)
        return self._last


class _Scatter(NamedTuple):
    occupied: NDArray[np.bool_]
    crowded: NDArray[np.bool_]
    halves: NDArray[np.int64]  # 1 for a point in the upper half of a cell, plus 2 for the lower


_clouds: WeakKeyDictionary[Dataset, _Cloud] = WeakKeyDictionary()


def fit_chart(session: Session, view: View, width: int, height: int) -> Picture:
    data, run, state = session.data, session.run, session.run.state(session.step)
    cloud = _clouds.get(data) or _clouds.setdefault(data, _Cloud(data))
    y_axis = linear_axis(*cloud.y_range, height - 1 - AXIS_ROWS, across=False)
    if not Canvas.fits(width, height - 1, y_axis):
        return too_small("Fit")
    x_axis = linear_axis(*cloud.x_range, width - gutter(y_axis), across=True)
    canvas = Canvas(width, height - 1, x_axis, y_axis, view.plain)
    scatter, few = cloud.scatter(canvas.rows, canvas.columns), len(data.x) <= FEW_POINTS

    ends = np.array(cloud.x_range)
    exact_slope, exact_intercept = run.problem.raw.minimum
    with np.errstate(all="ignore"):
        exact, heights = exact_slope * ends + exact_intercept, state.slope * ends + state.intercept
        if abs(heights - exact).max() > (y_axis.high - y_axis.low) / canvas.rows:
            canvas.line(ends, exact, Ink.FAINT)  # any closer, it would only blur the moving line
    if view.residuals:
        _draw_residuals(canvas, scatter.occupied, state.slope, state.intercept)
    if not few:
        canvas.fill(scatter.occupied, "•", Ink.POINT)
    if len(data.x) > _MANY_POINTS:
        canvas.fill(scatter.crowded, "●", Ink.POINT)
    ink = (
        Ink.BAD
        if session.settings.learning_rate > run.problem.curvature.max_stable_rate
        else Ink.LINE
    )
    canvas.line(ends, heights, ink, main=True)
    if few and canvas.rows < _ROOM_FOR_DISCS and not view.plain:
        for halves, glyph in enumerate("▀▄█", 1):
            canvas.fill(scatter.halves == halves, glyph, Ink.POINT)
    elif few:
        canvas.fill(scatter.occupied, "●", Ink.POINT)
    if heights.min() > y_axis.high:
        canvas.caption([0], False, [(" ▲ line above the view", ink)])
    elif heights.max() < y_axis.low:
        canvas.caption([canvas.rows - 1], True, [("▼ line below the view ", ink)])

    legend = plain_text(f"━ {equation(state.slope, state.intercept)}", view.plain)
    top = spread((data.y_name, Ink.MUTED), ((legend, ink),), width)
    return Picture("Fit", [top, *canvas.lines()], data.x_name)


def _draw_residuals(
    canvas: Canvas, occupied: NDArray[np.bool_], slope: float, intercept: float
) -> None:
    """In each column that has points, join the line to the farthest of them."""
    x = canvas.x_axis.value((np.arange(canvas.columns) + 0.5) / canvas.columns)
    with np.errstate(all="ignore"):
        line_row = (1 - canvas.y_axis.share(slope * x + intercept)) * canvas.rows
    row = np.arange(canvas.rows)[:, None] + 0.5
    point_above = np.logical_or.accumulate(occupied, axis=0)
    point_below = np.logical_or.accumulate(occupied[::-1], axis=0)[::-1]
    canvas.fill((point_above & (row < line_row)) | (point_below & (row > line_row)), "┊", Ink.BAD)
