"""How many points fall in each cell of a grid, in the same time for any number of points."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ..descent import Floats
from ..engine.dataset import Dataset, Range
from .axis import padded

_FINE_CELLS = 1024  # each way; finer than any terminal
_MOST_TO_COUNT_AFRESH = 20_000
_running_totals: WeakKeyDictionary[Dataset, NDArray[np.int32]] = WeakKeyDictionary()


def count_points(data: Dataset, x: Range, y: Range, columns: int, rows: int) -> NDArray[Any]:
    """On a grid that covers these ranges. Row 0 is the lowest."""
    if data.count <= _MOST_TO_COUNT_AFRESH:
        return _counted(data, x, y, columns, rows)

    # Count once, on a fine grid, how many points lie below and to the left of each corner.
    # The number in any rectangle then follows from the totals at its four corners.
    all_x = padded(*data.x_range, 1e-6)
    all_y = padded(*data.y_range, 1e-6)
    if data not in _running_totals:
        fine = _counted(data, all_x, all_y, _FINE_CELLS, _FINE_CELLS).astype(np.int32)
        totals = fine.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)
        _running_totals[data] = np.pad(totals, ((1, 0), (1, 0)))
    row_edges = _fine_edges(y, all_y, rows)
    column_edges = _fine_edges(x, all_x, columns)
    at_corners = _running_totals[data][row_edges][:, column_edges]
    return np.diff(np.diff(at_corners, axis=0), axis=1)


def _fine_edges(view: Range, whole: Range, cells: int) -> NDArray[np.int64]:
    """For each edge of the view's cells, the nearest edge on the fine grid."""
    low, high = whole
    shares = (np.linspace(*view, cells + 1) - low) / (high - low)
    return np.asarray((shares.clip(0, 1) * _FINE_CELLS).round(), np.int64)


def _counted(data: Dataset, x: Range, y: Range, columns: int, rows: int) -> NDArray[Any]:
    # A border of one cell all round catches the points that are out of view.
    column = _cell_numbers(data.x, x, columns)
    row = _cell_numbers(data.y, y, rows)
    width, height = columns + 2, rows + 2
    counts = np.bincount(row * width + column, minlength=width * height)
    return counts.reshape(height, width)[1:-1, 1:-1]


def _cell_numbers(values: Floats, view: Range, cells: int) -> NDArray[np.int32]:
    """From 1 up within the view. All that is below it gets 0, and all above it cells + 1."""
    low, high = view
    numbers = (values - low) / (high - low) * cells + 1
    return numbers.clip(0, cells + 1).astype(np.int32)
