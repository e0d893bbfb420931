"""Someone else's path: the lines that they went through, which we show but did not compute."""

from dataclasses import dataclass
from math import nan

import numpy as np
from numpy.typing import ArrayLike

from ..descent import Floats
from ..errors import InputError
from ..settings import MAX_STEPS


@dataclass(frozen=True, eq=False)
class Recording:
    lines: Floats  # a row of m and b for each step, from the start
    rates: Floats  # the α that led on from each step, or NaN where that is not known

    @classmethod
    def of(cls, slopes: ArrayLike, intercepts: ArrayLike, rates: ArrayLike = nan) -> "Recording":
        """`rates` is one α for all the steps, or one for each."""
        m = np.asarray(slopes, float)
        b = np.asarray(intercepts, float)
        rates = np.asarray(rates, float)
        if m.ndim != 1 or m.shape != b.shape or rates.shape not in ((), m.shape):
            raise InputError("A recorded run needs as many intercepts and rates as slopes.")
        if not 1 <= len(m) <= MAX_STEPS + 1:
            raise InputError(f"A recorded run needs its start, and at most {MAX_STEPS:,} steps.")
        if not np.isfinite([m[0], b[0]]).all():
            raise InputError("A recorded run must start at a finite slope and intercept.")
        known_rates = np.where(np.isfinite(rates), rates, np.full(len(m), nan))
        return cls(np.column_stack([m, b]), known_rates)

    def moves(self, parameter: str) -> bool:
        """Whether "m" or "b" ever takes another value."""
        values = self.lines[:, "mb".index(parameter)]
        return bool((values[np.isfinite(values)] != values[0]).any())

    @property
    def last_step(self) -> int:
        return len(self.lines) - 1

    @property
    def start(self) -> tuple[float, float]:
        m, b = self.lines[0].tolist()
        return m, b

    def path(self, step: int, count: int) -> list[float]:
        """m, b, m, b, … over `count` updates from `step`, or as many as there are."""
        return list(self.lines[step : step + count + 1].ravel().tolist())
