"""What a chart is made of. Everything here is in data units, and names a role, not a colour."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from ..descent import Floats
from ..engine.dataset import Dataset, Range


class Ink(IntEnum):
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
BANDS = 8  # contours on a surface


@dataclass(frozen=True)
class Scale:
    limits: Range
    label: str
    is_log: bool = False  # then its limits, and every value along it, are already log₁₀
    is_whole: bool = False
    from_low: bool = False  # room to spare goes above it, as nothing lies below


@dataclass(frozen=True)
class Cloud:
    data: Dataset


@dataclass(frozen=True)
class Residuals:
    data: Dataset
    slope: float
    intercept: float


@dataclass(frozen=True)
class Path:
    x: Floats
    y: Floats
    ink: Ink
    label: str = ""
    detail: str = ""  # added to the label where there is room
    head: str = ""  # a glyph at its end, which tells it apart without colour
    is_main: bool = True
    is_dashed: bool = False
    stops: int = 0  # so many of its first points are single steps, to be marked if there is room
    z: Floats | None = None  # its cost, for the 3D bowl


@dataclass(frozen=True)
class Marks:
    x: Floats
    y: Floats
    glyph: str
    ink: Ink
    label: str = ""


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
class Rule:
    at: float
    ink: Ink
    label: str
    is_upright: bool = False


@dataclass(frozen=True)
class Zone:
    limits: Range  # along x
    ink: Ink
    label: str


@dataclass(frozen=True)
class Bands:
    """Contours of a bowl. Equal ones compare equal, so a renderer can keep what it drew."""

    key: Any
    levels: tuple[float, ...] = field(compare=False)  # of `depth`, rising
    labels: tuple[str, ...] = field(compare=False)
    depth: Callable[[Any, Any], Any] = field(compare=False)  # √ of the cost above the lowest
    outline: Callable[[float], tuple[Floats, Floats]] = field(compare=False)
    lowest: float = field(compare=False)


Layer = Cloud | Residuals | Path | Marks | Arrow | Rule | Zone | Bands


@dataclass(frozen=True)
class Chart:
    title: str
    x: Scale
    y: Scale
    layers: list[Layer]  # from the back
    headlines: tuple[str, ...] = ()  # the same fact, in ever fewer words
    ink: Ink = Ink.LINE  # of the headline
    notes: tuple[tuple[str, Ink], ...] = ()
    has_equal_axes: bool = False
    glyph: str = "━"  # of what the headline speaks of
