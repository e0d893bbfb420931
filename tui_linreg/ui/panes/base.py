"""A widget that shows a picture, and repaints only the lines of it that changed."""

from itertools import zip_longest
from typing import Any

from rich.cells import cell_len
from rich.segment import Segment
from textual.events import MouseEvent
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from ...charts.scene import Ink
from ...charts.terminal.picture import Line, Picture, shortened, text_of, width_of
from ..player import Player
from ..theme import Palette, palette_of


class Pane(Widget):
    """It draws its own edges: Textual's borders and padding would cost a quarter of a frame."""

    BOXED = True

    class Asked(Message):
        """The mouse asks for what a key would: the path of a method of Controls, and arguments."""

        def __init__(self, call: tuple[Any, ...], is_motion: bool) -> None:
            super().__init__()
            self.call, self._is_motion = call, is_motion

        def can_replace(self, message: Message) -> bool:
            return self._is_motion and getattr(message, "_is_motion", False)

    def __init__(self, name: str) -> None:
        super().__init__(id=name)
        self.player: Player | None = None
        self.awaits_paint = False
        self._rows: list[Line] = []
        self._strips: dict[int, Strip] = {}
        self._drawn_for: tuple[Size, Palette] | None = None

    def draw(self, player: Player, width: int, height: int) -> Picture:
        raise NotImplementedError

    @property
    def inner_size(self) -> tuple[int, int]:
        width, height = self.size
        return width - 2, height - 2 * self.BOXED

    def cell_under(self, event: MouseEvent) -> tuple[int, int] | None:
        """The column and row of the picture that the mouse is on."""
        (width, height), x, y = self.inner_size, event.x - 1, event.y - self.BOXED
        return (x, y) if 0 <= x < width and 0 <= y < height else None

    def ask(self, *call: Any, is_motion: bool = False) -> None:
        """Of several motions that wait, only the last is acted on."""
        self.screen.post_message(self.Asked(call, is_motion))

    def text_under(self, event: MouseEvent) -> tuple[str, int]:
        """The text of the row that the mouse is on, and its place in that."""
        cell = self.cell_under(event)
        if cell is None or event.y >= len(self._rows):
            return "", 0
        text = text_of(self._rows[event.y])
        return text, len(shortened(text, cell[0] + 1)) - 1

    def show(self) -> None:
        self.awaits_paint &= self.display  # a pane that was hidden meanwhile is never painted
        if changed := self._redraw():
            self.awaits_paint = True
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        self.awaits_paint = False
        size, styles = self.size, palette_of(self.app)
        if (size, styles) != self._drawn_for:
            self._drawn_for, self._strips = (size, styles), {}
            self._redraw()
        for y in crop.line_range:
            if y not in self._strips:
                self._strips[y] = self._strip(y, size.width, styles)
        strips = [self._strips[y] for y in crop.line_range]
        return strips if crop.width == size.width else [s.crop(crop.x, crop.right) for s in strips]

    def _redraw(self) -> list[int]:
        """Draw the picture again, and return the rows that changed."""
        width, height = self.inner_size
        if self.player is None or not self.display or width < 1:
            self._drawn_for = None  # the run goes on without us, so catch up when next seen
            return []
        picture = self.draw(self.player, width, height)
        rows = _with_title_rows(picture, width, height) if self.BOXED else picture.lines
        changed = [y for y, (was, now) in enumerate(zip_longest(self._rows, rows)) if was != now]
        self._rows = rows
        for y in changed:
            self._strips.pop(y, None)
        return changed

    def _strip(self, y: int, width: int, styles: Palette) -> Strip:
        left, right = "╭╮" if y == 0 else "╰╯" if y == len(self._rows) - 1 else "││"
        left, right = (left, right) if self.BOXED else (" ", " ")
        segments, room = [Segment(left, styles[Ink.FAINT])], width - 2
        for text, ink in self._rows[y] if y < len(self._rows) else ():
            size = cell_len(text)
            if size > room:
                text, size = shortened(text, room), max(room, 0)
            if text:
                segments.append(Segment(text, styles[ink]))
                room -= size
        segments.append(Segment(" " * room + right, styles[Ink.FAINT]))
        strip = Strip(segments[:width], width)
        if self.app.no_color:
            for line_filter in self.get_line_filters():
                strip = strip.apply_filter(line_filter, self.background_colors[1])
        return strip


class Banner(Pane):
    """A pane with no box, as tall as its text."""

    BOXED = False
    _height = 1

    def show(self) -> None:
        super().show()
        if self._rows and len(self._rows) != self._height:
            self.styles.height = self._height = len(self._rows)

    def on_resize(self) -> None:
        self.show()


def _with_title_rows(picture: Picture, width: int, height: int) -> list[Line]:
    title, footer = (
        f" {shortened(text, width - 4)} " if text else ""
        for text in (picture.title, picture.footer)
    )
    top = ("─", Ink.FAINT), (title, Ink.STRONG), ("─" * (width - 1 - cell_len(title)), Ink.FAINT)
    legend = ((" ", Ink.FAINT), *picture.legend, (" ", Ink.FAINT)) if picture.legend else ()
    bottom = (
        ("─", Ink.FAINT),
        *legend,
        ("─" * (width - 2 - cell_len(footer) - width_of(legend)), Ink.FAINT),
        (footer, Ink.MUTED),
        ("─", Ink.FAINT),
    )
    body = picture.lines[: max(0, height)]
    return [top, *body, *[()] * (height - len(body)), bottom]
