"""Standardizing fits ŷ = m′z + b′ to z = (x − x̄)/σ. The lines are the same; the bowl is round."""

from math import sqrt
from typing import NamedTuple

from ..descent import Value
from ..formatting import brief
from .moments import Bowl
from .recipe import Recipe


class Scaling(NamedTuple):
    centre: float = 0.0
    variance: float = 1.0

    @classmethod
    def of(cls, bowl: Bowl, recipe: Recipe) -> "Scaling":
        """A held parameter must keep its meaning, so it goes without its half of the scaling."""
        if not recipe.standardize:
            return cls()
        if recipe.hold == "b":
            return cls(variance=bowl.mean_square_x)
        if recipe.hold == "m":
            return cls(centre=bowl.mean_x)
        return cls(bowl.mean_x, bowl.variance_x)

    @property
    def spread(self) -> float:
        return sqrt(self.variance)

    @property
    def formula(self) -> str:
        sign = "+" if self.centre < 0 else "−"
        return f"z = (x {sign} {brief(abs(self.centre), 10)}) / {brief(self.spread, 7)}"

    def z(self, x: Value) -> Value:
        return (x - self.centre) / self.spread

    def to_line(self, m: Value, b: Value) -> tuple[Value, Value]:
        """From m′ and b′ to the slope and intercept in the data's units."""
        slope = m / self.spread
        return slope, b - slope * self.centre

    def from_line(self, slope: Value, intercept: Value) -> tuple[Value, Value]:
        return slope * self.spread, intercept + slope * self.centre

    def applied_to(self, bowl: Bowl) -> Bowl:
        return bowl._replace(
            mean_x=self.z(bowl.mean_x),
            variance_x=bowl.variance_x / self.variance,
            covariance=bowl.covariance / self.spread,
            best_slope=bowl.best_slope * self.spread,
        )
