"""Which rows summarize the others: those of groups, and those of the whole table.

A row's x and y must both be some figure of the other rows, to the digits shown. A total may miss a
little, as its parts may be rounded, and may give the mean in one column. These are proved:

- A labelled total or mean at either end of the table, or a total of all the rows, anywhere.
- Two or more labelled figures at either end, and other figures that follow them and add up.
- Subtotals or means that add up in two or more groups.

These are only doubtful:

- A lone subtotal, SD or Max; a total that adds up in one column; rows below a closing summary.
- With no known word, such as "World": the sum of the others, anywhere; their mean and SD, at either
  end; or, far from the others, their exact sum in one column, if that is over 100.
- At either end, a row called Total or just Mean that does not add up, but lies far from the others.
"""

import math
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.dataset import Indices
from .figures import (
    LONGEST_BLOCK,
    Findings,
    Flags,
    Match,
    Points,
    adds_up,
    agrees,
    figures_named,
    names_a_mean,
    names_a_total,
    plainly_names_a_summary,
    usual_spread,
)
from .subtotals import check_groups

_LEAST_LONE_TOTAL = 100  # of one column, in a row that no word marks


class _Strength(Enum):
    CHANCE = auto()
    LIKELY = auto()
    PROVED = auto()


class _ClosingRow(NamedTuple):
    row: int
    label: str  # empty unless it may name a summary
    match: Match

    @property
    def agrees(self) -> bool:
        return self.match.bears_out(self.label)


def find_summaries(x: Floats, y: Floats, labels: dict[int, str]) -> Findings:
    """`labels` has, by row, those that may name a summary."""
    found = Findings()
    labels = _without_categories(labels)
    is_usable = np.isfinite(x) & np.isfinite(y)
    unpaired = _unpaired(x, is_usable, labels), _unpaired(y, is_usable, labels)

    @cache  # copying a large table is slow, so it is done again only once a row has been proved
    def without(proved: frozenset[int]) -> Points:
        is_usable[list(proved)] = False
        return _in_order(x, y, labels, is_usable)

    def remaining() -> Points:
        return without(frozenset(found.proved))

    # A summary may stand below its rows or above them, so these checks run in both directions.
    if labels:
        check_groups(remaining(), found)
        check_groups(_upwards(remaining()), found)
    _check_the_end(remaining(), unpaired, found)
    _check_the_end(_upwards(remaining()), unpaired, found)
    if labels:
        _check_totals_of_all(remaining(), found)
    _check_the_largest(remaining(), unpaired, found)

    found.likely -= found.proved
    found.possible -= found.proved | found.likely
    return found


def _without_categories(labels: dict[int, str]) -> dict[int, str]:
    """No summary is given three times running. This spares a large file much checking."""
    categories = set()
    for row, label in labels.items():
        if label not in categories and labels.get(row + 1) == label == labels.get(row + 2):
            categories.add(label)
    return {row: label for row, label in labels.items() if label not in categories}


def _unpaired(values: Floats, is_usable: Flags, labels: dict[int, str]) -> Floats:
    """Values in rows that are no points. A spreadsheet's total or mean still includes them."""
    if is_usable.all():
        return values[:0]
    is_unpaired = np.isfinite(values) & ~is_usable
    is_unpaired[list(labels)] = False
    return values[is_unpaired]


def _in_order(x: Floats, y: Floats, labels: dict[int, str], is_usable: Flags) -> Points:
    labelled = [row for row in labels if is_usable[row]]
    positions = np.array(labelled, np.int64)
    rows: Indices | range = range(len(x))
    if not is_usable.all():  # most tables have no gap, and are spared the copies
        rows = np.flatnonzero(is_usable)
        positions = np.searchsorted(rows, positions)
        x = x[rows]
        y = y[rows]
    pairs = zip(positions.tolist(), labelled, strict=True)
    return Points(x, y, {position: labels[row] for position, row in pairs}, rows)


def _upwards(points: Points) -> Points:
    last = len(points.x) - 1
    labels = {last - position: label for position, label in points.labels.items()}
    return Points(points.x[::-1], points.y[::-1], labels, points.rows[::-1])


def _check_the_end(points: Points, unpaired: tuple[Floats, Floats], found: Findings) -> None:
    """Look for a closing block of rows that summarize all those before it."""
    count = len(points.x)
    starts = range(max(2, count - LONGEST_BLOCK), count)
    for start in _worth_checking(points, starts):
        if start in points.labels and points.is_a_namesake(start, slice(start)):
            continue
        block = _closing_block(points, start, unpaired)
        strength = _strength(block, points)
        if strength is _Strength.CHANCE:
            continue
        agreeing = {one.row for one in block if one.agrees}
        others = {one.row for one in block} - agreeing  # they may be figures that we do not know
        if strength is _Strength.PROVED:
            found.proved |= agreeing
            found.likely |= others
        else:
            found.likely |= agreeing
            found.possible |= others
        return

    # The numbers bear nothing out, but a total may be out of date, or include unlisted rows.
    for position in reversed(starts):
        label = points.labels.get(position, "")
        if not plainly_names_a_summary(label) or _is_a_category(label, points):
            break
        found.possible.add(points.row(position))


