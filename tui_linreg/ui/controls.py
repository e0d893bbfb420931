"""What each key does."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from ..charts.framing import framing
from ..charts.view import COST_SCALES, SURFACE_VIEWS
from ..dials import next_rate, next_tolerance, telling_rates
from ..formatting import brief
from ..pacing import next_speed
from ..session import Session
from ..settings import STOP_RULES, line, positive, step_number
from .files import Files
from .keys import PANES
from .player import Player
from .theme import DARK, LIGHT

if TYPE_CHECKING:
    from .app import LinregApp

Item = TypeVar("Item")


class Controls:
    def __init__(self, app: "LinregApp", player: Player) -> None:
        self.app: LinregApp = app
        self.files: Files = app.files
        self.player: Player = player
        self.session: Session = player.session
        self.dashboard, self.view = app.dashboard, player.view
        self._rate_before_race = player.session.settings.learning_rate

    def toggle_play(self) -> None:
        if self.player.playing:
            self.player.pause()
        else:
            self.player.play()

    def change_speed(self, faster: bool) -> None:
        self.player.speed = next_speed(self.player.steps_per_second, faster)

    def use_auto_speed(self) -> None:
        self.player.speed = None

    def scroll(self, rows: int = 0, pages: int = 0) -> None:
        """Move through the steps or, while the worked step is maximized, through its points."""
        if self.dashboard.zoom == "worked":
            self.dashboard.worked.scroll_rows(rows + pages * self.dashboard.worked.page)
        else:
            self.player.select(self.session.step + rows + pages * self.dashboard.steps.page)

    def change_rate(self, up: bool) -> None:
        self.session.tune(learning_rate=next_rate(self.session.settings.learning_rate, up))

    def use_best_rate(self) -> None:
        best = self.session.run.problem.curvature.best_rate
        if self.session.ending.status == "diverged":  # nothing out there is worth keeping
            self.player.restart(lambda session: session.race((), learning_rate=best))
        else:
            self.session.tune(learning_rate=best)

    def toggle_race(self) -> None:
        if self.session.racers:
            self.player.restart(lambda s: s.race((), learning_rate=self._rate_before_race))
        else:
            self._rate_before_race = self.session.settings.learning_rate
            self.player.restart(lambda session: session.race(telling_rates(session.run)))

    def change_tolerance(self, up: bool) -> None:
        self.session.tune(tolerance=next_tolerance(self.session.run, self.session.settings, up))

    def cycle_stop_rule(self) -> None:
        self.session.tune(stop=_next(STOP_RULES, self.session.settings.stop))

    def toggle_standardize(self) -> None:
        self.player.restart(Session.toggle_standardize)

    async def ask_rate(self) -> None:
        limit = brief(self.session.run.problem.curvature.max_stable_rate)
        await self._ask(
            "Learning rate α",
            f"The descent is stable below {limit}.",
            brief(self.session.settings.learning_rate, 12),
            lambda text: self.session.tune(learning_rate=positive(text, "α")),
        )

    async def ask_tolerance(self) -> None:
        settings, lowest = self.session.settings, self.session.run.problem.bowl.lowest_cost
        floor = f" It cannot go below {brief(lowest, 9)}." if settings.stop == "mse" else ""

        def apply(text: str) -> None:
            unset = text.lower() in ("", "none")
            self.session.tune(tolerance=None if unset else positive(text, "The tolerance"))

        await self._ask(
            "Tolerance",
            f"Stop when {settings.bounded} is below this.{floor} Empty runs to the minimum.",
            "" if settings.tolerance is None else brief(settings.tolerance, 15),
            apply,
        )

    async def ask_step(self) -> None:
        await self._ask(
            "Go to step",
            f"The run has reached step {self.session.run.last_step:,}.",
            str(self.session.step),
            lambda text: self.player.go_to(step_number(text.replace(",", ""), "The step", least=0)),
        )

    async def ask_start(self) -> None:
        await self._ask(
            "Start from m,b",
            "A slope and an intercept in the data's units. Or click on the cost surface.",
            ",".join(brief(value, 12) for value in self.session.settings.start),
            lambda text: self.player.restart(lambda s: s.restart(start=line(text, "The start"))),
        )

    def maximize(self, pane: str | None) -> None:
        self.dashboard.zoom = None if pane == self.dashboard.zoom else pane
        self.dashboard.arrange_panes()

    def maximize_next(self) -> None:
        self.maximize(_next([None, *PANES], self.dashboard.zoom))

    def cycle_cost_scale(self) -> None:
        self.view.cost_scale = _next(COST_SCALES, self.view.cost_scale)

    def toggle_residuals(self) -> None:
        self.view.residuals = not self.view.residuals

    def cycle_surface_view(self) -> None:
        self.view.surface = _next(SURFACE_VIEWS, framing(self.session, self.view).name)

    def toggle_plain(self) -> None:
        self.view.plain = not self.view.plain

    def toggle_theme(self) -> None:
        self.app.theme = LIGHT.name if self.app.current_theme.dark else DARK.name

    async def show_help(self) -> None:
        from .help import Help

        await self.app.push_screen(Help())

    async def _ask(self, title: str, hint: str, value: str, apply: Callable[[str], object]) -> None:
        from .dialogs import Prompt

        await self.app.push_screen(Prompt(title, hint, value, apply))


def _next(cycle: Sequence[Item], current: Item) -> Item:
    return cycle[(cycle.index(current) + 1) % len(cycle)]
