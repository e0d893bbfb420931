"""The points to fit, checked once and summarized once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .descent import Bowl, Floats, summarize
from .errors import InputError
from .formatting import brief, counted

# Beyond these, a square no longer fits in a 64-bit float.
LARGEST, SMALLEST_RANGE = 1e153, 1e-152
SKIPPED_LINES_KEPT = 5


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    x_name: str
    y_name: str
    x: Floats
    y: Floats
    bowl: Bowl
    skipped_rows: int
    skipped_lines: tuple[int, ...]  # the first few
    notes: tuple[str, ...]  # what the reader decided on the user's behalf

    @classmethod
    def of(
        cls,
        x: Floats,
        y: Floats,
        name: str = "your values",
        x_name: str = "x",
        y_name: str = "y",
        line_of: Callable[[int], int] = lambda row: row + 1,
        notes: tuple[str, ...] = (),
    ) -> "Dataset":
        """Keep the rows whose x and y are both finite, and refuse what no line can fit."""
        if len(x) != len(y):
            raise InputError(
                f"x has {counted(len(x), 'value')} and y has {len(y):,}; they must pair up."
            )
        usable = np.isfinite(x) & np.isfinite(y)
        skipped = np.flatnonzero(~usable)
        if len(skipped):
            x, y = x[usable], y[usable]
        if len(x) < 2:
            lost = f" ({len(skipped):,} more had no number for x or y)" if len(skipped) else ""
            raise InputError(f"A line needs at least two points; {name} gave {len(x)}{lost}.")
        if _checked_range(x, x_name) == 0:
            raise InputError(
                f"x is constant: every value of {x_name} is {brief(x[0])}, so there is no slope."
            )
        _checked_range(y, y_name)
        lines = tuple(line_of(int(row)) for row in skipped[:SKIPPED_LINES_KEPT])
        return cls(name, x_name, y_name, x, y, summarize(x, y), len(skipped), lines, notes)

    @property
    def skipped(self) -> str:
        """Such as "2 rows skipped (lines 5, 273)"; empty when none were."""
        if not self.skipped_rows:
            return ""
        lines = ", ".join(map(str, self.skipped_lines))
        more = ", …" if self.skipped_rows > len(self.skipped_lines) else ""
        label = "line" if self.skipped_rows == 1 else "lines"
        return f"{counted(self.skipped_rows, 'row')} skipped ({label} {lines}{more})"


def _checked_range(values: Floats, name: str) -> float:
    low, high = float(values.min()), float(values.max())
    if max(-low, high) > LARGEST:
        raise InputError(f"{name} has values beyond ±{brief(LARGEST)}, too large to square.")
    if 0 < high - low < SMALLEST_RANGE:
        raise InputError(f"{name} varies by under {brief(SMALLEST_RANGE)}, too little to square.")
    return high - low
