"""What the steps of a run show, for methods that no formula describes."""

from typing import Any, NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.dataset import Indices
from ..engine.phase import Phase
from ..engine.run import Run

SAMPLES = 32  # of the cost, from each of two quarters of a run
_RECENT = 200  # steps in which to look for the cost going up and down
_OFTEN = 0.15  # of those steps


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


class Trend(NamedTuple):
    """The last few hundred steps. Every cost here is an excess: the cost above its lowest."""

    since: int  # the first of those steps
    then: float  # the cost at that step
    now: float
    average: float
    rises: int  # how many of the updates raised the cost
    falls: int
    at_centre: float  # the cost of the average line

    @classmethod
    def of(cls, run: Run, step: int, phase: Phase) -> "Trend":
        since = max(phase.first, step - _RECENT)
        recent = run.positions(np.arange(since, step + 1))
        changes = np.diff(recent.excess)
        with np.errstate(all="ignore"):
            centre = recent.m.mean(), recent.b.mean()
            return cls(
                since=since,
                then=float(recent.excess[0]),
                now=float(recent.excess[-1]),
                average=float(recent.excess.mean()),
                rises=int(np.count_nonzero(changes > 0)),
                falls=int(np.count_nonzero(changes < 0)),
                at_centre=float(phase.problem.bowl.excess(*centre)),
            )

    @property
    def is_bumpy(self) -> bool:
        """Whether the cost goes both up and down, and often."""
        return min(self.rises, self.falls) > _OFTEN * (self.rises + self.falls)

    @property
    def circles_the_minimum(self) -> bool:
        """The average of lines on all sides of the minimum is much better than any of them."""
        return self.at_centre < self.average / 2
