"""The part of a line that lies in view. Neither renderer copes with points that are far outside."""

import numpy as np

from ..descent import Floats

_FAR = 1e150  # in widths of the chart; differences of such numbers stay finite


def segments_in_view(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The starts and the ends, as rows of x and y, within the unit square. NaN makes a gap."""
    points = np.array([x, y])
    if points.size and points.min() >= 0 and points.max() <= 1:  # false for NaN too
        return points[:, :-1], points[:, 1:]
    points = points.clip(-_FAR, _FAR)
    start, end = points[:, :-1], points[:, 1:]
    # Measured from the nearer end, which keeps its digits.
    is_reversed = abs(start).max(axis=0) > abs(end).max(axis=0)
    start, end = np.where(is_reversed, end, start), np.where(is_reversed, start, end)
    delta = end - start
    delta[delta == 0] = 1e-300
    with np.errstate(all="ignore"):  # Liang–Barsky: where each segment crosses each edge
        low, high = -start / delta, (1 - start) / delta
    enters = np.maximum(np.minimum(low, high).max(axis=0), 0)
    leaves = np.minimum(np.maximum(low, high).min(axis=0), 1)
    seen = enters <= leaves  # false for NaN
    start, delta = start[:, seen], delta[:, seen]
    return (start + enters[seen] * delta).clip(0, 1), (start + leaves[seen] * delta).clip(0, 1)


def last_in_view(x: Floats, y: Floats) -> tuple[float, float] | None:
    """Where to put a path's glyph, even if the path has since left the unit square."""
    inside = np.flatnonzero((x >= 0) & (x <= 1) & (y >= 0) & (y <= 1))
    return (float(x[inside[-1]]), float(y[inside[-1]])) if len(inside) else None
