"""The runs that several charts show: past ones, racers, a learner's log and the run itself."""

from typing import NamedTuple

from ..analysis.wording import outcome
from ..session.curves import Curve, curve_of
from ..session.session import Session
from .scene import Ink, racer_ink

_PAST_RUN_LETTERS = "PQR"  # which no notation uses for a parameter
_RECENT_FROM = 0.7  # of the way through a run
_FEWEST_RECENT_STEPS = 3


class Series(NamedTuple):
    curve: Curve
    ink: Ink
    head: str  # the glyph at its end
    label: str = ""
    outcome: str = ""
    is_live: bool = False  # it ends at the selected step, and moves on with it


def all_series(session: Session) -> list[Series]:
    """In drawing order, so the dimmest come first."""
    past_runs = [
        Series(trace.curve, Ink.MUTED, letter, trace.label, trace.outcome)
        for letter, trace in zip(_PAST_RUN_LETTERS, session.traces, strict=False)
    ]
    if session.is_fitting_by_hand:  # they would lead the eye to the answer
        past_runs = []
    if session.is_race:
        return past_runs + racers(session)
    return past_runs + _single_run(session)


def recent_part(curve: Curve) -> slice:
    """The last part of a curve. A view that frames all of it does not jump with every swing."""
    last_step = int(curve.steps[-1])
    first_step = min(_RECENT_FROM * last_step, last_step - _FEWEST_RECENT_STEPS)
    return slice(int(curve.steps.searchsorted(first_step)), None)


def racers(session: Session) -> list[Series]:
    series = []
    for index, racer in enumerate(session.runs):
        step = session.step_of(racer)
        has_ended = racer.ending and step == racer.last_step
        series.append(
            Series(
                curve_of(racer, step),
                racer_ink(index),
                head=str(index + 1),
                label=session.label_of(racer),
                outcome=outcome(racer) if has_ended else "",
                is_live=True,
            )
        )
    return series


def _single_run(session: Session) -> list[Series]:
    run = session.run
    comparison = session.comparison
    series = []
    if session.rewound:  # the steps still to come show faintly
        series.append(Series(curve_of(run, run.last_step), Ink.FAINT, head=""))
    if comparison and comparison.curve:
        series.append(Series(comparison.curve, Ink.OTHER, "y", "your log", is_live=True))
    label = "expected" if comparison else ""
    if session.expected:
        curve = curve_of(session.expected, session.step)
        series.append(Series(curve, Ink.OTHER, "o", "ours", is_live=True))
        label = "yours"
    series.append(Series(curve_of(run, session.step), Ink.LINE, "●", label, is_live=True))
    return series
