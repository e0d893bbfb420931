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
        mean_square = bowl.mean_square_x
        factor = 2 * bowl.weight
        if hold:  # one parameter moves, along one parabola, so every direction curves alike
            only = factor * mean_square if hold == "b" else factor
            return cls(steep=only, shallow=only, across=(1.0, 0.0))

        # The eigenvalues of [[mean(x²), x̄], [x̄, 1]] are middle ± half_gap, and multiply to var(x).
        middle = (mean_square + 1) / 2
        half_gap = hypot((mean_square - 1) / 2, bowl.mean_x)
        larger = middle + half_gap
        smaller = bowl.variance_x / larger  # subtracting would lose it when x is, say, years
        return cls(factor * larger, factor * smaller, _eigenvector(bowl, larger))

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
        cos, sin = self.across
        across = m * cos + b * sin
        along = b * cos - m * sin
        return (across * cos, across * sin), (-along * sin, along * cos)


def _eigenvector(bowl: Bowl, eigenvalue: float) -> tuple[float, float]:
    """Either row of the matrix gives it. This takes the row whose subtraction loses no digits."""
    if bowl.mean_square_x > 1:
        m = eigenvalue - 1
        b = bowl.mean_x
    else:
        m = bowl.mean_x
        b = eigenvalue - bowl.mean_square_x
    length = hypot(m, b)
    if length == 0:  # the bowl is round, so any direction will do
        return 1.0, 0.0
    return m / length, b / length
