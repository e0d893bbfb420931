"""The Textual app, which only composes the parts and hands work to them."""

import os
from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from ..charts.view import View
from ..errors import InputError
from ..loading import Request
from ..pacing import Speed
from ..session import Session
from .controls import Controls
from .dashboard import Dashboard
from .files import Files
from .jobs import Job
from .keys import KEYS
from .player import Player
from .theme import DARK, LIGHT


class LinregApp(App[None]):
    TITLE = "tui-linreg"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
    ]

    def __init__(
        self,
        request: Request,
        job: Job[Session],
        paused: bool = False,
        speed: Speed = None,
        plain: bool = False,
    ) -> None:
        super().__init__()
        for theme in (DARK, LIGHT):
            self.register_theme(theme)
        self.theme = DARK.name
        self.request, self._first_job = request, job
        self._paused, self._speed, self._plain = paused, speed, plain
        self.player: Player | None = None
        self.inputs: list[os.stat_result] = []  # every file read, which no output may replace
        self.failure: InputError | None = None
        self.files, self.dashboard = Files(self), Dashboard()

    @property
    def session(self) -> Session | None:
        return self.player.session if self.player else None

    def get_default_screen(self) -> Screen[None]:
        return self.dashboard

    def on_mount(self) -> None:
        future = self._first_job.future
        if future.done() and future.exception() is None:
            self.begin(self.request, future.result())
        else:
            self.files.open(self.request, self._first_job)
        del self._first_job  # it would keep the first data alive

    def begin(self, request: Request, session: Session) -> None:
        speed, plain = (
            (self.player.speed, self.player.view.plain)
            if self.player
            else (self._speed, self._plain)
        )
        paused = self._paused or request.lesson is not None
        self.request, self.player = (
            request,
            Player(session, View(plain), speed, paused, request.lesson),
        )
        self.inputs += request.identity()
        self.dashboard.attach(Controls(self, self.player))
        self.run_worker(self.player.run(self.dashboard), group="player", exclusive=True)

    def report(self, error: InputError) -> None:
        """A failure leaves the run as it was. With no run to go back to, it ends the app."""
        if self.player is None:
            self.failure = error
            self.exit()
        else:
            self.notify(str(error), severity="error", timeout=10, markup=False)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if screen is self.dashboard:
            for index, key in enumerate(KEYS):
                press = partial(self.dashboard.action_press, index)
                yield SystemCommand(key.description, f"Key: {key.label}", press)
        yield SystemCommand("Theme", "Choose from all the themes", self.action_change_theme)
