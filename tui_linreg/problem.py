"""The bowl that a run descends, and the way back from it to the user's units.

Standardizing fits ŷ = m′z + b′ to z = (x − x̄)/σ. The lines are the same, but the bowl is round.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt

from .curvature import Curvature
from .descent import Bowl, Value
from .settings import Settings


@dataclass(frozen=True)
class Problem:
    raw: Bowl  # over m and b
    bowl: Bowl  # over the parameters that the descent moves: m and b, or m′ and b′
    centre: float = 0.0
    spread: float = 1.0

    @classmethod
    def of(cls, bowl: Bowl, settings: Settings) -> "Problem":
        raw = replace(bowl, weight=settings.cost_weight)
        if not settings.standardize:
            return cls(raw, raw)
        spread = sqrt(raw.variance_x)
        standardized = replace(raw, mean_x=0.0, variance_x=1.0, covariance=raw.covariance / spread)
        return cls(raw, standardized, raw.mean_x, spread)

    def to_line(self, m: Value, b: Value) -> tuple[Value, Value]:
        slope = m / self.spread
        return slope, b - slope * self.centre

    def from_line(self, slope: Value, intercept: Value) -> tuple[Value, Value]:
        return slope * self.spread, intercept + slope * self.centre

    @cached_property
    def curvature(self) -> Curvature:
        return Curvature.of(self.bowl)

    @cached_property
    def variance_y(self) -> float:
        return self.raw.lowest_mse + self.raw.covariance * self.raw.minimum[0]

    @cached_property
    def typical_cost(self) -> float:
        """The cost of the line y = 0: a yardstick that is never itself zero."""
        return self.raw.cost(0.0, 0.0) or 1.0
