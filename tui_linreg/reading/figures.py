"""The words for a summary, and the arithmetic that shows whether a row is one.

A word such as Total, Mean or SD only makes a row worth checking, for it may as well be a film or a
state. The row is a summary when its x and its y are both figures of the other rows.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..descent import Floats
from ..engine.dataset import Indices

Flags = NDArray[np.bool_]

LONGEST_BLOCK = 12  # rows of summaries that follow one another
_LONGEST_LABEL = 40  # characters
_MOST_DECIMALS = 9
_ROUNDED_PARTS = 0.002  # a total may miss by this share of itself, as its parts were rounded

_WORDS = {  # for each figure, what people label it
    "sum": r"(?:grand |sub-?)?tota\w*|s[uo]mm?[ae]?|(?:ins)?gesamt|(?:over)?all"
    r"|итого|всего|合[計计]",
    "mean": r"mean|average|avg|mittelwert|durchschnitt|moyenne|media|promedio|среднее|平均",
    "deviation": r"s\.?d|std|st\w*\.? ?dev\w*|standardabweichung|[ée]cart.type|desviaci[óo]n",
    "variance": r"variance",
    "median": r"median",
    "lowest": r"min(?:imum)?",
    "highest": r"max(?:imum)?",
    "count": r"count|^n$",
}
_ANY_WORD = "|".join(_WORDS.values())


@cache
def _pattern(words: str) -> re.Pattern[str]:
    """Compiled on first use, as that is slow and most files have no labels."""
    return re.compile(rf"(?i)\b(?=\w)(?:{words})\b")


def _has_word(label: str, words: str) -> bool:
    return _pattern(words).search(label) is not None


def may_name_a_summary(label: str) -> bool:
    return len(label) < _LONGEST_LABEL and _has_word(label.strip(), _ANY_WORD)


def names_a_total(label: str) -> bool:
    return _has_word(label, _WORDS["sum"])


def names_a_mean(label: str) -> bool:
    return _has_word(label, _WORDS["mean"])


def plainly_names_a_summary(label: str) -> bool:
    """As "Mean" and "Total sales" do, and "Mean Girls" does not."""
    if not label:
        return False
    the_word_alone = rf"(?i)\W*(?:{_ANY_WORD})\W*(?:\(.*\))?"
    return "tota" in label.lower() or re.fullmatch(the_word_alone, label) is not None


@dataclass
class Findings:
    """Rows of the table, by how much speaks for their being summaries."""

    proved: set[int] = field(default_factory=set)
    likely: set[int] = field(default_factory=set)  # the numbers agree, but that may be chance
    possible: set[int] = field(default_factory=set)  # only a word or a neighbour suggests it


class Points(NamedTuple):
    """The usable rows in the order in which they are checked, which may be from the bottom up."""

    x: Floats
    y: Floats
    labels: dict[int, str]  # by position, those that may name a summary
    rows: "Indices | range"  # by position, the row in the table

    def row(self, position: int) -> int:
        return int(self.rows[position])

    def is_a_namesake(self, position: int, group: slice) -> bool:
        """Among a few small numbers, "Mean Girls" is often the mean, but so are rows like it."""
        if plainly_names_a_summary(self.labels[position]):
            return False
        is_alike = (self.x[group] == self.x[position]) & (self.y[group] == self.y[position])
        return bool(is_alike.any())


class Match(NamedTuple):
    """The names of the figures that a row's x equals, and of those that its y equals."""

    of_x: set[str]
    of_y: set[str]

    @property
    def of_both(self) -> set[str]:
        return self.of_x & self.of_y

    def bears_out(self, label: str) -> bool:
        if names_a_total(label):
            # A row of totals gives the mean of what cannot be added, such as a year or a rate.
            usual = {"sum", "mean"}
            return bool(self.of_x & usual and self.of_y & usual)
        if not label:
            return bool(self.of_both)
        # It has to be the figure that it is called: Max is no total, even where 1, 2, 3 add up.
        return any(_has_word(label, _WORDS[name]) for name in self.of_both & _WORDS.keys())


def agrees(written: Floats, figure: Floats, spread: float) -> Flags:
    """Whether a value is this figure, rounded to the decimals that the value is written with."""
    rounding = np.zeros(written.shape)
    for decimals in reversed(range(_MOST_DECIMALS + 1)):
        rounding[np.round(written, decimals) == written] = 0.51 / 10**decimals
    # Among small whole numbers, too many would be a rounded mean by chance.
    slack = np.minimum(rounding, spread / 20) + 1e-9 * np.abs(written)
    return np.asarray(np.abs(written - figure) <= slack)


def adds_up(written: Floats, total: Floats, spread: float) -> Flags:
    is_close = np.abs(written - total) <= _ROUNDED_PARTS * np.abs(written)
    # Centred values add up to zero, so a zero among them proves nothing.
    return np.asarray((is_close | agrees(written, total, spread)) & (written != 0))


def usual_spread(values: Floats) -> float:
    """The range of the middle half, which totals do not stretch."""
    lower, upper = _quantiles(values, [0.25, 0.75])
    return float(upper - lower)


def _quantiles(values: Floats, shares: list[float]) -> list[float]:
    """As np.quantile gives them, which imports a module that would slow every launch."""
    places = np.array(shares) * (len(values) - 1)
    return [float(value) for value in np.interp(places, np.arange(len(values)), np.sort(values))]


def figures_named(written: Floats, column: Floats) -> list[set[str]]:
    """For each written value, the names of the column's figures that it equals."""
    spread = float(np.ptp(column))
    figures = _figures(column)
    are_sums = adds_up(written, column.sum(keepdims=True), spread)
    agreements = agrees(written[:, np.newaxis], np.array([value for _, value in figures]), spread)
    named = []
    for is_sum, row in zip(are_sums, agreements, strict=True):
        names = {name for (name, _), is_equal in zip(figures, row, strict=True) if is_equal}
        named.append(names | {"sum"} if is_sum else names)
    return named


def _figures(values: Floats) -> list[tuple[str, float]]:
    """What people work out from a column. Spreadsheets define several of them in two ways."""
    deviation = float(values.std(ddof=1))
    lowest, lower, median, upper, highest = _quantiles(values, [0, 0.25, 0.5, 0.75, 1])
    return [
        ("mean", float(values.mean())),
        ("deviation", deviation),
        ("deviation", float(values.std())),
        ("variance", deviation * deviation),
        ("variance", float(values.var())),
        ("standard error", deviation / len(values) ** 0.5),
        ("count", len(values)),
        ("lowest", lowest),
        ("highest", highest),
        ("range", highest - lowest),
        ("median", median),
        ("quartile", lower),
        ("quartile", upper),
    ]
