"""The map of α: how long each learning rate takes or, failing that, how far it gets.

Both axes are log scales, so a rate's place is its power of ten.
"""

from math import ceil, floor, log10

import numpy as np

from ..analysis.rates import recommended_in
from ..analysis.trial import Trial
from ..descent import Floats
from ..engine.dataset import Range
from ..formatting import brief
from ..session.session import Session
from .axis import HUGE, least_visible_cost
from .scene import Chart, Ink, Layer, Markers, Path, ReferenceLine, Scale, Zone

_NEARLY_AS_GOOD = 10  # times the best α's cost above the lowest
_MARGIN = 0.05  # of a decade


def rates_chart(session: Session) -> list[Chart]:
    """A chart of the rates that finish, and one of those that do not. None until it is known."""
    sweep = session.foresight.sweep(session.phase)
    if sweep is None or not sweep.is_done:
        return []
    charts = []
    if sweep.arrived.any():
        steps = np.where(sweep.arrived, sweep.steps.clip(1, HUGE), np.nan)
        charts.append(_chart(session, sweep, steps, "Steps to finish", "steps to finish"))
    is_unfinished = ~sweep.arrived & ~sweep.diverged
    if is_unfinished.any() or not charts:
        least = least_visible_cost(sweep.phase.problem.typical_cost)
        costs = np.where(is_unfinished, sweep.level.clip(least, HUGE), np.nan)
        label = f"{session.recipe.cost_function.symbol} − lowest by step {sweep.last:,}"
        charts.append(_chart(session, sweep, costs, "Where it does not finish", label))
    return charts


def _chart(session: Session, sweep: Trial, values: Floats, title: str, y_label: str) -> Chart:
    """`values` has one for each α tried, or NaN to leave it out."""
    rate = session.recipe.lr
    powers = np.log10(sweep.rates)
    heights = np.log10(values)
    x_range = _x_range(powers, rate)
    layers: list[Layer] = [*_crawling_zone(sweep, x_range), *_diverging_zone(sweep, x_range)]
    if not session.phase.is_recorded:  # the map is of our descent, and says nothing of theirs
        layers.append(
            ReferenceLine(log10(rate), Ink.LINE, f"your α {brief(rate)}", is_vertical=True)
        )
    layers.append(Path(powers, heights, Ink.POINT, marked_steps=len(powers)))
    best = recommended_in(sweep)
    if not np.isnan(heights[best]):
        label = f"recommended α {brief(sweep.rates[best])}"
        layers.append(Markers.at(powers[best], heights[best], "✚", Ink.GOOD, label))
    x = Scale(x_range, "α", is_log=True)
    y = Scale(_y_range(heights), y_label, is_log=True)
    whose = " for plain descent" if session.phase.is_recorded else ""
    return Chart(f"Map of α{whose} · {title}", x, y, layers)


def _x_range(powers: Floats, rate: float) -> Range:
    """Every rate that was tried, and the user's."""
    half_a_gap = (powers[-1] - powers[0]) / len(powers) / 2
    lowest = min(powers[0], floor(log10(rate)))
    highest = max(powers[-1], log10(rate))
    return lowest - half_a_gap, highest + half_a_gap


def _y_range(heights: Floats) -> Range:
    known = heights[np.isfinite(heights)]
    if len(known) == 0:
        return -1, 1
    return floor(known.min() - _MARGIN), ceil(known.max() + _MARGIN)


def _crawling_zone(sweep: Trial, x_range: Range) -> list[Zone]:
    """Below the first rate that finishes or, if none does, that gets nearly as far as the best."""
    if sweep.arrived.any():
        works = sweep.arrived
    else:
        works = sweep.level <= _NEARLY_AS_GOOD * sweep.level[recommended_in(sweep)]
    first = int(works.argmax())
    if first == 0:
        return []
    return [Zone((x_range[0], _just_below(sweep, first)), Ink.WARN, "crawls")]


def _diverging_zone(sweep: Trial, x_range: Range) -> list[Zone]:
    """Above the exact limit or, where no formula gives one, the last rate that held."""
    if limit := sweep.phase.stable_limit:
        start = log10(limit)
    elif sweep.diverged.all():
        start = x_range[0]
    elif sweep.diverged[-1]:
        last_to_hold = int(np.flatnonzero(~sweep.diverged)[-1])
        start = _just_below(sweep, last_to_hold + 1)
    else:
        return []
    return [Zone((start, x_range[1]), Ink.BAD, "diverges")]


def _just_below(sweep: Trial, index: int) -> float:
    """The place halfway between this rate and the one before."""
    return (log10(sweep.rates[index - 1]) + log10(sweep.rates[index])) / 2
