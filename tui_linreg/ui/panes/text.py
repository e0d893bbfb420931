"""Setting text in lines."""

from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

from ...charts.picture import Ink, Line, Span, width_of

WHEEL_ROWS = 3


def with_scrollbar(rows: list[Line], top: int, total: int, room: int, width: int) -> list[Line]:
    """Rows that fill all but the last column, with a thumb in that one if they can scroll."""
    if total <= room or room < 1 or width < 2:
        return rows
    thumb = round(top / (total - room) * (room - 1))
    return [
        (*row, ("█", Ink.MUTED) if number == thumb else ("│", Ink.FAINT))
        for number, row in enumerate(rows)
    ]


def flow(items: Iterable[Line], width: int, gap: str = " ") -> list[Line]:
    """Set the items in lines, breaking only between them."""
    lines: list[list[Span]] = []
    used = width
    for item in items:
        size = width_of(item)
        if lines and used + len(gap) + size <= width:
            lines[-1] += [(gap, lines[-1][-1][1] if gap == " " else Ink.FAINT), *item]
            used += len(gap) + size
        else:
            lines.append(list(item))
            used = size
    return [_merged(line) for line in lines]


def paragraph(*spans: Span, width: int) -> list[Line]:
    words = (((word, ink),) for text, ink in spans for word in text.split())
    return flow(words, width)


def _merged(spans: list[Span]) -> Line:
    return tuple(
        ("".join(map(itemgetter(0), run)), ink) for ink, run in groupby(spans, itemgetter(1))
    )
