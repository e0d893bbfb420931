"""Cells → groups that share a form, with the numbers in their digits."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..descent import Floats
from ..engine.dataset import Indices
from .forms import LONGEST_CELL, MISSING, TYPOGRAPHY, WORD, Form, Kind, Span, form_of_shape

Letters = NDArray[Any]  # a row of code points for each cell
_ZERO = ord("0")
_EXACT_DIGITS = 15
_HASH = np.cumprod(np.full(LONGEST_CELL + 1, 0x9E3779B97F4A7C15, np.uint64))
TYPED_NUMBER = Form(Kind.NUMBER, places={".": 0, ",": 0})
# Cells that the CSV library converted.
BARE_INTEGER = Form(Kind.NUMBER, places={".": 0, ",": 0})
BARE_DECIMAL = Form(Kind.NUMBER, places={".": 0, ",": 0})
NOT_IN_THE_FILE = -1  # the row of a value that the user typed
_TYPED_DATE = Form(Kind.DATE, orders={"": "ymd"})
_TYPED_TIME = Form(Kind.TIME, marks=":")


class Group(NamedTuple):
    form: Form
    rows: Indices
    # A number: its value under each decimal mark. A date or a time: its parts, then its seconds.
    fields: list[Floats]
    example: str

    def numbers(self, mark: str) -> Floats:
        """The values under this decimal mark, or else under the only one that fits them."""
        return dict(zip(self.form.places, self.fields, strict=True)).get(mark, self.fields[0])


class Reading(NamedTuple):
    """What was decided about a column."""

    convert: Callable[[Group], Floats | float]  # NaN for a cell that is not kept
    label: str
    notes: list[str]
    mark: str = ""  # the decimal mark of a column of numbers


def cell_count(groups: list[Group]) -> int:
    return sum(len(group.rows) for group in groups)


def grouped(cells: Sequence[Any]) -> list[Group]:
    try:
        text = "\n".join(cells)
    except TypeError:
        return list(_typed_groups(cells))
    if not text.isascii():
        cells = [cell.translate(TYPOGRAPHY) for cell in cells]
    if len(text) > LONGEST_CELL and max(map(len, cells)) > LONGEST_CELL:
        cells = [cell[: LONGEST_CELL + 1] for cell in cells]  # still too long to be a value
    kind, code = ("S", "u1") if text.isascii() else ("U", "u4")
    letters: Letters = np.array(cells, kind).view(code).reshape(len(cells), -1)
    shapes = letters.copy()
    shapes[(letters >= _ZERO) & (letters < _ZERO + 10)] = ord("9")
    keys = shapes @ _HASH[: shapes.shape[1]]
    order = keys.argsort(kind="stable")
    groups: list[Group] = []
    for rows in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        form = form_of_shape("".join(map(chr, shapes[rows[0]].tolist())).rstrip("\0"))
        if form.kind is Kind.NUMBER:
            groups += _number_groups(form, rows, letters[rows], cells)
        else:
            fields = _moment_fields(form, letters[rows]) if form.kind.is_value else []
            groups.append(Group(form, rows, fields, cells[rows[0]]))
    return groups


def _number_groups(
    form: Form, rows: Indices, letters: Letters, cells: Sequence[str]
) -> Iterator[Group]:
    digits, power = form.spans
    assert isinstance(digits, tuple)
    variants: list[tuple[Form, Any]] = [(form, slice(None))]
    if len(set(form.places.values())) == 2:  # no thousands begin with a zero, as in 0,250
        is_small = letters[:, digits[0]] == _ZERO
        decimal = replace(form, places={mark: n for mark, n in form.places.items() if n})
        variants = [(form, ~is_small), (decimal, is_small)]
    for variant, chosen in variants:
        if len(these := rows[chosen]):
            part, sign = letters[chosen], -1 if form.is_negative else 1
            shift = _field(part, power)
            values = {
                n: sign * _digits(part, digits, shift - n) for n in {*variant.places.values()}
            }
            fields = [values[places] for places in variant.places.values()]
            yield Group(variant, these, fields, cells[these[0]])


def _moment_fields(form: Form, letters: Letters) -> list[Floats]:
    *parts, hours, minutes, seconds, zone_hours, zone_minutes = (
        _field(letters, span) for span in form.spans
    )
    is_real = (minutes < 60) & (seconds < 61) & (hours <= (12 if form.unit else 9999))
    if form.unit:
        hours = hours % 12 + (12 if form.unit == "pm" else 0)
    zone = 3600 * zone_hours + 60 * np.copysign(zone_minutes, zone_hours)
    clock = np.where(is_real, 3600 * hours + 60 * minutes + seconds - zone, np.nan)
    return [np.broadcast_to(field, len(letters)) for field in (*parts, clock)]


def _field(letters: Letters, span: Span | int) -> Any:
    """The plain number that stands in a span, such as -05 or 30.25; 0 if the span is empty."""
    if isinstance(span, int) or span[0] == span[1]:
        return float(span) if isinstance(span, int) else 0.0
    shape = "".join(map(chr, letters[0, span[0] : span[1]].tolist()))
    return (-1.0 if shape[0] == "-" else 1.0) * _digits(
        letters, span, -len(shape.partition(".")[2])
    )


def _digits(letters: Letters, span: Span, power: Any) -> Floats:
    """The digits in a span as one integer, times 10^power, correctly rounded."""
    columns = [n for n in range(*span) if _ZERO <= letters[0, n] < _ZERO + 10]
    digits = letters[:, columns].astype(np.uint8)
    if len(columns) <= _EXACT_DIGITS and np.ndim(power) == 0:  # both factors are exact
        whole = (digits - _ZERO) @ 10 ** np.arange(len(columns), dtype=np.int64)[::-1]
        return np.asarray(whole / float(10 ** -int(power)))
    texts = np.ascontiguousarray(digits).view(f"S{len(columns)}").ravel().tolist()
    powers = np.broadcast_to(power, len(texts)).tolist()
    return np.array([float(b"%se%d" % pair) for pair in zip(texts, powers, strict=True)])


def _typed_groups(cells: Sequence[Any]) -> Iterator[Group]:
    """A workbook's cells. Only those that it holds as text go through the grammar."""
    by_type: dict[type, list[int]] = {}
    for row, cell in enumerate(cells):
        by_type.setdefault(type(cell), []).append(row)
    for kind, numbers in by_type.items():
        rows, values = np.array(numbers), [cells[row] for row in numbers]
        if kind is str:
            yield from (group._replace(rows=rows[group.rows]) for group in grouped(values))
        elif kind in (float, int):
            yield Group(TYPED_NUMBER, rows, [np.array(values, float)] * 2, str(values[0]))
        elif kind in (date, datetime, time, timedelta):
            form = _TYPED_DATE if issubclass(kind, date) else _TYPED_TIME
            yield Group(form, rows, list(np.array([*map(_parts, values)]).T), str(values[0]))
        else:
            yield Group(MISSING if values[0] is None else WORD, rows, [], str(values[0]))


def _parts(value: Any) -> list[float]:
    """Year, month, day and seconds, as far as a date, a time or a duration has them."""
    year, month, day, hour, minute, second, micro = (
        getattr(value, name, 0)
        for name in ("year", "month", "day", "hour", "minute", "second", "microsecond")
    )
    clock = timedelta(0, 3600 * hour + 60 * minute + second, micro)
    return [year, month, day, (value if isinstance(value, timedelta) else clock).total_seconds()]
