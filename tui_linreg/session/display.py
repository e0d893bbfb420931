"""The viewer's choices about how a run is shown. None of them changes a step."""

from dataclasses import dataclass
from math import inf
from typing import Any

from ..errors import InputError
from ..formatting import exact, quoted
from ..settings import declared, finite, listed, one_of, positive, setting, switch, words

NOTATIONS = {"mb": ("m", "b"), "wb": ("w", "b"), "theta": ("θ₁", "θ₀")}
COST_SCALES = ("above-minimum", "linear", "log")
SURFACE_VIEWS = ("follow", "whole", "straightened")
PANES = {  # in the order of their keys, from 1
    "fit": "fit",
    "cost": "cost",
    "surface": "cost surface",
    "steps": "table",
    "worked": "worked step",
    "diagnosis": "diagnosis",
    "slices": "slices",
    "rates": "map of α",
    "code": "program's code",
    "output": "program's output",
}
PROGRAM_PANES = ("code", "output")
PANES_BY_KEY = dict(zip("1234567890", PANES, strict=True))


def _speed(value: Any, name: str) -> float:
    if value in ("max", "inf", inf):
        return inf
    try:
        return positive(value, name)
    except InputError:
        message = f"{name} must be auto, max or steps a second, not {quoted(str(value))}."
        raise InputError(message) from None


def _x_values(value: Any, name: str) -> str:
    """Text stays text until the data is open, since only the data knows how it writes x."""
    if isinstance(value, str):
        if not value.strip(",; "):
            raise InputError(f"{name} needs at least one value.")
        return value.strip()
    text = ""
    for item in listed(value):
        is_text_or_date = isinstance(item, str) or hasattr(item, "year")
        written = item if is_text_or_date else exact(finite(item, name))
        text += f"{written};"
    return text


@dataclass(frozen=True)
class Display:
    predict: str | None = setting(
        None, "x to predict at", "give the line's y at these x", _x_values, metavar="X,…"
    )
    notation: str = setting(
        "mb",
        "notation",
        "call the parameters m and b, w and b, or θ₁ and θ₀",
        choices=tuple(NOTATIONS),
    )
    title: str | None = setting(None, "title", "a title for the fit", words, metavar="TEXT")
    x_label: str | None = setting(None, "x label", "a name for the x axis", words, metavar="TEXT")
    y_label: str | None = setting(None, "y label", "a name for the y axis", words, metavar="TEXT")
    cost_scale: str | None = setting(
        None,
        "cost scale",
        "the cost chart's axis; above-minimum is the log of the cost minus its lowest",
        choices=COST_SCALES,
        unset="auto",
    )
    residuals: bool = setting(False, "residuals", "join each point to the line", switch)
    squares: bool = setting(
        False, "squares", "draw each squared error as a square; the MSE is their mean area", switch
    )
    surface: str | None = setting(
        None,
        "view of the surface",
        "follow the path in, keep the whole bowl, or level its valley",
        choices=SURFACE_VIEWS,
        unset="auto",
    )
    pane: str | None = setting(
        None,
        "pane",
        "the pane that fills the screen",
        one_of(PANES, **PANES_BY_KEY),
        choices=tuple(PANES),
        unset="all",
        group="Screen",
    )
    speed: float | None = setting(
        None, "speed", "steps a second, max, or auto", _speed, unset="auto", group="Screen"
    )
    plain: bool = setting(
        False,
        "plain glyphs",
        "draw without braille, for fonts that lack it",
        switch,
        group="Screen",
    )

    @property
    def names(self) -> tuple[str, str]:
        """Of the slope and the intercept."""
        return NOTATIONS[self.notation]

    @property
    def changed(self) -> dict[str, Any]:
        """The settings that are not at their defaults."""
        values = {name: getattr(self, name) for name in DISPLAY_SETTINGS}
        return {
            name: value for name, value in values.items() if value != DISPLAY_SETTINGS[name].default
        }


DISPLAY_SETTINGS = declared(Display, "Labels")
