"""From the settings that a user gave to the recipes of the runs, and back again."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..analysis.defaults import Reasons, choose
from ..engine.dataset import Dataset
from ..engine.optimizers import OPTIMIZERS, optimizers_tuned_by
from ..engine.recipe import OPTIMIZER_SETTINGS, RUN_SETTINGS, Recipe
from ..errors import InputError
from ..progress import Work
from ..settings import listed
from .display import DISPLAY_SETTINGS, Display

SETTINGS = RUN_SETTINGS | DISPLAY_SETTINGS
MAX_RACERS = max(6, len(OPTIMIZERS))
RECORDING_SETTINGS = ("cost", "hold")  # the others decide steps, and a recording has its own
_STOPPING = ("tol", "stop", "max_iter")


@dataclass(frozen=True)
class Plan:
    """Checked values, by name, of only what was given. In a race, each racer's are in a list."""

    given: Mapping[str, Any] = field(default_factory=dict)
    varied: str = ""  # the setting in which the runs of a race differ
    at_fastest: bool = False  # with no α given, each racer takes its fastest, not the recommended

    @classmethod
    def of(cls, options: Mapping[str, Any], as_keywords: bool = False) -> "Plan":
        """`as_keywords` makes an error speak of max_iter rather than of --max-iter."""

        def spell(name: str) -> str:
            return name if as_keywords else SETTINGS[name].flag

        given = {name: _parsed(name, value) for name, value in options.items() if value is not None}
        if "recording" in given:
            given = _for_a_recording(given)
        varied = _varied_setting(given, spell)
        if not given.get("changes"):  # a change may wake a setting that is idle at first
            _check_stopping(given, spell)
            _settle_optimizer(given, spell)
        return cls(given, varied)

    @property
    def display(self) -> Display:
        values = {name: self.given[name] for name in DISPLAY_SETTINGS if name in self.given}
        return Display(**values)

    @property
    def recipes(self) -> list[Recipe]:
        values = {name: value for name, value in self.given.items() if name not in DISPLAY_SETTINGS}
        if recording := values.get("recording"):
            values |= {"start": recording.start, "steps": recording.last_step}
        racers = len(values[self.varied]) if self.varied else 1
        return [Recipe().but(**_for_one_racer(values, racer)) for racer in range(racers)]

    def settle(self, data: Dataset) -> Work[tuple[list[Recipe], Reasons]]:
        """The recipes for this data, and the reasons for whatever we chose."""
        if "lr" in self.given or "recording" in self.given:
            return self.recipes, Reasons()
        standardize = self.given.get("standardize")
        return (yield from choose(data, self.recipes, standardize, self.at_fastest))

    def additions_for(self, recipe: Recipe) -> dict[str, Any]:
        """All the settings that must be added to this plan to get exactly that run."""
        additions = recipe.differences(self.recipes[0])
        additions.pop("edits", None)
        if self.varied:
            additions[self.varied] = recipe.value_of(self.varied)
        # Unless α is given, we would choose it and the scaling again, and perhaps differently.
        if not isinstance(self.given.get("lr"), float) or not additions:
            additions = {"lr": recipe.lr} | additions
        return additions


def options_for(recipes: list[Recipe], varied: str, was_changed: bool) -> dict[str, Any]:
    """The settings that give these recipes, apart from defaults."""
    first = recipes[0]
    if first.recording:
        return first.but(start=Recipe.start, steps=None).differences(Recipe())
    options: dict[str, Any] = {"lr": first.lr} | first.differences(Recipe())
    if len({recipe.lr for recipe in recipes}) > 1:
        options["lr"] = [recipe.lr for recipe in recipes]
    if varied:
        options[varied] = [recipe.value_of(varied) for recipe in recipes]
    if was_changed:  # a setting that is idle at first may matter later
        return options
    idle = _idle_settings(recipes)
    return {name: value for name, value in options.items() if name not in idle}


