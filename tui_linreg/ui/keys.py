"""Every key, once. The bindings, the help, the footer and the command palette come from here."""

from collections.abc import Awaitable, Callable
from enum import Enum
from typing import Any, NamedTuple

from ..session.display import PANES, PANES_BY_KEY
from ..settings import Setting

_ALL_THE_WAY = 10**9  # rows, which is more than any table has
_ASKS_OR_SAVES = ("prompts.ask", "files.", "exports.")


class Mode(Enum):
    WATCH = "watch"
    LINE = "fit by hand"
    POINTS = "edit the points"


class Action(NamedTuple):
    """Something that a key, a click or a menu asks for."""

    path: str  # of a method, from Controls: "back" or "player.step"
    arguments: tuple[Any, ...]


Act = Callable[[Action], Awaitable[None]]


def do(path: str, *arguments: Any) -> Action:
    return Action(path, arguments)


class Key(NamedTuple):
    names: list[str]  # as Textual knows them; none for a command that only the palette has
    label: str  # as a person does
    description: str
    action: Action
    mode: Mode | None = None  # in which it takes over from any other key of its name


def _key(names: str, label: str, description: str, action: Action) -> Key:
    return Key(names.split(), label, description, action)


def _letter(letter: str, description: str, action: Action) -> Key:
    return Key([letter, letter.upper()], letter, description, action)  # for Caps Lock


def _keyless(description: str, action: Action) -> Key:
    return Key([], "", description, action)


def _only_in(mode: Mode, *keys: Key) -> list[Key]:
    return [key._replace(mode=mode) for key in keys]


