"""Everything that decides a run, as plain immutable data."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..settings import (
    declared,
    finite,
    fraction,
    one_of,
    pair,
    positive,
    setting,
    switch,
    whole,
)
from .dataset import Edits
from .optimizers import OPTIMIZERS, Decay, Optimizer
from .schedules import FORMS, Schedule, parse_schedule


class Cost(NamedTuple):
    symbol: str
    definition: str
    share: float
    is_summed: bool

    def weight(self, count: Any) -> Any:
        """The multiple of the MSE that this cost is, over so many points."""
        return self.share * count if self.is_summed else self.share


COSTS = {
    "mse": Cost("MSE", "MSE", 1.0, False),
    "half-mse": Cost("J", "J=MSE/2", 0.5, False),
    "sse": Cost("SSE", "SSE", 1.0, True),
    "half-sse": Cost("J", "J=SSE/2", 0.5, True),
}
STOP_RULES = {"mse": "{}", "change": "the change in {}", "gradient": "the gradient's length"}


class Change(NamedTuple):
    """New values, by the name of their setting, that apply from a step on."""

    step: int
    values: tuple[tuple[str, Any], ...]


@dataclass(frozen=True)
class Recipe:
    lr: float = setting(
        0.01, "learning rate α", "how far each step goes", positive, metavar="α", races=True
    )
    cost: str = setting(
        "mse",
        "cost",
        "the mean or the sum of squared errors, whole or halved",
        choices=tuple(COSTS),
        restarts=True,
    )
    start: tuple[float, float] = setting(
        (0.0, 0.0),
        "start",
        "the first slope and intercept, in the data's units",
        pair(finite, "a slope and an intercept, such as 2,-1"),
        metavar="M,B",
        restarts=True,
    )
    hold: str | None = setting(
        None,
        "held parameter",
        "keep the slope (m) or the intercept (b) at its start",
        one_of(("m", "b"), w="m", theta1="m", slope="m", theta0="b", intercept="b"),
        choices=("m", "b"),
        restarts=True,
    )
    standardize: bool = setting(
        False,
        "standardizing",
        "descend on standardized x, where the bowl is round",
        switch,
        restarts=True,
    )
    tol: float | None = setting(
        None, "tolerance", "stop below this; none runs to the minimum", positive, group="Stopping"
    )
    stop: str = setting(
        "mse",
        "stopping rule",
        "what the tolerance bounds: the cost, its change, or the gradient",
        choices=tuple(STOP_RULES),
        group="Stopping",
    )
    max_iter: int = setting(
        10_000, "step limit", "give up after so many steps", whole(1), metavar="N", group="Stopping"
    )
    steps: int | None = setting(
        None,
        "number of steps",
        "make exactly so many updates, with no stopping rule",
        whole(0),
        metavar="N",
        group="Stopping",
    )
    optimizer: str = setting(
        "gd",
        "optimizer",
        "the rule that turns a gradient into a move",
        one_of(OPTIMIZERS, sgd="gd"),
        choices=tuple(OPTIMIZERS),
        group="Method",
        races=True,
    )
    momentum: float = setting(
        0.9,
        "momentum β",
        "the share of its velocity that momentum or Nesterov keeps",
        fraction,
        metavar="β",
        group="Method",
        races=True,
    )
    betas: tuple[float, float] = setting(
        (0.9, 0.999),
        "pair of Adam's betas",
        "how slowly Adam's mean and mean square forget",
        pair(fraction, "two numbers, such as 0.9,0.999"),
        metavar="B1,B2",
        group="Method",
    )
    batch_size: int | None = setting(
        None,
        "batch size",
        "the points in each step; 1 is stochastic descent",
        whole(1, 10**9),
        metavar="N",
        unset="full",
        group="Method",
        races=True,
    )
    shuffle: bool = setting(
        True, "shuffling", "take the batches in a new order each epoch", switch, group="Method"
    )
    seed: int = setting(
        0, "seed", "decides the shuffles", whole(0, 2**32 - 1), metavar="N", group="Method"
    )
    schedule: Schedule = setting(  # noqa: RUF009  (it returns a field)
        Schedule(), "schedule", f"how α shrinks: {FORMS}", parse_schedule, group="Method"
    )
    edits: Edits = ()
    changes: tuple[Change, ...] = ()

    @property
    def method(self) -> Optimizer:
        return OPTIMIZERS[self.optimizer]

    @property
    def decay(self) -> Decay:
        return Decay(self.momentum, *self.betas)

    @property
    def cost_function(self) -> Cost:
        return COSTS[self.cost]

    @property
    def length(self) -> int:
        """The last step that the run may reach."""
        return self.max_iter if self.steps is None else self.steps

    @property
    def bounded(self) -> str:
        """What the tolerance bounds."""
        return STOP_RULES[self.stop].format(self.cost_function.symbol)

    def but(self, **values: Any) -> "Recipe":
        return replace(self, **values)

    def differences(self, other: "Recipe") -> dict[str, Any]:
        """The values here that are not those of `other`."""
        names = [*RUN_SETTINGS, "edits"]
        return {n: getattr(self, n) for n in names if getattr(self, n) != getattr(other, n)}


RUN_SETTINGS = declared(Recipe, "Descent")
