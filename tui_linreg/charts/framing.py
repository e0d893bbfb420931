"""Which part of the cost surface to show, so that the path across it stays legible."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil, hypot, log2, sqrt

from ..descent import Bowl, Value
from ..problem import Problem
from ..session import Session
from .axis import Axis, linear_axis, padded
from .canvas import AXIS_ROWS, gutter
from .view import SURFACE_VIEWS, View

WHOLE, CLOSE_UP, STRAIGHTENED = SURFACE_VIEWS
_THIN = 0.06  # a valley narrower than this share of the view would hide the path across it
_CLOSEST = 1e-12  # of the first radius

Point = tuple[float, float]


@dataclass(frozen=True)
class Framing:
    """Straightening plots b + m·x̄, the line's height at the mean of x, in place of b.

    That shears a thin diagonal valley into a level one, with room for the path on both sides.
    """

    name: str
    shear: float
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    radius: float  # of the outer contour: the square root of its MSE above the lowest

    @classmethod
    def around(cls, name: str, points: list[Point], shear: float, radius: float) -> "Framing":
        xs, ys = [m for m, _ in points], [b + shear * m for m, b in points]
        return cls(
            name, shear, padded(min(xs), max(xs), 0.1), padded(min(ys), max(ys), 0.1), radius
        )

    @property
    def width(self) -> float:
        return self.x_range[1] - self.x_range[0]

    @property
    def height(self) -> float:
        return self.y_range[1] - self.y_range[0]

    def upward(self, m: Value, b: Value) -> Value:
        return b + self.shear * m

    def axes(self, width: int, height: int) -> tuple[Axis, Axis]:
        y_axis = linear_axis(*self.y_range, height - 1 - AXIS_ROWS, across=False)
        return linear_axis(*self.x_range, max(1, width - gutter(y_axis)), across=True), y_axis


def framing(session: Session, view: View) -> Framing:
    run, bowl = session.run, session.run.problem.bowl
    whole = _whole(run.problem, run.parameters(0), view.surface)
    if view.surface != CLOSE_UP:
        return whole
    # Zoom by factors of four, so that the view holds still in between.
    distance = sqrt(run.state(session.step).excess / bowl.weight) / whole.radius
    radius = whole.radius * 4.0 ** ceil(log2(min(max(distance, _CLOSEST), 1)) / 2)
    shear = bowl.mean_x if sqrt(bowl.variance_x) < _THIN * abs(bowl.mean_x) else 0.0
    return Framing.around(CLOSE_UP, _contour_extremes(bowl, radius), shear, radius)


@lru_cache(maxsize=8)
def _whole(problem: Problem, start: Point, wanted: str | None) -> Framing:
    """It depends on the start alone, and not on α, so it holds still for a whole run."""
    bowl, curvature, (best_m, best_b) = problem.bowl, problem.curvature, problem.bowl.minimum
    radius = sqrt(max(bowl.excess(*start), bowl.excess(0.0, 0.0)) / bowl.weight) or 1.0
    points = [(best_m, best_b)]
    for m, b in (start, (0.0, 0.0)):
        # The start, and its mirror image across the valley: as far as a stable step can land.
        across_m, across_b = curvature.split(m - best_m, b - best_b)[0]
        points += [(m, b), (m - 2 * across_m, b - 2 * across_b)]
    if not curvature.is_narrow:
        points = _contour_extremes(bowl, radius)
        wanted = wanted or WHOLE

    level = Framing.around(WHOLE, points, 0.0, radius)
    across_m, across_b = curvature.split(best_m, best_b)[0]
    is_thin = 0 < hypot(across_m / level.width, across_b / level.height) < _THIN
    if wanted == STRAIGHTENED or (wanted is None and is_thin):
        return Framing.around(STRAIGHTENED, points, bowl.mean_x, radius)
    return level


def _contour_extremes(bowl: Bowl, radius: float) -> list[Point]:
    """Points that span the contour, whether it is straightened or not."""
    best_m, best_b = bowl.minimum
    reach = radius / sqrt(bowl.variance_x)
    offsets = (reach, -reach * bowl.mean_x), (0.0, radius)
    # A little lopsided, or the minimum would fall on the line between two cells.
    return [(best_m + side * m, best_b + side * b) for m, b in offsets for side in (-1, 1.01)]
