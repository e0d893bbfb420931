"""Batch gradient descent for the line ŷ = mx + b.

The cost of a line is its mean squared error, and its gradient points uphill:

    MSE     =  (1/n) Σ (y − ŷ)²
    ∂MSE/∂m = −(2/n) Σ (y − ŷ)·x
    ∂MSE/∂b = −(2/n) Σ (y − ŷ)

Multiply the sums out and the data appears only through its means, variance and covariance.
We take those once, so a step costs the same for ten points as for ten million.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# Each formula serves a single step and a whole array of steps alike.
Value = TypeVar("Value", float, Floats)


@dataclass(frozen=True, slots=True)
class Bowl:
    """The cost as a function of slope and intercept: a bowl with one lowest point."""

    mean_x: float
    mean_y: float
    variance_x: float
    covariance: float
    lowest_mse: float
    weight: float = 1.0  # the cost is weight × MSE; many courses use ½

    def gradient(self, slope: Value, intercept: Value) -> tuple[Value, Value]:
        """(∂cost/∂m, ∂cost/∂b) at this line."""
        mean_error = slope * self.mean_x + intercept - self.mean_y
        mean_error_times_x = slope * self.variance_x - self.covariance + mean_error * self.mean_x
        return 2.0 * self.weight * mean_error_times_x, 2.0 * self.weight * mean_error

    def cost(self, slope: Value, intercept: Value) -> Value:
        return self.lowest_cost + self.excess(slope, intercept)

    def excess(self, slope: Value, intercept: Value) -> Value:
        """The cost above the lowest. As a sum of two squares it keeps its digits down there."""
        tilt = (slope - self.covariance / self.variance_x) * sqrt(self.variance_x)
        mean_error = slope * self.mean_x + intercept - self.mean_y
        return self.weight * (tilt * tilt + mean_error * mean_error)

    @property
    def lowest_cost(self) -> float:
        return self.weight * self.lowest_mse

    @property
    def minimum(self) -> tuple[float, float]:
        """The least-squares line. It judges a run; the descent never sees it."""
        slope = self.covariance / self.variance_x
        return slope, self.mean_y - slope * self.mean_x


def descend(
    bowl: Bowl, slope: float, intercept: float, learning_rate: float
) -> Iterator[tuple[float, float]]:
    """Yield the slope and intercept after each step downhill, for ever."""
    while True:
        slope_gradient, intercept_gradient = bowl.gradient(slope, intercept)
        slope -= learning_rate * slope_gradient
        intercept -= learning_rate * intercept_gradient
        yield slope, intercept


def summarize(x: Floats, y: Floats) -> Bowl:
    """Take the sums over the data."""
    mean_x, centred_x = _centre(x)
    mean_y, centred_y = _centre(y)
    variance_x = float(centred_x @ centred_x)
    covariance = float(centred_x @ centred_y)
    residuals = centred_y - covariance / variance_x * centred_x
    return Bowl(mean_x, mean_y, variance_x, covariance, float(residuals @ residuals))


def shares(
    x: Floats, residual: Floats, count: int, weight: float = 1.0
) -> tuple[Floats, Floats, Floats]:
    """What each of `count` points adds to the cost, to ∂cost/∂m and to ∂cost/∂b."""
    part = weight * residual / count
    return part * residual, -2 * part * x, -2 * part


def _centre(values: Floats) -> tuple[float, Floats]:
    """The mean, and the deviations from it over √n, so that a dot product is an average."""
    mean = float(values.mean())
    mean += float((values - mean).mean())  # recovers the digits that a large offset cost
    return mean, (values - mean) / sqrt(len(values))
