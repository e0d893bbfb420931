"""A run of any length as a few hundred steps that draw the same picture.

While α is constant the cost is a sum of two exponentials in the step, so it is convex and can
peak only where α changes. Keeping those steps keeps every spike. The steps between are kept
densely at first and then ever further apart, in pairs so that a zig-zag keeps both its sides.
"""

from dataclasses import dataclass

import numpy as np

from .descent import Floats
from .run import Indices, Run
from .settings import MAX_STEPS

_EVEN = 2 * np.geomspace(8, MAX_STEPS / 2, 120).astype(np.int64)
_OFFSETS = np.array(sorted({*range(16), *_EVEN.tolist(), *(_EVEN + 1).tolist()}))


@dataclass(frozen=True)
class Curve:
    steps: Indices
    slope: Floats  # in the data's own units, so that it outlives a change of scaling
    intercept: Floats
    excess: Floats

    @classmethod
    def of(cls, run: Run, until: int) -> "Curve":
        until = min(until, run.last_step)
        starts = np.array(run.rate_steps)[:, None]
        ends = np.array([*run.rate_steps[1:], until])[:, None]
        steps = starts + _OFFSETS
        steps = steps[steps < np.minimum(ends, until)]
        steps = np.append(steps, until)
        states = run.states(steps)
        return cls(steps, states.slope, states.intercept, states.excess)


@dataclass(frozen=True)
class Trace:
    """What is kept of a run that is over."""

    curve: Curve
    label: str
    outcome: str
