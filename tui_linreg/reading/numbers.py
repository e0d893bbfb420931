"""A column of numbers: its decimal mark and its unit, each decided over the whole column."""

import re
from collections import Counter
from collections.abc import Callable
from math import nan

from ..descent import Floats
from ..errors import AmbiguityError
from ..formatting import exact, quoted
from .cells import Group, Reading
from .forms import MAGNITUDES, Form
from .selection import Selection

MARKS = {"point": ".", "comma": ","}
_POINT_CURRENCIES = ("$", "US$", "£", "¥", "₹", "USD", "GBP")
_NAMES_A_UNIT = {
    "K": r"(?i:temp|kelvin)|^T\b",
    "m": r"(?i:height|length|dist|depth|width|alt|elev|metre|meter|position)",
}


def proven_mark(groups: list[Group]) -> str:
    """The decimal mark, if enough cells can be read under only one. An odd cell is not enough."""
    proofs: Counter[str] = Counter()
    for form, rows, _, example in groups:
        if len(form.places) == 1:  # 1,234.5 and 0,250 are no slips of the hand, as 18,00 may be
            is_plain_to_see = len(form.marks) > 1 or re.search(r"(?<!\d)0[.,]", example)
            proofs[next(iter(form.places))] += len(rows) * (2 if is_plain_to_see else 1)
    doubts = sum(len(group.rows) for group in groups if _is_in_doubt(group.form))
    (mark, count), (_, against) = [*proofs.most_common(), ("", 0), ("", 0)][:2]
    is_enough = count >= max(min(2, doubts), doubts / 50) and (count >= 4 * against or not doubts)
    return mark if is_enough else ""


def read_numbers(
    name: str, groups: list[Group], told: Selection, mark_nearby: Callable[[], str]
) -> Reading:
    """`mark_nearby` is what the other columns use, or ";" where only the separator hints."""
    mark = proven_mark(groups) or _unproven_mark(name, groups, told, mark_nearby)
    # 2,5 among 1.5 is a slip that still reads one way. Among 1,200.50 it could be anything.
    has_thousands = any(_is_in_doubt(group.form) or len(group.form.marks) > 1 for group in groups)
    scales = _has_magnitudes(name, groups, told)

    def unit_of(form: Form) -> tuple[str, ...]:
        is_scaled = bool(scales and form.magnitude)
        return form.currency, ("" if is_scaled else form.magnitude) + form.unit

    units: Counter[tuple[str, ...]] = Counter()
    for group in sorted(groups, key=lambda group: group.rows[0]):
        units[unit_of(group.form)] += len(group.rows)
    unit = units.most_common(1)[0][0]

    def convert(group: Group) -> Floats | float:
        form, is_asked_for = group.form, group.rows[0] < 0
        values = dict(zip(form.places, group.fields, strict=True))
        if unit_of(form) != unit and (any(unit_of(form)) or not is_asked_for):
            return nan
        if mark not in values and has_thousands and not is_asked_for:
            return nan
        value = values.get(mark, group.fields[0])
        if scales and form.magnitude:
            return value * float(10 ** MAGNITUDES[form.magnitude.lower()])
        return value

    notes = [f"In {name}, percent signs were dropped: 12% counts as 12."] * ("%" in unit)
    if scales:
        notes.append(f"In {name}, a suffix is a magnitude: 1.2K counts as 1200.")
    return Reading(convert, name, notes, "" if any(unit) else mark)


def _is_in_doubt(form: Form) -> bool:
    return len(set(form.places.values())) == 2


def _unproven_mark(
    name: str, groups: list[Group], told: Selection, mark_nearby: Callable[[], str]
) -> str:
    doubts = [group for group in groups if _is_in_doubt(group.form)]
    if told.decimal or not doubts:
        return MARKS[told.decimal or "point"]
    form, _, fields, example = min(
        doubts, key=lambda group: ("," not in group.form.marks, group.rows[0])
    )
    claims = {next(iter(group.form.places)) for group in groups if len(group.form.places) == 1}
    nearby = "." if form.currency in _POINT_CURRENCIES else mark_nearby()
    if "," in form.marks:
        if nearby in (".", ",") and claims <= {nearby}:
            return nearby
    else:  # nobody writes decimals as 1.200 beside 950, or as 1.200 €, but that proves nothing
        has_hundreds = any(re.fullmatch(r"\s*\d{3}\s*", group.example) for group in groups)
        is_european = nearby in (",", ";") or has_hundreds or form.currency == "€"
        if "," not in claims and not is_european:
            return "."
    values = dict(zip(form.places, fields, strict=True))
    raise AmbiguityError(
        f"Column {quoted(name)} is ambiguous: too little in it settles whether the mark in "
        f"{quoted(example)} is a decimal mark or a thousands separator.",
        "decimal",
        {answer: f"it is {exact(values[mark][0])}" for answer, mark in MARKS.items()},
    )


def _has_magnitudes(name: str, groups: list[Group], told: Selection) -> bool:
    """Whether K, m and B multiply. If not, they are units like any other."""
    marked = [group for group in groups if group.form.magnitude]
    if not marked or told.suffix:
        return bool(marked) and told.suffix == "magnitude"
    if all(group.form.currency or len(group.form.magnitude) > 1 for group in marked):
        return True
    count, total = (sum(len(group.rows) for group in some) for some in (marked, groups))
    has_other_unit = sum(len(group.rows) for group in groups if group.form.unit) > total / 2
    form, _, fields, example = marked[0]
    is_named = re.search(_NAMES_A_UNIT.get(form.magnitude, "(?!)"), name)
    if (count == 1 and total > 2) or has_other_unit or is_named:
        return False
    value = float(fields[0][0])
    raise AmbiguityError(
        f"Column {quoted(name)} is ambiguous: the {form.magnitude} in {quoted(example)} may be "
        "a magnitude or a unit.",
        "suffix",
        {
            "magnitude": f"it is {value * 10 ** MAGNITUDES[form.magnitude.lower()]:.12g}",
            "unit": f"it is {exact(value)}",
        },
    )
