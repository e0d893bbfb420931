"""Where the squares on the errors go. Places run from 0 to 1 each way across the plot."""

import numpy as np

from ..descent import Floats

_TALLEST = 100  # plots; a diverging line is cut off here, far out of view


def square_outlines(
    x: Floats, y: Floats, on_line: Floats, width_per_height: float
) -> tuple[Floats, Floats]:
    """One path around them all, with NaN between. Each has its point's error as one side."""
    on_line = on_line.clip(-_TALLEST, _TALLEST)
    width = abs(y - on_line) * width_per_height
    far_x = np.where(x < 0.5, x + width, x - width)  # towards the middle, where there is room
    gap = np.full(len(x), np.nan)
    across = np.column_stack([x, x, far_x, far_x, x, gap])
    up = np.column_stack([on_line, y, y, on_line, on_line, gap])
    return across.ravel(), up.ravel()
