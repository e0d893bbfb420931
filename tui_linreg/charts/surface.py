"""Contours of the cost over slope and intercept, with the path of the descent."""

from functools import lru_cache
from math import atan2, hypot, isfinite, pi, sqrt

import numpy as np
from numpy.typing import NDArray

from ..descent import Floats
from ..problem import Problem
from ..session import Session
from .canvas import AXIS_ROWS, Canvas, gutter, plain_text
from .framing import Framing, framing
from .picture import Ink, Picture, spread
from .series import ROOMY, all_series, draw_legend
from .view import View, too_small

_CONTOURS = (1.0, 0.65, 0.38, 0.18, 0.06)  # distances from the minimum, in the framing's radius
_ARROWS = "→↗↑↖←↙↓↘"
_ARROW_CELLS = 5


def surface_chart(session: Session, view: View, width: int, height: int) -> Picture:
    problem, prime, frame = session.run.problem, session.settings.prime, framing(session, view)
    title = f"Cost surface · {frame.name}"
    x_axis, y_axis = frame.axes(width, height)
    if not Canvas.fits(width, height - 1, y_axis):
        return too_small(title)
    canvas = Canvas(width, height - 1, x_axis, y_axis, view.plain)
    canvas.shades[:] = _depths(problem, frame, canvas.rows, canvas.columns)
    canvas.line(*_contours(problem, frame), Ink.FAINT)

    heads: list[tuple[float, float, str, Ink]] = []
    series = all_series(session)
    for one in series:
        with np.errstate(all="ignore"):
            m, b = problem.from_line(one.curve.slope, one.curve.intercept)
            up = frame.upward(m, b)
        ink: Ink = one.ink if one.live else Ink.MUTED  # to stand out from the contours
        (canvas.growing_line if one.live else canvas.line)(m, up, ink, one.live)
        last = _last_in_view(frame, m, up) if one.label else -1
        heads.append((m[last], up[last], one.head, ink))
    if session.ending.status != "converged" and not session.racers:
        _draw_downhill(canvas, session, frame)
    best_m, best_b = problem.bowl.minimum
    canvas.mark(best_m, frame.upward(best_m, best_b), "✚", Ink.GOOD)
    for head in heads:
        canvas.mark(*head)
    if canvas.columns >= ROOMY:  # in less, the cost chart is alongside with the same legend
        draw_legend(canvas, series)

    key = (("→ −gradient  ", Ink.POINT), ("✚ minimum", Ink.GOOD))[bool(session.racers) :]
    legend = tuple((plain_text(text, view.plain), ink) for text, ink in key)
    name = "b + m·mean(x)" if frame.shear else f"b{prime}"
    return Picture(title, [spread((name, Ink.MUTED), legend, width), *canvas.lines()], f"m{prime}")


def line_at(
    session: Session, view: View, size: tuple[int, int], cell: tuple[int, int]
) -> tuple[float, float] | None:
    """The slope and intercept that a (column, row) of the picture stands for."""
    frame = framing(session, view)
    x_axis, y_axis = frame.axes(*size)
    columns, rows = size[0] - gutter(y_axis), size[1] - 1 - AXIS_ROWS
    column, row = cell[0] - gutter(y_axis), cell[1] - 1
    if not (0 <= column < columns and 0 <= row < rows):
        return None
    m, up = x_axis.value((column + 0.5) / columns), y_axis.value(1 - (row + 0.5) / rows)
    return session.run.problem.to_line(m, up - frame.shear * m)


@lru_cache(maxsize=8)
def _contours(problem: Problem, frame: Framing) -> tuple[Floats, Floats]:
    """The cost above the minimum is tilt² + (mean error)², so a contour is a circle in those."""
    bowl, (best_m, best_b) = problem.bowl, problem.bowl.minimum
    spread_x = sqrt(bowl.variance_x)
    # Only the arcs within the view's range of m matter; in a long valley they are a sliver.
    radii = frame.radius * np.array(_CONTOURS)[:, None]
    with np.errstate(all="ignore"):
        first, last = (
            np.arccos(((m - best_m) * spread_x / radii).clip(-1, 1)) for m in frame.x_range
        )
        half = first + (last - first) * np.append(np.linspace(0, 1, 25), np.nan)
        angles = np.hstack([half, -half])
        tilt = radii * np.cos(angles) / spread_x
        up = (
            frame.upward(best_m, best_b)
            + radii * np.sin(angles)
            + (frame.shear - bowl.mean_x) * tilt
        )
    return (best_m + tilt).ravel(), up.ravel()


def _draw_downhill(canvas: Canvas, session: Session, frame: Framing) -> None:
    state = session.run.state(session.step)
    x, y = state.m, frame.upward(state.m, state.b)
    size = hypot(state.m_gradient, state.b_gradient)
    if not size or not canvas.cell_of(x, y):
        return
    dx = -state.m_gradient / size
    dy = frame.upward(dx, -state.b_gradient / size)
    # A cell is about twice as tall as it is wide.
    right = dx / frame.width * canvas.columns
    up = dy / frame.height * canvas.rows * 2
    length = hypot(right, up) / _ARROW_CELLS
    if length and isfinite(length):
        tip = x + dx / length, y + dy / length
        canvas.line(np.array([x, tip[0]]), np.array([y, tip[1]]), Ink.POINT)
        canvas.mark(*tip, _ARROWS[round(atan2(up, right) / (pi / 4)) % 8], Ink.POINT)


@lru_cache(maxsize=8)
def _depths(problem: Problem, frame: Framing, rows: int, columns: int) -> NDArray[np.uint8]:
    """How many contours enclose each cell."""
    m = np.linspace(*frame.x_range, 2 * columns + 1)[1::2]
    up = np.linspace(*frame.y_range, 2 * rows + 1)[-2::-2, None]
    with np.errstate(all="ignore"):
        distance = np.sqrt(problem.bowl.excess(m, up - frame.shear * m) / problem.bowl.weight)
    inside = distance[..., None] < frame.radius * np.array(_CONTOURS)
    return np.asarray(inside.sum(axis=2), np.uint8)


def _last_in_view(frame: Framing, x: Floats, y: Floats) -> int:
    """Where to put a path's label, even if it has since left the view."""
    (left, right), (bottom, top) = frame.x_range, frame.y_range
    inside = (left <= x) & (x <= right) & (bottom <= y) & (y <= top)
    return len(x) - 1 - int(inside[::-1].argmax())
