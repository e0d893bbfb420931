"""Each kind of layer, drawn on Matplotlib's axes."""

from math import hypot, isfinite
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import ListedColormap

from ...descent import Floats, predict
from ..clipping import last_in_view, segments_in_view
from ..density import count_points
from ..scene import Arrow, Chart, Cloud, Contours, Ink, Markers, Path, Residuals, Rule, Zone

# Okabe and Ito's colours, which colour-blind eyes tell apart. Dashes and glyphs serve greyscale.
COLOURS = dict.fromkeys(Ink, "#222222") | {
    Ink.MUTED: "#666666",
    Ink.FAINT: "#aaaaaa",
    Ink.POINT: "#0072b2",
    Ink.LINE: "#d55e00",
    Ink.GOOD: "#009e73",
    Ink.WARN: "#e69f00",
    Ink.BAD: "#882255",
    Ink.OTHER: "#cc79a7",
}
_DASHES: dict[str, Any] = {"2": "--", "3": "-.", "4": ":", "5": (0, (6, 1, 1, 1, 1, 1)), "y": "--"}
_DASHES |= {"6": (0, (9, 3))}
_MARKERS = {"●": "o", "◆": "D", "■": "s", "✚": "P"}
_MOST_POINTS = 3000  # drawn one by one
_GRID = 240, 180


def draw_layers(axes: Any, chart: Chart, labels_the_line: bool) -> None:
    for layer in chart.layers:
        match layer:
            case Contours():
                _bands(axes, layer)
            case Cloud():
                _cloud(axes, layer)
            case Residuals():
                x, y = layer.data.x[:_MOST_POINTS], layer.data.y[:_MOST_POINTS]
                fitted = predict(x, layer.slope, layer.intercept).clip(*axes.get_ylim())
                axes.vlines(
                    x, y, fitted, color=COLOURS[Ink.MUTED], linewidth=0.7, label="residuals"
                )
            case Path():
                is_the_line = labels_the_line and layer.is_main
                _path(axes, layer, chart.headlines[0] if is_the_line else _label(layer))
            case Markers():
                x, y = _in_view(axes, layer.x, layer.y)
                style = {"color": COLOURS[layer.ink], "label": layer.label, "zorder": 5}
                axes.plot(x, y, _MARKERS[layer.glyph], markeredgecolor="white", ms=8, **style)
            case Arrow():
                _arrow(axes, layer)
            case Rule():
                dashes = ":" if layer.ink is Ink.GOOD else "--"
                rule = axes.axvline if layer.is_vertical else axes.axhline
                rule(
                    layer.at, color=COLOURS[layer.ink], linestyle=dashes, lw=1.2, label=layer.label
                )
            case Zone():
                hatch = "xx" if layer.ink is Ink.BAD else ".."
                style = {"facecolor": "none", "edgecolor": COLOURS[layer.ink], "alpha": 0.3}
                axes.axvspan(*layer.limits, hatch=hatch, linewidth=0, label=layer.label, **style)


def draw_bowl(axes: Any, chart: Chart) -> None:
    bands = next(layer for layer in chart.layers if isinstance(layer, Contours))
    paths = [one for one in chart.layers if isinstance(one, Path) and one.costs is not None]
    starts = [float(np.nan_to_num(bands.level_at(one.x[:1], one.y[:1]))[0]) for one in paths]
    rim = min(max(bands.levels[3], 1.05 * max(starts, default=0)), 2 * bands.levels[-1])
    rings = [bands.ring(level) for level in np.linspace(0, rim, 13)]
    x, y = (np.array([ring[n][::3] for ring in rings]) for n in (0, 1))
    top = bands.lowest_cost + rim * rim
    axes.computed_zorder = False
    style = {"cmap": "Blues_r", "alpha": 0.55, "linewidth": 0.25, "edgecolor": "0.45"}
    axes.plot_surface(x, y, bands.lowest_cost + bands.level_at(x, y) ** 2, zorder=1, **style)
    for layer in paths:
        if layer.costs is not None:
            z = np.where(layer.costs <= top, layer.costs, np.nan)
            style = {"color": COLOURS[layer.ink], "linestyle": _DASHES.get(layer.head, "-")}
            marker = "o" if layer.marked_steps else ""
            axes.plot(layer.x + 0 * z, layer.y + 0 * z, z, marker=marker, ms=3, zorder=3, **style)
            axes.lines[-1].set_label(_label(layer) or ("descent" if layer.is_main else ""))
    axes.set(xlim=(x.min(), x.max()), ylim=(y.min(), y.max()), zlim=(bands.lowest_cost, top))
    axes.set_zlabel("cost", labelpad=10)
    axes.set_box_aspect(None, zoom=0.88)
    axes.view_init(32, -75)
    axes.locator_params(nbins=4)
    axes.tick_params(labelsize=8)


