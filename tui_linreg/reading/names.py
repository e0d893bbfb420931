"""Putting a header's names over the right columns."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from ..errors import AmbiguityError
from ..formatting import printable
from .forms import Kind, kind_of
from .header import Header
from .rows import Row, filled_width
from .selection import Selection

_FRACTION = re.compile(r"\s*-?\d*[.,]\d+\s*")
_NUMBER_WITH_A_COMMA = re.compile(r"[^.]*\d,\d+(\.\d+)?\W*")


def name_key(name: str) -> str:
    """Equal for names that differ only in case, in spacing or in a comment's mark."""
    return unicodedata.normalize("NFKC", printable(name)).casefold().removeprefix("#")


def with_named_row(header: Header, told: Selection) -> Header:
    """Of a header that has several rows, use the one from which the user took the names."""
    wanted = {name_key(name) for name in told.column_names}
    if _has_all(header.names, wanted):
        return header
    for row in header.other_rows:
        if _has_all(row, wanted):
            pairs = zip_longest(row, header.names, fillvalue="")
            names = [chosen or usual for chosen, usual in pairs]
            other_rows = [other for other in header.other_rows if other is not row]
            return header._replace(names=names, other_rows=[list(header.names), *other_rows])
    return header


def _has_all(names: Sequence[str], keys: set[str]) -> bool:
    return not keys or keys <= {name_key(name) for name in names}


def lined_up(names: list[str], rows: list[Row], separator: str, told: Selection) -> list[str]:
    """A name for each column. They start at the left, unless each row starts with its own name."""
    width = max(filled_width(row.cells) for row in rows)
    if not names or width <= len(names):
        return names
    count = filled_width(names)
    least_width = _least_width(rows, len(names))
    are_all_too_long = least_width > len(names)
    # Only some rows are wider still if their last cell is text with a space in it.
    shift = (least_width if are_all_too_long else width) - count
    shifted = [""] * shift + names[:count]

    if told.row_names == "yes":
        return shifted
    if told.row_names == "no":
        return names + [""] * (width - len(names)) if are_all_too_long else names
    if width == count + 1 and _are_written_by_r(rows, len(names)):
        return shifted
    if are_all_too_long and _have_row_names(rows, count, least_width, separator):
        return shifted
    return names


def _least_width(rows: list[Row], name_count: int) -> int:
    """A few rows may leave a last cell empty that most rows fill."""
    widths = [filled_width(row.cells) for row in rows]
    are_most_too_long = sum(width > name_count for width in widths) >= len(rows) / 2
    if are_most_too_long and all(len(row.cells) > name_count for row in rows):
        return max(min(widths), name_count + 1)
    return min(widths)


def _have_row_names(rows: list[Row], count: int, width: int, separator: str) -> bool:
    """Every row has more cells than the `count` names. It asks if the rows do not show why."""
    may_have_row_names = width == count + 1 and _start_with_labels(rows)
    may_be_split = separator == "," and all(map(_may_hold_a_split_number, rows))
    ends_in_values = any(_values_in(row.cells[count:][:1]) for row in rows)
    if ends_in_values and may_have_row_names and not may_be_split:
        return True
    # Text at the end is a remark, unless shifting the names would make as much sense.
    if not ends_in_values and not _could_shift(rows, width - count):
        return False

    cell_count = max(width, filled_width(rows[0].cells))
    doubt = f"line {rows[0].line} has {cell_count} cells, but the header has {count} names."
    if ends_in_values and may_be_split:
        doubt += " If a comma is part of a number, put quotes around it."
    answers = {"yes": "the first cell names the row", "no": "the last cell is an unnamed column"}
    raise AmbiguityError(doubt, "row_names", answers)


def _could_shift(rows: list[Row], shift: int) -> bool:
    """Whether x and y would be left. A first cell such as 0.5 is a measurement, and no name."""
    if any(_FRACTION.fullmatch(row.cells[0]) for row in rows):
        return False
    return any(_values_in(row.cells[shift:]) >= 2 for row in rows)


def _are_written_by_r(rows: list[Row], name_count: int) -> bool:
    """R gives its row names no header, and quotes them even where it leaves numbers bare."""
    for row in rows:
        starts_quoted = row.text.lstrip().startswith('"')
        is_all_quoted = row.text.count('"') >= 2 * len(row.cells)
        if len(row.cells) <= name_count or not starts_quoted or is_all_quoted:
            return False
    return len({row.cells[0] for row in rows}) == len(rows)


def _start_with_labels(rows: list[Row]) -> bool:
    """Whether the first cells could name the rows: distinct words, or numbers that count up."""
    firsts = [row.cells[0].strip() for row in rows]
    for start in (0, 1):
        if firsts == [str(number) for number in range(start, start + len(rows))]:
            return True
    return len(set(firsts)) == len(firsts) and all(kind_of(cell) is Kind.WORD for cell in firsts)


def _may_hold_a_split_number(row: Row) -> bool:
    """Unquoted, 1,200 and 2,5 would each make a cell too many."""
    rejoined = (f"{left},{right}" for left, right in pairwise(row.cells[1:]))
    return any(_NUMBER_WITH_A_COMMA.fullmatch(text) for text in rejoined)


def _values_in(cells: list[str]) -> int:
    return sum(kind_of(cell).is_value for cell in cells)
