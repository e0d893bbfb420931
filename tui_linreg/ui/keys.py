"""Every key, once. The bindings, the help, the footer and the command palette come from here."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

from ..session.display import PANES


class Mode(Enum):
    WATCH = "watch"
    LINE = "fit by hand"
    POINTS = "edit the points"


@dataclass(frozen=True)
class Key:
    names: str  # as Textual knows them; none for a command that only the palette has
    label: str  # as a person does
    description: str
    call: tuple[Any, ...]  # the path of a method from Controls, and its arguments
    mode: Mode | None = None  # in which it takes over from any other key of its name


def _letter(letter: str, description: str, *call: Any, mode: Mode | None = None) -> Key:
    return Key(f"{letter},{letter.upper()}", letter, description, call, mode)  # for Caps Lock


def _arrows(mode: Mode, method: str, *descriptions: str) -> list[Key]:
    ways = zip(("left", "right", "up", "down"), "←→↑↓", (-1, 1, 0, 0), (0, 0, 1, -1), strict=True)
    return [
        Key(name, label, description, (method, across, up), mode)
        for (name, label, across, up), description in zip(ways, descriptions, strict=True)
    ]


GROUPS = {
    "Play": (
        Key("space", "space", "Pause or resume", ("toggle_play",)),
        Key("right,n,N", "→ n", "Take one step", ("player.step",)),
        Key("greater_than_sign", ">", "Faster", ("change_speed", True)),
        Key("less_than_sign", "<", "Slower", ("change_speed", False)),
        _letter("u", "Automatic speed", "set", "speed", "auto"),
        _letter("r", "Restart", "player.restart"),
    ),
    "Rewind": (
        Key("left,p,P", "← p", "Step back", ("step_back",)),
        Key("up", "↑", "Previous row", ("scroll", -1, 0)),
        Key("down", "↓", "Next row", ("scroll", 1, 0)),
        Key("pageup", "PgUp", "Back a page", ("scroll", 0, -1)),
        Key("pagedown", "PgDn", "Forward a page", ("scroll", 0, 1)),
        Key("home", "Home", "First row", ("scroll", -(10**9), 0)),
        Key("end", "End", "Last row", ("scroll", 10**9, 0)),
        _letter("g", "Go to a step", "ask_step"),
        _letter("x", "Clear the old paths", "session.traces.clear"),
    ),
    "Tune": (
        Key("comma", ",", "All the settings", ("show_settings",)),
        Key("plus,equals_sign,add", "+ =", "Raise α", ("change_rate", True)),
        Key("minus,subtract", "-", "Lower α", ("change_rate", False)),
        _letter("a", "Type an exact α", "ask", "lr"),
        _letter("f", "Use the recommended α", "use_best_rate"),
        _letter("c", "Compare learning rates", "toggle_race"),
        Key("right_square_bracket", "]", "Loosen the tolerance", ("change_tolerance", True)),
        Key("left_square_bracket", "[", "Tighten the tolerance", ("change_tolerance", False)),
        _letter("t", "Type an exact tolerance", "ask", "tol"),
        _letter("s", "Next stopping rule", "cycle", "stop"),
        _letter("z", "Standardize x, or undo it", "cycle", "standardize"),
        _letter("b", "Type the starting line", "ask", "start"),
        Key("", "", "Follow the advice", ("follow_advice",)),
        Key("", "", "Race the optimizers", ("set", "optimizer", "gd,momentum,rmsprop,adam")),
    ),
    "View": (
        *(
            Key(str(number), str(number), f"Maximize the {title}", ("maximize", pane))
            for number, (pane, title) in enumerate(PANES.items(), 1)
        ),
        Key("tab", "tab", "Maximize the next pane", ("cycle", "pane")),
        Key("escape", "Esc", "Back to all panes", ("back",)),
        _letter("l", "Next cost scale", "cycle", "cost_scale"),
        _letter("i", "Residuals on the fit", "cycle", "residuals"),
        _letter("v", "Next view of the surface", "cycle", "surface"),
        _letter("y", "Plain glyphs or braille", "cycle", "plain"),
        _letter("d", "Dark or light theme", "toggle_theme"),
    ),
    "Hands on": (
        _letter("h", "Fit the line by hand", "toggle_mode", Mode.LINE),
        *_arrows(Mode.LINE, "nudge_line", "Less slope", "More slope", "Raise it", "Lower it"),
        _letter("j", "Edit the points", "toggle_mode", Mode.POINTS),
        *_arrows(Mode.POINTS, "nudge_point", "Point left", "Point right", "Point up", "Point down"),
        Key("tab,n,N", "tab", "Choose the next point", ("editor.choose_next", 1), Mode.POINTS),
        Key("shift+tab,p,P", "p", "Choose the one before", ("editor.choose_next", -1), Mode.POINTS),
        _letter("a", "Add a point", "ask_point", mode=Mode.POINTS),
        Key("x,X,delete", "x", "Delete the point", ("editor.delete",), Mode.POINTS),
        Key("backspace", "Bksp", "Undo an edit", ("editor.undo",)),
    ),
    "Files": (
        _letter("o", "Open a file, or change columns", "files.ask_file"),
        _letter("m", "Menu of lessons", "files.ask_lesson"),
        Key("full_stop", ".", "Next lesson", ("files.next_lesson",)),
        _letter("k", "Keep: choose what to save", "ask_what_to_save"),
        Key("question_mark,f1", "?", "Help", ("show_help",)),
        _letter("q", "Quit and print the result", "app.action_ask_and_quit"),
    ),
    "Save": (
        Key("", "", "Save a figure of this step", ("exports.figure",)),
        Key("", "", "Save as a lesson", ("exports.lesson",)),
        Key("", "", "Save the points as CSV", ("exports.points",)),
        _letter("e", "Export the history as CSV", "exports.history"),
        _letter("w", "Write the screen as SVG", "exports.screen"),
    ),
}
KEYS = [key for group in GROUPS.values() for key in group]
NAMES = list(dict.fromkeys(name for key in KEYS for name in key.names.split(",") if name))


def key_named(name: str, mode: Mode) -> Key | None:
    found = [key for key in KEYS if name in key.names.split(",") and key.mode in (None, mode)]
    return max(found, key=lambda key: key.mode is not None, default=None)


def names_that_ask_or_save() -> set[str]:
    paths = ("ask", "files.", "exports.", "show_settings")
    return {name for key in KEYS if key.call[0].startswith(paths) for name in key.names.split(",")}


def key_for(*call: Any) -> Key:
    return next(key for key in KEYS if key.call == call)


def label_of(*call: Any) -> str:
    """What to tell a person to press."""
    return key_for(*call).label.split()[0]
