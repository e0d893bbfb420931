"""The fit and cost charts on standard output."""

import shutil
import sys

from rich.console import Console
from rich.text import Text

from ..session import Session
from .cost import cost_chart
from .fit import fit_chart
from .picture import Ink, Line, spread
from .view import View

_HEIGHT = 18
_STYLES: dict[int, str] = {
    Ink.STRONG: "bold",
    Ink.FAINT: "dim",
    Ink.POINT: "cyan",
    Ink.LINE: "yellow",
    Ink.GOOD: "green",
    Ink.WARN: "bright_yellow",
    Ink.BAD: "red",
    Ink.OTHER: "magenta",
}


def print_charts(session: Session, plain: bool) -> None:
    width = min(max(shutil.get_terminal_size().columns, 40), 120)
    lines: list[Line] = []
    for chart in (fit_chart, cost_chart):
        picture = chart(session, View(plain), width, _HEIGHT)
        lines += [(), ((picture.title, Ink.STRONG),), *picture.lines]
        lines.append(spread(("", Ink.MUTED), ((picture.footer, Ink.MUTED),), width))
    console = Console()
    with console.capture() as captured:
        for line in lines:
            spans = ((text, _STYLES.get(ink, "")) for text, ink in line)
            console.print(Text.assemble(*spans), soft_wrap=True)
    sys.stdout.write(captured.get())
