"""The cost surface in three dimensions, with the paths of descent on it."""

from typing import Any

import numpy as np

from ..scene import Chart, Contours, Markers, Path
from .style import COLOURS, MARKER_OF_GLYPH, dashes_of, label_of

_RINGS = 13
_SPOKE_STRIDE = 3  # of a ring's places, every third is enough for the mesh


def draw_bowl(axes: Any, chart: Chart) -> None:
    contours = next(layer for layer in chart.layers if isinstance(layer, Contours))
    paths = [layer for layer in chart.layers if isinstance(layer, Path)]
    rim_level = _rim_level(contours, paths)
    rim_cost = contours.lowest_cost + rim_level * rim_level

    rings = [contours.ring(level) for level in np.linspace(0, rim_level, _RINGS)]
    x = np.array([ring_x[::_SPOKE_STRIDE] for ring_x, _ in rings])
    y = np.array([ring_y[::_SPOKE_STRIDE] for _, ring_y in rings])
    costs = contours.lowest_cost + contours.level_at(x, y) ** 2
    axes.computed_zorder = False  # or the bowl would hide the paths that lie in it
    axes.plot_surface(
        x, y, costs, cmap="Blues_r", alpha=0.55, linewidth=0.25, edgecolor="0.45", zorder=1
    )
    for path in paths:
        _draw_path(axes, path, rim_cost)
    for layer in chart.layers:
        if isinstance(layer, Markers):
            _draw_markers(axes, layer, contours)

    axes.set(title="Cost bowl", xlabel=chart.x.label)
    axes.set_ylabel(chart.y.label, labelpad=12)
    axes.set_zlabel("cost", labelpad=10)
    axes.set(xlim=(x.min(), x.max()), ylim=(y.min(), y.max()))
    axes.set_zlim(contours.lowest_cost, rim_cost)
    axes.set_box_aspect(None, zoom=0.88)
    axes.view_init(elev=32, azim=-75)
    axes.locator_params(nbins=4)
    axes.tick_params(labelsize=8)


def _rim_level(contours: Contours, paths: list[Path]) -> float:
    """A little above the highest start, unless that is far outside the surface's view."""
    starts = [contours.level_at(path.x[0], path.y[0]) for path in paths]
    highest_start = float(np.nan_to_num(starts).max(initial=0))
    lowest_rim = contours.levels[3]
    highest_rim = 2 * contours.levels[-1]
    return min(max(1.05 * highest_start, lowest_rim), highest_rim)


def _draw_markers(axes: Any, markers: Markers, contours: Contours) -> None:
    costs = contours.lowest_cost + contours.level_at(markers.x, markers.y) ** 2
    axes.plot(
        markers.x,
        markers.y,
        costs,
        MARKER_OF_GLYPH[markers.glyph],
        color=COLOURS[markers.ink],
        markeredgecolor="white",
        markersize=9,
        label=markers.label,
        zorder=4,
    )


def _draw_path(axes: Any, path: Path, rim_cost: float) -> None:
    if path.costs is None:
        return
    # 3D axes do not clip, so a place above the rim becomes a gap.
    x, y, costs = np.where(path.costs <= rim_cost, [path.x, path.y, path.costs], np.nan)
    label = label_of(path)
    if path.is_main and not label:
        label = "descent"
    axes.plot(
        x,
        y,
        costs,
        color=COLOURS[path.ink],
        linestyle=dashes_of(path),
        marker="o" if path.marked_steps else "",
        markersize=3,
        label=label,
        zorder=3,
    )
