"""The colour of each ink, under any Textual theme."""

from functools import lru_cache
from typing import Any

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
# Rounded to the nearest of 16 colours, several inks would be one. These are picked to differ.
_SIXTEEN = {
    Ink.POINT: ("bright_cyan", "blue"),
    Ink.SPARSE: ("cyan", "cyan"),
    Ink.LINE: ("bright_yellow", "yellow"),
    Ink.GOOD: ("bright_green", "green"),
    Ink.WARN: ("yellow", "bright_magenta"),
    Ink.BAD: ("bright_red", "red"),
    Ink.OTHER: ("bright_magenta", "magenta"),
    Ink.FAINT: ("white", "bright_black"),  # on a dark ground, bright black can be no colour at all
    Ink.MUTED: ("white", "bright_black"),
}


class Palette:
    """The style of each number that a span can have."""

    def __init__(self, colours: tuple[str, ...], system: str | None) -> None:
        text, paper, *accents = map(Color.parse, colours)
        inks = dict(zip(_VARIABLES, accents, strict=True))
        inks[Ink.SPARSE] = inks[Ink.POINT]
        # A terminal's own colours cannot be mixed, so there we dim and reverse instead.
        self.can_shade = text.ansi is None and system in ("truecolor", "256")
        self._shades = [paper.rich_color] * SHADES
        self._band = paper.rich_color
        if self.can_shade:
            inks |= {ink: text.blend(paper, fade) for ink, fade in _FADES.items()}
            inks[Ink.SPARSE] = inks[Ink.POINT].blend(paper, 0.4)
            self._band = paper.blend(inks[Ink.LINE], 0.22).rich_color
            self._shades[1:] = [_shade(paper, inks[Ink.POINT], n, system) for n in range(1, SHADES)]
        self._pens = [inks.get(ink, text).rich_color for ink in Ink] + self._shades
        if system in ("standard", "windows"):
            for ink, names in _SIXTEEN.items():
                self._pens[ink] = RichColor.parse(names[paper.brightness > 0.5])
        self._styles: dict[int, Style] = {}

    def __getitem__(self, number: int) -> Style:
        if number not in self._styles:
            shade, pen = divmod(number, PENS)
            self._styles[number] = Style(
                color=self._pens[pen],
                bgcolor=self._band if pen == Ink.SELECTED else self._shades[shade],
                bold=pen in (Ink.STRONG, Ink.SELECTED) or None,
                dim=(pen in (Ink.FAINT, Ink.SPARSE) and not self.can_shade) or None,
                reverse=(pen == Ink.SELECTED and not self.can_shade) or None,
            )
        return self._styles[number]


def _shade(paper: Color, tint: Color, depth: int, system: str | None) -> RichColor:
    if system == "truecolor":
        return paper.blend(tint, 0.062 * depth).rich_color
    # Of 256 colours, only the greys are close enough together to make bands.
    return RichColor.from_ansi(256 - depth if paper.brightness > 0.5 else 233 + depth)


def palette_of(app: App[Any]) -> Palette:
    names = ("foreground", "background", *_VARIABLES.values())
    system = None if app.no_color else "truecolor" if app.is_headless else app.console.color_system
    return _palette(tuple(app.theme_variables[name] for name in names), system)


_palette = lru_cache(maxsize=4)(Palette)
