"""The Textual app, which only composes the parts and hands work to them."""

import os
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.screen import Screen

from ..engine.dataset import Dataset
from ..errors import InputError
from ..session.course import Course
from ..session.guide import Guide
from ..session.lessons import bundled_lessons
from ..session.loading import Request
from ..session.session import Session
from .backlog import AppWithBacklog
from .controls import Controls
from .dashboard import Dashboard
from .files import Files
from .jobs import Job, in_background
from .keys import Action
from .leaving import Leaving
from .notices import WithoutControlCodes, show_error
from .player import Player
from .saves import Saves
from .theme import DARK, LIGHT
from .watcher import Watcher

if TYPE_CHECKING:
    from textual.command import Provider


_VIEWERS_OWN = ("speed", "plain")  # settings that outlast a change of data
_WITHOUT_CONTROL_CODES = WithoutControlCodes()


def _palette_commands() -> type["Provider"]:
    from .palette import Commands

    return Commands


class LinregApp(AppWithBacklog):
    TITLE = "tui-linreg"
    CSS_PATH = "app.tcss"
    COMMANDS: ClassVar = {_palette_commands}
    ALLOW_SELECT = False  # Textual crashes if a selection begins on a dialog that is closing
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
    ]

    def __init__(
        self,
        request: Request,
        job: Job[Session],
        course: Course | None = None,
        paused: bool = False,
        wants_history: bool = False,
    ) -> None:
        """`job` is already loading `request`."""
        super().__init__()
        for theme in (DARK, LIGHT):
            self.register_theme(theme)
        self.theme = DARK.name
        self._first_request = request
        self._first_job = job
        self._starts_paused = paused
        self.controls: Controls | None = None  # until the first data has loaded
        self.inputs: list[os.stat_result] = []  # every file read, which no output may replace
        self.failure: InputError | None = None
        self.saves = Saves()
        self.leaving = Leaving(self, wants_history)
        self.files = Files(self, request, course, self._offer, self._report)
        self.dashboard = Dashboard(self.act)
        self.watcher = Watcher(self, self.dashboard)

    @property
    def session(self) -> Session | None:
        return self.controls.session if self.controls else None

    @property
    def unsaved_points(self) -> Dataset | None:
        return self.controls.player.editor.unsaved if self.controls else None

    def get_default_screen(self) -> Screen[None]:
        return self.dashboard

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), _WITHOUT_CONTROL_CODES]

    def on_mount(self) -> None:
        future = self._first_job.future
        if future.done() and future.exception() is None:
            self._begin(self._first_request, future.result())
        else:
            self.files.await_loading(self._first_request, self._first_job)
        del self._first_request, self._first_job  # they would keep the first data alive

    async def act(self, action: Action) -> None:
        if self.controls:
            await self.controls.act(action)

    async def action_quit(self) -> None:
        """Leave with no question. `launch` then saves any edited points."""
        if self.controls:
            self.controls.exports.take_wanted_screen()
        self.exit()

    async def action_ask_and_quit(self) -> None:
        if self.unsaved_points is None or self.leaving.is_asking:
            await self.action_quit()
        else:
            in_background(self, self._quit_if_allowed)

    async def _quit_if_allowed(self) -> None:
        assert self.controls
        controls = self.controls
        if self.leaving.is_asking or await self.leaving.may_quit(controls.player, controls.exports):
            await self.action_quit()

    async def _offer(self, request: Request, session: Session) -> bool:
        """Every change of data comes through here, so none can lose work unasked."""
        title = f"“{request.lesson.title}”" if request.lesson else session.data.origin.name
        old = self.controls
        if old and not await self.leaving.may_open(old.player, old.exports, title):
            return False
        self._begin(request, session)
        return True

    def _begin(self, request: Request, session: Session) -> None:
        if self.controls:
            _carry_viewers_settings(self.controls.player, request, session)
        self._play(request, session)
        self.watcher.follow(request.program, show=partial(self._play, request))

    def _play(self, request: Request, session: Session) -> None:
        paused = self._starts_paused or request.lesson is not None or session.comparison is not None
        if session.program and session.program.verdict != "right":
            paused = True
        if session.program and session.program.solves_exercise:
            self.files.logbook.tick(bundled_lessons()["your-own"])
        guide = None
        if request.lesson and not session.comparison:
            attempt = self.files.logbook.attempt_at(request.lesson)
            guide = Guide(attempt, request.stage, session, request.is_altered)
        player = Player(session, self.dashboard, paused, guide)
        self.inputs += request.inputs()
        self.controls = Controls(
            self, self.dashboard, self.files, self.saves, self.watcher, player, request
        )
        self.controls.answering.begin()
        self.dashboard.attach(player)
        while self.screen is not self.dashboard:  # such as the old session's settings sheet
            self.pop_screen()
        self.run_worker(player.run(), group="player", exclusive=True)

    def _report(self, error: InputError | None) -> None:
        """A failure leaves the run as it was. With no run to go back to, it ends the app."""
        if self.controls is None:
            self.failure = error
            self.exit()
        elif error:
            show_error(self, error)


def _carry_viewers_settings(old: Player, request: Request, session: Session) -> None:
    """Unless a lesson, the old or the new, is what sets them."""
    stages = [old.guide.stage] if old.guide else []
    if request.lesson:
        stages.append(request.lesson.stages[request.stage])
    for name in _VIEWERS_OWN:
        if not any(name in stage.setup.options for stage in stages):
            session.show(**{name: getattr(old.session.display, name)})
