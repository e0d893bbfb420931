"""Which part of the cost surface to show, so that it reads as a bowl and the path is legible."""

from math import hypot, sqrt
from typing import NamedTuple

import numpy as np

from ..descent import Floats, Value
from ..engine.dataset import Range
from ..session.session import Session
from .axis import padded, staged
from .series import Series, lately

_THIN = 0.25  # x's spread over its mean, below which the valley is too thin to show its contours
_CLOSEST = 2e-3  # of y's spread: no eye can tell lines apart that are nearer than this


class Framing(NamedTuple):
    """Straightening plots b + m·x̄, the line's height at the mean of x, in place of b.

    That shears a thin diagonal valley into a level one, with room for the path on both sides.
    """

    shear: float
    radius: float  # of the contour that fits the view: the root of its MSE above the lowest
    x: Range
    y: Range
    is_close_up: bool

    def upward(self, m: Value, b: Value) -> Value:
        return b + self.shear * m


def framing(session: Session, series: list[Series], view: str) -> Framing:
    problem = session.phase.problem
    bowl, (best_m, best_b) = problem.surface, problem.surface.minimum
    spread_x = sqrt(bowl.variance_x)
    is_thin = spread_x < _THIN * abs(bowl.mean_x)
    shear = bowl.mean_x if view == "straightened" or is_thin else 0.0
    # A contour of radius 1 reaches so far across, and so far up.
    across, up = 1 / spread_x, hypot(1, (bowl.mean_x - shear) / spread_x)

    def radius_for(m: Floats, b: Floats) -> float:
        gaps = abs(m - best_m) / across, abs(b - best_b + shear * (m - best_m)) / up
        return min(1.1 * float(np.max(gaps)), 1e150)

    widest = radius_for(*np.array([session.phase.start, problem.minimum]).T)
    if widest < 1e9 * problem.spread_y:  # in steps, so that it holds still while a start is dragged
        widest = staged(widest, problem.spread_y * 1.3**90, problem.spread_y / 3, factor=1.3)
    radius = widest
    if view == "follow" and not problem.hold:
        curves = [(one.curve, lately(one.curve)) for one in series if one.is_live]
        lines = [problem.scaling.from_line(c.slope[part], c.intercept[part]) for c, part in curves]
        needed = max(radius_for(*line) for line in lines)
        radius = staged(needed, widest, _CLOSEST * problem.spread_y)
    middle = best_b + shear * best_m
    x = padded(best_m - radius * across, best_m + radius * across, 0.02)
    y = padded(middle - radius * up, middle + radius * up, 0.02)
    return Framing(shear, radius, x, y, radius < widest)
