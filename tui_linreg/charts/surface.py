"""The cost over slope and intercept, with the path of the descent."""

from math import sqrt

import numpy as np

from ..descent import Floats, Value
from ..engine.endings import Status
from ..engine.moments import Bowl
from ..engine.walk import Pair
from ..formatting import brief, rounded
from ..session.curves import EVERY_STEP_UNTIL
from ..session.session import Session
from .scene import CONTOUR_COUNT, Arrow, Chart, Contours, Ink, Layer, Markers, Note, Path, Scale
from .series import Series, all_series
from .surface_view import SurfaceView, surface_view

_ANGLES = np.linspace(0, 2 * np.pi, 121)
_OUTERMOST_RING = 1.9  # times the view's radius, so that the rings fill its corners
_OUTERMOST_ON_EQUAL_AXES = 2.8  # they leave room at the sides, which the rings should fill too
_RING_SPACING = 1.15  # a power; above 1, the inner rings are closer together
_HIGHEST_LEVEL = 1e153  # its square is still a float
_RING_LEEWAY = 0.12  # of a ring's cost above the lowest; with more, neighbours could change places
_MOST_DIGITS = 17  # of a float
_LEAST_IN_FULL, _MOST_IN_FULL = 1e-4, 1e8


def surface_chart(
    session: Session, on_paper: bool = False, is_tall: bool = False, usual_view: str = "follow"
) -> list[Chart]:
    """`usual_view` applies unless the user has chosen one."""
    problem = session.phase.problem
    runs = all_series(session)
    choice = session.display.surface or usual_view
    shown = surface_view(session, runs, choice, has_room=on_paper or is_tall)
    in_detail = on_paper or session.display.pane == "surface"

    layers: list[Layer] = [_contours(problem.surface, shown)]
    if not (session.hides_answer or session.is_fitting_by_hand):
        best_m, best_b = problem.minimum
        layers.append(Markers.at(best_m, shown.y_of(best_m, best_b), "✚", Ink.GOOD, "minimum"))
    notes: list[Note] = []
    for series in runs:
        m, b = problem.scaling.from_line(series.curve.slope, series.curve.intercept)
        layers.append(_path(series, m, b, shown, marks_steps=not session.is_race))
        if series.is_live and not shown.holds(m[-1], shown.y_of(m[-1], b[-1])):
            notes.append(_where_it_went(series, (m[-1], b[-1]), session.names))
    if session.ending.status is not Status.CONVERGED and not session.is_race:
        layers += _arrows(session, shown, in_detail)

    m_name, b_name = session.names
    y_label = f"{b_name} + {m_name}·mean(x)" if shown.shear else f"intercept {b_name}"
    symbol = session.recipe.cost_function.symbol
    numbers = f"numbers give the {symbol}"
    chart = Chart(
        title=_title(shown, in_detail),
        x=Scale(shown.x, f"slope {m_name}"),
        y=Scale(shown.y, y_label),
        layers=layers,
        headlines=(f"each spot is a line; {numbers}", numbers, f"bands: {symbol}"),
        ink=Ink.TEXT,
        notes=tuple(notes),
        has_equal_axes=shown.has_equal_axes,
        glyph="",
    )
    return [chart]


def line_at(session: Session, x: float, y: float) -> Pair:
    """The slope and intercept that a place on the chart stands for."""
    shown = surface_view(session, all_series(session), session.display.surface or "follow")
    return session.phase.problem.scaling.to_line(x, shown.b_of(x, y))


def _title(view: SurfaceView, in_detail: bool) -> str:
    parts = ["Cost surface"]
    if view.is_close_up:
        parts.append("close-up")
    if view.shear:
        parts.append("straightened")
    if in_detail and not view.has_equal_axes:
        parts.append("unequal axes")
    elif not (view.has_equal_axes or view.shear):
        parts.append("stretched to fit")
    return " · ".join(parts)


