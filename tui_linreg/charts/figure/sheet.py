"""Panels laid out on one figure, with their axes, titles and legends."""

from math import ceil
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ..axis import padded, power_label
from ..paper import Panels
from ..scene import Chart, Cloud, Scale
from .layers import COLOURS, draw_bowl, draw_layers

_PANEL_INCHES = 5.6, 4.3
_CJK = ("Noto Sans CJK JP", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Hiragino Sans")


def figure_of(panels: Panels, remark: str, is_frame: bool = False) -> Figure:
    """A frame of an animation has fixed margins and legends, so that nothing jumps."""
    installed = {font.name for font in fontManager.ttflist}
    style: Any = {
        "text.parse_math": False,  # a user's $ and _ are not maths
        "text.usetex": False,
        "font.family": ["DejaVu Sans", *(name for name in _CJK if name in installed)],
        "font.size": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    rows = ceil(len(panels) / columns)
    size = _PANEL_INCHES[0] * columns, _PANEL_INCHES[1] * rows
    with matplotlib.rc_context(style), np.errstate(all="ignore"):
        figure = Figure(size, layout=None if is_frame else "constrained", facecolor="white")
        if is_frame:
            margins = 0.17 / columns, 0.13 / rows, 1 - 0.04 / columns, 1 - 0.1 / rows
            figure.subplots_adjust(*margins, wspace=0.28, hspace=0.35)
        for number, (name, chart) in enumerate(panels, 1):
            if name == "bowl":
                axes = figure.add_subplot(rows, columns, number, projection="3d")
                draw_bowl(axes, chart)
                axes.set(title="Cost bowl", xlabel=chart.x.label, ylabel=chart.y.label)
            else:
                axes = figure.add_subplot(rows, columns, number)
                _panel(axes, name, chart, remark)
            _legend(axes, chart, name, is_frame)
    return figure


def _panel(axes: Any, name: str, chart: Chart, remark: str) -> None:
    x_limits, y_limits = (padded(*scale.limits, 0.02) for scale in (chart.x, chart.y))
    axes.set(xlim=x_limits, ylim=y_limits, xlabel=chart.x.label, ylabel=chart.y.label)
    if chart.x.label == "step":
        axes.set_xlabel("iteration")
    for axis, scale in ((axes.xaxis, chart.x), (axes.yaxis, chart.y)):
        _ticks(axis, scale)
    if chart.has_equal_axes:
        axes.set_aspect("equal")
    if name != "surface":
        axes.grid(color="0.92")
        axes.set_axisbelow(True)
    title = chart.title.removesuffix(" · linear").removeprefix("Slices · ")
    axes.set_title(f"{title} ({remark})" if name == "fit" and remark else title, fontsize=11)
    draw_layers(axes, chart, labels_the_line=name == "fit")


def _ticks(axis: Any, scale: Scale) -> None:
    is_whole = scale.is_log or scale.is_whole
    axis.set_major_locator(MaxNLocator(6, integer=is_whole, steps=[1, 2, 5, 10]))
    if scale.is_log:
        axis.set_major_formatter(FuncFormatter(lambda power, _: power_label(power)))
    else:
        axis.get_major_formatter().set_useMathText(False)


def _legend(axes: Any, chart: Chart, name: str, is_frame: bool) -> None:
    handles, labels = axes.get_legend_handles_labels()
    said = chart.headlines[:1] if name != "fit" else ()
    for text, ink in (*((text, chart.ink) for text in said), *chart.notes):
        handles.append(axes.plot([], [], " ", color=COLOURS[ink])[0])
        labels.append(text)
    if handles:
        place = "upper right" if is_frame or name == "surface" else "best"
        # "best" cannot see a cloud that is drawn as an image, but its slope leaves a corner free.
        rises = any(isinstance(one, Cloud) and one.data.bowl.best_slope > 0 for one in chart.layers)
        if name in ("fit", "bowl"):
            place = "upper left" if rises or name == "bowl" else "upper right"
        axes.legend(handles, labels, loc=place, fontsize=8.5, framealpha=0.85, edgecolor="0.85")
