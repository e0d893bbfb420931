"""Points and lines → braille dots, soon enough for 60 frames a second.

plotext draws them. It takes about 0.5 ms for a call, 16 µs for each corner of a line and 1 µs for
each dot between, so it is spared what it can be. A curve is rid of needless corners and drawn in
pieces. A cache keeps each piece, so that as a run goes on, plotext draws only what is new.

What would still take plotext most of a frame is a dense mass of dots, which NumPy sets at once.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import atan2, hypot, inf, pi, remainder
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...descent import Floats
from ..clipping import segments_in_view
from .plotting import DOTS_ACROSS, DOTS_DOWN, Braille, Dot, Patch, draw_dots

Dots = Floats  # a row of x over a row of y, in dots from the lower left corner

_DOTS_IN_A_PIECE = 100
_MOST_NEWEST_SEGMENTS = 6
_CORNER_WORK = 16  # plotext spends as long on a corner as on so many dots
_LEEWAY = 0.3  # of a dot: how far a shortcut may stray from the curve
_LONGEST_SHORTCUT = 24  # dots; a longer one would visibly wobble as its end moves
_DASH, _DASH_AND_GAP = 3, 6  # dots
_BIT_OF_DOT = np.array([[0, 3], [1, 4], [2, 5], [6, 7]])  # by its row and column in the cell


class DotGrid(NamedTuple):
    """The dots of a plot of so many cells. Places on it run from 0 to 1 each way."""

    columns: int
    rows: int

    @property
    def width(self) -> int:
        return self.columns * DOTS_ACROSS

    @property
    def height(self) -> int:
        return self.rows * DOTS_DOWN

    def dots_at(self, places: Floats) -> Dots:
        """A place on the edge, or just outside it, moves to the middle of the nearest dot."""
        size = np.array([[self.width], [self.height]])
        dots: Dots = np.minimum(np.maximum(places * size, 0.5), size - 0.5)
        return dots

    def points(self, dots: Dots) -> Braille:
        return self._drawn_by_plotext(dots, np.zeros(dots.shape[1], np.bool_))

    def line(self, x: Floats, y: Floats, spare_work: float, is_dashed: bool = False) -> Braille:
        """The line through these places.

        plotext always has time to cross the plot once. `spare_work` is how many more dots it may
        draw for a line that zig-zags. A line that needs more than that is a dense scribble.
        """
        starts, ends = (self.dots_at(places) for places in segments_in_view(x, y))
        if is_dashed and starts.size:
            starts, ends = _dashes(starts, ends)
        elif _work_for(starts, ends) > self.width + self.height + spare_work:
            return self.dense(_every_dot_along(starts, ends))
        return self._drawn_by_plotext(*_chained(starts, ends))

    def dense(self, dots: Dots) -> Braille:
        """Any number of dots, set by NumPy."""
        across, up = dots.astype(np.int64)
        down = self.height - 1 - up
        row, row_in_cell = np.divmod(down, DOTS_DOWN)
        column, column_in_cell = np.divmod(across, DOTS_ACROSS)
        is_lit = np.zeros((self.rows * self.columns, DOTS_DOWN * DOTS_ACROSS), np.bool_)
        is_lit[row * self.columns + column, _BIT_OF_DOT[row_in_cell, column_in_cell]] = True
        return np.packbits(is_lit.ravel(), bitorder="little").reshape(self.rows, self.columns)

    def _drawn_by_plotext(self, dots: Dots, is_joined: NDArray[np.bool_]) -> Braille:
        braille = np.zeros((self.rows, self.columns), np.uint8)
        for piece in _pieces(dots, is_joined):
            # Measured from the cell that it starts in, a piece is the same wherever it lies.
            column = int(piece[0, 0]) // DOTS_ACROSS
            row = int(piece[0, 1]) // DOTS_DOWN
            shape = piece - (column * DOTS_ACROSS, row * DOTS_DOWN, 0)
            patch = _drawn_piece(shape.tobytes())
            height, width = patch.braille.shape
            left = column + patch.left
            top = self.rows - (row + patch.bottom) - height
            braille[top : top + height, left : left + width] |= patch.braille
        return braille


def _pieces(dots: Dots, is_joined: NDArray[np.bool_]) -> Iterator[Floats]:
    """Rows of x, y and is_joined, cut up so that most pieces are the same in the next frame."""
    count = len(is_joined)
    is_a_curve = count > 2 and is_joined[1:].all()
    # A growing curve's newest segments go one by one. They have only a few different shapes.
    newest = 1 + (count - 2) % _MOST_NEWEST_SEGMENTS if is_a_curve else 0
    settled = count - newest

    # What moves in every frame is put in the middle of its dot, where it moves far less often.
    is_moving = ~(is_joined & np.append(is_joined[1:], False))  # the ends of each line
    is_moving[settled - 1 :] = True
    table = np.vstack([np.where(is_moving, np.floor(dots) + 0.5, dots), is_joined]).T

    # A piece starts on the last dot of the piece before, so that the two meet.
    for first in range(0, settled, _DOTS_IN_A_PIECE):
        yield table[max(0, first - 1) : min(first + _DOTS_IN_A_PIECE, settled)]
    for last in range(settled, count):
        yield table[last - 1 : last + 1]


@lru_cache(maxsize=1024)
def _drawn_piece(table: bytes) -> Patch:
    """Given rows of x, y and is_joined, as bytes because an array cannot be a cache's key."""
    rows = np.frombuffer(table).reshape(-1, 3).tolist()
    return draw_dots(_corners([Dot(x, y, bool(is_joined)) for x, y, is_joined in rows]))


