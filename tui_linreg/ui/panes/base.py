"""A widget that shows a picture, and repaints only the lines of it that changed.

To make a new pane, subclass Pane or Banner, write `draw`, and list it in the dashboard.
"""

from collections.abc import Collection
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual.events import MouseEvent, MouseScrollDown, MouseScrollUp
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from ...charts.scene import Ink
from ...charts.terminal.picture import Line, Picture, shortened, text_of, width_of
from ..keys import Action
from ..player import Player
from ..theme import Palette, palette_of

BLANK: Line = ()
_WHEEL_ROWS = 3
_AROUND_AN_INSET = 4  # columns of an edge: a space and some line, on each side of its words


class PictureCell(NamedTuple):
    column: int
    row: int


class Pane(Widget):
    """It draws its own edges: Textual's borders and padding would cost a quarter of a frame."""

    EDGE_ROWS = 1  # above the picture, and as many below

    class Asked(Message):
        """The mouse asks for what a key would."""

        def __init__(self, action: Action, is_motion: bool) -> None:
            super().__init__()
            self.action = action
            self.is_motion = is_motion

        def can_replace(self, message: Message) -> bool:
            return self.is_motion and isinstance(message, Pane.Asked) and message.is_motion

    def __init__(self, name: str) -> None:
        super().__init__(id=name)
        self.player: Player | None = None
        self.awaits_paint = False
        self._rows: list[Line] = []
        self._strips: dict[int, Strip] = {}  # by row, as Textual wants them
        self._drawn_for: tuple[Size, Palette] | None = None

    def draw(self, player: Player, width: int, height: int) -> Picture:
        raise NotImplementedError

    @property
    def inner_size(self) -> Size:
        return Size(self.size.width - 2, self.size.height - 2 * self.EDGE_ROWS)

    def cell_under(self, event: MouseEvent) -> PictureCell | None:
        cell = PictureCell(event.x - 1, event.y - self.EDGE_ROWS)
        return cell if self.inner_size.contains(*cell) else None

    def ask(self, action: Action, is_motion: bool = False) -> None:
        """Of several motions that wait, only the last is acted on."""
        self.screen.post_message(self.Asked(action, is_motion))

    def is_on_text(self, event: MouseEvent, text: str) -> bool:
        """Whether the mouse is on the last place in its row that shows this text."""
        cell = self.cell_under(event)
        if cell is None or event.y >= len(self._rows):
            return False
        before, found, _ = text_of(self._rows[event.y]).rpartition(text)
        return cell_len(before) <= cell.column < cell_len(before + found)

    def show(self) -> None:
        if not self.display:
            self.awaits_paint = False  # a pane that was hidden meanwhile is never painted
        if changed := self._redraw():
            self.awaits_paint = True
            width = self.size.width  # which Textual works out afresh each time
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        self.awaits_paint = False
        size, palette = self.size, palette_of(self.app)
        if (size, palette) != self._drawn_for:
            self._drawn_for = size, palette
            self._strips = {}
            self._redraw()
        for y in crop.line_range:
            if y not in self._strips:
                self._strips[y] = self._strip(y, size.width, palette)
        strips = [self._strips[y] for y in crop.line_range]
        if crop.width == size.width:
            return strips
        return [strip.crop(crop.x, crop.right) for strip in strips]

    def _redraw(self) -> list[int]:
        """Draw the picture again, and return the rows that changed."""
        width, height = self.inner_size
        if self.player is None or not self.display or width < 1:
            self._drawn_for = None  # the run goes on without us, so catch up when next seen
            return []
        picture = self.draw(self.player, width, height)
        rows = _with_edges(picture, width, height) if self.EDGE_ROWS else picture.lines
        changed = [y for y, (was, now) in enumerate(zip_longest(self._rows, rows)) if was != now]
        self._rows = rows
        for y in changed:
            self._strips.pop(y, None)
        return changed

    def _strip(self, y: int, width: int, palette: Palette) -> Strip:
        """One row between its two sides, cut or padded to fit."""
        left, right = self._sides(y)
        segments = [Segment(left, palette[Ink.FAINT])]
        room = max(0, width - 2)
        for text, ink in self._rows[y] if y < len(self._rows) else BLANK:
            size = cell_len(text)
            if size > room:
                text, size = shortened(text, room), room
            if text:
                segments.append(Segment(text, palette[ink]))
                room -= size
        segments.append(Segment(" " * room + right, palette[Ink.FAINT]))
        strip = Strip(segments[:width], width)  # a pane one column wide has only its left side
        if self.app.no_color:
            _, background = self.background_colors
            for line_filter in self.get_line_filters():
                strip = strip.apply_filter(line_filter, background)
        return strip

    def _sides(self, y: int) -> tuple[str, str]:
        if not self.EDGE_ROWS:
            return " ", " "
        if y == 0:
            return "╭", "╮"
        return ("╰", "╯") if y == len(self._rows) - 1 else ("│", "│")


