"""The points as a program may have had them: as they are, scaled, or damaged by a fault."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...descent import Floats
from ...engine.dataset import Dataset
from ...errors import InputError
from ...session.plan import Plan
from .. import faults
from ..evidence import Units
from ..rules import Fault


class Scaler(NamedTuple):
    words: str
    measure: Callable[[Floats], tuple[float, float]]  # what to subtract, and then to divide by
    is_usual: bool = False  # faults and other methods are tried only with the usual ones


def _dividing_by(constant: int) -> Scaler:
    return Scaler(f"divided by {constant:,}", lambda values: (0.0, constant))


_STANDARDIZING = Scaler("standardized", lambda values: (values.mean(), values.std()), True)
_SCALERS = [
    _STANDARDIZING,
    Scaler("scaled by min-max", lambda values: (values.min(), np.ptp(values)), True),
    Scaler("standardized over n − 1", lambda values: (values.mean(), values.std(ddof=1)), True),
    Scaler("divided by the maximum", lambda values: (0.0, values.max()), True),
    Scaler("centred and divided by the range", lambda values: (values.mean(), np.ptp(values))),
    Scaler("centred", lambda values: (values.mean(), 1.0)),
    *(_dividing_by(10**power) for power in (1, 2, 3, 4)),
]
STANDARDIZED = "x standardized"  # the one scaling that is an option of ours


class Version(NamedTuple):
    data: Dataset
    words: str = ""
    units: Units | None = None
    is_usual: bool = True
    fault: Fault | None = None

    def mended(self, data: Dataset) -> "Version":
        """A fault in the points is undone by going back to the data. A scaling is no fault."""
        return Version(data) if self.fault else self


def right_versions(data: Dataset, plan: Plan) -> Iterator[Version]:
    """The likeliest first. Each is made only when asked for, as the data may be large."""
    standardizes = plan.given.get("standardize")
    if not standardizes:
        yield Version(data)
    if standardizes is False:
        return
    for scaler in [_STANDARDIZING] if standardizes else _SCALERS:
        for scales_y in (False, True):
            if version := _scaled(data, scaler, scales_y):
                yield version


@lru_cache(maxsize=1)
def damaged_versions(data: Dataset) -> list[Version]:
    """Faults in the points spoil the cost as well as the gradient."""
    x = data.x
    y = data.y
    damages = {
        faults.FIRST_POINT: (x[1:], y[1:]),
        faults.LAST_POINT: (x[:-1], y[:-1]),
        faults.SWAPPED: (y, x),
    }
    versions = []
    for fault, points in damages.items():
        if damaged := _dataset(data, *points):
            versions.append(Version(damaged, fault=fault))
    return versions


@lru_cache(maxsize=2 * len(_SCALERS))
def _scaled(data: Dataset, scaler: Scaler, scales_y: bool) -> Version | None:
    x_centre, x_unit = scaler.measure(data.x)
    y_centre, y_unit = scaler.measure(data.y) if scales_y else (0.0, 1.0)
    x = (data.x - x_centre) / x_unit
    y = (data.y - y_centre) / y_unit if scales_y else data.y
    scaled = _dataset(data, x, y)
    if scaled is None:
        return None
    units = Units(float(x_centre), float(x_unit), float(y_centre), float(y_unit))
    words = f"{'x and y' if scales_y else 'x'} {scaler.words}"
    return Version(scaled, words, units, scaler.is_usual)


def _dataset(original: Dataset, x: Floats, y: Floats) -> Dataset | None:
    """None if no line can be fitted to these points."""
    try:
        return Dataset.of(x, y, original.origin)
    except InputError:
        return None
