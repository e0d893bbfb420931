"""The bowl that a run descends, given its cost, its scaling and any held parameter."""

from dataclasses import dataclass
from functools import cached_property

from .curvature import Curvature
from .dataset import Dataset
from .moments import Bowl
from .recipe import Recipe
from .scaling import Scaling


@dataclass(frozen=True)
class Problem:
    scaling: Scaling
    surface: Bowl  # over the parameters that the descent moves: m and b, or m′ and b′
    bowl: Bowl  # the same, but lowest where the run can get to. Valid only where it can go.
    exact_line: tuple[float, float]  # that lowest point, in the data's units
    hold: str | None
    spread_y: float

    @classmethod
    def of(cls, data: Dataset, recipe: Recipe, scaling: Scaling) -> "Problem":
        free = data.bowl._replace(weight=recipe.cost_function.weight(data.count))
        slope, intercept = recipe.start if recipe.hold else free.minimum
        if recipe.hold == "m":
            intercept = free.mean_y - slope * free.mean_x
        elif recipe.hold == "b":
            mean_square = free.variance_x + free.mean_x * free.mean_x
            slope = (free.covariance + free.mean_x * (free.mean_y - intercept)) / mean_square
        reachable = free
        if recipe.hold:
            reachable = free._replace(
                best_slope=slope,
                best_height=slope * free.mean_x + intercept,
                lowest_mse=data.bowl.cost(slope, intercept),
            )
        bowls = scaling.applied_to(free), scaling.applied_to(reachable)
        return cls(scaling, *bowls, (slope, intercept), recipe.hold, data.spread_y)

    @cached_property
    def curvature(self) -> Curvature:
        return Curvature.of(self.bowl, self.hold)

    @cached_property
    def minimum(self) -> tuple[float, float]:
        m, b = self.bowl.minimum
        return m, self.exact_line[1] if self.hold == "b" else b

    @cached_property
    def typical_cost(self) -> float:
        """The cost of the line y = 0: a yardstick that is never itself zero."""
        return self.surface.cost(0.0, 0.0) or 1.0

    @cached_property
    def unit_cost(self) -> float:
        """The cost above the lowest that takes 1 off R²."""
        return self.bowl.weight * self.spread_y * self.spread_y
