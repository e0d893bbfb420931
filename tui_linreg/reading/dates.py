"""A column of dates → days since the earliest, with their order and year decided over all of it."""

import re
from typing import Any

import numpy as np

from ..descent import Floats
from ..errors import AmbiguityError
from ..formatting import quoted
from .cells import Group, Reading
from .forms import Form, Kind
from .selection import Selection

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
ORDERS |= {"md": "a month and a day", "my": "a month and a year"}
DAY = 86400
_PIVOT = 1969  # where two-digit years begin, as POSIX has it
_PLAIN_YEAR, _LEAP_YEAR = 2001, 2004  # for dates that give none
_DATE_NAME = re.compile(r"(?:^|[\W_])(?i:date|datum)(?![a-z])|[a-z]Date")
_CODED = re.compile(r"(?:1[89]|20)\d\d[01]\d[0-3]\d|[2-6]\d{4}(?:\.\d+)?")
_SERIAL_AT_EPOCH = 25569  # days, as spreadsheets count them
_DECODED = Form(Kind.DATE, orders={"": "ymd"})


def is_coded_date(name: str, sample: list[str]) -> bool:
    """20240131 and a spreadsheet's 45322 are numbers, unless their column is called a date."""
    cells = [cell.strip() for cell in sample if cell.strip()] if _DATE_NAME.search(name) else []
    return sum(bool(_CODED.fullmatch(cell)) for cell in cells) > len(cells) / 2


def decoded(group: Group) -> Group:
    if group.form.kind is not Kind.NUMBER:
        return group
    code = group.fields[0].clip(-1, 1e9)
    is_serial = (code >= 2e4) & (code < 7e4)
    parts = code // 10_000, code // 100 % 100, code % 100, np.zeros_like(code)
    epoch = 1970, 1, 1, (code - _SERIAL_AT_EPOCH) * DAY
    fields = [np.where(is_serial, *pair) for pair in zip(epoch, parts, strict=True)]
    return group._replace(form=_DECODED, fields=fields)


def read_dates(name: str, groups: list[Group], told: Selection) -> Reading:
    if _are_school_years(groups):
        notes = [f"In {name}, {quoted(groups[0].example)} is a span of years; its first counts."]
        return Reading(_first_of_school_year, name, notes)
    order = _order(name, groups, told)
    has_year = any(set("yY") & set(_layout(group, order)) for group in groups)
    start = (_century if has_year else _unwritten_year)(name, groups, order, told.year)
    earliest = float(np.nan_to_num(np.fmin.reduce(_in_file_order(groups, order, start))))
    moment = str(np.datetime64(round(earliest), "s")).replace("T", " ").removesuffix(" 00:00:00")

    def convert(group: Group) -> Floats:
        is_whole = not has_year or set("yY") & set(_layout(group, order))
        return (_seconds(group, order, start) - earliest) / (DAY if is_whole else np.nan)

    return Reading(convert, f"{name} (days since {moment if has_year else moment[5:]})", [])


def _layout(group: Group, order: str) -> str:
    return group.form.orders.get("") or group.form.orders.get(order, "")


def _part(group: Group, order: str, letter: str, otherwise: Any = None) -> Any:
    layout = _layout(group, order)
    return group.fields[layout.index(letter)] if letter in layout else otherwise


def _seconds(group: Group, order: str, start: tuple[int, int] = (_PIVOT, 1)) -> Floats:
    """Since 1970, or NaN. A date that lacks its year or its century falls after `start`."""
    if not _layout(group, order):
        return np.full(len(group.rows), np.nan)
    month = _part(group, order, "m", 3 * _part(group, order, "q", 0) - 2)
    day = _part(group, order, "d", 1)
    year = _part(group, order, "y", np.where(month < start[1], start[0] + 1, start[0]))
    if (short := _part(group, order, "Y")) is not None:
        year = start[0] + (short - start[0]) % 100
    is_real = (year >= 1) & (year <= 9999) & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(is_real, 12 * (year - 1970) + month - 1, 0).astype(np.int64)
    first = months.min()
    firsts = np.arange(first, months.max() + 2).astype("M8[M]").astype("M8[D]").astype(np.int64)
    days = firsts[months - first] + day - 1
    is_real &= days < firsts[months - first + 1]
    return np.where(is_real, days * DAY + group.fields[-1], np.nan)


def _in_file_order(groups: list[Group], order: str, start: tuple[int, int] = (_PIVOT, 1)) -> Floats:
    seconds = np.full(1 + max(group.rows.max() for group in groups), np.nan)
    for group in groups:
        seconds[group.rows] = _seconds(group, order, start)
    return seconds


def _is_sorted(seconds: Floats) -> bool:
    gaps = np.diff(seconds[np.isfinite(seconds)])
    return bool((gaps >= 0).all() or (gaps <= 0).all())


def _order(name: str, groups: list[Group], told: Selection) -> str:
    open_groups = [group for group in groups if "" not in group.form.orders]
    orders = _offered_orders(open_groups)
    if len(orders) < 2:
        return orders[0] if orders else "md"
    readings = _dates_by_order(open_groups, orders)
    fitting = _fitting_orders(readings)
    if fitting and _are_alike([readings[order] for order in fitting]):
        return fitting[0]
    possible = fitting or [order for order in orders if np.isfinite(readings[order]).any()]
    if told.date_order in possible:
        return told.date_order
    if fitting == ["md", "my"] and (evident := _day_or_year(readings, groups[0])):
        return evident
    raise _order_question(name, open_groups[0].example, possible, fits_all=bool(fitting))


