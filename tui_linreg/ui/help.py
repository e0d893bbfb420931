"""The help dialog: the ten keys that matter and the algorithm in brief, and then all the keys."""

from itertools import zip_longest
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from .dialogs import Dialog
from .keys import GROUPS, Mode, label_of

_ALGORITHM = """\
The line is ŷ = {m}x + {b}, and its cost is MSE = (1/n) Σ(y − ŷ)². Each step
moves {m} and {b} against the gradient, by the learning rate α:
   {m} ← {m} − α·∂MSE/∂{m}        ∂MSE/∂{m} = −(2/n) Σ(y − ŷ)·x
   {b} ← {b} − α·∂MSE/∂{b}        ∂MSE/∂{b} = −(2/n) Σ(y − ŷ)
Too small an α crawls. Too large an α overshoots, and the run diverges.
"""
_FIRST = (
    ("Pause or resume", ("toggle_play",)),
    ("Step back, or take one step", ("step_back",), ("player.step",)),
    ("Lower or raise α", ("change_rate", False), ("change_rate", True)),
    ("Restart", ("player.restart",)),
    ("Show each pane in turn, or choose one by its number", ("cycle", "pane")),
    ("All the settings: optimizer, batches, cost, labels…", ("show_settings",)),
    ("Fit the line by hand, or just drag it", ("toggle_mode", Mode.LINE)),
    ("Menu of lessons", ("files.ask_lesson",)),
    ("Open a file", ("files.ask_file",)),
    ("Quit and print the result", ("app.action_ask_and_quit",)),
)
_MOUSE = """\
Ctrl+P finds any of these by name. With the mouse: drag the line or a point;
double-click to add a point, and right-click to delete one; click a row, a
value in the status line, the surface for a start, or the map for an α."""
_COLUMN = 37


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "cancel"),
        Binding("tab,a,A", "turn", priority=True),
    ]
    KEY_HINT = "Tab: all the keys · Esc closes"

    def __init__(self, names: tuple[str, str]) -> None:
        keys = [
            _entry(" ".join(label_of(*call) for call in calls), text) for text, *calls in _FIRST
        ]
        self._first = Content("\n").join(
            [Content(_ALGORITHM.format(m=names[0], b=names[1])), *keys]
        )
        self._page, self._shows_all = Static(self._first), False
        super().__init__("Help", VerticalScroll(self._page))

    def action_turn(self) -> None:
        self._shows_all = not self._shows_all
        self._page.update(_all_keys() if self._shows_all else self._first)
        hint = "↑↓ scroll · Tab: back · Esc closes" if self._shows_all else self.KEY_HINT
        self._box.border_subtitle = Content(hint)


def _entry(label: str, text: str) -> Content:
    return Content.assemble((f"{label:<6}", "$accent"), text)


def _all_keys() -> Content:
    lines: list[Content] = []
    for title, keys in GROUPS.items():
        lines.append(Content.styled(title, "bold"))
        lines += [_entry(" " * bool(k.mode) + k.label, k.description) for k in keys if k.names]
        lines.append(Content(""))
    half = min(
        (n + 1 for n, line in enumerate(lines) if not line), key=lambda n: abs(2 * n - len(lines))
    )
    pairs = zip_longest(lines[:half], lines[half:], fillvalue=Content(""))
    table = [left.pad_right(_COLUMN - len(left)) + right for left, right in pairs]
    return Content("\n").join([*table, Content(_MOUSE)])
