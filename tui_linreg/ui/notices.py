"""Showing text that may hold a user's own words."""

import re

from rich.segment import Segment
from textual.app import App
from textual.color import Color
from textual.filter import LineFilter

from ..errors import InputError

_CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_ERROR_SECONDS = 10


class WithoutControlCodes(LineFilter):
    """Textual would pass on an escape code in a pasted name, and the terminal would obey it."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(_CONTROL_CODES.sub("", one.text), one.style) for one in segments]


def show_error(app: App[None], error: InputError) -> None:
    app.notify(str(error), severity="error", timeout=_ERROR_SECONDS, markup=False)
