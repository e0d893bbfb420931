"""Reading and changing any setting by its name, for keys, clicks and the settings sheet alike."""

from collections.abc import Callable
from math import inf
from typing import Any

from ..engine.endings import Status
from ..engine.recipe import OPTIMIZER_SETTINGS, RUN_SETTINGS
from ..formatting import brief
from ..output.command import command_for
from ..reading import READING_SETTINGS, Source
from ..session.display import DISPLAY_SETTINGS, PANES, PROGRAM_PANES
from ..session.loading import Request
from ..session.plan import SETTINGS, Plan
from ..settings import Setting
from .player import Player

_STANDARDIZING = "Standardizing x"


class Tuning:
    def __init__(self, player: Player, request: Request, reopen: Callable[[Request], None]) -> None:
        self._player = player
        self._session = player.session
        self._request = request
        self._reopen = reopen

    @property
    def settings(self) -> dict[str, Setting]:
        is_from_a_file = isinstance(self._request.source, Source)
        return SETTINGS | READING_SETTINGS if is_from_a_file else SETTINGS

    # Reading

    def value_of(self, name: str) -> Any:
        session = self._session
        if name in READING_SETTINGS:
            return getattr(self._request.selection, name)
        if name == session.varied:
            return tuple(run.phase.recipe.value_of(name) for run in session.runs)
        if name == "standardize" and self._is_standardizing:
            return True  # so that a second z undoes the first, as it does once that is done
        if name in RUN_SETTINGS:
            return session.value_of(name)
        if name == "cost_scale":
            return session.cost_scale()
        return getattr(session.display, name)

    def text_of(self, name: str) -> str:
        if name in RUN_SETTINGS and not self._session.knows(name):
            return "not known"
        value = self.value_of(name)
        if name in READING_SETTINGS and value is None:
            return ""
        if name == "start":  # a dragged line has more digits than anyone would type
            return ",".join(brief(part, 12) for part in value)
        if name == "speed" and value == inf:
            return "max"
        return self.settings[name].text(value)

    def choices_of(self, name: str) -> list[Any]:
        setting = self.settings[name]
        if setting.is_switch:
            return [False, True]
        if name == "pane" and self._session.program is None:
            return [None, *(pane for pane in PANES if pane not in PROGRAM_PANES)]
        if name == "pane" and not self._session.has_a_run:
            return [None, *PROGRAM_PANES]
        # On the screen, the automatic scale and view are just one of their choices.
        if setting.default is None and name not in ("cost_scale", "surface"):
            return [None, *setting.choices]
        return list(setting.choices)

    def hint_for(self, name: str) -> str:
        setting = self.settings[name]
        sentences = [f"{setting.help[0].upper()}{setting.help[1:]}."]
        if setting.races:
            sentences.append("A list races.")
        if not self._session.hides_answer:
            sentences.append(self._limit_of(name))
        return " ".join(sentences).strip()

    def command(self) -> str:
        """The one that reproduces the run, with a comment on what it cannot."""
        session = self._session
        if session.phase.is_recorded:
            return "# No command reproduces a recorded run; save a lesson to keep it"
        command = command_for(self._request, session.options())
        if session.data.edits:
            return f"{command}  # save a lesson to keep the edited points"
        if len(session.run.phases) > 1:
            return f"{command}  # save a lesson to keep the changes after step 0"
        return command

    def _limit_of(self, name: str) -> str:
        phase = self._session.phase
        if name == "lr" and phase.stable_limit:
            return f"The descent is stable below {brief(phase.stable_limit)}."
        if name == "tol" and phase.recipe.stop == "mse":
            return f"The cost cannot go below {brief(phase.problem.bowl.lowest_cost, 9)}."
        return ""

    # Changing

    def cycle(self, name: str, by: int = 1) -> None:
        choices, value = self.choices_of(name), self.value_of(name)
        place = choices.index(value) if value in choices else 0
        self.set(name, choices[(place + by) % len(choices)])

    def set(self, name: str, typed: Any) -> None:
        """It raises InputError, and changes nothing, if the value will not do."""
        setting = self.settings[name]
        if typed == "" and setting.default is None:
            typed = None
        if name in READING_SETTINGS:
            self._reopen(self._request.read_with(**{name: setting.parse(typed)}))
            return
        plan = Plan.of({name: typed})
        value = plan.given.get(name)
        if name in DISPLAY_SETTINGS:
            self._session.show(**{name: value})
        elif plan.varied:
            work = self._session.race(name, plan.given[name])
            self._player.change_slowly("Setting up the race", work, restarts=True)
        elif name == "standardize":
            self._set_standardize(bool(value))
        else:
            self._change_run(setting, plan)

    def _change_run(self, setting: Setting, plan: Plan) -> None:
        name = setting.name
        values = {name: plan.given.get(name)}
        if name in OPTIMIZER_SETTINGS and name not in vars(self._session.recipe.tuning):
            values["optimizer"] = plan.given["optimizer"]  # one that has such a setting
        if self._needs_restart(setting):
            self._player.restart(lambda session: session.restart(**values))
        else:
            self._session.tune(**values)

    def _needs_restart(self, setting: Setting) -> bool:
        session = self._session
        if session.ending.status is Status.DIVERGED and setting.group != "Stopping":
            return True  # nowhere that a run has diverged to is worth going on from
        if session.is_race and setting.name != "lr":
            return True  # so that all the racers get it
        return setting.restarts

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
