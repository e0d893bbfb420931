"""The footer: the keys that are of use now, as many as fit, each of them clickable."""

from typing import NamedTuple

from textual.events import Click

from ...charts.scene import Ink
from ...charts.terminal.picture import Line, Picture, Span, width_of
from ...session.display import PANES, PROGRAM_PANES
from ...session.guide import Guide
from ...session.program import ShownProgram
from ...session.stages import Task
from ..keys import Action, Mode, do, label_of
from ..notices import progress_of
from ..player import Player
from .base import Banner

_GAP = "  "
_MOST_KEYS_LISTED = 4  # more are shown as a range, such as 1–8


class Hint(NamedTuple):
    rank: int  # where there is no room for all, those of the lowest rank stay
    text: str
    actions: tuple[Action, ...]

    @property
    def keys(self) -> str:
        labels = [label_of(action) for action in self.actions]
        if len(labels) > _MOST_KEYS_LISTED:
            return f"{labels[0]}–{labels[-1]}"
        return "/".join(labels)

    @property
    def line(self) -> Line:
        return (self.keys, Ink.LINE), (f" {self.text}{_GAP}", Ink.MUTED)

    @property
    def targets(self) -> list[Action]:
        """What a click asks for, at each of its columns."""
        if len(self.actions) > _MOST_KEYS_LISTED:  # the panes, which clicks go through in turn
            return [do("cycle", "pane")] * width_of(self.line)
        targets = []
        for action in self.actions:
            targets += [action] * (len(label_of(action)) + 1)
        return targets + [self.actions[-1]] * len(self.text + _GAP)


def _hint(rank: int, text: str, *actions: Action) -> Hint:
    return Hint(rank, text, actions)


_HELP = _hint(0, "help", do("prompts.show_help"))
_QUIT = _hint(2, "quit", do("quit"))
_MAXIMIZE_EACH = [do("maximize", pane) for pane in PANES if pane not in PROGRAM_PANES]
_FOR_THE_MAXIMIZED = {
    "fit": _hint(4, "residuals", do("cycle", "residuals")),
    "cost": _hint(4, "scale", do("cycle", "cost_scale")),
    "surface": _hint(4, "view", do("cycle", "surface")),
    "rates": _hint(4, "recommended α", do("use_best_rate")),
}


class HintsPane(Banner):
    def __init__(self) -> None:
        super().__init__("hints")
        self._drawn_from: tuple[list[Hint], int] | None = None  # the hints, and the width
        self._picture = Picture("", [])
        self._targets: list[Action] = []

    def draw(self, player: Player, width: int, height: int) -> Picture:
        if player.slow_change:
            progress = (progress_of(player.slow_change) + _GAP, Ink.OTHER)
            cancel = _hint(0, "cancels", do("back"))
            self._drawn_from = None
            self._targets = [do("back")] * (len(progress[0]) + width_of(cancel.line))
            return Picture("", [(progress, *cancel.line)])
        offered = _hints(player)
        if (offered, width) != self._drawn_from:
            self._drawn_from = offered, width
            self._lay_out(_those_that_fit(offered, width))
        return self._picture

    def on_click(self, event: Click) -> None:
        cell = self.cell_under(event)
        if cell and cell.column < len(self._targets):
            self.ask(self._targets[cell.column])

    def _lay_out(self, hints: list[Hint]) -> None:
        spans: list[Span] = [span for hint in hints for span in hint.line]
        text, ink = spans.pop()
        self._picture = Picture("", [(*spans, (text.removesuffix(_GAP), ink))])
        self._targets = [target for hint in hints for target in hint.targets]


def _those_that_fit(offered: list[Hint], width: int) -> list[Hint]:
    hints = list(offered)
    excess = sum(width_of(hint.line) for hint in hints) - len(_GAP) - width
    while excess > 0 and len(hints) > 1:
        dropped = max(reversed(hints), key=lambda hint: hint.rank)
        hints.remove(dropped)
        excess -= width_of(dropped.line)
    return hints


def _hints(player: Player) -> list[Hint]:
    if player.mode is Mode.POINTS:
        return _for_editing(player)
    if player.guide and player.guide.lesson.is_staged:
        return _for_a_stage(player, player.guide)
    if player.mode is Mode.LINE:
        return _for_fitting(player)
    if player.session.program:
        return [*_for_a_program(player, player.session.program), _HELP, _QUIT]
    return [*_for_the_run(player), *_for_going_elsewhere(player), _HELP, _QUIT]


def _for_a_stage(player: Player, guide: Guide) -> list[Hint]:
    hints = [_hint(0, _what_enter_does(guide), do("answering.go_on"))]
    if player.mode is Mode.LINE:
        hints = [*_for_moving_the_line(player), *hints]
    elif guide.stage.task is Task.PREDICT or (guide.stage.plays and not guide.is_open):
        if not player.session.ending:
            hints.append(_play_or_pause(2, player))
        hints.append(_hint(3, "step", do("step_back"), do("player.step")))
    if guide.number > 0:
        hints.append(_hint(1, "back", do("answering.go_back")))
    if player.mode is not Mode.LINE:
        hints.append(_hint(1, "leave", do("back")))
    return [*hints, _hint(4, "lessons", do("files.ask_lesson")), _HELP._replace(rank=5), _QUIT]


