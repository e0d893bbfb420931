"""The data's points and their residuals, drawn on a canvas."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ...descent import Floats, predict
from ...engine.dataset import Dataset
from ..clipping import is_in_view
from ..density import count_points
from ..scene import Ink, Residuals
from .axes import Axis
from .canvas import Canvas
from .plotting import DOTS_ACROSS, DOTS_DOWN, Braille

FEW_POINTS = 60  # few enough to draw large, and over the line
_MOST_FOR_PLOTEXT = 500  # about 10 ms of its time; more are a dense cloud
_MANY_POINTS = 2000  # enough for their density to be worth showing
_SPARSE_SHARE = 1 / 8  # a cell with no more than this share of the fullest one's points is dim


class _DrawnCloud(NamedTuple):
    view: tuple[Axis, Axis, bool]  # the axes that it was drawn for, and whether plain
    bright: Braille
    dim: Braille


_clouds: WeakKeyDictionary[Dataset, _DrawnCloud] = WeakKeyDictionary()


def draw_points(canvas: Canvas, data: Dataset) -> None:
    cloud = _cloud(canvas, data)
    canvas.overlay(cloud.bright, Ink.POINT, "o")
    if data.count > _MANY_POINTS:
        canvas.overlay(cloud.dim, Ink.SPARSE, "·")


def draw_residuals(canvas: Canvas, residuals: Residuals) -> None:
    """Join the line to each point or, where they are many, to the farthest in each column."""
    data = residuals.data
    if data.count > FEW_POINTS:
        _shade_residuals(canvas, residuals)
        return
    fitted = predict(data.x, residuals.slope, residuals.intercept)
    gaps = np.full(data.count, np.nan)
    heights = np.column_stack([data.y, fitted, gaps]).ravel()
    canvas.lasting_stroke(*canvas.place(data.x.repeat(3), heights), Ink.BAD, ":")


def _shade_residuals(canvas: Canvas, residuals: Residuals) -> None:
    cloud = _cloud(canvas, residuals.data)
    has_point = (cloud.bright | cloud.dim) > 0
    has_point_above = np.logical_or.accumulate(has_point, axis=0)
    has_point_below = np.logical_or.accumulate(has_point[::-1], axis=0)[::-1]

    x = canvas.x_axis.value((np.arange(canvas.columns) + 0.5) / canvas.columns)
    fitted = predict(x, residuals.slope, residuals.intercept)
    row_of_line = (1 - canvas.y_axis.share(fitted)) * canvas.rows
    row = np.arange(canvas.rows)[:, None] + 0.5
    is_between = (has_point_above & (row < row_of_line)) | (has_point_below & (row > row_of_line))
    canvas.fill(is_between, "┊", Ink.BAD)


def _cloud(canvas: Canvas, data: Dataset) -> _DrawnCloud:
    """The points stand still while a run plays, so they are drawn again only if the axes move."""
    view = canvas.x_axis, canvas.y_axis, canvas.plain
    if data not in _clouds or _clouds[data].view != view:
        if data.count <= _MOST_FOR_PLOTEXT:
            bright = _each_point(canvas, data)
            dim = np.zeros_like(bright)
        else:
            bright, dim = _dense_cloud(canvas, data)
        _clouds[data] = _DrawnCloud(view, bright, dim)
    return _clouds[data]


def _each_point(canvas: Canvas, data: Dataset) -> Braille:
    x, y = canvas.place(data.x, data.y)
    places = np.array([x, y])[:, is_in_view(x, y)]
    if data.count <= FEW_POINTS and not canvas.plain:
        places = _enlarged(places, canvas.dot_grid.width, canvas.dot_grid.height)
    return canvas.dot_grid.points(canvas.dot_grid.dots_at(places))


def _enlarged(places: Floats, width: int, height: int) -> Floats:
    """The four dots around each place."""
    x = places[0, :, None] + np.array([-0.5, 0.5, -0.5, 0.5]) / width
    y = places[1, :, None] + np.array([-0.5, -0.5, 0.5, 0.5]) / height
    return np.array([x.ravel(), y.ravel()])


def _dense_cloud(canvas: Canvas, data: Dataset) -> tuple[Braille, Braille]:
    """A dot wherever there is any point, so that no outlier is lost: the bright, and the dim."""
    grid = canvas.dot_grid
    x_range = canvas.x_axis.low, canvas.x_axis.high
    y_range = canvas.y_axis.low, canvas.y_axis.high
    in_each_dot = count_points(data, x_range, y_range, grid.width, grid.height)
    up, across = in_each_dot.nonzero()
    braille = grid.dense(np.array([across, up]))
    if data.count <= _MANY_POINTS:
        return braille, np.zeros_like(braille)
    by_cell = in_each_dot[::-1].reshape(grid.rows, DOTS_DOWN, grid.columns, DOTS_ACROSS)
    in_each_cell = by_cell.sum(axis=(1, 3))
    is_crowded = in_each_cell > _SPARSE_SHARE * in_each_cell.max()
    return np.where(is_crowded, braille, 0), np.where(is_crowded, 0, braille)
