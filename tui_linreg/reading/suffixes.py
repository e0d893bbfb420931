"""Suffixes such as the K of 1.2K, which may be a magnitude or a unit."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from ..errors import AmbiguityError
from ..formatting import exact, quoted
from .cells import Group, cell_count
from .forms import MAGNITUDES
from .selection import Selection

_FAR_SMALLER = 100  # times
_NAMES_A_UNIT = {
    "K": r"(?i:temp|kelvin)|^T\b",
    "m": r"(?i:height|length|dist|depth|width|alt|elev|metre|meter|position)",
}


class Unwritten(NamedTuple):
    """A suffix that some cells seem to leave out, as 1.5 does among $1.2m and $1.8m."""

    example: float
    below: float  # a number this large is written in full
    factor: float


def factor_of(suffix: str) -> float:
    return float(10 ** MAGNITUDES[suffix.lower()])


def _with_suffix(groups: list[Group]) -> list[Group]:
    return [group for group in groups if group.form.magnitude]


def may_multiply(name: str, groups: list[Group], told: Selection) -> bool:
    """Whether K, m and B may multiply. If not, they are units like any other."""
    marked = _with_suffix(groups)
    if not marked:
        return False
    if told.suffix:
        return told.suffix != "unit"
    return _surely_multiply(marked) or not _suffix_is_a_unit(name, marked, groups)


def _surely_multiply(marked: list[Group]) -> bool:
    return all(group.form.currency or len(group.form.magnitude) > 1 for group in marked)


def _suffix_is_a_unit(name: str, marked: list[Group], groups: list[Group]) -> bool:
    with_unit = [group for group in groups if group.form.unit]
    has_other_unit = cell_count(with_unit) > cell_count(groups) / 2
    pattern = _NAMES_A_UNIT.get(marked[0].form.magnitude)
    is_named = pattern is not None and re.search(pattern, name) is not None
    return has_other_unit or is_named


def unwritten_suffix(groups: list[Group], mark: str) -> Unwritten | None:
    """Look for numbers with no suffix that are far too small for those with one."""
    marked = _with_suffix(groups)
    plain = [group.numbers(mark) for group in groups if not group.form.magnitude]
    if not plain:
        return None
    in_full = np.concatenate([one.numbers(mark) * factor_of(one.form.magnitude) for one in marked])
    smallest = np.abs(in_full[in_full != 0]).min(initial=np.inf)
    below = min(smallest / _FAR_SMALLER, 1000)

    values = np.concatenate(plain)
    sizes = np.abs(values)
    small = values[(sizes > 0) & (sizes < below)]
    # Where other numbers lead up to the suffixes, as in 5, 80, 900, 1.2K, a small one is ordinary.
    next_size = sizes[sizes >= below].min(initial=smallest)
    if not len(small) or next_size < _FAR_SMALLER * np.abs(small).max():
        return None
    factors: Counter[float] = Counter()
    for group in marked:
        factors[factor_of(group.form.magnitude)] += len(group.rows)
    return Unwritten(float(small[0]), below, factors.most_common(1)[0][0])


def ask_about_suffixes(
    name: str, groups: list[Group], mark: str, unwritten: Unwritten | None
) -> None:
    marked = _with_suffix(groups)
    suffix, example = marked[0].form.magnitude, quoted(marked[0].example)
    if not _surely_multiply(marked):
        value = float(marked[0].numbers(mark)[0])
        doubt = f"the {suffix} in {example} may be a magnitude or a unit."
        answers = {
            "magnitude": f"it is {value * factor_of(suffix):.12g}",
            "unit": f"it is {exact(value)}",
        }
    elif unwritten:
        doubt = f"beside {example}, {exact(unwritten.example)} may lack its suffix."
        answers = {"magnitude": f"it is {exact(unwritten.example)}"}
    else:
        return
    if unwritten:
        in_full = unwritten.example * unwritten.factor
        answers["all"] = f"{exact(unwritten.example)} is {in_full:.12g}"
    raise AmbiguityError(f"Column {quoted(name)} is ambiguous: {doubt}", "suffix", answers)
