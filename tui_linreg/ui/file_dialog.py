"""The dialog that opens a file: a field for its path, above the files that it could mean."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.suggester import Suggester
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from ..session.loading import expand_home
from .dialogs import Prompt

# Any file can be typed, but only these are listed before a letter is.
_USUAL_ENDINGS = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xlsb", ".xls", ".ods", ".toml")
_MOST_LISTED = 200


class Entry(NamedTuple):
    name: str  # a folder's ends in a slash
    path: str

    @property
    def is_folder(self) -> bool:
        return self.name.endswith(os.sep)


def entries_for(typed: str) -> list[Entry]:
    """What is in the folder that was typed and starts as the rest does. Files come first."""
    start = os.path.basename(typed)  # noqa: PTH119  (Path would drop a closing slash)
    folder = typed.removesuffix(start)
    try:
        with os.scandir(Path(expand_home(folder))) as found:
            names = [item.name + os.sep if item.is_dir() else item.name for item in found]
    except (OSError, ValueError):
        return []
    entries = [Entry(name, folder + name) for name in names if _is_listed(name, start)]
    entries.sort(key=lambda entry: (entry.is_folder, entry.name.casefold()))
    entries = entries[:_MOST_LISTED]
    if not start:  # a way up, so that the list is never empty
        parent = os.pardir + os.sep
        entries.append(Entry(parent, folder + parent))
    return entries


def _is_listed(name: str, start: str) -> bool:
    if not name.isprintable():
        return False
    if start:
        return name.casefold().startswith(start.casefold())
    return not name.startswith(".") and name.casefold().endswith((*_USUAL_ENDINGS, os.sep))


class PathSuggester(Suggester):
    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)

    async def get_suggestion(self, value: str) -> str | None:
        if value.endswith(("/", os.sep)):
            return None
        paths = (entry.path for entry in entries_for(value) if entry.path.startswith(value))
        return next(paths, None)


class FileDialog(Prompt):
    """Enter takes what was typed, unless the arrows have chosen from the list."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", priority=True),
        Binding("up", "move(-1)", priority=True),
    ]
    KEY_HINT = "↑↓ choose · → completes · Enter opens · Esc cancels"

    def __init__(self, hint: str, check: Callable[[str], object]) -> None:
        self._entries: list[Entry] = []
        self._list = OptionList(compact=True)
        self._list.can_focus = False  # so that typing always goes to the field
        super().__init__("Open", hint, "", check, PathSuggester(), self._list)

    def on_mount(self) -> None:
        self._show_entries("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._show_entries(event.value)

    def action_move(self, by: int) -> None:
        if by > 0:
            self._list.action_cursor_down()
        else:
            self._list.action_cursor_up()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self._list.highlighted is not None:
            event.prevent_default()  # or Prompt would take the typed text too
            self._choose(self._entries[self._list.highlighted])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choose(self._entries[event.option_index])

    def _choose(self, entry: Entry) -> None:
        if entry.is_folder:
            field = self.query_one(Input)
            field.value = entry.path
            field.cursor_position = len(entry.path)
        else:
            self.close(entry.path)

    def _show_entries(self, typed: str) -> None:
        self._entries = entries_for(typed)
        self._list.clear_options()
        self._list.add_options(Option(Content(entry.name)) for entry in self._entries)
