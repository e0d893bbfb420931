"""The viewer's choices about how the charts look."""

from dataclasses import dataclass

from .picture import Ink, Line, Picture

COST_SCALES = ("log above the minimum", "linear", "log")
SURFACE_VIEWS = ("whole path", "close-up", "straightened")
RACER_INKS = (Ink.POINT, Ink.GOOD, Ink.WARN, Ink.BAD, Ink.OTHER, Ink.TEXT)
TRACE_LETTERS = "abc"


@dataclass
class View:
    plain: bool = False
    residuals: bool = False
    cost_scale: str = COST_SCALES[0]
    surface: str | None = None  # one of SURFACE_VIEWS; None leaves it to the chart


def too_small(title: str) -> Picture:
    line: Line = (("too small to draw", Ink.MUTED),)
    return Picture(title, [line])
