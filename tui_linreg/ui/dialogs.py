"""Dialogs. They are imported on first use, which keeps their widgets out of the launch."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from ..errors import InputError
from .jobs import Job
from .notices import progress_bar

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    """Dismissed with None if the user cancels."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel", priority=True),
        Binding("q,Q", "app.ask_and_quit", priority=True),  # a text field keeps its letters
    ]
    KEY_HINT = "Esc cancels"

    def __init__(self, title: str, *body: Widget) -> None:
        super().__init__()
        self._box = Vertical(*body, id="dialog")
        self._box.border_title = Content(title)
        self.show_key_hint(self.KEY_HINT)

    def compose(self) -> ComposeResult:
        yield self._box

    def show_key_hint(self, text: str) -> None:
        self._box.border_subtitle = Content(text)

    def close(self, answer: Answer | None) -> None:
        if self.app.screen is self:  # a second key may arrive before the first has closed us
            self.dismiss(answer)

    def action_cancel(self) -> None:
        self.close(None)


class Prompt(Dialog[str]):
    """Asks for one value. If `apply` raises InputError, that is explained and the prompt stays."""

    KEY_HINT = "Enter applies · Esc cancels"

    def __init__(
        self,
        title: str,
        hint: str,
        value: str,
        apply: Callable[[str], object],
        suggester: Suggester | None = None,
        *below: Widget,
    ) -> None:
        self._apply = apply
        self._hint = Static(hint, markup=False, id="hint")
        field = Input(value, compact=True, suggester=suggester)
        field.cursor_blink = False  # a blink would redraw an idle screen
        super().__init__(title, field, self._hint, *below)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self.app.screen is not self:
            return
        try:
            self._apply(event.value.strip())
        except InputError as error:
            self._hint.update(str(error))
            self._hint.add_class("error")
            event.input.select_all()
        else:
            self.close(event.value.strip())


class Menu(Dialog[int]):
    """Its answer is the place of the chosen item. If `usable` is given, the rest are dimmed."""

    KEY_HINT = "↑↓ and Enter choose · Esc cancels"

    def __init__(
        self,
        title: str,
        hint: str,
        items: list[str],
        usable: list[int] | None = None,
        current: int | None = None,
    ) -> None:
        allowed = set(range(len(items)) if usable is None else usable)
        options = [
            Option(Content(item), disabled=number not in allowed)
            for number, item in enumerate(items)
        ]
        choices = OptionList(*options, compact=True)
        choices.highlighted = min(allowed, default=None) if current is None else current
        super().__init__(title, Static(hint, markup=False, id="hint"), choices)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.close(event.option_index)


class Busy(Dialog[bool]):
    """Shows a job's progress, and closes with True when it is done."""

    KEY_HINT = "Esc cancels · q quits"
    _BAR_WIDTH = 40

    def __init__(self, title: str, job: Job[Any]) -> None:
        self._job = job
        self._bar = Static(progress_bar(job.share, self._BAR_WIDTH), markup=False)
        super().__init__(title, self._bar)

    def on_mount(self) -> None:
        self.set_interval(0.05, self._poll)

    def action_cancel(self) -> None:
        self._job.cancel()
        super().action_cancel()

    def _poll(self) -> None:
        self._bar.update(progress_bar(self._job.share, self._BAR_WIDTH), layout=False)
        if self._job.future.done():
            self.close(True)
