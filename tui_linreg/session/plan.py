"""From the settings that a user gave, and those left out, to the recipes of the runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..analysis.defaults import Reasons, choose
from ..engine.dataset import Dataset
from ..engine.optimizers import OPTIMIZERS
from ..engine.recipe import RUN_SETTINGS, Recipe
from ..errors import InputError
from ..settings import listed
from .display import DISPLAY_SETTINGS, Display

SETTINGS = RUN_SETTINGS | DISPLAY_SETTINGS
MAX_RACERS = 6
_STOPPING = ("tol", "stop", "max_iter")
_TUNES = {"momentum": "momentum", "betas": "adam"}  # a setting, and the optimizer that it implies


@dataclass(frozen=True)
class Plan:
    """Checked values, by name, of only what was given. The varied setting has a list."""

    given: Mapping[str, Any] = field(default_factory=dict)
    varied: str = ""  # the setting in which the runs of a race differ

    @classmethod
    def of(cls, options: Mapping[str, Any], as_keywords: bool = False) -> "Plan":
        given, varied = {}, []
        for name, value in options.items():
            if value is None:
                continue
            if name not in SETTINGS:  # edits and changes, which the lesson has checked
                given[name] = value
            elif SETTINGS[name].races and len(items := listed(value)) > 1:
                given[name] = [SETTINGS[name].parse(item) for item in items]
                varied.append(name)
            else:
                one = listed(value) if SETTINGS[name].races else []
                given[name] = SETTINGS[name].parse(one[0] if one else value)
        _check_together(given, varied, as_keywords)
        return cls(given, varied[0] if varied else "")

    @property
    def display(self) -> Display:
        return Display(
            **{name: self.given[name] for name in DISPLAY_SETTINGS if name in self.given}
        )

    @property
    def recipes(self) -> list[Recipe]:
        values = {name: value for name, value in self.given.items() if name not in DISPLAY_SETTINGS}
        if not self.varied:
            return [Recipe(**values)]
        return [Recipe(**values | {self.varied: one}) for one in values[self.varied]]

    def settle(self, data: Dataset) -> tuple[list[Recipe], Reasons]:
        """The recipes for this data, and the reasons for whatever we chose."""
        if "lr" in self.given:
            return self.recipes, Reasons()
        return choose(data, self.recipes, self.given.get("standardize"))


def overridden(options: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """A lesson's settings under the user's, without those that the user's leave no room for."""
    displaced: set[str] = set()
    if "steps" in overrides:
        displaced.update(_STOPPING)
    if any(name in overrides for name in _STOPPING):
        displaced.add("steps")
    if "optimizer" in overrides:
        displaced.update(_TUNES)
    if any(name in RUN_SETTINGS for name in overrides):
        displaced.add("changes")
    return {name: value for name, value in options.items() if name not in displaced} | {**overrides}


def idle_settings(recipes: list[Recipe]) -> set[str]:
    """Those that have no effect on these runs."""
    idle = set(_TUNES) - {recipe.method.reads for recipe in recipes}
    if recipes[0].steps is not None:
        idle.update(_STOPPING)
    if all(recipe.batch_size is None for recipe in recipes):
        idle.update(("shuffle", "seed"))
    return idle


def _check_together(given: dict[str, Any], varied: list[str], as_keywords: bool) -> None:
    def spelled(name: str) -> str:
        return name if as_keywords else SETTINGS[name].flag

    if len(varied) > 1:
        first, second = map(spelled, varied[:2])
        raise InputError(f"A race varies one setting, but both {first} and {second} have lists.")
    if varied and len(given[varied[0]]) > MAX_RACERS:
        raise InputError(f"At most {MAX_RACERS} runs can be compared at once.")
    if varied and given.get("changes"):
        raise InputError("A race cannot have changes by step.")
    if given.get("changes"):  # a setting that is idle at first may be woken by one
        return
    for name in _STOPPING:
        if given.get("steps") is not None and given.get(name) is not None:
            raise InputError(
                f"{spelled('steps')} makes exactly that many updates, with no stopping rule, "
                f"so it cannot go with {spelled(name)}."
            )
    for name, implied in _TUNES.items():
        if name in given:
            chosen = listed(given.setdefault("optimizer", implied))
            users = [key for key, optimizer in OPTIMIZERS.items() if optimizer.reads == name]
            if not set(chosen) & set(users):
                raise InputError(
                    f"{spelled(name)} tunes {' or '.join(users)}, but the optimizer is {chosen[0]}."
                )
