"""What the steps of a run show, for methods that no formula describes."""

from typing import Any, NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.dataset import Flags, Indices
from ..engine.phase import Phase
from ..engine.precision import ROUNDING
from ..engine.run import Run
from ..engine.step import Position

SAMPLES = 32  # of the cost, from each of two quarters of a run
_RECENT = 200  # steps in which to look for the cost going up and down
_OFTEN = 0.15  # of those steps
_NEARLY_ALL = 0.9


def sampled_steps(first: int, last: int) -> Indices:
    """Steps from the second quarter of a stretch, and then as many from its last quarter."""
    # They are spaced unevenly, or they might all fall at the same place in an epoch.
    within_a_quarter = np.sqrt(np.linspace(0, 1, SAMPLES)) / 4
    shares = np.append(0.25 + within_a_quarter, 0.75 + within_a_quarter)
    return first + (shares * (last - first)).astype(np.int64)


def usual_levels(samples: Floats) -> tuple[Any, Any]:
    """The middle value in each of those two quarters, given a value for each sampled step."""
    earlier = np.sort(samples[:SAMPLES], axis=0)
    later = np.sort(samples[SAMPLES:], axis=0)
    return earlier[SAMPLES // 2], later[SAMPLES // 2]


def _overshoots(path: Position[Floats]) -> Flags:
    """Whether each update set off downhill, and landed on the far side of the valley."""
    m_moves = np.diff(path.m)
    b_moves = np.diff(path.b)
    # How steeply the cost rises in the direction of each move, at its two ends.
    at_take_off = m_moves * path.m_gradient[:-1] + b_moves * path.b_gradient[:-1]
    at_landing = m_moves * path.m_gradient[1:] + b_moves * path.b_gradient[1:]
    # A last digit that flickers is rounding, and not a jump.
    m_moved = abs(m_moves) > ROUNDING * abs(path.m[1:])
    b_moved = abs(b_moves) > ROUNDING * abs(path.b[1:])
    return (at_take_off < 0) & (at_landing > 0) & (m_moved | b_moved)


class Trend(NamedTuple):
    """The latest steps. Every cost here is an excess: the cost above its lowest."""

    since: int  # the first of those steps
    then: float  # the cost at that step
    now: float
    average: float
    at_centre: float  # the cost of the average line
    updates: int
    rises: int  # how many of the updates raised the cost
    falls: int
    turns: int  # how often a rise followed a fall, or a fall a rise
    overshoots: int
    step_length: float  # the average move of whichever parameter moved more

    @classmethod
    def of(cls, run: Run, step: int, phase: Phase) -> "Trend":
        # The first half of a phase is left out, or its steep opening would swamp every average.
        halfway = (phase.first + step) // 2
        since = max(halfway, step - _RECENT)
        recent = run.positions(np.arange(since, step + 1))
        before = recent.m[:-1], recent.b[:-1]
        after = recent.m[1:], recent.b[1:]
        cost_rises = phase.rules.precision.cost_rises
        in_pairs = slice(len(recent.m) % 2 if step > since else 0, None)  # so that swings cancel
        with np.errstate(all="ignore"):
            centre = recent.m[in_pairs].mean(), recent.b[in_pairs].mean()
            lengths = np.maximum(abs(np.diff(recent.m)), abs(np.diff(recent.b)))
            rises = cost_rises(before, after)
            falls = cost_rises(after, before)
            directions = rises[rises | falls]
            return cls(
                since=since,
                then=float(recent.excess[0]),
                now=float(recent.excess[-1]),
                average=float(recent.excess.mean()),
                at_centre=float(phase.problem.bowl.excess(*centre)),
                updates=step - since,
                rises=int(np.count_nonzero(rises)),
                falls=int(np.count_nonzero(falls)),
                turns=int(np.count_nonzero(directions[1:] != directions[:-1])),
                overshoots=int(np.count_nonzero(_overshoots(recent))),
                step_length=float(lengths.sum() / max(1, len(lengths))),
            )

    @property
    def is_bumpy(self) -> bool:
        """Whether the cost goes both up and down, and often."""
        return min(self.rises, self.falls) > _OFTEN * (self.rises + self.falls)

    @property
    def is_level(self) -> bool:
        return abs(self.now - self.then) < self.average / 10

    @property
    def zig_zags(self) -> bool:
        """One overshoot is not yet a zig-zag."""
        return self.overshoots > max(1, _NEARLY_ALL * self.updates)

    @property
    def circles_the_minimum(self) -> bool:
        """The average of lines on all sides of the minimum is much better than any of them."""
        return self.at_centre < self.average / 2
