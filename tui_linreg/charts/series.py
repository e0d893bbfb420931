"""The paths that the cost and surface charts both show: past runs, rivals and the run itself."""

from typing import NamedTuple

from ..curves import Curve
from ..diagnosis import outcome
from ..formatting import brief
from ..session import Session
from .canvas import Canvas
from .picture import Ink
from .view import RACER_INKS, TRACE_LETTERS

ROOMY = 60  # columns in which a full legend hides little


class Series(NamedTuple):
    curve: Curve
    ink: Ink
    head: str  # the glyph at its end, which tells it apart without colour
    label: str = ""
    outcome: str = ""
    live: bool = False


def all_series(session: Session) -> list[Series]:
    """In drawing order, so the dimmest come first."""
    run, step = session.run, session.step
    series = [
        Series(trace.curve, Ink.FAINT, letter, trace.label, trace.outcome)
        for letter, trace in zip(TRACE_LETTERS, session.traces, strict=False)
    ]
    if session.rewound and not session.racers:
        series.append(Series(Curve.of(run, run.last_step), Ink.FAINT, ""))
    # The larger α, the more a path zig-zags and would hide.
    for number, racer in sorted(enumerate(session.racers), key=lambda pair: -pair[1].rates[0]):
        ended = racer.ending and racer.last_step <= step
        label, end = f"α {brief(racer.rates[0], 4)}", outcome(racer) if ended else ""
        curve = Curve.of(racer, step)
        series.append(Series(curve, RACER_INKS[number], str(number + 1), label, end, live=True))
    if not session.racers:
        series.append(Series(Curve.of(run, step), Ink.LINE, "●", live=True))
    return series


def draw_legend(canvas: Canvas, series: list[Series]) -> None:
    roomy = canvas.columns >= ROOMY
    legend = [
        (
            f" {one.head} {one.label} {one.outcome * roomy}".rstrip(),
            one.ink if one.live else Ink.MUTED,
        )
        for one in sorted(series, key=lambda one: one.head)
        if one.label
    ]
    if legend:
        canvas.caption((0, (canvas.rows - len(legend)) // 2), True, legend)
