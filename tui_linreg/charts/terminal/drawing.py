"""Charts → a picture of a given size, and a cell of that picture → a place on a chart."""

from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from ..axis import padded
from ..scene import Arrow, Chart, Ink, Markers, Path, ReferenceLine, Scale
from .axes import AXIS_ROWS, Axis, axis_for, equal_axis
from .canvas import Canvas, plain_text
from .layers import draw_layers, glyph_of
from .picture import Line, Picture, flow, shortened, spread, width_of

_WIDE_ENOUGH_FOR_TWO = 76  # columns
_WIDE_ENOUGH_FOR_DETAILS = 90
_BETWEEN_CHARTS = 2
_EDGE_MARGINS = 8  # columns of a box's lower edge that neither the legend nor the x label can use
_FEWEST_ROWS, _FEWEST_COLUMNS = 2, 4
_MOST_WIDENINGS = 8


class Look(NamedTuple):
    """What the terminal can show."""

    plain: bool = False
    can_shade: bool = True


class PlotArea(NamedTuple):
    """Where a chart's plot lies in a picture."""

    left: int
    top: int
    x: Axis
    y: Axis

    def holds(self, column: int, row: int) -> bool:
        return 0 <= column - self.left < self.x.cells and 0 <= row - self.top < self.y.cells

    def place(self, column: float, row: float) -> tuple[float, float]:
        """The middle of a cell, in data units."""
        across = (column - self.left + 0.5) / self.x.cells
        down = (row - self.top + 0.5) / self.y.cells
        return self.x.value(across), self.y.value(1 - down)


Drawing = tuple[Picture, list[PlotArea]]


def draw(charts: list[Chart], width: int, height: int, look: Look) -> Drawing:
    """One chart, or a pair."""
    with np.errstate(all="ignore"):  # a diverging run overflows, and is clipped
        if len(charts) == 1:
            return _with_closer_look(charts[0], width, height, look)
        first, second = charts
        # Charts with the same x go one above the other, so that they can be read together.
        if width >= _WIDE_ENOUGH_FOR_TWO and first.x != second.x:
            lines, areas = _side_by_side(first, second, width, height, look)
        else:
            lines, areas = _stacked(first, second, width, height, look)
    shared_title = first.title.rpartition(" · ")[0]
    return Picture(shared_title, lines), areas


def unboxed_lines(picture: Picture, width: int) -> list[Line]:
    """For a picture that has no box to carry its legend and x label: a last line has them."""
    room = max(0, width - width_of(picture.legend))
    x_label = ((shortened(picture.footer, room), Ink.MUTED),)
    return [*picture.lines, (*picture.legend, *spread(("", Ink.MUTED), x_label, room))]


def _with_closer_look(chart: Chart, width: int, height: int, look: Look) -> Drawing:
    """Beside it, if it has one and there is room."""
    if chart.closer_look is None or width < _WIDE_ENOUGH_FOR_TWO:
        return _single(chart, width, height, look)
    lines, areas = _side_by_side(chart, chart.closer_look, width, height, look)
    return Picture(f"{chart.title}, and a closer look on a log scale", lines), areas


def _side_by_side(
    first: Chart, second: Chart, width: int, height: int, look: Look
) -> tuple[list[Line], list[PlotArea]]:
    half = (width - _BETWEEN_CHARTS) // 2
    offset = half + _BETWEEN_CHARTS
    left, left_areas = _single(first, half, height - 1, look)
    right, right_areas = _single(second, half, height - 1, look)
    lines: list[Line] = []
    pairs = zip(unboxed_lines(left, half), unboxed_lines(right, half), strict=False)
    for left_line, right_line in pairs:
        padding = " " * (offset - width_of(left_line))
        lines.append((*left_line, (padding, Ink.TEXT), *right_line))
    moved = [area._replace(left=area.left + offset) for area in right_areas]
    return lines, left_areas + moved


