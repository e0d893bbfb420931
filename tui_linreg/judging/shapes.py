"""What can be said of updates that no rule reproduces.

Batch descent on any points is a linear map: the move is −rate·(H·θ − c), and H is symmetric. So
four rows give the map, and its shape tells whether it could be descent on other points than ours.
"""

from typing import NamedTuple

import numpy as np

from ..descent import Floats
from .evidence import Evidence, Rows

_ROWS_USED = 12
_ROWS_NEEDED = 6  # four to find the map, and the rest to test it
_CLEARLY = 100  # times the uncertainty


class LinearMap(NamedTuple):
    """move = matrix · line + shift"""

    matrix: Floats
    shift: Floats
    error: Floats  # how far each entry of the matrix may be out

    @property
    def is_lopsided(self) -> bool:
        gap = abs(self.matrix[0, 1] - self.matrix[1, 0])
        return bool(gap > _CLEARLY * (self.error[0, 1] + self.error[1, 0]))

    @property
    def mean_x(self) -> float:
        """Of the points on which this would be batch descent."""
        return float(self.matrix[1, 0] / self.matrix[1, 1])

    @property
    def resting_line(self) -> Floats | None:
        """The line from which it would not move."""
        if np.linalg.cond(self.matrix) > 1e12:
            return None
        return np.asarray(np.linalg.solve(self.matrix, -self.shift), float)


def linear_map(evidence: Evidence, rows: Rows) -> LinearMap | None:
    """None if the rows are too few or too alike to tell, or if the update is not linear."""
    rows = rows.first(_ROWS_USED)
    if len(rows.steps) < _ROWS_NEEDED:
        return None
    table = np.column_stack([rows.lines[:-1], np.ones(rows.updates)])
    sizes = np.abs(table).max(axis=0)
    if not sizes.all() or np.linalg.cond(table / sizes) > 1e-3 / evidence.precision:
        return None
    inverse = np.linalg.pinv(table / sizes) / sizes[:, None]
    solution = inverse @ rows.moves
    matrix = solution[:2].T

    rounding = (rows.slack + 1000 * evidence.precision * np.abs(rows.lines)).max(axis=0)
    slack = 4 * (rounding + np.abs(matrix) @ rounding)
    if (np.abs(table @ solution - rows.moves) > slack).any():
        return None
    error = np.outer(slack, np.abs(inverse[:2]).sum(axis=1))
    is_sharp = (error < np.abs(matrix).max(axis=1, keepdims=True) / _CLEARLY).all()
    return LinearMap(matrix, solution[2], error) if is_sharp else None


def fitted_betas(evidence: Evidence, rows: Rows) -> list[float]:
    """Shares of the last move that the rows seem to keep, as momentum or Nesterov would."""
    rows = rows.first(_ROWS_USED)
    if rows.updates < 3:
        return []
    gradients = np.column_stack(evidence.data.bowl.gradient(*rows.lines[:-1].T))
    terms = [rows.moves[:-1], gradients[1:], gradients[:-1]]
    betas = []
    for count in (2, 3):
        table = np.column_stack([term.ravel() for term in terms[:count]])
        if np.isfinite(table).all():
            beta = np.linalg.lstsq(table, rows.moves[1:].ravel(), rcond=None)[0][0]
            betas.append(round(float(beta), 3))
    return [beta for beta in betas if 0.05 <= beta < 1]
