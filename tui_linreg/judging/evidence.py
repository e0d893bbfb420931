"""What the judge is shown: rows of m and b, costs and answers, each with its precision."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.dataset import Dataset, Indices
from ..engine.moments import Moments
from ..engine.walk import Lines, Pair
from ..session.plan import Plan
from .printout import Number

FLOAT64 = float(np.finfo(np.float64).eps)
FLOAT32 = float(np.finfo(np.float32).eps)
# Past this, a program's own squares and sums may overflow, and so its rows prove nothing.
_LARGEST = {FLOAT64: 1e150, FLOAT32: 1e30}


def side_by_side(m: Floats, b: Floats) -> Floats:
    """As two columns. Laid out this way, NumPy compares across a row many times more quickly."""
    return np.array([m, b]).T


class Rows(NamedTuple):
    """The lines that a program went through."""

    steps: Indices  # the number of updates before each
    lines: Floats  # a row of m and b for each
    slack: Floats  # how far each of those may be from the true value, because it was rounded

    @classmethod
    def of_every_step(cls, lines: Floats, slack: Floats | float = 0.0) -> "Rows":
        return cls(np.arange(len(lines)), lines, np.broadcast_to(slack, lines.shape))

    @property
    def updates(self) -> int:
        """The pairs of one row and the next."""
        return len(self.steps) - 1

    @property
    def moves(self) -> Floats:
        return np.diff(self.lines, axis=0)

    def line(self, row: int) -> Pair:
        m, b = self.lines[row].tolist()
        return m, b

    def first(self, count: int) -> "Rows":
        return Rows(self.steps[:count], self.lines[:count], self.slack[:count])

    def before_overflow(self, precision: float) -> "Rows":
        is_sound = (np.abs(self.lines) < _LARGEST[precision]).all(axis=1)
        return self if is_sound.all() else self.first(max(1, int(is_sound.argmin())))


class Batching(NamedTuple):
    """The points that each update may have used. Each array has a value for each update."""

    words: str  # such as "shuffled batches of 4"
    sizes: Indices
    mean_x: Floats
    mean_y: Floats
    variance_x: Floats
    variance_y: Floats
    covariance: Floats
    per_epoch: int
    is_paired: bool = True  # whether each x came with its own y
    is_summed: bool = False  # if so, a short batch pulls less than a full one

    @classmethod
    def of(cls, words: str, x: Floats, y: Floats, sizes: Indices, per_epoch: int) -> "Batching":
        """`x` and `y` hold the batches one after another."""
        starts = np.cumsum(sizes) - sizes

        def means(values: Floats) -> Floats:
            return np.asarray(np.add.reduceat(values, starts) / sizes)

        mean_x = means(x)
        mean_y = means(y)
        dx = x - mean_x.repeat(sizes)
        dy = y - mean_y.repeat(sizes)
        spreads = means(dx * dx), means(dy * dy), means(dx * dy)
        return cls(words, sizes, mean_x, mean_y, *spreads, per_epoch)

    def moments(self, count: int) -> Moments:
        """Of the first `count` batches, as arrays."""
        weight = self.sizes / self.sizes.max() if self.is_summed else np.ones(len(self.sizes))
        columns = self.mean_x, self.mean_y, self.variance_x, self.covariance, weight
        return tuple(column[:count] for column in columns)  # type: ignore[return-value]


class Costs(NamedTuple):
    """Numbers that a program presented as its cost, all in the same way."""

    name: str  # its label or its variable
    rows: Indices  # the row that each is beside. It may be that of the row before, or after.
    values: Floats
    slack: Floats
    is_shown: bool = True  # if it was only kept in a variable, it need not be explained


class Answer(NamedTuple):
    """A line that a program reported at the end."""

    slope: Number | None
    intercept: Number | None
    is_named: bool = True  # if not, the two may be in either order, or be no line at all
    is_numbered: bool = False  # as θ₀ and θ₁ are: surely a line, but in either order

    @property
    def has_an_order(self) -> bool:
        return self.is_named and not self.is_numbered


class Units(NamedTuple):
    """How the points were scaled: each became (value − centre) / unit."""

    x_centre: float = 0.0
    x_unit: float = 1.0
    y_centre: float = 0.0
    y_unit: float = 1.0

    @property
    def scales_x(self) -> bool:
        return (self.x_centre, self.x_unit) != (0, 1)

    def unscaled(self, m: float, b: float) -> Lines:
        slope = m * self.y_unit / self.x_unit
        return slope, self.y_centre + b * self.y_unit - slope * self.x_centre


@dataclass(frozen=True)
class Evidence:
    data: Dataset  # the points as the program had them, after any split or scaling
    rows: Rows
    plan: Plan = field(default_factory=Plan)  # what the user says that it should be
    precision: float = FLOAT64  # of the program's arithmetic
    hold: str | None = None  # "b" if the line has no intercept
    batchings: tuple[Batching, ...] = ()  # to try, if the steps are not those of all the points
    constants: tuple[float, ...] = ()  # numbers of its own, among which α and β may be
    changing: tuple[Floats, ...] = ()  # a value for each update, among which a changing α may be
    # Whether something besides the steps, such as a prediction or a cost, shows that these really
    # are its m, b, x and y.
    is_confirmed: bool = False
    is_whole: bool = True  # whether the last row is the last that it reached
    costs: tuple[Costs, ...] = ()
    answers: tuple[Answer, ...] = ()
    units: Units | None = None
    other_points: tuple[Dataset, ...] = ()  # such as a test set, on which a cost may be taken

    @cached_property
    def sound_rows(self) -> Rows:
        return self.rows.before_overflow(self.precision)

    @property
    def names(self) -> dict[str, str]:
        """For the {m} and {b} in a message."""
        return dict(zip("mb", self.plan.display.names, strict=True))
