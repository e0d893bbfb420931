"""The fit and cost charts on standard output."""

import shutil
import sys

from rich.console import Console
from rich.text import Text

from ...session.session import Session
from ..catalogue import describe
from ..scene import Ink
from .drawing import Look, draw, unboxed_lines
from .picture import Line

_HEIGHT = 18
_NARROWEST, _WIDEST = 40, 120
_STYLES: dict[int, str] = {
    Ink.STRONG: "bold",
    Ink.FAINT: "dim",
    Ink.POINT: "cyan",
    Ink.SPARSE: "dim cyan",
    Ink.LINE: "yellow",
    Ink.GOOD: "green",
    Ink.WARN: "bright_yellow",
    Ink.BAD: "red",
    Ink.OTHER: "magenta",
}


def print_charts(session: Session) -> None:
    width = min(max(shutil.get_terminal_size().columns, _NARROWEST), _WIDEST)
    lines: list[Line] = []
    for name in ("fit", "cost"):
        charts = describe(name, session, on_paper=True)
        picture, _ = draw(charts, width, _HEIGHT, Look(session.display.plain))
        title = ((picture.title, Ink.STRONG),)
        lines += [(), title, *unboxed_lines(picture, width)]
    console = Console()
    with console.capture() as captured:
        for line in lines:
            spans = ((text, _STYLES.get(ink, "")) for text, ink in line)
            console.print(Text.assemble(*spans), soft_wrap=True)
    sys.stdout.write(captured.get())
