"""Each kind of layer, drawn on Matplotlib's axes."""

from math import dist, hypot, isfinite
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D

from ...descent import Floats, predict
from ...engine.dataset import Dataset
from ..clipping import is_in_view, last_in_view, segments_in_view
from ..density import count_points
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
from .style import COLOURS, MARKER_OF_GLYPH, dashes_of, label_of

_MOST_POINTS = 3000  # to draw one by one
_MOST_LARGE_POINTS = 200
_CLOUD_COLUMNS, _CLOUD_ROWS = 240, 180
_CONTOUR_SAMPLES = 160  # each way
_FARTHEST = 1000  # views away; Matplotlib may fail on a line that goes farther
_LONG_PATH = 100  # places; a longer one on the surface is drawn thinner
_ARROW_LENGTH = 0.12  # of the view
_LETTER_SIZE = 0.055  # of the view, with its circle
_ARROW_DASHES = {Ink.OTHER: ":", Ink.BAD: "--"}


def draw_layers(axes: Any, layers: list[Layer], main_label: str = "") -> None:
    """`main_label`, if given, names the main path in the legend."""
    for layer in layers:
        match layer:
            case Contours():
                _contours(axes, layer)
            case Cloud() if layer.data.count <= _MOST_POINTS:
                _points(axes, layer.data)
            case Cloud():
                _dense_cloud(axes, layer.data)
            case Residuals():
                _residuals(axes, layer)
            case Squares():
                axes.add_line(_SquaresLine(axes, layer))
            case Path() if layer.is_main and main_label:
                name = label_of(layer)
                _path(axes, layer, f"{name}, {main_label}" if name else main_label)
            case Path():
                _path(axes, layer, label_of(layer))
            case Markers():
                _markers(axes, layer)
            case Arrow():
                _arrow(axes, layer)
            case ReferenceLine():
                _reference_line(axes, layer)
            case Zone():
                _zone(axes, layer)
    _letters(axes, [layer for layer in layers if isinstance(layer, Path) and layer.is_lettered])


def _points(axes: Any, data: Dataset) -> None:
    size = 30 if data.count <= _MOST_LARGE_POINTS else 8
    label = f"{data.count:,} points"
    axes.scatter(data.x, data.y, size, COLOURS[Ink.POINT], linewidths=0, label=label, zorder=2)


def _dense_cloud(axes: Any, data: Dataset) -> None:
    """One dot for each place that has any point, so that no outlier is lost."""
    x_range, y_range = axes.get_xlim(), axes.get_ylim()
    counts = count_points(data, x_range, y_range, _CLOUD_COLUMNS, _CLOUD_ROWS)
    axes.imshow(
        np.where(counts > 0, np.log(counts), np.nan),
        ListedColormap(colormaps["Blues"](np.linspace(0.35, 0.95, 64))),
        aspect="auto",
        interpolation="none",
        origin="lower",
        extent=(*x_range, *y_range),
        zorder=2,
    )
    label = f"{data.count:,} points, darker where denser"
    axes.plot([], [], "s", color=COLOURS[Ink.POINT], label=label)


def _residuals(axes: Any, residuals: Residuals) -> None:
    x = residuals.data.x[:_MOST_POINTS]
    y = residuals.data.y[:_MOST_POINTS]
    fitted = predict(x, residuals.slope, residuals.intercept).clip(*axes.get_ylim())
    axes.vlines(x, y, fitted, color=COLOURS[Ink.MUTED], linewidth=0.7, label="residuals")


class _SquaresLine(Line2D):
    """It finds its corners as it is drawn, since the plot's shape is not settled before that."""

    def __init__(self, axes: Any, squares: Squares) -> None:
        super().__init__([], [], color=COLOURS[Ink.BAD], linewidth=0.8, label="squared errors")
        self.set_transform(axes.transAxes)
        self._plot = axes
        self._squares = squares

    def draw(self, renderer: Any) -> None:
        plot, squares, data = self._plot, self._squares, self._squares.data
        fitted = predict(data.x, squares.slope, squares.intercept)
        x, y = plot.transLimits.transform(np.column_stack([data.x, data.y])).T
        _, on_line = plot.transLimits.transform(np.column_stack([data.x, fitted])).T
        self.set_data(*square_outlines(x, y, on_line, plot.bbox.height / plot.bbox.width))
        super().draw(renderer)


def _path(axes: Any, path: Path, label: str) -> None:
    x, y = _within_reach(axes, path.x, path.y)
    colour = COLOURS[path.ink]
    is_long_on_surface = path.costs is not None and len(x) > _LONG_PATH
    width = 1.8 if path.is_main and not is_long_on_surface else 1.2
    # Later racers tend to zig-zag more widely, so they go underneath.
    zorder = 3 - int(path.head) / 10 if path.is_racer else 3
    axes.plot(x, y, color=colour, ls=dashes_of(path), lw=width, label=label, zorder=zorder)
    if path.marked_steps:
        steps = _visible(axes, path.x[: path.marked_steps], path.y[: path.marked_steps])
        axes.plot(*steps, "o", color=colour, markersize=3, zorder=3)
    if path.head and not path.is_lettered:
        end = _visible(axes, path.x[-1:], path.y[-1:])
        axes.plot(*end, MARKER_OF_GLYPH[path.head], color=colour, markersize=6, zorder=6)


