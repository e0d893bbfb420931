"""An opened file: its text or its typed cells, and where the table lies in it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from ..errors import AmbiguityError, InputError
from ..formatting import printable, quoted
from ..progress import Progress, unwatched
from . import source as limits
from .forms import Kind
from .layout import Layout, find_layout
from .reshaping import transposed, unwrapped
from .rows import SPACES, STAMP, STAMPED, WIDE_SPACES, Row, line_end, split_rows
from .selection import Selection
from .separator import find_separator
from .source import Source, check_format, decode, is_workbook, too_big

# How much of a file to search for the table: more only if a long preamble hides it.
_SAMPLE_SIZES = (1 << 12, 1 << 16, 1 << 19)
_SAMPLE_LINES, _SHEET_SAMPLE = 8, 300
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    layout: Layout
    first: Row  # its line is the data's first, and its end is where that begins in the text
    capacity: int  # no fewer than its rows
    text: str = ""
    sheet: list[list[Any]] | None = None
    notes: tuple[str, ...] = ()


def open_table(source: Source, told: Selection, progress: Progress = unwatched) -> Table:
    with blamed_on(printable(source.path) or source.name):
        content = source.read(progress)
        if is_workbook(content):
            return _from_workbook(source.name, content, told, progress)
        check_format(content)
        text = decode(content, told.encoding)
        del content
        if "\r" in text:
            text = re.sub("\r\r\n", "\n", text) if "\r\r\n" in text[:999] else text
            text = text.replace("\r\n", "\n")
            text = text.replace("\r", "\n")
        return _from_text(source.name, text.rstrip("\0\x1a") or text, told)  # old padding


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Start the message of any InputError with the file's name."""
    try:
        yield
    except InputError as error:
        error.args = (f"{name}: {error}",)
        raise


def _from_text(name: str, text: str, told: Selection) -> Table:
    notes: tuple[str, ...] = ()
    if columns := transposed(text):
        text, notes = columns, ("The file's two rows were read as columns, so lines count across.",)
    table = _search(name, text, told)
    if table is None and (bare := unwrapped(text)):
        table = _search(name, bare, told)
    if table is None:
        raise InputError(_why_no_table(text[: line_end(text, _SAMPLE_SIZES[-1])]))
    return replace(table, notes=notes + table.layout.notes)


def _search(name: str, text: str, told: Selection) -> Table | None:
    capacity, least, layout = text.count("\n") + 1, 0, None
    if capacity > limits.MAX_ROWS + 1:
        raise too_big("the file", limits.MAX_ROWS, "lines")
    for _ in range(_SAMPLE_LINES):
        least = line_end(text, least)
    for size in _SAMPLE_SIZES:
        sample = text[: max(least, line_end(text, size))]
        separator = find_separator(sample)
        if separator == SPACES and STAMP.search(sample):
            # A timestamp is one cell, unless the header has a name for each half of it.
            rows = list(split_rows(sample, STAMPED))
            joined = find_layout(rows, STAMPED, told)
            separator = (
                STAMPED if joined and joined.columns[-1].kind is not Kind.MISSING else SPACES
            )
        if separator:
            rows = list(split_rows(sample, separator))
            layout = find_layout(rows, separator, told)
            if layout and separator == WIDE_SPACES and layout.columns[-1].kind is Kind.MISSING:
                rows = list(split_rows(sample, SPACES))
                layout = find_layout(rows, SPACES, told)
        if len(sample) == len(text) or (layout and 4 * layout.good_rows >= sample.count("\n")):
            break
    if layout is None:
        return None
    start = rows[layout.first_row - 1].end if layout.first_row else 0
    return Table(name, layout, rows[layout.first_row]._replace(end=start), capacity, text)


def _from_workbook(name: str, content: bytes, told: Selection, progress: Progress) -> Table:
    from .workbook import sheets, shown  # most files never need the library

    first_error = None
    for title, sheet in sheets(content, told.sheet, progress):
        notes: tuple[str, ...] = (f"Read from sheet {quoted(title)}.",)
        filled = list(islice((row for row in sheet if any(cell != "" for cell in row)), 3))
        if len(filled) == 2 and transposed("\n".join("\t".join(map(shown, row)) for row in filled)):
            sheet = [list(pair) for pair in zip(*filled, strict=True)]
            notes += ("The sheet's two rows were read as columns, so lines count across.",)
        rows = [Row(n, [*map(shown, row)]) for n, row in enumerate(sheet[:_SHEET_SAMPLE], 1)]
        try:
            if layout := find_layout(rows, "\t", told):
                first = rows[layout.first_row]
                return Table(name, layout, first, len(sheet), "", sheet, notes + layout.notes)
            raise InputError(_why_no_table("\n".join(" ".join(row.cells) for row in rows)))
        except AmbiguityError:
            raise
        except InputError as error:
            first_error = first_error or error
    raise first_error or InputError("the workbook has no sheets.")


def _why_no_table(text: str) -> str:
    filled = [line for line in text.split("\n") if line.strip()]
    if len(_CONTROL.findall(text)) > len(text) / 50:
        return "the file is binary, or needs --encoding. Save it as CSV or .xlsx."
    if not filled:
        return "the file is empty."
    if filled[0].lstrip()[0] == "<" and filled[-1].rstrip()[-1] == ">":
        return "the file is XML or HTML, which is not read. Save it as CSV or .xlsx."
    if len(filled) == 1:
        return f"the file has only a header or a title, {quoted(filled[0])}, and no rows of data."
    return (
        f"found no rows with two numbers in them, only such as {quoted(filled[len(filled) // 2])}. "
        "The file needs a column of numbers, dates or times for x and one for y, "
        "separated by commas, semicolons, tabs or spaces."
    )
