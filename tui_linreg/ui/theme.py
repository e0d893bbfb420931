"""The colour of each ink, under any Textual theme."""

from functools import lru_cache
from typing import Any, NamedTuple

from rich.color import Color as RichColor
from rich.style import Style
from textual.app import App
from textual.color import Color
from textual.theme import Theme

from ..charts.scene import Ink
from ..charts.terminal.picture import PENS, SHADES

DARK = Theme(
    "linreg-dark",
    primary="#5cc8ff",
    secondary="#c9a0ff",
    accent="#ffb454",
    success="#7fd98b",
    warning="#e8dc6f",
    error="#ff7080",
    foreground="#d7dce5",
    background="#12151c",
    surface="#1a1f29",
    panel="#283040",
)
LIGHT = Theme(
    "linreg-light",
    primary="#0968b8",
    secondary="#7b3fc4",
    accent="#b85400",
    success="#1a7a36",
    warning="#806a00",
    error="#c8233c",
    foreground="#222833",
    background="#fbfaf7",
    surface="#f0eee8",
    panel="#dfe3ea",
    dark=False,
)
_VARIABLES = {
    Ink.POINT: "primary",
    Ink.LINE: "accent",
    Ink.GOOD: "success",
    Ink.WARN: "warning",
    Ink.BAD: "error",
    Ink.OTHER: "secondary",
}
_FADES = {Ink.MUTED: 0.36, Ink.FAINT: 0.66}


class NamedColour(NamedTuple):
    on_dark: str
    on_light: str


# Rounded to the nearest of 16 colours, several inks would be one. These are picked to differ.
_SIXTEEN = {
    Ink.POINT: NamedColour("bright_cyan", "blue"),
    Ink.SPARSE: NamedColour("cyan", "cyan"),
    Ink.LINE: NamedColour("bright_yellow", "yellow"),
    Ink.GOOD: NamedColour("bright_green", "green"),
    Ink.WARN: NamedColour("yellow", "bright_magenta"),
    Ink.BAD: NamedColour("bright_red", "red"),
    Ink.OTHER: NamedColour("bright_magenta", "magenta"),
    # On a dark ground, bright black can be no colour at all.
    Ink.FAINT: NamedColour("white", "bright_black"),
    Ink.MUTED: NamedColour("white", "bright_black"),
}


class Palette:
    """The style of each number that a span can have."""

    def __init__(self, colours: tuple[str, ...], system: str | None) -> None:
        """`colours` are the theme's text, paper and accents. `system` is Rich's colour system."""
        text, paper, *accents = map(Color.parse, colours)
        # A terminal's own colours cannot be mixed, so there we dim and reverse instead.
        self.can_shade = text.ansi is None and system in ("truecolor", "256")

        inks = dict(zip(_VARIABLES, accents, strict=True))
        inks[Ink.SPARSE] = inks[Ink.POINT]
        self._shades = [paper.rich_color] * SHADES
        self._selected_row = paper.rich_color
        if self.can_shade:
            inks |= {ink: text.blend(paper, fade) for ink, fade in _FADES.items()}
            inks[Ink.SPARSE] = inks[Ink.POINT].blend(paper, 0.4)
            self._selected_row = paper.blend(inks[Ink.LINE], 0.22).rich_color
            for depth in range(1, SHADES):
                self._shades[depth] = _shade(paper, inks[Ink.POINT], depth, system)

        self._pens = [inks.get(ink, text).rich_color for ink in Ink] + self._shades
        if system in ("standard", "windows"):
            for ink, name in _SIXTEEN.items():
                self._pens[ink] = RichColor.parse(
                    name.on_light if _is_light(paper) else name.on_dark
                )
        self._styles: dict[int, Style] = {}

    def __getitem__(self, number: int) -> Style:
        if number not in self._styles:
            shade, pen = divmod(number, PENS)
            self._styles[number] = self._style(pen, shade)
        return self._styles[number]

    def _style(self, pen: int, shade: int) -> Style:
        paper = self._selected_row if pen == Ink.SELECTED else self._shades[shade]
        style = Style(color=self._pens[pen], bgcolor=paper)
        if pen in (Ink.STRONG, Ink.SELECTED):
            style += Style(bold=True)
        if not self.can_shade and pen in (Ink.FAINT, Ink.SPARSE):
            style += Style(dim=True)
        if not self.can_shade and pen == Ink.SELECTED:
            style += Style(reverse=True)
        return style


def palette_of(app: App[Any]) -> Palette:
    names = ("foreground", "background", *_VARIABLES.values())
    return _palette(tuple(app.theme_variables[name] for name in names), _colour_system(app))


@lru_cache(maxsize=4)
def _palette(colours: tuple[str, ...], system: str | None) -> Palette:
    return Palette(colours, system)


def _colour_system(app: App[Any]) -> str | None:
    if app.no_color:
        return None
    return "truecolor" if app.is_headless else app.console.color_system


def _shade(paper: Color, tint: Color, depth: int, system: str | None) -> RichColor:
    if system == "truecolor":
        return paper.blend(tint, 0.062 * depth).rich_color
    # Of 256 colours, only the greys, from 232 to 255, are close enough together to make bands.
    return RichColor.from_ansi(256 - depth if _is_light(paper) else 233 + depth)


def _is_light(paper: Color) -> bool:
    return paper.brightness > 0.5
