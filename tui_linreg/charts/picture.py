"""Styled text, the common output of every pane. An ink names a role; a theme colours it."""

from enum import IntEnum
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size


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


SHADES = 6  # of the paper behind an ink
Span = tuple[str, int]  # text, and an ink plus len(Ink) times its shade
Line = tuple[Span, ...]


class Picture(NamedTuple):
    title: str
    lines: list[Line]
    footer: str = ""


def width_of(line: Line) -> int:
    return sum(cell_len(text) for text, _ in line)


def shortened(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def spread(left: Span, right: Line, width: int) -> Line:
    """Both ends of a line. The left one gives way."""
    room = width - width_of(right)
    text = shortened(left[0], room - 1)
    return ((text + " " * (room - cell_len(text)), left[1]), *right)
