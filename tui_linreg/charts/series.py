"""The paths that several charts show: past runs, rivals, a learner's log and the run itself."""

from typing import NamedTuple

from ..analysis.wording import outcome
from ..session.curves import Curve, curve_of
from ..session.session import Session
from .scene import Ink, racer_ink

TRACE_LETTERS = "abc"


class Series(NamedTuple):
    curve: Curve
    ink: Ink
    head: str
    label: str = ""
    outcome: str = ""
    is_live: bool = False


def all_series(session: Session) -> list[Series]:
    """In drawing order, so the dimmest come first."""
    run, comparison = session.run, session.comparison
    series = [
        Series(trace.curve, Ink.MUTED, letter, trace.label, trace.outcome)
        for letter, trace in zip(TRACE_LETTERS, session.traces, strict=False)
    ]
    if session.is_race:
        for number, racer in enumerate(session.runs):
            step = session.step_of(racer)
            end = outcome(racer) if racer.ending and step == racer.last_step else ""
            name, curve = session.label_of(racer), curve_of(racer, step)
            series.append(Series(curve, racer_ink(number), str(number + 1), name, end, True))
        return series
    if session.rewound:
        series.append(Series(curve_of(run, run.last_step), Ink.FAINT, ""))
    if comparison and comparison.curve:
        series.append(Series(comparison.curve, Ink.OTHER, "y", "your log", "", True))
    label = "expected" if comparison else ""
    return [*series, Series(curve_of(run, session.step), Ink.LINE, "●", label, "", True)]


def lately(curve: Curve) -> slice:
    """The last part of a curve. A view that frames all of it does not jump with every swing."""
    last = int(curve.steps[-1])
    return slice(int(curve.steps.searchsorted(min(last - 3, 0.7 * last))), None)
