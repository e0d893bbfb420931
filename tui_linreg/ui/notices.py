"""Telling the user of errors and of progress."""

import re
from time import monotonic

from rich.segment import Segment
from textual.app import App
from textual.color import Color
from textual.filter import LineFilter

from ..errors import InputError
from .player import SlowChange

_CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_ERROR_SECONDS = 10
_SLIDES = 20  # cells a second


class WithoutControlCodes(LineFilter):
    """Textual would pass on an escape code in a pasted name, and the terminal would obey it."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(_CONTROL_CODES.sub("", one.text), one.style) for one in segments]


def show_error(app: App[None], error: InputError) -> None:
    app.notify(str(error), severity="error", timeout=_ERROR_SECONDS, markup=False)


def progress_of(change: SlowChange) -> str:
    return f"{change.title}… {progress_bar(change.share, width=20)}"


def progress_bar(share: float | None, width: int) -> str:
    """With no share known, a short piece slides along to show that the work goes on."""
    if share is None:
        bar = "─" * (int(monotonic() * _SLIDES) % width) + "━━━"
        return bar.ljust(width, "─")[:width]
    bar = "━" * int(share * width)
    return f"{bar.ljust(width, '─')} {share:.0%}"
