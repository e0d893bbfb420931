"""The points to fit, checked once and summarized once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..descent import Floats
from ..errors import InputError
from ..formatting import brief, counted, equation, fixed, within
from .moments import Bowl, summarize

# Beyond these, a square no longer fits in a 64-bit float.
LARGEST = 1e153
SMALLEST_RANGE = 1e-152

SKIPPED_LINES_KEPT = 5
MAX_EDITABLE = 10_000
PRINTED_WITHIN = 1e-3  # of y's standard deviation
_WILD = 1e4  # times y's range: a line that misses by more has blown up

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]
Range = tuple[float, float]
# Each is a point's number, from 1, and its new x and y; or the number alone, if it was deleted.
# Added points have numbers past the last.
Edits = tuple[tuple[float, ...], ...]


class Origin(NamedTuple):
    """Where points came from, and what was decided in reading them."""

    name: str = "your values"
    x_name: str = "x"
    y_name: str = "y"
    notes: tuple[str, ...] = ()
    # From text, written as the file writes x, to each value's text and number.
    read_x: Callable[[str], list[tuple[str, float]]] | None = None


TYPED_IN = Origin()


@dataclass(frozen=True, eq=False)
class Dataset:
    origin: Origin
    unedited: tuple[Floats, Floats]
    bowl: Bowl
    count: int
    x_range: Range
    y_range: Range
    skipped_rows: int = 0
    skipped_lines: tuple[int, ...] = ()  # the first few
    edits: Edits = ()

    @classmethod
    def of(
        cls,
        x: Floats,
        y: Floats,
        origin: Origin = TYPED_IN,
        line_of: Callable[[int], int] = lambda row: row + 1,
    ) -> "Dataset":
        """Keep the rows whose x and y are both finite, and refuse what no line can fit."""
        if len(x) != len(y):
            raise InputError(
                f"x has {counted(len(x), 'value')} and y has {len(y):,}; they must pair up."
            )
        usable = np.isfinite(x) & np.isfinite(y)
        skipped = np.flatnonzero(~usable)
        if len(skipped):
            x = x[usable]
            y = y[usable]
        if len(x) < 2:
            lost = f" ({len(skipped):,} more had no number for x or y)" if len(skipped) else ""
            raise InputError(
                f"A line needs at least two points; {origin.name} gave {len(x)}{lost}."
            )
        x_range = _checked_range(x, origin.x_name)
        y_range = _checked_range(y, origin.y_name)
        if x_range[0] == x_range[1]:
            raise InputError(
                f"x is constant: every value of {origin.x_name} is {brief(x[0])}, "
                "so there is no slope."
            )
        return cls(
            origin=origin,
            unedited=(x, y),
            bowl=summarize(x, y),
            count=len(x),
            x_range=x_range,
            y_range=y_range,
            skipped_rows=len(skipped),
            skipped_lines=tuple(line_of(int(row)) for row in skipped[:SKIPPED_LINES_KEPT]),
        )

    def edited(self, edits: Edits) -> "Dataset":
        """The original points with these edits. It keeps no copy, as a drag makes hundreds."""
        if edits == self.edits:
            return self
        if len(self.unedited[0]) > MAX_EDITABLE:
            raise InputError(f"Over {MAX_EDITABLE:,} points are too many to edit.")
        points = _applied(replace(self, edits=edits))
        summary = Dataset.of(points.x, points.y, self.origin)
        return replace(
            self,
            edits=edits,
            bowl=summary.bowl,
            count=summary.count,
            x_range=summary.x_range,
            y_range=summary.y_range,
        )

    @property
    def x(self) -> Floats:
        return _applied(self).x if self.edits else self.unedited[0]

    @property
    def y(self) -> Floats:
        return _applied(self).y if self.edits else self.unedited[1]

    @property
    def numbers(self) -> Indices:
        """What each point is called in `edits`."""
        return _applied(self).numbers

    def point(self, number: int | None) -> tuple[float, float] | None:
        """None if there is no point with that number."""
        if number is None or number not in self.numbers:
            return None
        row = self.numbers.searchsorted(number)
        return float(self.x[row]), float(self.y[row])

    @cached_property
    def variance_y(self) -> float:
        """The part that no line explains, and the part that the best one does."""
        return self.bowl.lowest_mse + self.bowl.covariance * self.bowl.best_slope

    @cached_property
    def spread_y(self) -> float:
        """y's standard deviation or, if y is constant, a stand-in that is not zero."""
        return sqrt(self.variance_y) or abs(self.bowl.mean_y) or 1.0

    def r_squared(self, mse: float) -> float | None:
        return 1 - mse / self.variance_y if self.variance_y else None

    def printed(self, slope: float, intercept: float) -> tuple[str, str]:
        """A line with enough digits that whoever copies it predicts what it does."""
        usual = fixed(slope), fixed(intercept)
        # Two lines are furthest apart at an end of the data.
        slope_slip = float(usual[0]) - slope
        intercept_slip = float(usual[1]) - intercept
        shift = max(abs(slope_slip * x + intercept_slip) for x in self.x_range)
        allowed = PRINTED_WITHIN * self.spread_y
        if shift <= allowed or self._is_wild(slope, intercept):
            return usual
        # The slope and the intercept may each use up half of what is allowed.
        furthest_x = max(abs(x) for x in self.x_range)
        return within(slope, allowed / 2 / furthest_x), within(intercept, allowed / 2)

    def _is_wild(self, slope: float, intercept: float) -> bool:
        """Nobody needs more digits of a line that has blown up."""
        low, high = self.y_range
        miss = max(abs(slope * x + intercept - self.bowl.mean_y) for x in self.x_range)
        return miss > _WILD * (high - low + self.spread_y)

    def equation(self, slope: float, intercept: float) -> str:
        return equation(*self.printed(slope, intercept))

    @property
    def skipped(self) -> str:
        """Such as "2 rows skipped (lines 5, 273)"; empty when none were."""
        if not self.skipped_rows:
            return ""
        lines = ", ".join(map(str, self.skipped_lines))
        more = ", …" if self.skipped_rows > len(self.skipped_lines) else ""
        label = "line" if self.skipped_rows == 1 else "lines"
        return f"{counted(self.skipped_rows, 'row')} skipped ({label} {lines}{more})"

    @property
    def edit_notice(self) -> str:
        return f"{counted(len(self.edits), 'point')} edited by hand" if self.edits else ""


class EditedPoints(NamedTuple):
    numbers: Indices
    x: Floats
    y: Floats


@lru_cache(maxsize=4)
def _applied(data: Dataset) -> EditedPoints:
    count = len(data.unedited[0])
    edited_numbers = [int(edit[0]) for edit in data.edits]
    # A row for x and a row for y, with a column for each number. NaN is where there is no point.
    points = np.full((2, max([count, *edited_numbers])), np.nan)
    points[:, :count] = data.unedited
    for number, *x_and_y in data.edits:
        is_deleted = not x_and_y
        points[:, int(number) - 1] = np.nan if is_deleted else x_and_y
    x, y = points
    kept = np.flatnonzero(~np.isnan(x))
    return EditedPoints(kept + 1, x[kept], y[kept])


def _checked_range(values: Floats, name: str) -> Range:
    low = float(values.min())
    high = float(values.max())
    if max(-low, high) > LARGEST:
        raise InputError(f"{name} has values beyond ±{brief(LARGEST)}, too large to square.")
    if 0 < high - low < SMALLEST_RANGE:
        raise InputError(f"{name} varies by under {brief(SMALLEST_RANGE)}, too little to square.")
    return low, high
