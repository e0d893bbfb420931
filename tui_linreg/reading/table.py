"""Where a table lies in a text or in a sheet."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from .forms import Kind
from .layout import Layout, find_layout
from .reshaping import without_commas_beside_spaces
from .rows import SPACES, STAMP, STAMPED, WIDE_SPACES, Row, line_end, shown, split_rows
from .selection import Selection
from .separator import find_separator

# How much to search for a table: more only if a long preamble hides it.
SAMPLE_CHARACTERS = (1 << 12, 1 << 16, 1 << 19)
_SAMPLE_SHEET_ROWS = (300, 20_000)
_LEAST_SAMPLE_LINES = 8


class Place(NamedTuple):
    line: int = 1
    offset: int = 0  # of that line in a text


class Contents(NamedTuple):
    """The text of a file, or else the typed cells of one sheet."""

    name: str
    last_line: int
    text: str = ""
    sheet: list[list[Any]] | None = None
    notes: tuple[str, ...] = ()

    def rows(self, start: Place, separator: str) -> Iterator[Row]:
        if self.sheet is None:
            return split_rows(self.text, separator, start.offset, start.line)
        numbered = enumerate(self.sheet[start.line - 1 :], start.line)
        return (Row(line, cells) for line, cells in numbered)


@dataclass(frozen=True, eq=False)
class Table:
    contents: Contents
    layout: Layout
    top: Place  # where the search for it began
    start: Place  # of its first row of data
    is_all_sampled: bool  # its columns' samples reach the end of the file

    @property
    def name(self) -> str:
        return self.contents.name

    @property
    def notes(self) -> list[str]:
        notes = list(self.contents.notes)
        if self.layout.has_numbers_above or self.top.line > 1:
            line = self.start.line
            notes.append(f"The table starts on line {line}; numbers above it were left out.")
        return notes


def find_table(contents: Contents, top: Place, told: Selection) -> Table | None:
    """The first table at or below `top`."""
    if contents.sheet is None:
        tries = (_in_text(contents, top, size, told) for size in SAMPLE_CHARACTERS)
    else:
        tries = (_in_sheet(contents, top, size, told) for size in _SAMPLE_SHEET_ROWS)
    table = None
    for table, lines_searched in tries:
        if top.line + lines_searched > contents.last_line:
            break
        # A table that fills little of the sample may be only part of a long preamble.
        if table and table.layout.complete_rows >= lines_searched / 4:
            break
    return table


def _in_sheet(
    contents: Contents, top: Place, size: int, told: Selection
) -> tuple[Table | None, int]:
    """The table in a sample of `size` rows, and how many rows were searched."""
    sample = (contents.sheet or [])[top.line - 1 :][:size]
    rows = [Row(line, list(map(shown, cells))) for line, cells in enumerate(sample, top.line)]
    layout = find_layout(rows, "\t", told)
    if layout is None:
        return None, size
    start = Place(rows[layout.first_row].line)
    return Table(contents, layout, top, start, top.line + size > contents.last_line), size


def _in_text(
    contents: Contents, top: Place, size: int, told: Selection
) -> tuple[Table | None, int]:
    """The table in a sample of about `size` characters, and how many lines were searched."""
    end = top.offset
    for _ in range(_LEAST_SAMPLE_LINES):
        end = line_end(contents.text, end)
    end = max(end, line_end(contents.text, top.offset + size))
    sample = contents.text[top.offset : end]
    lines_searched = sample.rstrip("\n").count("\n") + 1

    separator = find_separator(sample)
    if separator is None:
        return None, lines_searched
    if separator == SPACES and (tidied := without_commas_beside_spaces(contents.text, sample)):
        contents = contents._replace(text=tidied)
        sample = tidied[top.offset : end]

    rows, layout = _split_well(sample, top.line, separator, told)
    if layout is None:
        return None, lines_searched
    first = rows[layout.first_row]
    start = Place(first.line, top.offset + first.start)
    return Table(contents, layout, top, start, end == len(contents.text)), lines_searched


def _split_well(
    sample: str, first_line: int, separator: str, told: Selection
) -> tuple[list[Row], Layout | None]:
    """Let a cell hold a space, as a timestamp does, unless that leaves too few columns."""
    if separator == SPACES and STAMP.search(sample):
        separator = STAMPED
    rows = list(split_rows(sample, separator, line=first_line))
    layout = find_layout(rows, separator, told)
    if separator in (STAMPED, WIDE_SPACES) and (layout is None or _lacks_columns(layout, told)):
        rows = list(split_rows(sample, SPACES, line=first_line))
        layout = find_layout(rows, SPACES, told)
    return rows, layout


def _lacks_columns(layout: Layout, told: Selection) -> bool:
    """Whether the header, or the user, counts more columns than the rows have."""
    if layout.columns[-1].kind is Kind.MISSING:
        return True
    names = [column.name for column in layout.columns]
    return any(int(wanted) > len(names) for wanted in told.column_numbers if wanted not in names)
