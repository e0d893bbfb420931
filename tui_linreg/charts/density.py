"""How many points fall in each cell of a grid, in the same time for any number of points."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ..engine.dataset import Dataset, Range
from .axis import padded

_GRID = 1024  # finer than any terminal
_DIRECT = 20_000  # points that are quicker to count afresh
_sums: WeakKeyDictionary[Dataset, NDArray[np.int32]] = WeakKeyDictionary()


def counts(data: Dataset, x: Range, y: Range, columns: int, rows: int) -> NDArray[Any]:
    """Row 0 is the lowest."""
    if data.count <= _DIRECT:
        return _binned(data, x, y, columns, rows)
    x_all, y_all = padded(*data.x_range, 1e-6), padded(*data.y_range, 1e-6)
    if data not in _sums:  # of all the points below and left of each corner of a fine grid
        fine = _binned(data, x_all, y_all, _GRID, _GRID).astype(np.int32)
        _sums[data] = np.pad(fine.cumsum(0, np.int32).cumsum(1, np.int32), ((1, 0), (1, 0)))

    def corners(view: Range, whole: Range, cells: int) -> NDArray[np.int64]:
        shares = (np.linspace(*view, cells + 1) - whole[0]) / (whole[1] - whole[0])
        return np.asarray((shares.clip(0, 1) * _GRID).round(), np.int64)

    sums = _sums[data][corners(y, y_all, rows)][:, corners(x, x_all, columns)]
    return np.diff(np.diff(sums, axis=0), axis=1)


def _binned(data: Dataset, x: Range, y: Range, columns: int, rows: int) -> NDArray[Any]:
    # A border of cells catches the points that are out of view.
    across = ((data.x - x[0]) / (x[1] - x[0]) * columns + 1).clip(0, columns + 1).astype(np.int32)
    up = ((data.y - y[0]) / (y[1] - y[0]) * rows + 1).clip(0, rows + 1).astype(np.int32)
    found = np.bincount(up * (columns + 2) + across, minlength=(rows + 2) * (columns + 2))
    return found.reshape(rows + 2, columns + 2)[1:-1, 1:-1]
