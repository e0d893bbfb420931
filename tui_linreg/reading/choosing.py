"""Which columns are x and y."""

import re

from ..errors import InputError
from ..formatting import quoted
from .forms import Kind
from .layout import Column
from .names import name_key
from .selection import Selection
from .table import Table

_INDEX_NAME = re.compile(r"|Unnamed: \d+(\.\d+)?|#")
_ALMOST_A_NUMBER = re.compile(r"\s*\W{0,2}\d[\d.,/]* ?\D{0,9}")  # such as 3 apples, or <5
_LISTED = 40


class ColumnsNeededError(InputError):
    """The file does not say which columns to fit."""

    def __init__(self, table: Table) -> None:
        super().__init__(f"choose the columns with --x-col and --y-col. {_listing(table)}")


def choose_columns(table: Table, x: str | int | None, y: str | int | None) -> tuple[Column, Column]:
    """Each is a name or a position as typed, a position from the picker, or left to us."""
    chosen = [None if wanted is None else _find(table, wanted) for wanted in (x, y)]
    for axis, name in enumerate("xy"):
        named = [column for column in _named(table, name) if column not in chosen]
        if chosen[axis] is None and len(named) == 1:
            chosen[axis] = named[0]
    if chosen[0] and chosen[1]:
        return chosen[0], chosen[1]

    others = [column for column in table.layout.columns if column not in chosen]
    evident = _evident_columns(others, chosen.count(None))
    if evident is None:
        raise ColumnsNeededError(table)
    return chosen[0] or evident.pop(0), chosen[1] or evident.pop(0)


def has_named_columns(table: Table, told: Selection) -> bool:
    return all(_named(table, name) for name in told.column_names)


def _evident_columns(columns: list[Column], count: int) -> list[Column] | None:
    """The only `count` of these that could be meant, with any dates or times first."""
    # A column that we cannot read may be the one that is meant, so it is not passed over.
    if any(_is_almost_numbers(column) for column in columns):
        return None
    with_values = [column for column in columns if column.kind.is_value]
    without_index = [column for column in with_values if not _INDEX_NAME.fullmatch(column.name)]
    numbers = [column for column in without_index if column.kind is Kind.NUMBER]
    for candidates in (numbers, without_index, with_values):
        if len(candidates) == count:
            return sorted(candidates, key=lambda column: column.kind is Kind.NUMBER)
    return None


def _is_almost_numbers(column: Column) -> bool:
    almost = (_ALMOST_A_NUMBER.fullmatch(cell) for cell in column.sample)
    return column.kind is Kind.WORD and 2 * sum(map(bool, almost)) > len(column.sample)


def _find(table: Table, wanted: str | int) -> Column:
    columns = table.layout.columns
    if isinstance(wanted, int):
        return columns[min(wanted, len(columns)) - 1]
    named = _named(table, wanted)
    if len(named) == 1:
        return named[0]
    if re.fullmatch(r"\s*[0-9]{1,9}\s*", wanted) and 1 <= int(wanted) <= len(columns):
        return columns[int(wanted) - 1]
    problem = "several columns are named" if named else "there is no column"
    raise InputError(f"{problem} {quoted(wanted)}; give a name or a position. {_listing(table)}")


def _named(table: Table, name: str) -> list[Column]:
    """The columns with exactly this name; or else in another case; or else as an alias."""
    columns = table.layout.columns
    key = name_key(name)
    exactly = [column for column in columns if name and column.name == name]
    if exactly or not key:
        return exactly
    loosely = [column for column in columns if name_key(column.name) == key]
    return loosely or [column for column in columns if key in map(name_key, column.aliases)]


def _listing(table: Table) -> str:
    columns = table.layout.columns
    lines = [
        f"\n  {column.position:>3}  {column.name or '(no name)'}  ({column.kind.value})"
        for column in columns[:_LISTED]
    ]
    more = f"\n  and {len(columns) - _LISTED:,} more" if len(columns) > _LISTED else ""
    garbled = "" if "".join(lines).isascii() else "\nIf the names are garbled, pass --encoding."
    return f"The columns are:{''.join(lines)}{more}{garbled}"
