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
        return self[:5]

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
    mean_x, mean_y, root = float(x.mean()), float(y.mean()), sqrt(len(x))

    def deviations() -> Iterator[tuple[Floats, Floats]]:
        """Over √n, so that a sum of products is an average and cannot overflow."""
        for first in range(0, len(x), _PIECE):
            piece = slice(first, first + _PIECE)
            yield (x[piece] - mean_x) / root, (y[piece] - mean_y) / root

    sums = np.sum(
        [(u.sum() / root, v.sum() / root, (u * u).sum(), (u * v).sum()) for u, v in deviations()],
        axis=0,
    ).tolist()
    # Beside a large offset, the first means were rounded. These are what they missed.
    slip_x, slip_y = sums[:2]
    variance_x = sums[2] - slip_x * slip_x
    covariance = sums[3] - slip_x * slip_y
    slope = covariance / variance_x
    slip = (slip_y - slope * slip_x) / root
    lowest = sum(float(np.square(v - slope * u - slip).sum()) for u, v in deviations())
    mean_x, mean_y = mean_x + slip_x, mean_y + slip_y
    return Bowl(mean_x, mean_y, variance_x, covariance, 1.0, slope, mean_y, lowest)
