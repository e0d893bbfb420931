"""What each key and click does."""

from inspect import isawaitable
from operator import attrgetter
from typing import Any

from textual.app import App

from ..charts.axis import round_up
from ..engine.dataset import Range
from ..engine.recipe import RUN_SETTINGS
from ..errors import InputError
from ..formatting import brief
from ..progress import Work
from ..session.loading import Request
from ..session.nudges import next_rate, next_tolerance, rates_to_race
from ..session.pacing import next_speed
from ..settings import finite, pair, whole
from .dashboard import Dashboard
from .exports import Exports
from .files import Files
from .keys import GROUPS, Mode
from .player import Player
from .saves import Saves
from .theme import DARK, LIGHT
from .tuning import Tuning

_NUDGES = 60  # presses of an arrow key that cross the data, at most


class Controls:
    def __init__(
        self,
        app: App[None],
        dashboard: Dashboard,
        files: Files,
        saves: Saves,
        player: Player,
        request: Request,
    ) -> None:
        self.app, self.dashboard, self.files, self.player = app, dashboard, files, player
        self.session, self.editor = player.session, player.editor
        self.tuning = Tuning(player, request, files.open)
        self.exports = Exports(app, player, saves)
        self.set, self.cycle = self.tuning.set, self.tuning.cycle
        self._rate_before_race = player.session.recipe.lr

    async def act(self, call: tuple[Any, ...]) -> None:
        path, *arguments = call
        try:
            if path.startswith("editor."):
                self.player.edit(lambda _: attrgetter(path)(self)(*arguments))
            elif isawaitable(result := attrgetter(path)(self)(*arguments)):
                await result
        except InputError as error:
            self.app.notify(str(error), severity="error", markup=False)
        self._acted()

    def toggle_play(self) -> None:
        if self.player.playing:
            self.player.pause()
        else:
            self.player.play()

    def step_back(self) -> None:
        self.player.select(self.session.step - 1)

    def change_speed(self, faster: bool) -> None:
        self.session.show(speed=next_speed(self.player.steps_per_second, faster))

    def scroll(self, rows: int, pages: int) -> None:
        """Move through the steps or, while the worked step is maximized, through its points."""
        if self.session.display.pane == "worked":
            self.dashboard.worked.scroll_rows(rows + pages * self.dashboard.worked.page)
        else:
            self.player.select(self.session.step + rows + pages * self.dashboard.steps.page)

    def change_rate(self, up: bool) -> None:
        self.session.tune(lr=next_rate(self.session.recipe.lr, up))

    def use_best_rate(self) -> None:
        def work() -> Work[None]:
            self.set("lr", (yield from self.session.recommended_rate()))

        self.player.change_slowly("Finding the recommended α", work(), restarts=False)

    def follow_advice(self) -> None:
        self.player.restart(lambda session: session.follow_advice())

    def toggle_race(self) -> None:
        if self.session.is_race:
            values = {"lr": self._rate_before_race} if self.session.varied == "lr" else {}
            self.player.restart(lambda session: session.start_alone(**values))
        else:
            self._rate_before_race = self.session.recipe.lr
            self.set("lr", rates_to_race(self.session.phase))

    def change_tolerance(self, up: bool) -> None:
        self.session.tune(tol=next_tolerance(self.session.phase, up))

    def maximize(self, pane: str) -> None:
        self.session.show(pane=None if pane == self.session.display.pane else pane)

    def back(self) -> None:
        if self.player.slow_change:
            self.player.slow_change = None
            return
        if self.player.mode is Mode.WATCH:
            self.session.show(pane=None)
        self.player.mode, self.session.chosen_point = Mode.WATCH, None

    def toggle_theme(self) -> None:
        self.app.theme = LIGHT.name if self.app.current_theme.dark else DARK.name

    def toggle_mode(self, mode: Mode) -> None:
        was, self.player.mode, self.session.chosen_point = self.player.mode, Mode.WATCH, None
        if mode is was:
            return
        if mode is Mode.POINTS:
            self.editor.choose_next(1)
        else:
            self.nudge_line(0, 0)
        self.player.mode = mode
        if self.session.display.pane != "fit":
            self.session.show(pane=None)

    def nudge_line(self, turn: int, lift: int) -> None:
        data, at = self.session.data, self.session.current.at
        rise = _nudge(data.y_range)
        tilt = round_up(rise / max(map(abs, data.x_range)))
        # Far from x = 0 that turn would not show, so the line turns about the data instead.
        is_far = max(map(abs, data.x_range)) > 4 * (data.x_range[1] - data.x_range[0])
        tilt = round_up(rise / (data.x_range[1] - data.x_range[0])) if is_far else tilt
        shift = lift * rise - turn * tilt * data.bowl.mean_x * is_far
        self.player.fit_by_hand(_tidy(at.slope + turn * tilt), _tidy(at.intercept + shift))

    def nudge_point(self, across: int, up: int) -> None:
        if point := self.editor.point:
            data = self.session.data.edited(())
            x, y = point[0] + across * _nudge(data.x_range), point[1] + up * _nudge(data.y_range)
            self.player.edit(lambda editor: editor.move(_tidy(x), _tidy(y)))

    def choose_point(self, number: int | None) -> None:
        self.session.chosen_point = number

    def add_point(self, x: float, y: float) -> None:
        self.player.edit(lambda editor: editor.add(*self._rounded(x, y)))

    def move_point(self, number: int, x: float, y: float, is_new_action: bool) -> None:
        self.choose_point(number)
        self.player.edit(lambda editor: editor.move(*self._rounded(x, y), is_new_action))

    def delete_point(self, number: int | None) -> None:
        self.editor.check_size()
        self.choose_point(number)
        self.player.edit(lambda editor: editor.delete())

    async def ask(self, name: str) -> None:
        if name in RUN_SETTINGS:
            self.session.refuse_if_recorded()
        tuning, setting = self.tuning, self.tuning.settings[name]
        title = setting.label[0].upper() + setting.label[1:]
        if not setting.choices:
            text = tuning.text_of(name).removesuffix("none")
            await self._prompt(title, tuning.hint_for(name), text, lambda new: self.set(name, new))
            return
        values = tuning.choices_of(name) + [list(setting.choices)] * setting.races
        texts = [
            "race them all" if isinstance(v, list) else setting.text(v).strip("\0") for v in values
        ]
        current = values.index(tuning.value_of(name)) if tuning.value_of(name) in values else 0
        calls = [("set", name, value) for value in values]
        await self._menu(
            title, tuning.hint_for(name), [t or "automatic" for t in texts], calls, current
        )

    async def ask_step(self) -> None:
        await self._prompt(
            "Go to step",
            f"The run has reached step {self.session.run.last_step:,}.",
            str(self.session.step),
            lambda text: self.player.go_to(whole(0)(text, "The step")),
        )

    async def ask_point(self) -> None:
        check, bowl = pair(finite, "an x and a y, such as 2,5"), self.session.data.bowl
        await self._prompt(
            "Add a point",
            "Its x and y. Or click on the fit.",
            f"{brief(bowl.mean_x)},{brief(bowl.mean_y)}",
            lambda text: self.player.edit(lambda editor: editor.add(*check(text, "The point"))),
        )

    async def ask_what_to_save(self) -> None:
        keys = GROUPS["Save"]
        hint = "It goes in the current folder, under a name that is not yet taken."
        await self._menu(
            "Save", hint, [key.description for key in keys], [key.call for key in keys]
        )

    async def show_settings(self) -> None:
        from .sheet import SettingsSheet

        await self.app.push_screen(SettingsSheet(self.tuning, self.player, self.act))

    async def show_help(self) -> None:
        from .help import Help

        await self.app.push_screen(Help(self.session.display.names))

    def _acted(self) -> None:
        self.player.acted()
        self.dashboard.show_soon()

    def _rounded(self, x: float, y: float) -> tuple[float, float]:
        """To the digits that a mouse can mean."""
        data = self.session.data
        steps = _nudge(data.x_range, (1, 10)) / 100, _nudge(data.y_range, (1, 10)) / 100
        return _tidy(round(x / steps[0]) * steps[0]), _tidy(round(y / steps[1]) * steps[1])

    async def _prompt(self, title: str, hint: str, value: str, apply: Any) -> None:
        from .dialogs import Prompt

        await self.app.push_screen(Prompt(title, hint, value, apply), lambda _: self._acted())

    async def _menu(
        self, title: str, hint: str, items: list[str], calls: list[Any], current: int = 0
    ) -> None:
        from .dialogs import Menu

        async def chosen(number: int | None) -> None:
            if number is not None:
                await self.act(calls[number])
                if refresh := getattr(self.app.screen, "on_screen_resume", None):
                    refresh()

        await self.app.push_screen(Menu(title, hint, items, current=current), chosen)


def _nudge(limits: Range, steps: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    return round_up(((limits[1] - limits[0]) or abs(limits[0]) or 1) / _NUDGES, steps)


def _tidy(value: float) -> float:
    """Without the speck that adding round numbers leaves."""
    return float(brief(value, 15))
