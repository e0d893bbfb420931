"""The charts by name. A name may stand for a pair of charts."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..session.session import Session
from .cost import cost_chart
from .fit import fit_chart
from .rates import rates_chart
from .scene import Chart
from .slices import slices_chart
from .surface import surface_chart

_CHARTS: dict[str, Callable[..., list[Chart]]] = {
    "fit": fit_chart,
    "cost": cost_chart,
    "surface": surface_chart,
    "bowl": surface_chart,
    "slices": slices_chart,
    "rates": rates_chart,
}


def describe(name: str, session: Session, **choices: Any) -> list[Chart]:
    with np.errstate(all="ignore"):  # a diverging run overflows, and the renderers clip it
        return _CHARTS[name](session, **choices)