def _chained(starts: Dots, ends: Dots) -> tuple[Dots, NDArray[np.bool_]]:
    """Segments as one row of dots, and whether each is joined to the dot before it."""
    dots = np.empty((2, 2 * starts.shape[1]))
    dots[:, 0::2] = starts
    dots[:, 1::2] = ends
    # Most segments start where the last one ended, and many never leave their dot.
    is_new = np.ones(dots.shape[1], np.bool_)
    whole = np.floor(dots)
    is_new[1:] = (whole[:, 1:] != whole[:, :-1]).any(axis=0)
    kept = np.flatnonzero(is_new)
    return dots[:, kept], kept % 2 == 1


def _corners(dots: list[Dot]) -> list[Dot]:
    """Leave out the dots that a straight line between their neighbours passes anyway."""
    corners = [dots[0]]
    number = 0
    while number < len(dots) - 1:
        number = _end_of_shortcut(dots, number)
        corners.append(dots[number])
    return corners


def _end_of_shortcut(dots: list[Dot], first: int) -> int:
    """The farthest dot to which a straight line from the first passes close to all between."""
    start, second = dots[first], dots[first + 1]
    if not second.is_joined:
        return first + 1
    heading = atan2(second.y - start.y, second.x - start.x)
    # The angles, from that heading, of the lines that pass close to every dot so far.
    least_angle, most_angle = -inf, inf
    reached, end = 0.0, first + 1
    for number in range(first + 1, len(dots)):
        x, y, is_joined = dots[number]
        distance = hypot(x - start.x, y - start.y)
        angle = remainder(atan2(y - start.y, x - start.x) - heading, 2 * pi)
        goes_on = is_joined and reached < distance and reached < _LONGEST_SHORTCUT
        if not (goes_on and least_angle <= angle <= most_angle):
            break
        least_angle = max(least_angle, angle - _LEEWAY / distance)
        most_angle = min(most_angle, angle + _LEEWAY / distance)
        reached, end = distance, number
    return end


def _work_for(starts: Dots, ends: Dots) -> int:
    """How long plotext would take over these segments, counted in dots."""
    moves = np.floor(ends) - np.floor(starts)
    length = abs(moves).max(axis=0).sum()
    reversals = 0
    for along_one_axis in moves:
        is_forward = along_one_axis[along_one_axis != 0] > 0
        reversals += int(np.count_nonzero(is_forward[1:] != is_forward[:-1]))
    return int(length) + _CORNER_WORK * reversals


def _dashes(starts: Dots, ends: Dots) -> tuple[Dots, Dots]:
    dots = _every_dot_along(starts, ends)
    firsts = np.arange(0, dots.shape[1], _DASH_AND_GAP)
    lasts = np.minimum(firsts + _DASH - 1, dots.shape[1] - 1)
    return dots[:, firsts], dots[:, lasts]


def _every_dot_along(starts: Dots, ends: Dots) -> Dots:
    lengths = abs(ends.astype(np.int64) - starts.astype(np.int64)).max(axis=0)
    strides = (ends - starts) / np.maximum(lengths, 1)
    counts = lengths + 1
    # For segments of 3 and 2 dots, this is 0, 1, 2, 0, 1.
    numbers = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
    dots: Dots = starts.repeat(counts, axis=1) + numbers * strides.repeat(counts, axis=1)
    return dots
