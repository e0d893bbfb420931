"""The settings sheet: every setting, what it does, and the command that reproduces the run."""

from collections.abc import Awaitable, Callable
from itertools import groupby
from typing import Any, ClassVar, Protocol

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from ..charts.terminal.picture import shortened
from ..formatting import printable
from ..settings import Setting
from .dialogs import Dialog
from .notices import progress_bar
from .player import Player

_LABEL, _VALUE = 22, 15


class Source(Protocol):
    @property
    def settings(self) -> dict[str, Setting]: ...

    def text_of(self, name: str) -> str: ...

    def command(self) -> str: ...


class SettingsSheet(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("comma", "cancel"),
        Binding("c,C", "copy"),
        Binding("right,space", "cycle(1)", priority=True),
        Binding("left", "cycle(-1)", priority=True),
    ]
    KEY_HINT = "Enter or a click changes · ←→ choices · c copies the command · Esc closes"

    def __init__(
        self, source: Source, player: Player, act: Callable[[tuple[Any, ...]], Awaitable[None]]
    ) -> None:
        self._source, self._player, self._act = source, player, act
        order = list(dict.fromkeys(setting.group for setting in source.settings.values()))
        settings = sorted(source.settings.values(), key=lambda one: order.index(one.group))
        options = []
        for group, members in groupby(settings, lambda one: one.group):
            options.append(Option(Content.styled(group, "bold $primary"), disabled=True))
            options += [Option(self._row(one), id=one.name) for one in members]
        self._list = OptionList(*options, compact=True)
        self._list.highlighted = 1
        self._hint = Static(markup=False, id="hint")
        self._command = Static(source.command(), markup=False, id="command")
        super().__init__("Settings", self._list, self._hint, self._command)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        setting = self._source.settings[str(event.option_id)]
        remark = " It restarts the run." * setting.restarts + " A list races." * setting.races
        self._hint.update(f"{setting.flag}: {setting.help}.{remark}")

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        name = str(event.option_id)
        await self._do("cycle" if self._source.settings[name].is_switch else "ask", name)

    async def action_cycle(self, by: int) -> None:
        option = self._list.highlighted_option
        setting = self._source.settings[str(option.id)] if option else None
        if setting and (setting.is_switch or setting.choices):
            await self._do("cycle", setting.name, by)

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._source.command())
        self._hint.update("The command was sent to the clipboard, if this terminal allows that.")

    def on_click(self, event: Any) -> None:
        if event.widget is self._command:
            self.action_copy()

    def on_screen_resume(self) -> None:
        for setting in self._source.settings.values():
            if (row := self._row(setting)) != self._list.get_option(setting.name).prompt:
                self._list.replace_option_prompt(setting.name, row)
        if change := self._player.slow_change:
            self._command.update(f"{change.title}… {progress_bar(change.share, 20)}")
            self.set_timer(0.1, self.on_screen_resume)
        else:
            self._command.update(self._source.command())

    async def _do(self, *call: Any) -> None:
        await self._act(call)
        self.on_screen_resume()

    def _row(self, setting: Setting) -> Content:
        value = printable(self._source.text_of(setting.name))
        value = value if any(map(str.isdigit, value)) else shortened(value, _VALUE - 1)
        return Content.assemble(
            f" {setting.label:<{_LABEL}}",
            (f"{value} ".ljust(_VALUE), "$accent"),
            (setting.help, "dim"),
        )
