"""The cost over slope and intercept, with the path of the descent."""

from math import sqrt

import numpy as np

from ..descent import Floats, Value
from ..engine.endings import Status
from ..engine.moments import Bowl
from ..engine.walk import Pair
from ..formatting import brief
from ..session.curves import EVERY_STEP_UNTIL
from ..session.session import Session
from .framing import Framing, framing
from .scene import CONTOUR_COUNT, Arrow, Chart, Contours, Ink, Layer, Markers, Path, Scale
from .series import all_series

_CIRCLE = np.linspace(0, 2 * np.pi, 121)
_OUTERMOST = 1.9  # radii


def surface_chart(session: Session, view: str | None = None) -> list[Chart]:
    problem, series, (m_name, b_name) = session.phase.problem, all_series(session), session.names
    frame = framing(session, series, view or session.display.surface)
    layers: list[Layer] = [_bands(problem.surface, frame)]
    notes = []
    for one in series:
        curve = one.curve
        m, b = problem.scaling.from_line(curve.slope, curve.intercept)
        up = frame.upward(m, b)
        inside = (frame.x[0] <= m) & (m <= frame.x[1]) & (frame.y[0] <= up) & (up <= frame.y[1])
        # In a close-up, the wide early swings would only be streaks across the view.
        first = int(np.flatnonzero(~inside).max(initial=0)) * (frame.is_close_up and inside[-1])
        is_stepwise = one.is_live and not session.is_race
        stops = int((curve.steps[first:] < EVERY_STEP_UNTIL).sum()) * is_stepwise
        style = one.head, one.is_live, False, stops, curve.cost[first:]
        layers.append(Path(m[first:], up[first:], one.ink, one.label, one.outcome, *style))
        if one.is_live and not inside[-1]:
            place = f"{m_name} {brief(m[-1], 3)}, {b_name} {brief(b[-1], 3)}"
            notes.append((f"{one.head} left for {place}", one.ink))
    if not session.hides_answer:
        best_m, best_b = (np.array([value]) for value in problem.minimum)
        layers.insert(1, Markers(best_m, frame.upward(best_m, best_b), "✚", Ink.GOOD, "minimum"))
    if session.ending.status is not Status.CONVERGED and not session.is_race:
        layers += _arrows(session, frame)

    ratio = (frame.x[1] - frame.x[0]) / (frame.y[1] - frame.y[0])
    is_equal = 0.6 < ratio < 1.7 and not frame.shear
    remarks = ["close-up"] * frame.is_close_up + ["straightened"] * bool(frame.shear)
    title = " · ".join(["Cost surface", *remarks, *["unequal axes"] * (not is_equal)])
    y_name = f"{b_name} + {m_name}·mean(x)" if frame.shear else b_name
    x, y = Scale(frame.x, m_name), Scale(frame.y, y_name)
    return [Chart(title, x, y, layers, notes=tuple(notes), has_equal_axes=is_equal)]


def line_at(session: Session, x: float, y: float) -> Pair:
    """The slope and intercept that a place on the chart stands for."""
    frame = framing(session, all_series(session), session.display.surface)
    return session.phase.problem.scaling.to_line(x, y - frame.shear * x)


def _bands(bowl: Bowl, frame: Framing) -> Contours:
    """The cost above the minimum is tilt² + miss², so a contour is a circle in those two."""
    (best_m, best_b), root = bowl.minimum, sqrt(bowl.weight)

    def depth(m: Value, up: Value) -> Floats:
        return np.asarray(np.sqrt(bowl.excess(m, up - frame.shear * m)))

    def outline(level: float) -> tuple[Floats, Floats]:
        tilt = level / root * np.cos(_CIRCLE) / sqrt(bowl.variance_x)
        rise = level / root * np.sin(_CIRCLE) + (frame.shear - bowl.mean_x) * tilt
        return best_m + tilt, frame.upward(best_m, best_b) + rise

    lowest, levels, labels = bowl.lowest_cost, [], []
    outermost = _OUTERMOST * frame.radius * root
    is_shallow = outermost * outermost < 10 * lowest  # costs would differ only in late digits
    for number in range(1, CONTOUR_COUNT + 1):
        excess = min(outermost * (number / CONTOUR_COUNT) ** 1.15, 1e153) ** 2
        cost = float(brief(excess + lowest * (not is_shallow), 2))
        is_too_round = not is_shallow and cost - lowest < excess / 1.3
        cost = float(brief(excess + lowest, 3)) if is_too_round else cost
        levels.append(sqrt(max(cost - lowest * (not is_shallow), 0)))
        labels.append("+" * is_shallow + brief(cost, 6))
    return Contours((bowl, frame), tuple(levels), tuple(labels), depth, outline, lowest)


def _arrows(session: Session, frame: Framing) -> list[Layer]:
    step, recipe = session.current, session.recipe
    at = step.at
    ways = [((-at.m_gradient, -at.b_gradient), Ink.STRONG, "−gradient")]
    if step.batch is not None:
        ways.append(((-step.gradient[0], -step.gradient[1]), Ink.OTHER, "batch's"))
    if recipe.method.steer:
        ways.append(((step.lands[0] - at.m, step.lands[1] - at.b), Ink.BAD, "move"))
    y = frame.upward(at.m, at.b)
    return [Arrow(at.m, y, dm, frame.upward(dm, db), ink, name) for (dm, db), ink, name in ways]
