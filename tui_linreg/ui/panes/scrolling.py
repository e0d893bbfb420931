"""A scroll bar for the two tables."""

from ...charts.scene import Ink
from ...charts.terminal.picture import Line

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
