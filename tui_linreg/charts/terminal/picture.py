"""Styled text, the common output of every pane. An ink names a role; a theme colours it."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from ..scene import CONTOUR_COUNT, Ink

SHADES = CONTOUR_COUNT + 1  # of the paper, deepening towards the bottom of a bowl
# A span's style is a pen plus PENS times a shade. A pen is an ink or, past those, a shade.
PENS = len(Ink) + SHADES
Span = tuple[str, int]
Line = tuple[Span, ...]


class Picture(NamedTuple):
    title: str
    lines: list[Line]
    footer: str = ""
    legend: Line = ()  # for the lower edge, beside the footer


def width_of(line: Line) -> int:
    return sum(cell_len(text) for text, _ in line)


def text_of(line: Line) -> str:
    return "".join(text for text, _ in line)


def shortened(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def spread(left: Span, right: Line, width: int) -> Line:
    """Both ends of a line. The left one gives way."""
    text, ink = left
    room = width - width_of(right)
    text = shortened(text, room - 1)
    padding = " " * (room - cell_len(text))
    return ((text + padding, ink), *right)


def flow(items: Iterable[Line], width: int, gap: str = " ") -> list[Line]:
    """Set the items in lines, breaking only between them."""
    lines: list[list[Span]] = []
    used = width
    for item in items:
        size = width_of(item)
        if lines and used + len(gap) + size <= width:
            # A space between words takes the ink before it, so that a sentence stays one span.
            _, last_ink = lines[-1][-1]
            gap_ink = last_ink if gap == " " else Ink.FAINT
            lines[-1] += [(gap, gap_ink), *item]
            used += len(gap) + size
        else:
            lines.append(list(item))
            used = size
    return [_merged(line) for line in lines]


def paragraph(*spans: Span, width: int) -> list[Line]:
    words = (((word, ink),) for text, ink in spans for word in text.split())
    return flow(words, width)


def _merged(spans: list[Span]) -> Line:
    """Neighbours of the same ink become one span."""
    merged = []
    for ink, neighbours in groupby(spans, key=lambda span: span[1]):
        merged.append((text_of(tuple(neighbours)), ink))
    return tuple(merged)
