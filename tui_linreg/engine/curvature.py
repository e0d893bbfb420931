"""How sharply the bowl curves, which decides the learning rates that work.

The Hessian of the MSE is the constant 2·[[mean(x²), x̄], [x̄, 1]]. Along an eigenvector with
eigenvalue λ, each step multiplies the distance from the minimum by 1 − αλ.
"""

from math import hypot, inf
from typing import NamedTuple

from .moments import Bowl


class Curvature(NamedTuple):
    steep: float  # λmax, across the valley
    shallow: float  # λmin, along it
    across: tuple[float, float]  # the unit eigenvector of λmax, as (m, b)

    @classmethod
    def of(cls, bowl: Bowl, hold: str | None = None) -> "Curvature":
        mean_square = bowl.variance_x + bowl.mean_x * bowl.mean_x
        if hold:  # one parameter moves, along one parabola
            only = 2 * bowl.weight * (mean_square if hold == "b" else 1.0)
            return cls(only, only, (1.0, 0.0))
        larger = (mean_square + 1) / 2 + hypot((mean_square - 1) / 2, bowl.mean_x)
        # From the determinant: subtracting the two terms above loses it when x is, say, years.
        smaller = bowl.variance_x / larger
        # Either row of the Hessian gives the direction. Take the one that does not cancel.
        if mean_square > 1:
            m, b = larger - 1, bowl.mean_x
        else:
            m, b = bowl.mean_x, larger - mean_square
        length = hypot(m, b)
        across = (m / length, b / length) if length else (1.0, 0.0)
        return cls(2 * bowl.weight * larger, 2 * bowl.weight * smaller, across)

    @property
    def best_rate(self) -> float:
        """The α at which, in plain descent, both directions shrink equally fast."""
        return 2 / (self.steep + self.shallow)

    @property
    def condition_number(self) -> float:
        return self.steep / self.shallow if self.shallow else inf

    @property
    def is_narrow(self) -> bool:
        """More of a valley than a bowl."""
        return self.condition_number > 10

    def split(self, m: float, b: float) -> tuple[tuple[float, float], tuple[float, float]]:
        """A displacement as the sum of its parts across the valley and along it."""
        u, v = self.across
        across = m * u + b * v
        along = b * u - m * v
        return (across * u, across * v), (-along * v, along * u)
