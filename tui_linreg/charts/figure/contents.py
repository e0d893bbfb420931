"""What goes on a figure. The app takes this at once, and can draw it later as the run goes on."""

from typing import Any, NamedTuple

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
        choices = _choices(name, as_on_screen)
        subplots += [Subplot(name, chart) for chart in describe(name, session, **choices)]
    return FigureContents(subplots, _remark(session))


def _finish_the_sweep(session: Session) -> None:
    while session.foresight.sweep_rates(session.phase) is Thought.BUSY:
        pass


def _choices(name: str, as_on_screen: bool) -> dict[str, Any]:
    """Unless told otherwise, paper shows the whole path."""
    if name in ("surface", "bowl"):
        return {"on_paper": True, "usual_view": "follow" if as_on_screen else "whole"}
    if name in ("fit", "cost"):
        return {"on_paper": True}
    return {}


def _remark(session: Session) -> str:
    step = f"step {session.step:,}"
    status = session.ending.status
    if status is Status.UNFINISHED:
        return step
    if status is Status.MAX_ITER:
        return f"{step}, not converged"
    return f"{step}, {status.value}"
