"""Asking for a value or a choice. Dialogs are imported on first use, to keep the launch quick."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from textual.app import App

from ..engine.recipe import RUN_SETTINGS
from ..errors import InputError
from ..formatting import brief
from ..reading import READING_SETTINGS
from ..settings import Setting, finite, pair, whole
from .dashboard import Dashboard
from .keys import GROUPS, Act, Action, do
from .player import Player
from .tuning import Tuning


class MenuItem(NamedTuple):
    text: str
    action: Action


class Prompts:
    def __init__(
        self, app: App[None], dashboard: Dashboard, player: Player, tuning: Tuning, act: Act
    ) -> None:
        self._app = app
        self._dashboard = dashboard
        self._player = player
        self._session = player.session
        self._tuning = tuning
        self._act = act

    async def ask(self, name: str) -> None:
        """For the value of any setting."""
        if name in RUN_SETTINGS:
            self._session.refuse_if_recorded()
        tuning = self._tuning
        setting = tuning.settings[name]
        title = setting.label[0].upper() + setting.label[1:]
        hint = tuning.hint_for(name)
        if setting.choices:
            choices, value = tuning.choices_of(name), tuning.value_of(name)
            current = choices.index(value) if value in choices else 0
            await self._menu(title, hint, self._items_for(setting), current)
        else:
            text = tuning.text_of(name).removesuffix("none")
            await self._prompt(title, hint, text, lambda typed: tuning.set(name, typed))

    async def ask_step(self) -> None:
        def go(typed: str) -> None:
            self._player.go_to(whole(0)(typed, "The step"))

        hint = f"The run has reached step {self._session.run.last_step:,}."
        await self._prompt("Go to step", hint, str(self._session.step), go)

    async def ask_point(self) -> None:
        def add(typed: str) -> None:
            x, y = pair(finite, "an x and a y, such as 2,5")(typed, "The point")
            self._player.edit(lambda editor: editor.add(x, y))

        bowl = self._session.data.bowl
        middle = f"{brief(bowl.mean_x)},{brief(bowl.mean_y)}"
        await self._prompt("Add a point", "Its x and y. Or click on the fit.", middle, add)

    async def ask_what_to_save(self) -> None:
        items = [MenuItem(key.description, key.action) for key in GROUPS["Save"]]
        hint = "It goes in the current folder, under a name that is not yet taken."
        await self._menu("Save", hint, items)

    async def ask_lesson_texts(self) -> None:
        """For a title and then a question, with which the run is saved as a lesson."""
        from ..output.lesson_file import usual_texts
        from .dialogs import Prompt

        usual = usual_texts(self._session, self._player.guide)

        async def ask_question(title: str | None) -> None:
            if title is not None:
                hint = "What should the learner predict before the run plays?"
                prompt = Prompt("The lesson's question", hint, usual.question, _needs_words)
                await self._app.push_screen(prompt, partial(save, title))

        async def save(title: str, question: str | None) -> None:
            if question is not None:
                await self._act(do("exports.lesson", usual.reworded(title, question)))

        hint = "A good title does not give the answer away."
        prompt = Prompt("The lesson's title", hint, usual.title, _needs_words)
        await self._app.push_screen(prompt, ask_question)

    async def ask_settings(self) -> None:
        from .sheet import SettingsSheet

        sheet = SettingsSheet(self._tuning, self._player, self._act, self._dashboard.shown)
        await self._app.push_screen(sheet)

    def ask_command(self) -> None:
        self._app.action_command_palette()

    async def show_help(self) -> None:
        from .help import Help

        await self._app.push_screen(Help(self._session.display.names))

    def _items_for(self, setting: Setting) -> list[MenuItem]:
        items = []
        for value in self._tuning.choices_of(setting.name):
            is_left_to_the_reader = value is None and setting.name in READING_SETTINGS
            text = "automatic" if is_left_to_the_reader else setting.text(value)
            items.append(MenuItem(text, do("set", setting.name, value)))
        if setting.races:
            items.append(MenuItem("race them all", do("set", setting.name, setting.choices)))
        return items

    async def _prompt(self, title: str, hint: str, text: str, apply: Callable[[str], None]) -> None:
        from .dialogs import Prompt

        await self._app.push_screen(
            Prompt(title, hint, text, apply), lambda _: self._player.acted()
        )

    async def _menu(self, title: str, hint: str, items: list[MenuItem], current: int = 0) -> None:
        from .dialogs import Menu

        async def act_on(number: int | None) -> None:
            if number is not None:
                await self._act(items[number].action)

        menu = Menu(title, hint, [item.text for item in items], current=current)
        await self._app.push_screen(menu, act_on)


def _needs_words(text: str) -> None:
    if not text:
        raise InputError("Type a few words.")
