"""The cost and gradient of descent.py, in the same time for ten points as for ten million.

Write r = m·x̄ + b − ȳ for the line's miss at the centre of the data. Each point's error is then

    ŷ − y  =  m·(x − x̄) − (y − ȳ) + r

Deviations from a mean average to zero, so when the textbook's sums are multiplied out, the points
survive only as their means, variance and covariance:

    ∂MSE/∂b  =  2·mean(ŷ − y)      =  2r
    ∂MSE/∂m  =  2·mean((ŷ − y)·x)  =  2·(m·var(x) − cov(x, y) + r·x̄)
    MSE      =  mean((ŷ − y)²)     =  lowest + var(x)·(m − m*)² + r²       m* = cov(x, y)/var(x)

Unlike raw sums of squares, this centred form does not cancel near the minimum.
"""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

import numpy as np

from ..descent import Floats, Value

# x̄, ȳ, var(x) and cov(x, y) of all the data or of a batch, and the multiple of its MSE that the
# cost is. A bare tuple, since unpacking one is much of the time that a step takes.
Moments = tuple[float, float, float, float, float]
_PIECE = 1 << 15  # points at a time, so that no copy of a large data set is made


def gradient(moments: Moments, slope: Value, intercept: Value) -> tuple[Value, Value]:
    """(∂cost/∂m, ∂cost/∂b) at this line."""
    mean_x, mean_y, variance_x, covariance, weight = moments
    miss = slope * mean_x + intercept - mean_y
    miss_times_x = slope * variance_x - covariance + miss * mean_x
    factor = 2.0 * weight
    return factor * miss_times_x, factor * miss


class Bowl(NamedTuple):
    """The cost as a function of slope and intercept. It has one lowest point."""

    mean_x: float
    mean_y: float
    variance_x: float
    covariance: float
    weight: float  # the cost is weight × MSE: ½ in many courses, and n for a summed cost
    best_slope: float  # the lowest point judges a run; the descent never sees it
    best_height: float  # of the best line, at x̄
    lowest_mse: float

    @property
    def moments(self) -> Moments:
        return self.mean_x, self.mean_y, self.variance_x, self.covariance, self.weight

    @property
    def mean_square_x(self) -> float:
        return self.variance_x + self.mean_x * self.mean_x

    @property
    def lowest_cost(self) -> float:
        return self.weight * self.lowest_mse

    @property
    def minimum(self) -> tuple[float, float]:
        return self.best_slope, self.best_height - self.best_slope * self.mean_x

    def gradient(self, slope: Value, intercept: Value) -> tuple[Value, Value]:
        return gradient(self.moments, slope, intercept)

    def cost(self, slope: Value, intercept: Value) -> Value:
        return self.lowest_cost + self.excess(slope, intercept)

    def excess(self, slope: Value, intercept: Value) -> Value:
        """The cost above the lowest."""
        tilt = slope - self.best_slope
        miss = slope * self.mean_x + intercept - self.best_height
        return self.weight * (tilt * self.variance_x * tilt + miss * miss)


def summarize(x: Floats, y: Floats) -> Bowl:
    """Take the sums over the data. No BLAS is used, so every machine gets the same bits."""
    mean_x = float(x.mean())
    mean_y = float(y.mean())
    root_n = sqrt(len(x))

    def deviations() -> Iterator[tuple[Floats, Floats]]:
        """From the means, and over √n: a sum of their products is then an average."""
        for first in range(0, len(x), _PIECE):
            piece = slice(first, first + _PIECE)
            yield (x[piece] - mean_x) / root_n, (y[piece] - mean_y) / root_n

    sums_by_piece = []
    for dx, dy in deviations():
        sums = dx.sum() / root_n, dy.sum() / root_n, (dx * dx).sum(), (dx * dy).sum()
        sums_by_piece.append(sums)
    # Deviations should average to zero. Beside a large offset the means were rounded, so they
    # average to what the means missed, and the other sums are corrected for that.
    missed_x, missed_y, mean_dx_dx, mean_dx_dy = np.sum(sums_by_piece, axis=0).tolist()
    variance_x = mean_dx_dx - missed_x * missed_x
    covariance = mean_dx_dy - missed_x * missed_y
    best_slope = covariance / variance_x

    missed_height = (missed_y - best_slope * missed_x) / root_n
    residuals_by_piece = (dy - best_slope * dx - missed_height for dx, dy in deviations())
    lowest_mse = sum(float(np.square(residuals).sum()) for residuals in residuals_by_piece)
    return Bowl(
        mean_x=mean_x + missed_x,
        mean_y=mean_y + missed_y,
        variance_x=variance_x,
        covariance=covariance,
        weight=1.0,
        best_slope=best_slope,
        best_height=mean_y + missed_y,
        lowest_mse=lowest_mse,
    )
