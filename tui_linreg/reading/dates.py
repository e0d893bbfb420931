"""Cells → days since the earliest date, with day and month order decided over the column."""

import re
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from math import nan

import numpy as np

from ..descent import Floats
from ..errors import AmbiguityError
from ..formatting import quoted
from .clock import hour_of_day
from .numbers import unquoted

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {name[:size]: n for n, name in enumerate(_MONTHS, 1) for size in (3, 4, 9)}
_PART = r"([a-z]{3,9}|\d{1,4})(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{_PART}([-/., ]{{1,2}}){_PART}"
    rf"(?:[-/., ]{{1,2}}{_PART})?"
    r"(?:(?:t|,? +)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?"
    r" ?(?:z|utc|gmt)?(?:([-+])(\d\d):?(\d\d)?)?)?",
    re.ASCII,
)
_ZEROED = str.maketrans("123456789", "0" * 9)
_ISO_SHAPE = re.compile(r"0000-00-00(?:[T ]00:00(?::00(?:\.0{1,9})?)?)?")
_QUARTER = re.compile(r"(\d{4})?[-/ ]?[Qq]([1-4])(?(1)|[-/ ]?(\d{4}))", re.ASCII)
_SERIAL, _SERIAL_AT_EPOCH = r"[2-6]\d{4}(?:\.\d+)?", 25569  # days, as spreadsheets count them
_CODED = re.compile(rf"\d{{8}}|{_SERIAL}")
_DATE_NAME = re.compile(r"(?:^|[\W_])(?i:date|datum)(?![a-z])|[a-z]Date")
_EPOCH = datetime(1970, 1, 1)
_NO_DATE = (nan,) * len(ORDERS)


@lru_cache(maxsize=1 << 15)
def parse_date(cell: str) -> tuple[float, ...]:
    """Seconds since 1970 under each of ORDERS, and NaN under those that cannot read the cell."""
    cell = unquoted(cell)
    if quarter := _QUARTER.fullmatch(cell):
        cell = f"{quarter[1] or quarter[3]}-{3 * int(quarter[2]) - 2}"
    if len(cell) == 8 and cell.isdigit():
        cell = f"{cell[:4]}-{cell[4:6]}-{cell[6:]}"
    if re.fullmatch(_SERIAL, cell):
        return ((float(cell) - _SERIAL_AT_EPOCH) * 86400,) * len(ORDERS)
    match = _DATE.fullmatch(cell.lower())
    if not match:
        return _NO_DATE
    first, separator, second, third, hour, minute, seconds, half, sign, *zone = match.groups("")
    hours = hour_of_day(int(hour or 0), half)
    offset = (-1 if sign == "-" else 1) * (int(zone[0] or 0) * 3600 + int(zone[1] or 0) * 60)
    time = hours * 3600 + int(minute or 0) * 60 + float(seconds or 0) - offset
    return tuple(day + time for day in _midnights(first, separator, second, third))


def is_date(cell: str) -> bool:
    return any(seconds == seconds for seconds in parse_date(cell))  # NaN differs from itself


def is_coded_date(name: str, sample: list[str]) -> bool:
    """20240131 and a spreadsheet's 45322 are numbers, unless their column is called a date."""
    cells = [cell.strip() for cell in sample if cell.strip()]
    coded = all(_CODED.fullmatch(cell) and is_date(cell) for cell in cells)
    return bool(cells and coded and _DATE_NAME.search(name))


@lru_cache(maxsize=1 << 15)
def _midnights(first: str, separator: str, second: str, third: str) -> tuple[float, ...]:
    if not third:  # a month: 2024-01, 01/2024, Jan 2024, Jan-24
        month, year = (second, first) if len(first) == 4 and first.isdigit() else (first, second)
        is_month = month.isalpha() or (separator in "-/" and len(year) == 4)
        return (_midnight(year, month, "1") if is_month else nan,) * len(ORDERS)
    if first.isdigit() and second.isdigit() and separator not in ("-", "/", ".", ". "):
        return _NO_DATE
    if len(first) == 4 and first.isdigit():
        return (_midnight(first, second, third),) * len(ORDERS)
    day_first, month_first = _midnight(third, second, first), _midnight(third, first, second)
    if first.isalpha() or second.isalpha():
        return (month_first if first.isalpha() else day_first,) * len(ORDERS)
    # A short year leads only in the ISO style, 24-01-31.
    return day_first, month_first, _midnight(first, second, third) if separator == "-" else nan


def _midnight(year: str, month: str, day: str) -> float:
    try:
        century = {2: 1900 if int(year) >= 69 else 2000, 4: 0}[len(year)]  # as POSIX has it
        date = datetime(century + int(year), _MONTH_NUMBERS.get(month) or int(month), int(day))
    except (KeyError, ValueError):
        return nan
    return (date - _EPOCH).total_seconds()


def _are_iso(cells: list[str]) -> bool:
    """Whether NumPy reads them as parse_date would. A column has many dates but few shapes."""
    text = "\n".join(cells)
    shapes = text.translate(_ZEROED).split("\n")
    is_plain = len(shapes) == len(cells) and "0000-" not in text
    return is_plain and all(map(_ISO_SHAPE.fullmatch, set(shapes)))


class DateColumn:
    def __init__(self, name: str, told: str | None) -> None:
        self.name, self._told = name, told
        self._batches: list[Floats] = []
        self._example = ""

    def add(self, cells: list[str]) -> None:
        if _are_iso(cells):
            with suppress(ValueError):  # such as 30 February
                seconds = np.array(cells, "datetime64[us]").astype(np.int64) / 1e6
                self._batches.append(np.broadcast_to(seconds[:, None], (len(cells), len(ORDERS))))
                return
        batch = np.array([*map(parse_date, cells)])
        if not self._example:
            differs = np.isfinite(batch).any(axis=1) & (batch[:, 0] != batch[:, 1])
            self._example = cells[int(differs.argmax())] if differs.any() else ""
        self._batches.append(batch)

    def finish(self) -> tuple[Floats, str, list[str]]:
        """The values, the column's name on an axis, and notes on what was decided."""
        seconds = self._settled(dict(zip(ORDERS, np.concatenate(self._batches).T, strict=True)))
        earliest = float(np.nan_to_num(np.fmin.reduce(seconds)))
        moment = (
            str(np.datetime64(round(earliest), "s")).replace("T", " ").removesuffix(" 00:00:00")
        )
        return (seconds - earliest) / 86400, f"{self.name} (days since {moment})", []

    def _settled(self, readings: dict[str, Floats]) -> Floats:
        readable = {order: np.isfinite(seconds) for order, seconds in readings.items()}
        dates = np.logical_or.reduce(list(readable.values()))
        whole = [order for order in ORDERS if readable[order][dates].all()]
        first = readings[whole[0]] if whole else None
        if first is not None and all(
            np.array_equal(first, readings[order], equal_nan=True) for order in whole
        ):
            return first
        possible = whole or [order for order in ORDERS if readable[order].any()]
        if self._told in possible:
            return readings[self._told]
        doubt = "can be read in more than one order" if whole else "are not all in one order"
        example = f", such as {quoted(self._example)}," if self._example else ""
        raise AmbiguityError(
            f"Column {quoted(self.name)} is ambiguous: its dates{example} {doubt}.",
            "date_order",
            {order: ORDERS[order] for order in possible},
        )
