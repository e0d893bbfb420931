"""The colours, dashes and fonts of a figure, which no Matplotlib style of the user's changes."""

from contextlib import AbstractContextManager
from typing import Any

import matplotlib.style
from matplotlib.font_manager import findfont, fontManager, get_font

from ..scene import Ink, Path

# Okabe and Ito's colours, which colour-blind eyes tell apart. Dashes and glyphs serve greyscale.
COLOURS = dict.fromkeys(Ink, "#222222") | {
    Ink.MUTED: "#666666",
    Ink.FAINT: "#aaaaaa",
    Ink.POINT: "#0072b2",
    Ink.LINE: "#d55e00",
    Ink.GOOD: "#009e73",
    Ink.WARN: "#e69f00",
    Ink.BAD: "#882255",
    Ink.OTHER: "#cc79a7",
}
MARKER_OF_GLYPH = {"●": "o", "◆": "D", "■": "s", "✚": "P"}
_DASHES_OF_HEAD: dict[str, Any] = {
    "2": "--",
    "3": "-.",
    "4": ":",
    "5": (0, (6, 1, 1, 1, 1, 1)),
    "6": (0, (9, 3)),
    "y": "--",
}
_BUNDLED_FONT = "DejaVu Sans"
_CJK_FONTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Hiragino Sans")


def our_style() -> AbstractContextManager[None]:
    """Matplotlib's defaults come first, or a dark style would leave white text on our white."""
    ours = {
        "text.parse_math": False,  # a user's $ and _ are not maths
        "font.family": _font_names(),
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    return matplotlib.style.context(["default", ours])


def dashes_of(path: Path) -> Any:
    if path.is_dashed:
        return "--"
    return _DASHES_OF_HEAD.get(path.head, "-")


def label_of(path: Path) -> str:
    """For the legend, such as "2: α 0.01, converged"."""
    label = path.label
    if label and path.is_lettered:
        label = f"{path.head}: {label}"
    if path.detail:
        label = f"{label}, {path.detail}"
    return label


def letters_without_a_font(text: str) -> str:
    fonts = [get_font(findfont(name)) for name in _font_names()]
    missing = ""
    for letter in dict.fromkeys(text):
        has_font = any(font.get_char_index(ord(letter)) for font in fonts)
        if not has_font and letter != "\n":
            missing += letter
    return missing


def _font_names() -> list[str]:
    installed = {font.name for font in fontManager.ttflist}
    return [_BUNDLED_FONT, *(name for name in _CJK_FONTS if name in installed)]
