"""The settings sheet: every setting, what it does, and the command that reproduces the run."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.events import Click
from textual.signal import Signal
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from ..charts.terminal.picture import shortened
from ..formatting import printable
from ..settings import Setting
from .dialogs import Dialog
from .keys import Act, action_for, do
from .notices import progress_of
from .player import Player
from .tuning import Tuning

_LABEL_WIDTH = 22
_VALUE_WIDTH = 15


class SettingsSheet(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("comma", "cancel"),
        Binding("c,C", "copy"),
        Binding("right,space", "cycle(1)", priority=True),
        Binding("left", "cycle(-1)", priority=True),
    ]
    KEY_HINT = "Enter or a click changes · ←→ choices · c copies the command · Esc closes"

    def __init__(self, tuning: Tuning, player: Player, act: Act, changed: Signal[None]) -> None:
        self._tuning = tuning
        self._player = player
        self._act = act
        self._changed = changed
        self._list = OptionList(*self._options(), compact=True)
        self._list.highlighted = 1  # past the first group's heading
        self._hint = Static(markup=False, id="hint")
        self._command = Static(self._last_line(), markup=False, id="command")
        super().__init__("Settings", self._list, self._hint, self._command)

    def on_mount(self) -> None:
        self._changed.subscribe(self, lambda _: self._catch_up())

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        setting = self._tuning.settings[str(event.option_id)]
        text = f"{setting.flag}: {setting.help}."
        if setting.restarts:
            text += " It restarts the run."
        if setting.races:
            text += " A list races."
        self._hint.update(text)

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        await self._act(action_for(self._tuning.settings[str(event.option_id)]))

    def on_click(self, event: Click) -> None:
        if event.widget is self._command:
            self.action_copy()

    async def action_cycle(self, by: int) -> None:
        option = self._list.highlighted_option
        setting = self._tuning.settings[str(option.id)] if option else None
        if setting and (setting.is_switch or setting.choices):
            await self._act(do("cycle", setting.name, by))

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._tuning.command())
        self._hint.update("The command was sent to the clipboard, if this terminal allows that.")

    def _options(self) -> list[Option]:
        groups: dict[str, list[Setting]] = {}
        for setting in self._tuning.settings.values():
            groups.setdefault(setting.group, []).append(setting)
        options = []
        for heading, settings in groups.items():
            options.append(Option(Content.styled(heading, "bold $primary"), disabled=True))
            options += [Option(self._row(setting), id=setting.name) for setting in settings]
        return options

    def _catch_up(self) -> None:
        for setting in self._tuning.settings.values():
            row = self._row(setting)
            if row != self._list.get_option(setting.name).prompt:
                self._list.replace_option_prompt(setting.name, row)
        last_line = self._last_line()
        if last_line != self._command.content:
            self._command.update(last_line)

    def _last_line(self) -> str:
        change = self._player.slow_change
        return progress_of(change) if change else self._tuning.command()

    def _row(self, setting: Setting) -> Content:
        value = printable(self._tuning.text_of(setting.name))
        if not any(letter.isdigit() for letter in value):  # a number that is cut would mislead
            value = shortened(value, _VALUE_WIDTH - 1)
        return Content.assemble(
            f" {setting.label:<{_LABEL_WIDTH}}",
            (f"{value} ".ljust(_VALUE_WIDTH), "$accent"),
            (setting.help, "dim"),
        )