def _path(series: Series, m: Floats, b: Floats, view: SurfaceView, marks_steps: bool) -> Path:
    y = view.y_of(m, b)
    is_inside = view.holds(m, y)
    first = 0
    if view.is_close_up and is_inside[-1]:
        # The wide early swings would only be streaks, so start where it last came into view.
        first = int(np.flatnonzero(~is_inside).max(initial=0))
    marked_steps = 0
    if marks_steps and series.is_live:  # as far as the curve has every step
        marked_steps = int(np.count_nonzero(series.curve.steps[first:] < EVERY_STEP_UNTIL))
    return Path(
        m[first:],
        y[first:],
        series.ink,
        series.label,
        detail=series.outcome,
        head=series.head,
        is_main=series.is_live,
        marked_steps=marked_steps,
        costs=series.curve.cost[first:],
    )


def _where_it_went(series: Series, line: Pair, names: tuple[str, str]) -> Note:
    m, b = line
    m_name, b_name = names
    return f"{series.head} left for {m_name} {brief(m, 3)}, {b_name} {brief(b, 3)}", series.ink


def _arrows(session: Session, view: SurfaceView, in_detail: bool) -> list[Arrow]:
    step = session.current
    at = step.at

    def arrow(m_move: float, b_move: float, ink: Ink, label: str) -> Arrow:
        return Arrow(at.m, view.y_of(at.m, at.b), m_move, view.y_of(m_move, b_move), ink, label)

    downhill = "downhill (−gradient)" if in_detail else "downhill"
    arrows = [arrow(-at.m_gradient, -at.b_gradient, Ink.STRONG, downhill)]
    if step.batch is not None:
        m_gradient, b_gradient = step.gradient
        arrows.append(arrow(-m_gradient, -b_gradient, Ink.OTHER, "batch's"))
    if session.recipe.method.steer:
        next_m, next_b = step.lands
        arrows.append(arrow(next_m - at.m, next_b - at.b, Ink.BAD, "move"))
    return arrows


def _contours(bowl: Bowl, view: SurfaceView) -> Contours:
    best_m, best_b = bowl.minimum

    def level_at(m: Value, y: Value) -> Floats:
        return np.asarray(np.sqrt(bowl.excess(m, view.b_of(m, y))))

    def ring(level: float) -> tuple[Floats, Floats]:
        # A line's MSE above the lowest is tilt² + miss². Its tilt is the error in its slope times
        # x's spread, and its miss is the error in its height at x̄. So a ring is a circle in those.
        radius = level / sqrt(bowl.weight)
        tilt = radius * np.cos(_ANGLES)
        miss = radius * np.sin(_ANGLES)
        m_error = tilt / sqrt(bowl.variance_x)
        y_error = miss + (view.shear - bowl.mean_x) * m_error
        return best_m + m_error, view.y_of(best_m, best_b) + y_error

    reach = _OUTERMOST_ON_EQUAL_AXES if view.has_equal_axes else _OUTERMOST_RING
    outermost = reach * view.radius * sqrt(bowl.weight)
    levels, labels = _round_levels(outermost, bowl.lowest_cost)
    return Contours((bowl, view), levels, labels, level_at, ring, bowl.lowest_cost)


def _round_levels(outermost: float, lowest: float) -> tuple[tuple[float, ...], tuple[str, ...]]:
    """Levels out to about this one whose costs are round numbers, and those costs as labels."""
    costs = []
    for number in range(1, CONTOUR_COUNT + 1):
        level = min(outermost * (number / CONTOUR_COUNT) ** _RING_SPACING, _HIGHEST_LEVEL)
        costs.append(_round_cost(level**2, lowest))
    levels = tuple(sqrt(max(cost - lowest, 0)) for cost in costs)
    return levels, _written_alike(costs)


def _round_cost(excess: float, lowest: float) -> float:
    """A cost about so far above the lowest. Near the bottom, that takes more digits."""
    for digits in range(2, _MOST_DIGITS):
        cost = rounded(lowest + excess, digits)
        if abs(cost - lowest - excess) <= _RING_LEEWAY * excess:
            break
    return cost


def _written_alike(costs: list[float]) -> tuple[str, ...]:
    """All in full or all with an exponent, since 140000 is hard to compare with 1.8e6."""
    if all(_LEAST_IN_FULL <= cost < _MOST_IN_FULL for cost in costs):
        return tuple(np.format_float_positional(cost, trim="-") for cost in costs)
    texts = (np.format_float_scientific(cost, trim="-", exp_digits=1) for cost in costs)
    return tuple(text.replace("+", "") for text in texts)
