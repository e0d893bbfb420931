"""A chart's layers, drawn on a canvas in three passes: lines, then glyphs, then words."""

from collections import defaultdict
from math import atan2, hypot, isfinite, pi

import numpy as np

from ...descent import predict
from ..clipping import last_in_view
from ..scene import (
    Arrow,
    Cloud,
    Contours,
    Ink,
    Layer,
    Markers,
    Path,
    ReferenceLine,
    Residuals,
    Squares,
    Zone,
)
from ..squares import square_outlines
from .axes import CELL_ASPECT
from .canvas import Canvas
from .points import FEW_POINTS, draw_points, draw_residuals
from .shading import draw_contours, label_contours

_ARROWHEADS = "→↗↑↖←↙↓↘"
_ARROW_LENGTH = 6  # columns
_LETTER_SPACING = 2  # columns, which leaves one for a comma
_ROOM_FOR_A_STEP = 2.5  # columns; dots for steps that are closer would only thicken the line
_SPARE_WORK = 8000  # dots, or half a frame of plotext's time, for a chart's lines to share


def draw_layers(canvas: Canvas, layers: list[Layer], can_shade: bool) -> None:
    # On the surface a path may be cut short anew in every frame, so no cache could keep up.
    if not any(isinstance(layer, Contours) for layer in layers):
        paths = [layer for layer in layers if isinstance(layer, Path)]
        canvas.spare_work = _SPARE_WORK / max(1, len(paths))

    # Later racers tend to have the larger α, and their zig-zags would hide the rest.
    racers = [layer for layer in reversed(layers) if isinstance(layer, Path) and layer.is_racer]
    racers.sort(key=lambda racer: racer.is_main)  # on the fit, the one that is followed goes on top
    others = [layer for layer in layers if not _is_racer(layer)]
    for layer in [*others, *racers]:
        _draw_lines(canvas, layer, can_shade)
    for layer in layers:
        _draw_glyphs(canvas, layer)
    _draw_letters(canvas, layers)
    for layer in layers:
        _draw_words(canvas, layer)


def glyph_of(layer: Layer) -> str:
    """What stands for a layer in a legend."""
    match layer:
        case Path() if layer.head:
            return layer.head
        case Path():
            return "╌" if layer.is_dashed else "━"
        case Markers():
            return layer.glyph
        case ReferenceLine() if layer.is_vertical:
            return "┊"
        case ReferenceLine():
            return "╌" if layer.ink is Ink.GOOD else "┄"
    return "→"


def _is_racer(layer: Layer) -> bool:
    return isinstance(layer, Path) and layer.is_racer


def _draw_lines(canvas: Canvas, layer: Layer, can_shade: bool) -> None:
    match layer:
        case Contours():
            draw_contours(canvas, layer, can_shade)
        case Zone():
            _hatch(canvas, layer)
        case ReferenceLine():
            _reference_line(canvas, layer)
        case Residuals():
            draw_residuals(canvas, layer)
        case Squares():
            _squares(canvas, layer)
        case Cloud() if layer.data.count > FEW_POINTS:
            draw_points(canvas, layer.data)
        case Path():
            _path(canvas, layer)
        case Arrow():
            _arrow(canvas, layer)


def _draw_glyphs(canvas: Canvas, layer: Layer) -> None:
    """What no line may hide."""
    match layer:
        case Cloud() if layer.data.count <= FEW_POINTS:
            draw_points(canvas, layer.data)
        case Markers():
            across, up = canvas.place(layer.x, layer.y)
            for x, y in zip(across.tolist(), up.tolist(), strict=True):
                canvas.mark(canvas.cell_of(x, y), layer.glyph, layer.ink)
        case Path() if layer.head and not layer.is_lettered:
            end = canvas.place(float(layer.x[-1]), float(layer.y[-1]))
            canvas.mark(canvas.cell_of(*end), layer.head, layer.ink)


def _draw_words(canvas: Canvas, layer: Layer) -> None:
    """Wherever there is room left."""
    match layer:
        case Contours():
            label_contours(canvas, layer)
        case Zone():
            left, right = _edges(canvas, layer)
            middle = int((left + right) / 2)
            halfway = canvas.rows // 2
            rows = [*range(halfway, canvas.rows), *range(halfway)]
            canvas.label([(row, middle) for row in rows], f" {layer.label} ", layer.ink)


