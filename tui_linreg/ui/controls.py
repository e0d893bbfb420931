"""What each key and click does. An action's path starts from a Controls."""

from inspect import isawaitable
from operator import attrgetter
from typing import Any

from textual.app import App

from ..errors import InputError
from ..progress import Work
from ..session.display import PROGRAM_PANES
from ..session.loading import Request
from ..session.nudges import next_rate, next_tolerance, rates_to_race
from ..session.pacing import next_speed
from ..session.program import NO_DESCENT
from ..session.session import Session
from .answering import Answering
from .dashboard import Dashboard
from .exports import Exports
from .files import Files
from .hands import Hands
from .keys import Action, do, label_of
from .notices import show_error
from .player import Player
from .prompts import Prompts
from .saves import Saves
from .theme import DARK, LIGHT
from .tuning import Tuning
from .watcher import Watcher

# How the actions begin that make sense while a watched program has no descent to show.
_NEED_NO_RUN = (
    *("quit", "back", "scroll", "turn_page", "toggle_theme"),
    *("files.", "watcher.", "exports.screen", "prompts.show_help"),
)


class Controls:
    """Each session gets its own."""

    def __init__(
        self,
        app: App[None],
        dashboard: Dashboard,
        files: Files,
        saves: Saves,
        watcher: Watcher,
        player: Player,
        request: Request,
    ) -> None:
        self._app = app
        self._dashboard = dashboard
        self._rate_before_race = player.session.recipe.lr
        self.player = player
        self.session = player.session
        self.files = files
        self.watcher = watcher
        self.tuning = Tuning(player, request, reopen=files.open)
        self.hands = Hands(player)
        self.answering = Answering(app, player, files, saves)
        self.exports = Exports(app, player, saves)
        self.prompts = Prompts(app, dashboard, player, self.tuning, self.act)

    async def act(self, action: Action) -> None:
        method = attrgetter(action.path)(self)
        try:
            if not (self.session.has_a_run or _needs_no_run(action)):
                raise InputError(NO_DESCENT)
            result = method(*action.arguments)
            if isawaitable(result):
                await result
        except InputError as error:
            show_error(self._app, error)
        self.player.acted()

    async def quit(self) -> None:
        await self._app.run_action("ask_and_quit")

    # Playing and rewinding

    def toggle_play(self) -> None:
        if self.player.playing:
            self.player.pause()
        else:
            self.player.play()

    def step_back(self) -> None:
        self.player.select(self.session.step - 1)

    def change_speed(self, faster: bool) -> None:
        self.session.show(speed=next_speed(self.player.steps_per_second, faster))

    def scroll(self, rows: int) -> None:
        """Move through the steps or, while a pane of other rows is maximized, through those."""
        if pane := self._dashboard.scrolled_by_keys:
            pane.scroll_rows(rows)
        else:
            self.player.select(self.session.step + rows)

    def turn_page(self, pages: int) -> None:
        table = self._dashboard.scrolled_by_keys or self._dashboard.steps
        self.scroll(pages * table.page)

    # Changing the run

    def set(self, name: str, value: Any) -> None:
        self.tuning.set(name, value)

    def cycle(self, name: str, by: int = 1) -> None:
        self.tuning.cycle(name, by)

    def change_rate(self, up: bool) -> None:
        self.session.tune(lr=next_rate(self.session.recipe.lr, up))

    def change_tolerance(self, up: bool) -> None:
        self.session.tune(tol=next_tolerance(self.session.phase, up))

    def use_best_rate(self) -> None:
        def work() -> Work[None]:
            rate = yield from self.session.recommended_rate()
            self.set("lr", rate)

        self.player.change_slowly("Finding the recommended α", work(), restarts=False)

    def follow_advice(self) -> None:
        self.player.restart(Session.follow_advice)

    def toggle_race(self) -> None:
        if not self.session.is_race:
            self._rate_before_race = self.session.recipe.lr
            self.set("lr", rates_to_race(self.session.phase))
        elif self.session.varied == "lr":
            self.player.restart(lambda session: session.start_alone(lr=self._rate_before_race))
        else:
            self.player.restart(Session.start_alone)

    def follow_racer(self, number: int) -> None:
        self.session.follow(self.session.runs[number])

    def follow_next_racer(self) -> None:
        runs = self.session.runs
        if len(runs) == 1:
            raise InputError(f"There is no race. {label_of(do('toggle_race'))} starts one.")
        self.follow_racer((runs.index(self.session.run) + 1) % len(runs))

    # The view

    def maximize(self, pane: str) -> None:
        self.session.show(pane=None if pane == self.session.display.pane else pane)

    def back(self) -> None:
        """Leave one thing at a time: long work, a hands-on mode, a maximized pane, a lesson."""
        if self.player.slow_change:
            self.player.slow_change = None
        elif not self.hands.let_go() and not self.answering.step_out():
            self.session.show(pane=None)

    def choose_theme(self) -> None:
        self._app.action_change_theme()

    def toggle_theme(self) -> None:
        self._app.theme = LIGHT.name if self._app.current_theme.dark else DARK.name


def _needs_no_run(action: Action) -> bool:
    if action.path.startswith(_NEED_NO_RUN):
        return True
    return any(argument in ("pane", *PROGRAM_PANES) for argument in action.arguments[:1])
