"""Lists of values that the user types: plain numbers, or values written as the file writes x."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np

from ..errors import InputError
from ..formatting import quoted
from ..settings import finite, listed
from .cells import NOT_IN_THE_FILE, grouped
from .column import ReadColumn
from .dates import decoded
from .forms import Kind, kind_of


def typed_values(text: str, name: str) -> list[tuple[str, float]]:
    """Plain numbers, parted by commas, semicolons or spaces."""
    return [(item, finite(item, f"Each of {name}")) for item in _split(text, name)]


def typed_reader(x: ReadColumn) -> Callable[[str], list[tuple[str, float]]]:
    """A function that reads a list of values which are written as this column's are."""
    # It lives as long as the session does, so it must not keep the column's cells alive.
    return partial(_read_like, x._replace(values=np.empty(0), unread=[]))


def _read_like(x: ReadColumn, text: str) -> list[tuple[str, float]]:
    return [(item, _value_like(x, item)) for item in _items_like(x, text)]


def _items_like(x: ReadColumn, text: str) -> list[str]:
    if ";" in text:
        return _split(text, "--predict")
    if x.kind is Kind.DATE:  # the comma of Jan 31, 2024 parts nothing
        return [item.strip() for item in re.split(r",(?! \d{4}(?:,|$))", text)]
    is_one_value = kind_of(text) is x.kind and (x.has_commas or "," not in text)
    if not is_one_value:
        return _split(text, "--predict")
    if re.fullmatch(r"\d{1,3}(,[1-9]\d\d)+", text) and x.reading.mark != ",":
        raise _unclear_list(text, "--predict")
    return [text]


def value_in(x: ReadColumn, item: str) -> float:
    """What this text would be as a cell of the column, or NaN."""
    group = grouped([item])[0]._replace(rows=np.array([NOT_IN_THE_FILE]))
    if x.column.is_coded_date:
        group = decoded(group)
    return float(np.ravel(x.reading.convert(group))[0]) if group.form.kind is x.kind else np.nan


def _value_like(x: ReadColumn, item: str) -> float:
    value = value_in(x, item)
    if not np.isfinite(value):
        raise InputError(
            f"Cannot predict at {quoted(item)}: write it as {x.column.label} is written, "
            f"such as {quoted(x.example)}."
        )
    return value


def _split(text: str, name: str) -> list[str]:
    if ";" in text:
        return [item.strip() for item in text.split(";") if item.strip()]
    # Nobody writes a value as 000, nor parts some values with ", " and others with ",".
    if re.search(r"(?<![\d.])\d{1,3},0\d\d(?!\d)|\d,\d{3},? +\d{1,3},\d{3}(?!\d)", text):
        raise _unclear_list(text, name)
    return listed(text)


def _unclear_list(text: str, name: str) -> InputError:
    return InputError(
        f"In {name}, {quoted(text)} is ambiguous: a comma may part values or mark thousands. "
        "Write the values without thousands separators, such as 1000,2000 or 100;200."
    )