def _path(canvas: Canvas, path: Path) -> None:
    x, y = canvas.place(path.x, path.y)
    plain_glyph = "*" if path.is_main else "."
    if path.shows_through:
        canvas.lasting_stroke(x, y, path.ink, plain_glyph)
    else:
        canvas.stroke(x, y, path.ink, plain_glyph, path.is_dashed)
    if not path.marked_steps:
        return
    x, y = x[: path.marked_steps], y[: path.marked_steps]
    hops = np.hypot(np.diff(x) * canvas.columns, np.diff(y) * canvas.rows * CELL_ASPECT)
    is_short = hops < _ROOM_FOR_A_STEP
    # A step is marked unless the hops on both sides of it are short. An end has only one hop.
    is_crowded = np.append(True, is_short) & np.append(is_short, len(hops) > 0)
    for place in zip(x[~is_crowded].tolist(), y[~is_crowded].tolist(), strict=True):
        canvas.mark(canvas.cell_of(*place), "•", path.ink)


def _squares(canvas: Canvas, squares: Squares) -> None:
    data = squares.data
    x, y = canvas.place(data.x, data.y)
    on_line = canvas.y_axis.share(predict(data.x, squares.slope, squares.intercept))
    width_per_height = canvas.rows * CELL_ASPECT / canvas.columns
    canvas.lasting_stroke(*square_outlines(x, y, on_line, width_per_height), Ink.BAD, ":")


def _draw_letters(canvas: Canvas, layers: list[Layer]) -> None:
    """At the end of each path that has one. Those that end together make a list: 1,2,3."""
    ends_by_row: dict[int, list[tuple[int, str, Ink]]] = defaultdict(list)
    for layer in layers:
        if isinstance(layer, Path) and layer.is_lettered:
            place = last_in_view(*canvas.place(layer.x, layer.y))
            if place and (cell := canvas.cell_of(*place)):
                row, column = cell
                if not layer.is_main and canvas.shows(cell, "●"):
                    column += 1  # an old path must not hide where the run is now
                ends_by_row[row].append((column, layer.head, layer.ink))

    for row, ends in ends_by_row.items():
        ends.sort()
        columns = _spaced_out([column for column, _, _ in ends])
        for column, (_, letter, ink) in zip(columns, ends, strict=True):
            if column < canvas.columns:
                canvas.mark((row, column), letter, ink)
                if column - _LETTER_SPACING in columns:
                    canvas.mark((row, column - 1), ",", Ink.MUTED)


def _spaced_out(columns: list[int]) -> list[int]:
    """Move each of these sorted columns left of the next, and then back from the left edge."""
    spaced = list(columns)
    for index in reversed(range(len(spaced) - 1)):
        spaced[index] = min(spaced[index], spaced[index + 1] - _LETTER_SPACING)
    return [max(column, index * _LETTER_SPACING) for index, column in enumerate(spaced)]


def _arrow(canvas: Canvas, arrow: Arrow) -> None:
    x, y = canvas.place(arrow.x, arrow.y)
    size = hypot(arrow.dx, arrow.dy)
    if not (size and isfinite(size) and canvas.cell_of(x, y)):
        return
    dx = arrow.dx / size / (canvas.x_axis.high - canvas.x_axis.low)
    dy = arrow.dy / size / (canvas.y_axis.high - canvas.y_axis.low)
    # The same direction as the eye sees it, with both parts in widths of a column.
    right = dx * canvas.columns
    up = dy * canvas.rows * CELL_ASPECT
    times_too_long = hypot(right, up) / _ARROW_LENGTH
    if not (times_too_long and isfinite(times_too_long)):
        return
    tip_x = x + dx / times_too_long
    tip_y = y + dy / times_too_long
    canvas.stroke(np.array([x, tip_x]), np.array([y, tip_y]), arrow.ink, ".")
    eighths_of_a_turn = round(atan2(up, right) / (pi / 4))
    canvas.mark(canvas.cell_of(tip_x, tip_y), _ARROWHEADS[eighths_of_a_turn % 8], arrow.ink)


def _reference_line(canvas: Canvas, line: ReferenceLine) -> None:
    if line.is_vertical:
        if cell := canvas.cell_of(canvas.x_axis.share(line.at), 0.5):
            column = np.s_[:, cell[1]]
            canvas.fill(column, glyph_of(line), line.ink)
            canvas.taken[column] = True
    elif cell := canvas.cell_of(0.5, canvas.y_axis.share(line.at)):
        row = np.s_[cell[0], :]
        canvas.fill(row, glyph_of(line), line.ink)


def _hatch(canvas: Canvas, zone: Zone) -> None:
    left, right = _edges(canvas, zone)
    rows, columns = np.indices(canvas.glyphs.shape)
    is_within = (round(left) <= columns) & (columns < round(right))
    is_on_pattern = (columns + 2 * rows) % 4 == 0
    canvas.fill(is_within & is_on_pattern, "×" if zone.ink is Ink.BAD else "·", zone.ink)


def _edges(canvas: Canvas, zone: Zone) -> tuple[float, float]:
    """In columns from the left."""
    left, right = canvas.x_axis.share(np.array(zone.limits)).clip(0, 1) * canvas.columns
    return float(left), float(right)
