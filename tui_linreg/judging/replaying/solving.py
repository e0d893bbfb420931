"""Working out from a log's numbers what no list of guesses would hold: an odd α, or a stale b."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ...descent import Floats
from ...engine.curvature import Curvature
from ...engine.dataset import Dataset
from ...engine.recipe import COSTS
from ...engine.walk import Lines, Pair
from ...formatting import brief, rounded
from ..rates import Rate
from ..rules import Fault, PointsInUse, Rule, textbook_gradient
from .programs import Method, RateGuess
from .sightings import LoggedValues, Numbering, Sightings, Start

_DIGITS_OF_ALPHA = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16)
_HALVINGS = 52  # narrow a range down to the last bit
# Where to look for α, as a multiple of the one that cancels the steepest direction in one step.
_GRID = np.append(np.geomspace(1e-8, 0.1, 22)[:-1], np.geomspace(0.1, 1e5, 90))
_MOST_NUMBERINGS = 6


def solved_rates(
    data: Dataset, seen: Sightings, start: Start, numberings: list[Numbering], cost: str | None
) -> tuple[RateGuess, ...]:
    """The αs at which plain descent prints one of the log's telling numbers, roundest first."""
    if not numberings:
        return ()
    lead = seen.lead.some(seen.telling_rows)
    table = np.array([one.steps(lead) for one in numberings[:_MOST_NUMBERINGS]])
    steps = (table - table[:, :1] if start.is_first_row else table).ravel()
    values = np.resize(lead.values, len(steps))
    if seen.parameters:
        products = _roots(
            partial(_parameter, data, start.line, min(seen.parameters)), steps, values
        )
    else:
        weights = np.array([one.weight(data.count) for one in COSTS.values()])
        mses = np.outer(1 / weights, values).ravel()
        products = _roots(partial(_mse, data, start.line), np.resize(steps, len(mses)), mses)

    guesses: dict[float, RateGuess] = {}
    steepness = Curvature.of(data.bowl).steep
    for digits in _DIGITS_OF_ALPHA:
        for name in [cost] if cost else ["mse", "half-mse"]:
            for alpha in (products / steepness / COSTS[name].weight(data.count)).tolist():
                rate = Rate(rounded(alpha, digits), name, False, data.count)
                guesses.setdefault(rate.product, RateGuess(rate, doubt=digits + 0.5))
    return tuple(guesses.values())


def _roots(printed: Any, steps: Any, values: Floats) -> Floats:
    """Find where on the grid each value is crossed, and close in on it by halving."""
    signs = np.sign(printed(_GRID[:, None], steps) - values)
    cells, which = np.nonzero((signs[1:] * signs[:-1] < 0) & (steps > 0))
    low = _GRID[cells]
    high = _GRID[cells + 1]
    low_signs = signs[cells, which]
    steps = steps[which]
    values = values[which]
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        is_short = np.sign(printed(middle, steps) - values) == low_signs
        low = np.where(is_short, middle, low)
        high = np.where(is_short, high, middle)
    return np.unique(low)


def _parameter(data: Dataset, start: Pair, place: int, boldness: Floats, steps: Any) -> Any:
    """Each step multiplies the distance from the minimum, across and along the valley."""
    curvature = Curvature.of(data.bowl)
    best = data.bowl.minimum
    across, along = curvature.split(start[0] - best[0], start[1] - best[1])
    left_across = (1 - boldness) ** steps
    left_along = (1 - boldness * curvature.shallow / curvature.steep) ** steps
    return best[place] + across[place] * left_across + along[place] * left_along


def _mse(data: Dataset, start: Pair, boldness: Floats, steps: Any) -> Any:
    m, b = (_parameter(data, start, place, boldness, steps) for place in (0, 1))
    return data.bowl.cost(m, b)


def stale_intercepts(data: Dataset, seen: Sightings, start: Pair, rate: Rate) -> Iterator[Method]:
    """A gradient worked out with some fixed b. The first step depends on it, and so reveals it."""
    trials = np.array([-1.0, 0.0, 1.0])
    m_gradient, b_gradient = data.bowl.gradient(np.full(3, start[0]), trials)
    m = start[0] - rate.product * m_gradient
    b = start[1] - rate.product * b_gradient
    mse = data.bowl.cost(m, b)
    outcomes = [(m, b)[min(seen.parameters)]] if seen.parameters else [mse, mse / 2]
    for outcome in outcomes:
        for value in _where_it_gives(outcome, seen.lead):
            cause = (
                f"the error is worked out with {{b}} fixed at {brief(value)}, such as a global "
                "that an earlier cell left; use the {b} that is being updated"
            )
            fault = Fault("", cause)
            rule = Rule(fault=fault, gradient=partial(_with_intercept, value))
            yield Method(rule, None, (fault,), doubt=10.0)


def _where_it_gives(outcome: Floats, series: LoggedValues) -> list[float]:
    """The outcome at −1, 0 and 1 fixes a parabola. Where does that give the series' first value?"""
    below, middle, above = outcome
    terms = [(below + above) / 2 - middle, (above - below) / 2, middle - series.values[0]]
    has_digits = series.slack[0] < 1e-9 * abs(series.values[0])
    if not (has_digits and np.isfinite(terms).all()):
        return []
    return [float(root.real) for root in np.roots(terms) if root.imag == 0]


def _with_intercept(value: float, points: PointsInUse, m: Any, b: Any) -> Lines:
    return textbook_gradient(points, m, np.full_like(b, value))
