"""Rows that do not split into the table's columns as they stand."""

from typing import Any

from ..errors import InputError
from .forms import Kind, Span, kind_of
from .layout import Column
from .rows import SPACES, TOKENS, Row, retyped, tokens
from .table import Table

_NAMES_CONSULTED = 50


def repaired(table: Table, row: Row, least_width: int) -> list[Any]:
    """The row's cells, each under its own column, padded with empty ones."""
    cells = row.cells
    is_regular = len(cells) == len(table.layout.columns) and "\n" not in row.text
    if cells and not is_regular and table.contents.sheet is None:
        cells = _split_again(table, row)
    if len(cells) < least_width:
        return cells + [""] * (least_width - len(cells))
    return cells


def is_commented_out(table: Table, row: Row) -> bool:
    """A row of values may also start with #N/A, with a name such as #3, or with a colour."""
    if not row.text.startswith("#") or not row.cells or kind_of(row.cells[0]) is Kind.MISSING:
        return False
    first_column = table.layout.columns[0]
    if first_column.kind is not Kind.WORD:
        return True
    names = first_column.sample[:_NAMES_CONSULTED]
    most_start_so = sum(name.startswith("#") for name in names) > len(names) / 2
    return not (most_start_so or row.text[1:2].isdigit())


def _split_again(table: Table, row: Row) -> list[str]:
    if table.layout.separator in TOKENS:
        return _realigned(table, row.text.partition(" #")[0], row.cells)
    if row.text.count('"') % 2 and "\n" in row.text:
        raise InputError(f"line {row.line} opens a quote that it does not close.")
    return retyped(row.cells, len(table.layout.columns))


def _realigned(table: Table, line: str, cells: list[str]) -> list[str]:
    """A space-separated row with a gap, or with a space inside a cell."""
    columns = table.layout.columns
    if not any(kind_of(cell).is_value for cell in cells):
        return cells
    used = sum(column.kind is not Kind.MISSING for column in columns)
    for separator in TOKENS:
        split = tokens(line, separator)
        if used <= len(split) <= len(columns):
            return split
    if table.layout.spans:
        return _by_position(line, table.layout.spans[: len(columns)], len(columns))
    if _ends_in_a_remark(cells, columns):
        return cells[: len(columns)]
    # Nothing says which cell is which. A lone value is a row with a gap; more would be a loss.
    has_values_to_lose = sum(kind_of(cell).is_value for cell in cells) >= 2
    is_unreadable = (len(cells) > len(columns) or has_values_to_lose) and kind_of(line) is Kind.WORD
    return [line if is_unreadable else "?"] * len(columns)


def _ends_in_a_remark(cells: list[str], columns: list[Column]) -> bool:
    """As "3 16 redo it" does. In "5 2 million", the last word belongs to the number."""
    remark = cells[len(columns) :]
    if not remark or any(letter.isdigit() for letter in "".join(remark)):
        return False
    pairs = zip(cells, columns, strict=False)
    starts_well = all(kind_of(cell) is column.kind for cell, column in pairs)
    last_value = cells[len(columns) - 1]
    return starts_well and kind_of(f"{last_value} {remark[0]}") is Kind.WORD


def _by_position(line: str, spans: list[Span], width: int) -> list[str]:
    """Put each word under the column that it stands nearest to."""
    cells = [""] * width
    table_end = spans[-1][1]
    for word in TOKENS[SPACES].finditer(line):
        if word.start() > table_end and cells[-1]:
            break  # a remark after the row
        distances = [max(start - word.end(), word.start() - end) for start, end in spans]
        nearest = distances.index(min(distances))
        cells[nearest] = f"{cells[nearest]} {word[0]}".strip()
    return cells
