"""Each kind of layer, drawn on a canvas."""

from functools import lru_cache
from math import atan2, hypot, isfinite, pi
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ...descent import predict
from ...engine.dataset import Dataset
from ..clipping import last_in_view
from ..density import counts
from ..scene import BANDS, Arrow, Bands, Cloud, Ink, Layer, Marks, Path, Residuals, Rule, Zone
from .axes import Axis
from .canvas import ACROSS, BLANK, DOWN, HALF_BLOCK, Canvas

FEW_POINTS = 60  # few enough to draw large, and over the line
_MANY_POINTS = 2000  # enough for their density to be worth showing
_ARROWS = "→↗↑↖←↙↓↘"
_ARROW_CELLS = 6


class _Scatter(NamedTuple):
    axes: tuple[Axis, Axis]
    bits: NDArray[np.uint8]
    is_crowded: NDArray[np.bool_]


_scatters: WeakKeyDictionary[Dataset, _Scatter] = WeakKeyDictionary()


def draw_layers(canvas: Canvas, layers: list[Layer], can_shade: bool) -> None:
    # Later racers tend to have the larger α, and their zig-zags would hide the rest.
    racers = [layer for layer in layers if isinstance(layer, Path) and layer.head.isdigit()]
    for layer in [
        *(one for one in layers if not any(one is racer for racer in racers)),
        *racers[::-1],
    ]:
        match layer:
            case Bands():
                _bands(canvas, layer, can_shade)
            case Zone():
                _zone(canvas, layer)
            case Rule():
                _rule(canvas, layer)
            case Residuals():
                _residuals(canvas, layer)
            case Cloud() if layer.data.count > FEW_POINTS:
                _cloud(canvas, layer.data)
            case Path():
                _path(canvas, layer)
            case Arrow():
                _arrow(canvas, layer)
    for layer in layers:  # what no line may hide
        match layer:
            case Cloud() if layer.data.count <= FEW_POINTS:
                _cloud(canvas, layer.data)
            case Marks():
                for x, y in zip(
                    *map(np.ndarray.tolist, canvas.place(layer.x, layer.y)), strict=True
                ):
                    canvas.mark(x, y, layer.glyph, layer.ink)
            case Path() if layer.head:
                _head(canvas, layer)
    for layer in layers:  # words, wherever there is room left
        match layer:
            case Bands():
                _band_labels(canvas, layer)
            case Zone():
                middle = int(
                    np.clip(canvas.x_axis.share(np.array(layer.limits)), 0, 1).mean()
                    * canvas.columns
                )
                rows = (*range(canvas.rows // 2, canvas.rows), *range(canvas.rows // 2))
                canvas.label([(row, middle) for row in rows], f" {layer.label} ", layer.ink)


def _path(canvas: Canvas, path: Path) -> None:
    x, y = canvas.place(path.x, path.y)
    canvas.stroke(x, y, path.ink, "*" if path.is_main else ".", path.is_dashed)
    if path.stops:
        x, y = x[: path.stops], y[: path.stops]
        gaps = np.hypot(np.diff(x) * canvas.columns, np.diff(y) * canvas.rows * 2)
        is_apart = ~(np.append(gaps, np.inf) < 2.5) | (np.append(0, gaps) >= 2.5)
        is_apart[-1] &= len(gaps) == 0 or not gaps[-1] < 2.5
        for place in zip(x[is_apart].tolist(), y[is_apart].tolist(), strict=True):
            canvas.mark(*place, "•", path.ink)


def _head(canvas: Canvas, path: Path) -> None:
    x, y = canvas.place(path.x, path.y)
    place = last_in_view(x, y) if path.head.isalnum() else (float(x[-1]), float(y[-1]))
    cell = place and canvas.cell_of(*place)
    if place and cell:
        row, column = cell
        while (
            path.head.isalnum() and column > 0 and chr(canvas.glyphs[row, column]) in "123456abcy"
        ):
            column -= 1  # racers that end together stand side by side
        canvas.mark((column + 0.5) / canvas.columns, place[1], path.head, path.ink)


def _arrow(canvas: Canvas, arrow: Arrow) -> None:
    x, y = canvas.place(arrow.x, arrow.y)
    size = hypot(arrow.dx, arrow.dy)
    if not (size and isfinite(size) and canvas.cell_of(x, y)):
        return
    dx = arrow.dx / size / (canvas.x_axis.high - canvas.x_axis.low)
    dy = arrow.dy / size / (canvas.y_axis.high - canvas.y_axis.low)
    right, up = dx * canvas.columns, dy * canvas.rows * 2  # a cell is twice as tall as it is wide
    length = hypot(right, up) / _ARROW_CELLS
    if length and isfinite(length):
        tip = x + dx / length, y + dy / length
        canvas.stroke(np.array([x, tip[0]]), np.array([y, tip[1]]), arrow.ink, ".")
        canvas.mark(*tip, _ARROWS[round(atan2(up, right) / (pi / 4)) % 8], arrow.ink)


def _rule(canvas: Canvas, rule: Rule) -> None:
    x, y = canvas.place(rule.at, rule.at)
    if cell := canvas.cell_of(*((x, 0.5) if rule.is_upright else (0.5, y))):
        where = (slice(None), cell[1]) if rule.is_upright else cell[0]
        canvas.fill(where, glyph_of(rule), rule.ink)
        canvas.taken[where] = rule.is_upright


def _zone(canvas: Canvas, zone: Zone) -> None:
    left, right = (
        round(min(max(canvas.x_axis.share(x), 0), 1) * canvas.columns) for x in zone.limits
    )
    rows, columns = np.indices(canvas.glyphs.shape)
    is_hatched = (left <= columns) & (columns < right) & ((columns + 2 * rows) % 4 == 0)
    canvas.fill(is_hatched, glyph_of(zone), zone.ink)


def glyph_of(layer: Layer) -> str:
    """What stands for a layer in a legend."""
    match layer:
        case Path():
            return layer.head or ("╌" if layer.is_dashed else "━")
        case Marks():
            return layer.glyph
        case Rule():
            return "┊" if layer.is_upright else "╌" if layer.ink is Ink.GOOD else "┄"
        case Zone():
            return "×" if layer.ink is Ink.BAD else "·"
    return "→"


def _scatter(canvas: Canvas, data: Dataset) -> _Scatter:
    axes, known = (canvas.x_axis, canvas.y_axis), _scatters.get(data)
    if known and known.axes == axes:
        return known
    columns, rows = canvas.columns * ACROSS, canvas.rows * DOWN
    is_crowded = np.ones(canvas.glyphs.shape, np.bool_)
    if data.count <= FEW_POINTS:  # the four dots around each
        x, y = canvas.place(data.x, data.y)
        seen = (x >= 0) & (x <= 1) & (y >= 0) & (y <= 1)
        across = (x[seen, None] * columns + [-0.5, 0.5, -0.5, 0.5]).clip(0, columns - 1).ravel()
        up = (y[seen, None] * rows + [-0.5, -0.5, 0.5, 0.5]).clip(0, rows - 1).ravel()
        bits = canvas.bits(across.astype(np.int64), up.astype(np.int64))
    else:
        x_range, y_range = ((axis.low, axis.high) for axis in axes)
        found = counts(data, x_range, y_range, columns, rows)
        bits = canvas.bits(*found.nonzero()[::-1])
        if data.count > _MANY_POINTS:
            totals = found.reshape(canvas.rows, DOWN, -1, ACROSS).sum(axis=(1, 3))[::-1]
            is_crowded = totals > totals.max() / 8
    _scatters[data] = _Scatter(axes, bits, is_crowded)
    return _scatters[data]


def _cloud(canvas: Canvas, data: Dataset) -> None:
    scatter = _scatter(canvas, data)
    if canvas.plain and data.count <= FEW_POINTS:
        for x, y in zip(*canvas.place(data.x, data.y), strict=True):
            canvas.mark(x, y, "●", Ink.POINT)
        return
    canvas.overlay(scatter.bits * scatter.is_crowded, Ink.POINT, "o")
    canvas.overlay(scatter.bits * ~scatter.is_crowded, Ink.SPARSE, "·")


def _residuals(canvas: Canvas, layer: Residuals) -> None:
    """Join the line to each point or, where they are many, to the farthest in each column."""
    if layer.data.count <= FEW_POINTS:
        x, y = layer.data.x, layer.data.y
        heights = np.stack([y, predict(x, layer.slope, layer.intercept), y + np.nan], axis=1)
        canvas.stroke(*canvas.place(x.repeat(3), heights.ravel()), Ink.BAD, ":")
        return
    occupied = _scatter(canvas, layer.data).bits > 0
    x = canvas.x_axis.value((np.arange(canvas.columns) + 0.5) / canvas.columns)
    line_row = (1 - canvas.y_axis.share(predict(x, layer.slope, layer.intercept))) * canvas.rows
    row = np.arange(canvas.rows)[:, None] + 0.5
    point_above = np.logical_or.accumulate(occupied, axis=0)
    point_below = np.logical_or.accumulate(occupied[::-1], axis=0)[::-1]
    canvas.fill((point_above & (row < line_row)) | (point_below & (row > line_row)), "┊", Ink.BAD)


def _bands(canvas: Canvas, bands: Bands, can_shade: bool) -> None:
    """Filled, in half blocks. Where the terminal cannot shade, they are outlines."""
    drawn = _drawn_bands(bands, canvas.x_axis, canvas.y_axis, canvas.plain, can_shade)
    canvas.glyphs[:], canvas.inks[:], canvas.shades[:] = drawn.glyphs, drawn.inks, drawn.shades


@lru_cache(maxsize=8)
def _drawn_bands(bands: Bands, x_axis: Axis, y_axis: Axis, plain: bool, can_shade: bool) -> Canvas:
    canvas = Canvas(x_axis, y_axis, plain)
    if not can_shade:
        for level in bands.levels[::2]:  # those that get labels
            canvas.stroke(*canvas.place(*bands.outline(level)), Ink.FAINT, ".")
        return canvas
    x = x_axis.value((np.arange(canvas.columns) + 0.5) / canvas.columns)
    y = y_axis.value(1 - (np.arange(2 * canvas.rows)[:, None] + 0.5) / (2 * canvas.rows))
    shades = BANDS - np.searchsorted(bands.levels, bands.depth(x, y))
    upper, lower = shades[0::2], shades[1::2]
    canvas.shades[:] = lower
    if not plain:
        canvas.glyphs[:] = np.where(upper == lower, BLANK, HALF_BLOCK)
        canvas.inks[:] = len(Ink) + upper
    return canvas


def _band_labels(canvas: Canvas, bands: Bands) -> None:
    for text, cells in _label_places(bands, canvas.x_axis, canvas.y_axis):
        canvas.label(cells, text, Ink.TEXT)


@lru_cache(maxsize=8)
def _label_places(bands: Bands, x_axis: Axis, y_axis: Axis) -> list[tuple[str, Any]]:
    canvas, places = Canvas(x_axis, y_axis, plain=False), []
    for level, text in list(zip(bands.levels, bands.labels, strict=True))[:6:2]:
        x, y = canvas.place(*bands.outline(level))
        # From each contour's far end, where they lie furthest apart, and then on around it.
        order = np.roll(np.arange(len(x)), -56)[::6]
        places.append((text, [cell for n in order if (cell := canvas.cell_of(x[n], y[n]))]))
    return places
