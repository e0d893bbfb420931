"""A column of numbers: its decimal mark and its unit, each decided over the whole column."""

import re
from collections import Counter
from collections.abc import Callable
from enum import Enum, auto
from math import nan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..descent import Floats
from ..errors import AmbiguityError
from ..formatting import exact, quoted
from .cells import BARE_INTEGER, NOT_IN_THE_FILE, Group, Reading
from .forms import MAGNITUDES, Form
from .selection import Selection
from .suffixes import ask_about_suffixes, factor_of, may_multiply, unwritten_suffix

MARKS = {"point": ".", "comma": ","}
_AMPLE_PROOF = 100  # cells that settle a decimal mark, however many others leave it open
_FRACTIONS = ("%", "‰", "percent")
_POINT_CURRENCIES = ("$", "US$", "£", "¥", "₹", "USD", "GBP")


class Shortcut(Enum):
    """How the CSV library may convert a column's cells without our seeing how they are written."""

    NONE = auto()
    WHOLE = auto()  # as integers, which fails on any cell that has a mark
    POINT = auto()
    COMMA = auto()
    UNPROVEN_POINT = auto()  # as POINT, as long as no cell is like 950

    @property
    def mark(self) -> str:
        if self is Shortcut.COMMA:
            return ","
        return "." if self in (Shortcut.POINT, Shortcut.UNPROVEN_POINT) else ""


class _Unit(NamedTuple):
    currency: str = ""
    name: str = ""


_BARE = _Unit()


def read_numbers(
    name: str, groups: list[Group], told: Selection, mark_nearby: Callable[[], str]
) -> Reading:
    """`mark_nearby` is what the other columns use, or ";" where only the separator hints."""
    mark = proven_mark(groups) or _unproven_mark(name, groups, told, mark_nearby)
    # 2,5 among 1.5 is a slip that still reads one way. Among 1,200.50 it could be anything.
    has_thousands = any(_has_thousands(group.form, mark) for group in groups)
    has_magnitudes = may_multiply(name, groups, told)
    unit = _column_unit(groups, has_magnitudes, told)
    unwritten = unwritten_suffix(groups, mark) if has_magnitudes else None
    if has_magnitudes and not told.suffix:
        ask_about_suffixes(name, groups, mark, unwritten)

    def convert(group: Group) -> Floats | float:
        form = group.form
        is_typed = group.rows[0] == NOT_IN_THE_FILE
        own_unit = _unit_of(form, has_magnitudes)
        if own_unit not in (unit, _BARE):
            return nan
        if mark not in form.places and has_thousands and not is_typed:
            return nan
        values = group.numbers(mark)
        if has_magnitudes and form.magnitude:
            return values * factor_of(form.magnitude)
        if unwritten and told.suffix == "all":
            return np.where(np.abs(values) < unwritten.below, values * unwritten.factor, values)
        if unit.name in _FRACTIONS and own_unit == _BARE and not is_typed:
            return np.where(values == 0, 0.0, nan)  # among percentages, 0.5 may be 50% or 0.5%
        return values

    notes = []
    if unit.name == "%":
        notes.append(f"In {name}, percent signs were dropped: 12% counts as 12.")
    if has_magnitudes:
        notes.append(f"In {name}, a suffix is a magnitude: 1.2K counts as 1200.")
    return Reading(convert, name, notes, mark)


# The decimal mark


def proven_mark(groups: list[Group]) -> str:
    """The decimal mark, if enough cells can be read under only one. An odd cell is not enough."""
    mark, proofs, against = _proofs(groups)
    doubts = sum(len(group.rows) for group in groups if _is_in_doubt(group.form))
    if not doubts:
        return mark
    needed = max(min(2, doubts), min(doubts / 50, _AMPLE_PROOF))
    return mark if proofs >= needed and proofs >= 4 * against else ""


def safe_shortcut(groups: list[Group], told: Selection, mark_nearby: Callable[[], str]) -> Shortcut:
    """The shortcut under which no cell that it converts could change how the column is read."""
    if all(_is_integer(group.form) for group in groups):
        return Shortcut.WHOLE
    by_mark = {".": Shortcut.POINT, ",": Shortcut.COMMA}
    mark, proofs, against = _proofs(groups)
    if proofs >= _AMPLE_PROOF and proofs >= 4 * against:
        return by_mark[mark]
    assumed = MARKS[told.decimal or "point"]
    if against or mark not in ("", assumed):
        return Shortcut.NONE
    if told.decimal:
        return by_mark[assumed]
    has_commas = any("," in group.form.marks for group in groups)
    if has_commas or _points_may_mark_thousands(groups, mark_nearby()):
        return Shortcut.NONE
    return Shortcut.UNPROVEN_POINT