def _offered_orders(groups: list[Group]) -> list[str]:
    return [order for order in ORDERS if any(order in group.form.orders for group in groups)]


def _dates_by_order(groups: list[Group], orders: list[str]) -> dict[str, Floats]:
    """Each order's reading of the cells that are a real date in at least one of them."""
    readings = {order: _in_file_order(groups, order, (1968, 1)) for order in orders}
    is_a_date = np.logical_or.reduce([np.isfinite(seconds) for seconds in readings.values()])
    return {order: seconds[is_a_date] for order, seconds in readings.items()}


def _fitting_orders(readings: dict[str, Floats]) -> list[str]:
    """The orders in which every date is a real one."""
    misses = {order: int(np.isnan(seconds).sum()) for order, seconds in readings.items()}
    fitting = [order for order in readings if misses[order] == 0]
    if not fitting or len(readings[fitting[0]]) <= 3:
        return fitting
    if any(_is_sorted(readings[order]) for order in fitting):
        return fitting
    # One odd date does not overrule an order in which all the others run in sequence.
    nearly = [order for order in readings if misses[order] == 1 and _is_sorted(readings[order])]
    return fitting + nearly


def _are_alike(readings: list[Floats]) -> bool:
    return all(np.array_equal(readings[0], other, equal_nan=True) for other in readings)


def _day_or_year(readings: dict[str, Floats], first: Group) -> str | None:
    """What the 10 of Jan 10 is, if the steps from one date to the next show it."""
    days_apart = {order: abs(np.diff(readings[order])) / DAY for order in ("md", "my")}
    is_month_or_quarter = (days_apart["my"] > 27) & (days_apart["my"] < 93)
    if np.mean(is_month_or_quarter) > 0.8:
        return "my"
    if "-" not in first.form.marks and (days_apart["md"] < 28).any():
        return "md"  # it is spreadsheets that write a month and its year as Jan-10
    return None


def _order_question(name: str, example: str, orders: list[str], fits_all: bool) -> AmbiguityError:
    doubt = "can be read in more than one order" if fits_all else "are not all in one order"
    return AmbiguityError(
        f"Column {quoted(name)} is ambiguous: its dates, such as {quoted(example)}, {doubt}.",
        "date_order",
        {order: ORDERS[order] for order in orders},
    )


def _century(name: str, groups: list[Group], order: str, told: int | None) -> tuple[int, int]:
    """Two-digit years run from 1969, unless that would tear the column in two."""
    parts = [part for group in groups if (part := _part(group, order, "Y")) is not None]
    if told or not parts:
        return told or _PIVOT, 1
    years = np.flatnonzero(np.bincount(np.concatenate(parts).astype(np.int64)))
    gaps = np.diff(years, prepend=years[-1] - 100)
    tightest, usual = 1900 + int(years[gaps.argmax()]), _PIVOT + int(((years - 69) % 100).min())
    if (tightest - usual) % 100 == 0:
        return _PIVOT, 1
    fitting = [y for y in (usual, tightest) if _is_sorted(_in_file_order(groups, order, (y, 1)))]
    if len(fitting) == 1 or gaps.max() > 60:
        return fitting[0] if len(fitting) == 1 else tightest, 1
    raise AmbiguityError(
        f"Column {quoted(name)} is ambiguous: its two-digit years leave the century open.",
        "year",
        {str(year): f"they begin in {year}" for year in (tightest, usual)},
    )


def _unwritten_year(
    name: str, groups: list[Group], order: str, told: int | None
) -> tuple[int, int]:
    """Dates that run in order through December go on into the next year."""
    leap = _in_file_order(groups, order, (_LEAP_YEAR, 1))
    known = leap[np.isfinite(leap)]
    month = int(known[:1].astype("M8[s]").astype("M8[M]").astype(np.int64).sum()) % 12 + 1
    rolls_over = not _is_sorted(leap) and _is_sorted(_in_file_order(groups, order, (2003, month)))
    month = month if rolls_over else 1
    # Dates that start after February meet their leap day in the year after.
    years = _PLAIN_YEAR, (_LEAP_YEAR - 1 if month > 2 else _LEAP_YEAR)
    plain, leap = (_in_file_order(groups, order, (year, month)) for year in years)
    if told or np.isnan(plain).sum() > np.isnan(leap).sum():
        return told or years[1], month
    if len(known) and np.nanmax(leap - plain) > np.nanmin(leap - plain):
        raise AmbiguityError(
            f"Column {quoted(name)} is ambiguous: its dates, such as {quoted(groups[0].example)}, "
            "pass the end of February and give no year.",
            "year",
            {str(years[0] + 24): "February has 28 days", str(years[1] + 20): "it has 29"},
        )
    return years[0], month


def _first_of_school_year(group: Group) -> Floats:
    first, second = group.fields[:2]
    return np.where((_layout(group, "") == "ym") & ((first + 1) % 100 == second), first, np.nan)


def _are_school_years(groups: list[Group]) -> bool:
    """2005-06 above 2006-07 is not June above July."""
    if not any(_layout(group, "") == "ym" for group in groups):
        return False
    years = np.concatenate([_first_of_school_year(group) for group in groups])
    return bool(np.isfinite(years).mean() > 0.7 and np.nanmax(years) > np.nanmin(years))
