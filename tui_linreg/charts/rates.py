"""The map of α: how long each learning rate takes or, failing that, how far it gets."""

from math import ceil, floor, log10

import numpy as np

from ..analysis.rates import recommended_in
from ..analysis.trial import Trial
from ..formatting import brief
from ..session.session import Session
from .scene import Chart, Ink, Layer, Markers, Path, Rule, Scale, Zone


def rates_chart(session: Session) -> list[Chart]:
    """Nothing, until the sweep is done."""
    sweep = session.foresight.sweep(session.phase)
    if sweep is None or not sweep.is_done:
        return []
    powers, rate, best = np.log10(sweep.rates), session.recipe.lr, recommended_in(sweep)
    half = (powers[-1] - powers[0]) / len(powers) / 2
    limits = min(powers[0], floor(log10(rate))) - half, max(powers[-1], log10(rate)) + half
    x, stayed = Scale(limits, "α", is_log=True), ~sweep.arrived & ~sweep.diverged
    backdrop: list[Layer] = [*_zones(sweep, limits)]
    if not session.phase.is_recorded:  # the map is of our descent, and says nothing of theirs
        backdrop.append(Rule(log10(rate), Ink.LINE, f"your α {brief(rate)}", is_vertical=True))
    problem, symbol = sweep.phase.problem, session.recipe.cost_function.symbol

    charts: list[Chart] = []
    for shown, values, title, name in (
        (sweep.arrived, sweep.steps, "Steps to finish", "steps to finish"),
        (
            stayed,
            sweep.level,
            "Where it does not finish",
            f"{symbol} − lowest by step {sweep.last:,}",
        ),
    ):
        if not shown.any() and (charts or shown is not stayed):
            continue
        least = 1.0 if shown is not stayed else max(1e-32 * problem.typical_cost, 1e-320)
        heights = np.where(shown, np.log10(values.clip(least, 1e300)), np.nan)
        known = heights[np.isfinite(heights)] if np.isfinite(heights).any() else np.zeros(1)
        y = Scale((floor(known.min() - 0.05), ceil(known.max() + 0.05)), name, is_log=True)
        layers = [*backdrop, Path(powers, heights, Ink.POINT, marked_steps=len(powers))]
        if shown[best]:
            label = f"recommended α {brief(sweep.rates[best])}"
            layers.append(Markers(powers[[best]], heights[[best]], "✚", Ink.GOOD, label))
        charts.append(Chart(f"Map of α · {title}", x, y, layers))
    return charts


def _zones(sweep: Trial, limits: tuple[float, float]) -> list[Zone]:
    powers, zones = np.log10(sweep.rates), []
    working = (
        sweep.arrived
        if sweep.arrived.any()
        else sweep.level <= 10 * sweep.level[recommended_in(sweep)]
    )
    if first := int(working.argmax()):
        zones.append(Zone((limits[0], (powers[first - 1] + powers[first]) / 2), Ink.WARN, "crawls"))
    limit = sweep.phase.stable_limit
    if limit or sweep.diverged[-1]:
        edge = len(powers) - int(sweep.diverged[::-1].argmin())
        start = log10(limit) if limit else powers[max(0, edge - 1) : edge + 1].mean()
        zones.append(Zone((float(start), limits[1]), Ink.BAD, "diverges"))
    return zones
