"""Charts laid out on one figure, with their axes, titles and legends."""

import warnings
from io import BytesIO
from math import ceil
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ...formatting import quoted
from ..axis import padded, power_label
from ..scene import Chart, Cloud, Scale
from .bowl import draw_bowl
from .contents import FigureContents, Subplot
from .layers import draw_layers
from .signature import METADATA
from .style import COLOURS, letters_without_a_font, our_style

_SUBPLOT_WIDTH, _SUBPLOT_HEIGHT = 5.6, 4.3  # inches
_FILE_DPI, _NOTEBOOK_DPI = 160, 100
# Left, bottom, width and height: the corner that an L leaves free.
_INSET = (0.38, 0.22, 0.58, 0.46)


class ChartFigure(Figure):
    """A Matplotlib figure that a notebook can show even if pyplot has never been imported."""

    font_warning = ""  # for the user, if some of its letters cannot be drawn

    def savefig(self, *arguments: Any, **options: Any) -> None:
        # A dark style would save it on black, behind its dark text.
        if not options.get("transparent"):
            options.setdefault("facecolor", self.get_facecolor())
        super().savefig(*arguments, **options)

    def as_bytes(self, file_format: str, dpi: int = _FILE_DPI) -> bytes:
        image = BytesIO()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # `font_warning` says it once, not for each letter
            self.savefig(image, format=file_format, dpi=dpi, metadata=METADATA.get(file_format))
        return image.getvalue()

    def _repr_png_(self) -> bytes:
        return self.as_bytes("png", _NOTEBOOK_DPI)


def figure_of(contents: FigureContents, is_frame: bool = False) -> ChartFigure:
    """A frame of an animation has fixed margins and legends, so that nothing jumps."""
    count = len(contents.subplots)
    columns = 2 if count == 4 else min(count, 3)
    rows = ceil(count / columns)
    with our_style(), np.errstate(all="ignore"):
        figure = _empty_figure(rows, columns, is_frame)
        for number, subplot in enumerate(contents.subplots, start=1):
            if subplot.name == "bowl":
                axes = figure.add_subplot(rows, columns, number, projection="3d")
                draw_bowl(axes, subplot.chart)
            else:
                axes = figure.add_subplot(rows, columns, number)
                _draw_subplot(axes, subplot, contents.remark)
            _add_legend(axes, subplot, is_frame)
        # This visits every tick, too. Matplotlib makes them on first use, in the style of the time.
        texts = [text.get_text() for text in figure.findobj(Text)]
        if missing := letters_without_a_font("".join(texts)):
            figure.font_warning = (
                f"The figure's fonts lack the letters {quoted(missing)}, which show as boxes. "
                "Give it another title or other axis labels."
            )
    return figure


def _empty_figure(rows: int, columns: int, is_frame: bool) -> ChartFigure:
    size = _SUBPLOT_WIDTH * columns, _SUBPLOT_HEIGHT * rows
    if not is_frame:
        return ChartFigure(size, layout="constrained")
    figure = ChartFigure(size)
    figure.subplots_adjust(
        left=0.17 / columns,
        right=1 - 0.04 / columns,
        bottom=0.13 / rows,
        top=1 - 0.1 / rows,
        wspace=0.28,
        hspace=0.35,
    )
    return figure


def _draw_subplot(axes: Any, subplot: Subplot, remark: str) -> None:
    name, chart = subplot
    _set_axes(axes, chart)
    is_by_step = name == "cost" and chart.x.label == "step"
    axes.set_xlabel("iteration" if is_by_step else chart.x.label)
    axes.set_ylabel(chart.y.label)
    if chart.has_equal_axes:
        axes.set_aspect("equal")
    if name != "surface":
        axes.grid(color="0.92")
        axes.set_axisbelow(True)
    if name == "fit":
        axes.set_title(f"{chart.title} ({remark})", fontsize=11)
        draw_layers(axes, chart.layers, main_label=chart.headlines[0])
    else:
        axes.set_title(chart.title.removeprefix("Slices · "), fontsize=11)
        draw_layers(axes, chart.layers)
    if chart.closer_look:
        _draw_inset(axes.inset_axes(_INSET), chart.closer_look)


def _draw_inset(axes: Any, chart: Chart) -> None:
    _set_axes(axes, chart)
    axes.set_title(f"A closer look: {chart.y.label}, log scale", fontsize=8.5)
    axes.tick_params(labelsize=8)
    draw_layers(axes, chart.layers)


def _set_axes(axes: Any, chart: Chart) -> None:
    axes.set_xlim(padded(*chart.x.limits, 0.02))
    bottom, top = padded(*chart.y.limits, 0.02)
    axes.set_ylim(chart.y.limits[0] if chart.y.is_anchored else bottom, top)
    _set_ticks(axes.xaxis, chart.x)
    _set_ticks(axes.yaxis, chart.y)


def _set_ticks(axis: Any, scale: Scale) -> None:
    is_whole = scale.is_log or scale.is_whole
    axis.set_major_locator(MaxNLocator(6, integer=is_whole, steps=[1, 2, 5, 10]))
    if scale.is_log:
        axis.set_major_formatter(FuncFormatter(lambda power, _: power_label(power)))


def _add_legend(axes: Any, subplot: Subplot, is_frame: bool) -> None:
    """The headline and the notes join it, as entries with no symbol."""
    name, chart = subplot
    notes = list(chart.notes)
    if chart.headlines and name not in ("fit", "bowl"):  # the fit's is the label of its line
        headline = chart.headlines[1 if name == "surface" else 0]  # its fullest is too wide
        notes.insert(0, (headline, chart.ink))
    handles, labels = axes.get_legend_handles_labels()
    for text, ink in notes:
        handles += axes.plot([], [], " ", color=COLOURS[ink])
        labels.append(text)
    if handles:
        place = _legend_place(subplot, is_frame)
        axes.legend(handles, labels, loc=place, fontsize=8.5, framealpha=0.85, edgecolor="0.85")


def _legend_place(subplot: Subplot, is_frame: bool) -> str:
    for layer in subplot.chart.layers:
        # "best" cannot see a cloud that is drawn as an image, but its slope leaves a corner free.
        if isinstance(layer, Cloud):
            return "upper left" if layer.data.bowl.best_slope > 0 else "upper right"
    if subplot.name == "bowl":
        return "upper left"
    if subplot.chart.closer_look or is_frame:
        return "upper right"
    return "best"
