"""The Textual app, which only composes the parts and hands work to them."""

import os
from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from ..errors import InputError
from ..session.course import Course
from ..session.loading import Request
from ..session.session import Session
from .controls import Controls
from .dashboard import Dashboard
from .files import Files
from .jobs import Job
from .keys import KEYS
from .player import Player
from .theme import DARK, LIGHT

_VIEWERS_OWN = ("speed", "plain")  # settings that outlast a change of data


class LinregApp(App[None]):
    TITLE = "tui-linreg"
    CSS_PATH = "app.tcss"
    ALLOW_SELECT = False  # Textual crashes if a selection begins on a dialog that is closing
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
    ]

    def __init__(
        self, request: Request, job: Job[Session], course: Course | None, paused: bool
    ) -> None:
        super().__init__()
        for theme in (DARK, LIGHT):
            self.register_theme(theme)
        self.theme = DARK.name
        self._first_job, self._paused = job, paused
        self.controls: Controls | None = None
        self.inputs: list[os.stat_result] = []  # every file read, which no output may replace
        self.failure: InputError | None = None
        self.files = Files(self, request, course, self.begin, self.report)
        self.dashboard = Dashboard(self.act)

    @property
    def session(self) -> Session | None:
        return self.controls.session if self.controls else None

    def get_default_screen(self) -> Screen[None]:
        return self.dashboard

    def on_mount(self) -> None:
        future = self._first_job.future
        if future.done() and future.exception() is None:
            self.begin(future.result())
        else:
            self.files.open(self.files.request, self._first_job)
        del self._first_job  # it would keep the first data alive

    def begin(self, session: Session) -> None:
        request, before = self.files.request, self.controls
        if before:
            set_by_lessons = [one.options for one in (before.player.lesson, request.lesson) if one]
            kept = [name for name in _VIEWERS_OWN if not any(name in one for one in set_by_lessons)]
            session.show(**{name: getattr(before.session.display, name) for name in kept})
        paused = self._paused or request.lesson is not None or session.comparison is not None
        player = Player(session, paused, request.lesson)
        self.inputs += request.inputs()
        self.controls = Controls(self, self.dashboard, self.files, player)
        self.dashboard.attach(player)
        if self.screen is not self.dashboard:  # the settings sheet, which was of the old session
            self.pop_screen()
        self.run_worker(player.run(self.dashboard), group="player", exclusive=True)

    async def act(self, call: tuple[Any, ...]) -> None:
        if self.controls:
            await self.controls.act(call)

    def report(self, error: InputError | None) -> None:
        """A failure leaves the run as it was. With no run to go back to, it ends the app."""
        if self.controls is None:
            self.failure = error
            self.exit()
        elif error:
            self.notify(str(error), severity="error", timeout=10, markup=False)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if self.controls and screen is self.dashboard:
            for key in KEYS:
                if key.mode in (None, self.controls.player.mode):
                    hint = f"Key: {key.label}" if key.label else "It has no key"
                    yield SystemCommand(key.description, hint, partial(self.act, key.call))
            for name, setting in self.controls.tuning.settings.items():
                call = "cycle" if setting.is_switch else "ask", name
                yield SystemCommand(
                    f"Set the {setting.label}", setting.help, partial(self.act, call)
                )
        yield SystemCommand("Theme", "Choose from all the themes", self.action_change_theme)
