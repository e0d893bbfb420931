"""What goes on a figure. Describing it loads no drawing library, so the app can do so at once."""

from ..engine.stopping import Status
from ..session.session import Session
from .catalogue import describe
from .scene import Chart

Panels = list[tuple[str, Chart]]  # each with the name of the chart that it is part of


def panels_of(session: Session, names: list[str], as_on_screen: bool = False) -> Panels:
    """Unless told otherwise, paper shows the whole path, and the plain cost that courses plot."""
    is_plain_to_see = not session.is_race and session.run.status is not Status.DIVERGED
    view = "whole" if session.display.surface == "follow" else session.display.surface
    usual = {"cost": ["linear"] * is_plain_to_see, "surface": [view], "bowl": [view]}
    while "rates" in names and session.foresight.work(session.run, session.phase, wants_sweep=True):
        pass
    return [
        (name, chart)
        for name in names
        for chart in describe(name, session, *([] if as_on_screen else usual.get(name, [])))
    ]


def remark_on(session: Session) -> str:
    """Which step it is, and above all whether that is the answer."""
    states = {Status.UNFINISHED: "", Status.MAX_ITER: ", not converged"}
    status = session.ending.status
    return f"step {session.step:,}{states.get(status, f', {status.value}')}"
