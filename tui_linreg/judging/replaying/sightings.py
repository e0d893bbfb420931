"""What a log shows of one run, under one reading of which column is which."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...descent import Floats
from ...engine.dataset import Indices
from ...engine.walk import Pair
from ...formatting import quoted
from ..evidence import FLOAT64, Answer
from ..printout import Number, numbers_in

MOST_STEPS = 1_000_000
ROUGH_FLOAT64 = 1e-12  # allows for long sums, and for a narrow valley, which magnifies rounding


def name_from(label: str) -> str:
    """For a message. One that has no label is spoken of only if it is taken for the cost."""
    words = label.strip(" \t,;:=|[]()")
    return quoted(words[-30:]) if any(map(str.isalpha, words)) else "the cost"


class LoggedValues(NamedTuple):
    """One column of a log."""

    name: str
    counts: Indices  # the step number beside each value; or 0, 1, 2, … if there is none
    values: Floats
    slack: Floats
    is_shown: bool = True  # whether its label says what it is, so that it must be explained

    @classmethod
    def of_one(cls, number: Number) -> "LoggedValues":
        values = np.array([number.value])
        return cls(name_from(number.label), np.zeros(1, np.int64), values, np.array([number.slack]))

    @property
    def never_changes(self) -> bool:
        return len(self.values) > 2 and bool((self.values == self.values[0]).all())

    @property
    def last(self) -> Number:
        return Number(float(self.values[-1]), float(self.slack[-1]))

    def some(self, which: slice | Indices) -> "LoggedValues":
        return self._replace(
            counts=self.counts[which], values=self.values[which], slack=self.slack[which]
        )


class Numbering(NamedTuple):
    """From a log's counts to the number of updates made. Some count from 0, and some from 1."""

    first: int
    stride: int = 1

    def steps(self, series: LoggedValues) -> Indices:
        return self.first + self.stride * series.counts


class Start(NamedTuple):
    """The line that a replay sets out from."""

    line: Pair
    slack: Pair = (0.0, 0.0)
    is_first_row: bool = False  # if so, the true start may be any number of steps earlier
    doubt: float = 0.0  # the digits that guessing it has cost


def printed_start(m: Number, b: Number) -> Start:
    """One that shows few digits, such as 0.5, is taken to be exactly that. Others were rounded."""
    m_slack, b_slack = (one.slack if one.digits > 2.5 else 0.0 for one in (m, b))
    return Start((m.value, b.value), (m_slack, b_slack))


def given_start(line: Pair) -> Start:
    """A user may have copied it from a printout."""
    m, b = (numbers_in(repr(float(value)))[0] for value in line)
    return printed_start(m, b)


@dataclass(frozen=True, eq=False)
class Sightings:
    slopes: LoggedValues | None = None
    intercepts: LoggedValues | None = None
    costs: tuple[LoggedValues, ...] = ()
    other_lines: tuple[LoggedValues, ...] = ()  # more columns called a slope or an intercept
    bare: tuple[LoggedValues, ...] = ()  # more columns with no label at all, which may be anything
    is_numbered: bool = False
    starts: tuple[Start, ...] = ()  # lines that it printed before the run
    lone_costs: tuple[Number, ...] = ()  # each of the start or of the end
    answers: tuple[Answer, ...] = ()
    step_counts: tuple[int, ...] = ()  # that it mentions, as in "after 1000 iterations"
    alphas: tuple[float, ...] = ()  # that it mentions
    may_stop_early: bool = False  # whether it speaks of converging, or of a tolerance
    precision: float = FLOAT64  # the coarsest that its arithmetic can have had
    doubt: str = ""  # why this reading cannot be called right, even if its numbers fit

    @cached_property
    def parameters(self) -> dict[int, LoggedValues]:
        """By their places in a line: 0 for m and 1 for b."""
        both = enumerate((self.slopes, self.intercepts))
        return {place: series for place, series in both if series}

    @cached_property
    def lead(self) -> LoggedValues:
        """The column by which the steps are judged."""
        return self.slopes or self.intercepts or self.costs[0]

    @cached_property
    def lines(self) -> tuple[Floats, Floats]:
        """A column for each parameter that it shows: the values, and their rounding."""
        shown = self.parameters.values()
        values = np.column_stack([one.values for one in shown])
        return values, np.column_stack([one.slack for one in shown])

    @property
    def leeway(self) -> float:
        """The precision to which a right program is sure to follow our replay."""
        return max(self.precision, ROUGH_FLOAT64)

    @property
    def is_one_row(self) -> bool:
        return len(self.lead.counts) == 1

    @cached_property
    def telling_rows(self) -> Indices:
        """The first two rows, and the last that has not overflowed. Few programs fit all three."""
        last = np.flatnonzero(np.abs(self.lead.values) < 1e290).max(initial=0)
        return np.unique(np.minimum([0, 1, last], len(self.lead.values) - 1))

    def first_rows(self, count: int) -> "Sightings":
        """Only the beginning of its lines or, if it shows none, of its costs."""
        m, b = (series and series.some(slice(count)) for series in (self.slopes, self.intercepts))
        costs = () if self.parameters else (self.lead.some(slice(count)),)
        return Sightings(
            m, b, costs, is_numbered=self.is_numbered, starts=self.starts, precision=self.precision
        )
