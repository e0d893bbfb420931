"""A run of any length as a few hundred steps that draw the same picture.

In plain descent, while α is constant, the cost is a sum of two exponentials in the step, so it can
peak only where a setting changes. Keeping those steps keeps every spike. The steps between are kept
densely at first and then ever further apart, in pairs so that a zig-zag keeps both its sides. Other
methods can peak anywhere, so they also keep the highest and lowest step of each stretch.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..descent import Floats
from ..engine.dataset import Indices
from ..engine.run import Run
from ..settings import MAX_STEPS

EVERY_STEP_UNTIL = 64
_EVEN = 2 * np.geomspace(EVERY_STEP_UNTIL / 2, MAX_STEPS / 2, 150).astype(np.int64)
_OFFSETS = np.array(sorted({*range(EVERY_STEP_UNTIL), *_EVEN.tolist(), *(_EVEN + 1).tolist()}))
_DETAILED_PHASES = 4  # the latest ones; a drag makes hundreds
_STRETCHES = 200
_AT_ONCE = 1 << 17


class Curve(NamedTuple):
    steps: Indices
    epochs: Floats
    slope: Floats  # in the data's own units, so that it outlives a change of scaling
    intercept: Floats
    excess: Floats
    cost: Floats

    @classmethod
    def of(cls, run: Run, until: int) -> "Curve":
        until = min(until, run.last_step)
        firsts = run.phase_starts[: run.phase_number(until) + 1]
        parts = [_OFFSETS, *(first + _OFFSETS for first in firsts[1:][-_DETAILED_PHASES:])]
        parts.append(np.array([*firsts[:: 1 + len(firsts) // _STRETCHES], until]))
        if not run.is_plain:
            parts.append(_extremes.setdefault(run, _Extremes()).of(run))
        steps = np.sort(np.concatenate(parts))
        steps = steps[np.append(True, steps[1:] != steps[:-1]) & (steps <= until)]
        at = run.positions(steps)
        return cls(steps, run.phases[0].epochs(steps), at.slope, at.intercept, at.excess, at.cost)


class _Extremes:
    """The steps of highest and lowest cost in each stretch. Each step is looked at only once."""

    def __init__(self) -> None:
        self._stride, self._branches = 2, 0
        self._picks = np.empty((0, 2), np.int64)

    def of(self, run: Run) -> Indices:
        if cuts := run.branch_steps[self._branches :]:
            self._branches = len(run.branch_steps)
            self._picks = self._picks[: min(cuts) // self._stride]
        if run.last_step < self._stride * _STRETCHES / 8 and self._stride > 2:
            self._stride, self._picks = 2, self._picks[:0]
        while run.last_step > self._stride * _STRETCHES:
            self._stride *= 2
            self._picks = _picked(run, self._picks[: len(self._picks) // 2 * 2].reshape(-1, 4))
        while (done := len(self._picks) * self._stride) + self._stride <= run.last_step:
            count = min(run.last_step - done, max(_AT_ONCE, self._stride)) // self._stride
            steps = done + np.arange(count * self._stride).reshape(count, -1)
            self._picks = np.concatenate([self._picks, _picked(run, steps)])
        return self._picks.ravel()


def _picked(run: Run, steps: Indices) -> Indices:
    excess, rows = run.positions(steps.ravel()).excess.reshape(steps.shape), np.arange(len(steps))
    return np.stack([steps[rows, excess.argmin(axis=1)], steps[rows, excess.argmax(axis=1)]], 1)


def curve_of(run: Run, until: int) -> Curve:
    """Curve.of, worked out once for the several charts of a frame."""
    known, key = _curves.setdefault(run, {}), (until, len(run.branch_steps))
    if key not in known:
        for old in [old for old in known if old != (run.last_step, key[1])]:
            del known[old]
        known[key] = Curve.of(run, until)
    return known[key]


_extremes: WeakKeyDictionary[Run, _Extremes] = WeakKeyDictionary()
_curves: WeakKeyDictionary[Run, dict[tuple[int, int], Curve]] = WeakKeyDictionary()


class Trace(NamedTuple):
    """What is kept of a run that is over, or of one that was made elsewhere."""

    curve: Curve
    label: str
    outcome: str
