"""Every key, once. The bindings, the help, the footer and the command palette come from here."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .controls import Controls


@dataclass(frozen=True)
class Key:
    names: str  # as Textual knows them
    label: str  # as a person does
    description: str
    action: Callable[["Controls"], Awaitable[object] | None]


PANES = {
    "fit": "fit",
    "cost": "cost",
    "surface": "cost surface",
    "steps": "table",
    "worked": "worked step",
    "diagnosis": "diagnosis",
}


def _maximize(number: int, pane: str) -> Key:
    return Key(str(number), str(number), f"Maximize the {PANES[pane]}", lambda c: c.maximize(pane))


GROUPS = {
    "Play": (
        Key("space", "space", "Pause or resume", lambda c: c.toggle_play()),
        Key("right,n", "→ n", "Take one step", lambda c: c.player.step()),
        Key("greater_than_sign", ">", "Faster", lambda c: c.change_speed(faster=True)),
        Key("less_than_sign", "<", "Slower", lambda c: c.change_speed(faster=False)),
        Key("u", "u", "Automatic speed", lambda c: c.use_auto_speed()),
        Key("r", "r", "Restart", lambda c: c.player.restart()),
    ),
    "Tune": (
        Key("plus,equals_sign,add", "+ =", "Raise α", lambda c: c.change_rate(up=True)),
        Key("minus,subtract", "-", "Lower α", lambda c: c.change_rate(up=False)),
        Key("a", "a", "Type an exact α", lambda c: c.ask_rate()),
        Key("f", "f", "Jump to the fastest α", lambda c: c.use_best_rate()),
        Key("c", "c", "Compare learning rates", lambda c: c.toggle_race()),
        Key(
            "right_square_bracket", "]", "Loosen the tolerance", lambda c: c.change_tolerance(True)
        ),
        Key(
            "left_square_bracket", "[", "Tighten the tolerance", lambda c: c.change_tolerance(False)
        ),
        Key("t", "t", "Type an exact tolerance", lambda c: c.ask_tolerance()),
        Key("s", "s", "Next stopping rule", lambda c: c.cycle_stop_rule()),
        Key("z", "z", "Standardize x, or undo it", lambda c: c.toggle_standardize()),
        Key("b", "b", "Type the starting m and b", lambda c: c.ask_start()),
    ),
    "Files": (
        Key("o", "o", "Open a file, or change columns", lambda c: c.files.ask_file()),
        Key("m", "m", "Menu of lessons", lambda c: c.files.ask_lesson()),
        Key("e", "e", "Export the history as CSV", lambda c: c.files.export_history()),
        Key("w", "w", "Write the screen as SVG", lambda c: c.files.export_screen()),
        Key("question_mark,f1", "?", "Help", lambda c: c.show_help()),
        Key("q", "q", "Quit and print the result", lambda c: c.app.exit()),
    ),
    "Rewind": (
        Key("left,p", "← p", "Step back", lambda c: c.player.select(c.session.step - 1)),
        Key("up", "↑", "Previous row", lambda c: c.scroll(rows=-1)),
        Key("down", "↓", "Next row", lambda c: c.scroll(rows=1)),
        Key("pageup", "PgUp", "Back a page", lambda c: c.scroll(pages=-1)),
        Key("pagedown", "PgDn", "Forward a page", lambda c: c.scroll(pages=1)),
        Key("home", "Home", "First row", lambda c: c.scroll(rows=-(10**9))),
        Key("end", "End", "Last row", lambda c: c.scroll(rows=10**9)),
        Key("g", "g", "Go to a step", lambda c: c.ask_step()),
        Key("x", "x", "Clear the old paths", lambda c: c.session.traces.clear()),
    ),
    "View": (
        *(_maximize(number, pane) for number, pane in enumerate(PANES, 1)),
        Key("tab", "tab", "Maximize the next pane", lambda c: c.maximize_next()),
        Key("escape", "Esc", "Back to all panes", lambda c: c.maximize(None)),
        Key("l", "l", "Next cost scale", lambda c: c.cycle_cost_scale()),
        Key("i", "i", "Residuals on the fit", lambda c: c.toggle_residuals()),
        Key("v", "v", "Next view of the surface", lambda c: c.cycle_surface_view()),
        Key("y", "y", "Plain glyphs or braille", lambda c: c.toggle_plain()),
        Key("d", "d", "Dark or light theme", lambda c: c.toggle_theme()),
    ),
}
KEYS = [key for group in GROUPS.values() for key in group]
