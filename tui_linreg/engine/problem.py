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
        slope, intercept = _best_line(free, recipe)
        reachable = free
        if recipe.hold:
            reachable = free._replace(
                best_slope=slope,
                best_height=slope * free.mean_x + intercept,
                lowest_mse=data.bowl.cost(slope, intercept),
            )
        return cls(
            scaling=scaling,
            surface=scaling.applied_to(free),
            bowl=scaling.applied_to(reachable),
            exact_line=(slope, intercept),
            hold=recipe.hold,
            spread_y=data.spread_y,
        )

    @cached_property
    def curvature(self) -> Curvature:
        return Curvature.of(self.bowl, self.hold)

    @cached_property
    def minimum(self) -> tuple[float, float]:
        m, b = self.bowl.minimum
        if self.hold == "b":  # working it out again could round it away from where it is held
            _, b = self.exact_line
        return m, b

    @cached_property
    def typical_cost(self) -> float:
        """The cost of the line y = 0: a yardstick that is never itself zero."""
        return self.surface.cost(0.0, 0.0) or 1.0

    @cached_property
    def unit_cost(self) -> float:
        """The cost above the lowest that takes 1 off R²."""
        return self.bowl.weight * self.spread_y * self.spread_y


def _best_line(bowl: Bowl, recipe: Recipe) -> tuple[float, float]:
    """The line of lowest cost, among those that keep a held parameter at its start."""
    slope, intercept = recipe.start
    if recipe.hold == "m":
        return slope, bowl.mean_y - slope * bowl.mean_x
    if recipe.hold == "b":
        mean_of_x_times_rise = bowl.covariance + bowl.mean_x * (bowl.mean_y - intercept)
        return mean_of_x_times_rise / bowl.mean_square_x, intercept  # mean(x·(y − b)) / mean(x²)
    return bowl.minimum
