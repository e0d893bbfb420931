"""What a chart is made of. Everything here is in data units, and names a role, not a colour."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np

from ..descent import Floats
from ..engine.dataset import Dataset, Range


class Ink(IntEnum):
    """The role of what is drawn. A theme, or a figure's palette, gives each role a colour."""

    TEXT = 0
    STRONG = 1
    MUTED = 2
    FAINT = 3
    POINT = 4
    LINE = 5
    GOOD = 6
    WARN = 7
    BAD = 8
    OTHER = 9
    SELECTED = 10
    SPARSE = 11  # points, where they are few among many


RACER_INKS = (Ink.POINT, Ink.LINE, Ink.GOOD, Ink.BAD, Ink.OTHER, Ink.TEXT)


def racer_ink(number: int) -> Ink:
    """If the colours run out they repeat, and the racers' numbers still tell them apart."""
    return RACER_INKS[number % len(RACER_INKS)]


CONTOUR_COUNT = 8

Note = tuple[str, Ink]


@dataclass(frozen=True)
class Scale:
    """What one axis measures, and the range that it must show."""

    limits: Range
    label: str
    is_log: bool = False  # then its limits, and every value along it, are already log₁₀
    is_whole: bool = False  # its ticks are whole numbers
    is_anchored: bool = False  # nothing lies below its lower limit, so spare room goes above


@dataclass(frozen=True)
class Cloud:
    """The data's points."""

    data: Dataset


@dataclass(frozen=True)
class Residuals:
    """A vertical stroke from each point to a line."""

    data: Dataset
    slope: float
    intercept: float


@dataclass(frozen=True)
class Squares:
    """A square on each point's error. Only a renderer knows how wide it must be to look square."""

    data: Dataset
    slope: float
    intercept: float


@dataclass(frozen=True)
class Path:
    """A straight line or a curve through these places. NaN makes a gap."""

    x: Floats
    y: Floats
    ink: Ink
    label: str = ""
    detail: str = ""  # added to the label where there is room
    head: str = ""  # a glyph at its end, which tells it apart without colour
    is_main: bool = True
    is_dashed: bool = False
    shows_through: bool = False  # the lines that run along it must not hide it
    marked_steps: int = 0  # so many of its first places get a dot each, if there is room
    costs: Floats | None = None  # its height on the 3D bowl

    @property
    def is_racer(self) -> bool:
        return self.head.isdigit()

    @property
    def is_lettered(self) -> bool:
        """Its head is a letter or a digit that names it, and so must stay in view."""
        return self.head.isalnum()


@dataclass(frozen=True)
class Markers:
    """The same glyph at each of these places."""

    x: Floats
    y: Floats
    glyph: str
    ink: Ink
    label: str = ""

    @classmethod
    def at(cls, x: float, y: float, glyph: str, ink: Ink, label: str = "") -> "Markers":
        """Just one."""
        return cls(np.array([x]), np.array([y]), glyph, ink, label)


@dataclass(frozen=True)
class Arrow:
    """It shows a direction; the renderer chooses its length."""

    x: float
    y: float
    dx: float
    dy: float
    ink: Ink
    label: str


@dataclass(frozen=True)
class ReferenceLine:
    """A line right across the chart: horizontal at this y, or vertical at this x."""

    at: float
    ink: Ink
    label: str
    is_vertical: bool = False


@dataclass(frozen=True)
class Zone:
    """A hatched range of x."""

    limits: Range
    ink: Ink
    label: str


@dataclass(frozen=True)
class Contours:
    """The rings of equal cost on a bowl.

    A place's level is the square root of its cost above the lowest, which grows evenly with the
    distance from the bottom. Those with the same key are equal, so a renderer can keep its work.
    """

    key: Any
    levels: tuple[float, ...] = field(compare=False)  # from the innermost ring
    labels: tuple[str, ...] = field(compare=False)
    level_at: Callable[[Any, Any], Any] = field(compare=False)  # given x and y
    ring: Callable[[float], tuple[Floats, Floats]] = field(compare=False)  # given a level
    lowest_cost: float = field(compare=False)


Layer = Cloud | Residuals | Squares | Path | Markers | Arrow | ReferenceLine | Zone | Contours


@dataclass(frozen=True)
class Chart:
    title: str
    x: Scale
    y: Scale
    layers: list[Layer]  # from the back
    headlines: tuple[str, ...] = ()  # the same fact, in ever fewer words
    ink: Ink = Ink.LINE  # of the headline
    notes: tuple[Note, ...] = ()
    has_equal_axes: bool = False
    glyph: str = "━"  # of what the headline speaks of
    closer_look: "Chart | None" = None  # the same run, on a scale that shows what this one hides
