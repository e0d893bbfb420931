"""The colour of each ink, under any Textual theme."""

from functools import lru_cache

from rich.style import Style
from textual.color import Color
from textual.theme import Theme

from ..charts.picture import SHADES, Ink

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


def ink_styles(variables: dict[str, str], no_color: bool) -> tuple[Style, ...]:
    """Indexed by the number in a span."""
    names = ("foreground", "background", *_VARIABLES.values())
    return _styles(tuple(variables[name] for name in names), no_color)


@lru_cache(maxsize=4)
def _styles(colours: tuple[str, ...], no_color: bool) -> tuple[Style, ...]:
    text, paper, *accents = map(Color.parse, colours)
    inks = dict(zip(_VARIABLES, accents, strict=True))
    # The terminal's own colours cannot be mixed, so there we dim and reverse instead.
    mixable = text.ansi is None and not no_color
    if mixable:
        inks |= {ink: text.blend(paper, fade) for ink, fade in _FADES.items()}
    band = paper.blend(inks[Ink.LINE], 0.22) if mixable else paper
    shades = [paper.blend(inks[Ink.POINT], 0.04 * n) if mixable else paper for n in range(SHADES)]
    return tuple(
        Style(
            color=inks.get(ink, text).rich_color,
            bgcolor=(band if ink is Ink.SELECTED else shade).rich_color,
            bold=ink in (Ink.STRONG, Ink.SELECTED) or None,
            dim=(ink is Ink.FAINT and not mixable) or None,
            reverse=(ink is Ink.SELECTED and not mixable) or None,
        )
        for shade in shades
        for ink in Ink
    )
