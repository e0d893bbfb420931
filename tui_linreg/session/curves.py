"""A run of any length as a few hundred steps that draw the same picture.

In plain descent, while α is constant, the cost is a sum of two exponentials in the step, so it can
peak only where a setting changes. Keeping those steps keeps every spike. The steps between are kept
densely at first and then ever further apart, in pairs so that a zig-zag keeps both its sides. Other
methods can peak anywhere, so they also keep the highest and lowest step of each stretch.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..analysis.wording import outcome
from ..descent import Floats
from ..engine.dataset import Indices
from ..engine.run import Run
from ..formatting import brief
from ..settings import MAX_STEPS

EVERY_STEP_UNTIL = 64
_DETAILED_PHASES = 4  # the latest ones; a drag makes hundreds
_STRETCHES = 200
_STEPS_AT_ONCE = 1 << 17


def _spread_out_steps() -> Indices:
    """Every step at first, and then pairs of an even step and the next, ever further apart."""
    even = 2 * np.geomspace(EVERY_STEP_UNTIL / 2, MAX_STEPS / 2, 150).astype(np.int64)
    return np.concatenate([np.arange(EVERY_STEP_UNTIL), even, even + 1])


_SPREAD_OUT = _spread_out_steps()


class Curve(NamedTuple):
    steps: Indices
    epochs: Floats
    slope: Floats  # in the data's own units, so that it outlives a change of scaling
    intercept: Floats
    excess: Floats
    cost: Floats

    @classmethod
    def of(cls, run: Run, until: int) -> "Curve":
        steps = _steps_to_draw(run, min(until, run.last_step))
        at = run.positions(steps)
        return cls(steps, run.phases[0].epochs(steps), at.slope, at.intercept, at.excess, at.cost)


class Trace(NamedTuple):
    """What is kept of a run that is over."""

    curve: Curve
    label: str
    outcome: str

    @classmethod
    def of(cls, run: Run) -> "Trace":
        last = run.phase_at(run.last_step - 1).recipe
        first_rate = brief(run.phases[0].recipe.lr, 3)
        last_rate = brief(last.lr, 3)
        label = f"α {last_rate}" if first_rate == last_rate else f"α {first_rate}→{last_rate}"
        if last.method.steer:
            label = f"{last.optimizer} {label}"
        if last.batch_size:
            label = f"batch {last.batch_size} {label}"
        end = outcome(run) if run.ending else f"left at {run.last_step:,}"
        return cls(Curve.of(run, run.last_step), label, end)


def curve_of(run: Run, until: int) -> Curve:
    """Curve.of, worked out once for the several charts of a frame."""
    known = _curves.setdefault(run, {})
    branches = len(run.branch_steps)  # a branch makes every known curve stale
    if (until, branches) not in known:
        whole = run.last_step, branches  # which is kept, as it is drawn behind a rewound run
        for key in set(known) - {whole}:
            del known[key]
        known[until, branches] = Curve.of(run, until)
    return known[until, branches]


def _steps_to_draw(run: Run, until: int) -> Indices:
    starts = run.phase_starts[: run.phase_number(until) + 1]
    thinning = 1 + len(starts) // _STRETCHES
    parts = [_SPREAD_OUT, np.array([*starts[::thinning], until])]
    for start in starts[1:][-_DETAILED_PHASES:]:
        parts.append(start + _SPREAD_OUT)
    if not run.is_plain:
        parts.append(_extremes.setdefault(run, _Extremes()).of(run))
    steps = np.sort(np.concatenate(parts))
    # Drop the repeats. np.unique would do it, but imports a slow module on first use.
    is_new = np.append(True, steps[1:] != steps[:-1])
    return np.asarray(steps[is_new & (steps <= until)])


class _Extremes:
    """The steps of highest and lowest cost in each stretch. Each step is looked at only once."""

    def __init__(self) -> None:
        self._length = 2  # of a stretch
        self._found = np.empty((0, 2), np.int64)  # a row for each stretch
        self._branches_seen = 0

    def of(self, run: Run) -> Indices:
        self._forget_what_was_undone(run)
        while run.last_step > self._length * _STRETCHES:
            self._join_neighbours(run)
        while self._looked_at + self._length <= run.last_step:
            self._look_further(run)
        return self._found.ravel()

    @property
    def _looked_at(self) -> int:
        return len(self._found) * self._length

    def _forget_what_was_undone(self, run: Run) -> None:
        if new_branches := run.branch_steps[self._branches_seen :]:
            self._branches_seen = len(run.branch_steps)
            self._found = self._found[: min(new_branches) // self._length]
        is_too_coarse = self._length > 2 and run.last_step < self._length * _STRETCHES / 8
        if is_too_coarse:
            self._length = 2
            self._found = self._found[:0]

    def _join_neighbours(self, run: Run) -> None:
        pairs = len(self._found) // 2
        four_to_a_row = self._found[: 2 * pairs].reshape(pairs, 4)
        self._found = _lowest_and_highest(run, four_to_a_row)
        self._length *= 2

    def _look_further(self, run: Run) -> None:
        steps_to_take = min(run.last_step - self._looked_at, max(_STEPS_AT_ONCE, self._length))
        stretches = steps_to_take // self._length
        steps = self._looked_at + np.arange(stretches * self._length).reshape(stretches, -1)
        self._found = np.concatenate([self._found, _lowest_and_highest(run, steps)])


def _lowest_and_highest(run: Run, steps: Indices) -> Indices:
    """From each row of steps, the two with the lowest and the highest cost."""
    excess = run.positions(steps.ravel()).excess.reshape(steps.shape)
    rows = np.arange(len(steps))
    lowest = steps[rows, excess.argmin(axis=1)]
    highest = steps[rows, excess.argmax(axis=1)]
    return np.column_stack([lowest, highest])


_extremes: WeakKeyDictionary[Run, _Extremes] = WeakKeyDictionary()
_curves: WeakKeyDictionary[Run, dict[tuple[int, int], Curve]] = WeakKeyDictionary()
