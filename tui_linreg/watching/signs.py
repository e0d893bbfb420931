"""Signs that a guess is right: the loop's other values are that line's errors, cost or gradient."""

from collections import defaultdict

import numpy as np

from ..descent import Floats
from ..engine.dataset import Dataset, Flags
from ..engine.recipe import COSTS
from .record import RecordedLoop

FIRST = 6  # rows in which to look
_POINTS = 50  # of a column
_AGREES = 1e-4


class Signs:
    """What the first passes of a stretch worked out. Each table has a row for each variable."""

    def __init__(
        self, loop: RecordedLoop, start: int, series: dict[str, Floats], histories: list[Floats]
    ) -> None:
        self._names = list(series)
        self._numbers = np.array([_padded(values) for values in series.values()]).reshape(-1, FIRST)
        kept = np.array([_padded(values) for values in histories]).reshape(-1, FIRST)
        self._costs = np.vstack([self._numbers[:, 1:4], kept[:, :3]])

        # The columns that the first and second passes made, by that pass and by their length.
        made = defaultdict(list)
        at_first = loop.columns_at(start)
        for number in (1, 2):
            for name, column in loop.columns_at(start + number).items():
                if column is not at_first.get(name):
                    made[number, len(column)].append(column[:_POINTS])
        self._columns = {key: np.array(columns) for key, columns in made.items()}

    def has_errors_of(self, m: Floats, b: Floats, x: Floats, y: Floats, may_be_zero: bool) -> bool:
        """Or its predictions. A parameter of 0 would confirm any guess, unless it `may_be_zero`."""
        for (number, length), columns in self._columns.items():
            for row in (number - 1, number):
                if length != len(x) or row >= len(m) or m[row] == 0:
                    continue
                predicted = m[row] * x[:_POINTS] + b[row]
                errors = predicted - y[:_POINTS]
                if (may_be_zero or b[row] != 0) and _has_any(columns, [predicted, errors, -errors]):
                    return True
        return False

    def has_cost_of(self, m: Floats, b: Floats, data: Dataset) -> bool:
        if len(m) < 4:
            return False
        m = m[:4]
        b = b[:4]
        mse = data.bowl.cost(m, b)
        costs = [np.sqrt(mse), *(cost.weight(data.count) * mse for cost in COSTS.values())]
        if data.count <= 100 * _POINTS:
            costs.append(np.abs(np.outer(m, data.x) + b[:, None] - data.y).mean(axis=1))
        before_each = [cost[:3] for cost in costs]
        after_each = [cost[1:] for cost in costs]
        return _has_any(self._costs, before_each + after_each)

    def multiples_of(self, wanted: Floats, apart_from: tuple[str, ...] = ()) -> int:
        """How many of its numbers are steady multiples of this, before each pass or after it."""
        wanted = _padded(wanted)
        is_a_multiple = np.zeros(len(self._names), bool)
        for lag in (0, 1, 2):
            ratios = self._numbers[:, 2:5] / wanted[lag : lag + 3]
            is_a_multiple |= agree(ratios[:, :1], ratios[:, 1:]).all(axis=1)
        found = [name for name, is_one in zip(self._names, is_a_multiple, strict=True) if is_one]
        return len(set(found) - set(apart_from))


def agree(first: Floats, second: Floats) -> Flags:
    are_close = np.abs(first - second) <= _AGREES * np.abs(first)
    return np.asarray(are_close & (first != 0) & np.isfinite(first))


def _has_any(table: Floats, wanted: list[Floats]) -> bool:
    """Whether some row of the table is one of these."""
    rows = np.array(wanted)[:, None, :]
    allowed = _AGREES / 10 * np.abs(rows).max(axis=2, keepdims=True)
    return bool((np.abs(table - rows) <= allowed).all(axis=2).any())


def _padded(values: Floats) -> Floats:
    return np.append(values[:FIRST], np.full(max(0, FIRST - len(values)), np.nan))
