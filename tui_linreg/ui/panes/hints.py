"""The footer: as many key hints as fit, each of them clickable."""

from textual.events import Click
from textual.message import Message

from ...charts.picture import Ink, Picture, Span
from ..keys import KEYS
from ..player import Player
from .base import Pane

# In the order shown. Each has the keys that it stands for, and a rank: low ranks stay longest.
_HINTS = (
    (("space",), "pause", 0),
    (("←", "→"), "step", 1),
    (("-", "+"), "α", 2),
    (("[", "]"), "tol", 3),
    (("<", ">"), "speed", 4),
    (("r",), "restart", 5),
    (("tab",), "view", 6),
    (("c",), "compare", 8),
    (("z",), "standardize", 11),
    (("l",), "log", 12),
    (("v",), "zoom", 13),
    (("m",), "lessons", 7),
    (("o",), "open", 9),
    (("e",), "export", 10),
    (("?",), "help", 0),
    (("q",), "quit", 0),
)
_INDEX = {key.label.split()[0]: index for index, key in enumerate(KEYS)}


class HintsPane(Pane):
    BOXED = False

    class Pressed(Message):
        def __init__(self, index: int) -> None:
            super().__init__()
            self.index = index

    def __init__(self) -> None:
        super().__init__("hints")
        self._targets: list[int] = []  # for each column, the key that a click there presses

    def draw(self, player: Player, width: int, height: int) -> Picture:
        hints = list(_HINTS)
        while (
            len(hints) > 1
            and sum(2 + len(" ".join((*k, text))) for k, text, _ in hints) > width + 2
        ):
            hints.remove(max(hints, key=lambda hint: hint[2]))
        spans: list[Span] = []
        self._targets = []
        for labels, text, _ in hints:
            text = "play " if text == "pause" and not player.playing else text
            spans += [("/".join(labels), Ink.LINE), (f" {text}  ", Ink.MUTED)]
            for label in labels:
                self._targets += [_INDEX[label]] * (len(label) + 1)
            self._targets += [_INDEX[labels[-1]]] * (len(text) + 2)
        return Picture("", [(*spans[:-1], (spans[-1][0].rstrip(), Ink.MUTED))])

    def on_click(self, event: Click) -> None:
        cell = self.cell_under(event)
        if cell and cell[0] < len(self._targets):
            self.post_message(self.Pressed(self._targets[cell[0]]))
