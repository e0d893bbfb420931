"""What is happening, what data is open, and the state of the run. A click on a value changes it."""

from typing import NamedTuple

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
from ...engine.dataset import Dataset
from ...engine.endings import Status
from ...engine.recipe import RUN_SETTINGS
from ...formatting import brief, counted
from ...session.lessons import DEFAULT_FILE
from ...session.nudges import tolerance_base
from ...session.pacing import speed_label
from ...session.session import Session
from ..keys import Action, Mode, do, label_of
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
_LEAST_GAP = 4  # between two things that share a row
_SHOWN_IF_CHANGED = ("optimizer", "batch_size", "schedule", "cost", "hold")


class Clickable(NamedTuple):
    line: Line
    action: Action


_COURSE = Clickable(
    (
        ("New here? Press ", Ink.GOOD),
        (label_of(do("files.ask_lesson")), Ink.LINE),
        (" for the course", Ink.GOOD),
    ),
    do("files.start_course"),
)


class StatusPane(Banner):
    def __init__(self) -> None:
        super().__init__("status")
        self._clickables: list[Clickable] = []

    def draw(self, player: Player, width: int, height: int) -> Picture:
        if not player.session.has_a_run:
            self._clickables = []
            return Picture("", [((player.session.data.origin.name, Ink.STRONG),)])
        about_data = _about_data(player.session.data, width)
        about_run = _about_run(player)
        self._clickables = [*about_run, Clickable(about_data[0], do("files.ask_file"))]

        data_lines = flow(about_data, width, " · ")
        run_lines = flow([item.line for item in about_run], width, "  " if width < 100 else "   ")
        notes = paragraph(*((note, Ink.OTHER) for note in _notes(player)), width=width)
        if shared := _in_one_row(data_lines, run_lines, width):
            lines = [shared, *notes]
        else:
            lines = [*data_lines, *notes, *run_lines]
        if _is_first_screen(player):
            self._clickables.append(_COURSE)
            lines = _with_offer([*_the_idea(player.session, width), *lines], width)
        return Picture("", lines)

    def on_click(self, event: Click) -> None:
        for item in self._clickables:
            if self.is_on_text(event, text_of(item.line)):
                self.ask(item.action)
                return


def _is_first_screen(player: Player) -> bool:
    """Whoever brings their own data, lesson or code needs no introduction."""
    session = player.session
    is_bundled = session.data.origin.name == DEFAULT_FILE.name
    return is_bundled and not (player.guide or session.comparison or session.phase.is_recorded)


def _the_idea(session: Session, width: int) -> list[Line]:
    slope, intercept = session.display.names
    moving = {None: f"{slope} and {intercept}", "m": intercept, "b": slope}[session.recipe.hold]
    rest = f"nudges {moving}, step by step, to fit the line to the points."
    return paragraph(("Gradient descent", Ink.STRONG), (rest, Ink.TEXT), width=width)


def _with_offer(lines: list[Line], width: int) -> list[Line]:
    """The course is offered at the right of the first line that has room."""
    for number, line in enumerate(lines):
        gap = width - width_of(line) - width_of(_COURSE.line)
        if gap >= _LEAST_GAP:
            shared = *line, (" " * gap, Ink.TEXT), *_COURSE.line
            return [*lines[:number], shared, *lines[number + 1 :]]
    return [*lines, _COURSE.line]


def _in_one_row(data_lines: list[Line], run_lines: list[Line], width: int) -> Line | None:
    """The data and then the run, if both fit."""
    if len(data_lines) > 1 or len(run_lines) > 1:
        return None
    line = *data_lines[0], (" " * _LEAST_GAP, Ink.TEXT), *run_lines[0]
    return line if width_of(line) <= width else None


