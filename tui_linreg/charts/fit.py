"""The points, and the line at the selected step."""

import numpy as np

from ..descent import Floats, predict
from ..engine.dataset import Dataset, Range
from ..engine.run import Run
from ..engine.walk import Pair
from ..formatting import brief, equation, within
from ..session.curves import curve_of
from ..session.prediction import Prediction, predictions
from ..session.session import Session
from .axis import padded, zoomed
from .scene import (
    Chart,
    Cloud,
    Ink,
    Layer,
    Markers,
    Note,
    Path,
    Residuals,
    Scale,
    Squares,
    racer_ink,
)
from .series import racers, recent_part

_MOST_BATCH_MARKERS = 400
_FEW_PLACES = 2  # of decimals
_MOST_SQUARES = 30  # more would hide one another
_SMALLEST_VISIBLE_GAP = 1 / 40  # of the view; any closer, the exact line would blur the moving one
_CHEAP_ROOM = 1 / 3  # of the points' span; so little room for the start is kept for the whole run
_WITHIN_MARGIN = 1 / 20  # of that span; a line that strays so little needs no room of its own


def fit_chart(session: Session, on_paper: bool = False) -> list[Chart]:
    data = session.data
    display = session.display
    at = session.current.at
    line = at.slope, at.intercept
    asked = predictions(session.phase, session.current.line, session.predicted_at)

    x_values = [*data.x_range, *(prediction.x for prediction in asked)]
    x_range = padded(min(x_values), max(x_values), 0.04)
    y_range = _y_range(session, np.array(x_values))
    # A renderer may widen the axes to suit its ticks, so lines run on well past them.
    ends = np.array(padded(*x_range, 0.5))
    ink = _ink_of_line(session)

    layers = _lines_to_compare(session, ends, y_range)
    has_squares = display.squares and data.count <= _MOST_SQUARES
    if has_squares:
        layers.append(Squares(data, at.slope, at.intercept))
    elif display.residuals or display.squares or session.is_fitting_by_hand:
        layers.append(Residuals(data, at.slope, at.intercept))
    layers.append(Cloud(data))
    if session.is_race:
        layers += _racers_lines(session, ends, on_paper)
    else:
        layers.append(Path(ends, predict(ends, *line), ink))
    layers += _markers(session, asked)

    notes = _where_the_line_went(line, x_range, y_range, ink)
    if display.squares and not has_squares:
        notes.append((f"squares need {_MOST_SQUARES} points or fewer", Ink.MUTED))
    if data.edits:
        notes.append((data.edit_notice, Ink.WARN))
    chart = Chart(
        title=display.title or _usual_title(session),
        x=Scale(x_range, display.x_label or data.origin.x_name),
        y=Scale(y_range, display.y_label or data.origin.y_name),
        layers=layers,
        headlines=(_equation(data, line),),
        ink=ink,
        notes=tuple(notes),
    )
    return [chart]


def _equation(data: Dataset, line: Pair) -> str:
    """A line that is exactly y = 2x + 3 needs no row of zeros."""
    if all(float(brief(value)) == value == round(value, _FEW_PLACES) for value in line):
        return equation(*map(brief, line))
    return data.equation(*line)


def _usual_title(session: Session) -> str:
    if session.is_race:
        return f"Fit · {session.label_of(session.run)}"
    return "Fit"


def _ink_of_line(session: Session) -> Ink:
    if session.is_race:
        return racer_ink(session.runs.index(session.run))
    return Ink.BAD if session.phase.is_unstable and not session.hides_answer else Ink.LINE


def _racers_lines(session: Session, ends: Floats, on_paper: bool) -> list[Path]:
    """Each with its colour and number. On the screen, the standings say which is which."""
    lines = []
    for run, racer in zip(session.runs, racers(session), strict=True):
        heights = predict(ends, racer.curve.slope[-1], racer.curve.intercept[-1])
        label = racer.label if on_paper else ""
        is_followed = run is session.run
        lines.append(Path(ends, heights, racer.ink, label, head=racer.head, is_main=is_followed))
    return lines


def _lines_to_compare(session: Session, ends: Floats, y_range: Range) -> list[Layer]:
    """Dashed: the line that descent is making for, and any that the user fitted by hand."""
    if session.is_fitting_by_hand:
        return []

    def dashed(line: Pair, ink: Ink, label: str) -> Path:
        return Path(ends, predict(ends, *line), ink, label, is_main=False, is_dashed=True)

    at = session.current.at
    exact_slope, exact_intercept = exact_line = session.phase.problem.exact_line
    gaps = predict(ends, at.slope - exact_slope, at.intercept - exact_intercept)
    is_apart = abs(gaps).max() > _SMALLEST_VISIBLE_GAP * (y_range[1] - y_range[0])
    lines: list[Layer] = []
    if is_apart and not session.hides_answer:
        label = "best line" if session.recipe.hold else "exact line"
        lines.append(dashed(exact_line, Ink.MUTED, label))
    if session.expected and session.step <= session.expected.last_step:
        lines.append(dashed(session.expected.line(session.step), Ink.OTHER, "ours"))
    if session.guess:
        lines.append(dashed(session.guess, Ink.OTHER, "your line"))
    return lines


def _markers(session: Session, asked: list[Prediction]) -> list[Layer]:
    data = session.data
    batch = session.current.batch
    markers: list[Layer] = []
    if batch is not None and not session.ending:
        rows = batch[:_MOST_BATCH_MARKERS]
        markers.append(Markers(data.x[rows], data.y[rows], "◆", Ink.OTHER, "this batch"))
    for prediction in asked:
        label = f"y({prediction.written}) = {within(prediction.y, data.spread_y / 1000)}"
        markers.append(Markers.at(prediction.x, prediction.y, "✚", Ink.GOOD, label))
    if chosen := data.point(session.chosen_point):
        markers.append(Markers.at(*chosen, "■", Ink.WARN, "chosen"))
    return markers


def _where_the_line_went(line: Pair, x_range: Range, y_range: Range, ink: Ink) -> list[Note]:
    heights = predict(np.array(x_range), *line)
    bottom, top = y_range
    if heights.min() > top:
        return [("▲ line above the view", ink)]
    if heights.max() < bottom:
        return [("▼ line below the view", ink)]
    return []


def _y_range(session: Session, x: Floats) -> Range:
    """Wide enough for the start, closing in as the line does, and never wider than at first."""
    data = session.data
    exact = predict(x, *session.phase.problem.exact_line)
    low = min(data.y_range[0], exact.min())
    high = max(data.y_range[1], exact.max())
    span = high - low or data.spread_y

    at_first = predict(x, *session.recipe.start)
    lately = np.hstack([_recent_heights(session, run, x) for run in session.runs])
    below = _room(low - at_first.min(), low - lately.min(), span)
    above = _room(at_first.max() - high, lately.max() - high, span)
    return padded(float(low - below), float(high + above), 0.05)


def _recent_heights(session: Session, run: Run, x: Floats) -> Floats:
    """Of the run's latest lines, with a row for each x."""
    curve = curve_of(run, session.step_of(run))
    recent = recent_part(curve)
    return np.outer(x, curve.slope[recent]) + curve.intercept[recent]


def _room(needed_at_first: float, needed_lately: float, span: float) -> float:
    """How much to leave for the line on one side of the points."""
    if needed_at_first < _CHEAP_ROOM * span:
        return max(needed_at_first, 0)
    if needed_lately > _WITHIN_MARGIN * span:
        return zoomed(needed_lately, widest=needed_at_first, narrowest=0)
    return 0