def _what_enter_does(guide: Guide) -> str:
    if not guide.is_on_its_run:
        return "the lesson's run"
    if guide.stage.offers_skeleton:
        return "save and watch"
    if not guide.is_open:
        return "next lesson" if guide.is_last else "next"
    return "answer" if guide.typed else "show me"


def _for_moving_the_line(player: Player) -> list[Hint]:
    slope, intercept = player.session.display.names
    return [
        _hint(0, slope, do("hands.nudge_line", -1, 0), do("hands.nudge_line", 1, 0)),
        _hint(0, intercept, do("hands.nudge_line", 0, 1), do("hands.nudge_line", 0, -1)),
    ]


def _for_fitting(player: Player) -> list[Hint]:
    return [
        *_for_moving_the_line(player),
        _hint(0, "descend", do("toggle_play")),
        _hint(1, "done", do("back")),
        _HELP,
        _QUIT,
    ]


def _for_editing(player: Player) -> list[Hint]:
    ways = (-1, 0), (1, 0), (0, 1), (0, -1)
    return [
        _hint(0, "next point", do("hands.choose_next", 1)),
        _hint(0, "move", *(do("hands.nudge_point", *way) for way in ways)),
        _hint(1, "add", do("prompts.ask_point")),
        _hint(1, "delete", do("hands.delete_chosen")),
        _hint(1, "undo", do("hands.undo")),
        _hint(0, "done", do("back")),
        _play_or_pause(3, player),
        _hint(4, "save", do("prompts.ask_what_to_save")),
    ]


def _for_the_run(player: Player) -> list[Hint]:
    session = player.session
    is_over = session.ending and not session.has_racers_going
    hints = [
        _hint(1, "restart", do("player.restart")) if is_over else _play_or_pause(0, player),
        _hint(1, "step", do("step_back"), do("player.step")),
    ]
    if not session.phase.is_recorded:
        hints.append(_hint(1, "α", do("change_rate", False), do("change_rate", True)))
    if session.is_race:
        hints.append(_hint(1, "follow", do("follow_next_racer")))
    if player.playing:
        hints.append(_hint(6, "speed", do("change_speed", False), do("change_speed", True)))
    if player.guide:
        hints.append(
            _hint(6 if session.hides_answer else 1, "next lesson", do("files.next_lesson"))
        )
    if player.editor.set_aside:
        hints.append(_hint(0, "edits back", do("hands.undo")))
    elif session.data.edits:
        hints.append(_hint(3, "undo", do("hands.undo")))
    return hints


def _for_a_program(player: Player, program: ShownProgram) -> list[Hint]:
    hints = []
    if program.has_a_run:
        has_ended = player.session.ending
        hints += [
            _hint(1, "replay", do("player.restart")) if has_ended else _play_or_pause(0, player),
            _hint(0, "step", do("step_back"), do("player.step")),
            _hint(3, "panes", *_MAXIMIZE_EACH),
        ]
    if program.descents > 1:
        hints.append(_hint(0, "next descent", do("watcher.next_descent", 1)))
    hints.append(_hint(2, "code", do("maximize", "code")))
    hints.append(_hint(1, "output", do("maximize", "output")))
    if player.session.display.pane:
        hints.append(_hint(1, "back", do("back")))
    if program.has_a_run:
        hints.append(_hint(4, "save", do("prompts.ask_what_to_save")))
    return hints


def _for_going_elsewhere(player: Player) -> list[Hint]:
    maximized = player.session.display.pane
    hints = []
    is_refused = maximized == "rates" and player.session.phase.is_recorded
    if maximized in _FOR_THE_MAXIMIZED and not is_refused:
        hints.append(_FOR_THE_MAXIMIZED[maximized])
    if maximized:
        hints.append(_hint(3, "back", do("back")))
    return [
        *hints,
        _hint(1, "panes", *_MAXIMIZE_EACH),
        _hint(1, "settings", do("prompts.ask_settings")),
        _hint(5, "lessons", do("files.ask_lesson")),
        _hint(6, "find", do("prompts.ask_command")),
        _hint(7, "by hand", do("hands.toggle_mode", Mode.LINE)),
        _hint(8, "points", do("hands.toggle_mode", Mode.POINTS)),
        _hint(9, "open", do("files.ask_file")),
        _hint(5 if player.session.ending else 10, "save", do("prompts.ask_what_to_save")),
    ]


def _play_or_pause(rank: int, player: Player) -> Hint:
    text = "pause" if player.playing else "play "  # of one length, so that the rest holds still
    return _hint(rank, text, do("toggle_play"))
