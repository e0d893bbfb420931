"""Each guess names two numbers as m and b, and two columns as x and y. The judge tests it."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.dataset import Dataset, Indices, Origin
from ..errors import InputError
from ..formatting import printable
from ..judging.evidence import FLOAT32, FLOAT64, Batching, Evidence, Rows, side_by_side
from ..session.plan import Plan
from .batches import batchings
from .signs import agree
from .stretches import Stretch

_MOST_COLUMNS = 10
_FIRST = 8  # rows in which to look for signs


class Parameter(NamedTuple):
    name: str  # empty for an intercept that the line does not have
    values: Floats  # at the start and after each pass


@dataclass(frozen=True, eq=False)
class Columns:
    """Two columns of the same length."""

    x_name: str
    y_name: str
    x: Floats
    y: Floats
    program: str  # its name

    @property
    def names(self) -> tuple[str, str]:
        return self.x_name, self.y_name

    @cached_property
    def data(self) -> Dataset | None:
        origin = Origin(printable(self.program), printable(self.x_name), printable(self.y_name))
        try:
            return Dataset.of(self.x, self.y, origin)
        except InputError:
            return None


def column_pairs(stretch: Stretch, program: str, text: str) -> list[Columns]:
    """`text` is the program's source. A table's columns that it names are tried first."""
    distinct: dict[int, tuple[str, Floats]] = {}
    for name, column in stretch.columns.items():
        is_scratch = stretch.loop.is_temporary(name) or name in stretch.loop.streams
        if not (is_scratch or _is_changing(stretch, name)):
            distinct.setdefault(id(column), (name, column))
    if len(distinct) < 2:  # it may work from sums that were taken beforehand
        for name, column in stretch.columns_outside.items():
            distinct.setdefault(id(column), (name, column))

    def is_unmentioned(item: tuple[str, Floats]) -> bool:
        label = re.search(r"\['(.*)'\]$", item[0])
        return label is not None and not re.search(rf"['\".]{re.escape(label[1])}\b", text)

    varied = [item for item in distinct.values() if not (item[1] == item[1][0]).all()]
    columns = sorted(varied, key=is_unmentioned)[:_MOST_COLUMNS]
    return [
        Columns(x_name, y_name, x, y, program)
        for (x_name, x), (y_name, y) in permutations(columns, 2)
        if len(x) == len(y)
    ]


def _is_changing(stretch: Stretch, name: str) -> bool:
    before = stretch.loop.columns_at(stretch.start).get(name)
    after = stretch.loop.columns_at(stretch.start + 1).get(name, before)
    return after is not before


@dataclass(frozen=True, eq=False)
class Guess:
    stretch: Stretch
    m: Parameter
    b: Parameter
    columns: Columns
    hold: str | None = None
    is_told: bool = False  # the user named them

    @cached_property
    def passes(self) -> Indices:
        """The start, and those passes that were steps."""
        lines = side_by_side(self.m.values, self.b.values)
        moves = np.abs(np.diff(lines, axis=0)).max(axis=1)
        has_moved = moves != 0
        if has_moved.all() or not has_moved.any():
            return np.arange(len(lines))
        # A pass that moved nothing was skipped, or left by a break. But once the moves have
        # dwindled to the size of rounding, it is a step all the same.
        last_to_move = np.maximum.accumulate(np.where(has_moved, np.arange(len(moves)), 0))
        rounding = 1000 * self.precision * np.abs(lines[1:]).max(axis=1)
        has_dwindled = has_moved[last_to_move] & (moves[last_to_move] <= rounding)
        return np.append(0, 1 + np.flatnonzero(has_moved | has_dwindled))

    @cached_property
    def precision(self) -> float:
        values = np.append(self.m.values[1:_FIRST], self.b.values[1:_FIRST])
        values = values[np.abs(values) < 1e38]
        are_short = (values * 1024 % 1 == 0).all() and (np.abs(values) < 1e4).all()  # such as 2.5
        return FLOAT32 if (values.astype(np.float32) == values).all() and not are_short else FLOAT64

    @cached_property
    def lines(self) -> Floats:
        return side_by_side(self.m.values[self.passes], self.b.values[self.passes])

    @cached_property
    def is_confirmed(self) -> bool:
        """Whether some other value is this line's prediction, its errors or its cost."""
        signs = self.stretch.signs
        m = self.m.values
        b = self.b.values
        x, y, data = self.columns.x, self.columns.y, self.columns.data
        assert data is not None
        has_errors = signs.has_errors_of(m, b, x, y, may_be_zero=self.hold == "b")
        return self.is_told or has_errors or signs.has_cost_of(m, b, data)

    @cached_property
    def promise(self) -> float:
        """A quick score, so that the likeliest guesses get the judge's time."""
        data = self.columns.data
        assert data is not None
        lines = side_by_side(self.m.values[:_FIRST], self.b.values[:_FIRST])
        gradients = np.column_stack(data.bowl.gradient(*lines[:-1].T))
        ratios = np.diff(lines, axis=0) / gradients
        score = 0.0
        if self.is_confirmed:
            score += 6
        # On standardized points, x and y give the same steps either way round, but other errors.
        x, y = self.columns.x, self.columns.y
        if self.stretch.signs.has_errors_of(self.m.values, self.b.values, x, y, may_be_zero=True):
            score += 0.5
        if agree(ratios[0, 0], ratios[0, 1]):  # its first step is along the gradient
            score += 2
        if len(ratios) > 1:  # each parameter's steps are a steady multiple of its gradient
            score += np.count_nonzero(agree(ratios[0], ratios[1]))
        for gradient in gradients.T:
            if self.stretch.signs.multiples_of(gradient, (self.m.name, self.b.name)):
                score += 1
        # Between equals, the line that ends nearer to the points is the likelier.
        return score + float(np.nan_to_num(0.9 / (1 + np.sqrt(self._shortfall))))

    @property
    def fits_well(self) -> bool:
        data = self.columns.data
        assert data is not None
        return self._shortfall < (data.r_squared(data.bowl.lowest_mse) or 0) / 2

    @property
    def _shortfall(self) -> float:
        """Of its last line's R², beside the best line's."""
        data = self.columns.data
        assert data is not None
        return float(data.bowl.excess(self.m.values[-1], self.b.values[-1]) / data.spread_y**2)

    def evidence(self, plan: Plan, with_batches: bool = True) -> Evidence:
        data = self.columns.data
        assert data is not None
        stretch = self.stretch
        constants = [*stretch.constants.values(), *stretch.snapshot.get("settings", [])]
        changing = []
        for values in self._other_series.values():
            if np.isfinite(values[0]) and values[0] > 0:  # such as an α that decays
                constants += [values[0], values[1]]
            changing += [values[self.passes[1:] - 1], values[self.passes[1:]]]
        if stretch.snapshot:  # or the α that it really used may be missing from among them
            constants += stretch.loop.literals
        return Evidence(
            data=data,
            rows=Rows.of_every_step(self.lines, self._rounding()),
            plan=plan,
            precision=self.precision,
            hold=self.hold,
            batchings=self._batchings() if with_batches else (),
            constants=tuple(dict.fromkeys(float(one) for one in constants if np.isfinite(one))),
            changing=tuple(changing),
            is_confirmed=self.is_confirmed,
            is_whole=not (stretch.loop.is_cut and stretch.end == len(stretch.loop.clocks)),
        )

    @property
    def _other_series(self) -> dict[str, Floats]:
        own = self.m.name, self.b.name
        return {name: values for name, values in self.stretch.series.items() if name not in own}

    def _rounding(self) -> float:
        """Some round their parameters at every step."""
        lines = self.lines[1:100]
        if len(lines) >= 6 and (np.abs(lines) < 1e6).all() and (lines % 1).any():
            for decimals in range(1, 9):
                if (np.abs(np.round(lines, decimals) - lines) <= 2 * FLOAT64 * np.abs(lines)).all():
                    return 10.0**-decimals
        return 0.0

    def _batchings(self) -> tuple[Batching, ...]:
        if not np.isfinite(self.columns.x + self.columns.y).all():
            return ()
        steps = self.passes[1:] - 1
        found = []
        for batching in batchings(self.stretch, self.columns.x, self.columns.y):
            arrays = {name: value for name, value in batching._asdict().items() if np.ndim(value)}
            found.append(batching._replace(**{name: one[steps] for name, one in arrays.items()}))
        return tuple(found)
