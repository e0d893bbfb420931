"""Which boxed panes show, and where. The pictures lead, and more room adds the rest."""

from typing import NamedTuple

from ..session.display import PROGRAM_PANES
from ..session.program import ShownProgram
from .keys import Mode
from .player import Player


class Extent(NamedTuple):
    columns: int  # of the grid's six
    rows: int = 1


class Arrangement(NamedTuple):
    panes: dict[str, Extent]  # they fill the grid in the order that the dashboard lists them
    row_heights: str  # in CSS, where "2fr" is two shares of the room and "6" is six lines


WHOLE, HALF, THIRD = Extent(6), Extent(3), Extent(2)
EMPTY = Arrangement({}, "1fr")


def arrangement(player: Player, width: int, height: int) -> Arrangement:
    session = player.session
    if session.program and not session.has_a_run and session.display.pane not in PROGRAM_PANES:
        return _for_no_descent(session.program)
    if session.display.pane:
        return Arrangement({session.display.pane: WHOLE}, "1fr")
    if player.mode is not Mode.WATCH:
        return _for_hands(player.mode, width, height)
    if session.program:
        return _for_a_program(width, height)
    if session.comparison and not _is_large(width, height):
        return _for_checking(height)
    return _for_watching(width, height)


def _for_watching(width: int, height: int) -> Arrangement:
    three_charts = {"fit": THIRD, "surface": THIRD, "cost": THIRD}
    if _is_large(width, height):
        text = {"steps": HALF, "worked": HALF._replace(rows=2), "diagnosis": HALF}
        return Arrangement(three_charts | text, "11fr 4fr 5fr")
    if width >= 140 and height >= 30:
        return Arrangement(three_charts | {"steps": HALF, "diagnosis": HALF}, "5fr 3fr")
    if _is_medium(width, height):
        return Arrangement({"fit": HALF, "surface": HALF, "cost": HALF, "steps": HALF}, "3fr 2fr")
    return Arrangement({"fit": HALF, "cost": HALF, "steps": WHOLE}, "2fr 1fr")


def _for_hands(mode: Mode, width: int, height: int) -> Arrangement:
    if not _is_medium(width, height):
        return Arrangement({"fit": Extent(4), "surface": THIRD}, "1fr")
    below = "cost" if mode is Mode.POINTS else "slices"
    return Arrangement({"fit": HALF, "surface": HALF, below: WHOLE}, "5fr 4fr")


def _for_checking(height: int) -> Arrangement:
    """A learner's numbers beside ours matter more than the pictures."""
    tables = {"steps": WHOLE, "worked": WHOLE}
    if height < 28:
        return Arrangement(tables, "1fr 1fr")
    return Arrangement({"surface": HALF, "cost": HALF} | tables, "1fr 6 6")


def _for_a_program(width: int, height: int) -> Arrangement:
    """The code needs width, for the values beside it."""
    three_charts = {"fit": THIRD, "surface": THIRD, "cost": THIRD}
    if _is_large(width, height):
        text = {"steps": THIRD, "code": Extent(4, rows=2), "output": THIRD}
        return Arrangement(three_charts | text, "10fr 5fr 4fr")
    if width >= 116 and height >= 28:
        return Arrangement(three_charts | {"steps": THIRD, "code": Extent(4)}, "6fr 5fr")
    if height >= 36:
        charts = {"fit": HALF, "surface": HALF, "cost": HALF, "steps": HALF}
        return Arrangement(charts | {"code": WHOLE}, "1fr 1fr 1fr")
    return Arrangement({"fit": HALF, "cost": HALF, "code": WHOLE}, "5fr 4fr")


def _for_no_descent(program: ShownProgram) -> Arrangement:
    if program.output:
        return Arrangement({"code": WHOLE, "output": WHOLE}, "2fr 1fr")
    return Arrangement({"code": WHOLE}, "1fr")


def _is_large(width: int, height: int) -> bool:
    return width >= 140 and height >= 44


def _is_medium(width: int, height: int) -> bool:
    return width >= 96 and height >= 28
