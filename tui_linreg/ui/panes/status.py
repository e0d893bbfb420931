"""What data is open, and the state of the run. A click on a value changes it."""

from typing import Any

from textual.events import Click

from ...charts.scene import Ink
from ...charts.terminal.picture import (
    Line,
    Picture,
    Span,
    flow,
    paragraph,
    shortened,
    text_of,
    width_of,
)
from ...engine.endings import Status
from ...engine.recipe import RUN_SETTINGS
from ...formatting import brief, counted
from ...session.nudges import tolerance_base
from ...session.pacing import speed_label
from ...session.session import Session
from ..keys import Mode, label_of
from ..player import Player
from .base import Banner

_ENDINGS: dict[Status, Span] = {
    Status.CONVERGED: ("✓ converged", Ink.GOOD),
    Status.COMPLETED: ("■ completed", Ink.GOOD),
    Status.DIVERGED: ("✗ diverged", Ink.BAD),
    Status.STALLED: ("✗ stalled", Ink.BAD),
    Status.MAX_ITER: ("■ step limit", Ink.WARN),
}
_STATE_WIDTH = 12
_RUN_LINE_ROOM = 96  # on a wider screen than this plus the data's line, the two share a row
_IF_CHANGED = ("optimizer", "batch_size", "schedule", "cost", "hold")
Item = tuple[Line, tuple[Any, ...]]  # and what a click on it asks for


class StatusPane(Banner):
    def __init__(self) -> None:
        super().__init__("status")
        self._items: list[Item] = []

    def draw(self, player: Player, width: int, height: int) -> Picture:
        session, data, origin = player.session, player.session.data, player.session.data.origin
        room = max(8, (width - 30) // 3) + 8
        name, x_name, y_name = (
            shortened(t, room) for t in (origin.name, origin.x_name, origin.y_name)
        )
        about: list[Line] = [
            ((name, Ink.STRONG),),
            ((counted(data.count, "point"), Ink.MUTED),),
            ((y_name, Ink.TEXT), (" against ", Ink.MUTED), (x_name, Ink.TEXT)),
            *(((text, Ink.WARN),) for text in (data.skipped, data.edit_notice) if text),
        ]
        self._items = _run_items(player)
        lines = flow(about, width, " · ")
        run_lines = flow((line for line, _ in self._items), width, "  " if width < 100 else "   ")
        gap = width - _RUN_LINE_ROOM - width_of(lines[0])
        if len(lines) == len(run_lines) == 1 and gap >= 0 and width_of(run_lines[0]) < 92:
            lines, run_lines = [(*lines[0], (" " * (gap + 4), Ink.TEXT), *run_lines[0])], []
        self._items.append((about[0], ("files.ask_file",)))
        notes, reasons = list(origin.notes), session.reasons
        if reasons.rate:
            notes.insert(0, f"α chosen: {reasons.rate}.")
        if session.recipe.standardize:
            notes.insert(
                0, f"x standardized{': ' * bool(reasons.standardized)}{reasons.standardized}."
            )
        if player.editor.set_aside:
            key = label_of("editor.undo")
            notes.append(f"This run began again from before your edits; {key} brings them back.")
        notice = paragraph(*((note, Ink.OTHER) for note in notes), width=width)
        return Picture("", [*lines, *notice, *run_lines])

    def on_click(self, event: Click) -> None:
        row, place = self.text_under(event)
        for line, call in self._items:
            start = row.rfind(text := text_of(line))
            if 0 <= start <= place < start + len(text):
                self.ask(*call)
                return


def _run_items(player: Player) -> list[Item]:
    session, recipe, step = player.session, player.session.recipe, player.session.current
    text, ink = _ENDINGS.get(session.ending.status) or _unfinished_state(player)
    limit = f"{recipe.length:,}"
    is_red = session.phase.is_unstable and not session.hides_answer

    def item(name: str, value: str, *call: Any, ink: Ink = Ink.STRONG) -> Item:
        return ((f"{name} ", Ink.MUTED), (value, ink)), call

    items = [
        (((text.ljust(_STATE_WIDTH), ink),), ("toggle_play",)),
        item("step", f"{session.step:>{len(limit)},}", "ask_step"),
        item("α", _rate(session), "ask", "lr", ink=Ink.BAD if is_red else Ink.STRONG),
    ]
    items[1] = (*items[1][0], (f" / {limit}", Ink.MUTED)), items[1][1]
    if session.phase.batches:
        items.insert(2, item("epoch", f"{step.epoch:,}", "ask", "batch_size"))
    if recipe.steps is None:
        items.append(item("tol", _tolerance(session), "ask", "tol"))
    items.append(item("speed", speed_label(session.display.speed), "ask", "speed"))
    for name in _IF_CHANGED:
        setting, value = RUN_SETTINGS[name], recipe.value_of(name)
        if value != setting.default:
            shown = session.display.names[value == "b"] if name == "hold" else setting.text(value)
            items.append(item(name.removesuffix("_size"), shown, "ask", name))
    return items


def _rate(session: Session) -> str:
    if not session.phase.is_recorded:
        return brief(session.recipe.lr)
    rate = session.current.rate
    return "not known" if rate is None else brief(rate)


def _unfinished_state(player: Player) -> Span:
    if player.playing:
        return "▶ running", Ink.POINT
    if player.mode is Mode.LINE:
        return "◆ by hand", Ink.OTHER
    if player.session.will_branch:
        return "◆ new branch", Ink.OTHER
    return "◀ rewound" if player.session.rewound else "‖ paused", Ink.WARN


def _tolerance(session: Session) -> str:
    recipe = session.recipe
    rule = "" if recipe.stop == "mse" else f" ({recipe.stop})"
    if recipe.tol is None:
        return f"none{rule}"
    base = tolerance_base(session.phase)
    if 0 < recipe.tol - base < base / 1000:  # its own digits would hide the difference
        return f"lowest+{brief(recipe.tol - base, 3)}"
    return brief(recipe.tol) + rule
