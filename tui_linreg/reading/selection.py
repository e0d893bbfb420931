"""The user's answers to what a file can leave open."""

from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..formatting import quoted
from ..settings import declared, finite, listed, setting, whole


def _text(value: Any, name: str) -> str:
    return str(value)


def _codes(value: Any, name: str) -> tuple[float, ...]:
    return () if value == "none" else tuple(finite(code, name) for code in listed(value))


def _encoding(value: Any, name: str) -> str:
    try:
        "a".encode(str(value))
    except (LookupError, ValueError):
        message = f"There is no encoding {quoted(str(value))}; try cp1251, cp932 or utf-8."
        raise InputError(message) from None
    return str(value)


def _answer(label: str, help: str, *choices: str, **more: Any) -> Any:
    return setting(None, label, help, choices=choices, unset="\0", **more)


@dataclass(frozen=True)
class Selection:
    # A number, as opposed to text, is a position even where a column has that name.
    x_col: str | int | None = _answer("x column", "a name, or a position from 1", check=_text)
    y_col: str | int | None = _answer("y column", "a name, or a position from 1", check=_text)
    sheet: str | None = _answer("sheet", "a workbook's sheet", check=_text)
    encoding: str | None = _answer("encoding", "settles garbled names: cp1251, …", check=_encoding)
    decimal: str | None = _answer("decimal mark", "the decimal mark of 1,234", "point", "comma")
    date_order: str | None = _answer(
        "date order", "the order of 01/02/2024, or of Jan-10", "dmy", "mdy", "ymd", "md", "my"
    )
    year: int | None = _answer("year", "of the earliest date, if in doubt", check=whole(1, 9900))
    missing: tuple[float, ...] | None = _answer(
        "missing-value code", "a code for no value, such as -999, or none", check=_codes
    )
    suffix: str | None = _answer("suffix", "what the K of 1.2K is", "magnitude", "unit")
    row_names: str | None = _answer("row names", "whether unnamed cells lead", "yes", "no")
    tables: str | None = _answer("tables", "which of several to read", "first", "longest", "all")
    totals: str | None = _answer("totals", "a last row that sums the rest", "skip", "keep")


READING_SETTINGS = declared(Selection, "Reading")
