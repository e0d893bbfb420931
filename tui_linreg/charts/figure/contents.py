"""What goes on a figure. The app takes this at once, and can draw it later as the run goes on."""

from typing import NamedTuple

from ...engine.endings import Status
from ...session.foresight import Thought
from ...session.session import Session
from ..catalogue import describe
from ..scene import Chart


class Subplot(NamedTuple):
    name: str  # of the chart that it is, or is part of
    chart: Chart


class FigureContents(NamedTuple):
    subplots: list[Subplot]
    remark: str  # which step it shows, and above all whether that is the answer


def contents_of(session: Session, names: list[str], as_on_screen: bool = False) -> FigureContents:
    if "rates" in names:
        _finish_the_sweep(session)
    subplots = []
    for name in names:
        choices = {} if as_on_screen else _choices_for_paper(name, session)
        subplots += [Subplot(name, chart) for chart in describe(name, session, **choices)]
    return FigureContents(subplots, _remark(session))


def _finish_the_sweep(session: Session) -> None:
    while session.foresight.sweep_rates(session.phase) is Thought.BUSY:
        pass


def _choices_for_paper(name: str, session: Session) -> dict[str, str]:
    """Unless told otherwise, paper shows the whole path, and the plain cost that courses plot."""
    if name in ("surface", "bowl") and session.display.surface == "follow":
        return {"view": "whole"}
    # On a linear scale, racers cannot be told apart, and a divergence is one spike.
    if name == "cost" and not session.is_race and session.run.status is not Status.DIVERGED:
        return {"usual_scale": "linear"}
    return {}


def _remark(session: Session) -> str:
    step = f"step {session.step:,}"
    status = session.ending.status
    if status is Status.UNFINISHED:
        return step
    if status is Status.MAX_ITER:
        return f"{step}, not converged"
    return f"{step}, {status.value}"
