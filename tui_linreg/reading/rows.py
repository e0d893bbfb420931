"""Text → rows of cells. Nothing inside quotes is a comment or a new row."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from ..errors import InputError
from .forms import Kind, kind_of
from .source import MAX_COLUMNS, MAX_LINE, too_big

# Besides real delimiters: any run of blanks; the same, but for the one within a timestamp; and
# only gaps wide enough to let a cell hold a space.
SPACES, STAMPED, WIDE_SPACES = " ", "stamped", "  "
STAMP = re.compile(r"\d+[-/.]\w+[-/.]\d+ \d\d?:\d\d\S*(?: [AaPp][Mm]\b)?")
TOKENS = {
    SPACES: re.compile(r'"[^"]*"|[^ \t]+'),
    STAMPED: re.compile(rf'"[^"]*"|{STAMP.pattern}|[^ \t]+'),
    WIDE_SPACES: re.compile(r"[^ \t]+(?: [^ \t]+)*"),
}
# A row may begin with #3 or #N/A, so what follows a # without a space is judged by its cells.
COMMENT = re.compile(r"[ \t]*(?:#+(?![\w#])|#{2,}|%+|//|```)")
_ANY_SEPARATOR = re.compile(r"[,;]?\s[;\s]*|;")


class Row(NamedTuple):
    line: int  # the first that it spans, from 1
    cells: list[Any]  # none, for a comment or a blank line
    text: str = ""
    end: int = 0  # where the next row begins


def line_end(text: str, position: int) -> int:
    """The index just past the line that holds `position`."""
    end = text.find("\n", position, position + MAX_LINE + 1) + 1
    if not end and len(text) - position > MAX_LINE:
        raise too_big("a line", MAX_LINE, "characters")
    return end or len(text)


def split_rows(text: str, separator: str, start: int = 0, line: int = 1) -> Iterator[Row]:
    def lines() -> Iterator[str]:
        nonlocal start
        while start < len(text):
            begin, start = start, line_end(text, start)
            yield text[begin:start]

    source = lines()
    for raw in source:
        begin, raw = start - len(raw), raw.rstrip("\n")
        if not raw.strip() or COMMENT.match(raw):
            cells = []
        elif separator in TOKENS:
            cells = tokens(raw.partition(" #")[0] if '"' not in raw else raw, separator)
        elif '"' in raw:
            try:
                rest = chain([raw + "\n"], source)
                cells = next(csv.reader(rest, delimiter=separator, skipinitialspace=True))
            except csv.Error as error:
                if "NUL" in str(error):  # only Python 3.10's csv module refuses it
                    raise InputError("the file is binary. Save it as CSV or .xlsx.") from error
                raise InputError(f"line {line} opens a quote that it does not close.") from error
            raw = text[begin:start].rstrip("\n")
        else:
            cells = raw.split(separator)
        if len(cells) > MAX_COLUMNS:
            raise too_big("the table", MAX_COLUMNS, "columns")
        if raw[:1] == "#" and not any(kind_of(cell).is_value for cell in cells):
            cells = [] if kind_of(cells[0] if cells else "") is Kind.WORD else cells
        yield Row(line, cells, raw, start)
        line += 1 + raw.count("\n")


def tokens(line: str, separator: str) -> list[str]:
    return [token.strip('"') for token in TOKENS[separator].findall(line)]


def retyped(cells: list[str], width: int) -> list[str]:
    """The cells of a row, split again if it is all numbers but was typed with another separator."""
    if len(cells) == 1 and kind_of(cells[0]) is Kind.WORD:
        parts = _ANY_SEPARATOR.split(cells[0].strip())
        if len(parts) == width and all(kind_of(part) is Kind.NUMBER for part in parts):
            return parts
    return cells


def filled_width(cells: list[str]) -> int:
    """The width without trailing separators."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)
