"""The points, and the line at the selected step."""

import numpy as np

from ..descent import Floats, predict
from ..engine.dataset import Range
from ..formatting import within
from ..session.curves import curve_of
from ..session.prediction import predictions
from ..session.session import Session
from .axis import padded, staged
from .scene import Chart, Cloud, Ink, Layer, Markers, Path, Residuals, Scale
from .series import lately

_MOST_HIGHLIGHTED = 400


def fit_chart(session: Session) -> list[Chart]:
    data, display, step = session.data, session.display, session.current
    at, (best_slope, best_intercept) = step.at, session.phase.problem.exact_line
    asked = predictions(session.phase, step.line, session.predicted_at)
    x_values = [*data.x_range, *(one.x for one in asked)]
    x_range = padded(min(x_values), max(x_values), 0.04)
    ends, y_range = np.array(padded(*x_range, 0.5)), _y_range(session, np.array(x_values))

    def line(slope: float, intercept: float, ink: Ink, label: str, is_main: bool = False) -> Path:
        heights = predict(ends, slope, intercept)
        return Path(ends, heights, ink, label, is_main=is_main, is_dashed=not is_main)

    layers: list[Layer] = []
    is_guessing = session.guess is not None and session.step == 0
    gap = abs(predict(ends, at.slope - best_slope, at.intercept - best_intercept)).max()
    # Any closer, the exact line would only blur the moving one.
    if gap > (y_range[1] - y_range[0]) / 40 and not (session.hides_answer or is_guessing):
        name = "best line" if session.recipe.hold else "exact line"
        layers.append(line(best_slope, best_intercept, Ink.MUTED, name))
    if session.guess and not is_guessing:
        layers.append(line(*session.guess, Ink.OTHER, "your line"))
    if display.residuals or is_guessing:
        layers.append(Residuals(data, at.slope, at.intercept))
    ink = Ink.BAD if session.phase.is_unstable and not session.hides_answer else Ink.LINE
    layers += [Cloud(data), line(at.slope, at.intercept, ink, "", is_main=True)]
    if step.batch is not None and not session.ending:
        some = step.batch[:_MOST_HIGHLIGHTED]
        layers.append(Markers(data.x[some], data.y[some], "◆", Ink.OTHER, "this batch"))
    for one in asked:
        label = f"y({one.written}) = {within(one.y, data.spread_y / 1e3)}"
        layers.append(Markers(np.array([one.x]), np.array([one.y]), "✚", Ink.GOOD, label))
    if chosen := data.point(session.chosen_point):
        layers.append(Markers(np.array(chosen[:1]), np.array(chosen[1:]), "■", Ink.WARN, "chosen"))

    heights, notes = predict(np.array(x_range), at.slope, at.intercept), []
    if heights.min() > y_range[1] or heights.max() < y_range[0]:
        notes.append(
            ("▲ line above the view" if heights[0] > y_range[1] else "▼ line below the view", ink)
        )
    if data.edits:
        notes.append((data.edit_notice, Ink.WARN))
    title = display.title or "Fit" + (f" · {session.label_of(session.run)}" * session.is_race)
    x = Scale(x_range, display.x_label or data.origin.x_name)
    y = Scale(y_range, display.y_label or data.origin.y_name)
    headline = data.equation(at.slope, at.intercept)
    return [Chart(title, x, y, layers, (headline,), ink, tuple(notes))]


def _y_range(session: Session, x: Floats) -> Range:
    """Wide enough for the start, closing in as the line does, and never wider than at first."""
    data, curve = session.data, curve_of(session.run, session.step)
    best = predict(x, *session.phase.problem.exact_line)
    low, high = min(data.y_range[0], best.min()), max(data.y_range[1], best.max())
    span, recent = high - low or data.spread_y, lately(curve)
    first = predict(x, *session.recipe.start)
    now = np.outer(x, curve.slope[recent]) + curve.intercept[recent]

    def room(at_first: float, needed: float) -> float:
        if at_first < span / 3:  # it costs little of the view
            return max(at_first, 0)
        return staged(needed, at_first, 0) if needed > span / 20 else 0

    below, above = (
        room(low - first.min(), low - now.min()),
        room(first.max() - high, now.max() - high),
    )
    return padded(float(low - below), float(high + above), 0.05)
