"""A grid of glyphs and inks with axes, which a chart draws on in its own units."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..descent import Floats
from .axis import Axis
from .picture import Ink, Line, Span
from .plotting import BLANK, Glyphs, frame, stroke

AXIS_ROWS = 2
_MIN_LABEL = 5  # so that the plot does not shift when its labels change
_BRAILLE = 0x2800
_SETTLED_BATCH = 16
_PLAIN = str.maketrans("●•◆✚▲▼╌┄┊━→↗↑↖←↙↓↘⠒", "oo#+^v-~:*>/^\\</v\\.")


def plain_text(text: str, plain: bool) -> str:
    return text.translate(_PLAIN) if plain else text


def gutter(y_axis: Axis) -> int:
    """The columns that the left axis and its labels take."""
    return max(_MIN_LABEL, *(len(text) for _, text in y_axis.ticks)) + 1


class Canvas:
    def __init__(self, width: int, height: int, x_axis: Axis, y_axis: Axis, plain: bool) -> None:
        self.x_axis, self.y_axis, self.plain = x_axis, y_axis, plain
        self.left = gutter(y_axis)
        self.columns, self.rows = width - self.left, height - AXIS_ROWS
        x_ticks = tuple((x_axis.share(at), text) for at, text in x_axis.ticks)
        y_ticks = tuple((y_axis.share(at), text.rjust(self.left - 1)) for at, text in y_axis.ticks)
        self._all_glyphs = frame(width, height, x_ticks, y_ticks).copy()
        self._all_inks = np.full((height, width), Ink.MUTED, np.uint8)
        self._all_shades = np.zeros((height, width), np.uint8)
        self.shades = self._all_shades[: self.rows, self.left :]
        self._hiding_cost = np.zeros((self.rows, self.columns), np.int64)
        self.glyphs = self._all_glyphs[: self.rows, self.left :]
        self.inks = self._all_inks[: self.rows, self.left :]

    @staticmethod
    def fits(width: int, height: int, y_axis: Axis) -> bool:
        return width - gutter(y_axis) >= 4 and height - AXIS_ROWS >= 2

    def line(self, x: Floats, y: Floats, ink: Ink, main: bool = False) -> None:
        self._overlay(self._stroke(x, y, main), ink)

    def growing_line(self, x: Floats, y: Floats, ink: Ink, main: bool = False) -> None:
        """A line that gains points at its end. Its settled part comes from the cache."""
        cut = max(0, len(x) - 2) // _SETTLED_BATCH * _SETTLED_BATCH
        if cut:
            self.line(x[: cut + 1], y[: cut + 1], ink, main)
        self.line(x[cut:], y[cut:], ink, main)

    def cell_of(self, x: float, y: float) -> tuple[int, int] | None:
        """The row and column, if the point is in view."""
        across, up = self.x_axis.share(float(x)), self.y_axis.share(float(y))
        if not (0 <= across <= 1 and 0 <= up <= 1):
            return None
        row = self.rows - 1 - min(int(up * self.rows), self.rows - 1)
        return row, min(int(across * self.columns), self.columns - 1)

    def mark(self, x: float, y: float, glyph: str, ink: Ink) -> None:
        if cell := self.cell_of(x, y):
            self.write(*cell, glyph, ink)
            self._hiding_cost[cell] = 10

    def rule(self, row: int, glyph: str, ink: Ink) -> None:
        self.write(row, 0, glyph * self.columns, ink)
        self._hiding_cost[row] = -1  # a caption may sit on it

    def write(self, row: int, column: int, text: str, ink: Ink) -> None:
        """Our own one-cell letters, moved left if they would overrun."""
        text = plain_text(text, self.plain)[: self.columns]
        column = max(0, min(column, self.columns - len(text)))
        if 0 <= row < self.rows:
            self.glyphs[row, column : column + len(text)] = [*map(ord, text)]
            self.inks[row, column : column + len(text)] = ink

    def caption(self, rows: Iterable[int], right: bool, lines: list[tuple[str, Ink]]) -> None:
        """A block of text at the side, in the first of `rows` where it hides the least."""
        width, lines = max(len(text) for text, _ in lines), lines[: self.rows]
        columns = [max(0, self.columns - width), 0][:: 1 if right else -1]
        places = [
            (row, column)
            for row in rows
            for column in columns
            if 0 <= row <= self.rows - len(lines)
        ]
        if places:
            drawn = (self.glyphs != BLANK) + self._hiding_cost
            row, column = min(
                places,
                key=lambda at: drawn[at[0] : at[0] + len(lines), at[1] : at[1] + width].sum(),
            )
            self._hiding_cost[row : row + len(lines), column : column + width] = 100
            for offset, (text, ink) in enumerate(lines):
                self.write(row + offset, column, text, ink)

    def fill(self, where: NDArray[np.bool_], glyph: str, ink: Ink) -> None:
        self.glyphs[where] = ord(plain_text(glyph, self.plain))
        self.inks[where] = ink

    def lines(self) -> list[Line]:
        height, width = self._all_glyphs.shape
        text = self._all_glyphs.tobytes().decode("utf-32-le")
        # A blank takes the ink on its left, which leaves the terminal far fewer changes of colour.
        drawn = self._all_glyphs != BLANK
        drawn[:, 0] = True
        drawn[:, 1:] |= self._all_shades[:, 1:] != self._all_shades[:, :-1]
        cells = np.flatnonzero(drawn)
        inks = (self._all_inks + len(Ink) * self._all_shades).ravel()[cells]
        changes = cells % width == 0
        changes[1:] |= inks[1:] != inks[:-1]
        starts = cells[changes].tolist()
        rows: list[list[Span]] = [[] for _ in range(height)]
        ends = [*starts[1:], len(text)]
        for start, end, ink in zip(starts, ends, inks[changes].tolist(), strict=True):
            rows[start // width].append((text[start:end], ink))
        return [tuple(row) for row in rows]

    def _stroke(self, x: Floats, y: Floats, main: bool) -> Glyphs:
        marker = ("*" if main else ".") if self.plain else "braille"
        with np.errstate(all="ignore"):
            across, up = self.x_axis.share(x), self.y_axis.share(y)
        return stroke(self.columns, self.rows, across, up, marker)

    def _overlay(self, glyphs: Glyphs, ink: Ink) -> None:
        drawn = glyphs != BLANK
        old, new = self.glyphs[drawn], glyphs[drawn]
        # Braille dots of one ink share a cell; a different ink takes the cell over.
        shared = (self.inks[drawn] == ink.value) & (old >> 8 == _BRAILLE >> 8)
        self.glyphs[drawn] = np.where(shared, old | new, new)
        self.inks[drawn] = ink.value
