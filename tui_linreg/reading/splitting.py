"""Text → rows of cells, and what kind of thing a cell holds."""

import csv
import re
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from ..errors import InputError
from .clock import CLOCK
from .dates import is_date
from .numbers import parse_number
from .source import MAX_COLUMNS, MAX_LINE, too_big

# Besides real delimiters: any run of blanks, and only gaps wide enough to let a cell hold a space.
SPACES, WIDE_SPACES = " ", "  "
TOKENS = {
    SPACES: re.compile(r'"[^"]*"|[^ \t]+'),
    WIDE_SPACES: re.compile(r"[^ \t]+(?: [^ \t]+)*"),
}
_ANY_SEPARATOR = re.compile(r"[,;]?\s[;\s]*|;")
COMMENT = re.compile(r"^[ \t]*(?:#(?!N/A|[A-Z/0]+[!?])|```).*", re.MULTILINE)  # but not #DIV/0!
_MISSING = re.compile(
    r"(?i:n/?a|n\.a\.|nan|null|none|nil|missing|[-+]?inf(?:inity)?|#[A-Z/0]+[!?]?)|[-–—*?. ]*"
)


class Kind(Enum):
    NUMBER = "number"
    DATE = "date"
    TIME = "time"
    MISSING = "empty"
    WORD = "text"

    @property
    def is_value(self) -> bool:
        return self is not Kind.MISSING and self is not Kind.WORD


@lru_cache(maxsize=8192)
def kind_of(cell: str) -> Kind:
    if parse_number(cell):
        return Kind.NUMBER
    if _MISSING.fullmatch(cell.strip()):
        return Kind.MISSING
    if CLOCK.fullmatch(cell.strip()):
        return Kind.TIME
    return Kind.DATE if is_date(cell) else Kind.WORD


class Row(NamedTuple):
    first: int  # the lines that it spans, counted from 0 within the text that was split
    last: int
    cells: list[str]


def split_lines(text: str) -> list[str]:
    lines = text.split("\n")
    if len(text) > MAX_LINE and max(map(len, lines)) > MAX_LINE:
        raise too_big("a line", MAX_LINE, "characters")
    return lines


def split_rows(lines: list[str], separator: str) -> Iterator[Row]:
    if separator in TOKENS:
        for number, line in enumerate(lines):
            yield Row(number, number, tokens(line, separator))
        return
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    first = 0
    try:
        for cells in reader:
            yield Row(first, reader.line_num - 1, cells)
            first = reader.line_num
    except csv.Error as error:
        raise InputError(f"a quote is never closed, or a cell is too long ({error}).") from error


def tokens(line: str, separator: str) -> list[str]:
    return [token.strip('"') for token in TOKENS[separator].findall(line)]


def retyped(cells: list[str], width: int) -> list[str]:
    """The cells of a row, split again if it is all numbers but was typed with another separator."""
    if len(cells) == 1 and kind_of(cells[0]) is Kind.WORD:
        parts = _ANY_SEPARATOR.split(cells[0].strip())
        if len(parts) == width and all(kind_of(part) is Kind.NUMBER for part in parts):
            return parts
    return cells


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise too_big("the table", MAX_COLUMNS, "columns")


def filled_width(cells: list[str]) -> int:
    """The width without trailing separators."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)
