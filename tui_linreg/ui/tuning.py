"""Reading and changing any setting by its name, for keys, clicks and the settings sheet alike."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..engine.endings import Status
from ..engine.recipe import OPTIMIZER_SETTINGS, RUN_SETTINGS
from ..formatting import brief
from ..output.command import command_for
from ..reading import READING_SETTINGS, Source
from ..session.display import DISPLAY_SETTINGS
from ..session.loading import Request
from ..session.plan import SETTINGS, Plan
from ..settings import Setting
from .player import Player

_STANDARDIZING = "Standardizing x"


class Tuning:
    def __init__(self, player: Player, request: Request, reopen: Callable[[Request], None]) -> None:
        self._player, self._session = player, player.session
        self._request, self._reopen = request, reopen

    @property
    def settings(self) -> dict[str, Setting]:
        return SETTINGS | (READING_SETTINGS if isinstance(self._request.source, Source) else {})

    def value_of(self, name: str) -> Any:
        if name in READING_SETTINGS:
            return getattr(self._request.selection, name)
        session = self._session
        if name == session.varied:
            return tuple(run.phase.recipe.value_of(name) for run in session.runs)
        if name == "standardize" and self._is_standardizing:
            return True  # so that a second z undoes the first, as it does once that is done
        if name in RUN_SETTINGS:
            return session.value_of(name)
        return getattr(session.display, name)

    def text_of(self, name: str) -> str:
        if name in RUN_SETTINGS and not self._session.knows(name):
            return "not known"
        value = self.value_of(name)
        if name in READING_SETTINGS and value is None:
            return ""
        if name == "start":  # a dragged line has more digits than anyone would type
            return ",".join(brief(part, 12) for part in value)
        return self.settings[name].text(value).replace("inf", "max", name == "speed")

    def hint_for(self, name: str) -> str:
        setting, phase = self.settings[name], self._session.phase
        hint = f"{setting.help[0].upper()}{setting.help[1:]}." + " A list races." * setting.races
        if self._session.hides_answer:
            return hint
        if name == "lr" and phase.stable_limit:
            return f"{hint} The descent is stable below {brief(phase.stable_limit)}."
        if name == "tol" and phase.recipe.stop == "mse":
            return f"{hint} The cost cannot go below {brief(phase.problem.bowl.lowest_cost, 9)}."
        return hint

    def command(self) -> str:
        session = self._session
        if session.phase.is_recorded:
            return "# No command reproduces a recorded run; save a lesson to keep it"
        options = session.options()
        if session.data.edits or len(session.run.phases) > 1:
            caveat = "edited points" if session.data.edits else "changes after step 0"
            return f"{command_for(self._request, options)}  # save a lesson to keep the {caveat}"
        return command_for(self._request, options)

    def choices_of(self, name: str) -> list[Any]:
        setting = self.settings[name]
        if setting.is_switch:
            return [False, True]
        has_none = setting.default is None and name != "cost_scale"
        return [None] * has_none + list(setting.choices)

    def cycle(self, name: str, by: int = 1) -> None:
        choices, value = self.choices_of(name), self.value_of(name)
        self.set(
            name, choices[((choices.index(value) if value in choices else 0) + by) % len(choices)]
        )

    def set(self, name: str, typed: Any) -> None:
        """It raises InputError, and changes nothing, if the value will not do."""
        session, setting = self._session, self.settings[name]
        typed = None if typed == "" and setting.default is None else typed
        if name in READING_SETTINGS:
            answer = {name: setting.parse(typed)}
            self._reopen(
                replace(self._request, selection=replace(self._request.selection, **answer))
            )
            return
        plan = Plan.of({name: typed})
        values = {name: plan.given.get(name)}
        if name in DISPLAY_SETTINGS:
            session.show(**values)
        elif plan.varied:
            work = session.race(name, plan.given[name])
            self._player.change_slowly("Setting up the race", work, restarts=True)
        elif name == "standardize":
            self._set_standardize(bool(values[name]))
        else:
            if name in OPTIMIZER_SETTINGS and name not in vars(session.recipe.tuning):
                values["optimizer"] = plan.given["optimizer"]
            # Nothing out where a run has diverged to is worth going on from.
            is_lost = session.ending.status is Status.DIVERGED and setting.group != "Stopping"
            if setting.restarts or is_lost or (session.is_race and name != "lr"):
                self._player.restart(lambda one: one.restart(**values))
            else:
                session.tune(**values)

    @property
    def _is_standardizing(self) -> bool:
        change = self._player.slow_change
        return change is not None and change.title == _STANDARDIZING

    def _set_standardize(self, is_wanted: bool) -> None:
        if is_wanted != self._session.recipe.standardize:
            work = self._session.toggle_standardize()
            self._player.change_slowly(_STANDARDIZING, work, restarts=True)
        elif self._is_standardizing:
            self._player.slow_change = None
