"""The ways in which right programs differ."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..descent import Floats

GRADIENTS = {  # by the cost that each is the gradient of
    "mse": "a gradient of 2/n times the sum",
    "half-mse": "a gradient of 1/n times the sum",
    "half-sse": "a summed gradient",
    "sse": "a gradient of twice the sum",
}


class Scaler(NamedTuple):
    name: str
    fit: Callable[[Floats], tuple[float, float]]  # what to subtract, and then to divide by
    scales_y: bool = False

    def __str__(self) -> str:
        return f"{'x and y' if self.scales_y else 'x'} {self.name}" if self.name else ""


def _divided(constant: float) -> Scaler:
    return Scaler(f"divided by {constant:,.0f}", lambda values: (0.0, constant))


RAW = Scaler("", lambda values: (0.0, 1.0))
STANDARDIZED = Scaler("standardized", lambda v: (v.mean(), v.std()))
_OF_X = [
    STANDARDIZED,
    Scaler("scaled by min-max", lambda v: (v.min(), np.ptp(v))),
    Scaler("standardized over n − 1", lambda v: (v.mean(), v.std(ddof=1))),
    Scaler("divided by the maximum", lambda v: (0.0, v.max())),
    Scaler("centred and divided by the range", lambda v: (v.mean(), np.ptp(v))),
    *(_divided(10.0**power) for power in (1, 2, 3, 4)),
]
SCALERS = [one._replace(scales_y=both) for one in _OF_X for both in (False, True)]
USUAL_SCALERS = SCALERS[:6]