class Banner(Pane):
    """A pane with no box, above or below the others, and as tall as its text."""

    EDGE_ROWS = 0
    _height = 1

    def is_wanted(self, player: Player, beside: Collection[str]) -> bool:
        """`beside` names the boxed panes that are showing."""
        return True

    def show(self) -> None:
        super().show()
        if self._rows and len(self._rows) != self._height:
            self._height = len(self._rows)
            self.styles.height = self._height

    def on_resize(self) -> None:
        self.show()


class TablePane(Pane):
    """A pane whose rows scroll. Only those in view are ever made."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.page = 1  # how many rows are in view
        self.top = 0  # the first of them

    def turn_wheel(self, rows: int) -> None:
        raise NotImplementedError

    def on_mouse_scroll_up(self, event: MouseScrollUp) -> None:
        self.turn_wheel(-_WHEEL_ROWS)

    def on_mouse_scroll_down(self, event: MouseScrollDown) -> None:
        self.turn_wheel(_WHEEL_ROWS)

    def with_scrollbar(self, rows: list[Line], total: int, width: int) -> list[Line]:
        """The rows must leave the last column free. It stays so if they are all in view."""
        if total <= self.page or width < 2:
            return rows
        thumb = round(self.top / (total - self.page) * (self.page - 1))
        return [
            (*row, ("█", Ink.MUTED) if number == thumb else ("│", Ink.FAINT))
            for number, row in enumerate(rows)
        ]


def padded(lines: list[Line], height: int) -> list[Line]:
    return lines + [BLANK] * (height - len(lines))


def _with_edges(picture: Picture, width: int, height: int) -> list[Line]:
    """The title goes in the top edge, and the legend and the footer in the bottom one."""
    title = _inset(_whole_parts(picture.title, width), width)
    top = _rule(1), (title, Ink.STRONG), _rule(width - 1 - cell_len(title))

    footer = _inset(picture.footer, width)
    legend = ((" ", Ink.FAINT), *picture.legend, (" ", Ink.FAINT)) if picture.legend else BLANK
    between = width - 2 - width_of(legend) - cell_len(footer)
    bottom = _rule(1), *legend, _rule(between), (footer, Ink.MUTED), _rule(1)
    return [top, *padded(picture.lines[: max(0, height)], height), bottom]


def _whole_parts(title: str, width: int) -> str:
    """A narrow pane drops the last parts of "Cost surface · close-up", rather than cut a word."""
    while " · " in title and cell_len(title) > width - _AROUND_AN_INSET:
        title = title.rpartition(" · ")[0]
    return title


def _inset(text: str, width: int) -> str:
    return f" {shortened(text, width - _AROUND_AN_INSET)} " if text else ""


def _rule(length: int) -> tuple[str, Ink]:
    return "─" * length, Ink.FAINT
