"""Which part of the cost surface to show, so that it reads as a bowl and the path is legible.

The view is the box around one contour or, on equal axes, a square of the same area. That contour's
radius is the square root of its MSE above the lowest, so it is measured in the units of y.
"""

from math import hypot, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..descent import Floats, Value
from ..engine.curvature import Curvature
from ..engine.dataset import Range
from ..engine.problem import Problem
from ..session.session import Session
from .axis import padded, zoomed
from .series import Series, recent_part

_THIN_VALLEY = 0.25  # x's spread over its mean, below which the contours are too thin to see
# Condition numbers. On equal axes, a narrower valley would be a mere streak.
_NARROWEST_LEGIBLE = 50
_NARROWEST_WITH_ROOM = 200
_SPARE = 1.1  # the view is so many times what it must hold
_LARGEST_RADIUS = 1e150  # its square is still a float
# These radii are multiples of y's spread.
_CLOSEST_RADIUS = 2e-3  # no eye can tell lines apart that are nearer than this
_LEAST_WHOLE_RADIUS = 1 / 3
_WHOLE_JUMP = 1.3
_MOST_WHOLE_RADIUS = _WHOLE_JUMP**90  # about 1e10


class SurfaceView(NamedTuple):
    """A straightened view plots b + m·x̄, the line's height at the mean of x, in place of b.

    That shears a thin diagonal valley into a level one, with room for the path on both sides.
    """

    shear: float  # x̄ if it is straightened, and otherwise 0
    radius: float
    x: Range
    y: Range
    is_close_up: bool
    has_equal_axes: bool  # only then does a gradient cross the contours at right angles

    def y_of(self, m: Value, b: Value) -> Value:
        return b + self.shear * m

    def b_of(self, m: Value, y: Value) -> Value:
        return y - self.shear * m

    def holds(self, m: Floats, y: Floats) -> NDArray[np.bool_]:
        left, right = self.x
        bottom, top = self.y
        return (left <= m) & (m <= right) & (bottom <= y) & (y <= top)


def surface_view(
    session: Session, all_series: list[Series], choice: str, has_room: bool = False
) -> SurfaceView:
    """`choice` is follow, whole or straightened."""
    problem = session.phase.problem
    bowl = problem.surface
    best_m, best_b = bowl.minimum
    spread_x = sqrt(bowl.variance_x)
    is_thin = spread_x < _THIN_VALLEY * abs(bowl.mean_x)
    shear = bowl.mean_x if choice == "straightened" or is_thin else 0.0
    # How far a contour of radius 1 reaches from the minimum.
    reach_across = 1 / spread_x
    reach_up = hypot(1, (bowl.mean_x - shear) / spread_x)
    narrowest = _NARROWEST_WITH_ROOM if has_room else _NARROWEST_LEGIBLE
    has_equal_axes = not shear and Curvature.of(bowl).condition_number <= narrowest
    if has_equal_axes:
        reach_across = reach_up = sqrt(reach_across * reach_up)

    def radius_to_hold(m: Value, b: Value) -> float:
        across = abs(m - best_m) / reach_across
        up = abs(b - best_b + shear * (m - best_m)) / reach_up
        return min(_SPARE * float(np.max([across, up])), _LARGEST_RADIUS)

    # With a parameter held, the run's minimum is not the surface's.
    needed = max(radius_to_hold(*session.phase.start), radius_to_hold(*problem.minimum))
    radius = whole_radius = _whole_radius(needed, problem.spread_y)
    if choice == "follow" and not problem.hold:
        live = [series for series in all_series if series.is_live]
        needed = max(radius_to_hold(*_recent_lines(series, problem)) for series in live)
        radius = zoomed(needed, whole_radius, _CLOSEST_RADIUS * problem.spread_y)

    best_y = best_b + shear * best_m
    return SurfaceView(
        shear,
        radius,
        x=padded(best_m - radius * reach_across, best_m + radius * reach_across, 0.02),
        y=padded(best_y - radius * reach_up, best_y + radius * reach_up, 0.02),
        is_close_up=radius < whole_radius,
        has_equal_axes=has_equal_axes,
    )


def _whole_radius(needed: float, spread_y: float) -> float:
    """It changes in small jumps, so that the view holds still while a start is dragged."""
    widest = _MOST_WHOLE_RADIUS * spread_y
    if needed >= widest:
        return needed
    return zoomed(needed, widest, _LEAST_WHOLE_RADIUS * spread_y, _WHOLE_JUMP)


def _recent_lines(series: Series, problem: Problem) -> tuple[Floats, Floats]:
    curve = series.curve
    recent = recent_part(curve)
    return problem.scaling.from_line(curve.slope[recent], curve.intercept[recent])
