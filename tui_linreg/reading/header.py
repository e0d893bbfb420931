"""Finding the column names among the titles, comments and units above the data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from ..formatting import printable
from .forms import Kind, form_of, kind_of, unquoted
from .rows import COMMENT, RULE, SPACES, TOKENS, WIDE_SPACES, Row, filled_width, split_rows, tokens

_NAME_WITH_UNIT = re.compile(r"\S+(?: [(\[][^)\]]*[)\]])?")
YEAR = re.compile(r"(?:1[89]|20)\d\d")
NEAR_YEARS = 10  # those that head neighbouring columns are seldom further apart
_MORE_OFTEN_NAMES = ("b", "B", "C", "F", "k", "-")  # than units, when they stand alone in a cell
_STRAY_LINES = 2  # this many may stand between a header and its data
_NEAREST_COMMENTS = 3  # only these may be a header


class Header(NamedTuple):
    first_row: int  # of the data, as an index into the rows
    names: Sequence[str] = ()  # from the left; there may be too few or too many
    other_rows: Sequence[list[str]] = ()  # of a header that has several, such as its units
    stands_apart: bool = False  # a blank line or a title is above it


class Shape:
    """What the rows of data look like. A header has to line up with them."""

    def __init__(self, separator: str, data: list[Row], value_columns: list[int]) -> None:
        self.separator = separator
        self.value_columns = value_columns
        self.widths = {len(row.cells) for row in data}
        self.filled_width = max(filled_width(row.cells) for row in data)

    def in_value_columns(self, cells: list[str]) -> list[str]:
        return [cells[column] for column in self.value_columns if column < len(cells)]

    def has_room_for(self, count: int) -> bool:
        return self.filled_width <= count <= max(self.widths)

    def fits(self, names: list[str]) -> bool:
        count = filled_width(names)
        return len(names) in self.widths or count in self.widths or self.has_room_for(count)


class _Candidate(NamedTuple):
    """A row above the data, which may be its header."""

    row: int  # as an index into the rows
    names: list[str]
    words: int  # how many of its cells are words, where the data has values
    values: int  # and how many are values

    @property
    def filled(self) -> list[str]:
        return [name for name in self.names if name]

    @property
    def is_distinct(self) -> bool:
        return len(set(self.filled)) == len(self.filled)

    @property
    def units(self) -> int:
        return sum(_is_unit(name) for name in self.filled)

    @property
    def is_mostly_units(self) -> bool:
        return self.units > len(self.filled) / 2

    @property
    def is_only_words(self) -> bool:
        return self.words > 0 and self.values == 0

    @property
    def is_data(self) -> bool:
        return self.values >= 2 and self.words == 0

    @property
    def can_be_header(self) -> bool:
        only_index_is_unnamed = not self.names[0] and all(self.names[1:])
        return self.words > 0 and (len(self.filled) > 1 or only_index_is_unnamed)

    def merit(self) -> tuple[int, ...]:
        """Higher for a likelier header. Each item only breaks a tie in those before it."""
        return (
            self.values == 0,
            self.is_distinct,
            not self.is_mostly_units,
            len(self.filled),
            -self.units,
        )


@dataclass
class _Above:
    """What stands between the data and the title, gap or other data above it, nearest first."""

    candidates: list[_Candidate] = field(default_factory=list)
    headers: list[_Candidate] = field(default_factory=list)  # those that can be one
    comments: list[Row] = field(default_factory=list)
    touches_other_data: bool = False

    def add(self, candidate: _Candidate) -> None:
        self.candidates.append(candidate)
        if candidate.can_be_header:
            self.headers.append(candidate)


def find_header(rows: list[Row], start: int, shape: Shape) -> Header:
    """The header of the table whose first complete row is `rows[start]`."""
    above = _look_above(rows, start, shape)
    if above.headers:
        return _best_header(above)
    if _is_numeric_header(rows[start : start + 2], shape):
        return Header(start + 1, tidy(rows[start].cells))

    first_row = start
    for candidate in above.candidates:
        if candidate.is_only_words:
            break
        first_row = candidate.row  # a row with gaps still belongs to the data
    return _header_in_comments(above.comments[:_NEAREST_COMMENTS], first_row, shape)


def _look_above(rows: list[Row], start: int, shape: Shape) -> _Above:
    above = _Above()
    for index in reversed(range(start)):
        row = rows[index]
        if not filled_width(row.cells) or RULE.fullmatch(row.text):
            if any(not header.is_mostly_units for header in above.headers):
                break  # the names are found, and this gap parts them from whatever is higher
            if row.is_comment:
                above.comments.append(row)
            continue

        names = _as_names(row, shape)
        candidate = _candidate(index, names or row.cells, shape)
        if candidate.is_data:
            above.touches_other_data = True
            break

        # Once there is a header, a row has to be exactly as wide to be a second row of it.
        lines_up = names is not None and (not above.headers or shape.has_room_for(len(names)))
        if lines_up or candidate.words == 0:
            above.add(candidate)
        elif above.headers or start - index > _STRAY_LINES:
            break  # a title
    return above


def _best_header(above: _Above) -> Header:
    best = max(above.headers, key=_Candidate.merit)
    first_row = best.row + 1
    below_best = [candidate for candidate in above.candidates if candidate.row > best.row]
    for candidate in reversed(below_best):
        gives_units = candidate.is_mostly_units or candidate.is_distinct
        if not (candidate.is_only_words and gives_units):
            break
        first_row = candidate.row + 1
    other_rows = [other.names for other in above.candidates if other is not best and other.words]
    return Header(first_row, best.names, other_rows, stands_apart=not above.touches_other_data)


def _header_in_comments(comments: list[Row], first_row: int, shape: Shape) -> Header:
    """NumPy and gnuplot write the names as a comment, which may have one of units below it."""
    found = []
    for comment in comments:
        candidate = _comment_as_candidate(comment, shape)
        if candidate and candidate.can_be_header and candidate.is_only_words:
            found.append(candidate)
    if not found:
        return Header(first_row)

    best = next((candidate for candidate in found if not candidate.is_mostly_units), found[0])
    other_rows = [other.names for other in found if other is not best]
    # What looked like a comment's mark may be part of the first name, as in "% fat".
    mark = comments[0].text.lstrip()[0]
    other_rows.append([f"{mark} {best.names[0]}"])
    return Header(first_row, best.names, other_rows)


def _comment_as_candidate(comment: Row, shape: Shape) -> _Candidate | None:
    text = COMMENT.sub("", comment.text, count=1).lstrip("#").lstrip(" ")
    row = next(split_rows(text, shape.separator), None)
    if row is None:
        return None
    # A comment may have commas between its names even where the rows have none.
    for names in [row.text.split(","), *_ways_to_split(row, shape)]:
        if shape.fits(names):
            return _candidate(0, tidy(names), shape)
    return None


def _as_names(row: Row, shape: Shape) -> list[str] | None:
    """The row as names, or None if it is too unlike the data in width."""
    for names in _ways_to_split(row, shape):
        if shape.fits(names):
            return tidy(names)
    count = filled_width(row.cells)
    if shape.separator == WIDE_SPACES and count == 1 and row.text.startswith(" "):
        words = tokens(row.text, SPACES)  # R prints names one space apart, and none over row names
        return tidy(words) if len(words) == shape.filled_width - 1 > 1 else None
    # Any sentence splits into words, so among spaces the count has to be nearly right.
    is_close_enough = shape.separator not in TOKENS or abs(count - shape.filled_width) == 1
    return tidy(row.cells) if count > 1 and is_close_enough else None


def _ways_to_split(row: Row, shape: Shape) -> list[list[str]]:
    """Where spaces part the columns, a name may hold a space too."""
    ways = [row.cells]
    if shape.separator in TOKENS:
        label, colon, rest = row.text.partition(": ")
        if colon and " " not in label.strip():
            ways.append(tokens(rest, SPACES))  # Data:  y  x
        ways.append(tokens(row.text, WIDE_SPACES))  # Hours of sun   Crop yield
        ways.append(_NAME_WITH_UNIT.findall(row.text))  # Time (s) Distance (m)
        ways.append(tokens(row.text, SPACES))
    return ways


def _candidate(index: int, names: list[str], shape: Shape) -> _Candidate:
    # Row names would put a short header's names one place to the right, so then all of them count.
    is_one_short = len(names) == shape.filled_width - 1 == shape.value_columns[-1]
    kinds = [kind_of(name) for name in (names if is_one_short else shape.in_value_columns(names))]
    values = sum(kind.is_value for kind in kinds)
    return _Candidate(index, names, words=kinds.count(Kind.WORD), values=values)


def _is_numeric_header(rows: list[Row], shape: Shape) -> bool:
    """pandas' ",0,1", or "Country,2019,2020" above values that are not years."""
    first, second = rows[0].cells, rows[-1].cells
    numbered_by_pandas = ["", *(str(number) for number in range(len(first) - 1))]
    if len(first) > 2 and first == numbered_by_pandas:
        return True
    years = _years(first, shape)
    if len(years) < len(shape.value_columns) or _years(second, shape):
        return False
    years_climb = all(0 < later - earlier <= NEAR_YEARS for earlier, later in pairwise(years))
    return years_climb and not kind_of(first[0]).is_value


def _years(cells: list[str], shape: Shape) -> list[int]:
    return [int(cell) for cell in shape.in_value_columns(cells) if YEAR.fullmatch(cell)]


def _is_unit(name: str) -> bool:
    if name[0] in "([" and name[-1] in ")]":
        return True
    after_a_number = form_of(f"1 {name.removeprefix('in ')}")
    return after_a_number.kind is Kind.NUMBER and name not in _MORE_OFTEN_NAMES


def tidy(names: list[str]) -> list[str]:
    return [printable(unquoted(name).strip('"')) for name in names]
