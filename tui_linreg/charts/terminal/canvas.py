"""A grid of glyphs and inks within two axes. Places on it run from 0 to 1 each way."""

from typing import Any

import numpy as np

from ...descent import Floats
from ..scene import Ink
from .axes import Axis
from .braille import DotGrid
from .picture import PENS, Line, Span
from .plotting import BLANK, EMPTY_BRAILLE, Braille, draw_frame

Cell = tuple[int, int]  # a row from the top, and a column from the left

_PLAIN = str.maketrans("●•◆■✚▲▼╌┄┊━→↗↑↖←↙↓↘░", "oo#@+^v-~:*>/^\\</v\\/")


def plain_text(text: str, plain: bool) -> str:
    return text.translate(_PLAIN) if plain else text


class Canvas:
    def __init__(self, x_axis: Axis, y_axis: Axis, plain: bool) -> None:
        self.x_axis = x_axis
        self.y_axis = y_axis
        self.plain = plain
        self.columns = x_axis.cells
        self.rows = y_axis.cells
        self.dot_grid = DotGrid(self.columns, self.rows)
        self.spare_work = 0.0  # for each line; see DotGrid.line

        # The whole picture, with the axes and their labels.
        self._all_glyphs = draw_frame(x_axis, y_axis).copy()
        self._all_inks = np.full(self._all_glyphs.shape, Ink.MUTED, np.int32)
        self._all_shades = np.zeros(self._all_glyphs.shape, np.int32)
        # The part of it within the axes. Writing to these writes to those.
        plot = np.s_[: self.rows, y_axis.gutter :]
        self.glyphs = self._all_glyphs[plot]
        self.inks = self._all_inks[plot]
        self.shades = self._all_shades[plot]
        self.taken = np.zeros((self.rows, self.columns), np.bool_)  # what no label may cover
        self._lasting: Braille | None = None  # dots that show through whatever is drawn later

    def place(self, x: Any, y: Any) -> tuple[Any, Any]:
        """From data units."""
        return self.x_axis.share(x), self.y_axis.share(y)

    def cell_of(self, x: float, y: float) -> Cell | None:
        """None for a place that is out of view."""
        if not (0 <= x <= 1 and 0 <= y <= 1):
            return None
        rows_below = min(int(y * self.rows), self.rows - 1)
        column = min(int(x * self.columns), self.columns - 1)
        return self.rows - 1 - rows_below, column

    def stroke(
        self, x: Floats, y: Floats, ink: Ink, plain_glyph: str, is_dashed: bool = False
    ) -> None:
        """A line through these places."""
        self.overlay(self.dot_grid.line(x, y, self.spare_work, is_dashed), ink, plain_glyph)

    def lasting_stroke(self, x: Floats, y: Floats, ink: Ink, plain_glyph: str) -> None:
        """Another ink may take over its cells, but keeps its dots, so that it has no gaps."""
        self._lasting = self.dot_grid.line(x, y, self.spare_work, False)
        self.overlay(self._lasting, ink, plain_glyph)

    def overlay(self, braille: Braille, ink: Ink, plain_glyph: str) -> None:
        """Add these dots or, for a font without braille, a glyph in each cell that has any."""
        cells = braille.nonzero()
        if self.plain:
            self.glyphs[cells] = ord(plain_glyph)
        else:
            old = self.glyphs[cells]
            new = braille[cells].astype(np.uint32) + EMPTY_BRAILLE
            if self._lasting is not None:
                new |= self._lasting[cells]
            # A cell has one colour. So dots of one ink share it, and another ink takes it over.
            was_braille = (old >= EMPTY_BRAILLE) & (old < EMPTY_BRAILLE + 256)
            is_shared = was_braille & (self.inks[cells] == ink.value)
            self.glyphs[cells] = np.where(is_shared, old | new, new)
        self.inks[cells] = ink.value
        self.taken[cells] = True

    def mark(self, cell: Cell | None, glyph: str, ink: Ink) -> None:
        if cell is not None:
            self.fill(cell, glyph, ink)
            self.taken[cell] = True

    def shows(self, cell: Cell, glyph: str) -> bool:
        return bool(self.glyphs[cell] == ord(plain_text(glyph, self.plain)))

    def fill(self, cells: Any, glyph: str, ink: Ink) -> None:
        """A background, which labels may cover. `cells` is any NumPy index."""
        self.glyphs[cells] = ord(plain_text(glyph, self.plain))
        self.inks[cells] = ink.value

    def label(self, choices: list[Cell], text: str, ink: Ink) -> None:
        """Centre our own one-cell letters on the first of these cells where they cover nothing."""
        for row, middle in choices:
            left = middle - len(text) // 2
            right = left + len(text)
            if left < 0 or right > self.columns:
                continue
            if self.taken[row, max(0, left - 1) : right + 1].any():
                continue
            self.glyphs[row, left:right] = [ord(letter) for letter in text]
            self.inks[row, left:right] = ink.value
            self.taken[row, left:right] = True
            return

    def lines(self) -> list[Line]:
        """The picture as spans of text that each have one style."""
        height, width = self._all_glyphs.shape
        text = self._all_glyphs.tobytes().decode("utf-32-le")
        starts, styles = self._span_starts()
        ends = [*starts[1:], len(text)]
        rows: list[list[Span]] = [[] for _ in range(height)]
        for start, end, style in zip(starts, ends, styles, strict=True):
            rows[start // width].append((text[start:end], style))
        return [tuple(row) for row in rows]

    def _span_starts(self) -> tuple[list[int], list[int]]:
        """The cells, counted row after row, at which a row or a style begins; and their styles."""
        # A blank has no ink to show. Letting it run on in the span to its left leaves the
        # terminal far fewer changes of colour.
        shows_style = self._all_glyphs != BLANK
        shows_style[:, 0] = True
        shows_style[:, 1:] |= self._all_shades[:, 1:] != self._all_shades[:, :-1]
        cells = np.flatnonzero(shows_style)
        styles = (self._all_inks + PENS * self._all_shades).ravel()[cells]
        starts_span = cells % self._all_glyphs.shape[1] == 0
        starts_span[1:] |= styles[1:] != styles[:-1]
        return cells[starts_span].tolist(), styles[starts_span].tolist()
