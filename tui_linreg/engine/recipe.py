"""Everything that decides a run, as plain immutable data."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from ..settings import (
    Setting,
    declared,
    finite,
    one_of,
    pair,
    positive,
    setting,
    switch,
    whole,
)
from .dataset import Edits
from .optimizers import OPTIMIZERS, Optimizer, Tuning
from .recording import Recording
from .schedules import FORMS, Schedule, parse_schedule

NamedValues = tuple[tuple[str, Any], ...]  # a dictionary's items, which unlike it cannot change


class Cost(NamedTuple):
    symbol: str
    definition: str
    share: float
    is_summed: bool

    def weight(self, count: Any) -> Any:
        """The multiple of the MSE that this cost is, over so many points."""
        return self.share * count if self.is_summed else self.share


COSTS = {
    "mse": Cost("MSE", "MSE", share=1.0, is_summed=False),
    "half-mse": Cost("J", "J=MSE/2", share=0.5, is_summed=False),
    "sse": Cost("SSE", "SSE", share=1.0, is_summed=True),
    "half-sse": Cost("J", "J=SSE/2", share=0.5, is_summed=True),
}
STOP_RULES = {"mse": "{}", "change": "the change in {}", "gradient": "the gradient's length"}


class Change(NamedTuple):
    """New values, by the name of their setting, that apply from a step on."""

    step: int
    values: NamedValues


@dataclass(frozen=True)
class Recipe:
    lr: float = setting(
        0.01,
        "learning rate α",
        "how far each step goes",
        positive,
        metavar="α",
        symbol="α",
        races=True,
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
    batch_size: int | None = setting(
        None,
        "batch size",
        "the points in each step; 1 is stochastic descent",
        whole(1, 10**9),
        metavar="N",
        symbol="batch",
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
    tuned: NamedValues = ()  # the optimizers' own settings, if not at their defaults
    edits: Edits = ()
    changes: tuple[Change, ...] = ()
    recording: Recording | None = None  # someone else's steps, which are replayed in place of ours

    @property
    def method(self) -> Optimizer:
        return OPTIMIZERS[self.optimizer]

    @cached_property
    def tuning(self) -> Tuning:
        """The values of the optimizer's own settings."""
        return Tuning(**{one.name: self.value_of(one.name) for one in self.method.settings})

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

    def value_of(self, name: str) -> Any:
        if name in OPTIMIZER_SETTINGS:
            return dict(self.tuned).get(name, OPTIMIZER_SETTINGS[name].default)
        return getattr(self, name)

    def but(self, **values: Any) -> "Recipe":
        """A copy with these values, by the names of their settings."""
        if values.keys().isdisjoint(OPTIMIZER_SETTINGS):
            return replace(self, **values)
        tuned = []
        for name, own_setting in OPTIMIZER_SETTINGS.items():
            value = values.pop(name, self.value_of(name))
            if value != own_setting.default:
                tuned.append((name, value))
        return replace(self, tuned=tuple(tuned), **values)

    def differences(self, other: "Recipe") -> dict[str, Any]:
        """The values here that are not those of `other`."""
        values = {name: self.value_of(name) for name in [*RUN_SETTINGS, "edits"]}
        return {name: value for name, value in values.items() if value != other.value_of(name)}


OPTIMIZER_SETTINGS = {
    own_setting.name: own_setting._replace(group="Method")
    for optimizer in OPTIMIZERS.values()
    for own_setting in optimizer.settings
}


def _run_settings() -> dict[str, Setting]:
    """The optimizers' own settings are listed right after the choice of optimizer."""
    settings = {}
    for name, one in declared(Recipe, "Descent").items():
        settings[name] = one
        if name == "optimizer":
            settings.update(OPTIMIZER_SETTINGS)
    return settings


RUN_SETTINGS = _run_settings()
