"""The user's answers to what a file can leave open."""

import re
from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..formatting import quoted
from ..settings import declared, finite, listed, setting, whole

NO_OTHER_CODE = "none"  # in a list of missing-value codes, it says that the list is complete
_TABLES = ("first", "longest", "all", "longest,first", "longest,all")
_NUMBER = re.compile(r"\s*[0-9]{1,9}\s*")


def _text(value: Any, name: str) -> str:
    return str(value)


def _codes(value: Any, name: str) -> tuple[float | str, ...]:
    return tuple(code if code == NO_OTHER_CODE else finite(code, name) for code in listed(value))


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
    missing: tuple[float | str, ...] | None = _answer(
        "missing-value code", "a code for no value, such as -999, or none", check=_codes
    )
    suffix: str | None = _answer("suffix", "what the K of 1.2K is", "magnitude", "unit", "all")
    rollover: str | None = _answer("rollover", "whether times count on past midnight", "yes", "no")
    row_names: str | None = _answer("row names", "whether unnamed cells lead", "yes", "no")
    tables: str | None = _answer("tables", "which of several to read", *_TABLES)
    totals: str | None = _answer("totals", "rows that may summarize the rest", "skip", "keep")
    unreadable: str | None = _answer("unreadable cells", "go on though many are lost", "skip")

    @property
    def column_names(self) -> list[str]:
        """What was typed for x and y, where that cannot be a position."""
        return [text for text in self._typed_columns if not _NUMBER.fullmatch(text)]

    @property
    def column_numbers(self) -> list[str]:
        """What was typed for x and y, where that is a position unless a column is so named."""
        return [text for text in self._typed_columns if _NUMBER.fullmatch(text)]

    @property
    def _typed_columns(self) -> list[str]:
        return [wanted for wanted in (self.x_col, self.y_col) if isinstance(wanted, str)]

    @property
    def wants_the_longest(self) -> bool:
        return self.tables is not None and self.tables.startswith("longest")

    @property
    def at_a_break(self) -> str | None:
        """Whether to stop ("first") or read on ("all") where the chosen table's rows break off."""
        if self.tables in (None, "longest"):
            return None
        return str(self.tables).removeprefix("longest,")

    @property
    def missing_codes(self) -> list[float]:
        return [code for code in self.missing or () if not isinstance(code, str)]

    @property
    def has_every_code(self) -> bool:
        return self.missing is not None and (not self.missing or NO_OTHER_CODE in self.missing)


READING_SETTINGS = declared(Selection, "Reading")