def are_whole_hundreds(values: Floats) -> NDArray[np.bool_]:
    sizes = np.abs(values)
    return np.asarray((sizes >= 100) & (sizes < 1000) & (sizes == np.floor(sizes)))


def _proofs(groups: list[Group]) -> tuple[str, int, int]:
    """The mark that most cells prove, the weight of their proof, and the weight against it."""
    weights = {".": 0, ",": 0}
    for group in groups:
        if len(group.form.places) == 1:
            (mark,) = group.form.places
            # 1,234.5 and 0,250 are no slips of the hand, as 18,00 may be, so they count double.
            is_plain_to_see = len(group.form.marks) > 1 or re.search(r"(?<!\d)0[.,]", group.example)
            weights[mark] += len(group.rows) * (2 if is_plain_to_see else 1)
    likelier, other = sorted(weights, key=lambda mark: -weights[mark])
    return likelier if weights[likelier] else "", weights[likelier], weights[other]


def _is_in_doubt(form: Form) -> bool:
    """As 1,234 is: each decimal mark gives it a different value."""
    return len(set(form.places.values())) == 2


def _is_integer(form: Form) -> bool:
    power = form.spans[1] if form.spans else None
    has_power = isinstance(power, tuple) and power[0] < power[1]
    return not form.marks and not has_power


def _has_thousands(form: Form, mark: str) -> bool:
    return len(form.marks) > 1 or (_is_in_doubt(form) and mark not in form.marks)


def _points_may_mark_thousands(groups: list[Group], nearby: str) -> bool:
    """Nobody writes decimals as 1.200 beside 950, or as 1.200 €, but that proves nothing."""
    if nearby in (",", ";") or any(group.form.currency == "€" for group in groups):
        return True
    return any(are_whole_hundreds(values).any() for values in _written_without_marks(groups))


def _written_without_marks(groups: list[Group]) -> list[Floats]:
    """Typed cells, and those that were converted as decimals, do not show how they were written."""
    return [
        group.fields[0]
        for group in groups
        if group.form is BARE_INTEGER or (group.form.spans and _is_integer(group.form))
    ]


def _unproven_mark(
    name: str, groups: list[Group], told: Selection, mark_nearby: Callable[[], str]
) -> str:
    doubts = [group for group in groups if _is_in_doubt(group.form)]
    if told.decimal or not doubts:
        return MARKS[told.decimal or "point"]
    first = min(doubts, key=lambda group: ("," not in group.form.marks, group.rows[0]))
    nearby = "." if first.form.currency in _POINT_CURRENCIES else mark_nearby()
    if implied := _implied_mark(first.form, groups, nearby):
        return implied
    values = dict(zip(first.form.places, first.fields, strict=True))
    raise AmbiguityError(
        f"Column {quoted(name)} is ambiguous: too little in it settles whether the mark in "
        f"{quoted(first.example)} is a decimal mark or a thousands separator.",
        "decimal",
        {answer: f"it is {exact(values[mark][0])}" for answer, mark in MARKS.items()},
    )


def _implied_mark(doubt: Form, groups: list[Group], nearby: str) -> str | None:
    """1,234 is read as its neighbours are, and 1.234 as a decimal, unless a cell objects."""
    claimed = {
        mark for group in groups if len(group.form.places) == 1 for mark in group.form.places
    }
    if "," in doubt.marks:
        return nearby if nearby in (".", ",") and claimed <= {nearby} else None
    if "," in claimed or _points_may_mark_thousands(groups, nearby):
        return None
    return "."


# The unit


def _unit_of(form: Form, has_magnitudes: bool) -> _Unit:
    return _Unit(form.currency, form.unit if has_magnitudes else form.magnitude + form.unit)


def _column_unit(groups: list[Group], has_magnitudes: bool, told: Selection) -> _Unit:
    """The unit that most cells are written in. Bare numbers are taken to be in it too."""
    counts: Counter[_Unit] = Counter()
    for group in sorted(groups, key=lambda group: group.rows[0]):
        counts[_unit_of(group.form, has_magnitudes)] += len(group.rows)
    bare_count = counts.pop(_BARE, 0)
    if not counts:
        return _BARE
    unit, count = counts.most_common(1)[0]
    # Accounts put the $ on a few rows only. But a lone 900 g or 50¢ is marked for being different.
    if unit.currency not in ("", "¢") and not unit.name:
        return unit
    if told.suffix == "unit" and unit.name.lower() in MAGNITUDES:
        return unit
    # Zero is the same in any unit, so it says nothing about the others.
    zeros = sum(int((group.fields[0] == 0).sum()) for group in groups if group.form.is_bare)
    return unit if count >= bare_count - zeros else _BARE
