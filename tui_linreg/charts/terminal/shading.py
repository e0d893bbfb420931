"""The contours of the cost surface, drawn on a canvas."""

from functools import lru_cache

import numpy as np

from ..scene import CONTOUR_COUNT, Contours, Ink
from .axes import Axis
from .canvas import Canvas, Cell
from .plotting import BLANK

_UPPER_HALF_BLOCK = ord("▀")
_LABELLED_RINGS = (0, 2, 4)
# Counted round a ring's places. The first is near its far end, where the rings lie furthest apart.
_FIRST_LABEL_PLACE, _LABEL_PLACE_STRIDE = 56, 6


def draw_contours(canvas: Canvas, contours: Contours, can_shade: bool) -> None:
    """Filled, or as outlines where the terminal has too few colours to shade."""
    drawn = _background(contours, canvas.x_axis, canvas.y_axis, canvas.plain, can_shade)
    canvas.glyphs[:] = drawn.glyphs
    canvas.inks[:] = drawn.inks
    canvas.shades[:] = drawn.shades


def label_contours(canvas: Canvas, contours: Contours) -> None:
    for text, cells in _label_choices(contours, canvas.x_axis, canvas.y_axis):
        canvas.label(cells, text, Ink.TEXT)


@lru_cache(maxsize=8)
def _background(
    contours: Contours, x_axis: Axis, y_axis: Axis, plain: bool, can_shade: bool
) -> Canvas:
    canvas = Canvas(x_axis, y_axis, plain)
    if can_shade:
        _shade(canvas, contours)
    else:
        for level in contours.levels[::2]:  # among them, those that get labels
            canvas.stroke(*canvas.place(*contours.ring(level)), Ink.FAINT, ".")
    return canvas


def _shade(canvas: Canvas, contours: Contours) -> None:
    """A cell shows two shades: a half block in its upper half, on the background of its lower."""
    half_rows = 2 * canvas.rows
    x = canvas.x_axis.value((np.arange(canvas.columns) + 0.5) / canvas.columns)
    y = canvas.y_axis.value(1 - (np.arange(half_rows)[:, None] + 0.5) / half_rows)
    rings_within = np.searchsorted(contours.levels, contours.level_at(x, y))
    shades = CONTOUR_COUNT - rings_within
    upper, lower = shades[0::2], shades[1::2]
    canvas.shades[:] = lower
    if not canvas.plain:
        canvas.glyphs[:] = np.where(upper == lower, BLANK, _UPPER_HALF_BLOCK)
        canvas.inks[:] = len(Ink) + upper  # the pens that follow the inks are the shades


@lru_cache(maxsize=8)
def _label_choices(contours: Contours, x_axis: Axis, y_axis: Axis) -> list[tuple[str, list[Cell]]]:
    """Each label, with the cells on its ring where it may go, the best first."""
    canvas = Canvas(x_axis, y_axis, plain=False)
    choices = []
    for number in _LABELLED_RINGS:
        x, y = canvas.place(*contours.ring(contours.levels[number]))
        order = np.roll(np.arange(len(x)), -_FIRST_LABEL_PLACE)[::_LABEL_PLACE_STRIDE]
        cells = [canvas.cell_of(x[index], y[index]) for index in order]
        choices.append((contours.labels[number], [cell for cell in cells if cell]))
    return choices