def _about_data(data: Dataset, width: int) -> list[Line]:
    room = max(16, width // 3 - 2)  # for each of the three names
    name = shortened(data.origin.name, room)
    x_name = shortened(data.origin.x_name, room)
    y_name = shortened(data.origin.y_name, room)
    warnings = [text for text in (data.skipped, data.edit_notice) if text]
    return [
        ((name, Ink.STRONG),),
        ((counted(data.count, "point"), Ink.MUTED),),
        ((y_name, Ink.TEXT), (" against ", Ink.MUTED), (x_name, Ink.TEXT)),
        *(((text, Ink.WARN),) for text in warnings),
    ]


def _notes(player: Player) -> list[str]:
    """What was decided for the user."""
    session, reasons = player.session, player.session.reasons
    notes = []
    if session.recipe.standardize:
        why = f": {reasons.standardized}" if reasons.standardized else ""
        notes.append(f"x standardized{why}.")
    if reasons.rate:
        notes.append(f"α chosen: {reasons.rate}.")
    notes += session.data.origin.notes
    if player.editor.set_aside:
        key = label_of(do("hands.undo"))
        notes.append(f"This run began again from before your edits; {key} brings them back.")
    return notes


def _about_run(player: Player) -> list[Clickable]:
    session = player.session
    items = [_state(player), _step(session)]
    if session.phase.batches:
        items.append(_setting("epoch", f"{session.current.epoch:,}", "batch_size"))
    is_too_large = session.phase.is_unstable and not session.hides_answer
    rate_ink = Ink.BAD if is_too_large else Ink.STRONG
    items.append(_setting("learning rate α", _rate(session), "lr", rate_ink))
    has_a_rule = session.recipe.tol is not None or session.recipe.stop != "mse"
    if has_a_rule and session.recipe.steps is None:
        items.append(_setting("tolerance", _tolerance(session), "tol"))
    lessons_speed = player.guide.stage.setup.options.get("speed") if player.guide else None
    if session.display.speed not in (None, lessons_speed):  # its row is better spent on the chart
        items.append(_setting("speed", speed_label(session.display.speed), "speed"))
    for name in _SHOWN_IF_CHANGED:
        if session.recipe.value_of(name) != RUN_SETTINGS[name].default:
            items.append(_setting(name.removesuffix("_size"), _value_text(session, name), name))
    return items


def _setting(label: str, value: str, name: str, ink: Ink = Ink.STRONG) -> Clickable:
    return Clickable(((f"{label} ", Ink.MUTED), (value, ink)), do("prompts.ask", name))


def _state(player: Player) -> Clickable:
    text, ink = _ENDINGS.get(player.session.ending.status) or _unfinished_state(player)
    return Clickable(((text.ljust(_STATE_WIDTH), ink),), do("toggle_play"))


def _unfinished_state(player: Player) -> Span:
    if player.playing:
        return "▶ running", Ink.POINT
    if player.mode is Mode.LINE:
        return "◆ by hand", Ink.OTHER
    if player.session.will_branch:
        return "◆ new branch", Ink.OTHER
    if player.session.rewound and not player.session.program:  # whose steps are all known
        return "◀ rewound", Ink.WARN
    return "‖ paused", Ink.WARN


def _step(session: Session) -> Clickable:
    limit = f"{session.recipe.length:,}"
    step = f"{session.step:,}".rjust(len(limit))  # so that what follows holds still
    line = ("step ", Ink.MUTED), (step, Ink.STRONG), (f" / {limit}", Ink.MUTED)
    return Clickable(line, do("prompts.ask_step"))


def _rate(session: Session) -> str:
    rate = session.current.rate
    if not session.phase.is_recorded:
        if rate is None or rate == session.recipe.lr:
            return brief(session.recipe.lr)
        return f"{brief(session.recipe.lr)}, now {brief(rate, 2)}"  # a schedule has shrunk it
    return "not known" if rate is None else brief(rate)


def _tolerance(session: Session) -> str:
    recipe = session.recipe
    rule = "" if recipe.stop == "mse" else f" ({recipe.stop})"
    if recipe.tol is None:
        return f"none{rule}"
    base = tolerance_base(session.phase)
    if 0 < recipe.tol - base < base / 1000:  # its own digits would hide the difference
        return f"lowest+{brief(recipe.tol - base, 3)}"
    return brief(recipe.tol) + rule


def _value_text(session: Session, name: str) -> str:
    value = session.recipe.value_of(name)
    if name == "hold":  # in the notation that the user chose
        slope, intercept = session.display.names
        return slope if value == "m" else intercept
    return RUN_SETTINGS[name].text(value)