def _worth_checking(points: Points, starts: range) -> list[int]:
    """A quick test, so that most tables need no other: a label, or else a sum or a mean."""
    if not starts:
        return []
    is_near = np.ones(len(starts), np.bool_)
    for values in (points.x, points.y):
        closing = values[starts.start :]
        sums_before = values[: starts.start].sum() + np.cumsum(closing) - closing
        means_before = sums_before / np.array(starts)
        is_near &= adds_up(closing, sums_before, np.inf) | agrees(closing, means_before, np.inf)
    pairs = zip(starts, is_near, strict=True)
    return [start for start, near in pairs if near or start in points.labels]


def _closing_block(
    points: Points, start: int, unpaired: tuple[Floats, Floats]
) -> list[_ClosingRow]:
    of_x = _figures_of_those_before(points.x, start, unpaired[0])
    of_y = _figures_of_those_before(points.y, start, unpaired[1])
    return [
        _ClosingRow(points.row(position), points.labels.get(position, ""), match)
        for position, match in enumerate(map(Match, of_x, of_y), start)
    ]


def _figures_of_those_before(values: Floats, start: int, unpaired: Floats) -> list[set[str]]:
    named = figures_named(values[start:], values[:start])
    if not len(unpaired):
        return named
    with_unpaired = figures_named(values[start:], np.concatenate([values[:start], unpaired]))
    return [names | more for names, more in zip(named, with_unpaired, strict=True)]


def _strength(block: list[_ClosingRow], points: Points) -> _Strength:
    """How far a closing block's agreement with the rows before it goes beyond chance."""
    agreeing = [one for one in block if one.agrees]
    if not block[0].agrees or len(agreeing) < len(block) / 2:
        return _Strength.CHANCE
    if not block[0].label:
        return _strength_without_a_word(block)
    labels = [one.label for one in agreeing if one.label]
    if len(labels) >= 2:
        return _Strength.PROVED
    if _is_a_category(labels[0], points):
        return _Strength.CHANCE
    # An ordinary row is often the highest or the median, but seldom the total or the mean.
    is_seldom = names_a_total(labels[0]) or names_a_mean(labels[0])
    return _Strength.PROVED if is_seldom and len(agreeing) > len(block) / 2 else _Strength.LIKELY


def _strength_without_a_word(block: list[_ClosingRow]) -> _Strength:
    """The rows may have no label, or labels in a language that we do not know."""
    figures = {name for one in block for name in one.match.of_both}
    is_striking = "sum" in figures or {"mean", "deviation"} <= figures
    all_agree = all(one.agrees for one in block)
    return _Strength.LIKELY if is_striking and all_agree else _Strength.CHANCE


def _is_a_category(label: str, points: Points) -> bool:
    return list(points.labels.values()).count(label) > 1


def _check_totals_of_all(points: Points, found: Findings) -> None:
    """In a sorted table, the total stands in the middle: between Texas and Utah."""
    words = {label for label in set(points.labels.values()) if names_a_total(label)}
    positions = [position for position, label in points.labels.items() if label in words]
    if not positions or len(points.x) < 4:
        return
    is_total = np.ones(len(positions), np.bool_)
    for values in (points.x, points.y):
        written = values[positions]
        is_total &= adds_up(written, values.sum() - written, usual_spread(values))
    found.proved.update(map(points.row, np.array(positions)[is_total]))


def _check_the_largest(points: Points, unpaired: tuple[Floats, Floats], found: Findings) -> None:
    """A total may stand anywhere under a name that we do not know, such as World."""
    if len(points.x) < 4:
        return
    # Among values of both signs, some ordinary row is often the sum, so only the largest counts.
    for position in {_largest(points.x), _largest(points.y)}:
        columns = zip((points.x, points.y), unpaired, strict=True)
        summed = [values for values, more in columns if _is_the_sum(values, position, more)]
        if len(summed) == 2:
            found.likely.add(points.row(position))
        elif summed and _is_beyond_chance(summed[0], position):
            found.possible.add(points.row(position))  # the other column may be a rate


def _is_beyond_chance(values: Floats, position: int) -> bool:
    """Small numbers often add up by chance, and those that double, as 1, 1, 2, 4, 8, always do."""
    total = values[position]
    parts = np.delete(values, position)
    is_exact = math.isclose(total, parts.sum())
    return bool(
        is_exact and abs(total) > _LEAST_LONE_TOTAL and np.abs(parts).max() < abs(total) / 2
    )


def _largest(values: Floats) -> int:
    """The position of the value that is farthest from zero."""
    return int(max(values.argmax(), values.argmin(), key=lambda position: abs(values[position])))


def _is_the_sum(values: Floats, position: int, unpaired: Floats) -> bool:
    others = values.sum() - values[position]
    sums = np.array([others, others + unpaired.sum()])
    if not adds_up(values[[position, position]], sums, spread=0).any():
        return False
    return int(np.count_nonzero(values)) >= 4  # among zeros, 1 + 1 = 2 is too easily chance
