"""A grid of glyphs and inks within two axes. Places on it run from 0 to 1 each way."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...descent import Floats
from ..clipping import segments_in_view
from ..scene import Ink
from .axes import Axis, frame
from .picture import PENS, Line, Span

BLANK, HALF_BLOCK, BRAILLE = ord(" "), ord("▀"), 0x2800
ACROSS, DOWN = 2, 4  # dots in a braille cell
_BIT_NUMBERS = np.array([[0, 3], [1, 4], [2, 5], [6, 7]])  # of the dots in a cell
_PLAIN = str.maketrans("●•◆■✚▲▼╌┄┊━→↗↑↖←↙↓↘░", "oo#@+^v-~:*>/^\\</v\\/")


def plain_text(text: str, plain: bool) -> str:
    return text.translate(_PLAIN) if plain else text


class Canvas:
    def __init__(self, x_axis: Axis, y_axis: Axis, plain: bool) -> None:
        self.x_axis, self.y_axis, self.plain = x_axis, y_axis, plain
        self.columns, self.rows, left = x_axis.cells, y_axis.cells, y_axis.gutter
        self._all_glyphs = frame(x_axis, y_axis).copy()
        self._all_inks = np.full(self._all_glyphs.shape, Ink.MUTED, np.int32)
        self._all_shades = np.zeros(self._all_glyphs.shape, np.int32)
        self.glyphs = self._all_glyphs[: self.rows, left:]
        self.inks = self._all_inks[: self.rows, left:]
        self.shades = self._all_shades[: self.rows, left:]
        self.taken = np.zeros((self.rows, self.columns), np.bool_)  # what no label may cover

    def place(self, x: Any, y: Any) -> tuple[Any, Any]:
        return self.x_axis.share(x), self.y_axis.share(y)

    def stroke(self, x: Floats, y: Floats, ink: Ink, glyph: str, is_dashed: bool = False) -> None:
        """A line through these places. `glyph` is for a font without braille."""
        start, end = segments_in_view(x, y)
        size = np.array([[self.columns * ACROSS], [self.rows * DOWN]])
        start, delta = start * size, (end - start) * size
        counts = abs(delta).max(axis=0, initial=0).astype(np.int64) + 2
        shares = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
        dots = start.repeat(counts, axis=1) + shares * (delta / (counts - 1)).repeat(counts, axis=1)
        across, up = np.minimum(dots.astype(np.int64), size - 1)
        if is_dashed:
            is_drawn = np.arange(len(up)) % 6 < 3
            across, up = across[is_drawn], up[is_drawn]
        self.overlay(self.bits(across, up), ink, glyph)

    def bits(self, across: NDArray[np.int64], up: NDArray[np.int64]) -> NDArray[np.uint8]:
        """Each cell's share of these dots, as braille has them."""
        down = self.rows * DOWN - 1 - up
        lit = np.zeros((self.rows * self.columns, DOWN * ACROSS), np.bool_)
        lit[(down >> 2) * self.columns + (across >> 1), _BIT_NUMBERS[down & 3, across & 1]] = True
        return np.packbits(lit.ravel(), bitorder="little").reshape(self.rows, -1)

    def overlay(self, bits: NDArray[np.uint8], ink: Ink, glyph: str) -> None:
        drawn = bits.nonzero()
        old, new = self.glyphs[drawn], bits[drawn].astype(np.uint32) | BRAILLE
        # Braille dots of one ink share a cell; a different ink takes the cell over.
        is_shared = (self.inks[drawn] == ink.value) & (old >> 8 == BRAILLE >> 8)
        self.glyphs[drawn] = ord(glyph) if self.plain else np.where(is_shared, old | new, new)
        self.inks[drawn] = ink.value
        self.taken[drawn] = True

    def cell_of(self, x: float, y: float) -> tuple[int, int] | None:
        """The row and column, if the place is in view."""
        if not (0 <= x <= 1 and 0 <= y <= 1):
            return None
        row = self.rows - 1 - min(int(y * self.rows), self.rows - 1)
        return row, min(int(x * self.columns), self.columns - 1)

    def mark(self, x: float, y: float, glyph: str, ink: Ink) -> None:
        if cell := self.cell_of(x, y):
            self.glyphs[cell], self.inks[cell] = ord(plain_text(glyph, self.plain)), ink.value
            self.taken[cell] = True

    def fill(self, where: Any, glyph: str, ink: Ink) -> None:
        self.glyphs[where] = ord(plain_text(glyph, self.plain))
        self.inks[where] = ink.value

    def label(self, cells: list[tuple[int, int]], text: str, ink: Ink) -> bool:
        """Centre our own one-cell letters on the first of these cells where they cover nothing."""
        for row, middle in cells:
            left = middle - len(text) // 2
            room = row, slice(max(0, left - 1), left + len(text) + 1)
            fits = 0 <= row < self.rows and 0 <= left <= self.columns - len(text)
            if fits and not self.taken[room].any():
                self.glyphs[row, left : left + len(text)] = [*map(ord, text)]
                self.inks[row, left : left + len(text)] = ink.value
                self.taken[row, left : left + len(text)] = True
                return True
        return False

    def lines(self) -> list[Line]:
        height, width = self._all_glyphs.shape
        text = self._all_glyphs.tobytes().decode("utf-32-le")
        # A blank takes the pen on its left, which leaves the terminal far fewer changes of colour.
        drawn = self._all_glyphs != BLANK
        drawn[:, 0] = True
        drawn[:, 1:] |= self._all_shades[:, 1:] != self._all_shades[:, :-1]
        cells = np.flatnonzero(drawn)
        styles = (self._all_inks + PENS * self._all_shades).ravel()[cells]
        changes = cells % width == 0
        changes[1:] |= styles[1:] != styles[:-1]
        starts = cells[changes].tolist()
        rows: list[list[Span]] = [[] for _ in range(height)]
        ends = [*starts[1:], len(text)]
        for start, end, style in zip(starts, ends, styles[changes].tolist(), strict=True):
            rows[start // width].append((text[start:end], style))
        return [tuple(row) for row in rows]
