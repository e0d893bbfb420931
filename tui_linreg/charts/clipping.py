"""The part of a line that lies in view. Neither renderer copes with places that are far outside.

Here the view is the unit square: x and y each run from 0 to 1 across it.
"""

import numpy as np
from numpy.typing import NDArray

from ..descent import Floats

_FAR = 1e150  # in widths of the view; differences of such numbers stay finite
_NEARLY_ZERO = 1e-300


def is_in_view(x: Floats, y: Floats) -> NDArray[np.bool_]:
    """For each place. NaN is never in view."""
    return (x >= 0) & (x <= 1) & (y >= 0) & (y <= 1)


def last_in_view(x: Floats, y: Floats) -> tuple[float, float] | None:
    """Where to put a path's glyph, even if the path has since left the view."""
    inside = np.flatnonzero(is_in_view(x, y))
    if len(inside) > 0:
        return float(x[inside[-1]]), float(y[inside[-1]])
    _, (ends_x, ends_y) = segments_in_view(x, y)  # a line may cross the view with no place in it
    if len(ends_x) > 0:
        return float(ends_x[-1]), float(ends_y[-1])
    return None


def segments_in_view(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The starts and the ends of the visible segments, each as a row of x over a row of y.

    A place that is NaN makes a gap.
    """
    places = np.array([x, y])
    if places.size and places.min() >= 0 and places.max() <= 1:  # false for NaN too
        return places[:, :-1], places[:, 1:]
    places = places.clip(-_FAR, _FAR)
    starts, ends = places[:, :-1], places[:, 1:]

    # Measuring from an end that is 1e20 views away would lose every digit that matters.
    # So turn such a segment round, cut it, and turn it back.
    is_turned = abs(starts).max(axis=0) > abs(ends).max(axis=0)
    near, far = _swapped(starts, ends, is_turned)
    near, far, is_seen = _cut_at_the_edges(near, far)
    starts, ends = _swapped(near, far, is_turned)
    return starts[:, is_seen].clip(0, 1), ends[:, is_seen].clip(0, 1)


def _swapped(first: Floats, second: Floats, where: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    return np.where(where, second, first), np.where(where, first, second)


def _cut_at_the_edges(starts: Floats, ends: Floats) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """Liang and Barsky's method. It also says which segments pass through the view at all."""
    moves = ends - starts
    divisors = np.where(moves == 0, _NEARLY_ZERO, moves)
    with np.errstate(all="ignore"):
        # How far along each segment it crosses each edge: 0 is its start, and 1 its end.
        at_low_edge = -starts / divisors
        at_high_edge = (1 - starts) / divisors
        enters = np.maximum(np.minimum(at_low_edge, at_high_edge).max(axis=0), 0)
        leaves = np.minimum(np.maximum(at_low_edge, at_high_edge).min(axis=0), 1)
        is_seen = enters <= leaves  # false for NaN
        return starts + enters * moves, starts + leaves * moves, is_seen