def _stacked(
    first: Chart, second: Chart, width: int, height: int, look: Look
) -> tuple[list[Line], list[PlotArea]]:
    half = height // 2
    upper, upper_areas = _single(first, width, half - 1, look)
    lower, lower_areas = _single(second, width, half - 1, look)
    moved = [area._replace(top=area.top + half) for area in lower_areas]
    return unboxed_lines(upper, width) + unboxed_lines(lower, width), upper_areas + moved


def _single(chart: Chart, width: int, height: int, look: Look) -> Drawing:
    """The legend goes on the box's lower edge or above the plot, so that it can hide no curve."""
    entries = _legend_entries(chart, look.plain, width >= _WIDE_ENOUGH_FOR_DETAILS)
    legend_rows = flow(entries, width, "  ")
    room_on_edge = max(0, width - cell_len(chart.x.label) - _EDGE_MARGINS)
    above = [_top_line(chart, width, look.plain)]
    on_edge: list[Line] = [((plain_text(text, look.plain), ink),) for text, ink in chart.notes]
    if len(legend_rows) == 1 and width_of(legend_rows[0]) <= room_on_edge:
        on_edge += entries
    else:
        above += legend_rows[: height // 4]

    axes = _axes(chart, width, height - len(above) - AXIS_ROWS)
    if axes is None:
        return Picture(chart.title, [(("too small to draw", Ink.MUTED),)]), []
    x_axis, y_axis = axes
    canvas = Canvas(x_axis, y_axis, look.plain)
    draw_layers(canvas, chart.layers, look.can_shade)
    edge = _as_many_as_fit(on_edge, room_on_edge)
    picture = Picture(chart.title, above + canvas.lines(), chart.x.label, edge)
    return picture, [PlotArea(y_axis.gutter, len(above), x_axis, y_axis)]


def _as_many_as_fit(entries: list[Line], width: int) -> Line:
    if not entries:
        return ()
    line = flow(entries, width, "  ")[0]
    if width_of(line) <= width:
        return line
    text, ink = line[0]
    return ((shortened(text, width), ink),)


def _top_line(chart: Chart, width: int, plain: bool) -> Line:
    """The y label, and at the right a headline."""
    headline = ((_headline(chart, width, plain), chart.ink),)
    return spread((chart.y.label, Ink.MUTED), headline, width)


def _headline(chart: Chart, width: int, plain: bool) -> str:
    """The fullest one that leaves room for the y label. A number is shown whole or not at all."""
    texts = [plain_text(f"{chart.glyph} {text}".lstrip(), plain) for text in chart.headlines]
    for text in texts:
        if cell_len(text) <= width - cell_len(chart.y.label) - 2:
            return text
    if texts and cell_len(texts[-1]) <= width:
        return texts[-1]
    return ""


def _legend_entries(chart: Chart, plain: bool, with_details: bool) -> list[Line]:
    entries: list[Line] = []
    for layer in chart.layers:
        if not (isinstance(layer, Path | Markers | Arrow | ReferenceLine) and layer.label):
            continue
        text = f"{plain_text(glyph_of(layer), plain)} {layer.label}"
        # A racer's detail is its outcome, which would come mid-run and move the axes.
        if with_details and isinstance(layer, Path) and layer.detail and not layer.is_racer:
            text += f" {layer.detail}"
        entries.append(((text, layer.ink),))
    return entries


def _axes(chart: Chart, width: int, rows: int) -> tuple[Axis, Axis] | None:
    """The x axis and the y axis, unless there is no room for them."""
    if rows < _FEWEST_ROWS:
        return None
    y_scale = chart.y
    for _ in range(_MOST_WIDENINGS):
        y_axis = axis_for(y_scale, rows, is_horizontal=False)
        columns = width - y_axis.gutter
        if columns < _FEWEST_COLUMNS:
            return None
        if not chart.has_equal_axes:
            return axis_for(chart.x, columns, is_horizontal=True), y_axis
        if x_axis := equal_axis(chart.x, columns, y_axis):
            return x_axis, y_axis
        # The pane is too narrow for all of x at this scale, so zoom out and try again.
        y_scale = Scale(padded(*y_scale.limits, 0.15), y_scale.label)
    return None