def _label(path: Path) -> str:
    glyph = path.head if path.head.isalnum() and path.label else ""
    return f"{glyph}{': ' * bool(glyph)}{path.label}{', ' * bool(path.detail)}{path.detail}"


def _shares(axes: Any, x: Any, y: Any) -> tuple[Any, Any]:
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    return (x - left) / (right - left), (y - bottom) / (top - bottom)


def _values(axes: Any, x: Any, y: Any) -> tuple[Any, Any]:
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    return left + x * (right - left), bottom + y * (top - bottom)


def _in_view(axes: Any, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    across, up = _shares(axes, x, y)
    inside = (across >= 0) & (across <= 1) & (up >= 0) & (up <= 1)
    return x[inside], y[inside]


def _path(axes: Any, path: Path, label: str) -> None:
    x, y, colour = path.x, path.y, COLOURS[path.ink]
    across, up = _shares(axes, x, y)
    if np.nanmax(abs(np.append(across, up)), initial=0) > 1e3:
        start, end = segments_in_view(across, up)
        x, y = _values(axes, *np.stack([start, end, start + np.nan], axis=2).reshape(2, -1))
    order = 3 - int(path.head) / 10 if path.head.isdigit() else 3  # wide zig-zags go underneath
    dashes = "--" if path.is_dashed else _DASHES.get(path.head, "-")
    width = 1.8 if path.is_main and not (path.costs is not None and len(x) > 100) else 1.2
    axes.plot(x, y, color=colour, linestyle=dashes, linewidth=width, label=label, zorder=order)
    if path.marked_steps:
        stops = _in_view(axes, path.x[: path.marked_steps], path.y[: path.marked_steps])
        axes.plot(*stops, "o", color=colour, markersize=3, zorder=3)
    if path.head.isalnum() and (place := last_in_view(across, up)):
        box = {"boxstyle": "circle,pad=0.15", "facecolor": "white", "edgecolor": colour}
        centred = {"ha": "center", "va": "center", "fontsize": 8, "zorder": 6}
        axes.text(*_values(axes, *place), path.head, bbox=box, **centred)
    elif path.head:
        end_point = _in_view(axes, path.x[-1:], path.y[-1:])
        axes.plot(*end_point, _MARKERS[path.head], color=colour, markersize=6, zorder=6)


def _cloud(axes: Any, cloud: Cloud) -> None:
    data, label = cloud.data, f"{cloud.data.count:,} points"
    if data.count <= _MOST_POINTS:
        size = 30 if data.count <= 200 else 8
        axes.scatter(data.x, data.y, size, COLOURS[Ink.POINT], linewidths=0, label=label, zorder=2)
        return
    # One dot for each place that has any, darker where there are more, so no outlier is lost.
    limits = axes.get_xlim(), axes.get_ylim()
    found = count_points(data, *limits, *_GRID).astype(np.float64)
    shades = ListedColormap(colormaps["Blues"](np.linspace(0.35, 0.95, 64)))
    image = np.where(found > 0, np.log(found), np.nan)
    extent = (*limits[0], *limits[1])
    axes.imshow(image, shades, aspect="auto", interpolation="none", origin="lower", extent=extent)
    axes.images[-1].set_zorder(2)
    axes.plot([], [], "s", color=COLOURS[Ink.POINT], label=f"{label}, darker where denser")


def _bands(axes: Any, bands: Contours) -> None:
    x, y = _values(axes, *np.meshgrid(*[np.linspace(0, 1, 160)] * 2))
    names = dict(zip(bands.levels, bands.labels, strict=True))
    levels, depth = sorted(level for level in names if level > 0), bands.level_at(x, y)
    if len(levels) < 2 or not np.isfinite(depth).all():
        return
    shades = colormaps["Blues"](np.linspace(0.5, 0.04, len(levels)))
    axes.contourf(x, y, depth, [0, *levels], colors=shades)
    contours = axes.contour(x, y, depth, levels, colors="0.45", linewidths=0.5)
    axes.clabel(contours, levels[1::2], fmt=names, fontsize=7.5, colors="0.2")


def _arrow(axes: Any, arrow: Arrow) -> None:
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    length = hypot(arrow.dx / (right - left), arrow.dy / (top - bottom)) / 0.12
    if length and isfinite(length) and left <= arrow.x <= right and bottom <= arrow.y <= top:
        tip, colour = (arrow.x + arrow.dx / length, arrow.y + arrow.dy / length), COLOURS[arrow.ink]
        dashes = {Ink.OTHER: ":", Ink.BAD: "--"}.get(arrow.ink, "-")
        style = {"arrowstyle": "-|>", "color": colour, "linestyle": dashes, "shrinkA": 0}
        axes.annotate("", tip, (arrow.x, arrow.y), arrowprops=style, zorder=7)
        axes.plot([], [], color=colour, linestyle=dashes, label=arrow.label)
