"""Text → rows of cells. Nothing inside quotes is a comment or a new row."""

import csv
import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import chain
from math import isnan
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
RULE = re.compile(r"[+:|,; \t]*[-=_]{3}[-=_+:|,; \t]*")  # a line drawn with dashes
_ANY_SEPARATOR = re.compile(r"[,;]?\s[;\s]*|;")


class Row(NamedTuple):
    line: int  # the first that it spans, from 1
    cells: list[Any]  # none, for a comment or a blank line
    text: str = ""
    start: int = 0  # where it begins in the text
    end: int = 0  # and where the next row does

    @property
    def last_line(self) -> int:
        return self.line + self.text.count("\n")

    @property
    def is_comment(self) -> bool:
        return not self.cells and bool(self.text.strip())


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

    following = lines()
    for raw in following:
        begin = start - len(raw)
        raw = raw.rstrip("\n")
        if not raw.strip() or COMMENT.match(raw):
            cells = []
        elif separator in TOKENS:
            cells = tokens(raw if '"' in raw else raw.partition(" #")[0], separator)
        elif '"' in raw:
            cells = _quoted_cells(chain([raw + "\n"], following), separator, line)
            raw = text[begin:start].rstrip("\n")  # a quoted cell may have taken more lines
        else:
            cells = raw.split(separator)
        if len(cells) > MAX_COLUMNS:
            raise too_big("the table", MAX_COLUMNS, "columns")
        if raw[:1] == "#" and _is_prose(cells):
            cells = []
        yield Row(line, cells, raw, begin, start)
        line += 1 + raw.count("\n")


def _quoted_cells(lines: Iterator[str], separator: str, line: int) -> list[str]:
    try:
        return next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"line {line} opens a quote that it does not close.") from error


def _is_prose(cells: list[str]) -> bool:
    kinds = [kind_of(cell) for cell in cells]
    return kinds[:1] == [Kind.WORD] and not any(kind.is_value for kind in kinds)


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


def shown(value: object) -> str:
    """A workbook's cell as text, only to find the table by. Its value never comes from this."""
    if isinstance(value, float):
        if isnan(value):  # a formula with no stored value still belongs to a column of numbers
            return "0"
        is_whole = value.is_integer() and abs(value) < 1e15
        return f"{value:.0f}" if is_whole else f"{value:.10g}"
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{minutes // 60 % 10_000}:{minutes % 60:02}:{seconds:02}"
    return " ".join(str(value).split())