def overridden(options: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """A lesson's settings under the user's, without those that the user's leave no room for."""
    displaced: set[str] = set()
    if "steps" in overrides:
        displaced.update(_STOPPING)
    if any(name in overrides for name in _STOPPING):
        displaced.add("steps")
    if "optimizer" in overrides:
        displaced.update(OPTIMIZER_SETTINGS)
    if any(name in RUN_SETTINGS for name in overrides):
        displaced.update(("changes", "recording"))
    raced = [name for name in _listed_in(options) if name != "lr"]
    if any(name in overrides for name in raced) and "lr" in _listed_in(options):
        displaced.add("lr")  # those were the rates of other racers
    kept = {name: value for name, value in options.items() if name not in displaced}
    return kept | dict(overrides)


def _for_one_racer(values: Mapping[str, Any], racer: int) -> dict[str, Any]:
    """A list has a value for each racer. They share any other value."""
    own = {}
    for name, value in values.items():
        own[name] = value[racer] if isinstance(value, list) else value
    return own


def _idle_settings(recipes: list[Recipe]) -> set[str]:
    """Those that have no effect on these runs."""
    idle = set(OPTIMIZER_SETTINGS)
    for recipe in recipes:
        idle -= {setting.name for setting in recipe.method.settings}
    if recipes[0].steps is not None:
        idle.update(_STOPPING)
    if all(recipe.batch_size is None for recipe in recipes):
        idle.update(("shuffle", "seed"))
    return idle


def _parsed(name: str, value: Any) -> Any:
    if name not in SETTINGS:  # edits, changes or a recording, which are already checked
        return value
    setting = SETTINGS[name]
    items = listed(value) if setting.races else []
    if len(items) > 1:
        return [setting.parse(item) for item in items]
    return setting.parse(items[0] if items else value)


def _for_a_recording(given: Mapping[str, Any]) -> dict[str, Any]:
    """Without the settings that would describe steps that were never taken."""
    held = given.get("hold")
    if held and given["recording"].moves(held):
        raise InputError(f"{held} moves in the recording, so it cannot be held.")
    kept = ("recording", *RECORDING_SETTINGS, *DISPLAY_SETTINGS)
    return {name: value for name, value in given.items() if name in kept}


def _listed_in(options: Mapping[str, Any]) -> list[str]:
    """The settings that have a value for each racer."""
    can_race = [name for name in options if name in SETTINGS and SETTINGS[name].races]
    return [name for name in can_race if len(listed(options[name])) > 1]


def _varied_setting(given: Mapping[str, Any], spell: Callable[[str], str]) -> str:
    """A race varies one setting. A list of α beside it gives each racer its own."""
    lists = _listed_in(given)
    if not lists:
        return ""
    besides_lr = [name for name in lists if name != "lr"]
    varied = besides_lr[0] if besides_lr else "lr"
    racers = len(given[varied])
    if len(besides_lr) > 1:
        both = f"both {spell(varied)} and {spell(besides_lr[1])}"
        raise InputError(f"A race varies one setting, but {both} have lists.")
    if "lr" in lists and len(given["lr"]) != racers:
        raise InputError(
            f"A race varies one setting. Give {spell('lr')} one value, "
            f"or one for each of the {racers} in {spell(varied)}."
        )
    if racers > MAX_RACERS:
        raise InputError(f"At most {MAX_RACERS} runs can be compared at once.")
    if given.get("changes"):
        raise InputError("A race cannot have changes by step.")
    return varied


def _check_stopping(given: Mapping[str, Any], spell: Callable[[str], str]) -> None:
    for name in _STOPPING:
        if given.get("steps") is not None and given.get(name) is not None:
            raise InputError(
                f"{spell('steps')} makes exactly that many updates, with no stopping rule, "
                f"so it cannot go with {spell(name)}."
            )


def _settle_optimizer(given: dict[str, Any], spell: Callable[[str], str]) -> None:
    """An optimizer's own setting implies that optimizer, and is a mistake beside any other."""
    for name in OPTIMIZER_SETTINGS:
        if name not in given:
            continue
        tuned = optimizers_tuned_by(name)
        chosen = listed(given.setdefault("optimizer", tuned[0]))
        if not any(optimizer in tuned for optimizer in chosen):
            raise InputError(
                f"{spell(name)} tunes {' or '.join(tuned)}, but the optimizer is {chosen[0]}."
            )
