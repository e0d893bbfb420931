"""Charts → a picture of a given size, and a cell of that picture → a place on a chart."""

from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from ..axis import padded
from ..scene import Arrow, Chart, Ink, Marks, Path, Rule, Scale
from .axes import AXIS_ROWS, Axis, axis_for, equal_axis
from .canvas import Canvas, plain_text
from .layers import draw_layers, glyph_of
from .picture import Line, Picture, flow, shortened, spread, width_of

_SIDE_BY_SIDE = 76  # columns
_ROOMY = 90


class Look(NamedTuple):
    plain: bool = False
    can_shade: bool = True


class Panel(NamedTuple):
    """Where a chart's plot lies in a picture."""

    left: int
    top: int
    x: Axis
    y: Axis

    def holds(self, column: int, row: int) -> bool:
        return 0 <= column - self.left < self.x.cells and 0 <= row - self.top < self.y.cells

    def place(self, column: float, row: float) -> tuple[float, float]:
        """The middle of a cell, in data units."""
        across, down = (
            (column - self.left + 0.5) / self.x.cells,
            (row - self.top + 0.5) / self.y.cells,
        )
        return self.x.value(across), self.y.value(1 - down)


def draw(charts: list[Chart], width: int, height: int, look: Look) -> tuple[Picture, list[Panel]]:
    with np.errstate(all="ignore"):
        if len(charts) == 1:
            return _single(charts[0], width, height, look)
        is_wide = width >= _SIDE_BY_SIDE and charts[0].x != charts[1].x
        size = ((width - 2) // 2, height) if is_wide else (width, height // 2)
        drawn = [_single(chart, size[0], size[1] - 1, look) for chart in charts]
    blocks, panels = [], []
    for number, (picture, placed) in enumerate(drawn):
        blocks.append([*picture.lines, last_line(picture, size[0])])
        left, top = (number * (size[0] + 2), 0) if is_wide else (0, number * size[1])
        panels += [panel._replace(left=panel.left + left, top=panel.top + top) for panel in placed]
    lines = blocks[0] + blocks[1]
    if is_wide:
        lines = [
            (*left, (" " * (size[0] + 2 - width_of(left)), Ink.TEXT), *right)
            for left, right in zip(*blocks, strict=False)
        ]
    return Picture(charts[0].title.rpartition(" · ")[0], lines), panels


def last_line(picture: Picture, width: int) -> Line:
    """The legend and the x label, for a picture that has no box to carry them."""
    room = max(0, width - width_of(picture.legend))
    return (
        *picture.legend,
        *spread(("", Ink.MUTED), ((shortened(picture.footer, room), Ink.MUTED),), room),
    )


def _single(chart: Chart, width: int, height: int, look: Look) -> tuple[Picture, list[Panel]]:
    """No word is written over a plot, so that none can hide a curve."""
    entries = _legend(chart, look.plain, is_roomy=width >= _ROOMY)
    notes = [((plain_text(text, look.plain), ink),) for text, ink in chart.notes]
    room = max(0, width - cell_len(chart.x.label) - 8)
    rows = flow(entries, width, "  ")
    is_on_edge = len(rows) == 1 and width_of(rows[0]) <= room
    edge = [*flow([*notes, *entries * is_on_edge], room, "  "), ()][0]
    above = [_top_line(chart, width, look.plain), *([] if is_on_edge else rows[: height // 4])]
    axes = _axes(chart, width, height - len(above) - AXIS_ROWS)
    if axes is None:
        return Picture(chart.title, [(("too small to draw", Ink.MUTED),)]), []
    canvas = Canvas(*axes, look.plain)
    draw_layers(canvas, chart.layers, look.can_shade)
    legend = edge if width_of(edge) <= room else ((shortened(edge[0][0], room), edge[0][1]),)
    picture = Picture(chart.title, [*above, *canvas.lines()], chart.x.label, legend if edge else ())
    return picture, [Panel(axes[1].gutter, len(above), *axes)]


def _top_line(chart: Chart, width: int, plain: bool) -> Line:
    """A number is shown whole or not at all."""
    texts = [plain_text(f"{chart.glyph} {text}", plain) for text in chart.headlines]
    room = width - min(cell_len(chart.y.label) + 2, width // 2)
    text = next((text for text in texts if cell_len(text) <= room), texts[-1] if texts else "")
    return spread(
        (chart.y.label, Ink.MUTED), ((text * (cell_len(text) <= width), chart.ink),), width
    )


def _legend(chart: Chart, plain: bool, is_roomy: bool) -> list[Line]:
    entries: list[Line] = []
    for layer in chart.layers:
        if isinstance(layer, Path | Marks | Arrow | Rule) and layer.label:
            # A racer's outcome would come mid-run, and move the axes.
            has_detail = is_roomy and isinstance(layer, Path) and not layer.head.isdigit()
            detail = getattr(layer, "detail", "") * has_detail
            text = f"{plain_text(glyph_of(layer), plain)} {layer.label} {detail}".rstrip()
            entries.append(((text, layer.ink),))
    return entries


def _axes(chart: Chart, width: int, rows: int) -> tuple[Axis, Axis] | None:
    scale = chart.y
    for _ in range(8):
        if rows < 2:
            break
        y_axis = axis_for(scale, rows, False)
        columns = width - y_axis.gutter
        if columns < 4:
            break
        if not chart.has_equal_axes:
            return axis_for(chart.x, columns, True), y_axis
        if x_axis := equal_axis(chart.x, columns, y_axis):
            return x_axis, y_axis
        scale = Scale(padded(*scale.limits, 0.15), scale.label)  # the pane is tall and narrow
    return None
