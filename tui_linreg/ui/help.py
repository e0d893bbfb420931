"""The help dialog: the keys, and the algorithm in brief."""

from itertools import zip_longest
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from .dialogs import Dialog
from .keys import GROUPS

ALGORITHM = """\
The line is ŷ = mx + b, and its cost is MSE = (1/n) Σ(y − ŷ)². Each step
moves m and b against the gradient, by the learning rate α:
   m ← m − α·∂MSE/∂m        ∂MSE/∂m = −(2/n) Σ(y − ŷ)·x
   b ← b − α·∂MSE/∂b        ∂MSE/∂b = −(2/n) Σ(y − ŷ)
Too small an α crawls. Too large an α overshoots, and the run diverges."""
_EXTRAS = """\
Ctrl+P finds any of these by name. Click a row to select its step, and the
cost surface to start from there. The wheel scrolls the two tables."""
_COLUMN = 34


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark", "cancel")]
    KEY_HINT = "↑↓ scroll · Esc closes"

    def __init__(self) -> None:
        lines: list[Content] = []
        for title, keys in GROUPS.items():
            lines.append(Content.styled(title, "bold"))
            lines += [Content.assemble((f"{k.label:<6}", "$accent"), k.description) for k in keys]
            lines.append(Content(""))
        half = min(
            (n + 1 for n, line in enumerate(lines) if not line),
            key=lambda n: abs(2 * n - len(lines)),
        )
        pairs = zip_longest(lines[:half], lines[half:], fillvalue=Content(""))
        table = [left.pad_right(_COLUMN - len(left)) + right for left, right in pairs]
        text = Content("\n").join([Content(ALGORITHM + "\n"), *table, Content(_EXTRAS)])
        super().__init__("Help", VerticalScroll(Static(text)))