def _letters(axes: Any, paths: list[Path]) -> None:
    """At the end of each path. One that would hide something moves up or down, on a thin line."""
    taken: list[tuple[float, float]] = []
    for path in paths:
        end = last_in_view(*_to_shares(axes, path.x, path.y))
        if end is None:
            continue
        across, up = end
        if path.costs is not None:  # on the surface, where it would hide the minimum
            taken.append(end)
        towards_the_middle = -_LETTER_SIZE if up > 1 / 2 else _LETTER_SIZE
        while any(dist((across, up), other) < 0.99 * _LETTER_SIZE for other in taken):
            up += towards_the_middle
        taken.append((across, up))
        colour = COLOURS[path.ink]
        axes.annotate(
            path.head,
            _to_values(axes, *end),
            _to_values(axes, across, up),
            arrowprops={"arrowstyle": "-", "color": colour, "linewidth": 0.6},
            bbox={"boxstyle": "circle,pad=0.15", "fc": "white", "ec": colour},
            ha="center",
            va="center",
            fontsize=8,
            zorder=7 - len(taken) / 100,  # so that no letter's line crosses an earlier letter
        )


def _markers(axes: Any, markers: Markers) -> None:
    axes.plot(
        *_visible(axes, markers.x, markers.y),
        MARKER_OF_GLYPH[markers.glyph],
        color=COLOURS[markers.ink],
        markeredgecolor="white",
        markersize=8,
        label=markers.label,
        zorder=5,
    )


def _arrow(axes: Any, arrow: Arrow) -> None:
    left, right = axes.get_xlim()
    bottom, top = axes.get_ylim()
    times_too_long = hypot(arrow.dx / (right - left), arrow.dy / (top - bottom)) / _ARROW_LENGTH
    starts_in_view = left <= arrow.x <= right and bottom <= arrow.y <= top
    if not (starts_in_view and times_too_long and isfinite(times_too_long)):
        return
    tip = arrow.x + arrow.dx / times_too_long, arrow.y + arrow.dy / times_too_long
    line = {"color": COLOURS[arrow.ink], "linestyle": _ARROW_DASHES.get(arrow.ink, "-")}
    shape = {"arrowstyle": "-|>", "shrinkA": 0}
    axes.annotate("", tip, (arrow.x, arrow.y), arrowprops=shape | line, zorder=7)
    axes.plot([], [], label=arrow.label, **line)  # a legend takes no notice of an annotation


def _reference_line(axes: Any, line: ReferenceLine) -> None:
    draw = axes.axvline if line.is_vertical else axes.axhline
    dashes = ":" if line.ink is Ink.GOOD else "--"
    draw(line.at, color=COLOURS[line.ink], linestyle=dashes, linewidth=1.2, label=line.label)


def _zone(axes: Any, zone: Zone) -> None:
    axes.axvspan(
        *zone.limits,
        hatch="xx" if zone.ink is Ink.BAD else "..",
        facecolor="none",
        edgecolor=COLOURS[zone.ink],
        alpha=0.3,
        linewidth=0,
        label=zone.label,
    )


def _contours(axes: Any, contours: Contours) -> None:
    shares = np.linspace(0, 1, _CONTOUR_SAMPLES)
    x, y = _to_values(axes, *np.meshgrid(shares, shares))
    heights = contours.level_at(x, y)
    # At the limits of a float, levels may coincide or be 0, which Matplotlib refuses.
    label_of_level = dict(zip(contours.levels, contours.labels, strict=True))
    levels = sorted(level for level in label_of_level if level > 0)
    if len(levels) < 2 or not np.isfinite(heights).all():
        return
    shades = colormaps["Blues"](np.linspace(0.5, 0.04, len(levels)))
    axes.contourf(x, y, heights, [0, *levels], colors=shades)
    rings = axes.contour(x, y, heights, levels, colors="0.45", linewidths=0.5)
    axes.clabel(rings, levels[1::2], fmt=label_of_level, fontsize=7.5, colors="0.2")


def _within_reach(axes: Any, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """A line as it is or, if it goes too far, its visible segments with gaps between."""
    across, up = _to_shares(axes, x, y)
    if not ((abs(across) > _FARTHEST) | (abs(up) > _FARTHEST)).any():
        return x, y
    starts, ends = segments_in_view(across, up)
    gaps = np.full_like(starts, np.nan)
    across, up = np.stack([starts, ends, gaps], axis=2).reshape(2, -1)
    return _to_values(axes, across, up)


def _visible(axes: Any, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    is_visible = is_in_view(*_to_shares(axes, x, y))
    return x[is_visible], y[is_visible]


def _to_shares(axes: Any, x: Any, y: Any) -> tuple[Any, Any]:
    """From data units to 0 at the lower left of the view and 1 at its upper right."""
    left, right = axes.get_xlim()
    bottom, top = axes.get_ylim()
    return (x - left) / (right - left), (y - bottom) / (top - bottom)


def _to_values(axes: Any, across: Any, up: Any) -> tuple[Any, Any]:
    left, right = axes.get_xlim()
    bottom, top = axes.get_ylim()
    return left + across * (right - left), bottom + up * (top - bottom)
