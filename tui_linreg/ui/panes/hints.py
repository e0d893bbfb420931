"""The footer: the keys that are of use now, as many as fit, each of them clickable."""

from typing import Any

from textual.events import Click

from ...charts.scene import Ink
from ...charts.terminal.picture import Picture, Span
from ...session.display import PANES
from ..keys import Mode, label_of
from ..notices import progress_bar
from ..player import Player
from .base import Pane

Call = tuple[Any, ...]
Hint = tuple[str, list[Call], int]  # what it is for, its keys, and a rank: low ranks stay longest
_PANE_HINTS: dict[str | None, list[Hint]] = {
    "fit": [("residuals", [("cycle", "residuals")], 4)],
    "cost": [("scale", [("cycle", "cost_scale")], 4)],
    "surface": [("view", [("cycle", "surface")], 4)],
    "rates": [("recommended α", [("use_best_rate",)], 4)],
}


def _hints(player: Player) -> list[Hint]:
    session, ways = player.session, [(-1, 0), (1, 0), (0, 1), (0, -1)]
    play: Hint = ("pause" if player.playing else "play ", [("toggle_play",)], 0)
    ending: list[Hint] = [
        ("help", [("show_help",)], 0),
        ("quit", [("app.action_ask_and_quit",)], 2),
    ]
    if player.mode is Mode.LINE:
        nudges: list[Call] = [("nudge_line", *way) for way in ways]
        slope, intercept = session.display.names
        hints = [(slope, nudges[:2], 0), (intercept, nudges[2:], 0), ("descend", play[1], 0)]
        return [*hints, ("done", [("back",)], 1), *ending]
    if player.mode is Mode.POINTS:
        return [
            ("next point", [("editor.choose_next", 1)], 0),
            ("move", [("nudge_point", *way) for way in ways], 0),
            ("add", [("ask_point",)], 1),
            ("delete", [("editor.delete",)], 1),
            ("undo", [("editor.undo",)], 1),
            ("done", [("back",)], 0),
            (play[0], play[1], 3),
            ("save", [("ask_what_to_save",)], 4),
        ]
    hints = [("restart", [("player.restart",)], 1) if session.ending else play]
    hints += [("step", [("step_back",), ("player.step",)], 1)]
    hints += [("α", [("change_rate", False), ("change_rate", True)], 1)]
    if player.playing:
        hints.append(("speed", [("change_speed", False), ("change_speed", True)], 6))
    if player.lesson:
        hints.append(("next lesson", [("files.next_lesson",)], 6 if session.hides_answer else 1))
    if player.editor.set_aside:
        hints.append(("edits back", [("editor.undo",)], 0))
    elif session.data.edits:
        hints.append(("undo", [("editor.undo",)], 3))
    hints += _PANE_HINTS.get(session.display.pane, [])
    hints += [("back", [("back",)], 3)] * bool(session.display.pane)
    hints += [("panes", [("maximize", pane) for pane in PANES], 1)]
    hints += [("settings", [("show_settings",)], 1), ("lessons", [("files.ask_lesson",)], 5)]
    hints += [("by hand", [("toggle_mode", Mode.LINE)], 7)]
    hints += [("points", [("toggle_mode", Mode.POINTS)], 8), ("open", [("files.ask_file",)], 9)]
    return [*hints, ("save", [("ask_what_to_save",)], 5 if session.ending else 10), *ending]


def _keys(calls: list[Call]) -> str:
    labels = [label_of(*call) for call in calls]
    return f"{labels[0]}–{labels[-1]}" if len(labels) > 4 else "/".join(labels)


class HintsPane(Pane):
    BOXED = False

    def __init__(self) -> None:
        super().__init__("hints")
        self._targets: list[Call] = []  # for each column, what a click there asks for
        self._drawn: tuple[list[Hint], int, Picture] | None = None

    def draw(self, player: Player, width: int, height: int) -> Picture:
        if change := player.slow_change:
            self._drawn, self._targets = None, [("back",)] * width
            doing = f"{change.title}… {progress_bar(change.share, 20)}  "
            return Picture("", [((doing, Ink.OTHER), ("Esc", Ink.LINE), (" cancels", Ink.MUTED))])
        offered = _hints(player)
        if self._drawn and self._drawn[:2] == (offered, width):
            return self._drawn[2]
        hints = list(offered)
        while len(hints) > 1 and sum(len(_keys(h[1]) + h[0]) + 3 for h in hints) > width + 2:
            hints.remove(max(reversed(hints), key=lambda hint: hint[2]))
        spans: list[Span] = []
        self._targets = []
        for text, calls, _ in hints:
            spans += [(_keys(calls), Ink.LINE), (f" {text}  ", Ink.MUTED)]
            if len(calls) > 4:  # the panes, which a click goes through in turn
                self._targets += [("cycle", "pane")] * (len(_keys(calls) + text) + 3)
                continue
            for call in calls:
                self._targets += [call] * (len(label_of(*call)) + 1)
            self._targets += [calls[-1]] * (len(text) + 2)
        picture = Picture("", [(*spans[:-1], (spans[-1][0].rstrip(), Ink.MUTED))])
        self._drawn = offered, width, picture
        return picture

    def on_click(self, event: Click) -> None:
        cell = self.cell_under(event)
        if cell and cell[0] < len(self._targets):
            self.ask(*self._targets[cell[0]])