GROUPS = {
    "Play": [
        _key("space", "space", "Pause or resume", do("toggle_play")),
        _key("right n N", "→ n", "Take one step", do("player.step")),
        _key("greater_than_sign", ">", "Faster", do("change_speed", True)),
        _key("less_than_sign", "<", "Slower", do("change_speed", False)),
        _letter("u", "Automatic speed", do("set", "speed", "auto")),
        _letter("r", "Restart", do("player.restart")),
    ],
    "Rewind": [
        _key("left p P", "← p", "Step back", do("step_back")),
        _key("up", "↑", "Previous row", do("scroll", -1)),
        _key("down", "↓", "Next row", do("scroll", 1)),
        _key("pageup", "PgUp", "Back a page", do("turn_page", -1)),
        _key("pagedown", "PgDn", "Forward a page", do("turn_page", 1)),
        _key("home", "Home", "First row", do("scroll", -_ALL_THE_WAY)),
        _key("end", "End", "Last row", do("scroll", _ALL_THE_WAY)),
        _letter("g", "Go to a step", do("prompts.ask_step")),
        _letter("x", "Clear the old paths", do("session.traces.clear")),
    ],
    "Tune": [
        _key("comma", ",", "All the settings", do("prompts.ask_settings")),
        _key("plus equals_sign add", "+ =", "Raise α", do("change_rate", True)),
        _key("minus subtract", "-", "Lower α", do("change_rate", False)),
        _letter("a", "Type an exact α", do("prompts.ask", "lr")),
        _letter("f", "Use the recommended α", do("use_best_rate")),
        _letter("c", "Compare learning rates", do("toggle_race")),
        _key("semicolon", ";", "Follow the next racer", do("follow_next_racer")),
        _key("right_square_bracket", "]", "Loosen the tolerance", do("change_tolerance", True)),
        _key("left_square_bracket", "[", "Tighten the tolerance", do("change_tolerance", False)),
        _letter("t", "Type an exact tolerance", do("prompts.ask", "tol")),
        _letter("s", "Next stopping rule", do("cycle", "stop")),
        _letter("z", "Standardize x, or undo it", do("cycle", "standardize")),
        _letter("b", "Type the starting line", do("prompts.ask", "start")),
        _keyless("Follow the advice", do("follow_advice")),
        _keyless("Race the optimizers", do("set", "optimizer", "gd,momentum,rmsprop,adam")),
    ],
    "View": [
        *(
            _key(digit, digit, f"Maximize the {PANES[pane]}", do("maximize", pane))
            for digit, pane in PANES_BY_KEY.items()
        ),
        _key("tab", "tab", "Maximize the next pane", do("cycle", "pane")),
        _key("escape", "Esc", "Back to all panes", do("back")),
        _letter("l", "Next cost scale", do("cycle", "cost_scale")),
        _letter("i", "Residuals on the fit", do("cycle", "residuals")),
        _letter("v", "Next view of the surface", do("cycle", "surface")),
        _letter("y", "Plain glyphs or braille", do("cycle", "plain")),
        _letter("d", "Dark or light theme", do("toggle_theme")),
    ],
    "Hands on": [
        _letter("h", "Fit the line by hand", do("hands.toggle_mode", Mode.LINE)),
        *_only_in(
            Mode.LINE,
            _key("left", "←", "Less slope", do("hands.nudge_line", -1, 0)),
            _key("right", "→", "More slope", do("hands.nudge_line", 1, 0)),
            _key("up", "↑", "Raise it", do("hands.nudge_line", 0, 1)),
            _key("down", "↓", "Lower it", do("hands.nudge_line", 0, -1)),
        ),
        _letter("j", "Edit the points", do("hands.toggle_mode", Mode.POINTS)),
        *_only_in(
            Mode.POINTS,
            _key("left", "←", "Point left", do("hands.nudge_point", -1, 0)),
            _key("right", "→", "Point right", do("hands.nudge_point", 1, 0)),
            _key("up", "↑", "Point up", do("hands.nudge_point", 0, 1)),
            _key("down", "↓", "Point down", do("hands.nudge_point", 0, -1)),
            _key("tab n N", "tab", "Choose the next point", do("hands.choose_next", 1)),
            _key("shift+tab p P", "p", "Choose the one before", do("hands.choose_next", -1)),
            _letter("a", "Add a point", do("prompts.ask_point")),
            _key("x X delete", "x", "Delete the point", do("hands.delete_chosen")),
        ),
        _key("backspace", "Bksp", "Undo an edit", do("hands.undo")),
    ],
    "Your program": [
        _key("slash", "/", "Show its next descent", do("watcher.next_descent", 1)),
        _keyless("Show its previous descent", do("watcher.next_descent", -1)),
        _keyless("Run the program again", do("watcher.run_again")),
    ],
    "Files": [
        _letter("o", "Open a file, or change columns", do("files.ask_file")),
        _keyless("Start the course, or go on with it", do("files.start_course")),
        _key("enter", "Enter", "Answer, or go on in a lesson", do("answering.go_on")),
        _key("shift+tab", "⇧Tab", "Previous stage of the lesson", do("answering.go_back")),
        _keyless("Leave the lesson", do("answering.leave")),
        _letter("m", "Menu of lessons", do("files.ask_lesson")),
        _key("full_stop", ".", "Next lesson", do("files.next_lesson")),
        _letter("k", "Keep: choose what to save", do("prompts.ask_what_to_save")),
        _key("colon", ":", "Find anything by name", do("prompts.ask_command")),
        _key("question_mark f1", "?", "Help", do("prompts.show_help")),
        _letter("q", "Quit and print the result", do("quit")),
    ],
    "Save": [
        _keyless("Save a figure of this step", do("exports.figure")),
        _keyless("Save as a lesson", do("prompts.ask_lesson_texts")),
        _keyless("Save the points as CSV", do("exports.points")),
        _letter("e", "Export the history as CSV", do("exports.history")),
        _letter("w", "Write the screen as SVG", do("exports.screen")),
    ],
}
KEYS = [key for group in GROUPS.values() for key in group]
# What each types while a lesson waits for an answer. A backspace types the empty text.
ANSWER_KEYS = {letter: letter for letter in "0123456789e"}
ANSWER_KEYS |= {"full_stop": ".", "decimal": ".", "minus": "-", "subtract": "-", "backspace": ""}
ANSWER_KEYS |= {"comma": ",", "slash": "/", "divide": "/"}
NAMES = sorted({name for key in KEYS for name in key.names} | set(ANSWER_KEYS))
_BY_NAME_AND_MODE = {(name, key.mode): key for key in KEYS for name in key.names}
_BY_ACTION = {key.action: key for key in KEYS}


def key_named(name: str, mode: Mode) -> Key | None:
    return _BY_NAME_AND_MODE.get((name, mode)) or _BY_NAME_AND_MODE.get((name, None))


def action_for(setting: Setting) -> Action:
    """A switch is flipped, and any other setting is asked for."""
    return do("cycle" if setting.is_switch else "prompts.ask", setting.name)


def names_that_ask_or_save() -> set[str]:
    keys = [key for key in KEYS if key.action.path.startswith(_ASKS_OR_SAVES)]
    return {name for key in keys for name in key.names}


def label_of(action: Action) -> str:
    """What to tell a person to press."""
    return _BY_ACTION[action].label.split()[0]
