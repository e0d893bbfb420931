"""The help dialog: the idea, its formulas and the ten keys that matter, and then all the keys."""

from itertools import zip_longest
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from .dialogs import Dialog
from .keys import GROUPS, Action, Key, Mode, do, label_of


class HelpEntry(NamedTuple):
    text: str
    actions: list[Action]


_IDEA = """\
A line misses each point by some error. The average squared error is the \
line's cost. Gradient descent finds which way the cost slopes (the gradient), \
moves {m} and {b} a little downhill, and repeats. The learning rate α sets how \
far: too small and it crawls, too large and it overshoots.
"""
_FORMULAS = """\
  The line   ŷ = {m}x + {b}
  Its cost   MSE = (1/n) Σ(y − ŷ)²
  Gradient   {m_gradient:<32}∂MSE/∂{b} = −(2/n) Σ(y − ŷ)
  One step   {m_step:<32}{b} ← {b} − α·∂MSE/∂{b}
"""
_FIRST_KEYS = (
    HelpEntry("The course, which starts from y = mx + b", [do("files.ask_lesson")]),
    HelpEntry("Pause or resume", [do("toggle_play")]),
    HelpEntry("Step back, or take one step", [do("step_back"), do("player.step")]),
    HelpEntry("Lower or raise α", [do("change_rate", False), do("change_rate", True)]),
    HelpEntry("Restart", [do("player.restart")]),
    HelpEntry("Show each pane in turn, or choose one by its number", [do("cycle", "pane")]),
    HelpEntry("Fit the line by hand, or just drag it", [do("hands.toggle_mode", Mode.LINE)]),
    HelpEntry("Open a file", [do("files.ask_file")]),
    HelpEntry("Find anything by name: parabola, bowl, Adam…", [do("prompts.ask_command")]),
    HelpEntry("Quit and print the result", [do("quit")]),
)
_MOUSE = """\
With the mouse: drag the line or a point; double-click to add a point, and
right-click to delete one; click a row, a racer, a value in the status line,
the surface for a start, or the map for an α."""
_COLUMN_WIDTH = 37


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "cancel"),
        Binding("tab,a,A", "turn", priority=True),
    ]
    KEY_HINT = "Tab: all the keys · Esc closes"

    def __init__(self, names: tuple[str, str]) -> None:
        self._first_page = _first_page(*names)
        self._page = Static(self._first_page)
        self._shows_all = False
        super().__init__("Help", VerticalScroll(self._page))

    def action_turn(self) -> None:
        self._shows_all = not self._shows_all
        if self._shows_all:
            self._page.update(_all_keys())
            self.show_key_hint("↑↓ scroll · Tab: back · Esc closes")
        else:
            self._page.update(self._first_page)
            self.show_key_hint(self.KEY_HINT)


def _first_page(slope: str, intercept: str) -> Content:
    formulas = _FORMULAS.format(
        m=slope,
        b=intercept,
        m_gradient=f"∂MSE/∂{slope} = −(2/n) Σ(y − ŷ)·x",
        m_step=f"{slope} ← {slope} − α·∂MSE/∂{slope}",
    )
    lines = [Content(_IDEA.format(m=slope, b=intercept)), Content.styled(formulas, "$primary")]
    for entry in _FIRST_KEYS:
        labels = " ".join(label_of(action) for action in entry.actions)
        lines.append(_row(labels, entry.text))
    return Content("\n").join(lines)


def _all_keys() -> Content:
    """In two columns, parted between the groups that make them most nearly equal."""
    lines: list[Content] = []
    group_ends = []
    for title, keys in GROUPS.items():
        lines.append(Content.styled(title, "bold"))
        lines += [_row_for(key) for key in keys if key.names]
        lines.append(Content(""))
        group_ends.append(len(lines))
    half = min(group_ends, key=lambda end: abs(end - len(lines) / 2))
    pairs = zip_longest(lines[:half], lines[half:], fillvalue=Content(""))
    table = [left.pad_right(_COLUMN_WIDTH - len(left)) + right for left, right in pairs]
    return Content("\n").join([*table, Content(_MOUSE)])


def _row_for(key: Key) -> Content:
    """A key of a mode is indented under the key that begins the mode."""
    return _row(f" {key.label}" if key.mode else key.label, key.description)


def _row(label: str, text: str) -> Content:
    return Content.assemble((f"{label:<6}", "$accent"), text)
