"""The next value up or down for α and for the tolerance."""

from dataclasses import replace
from math import ceil, floor, inf, log10

import numpy as np

from .forecast import forecast
from .formatting import brief
from .run import Run
from .settings import Settings
from .stopping import bounded_value

ROUND_VALUES = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
RACE_SHARES = (0.04, 0.4, 0.98, 1.02)  # of the stable limit: slow, sound, on the edge, over it


def next_rate(rate: float, up: bool) -> float:
    decade = floor(log10(rate))
    near = [float(f"{value}e{decade + shift}") for shift in (-1, 0, 1) for value in ROUND_VALUES]
    if up:
        return min((value for value in near if rate < value < inf), default=rate)
    return max((value for value in near if 0 < value < rate), default=rate)


def telling_rates(run: Run) -> tuple[float, ...]:
    limit = run.problem.curvature.max_stable_rate
    return tuple(float(brief(share * limit, 3)) for share in RACE_SHARES)


def tolerance_base(run: Run, settings: Settings) -> float:
    """The value that the bounded quantity tends to. A tolerance means something only above it."""
    return run.problem.bowl.lowest_cost if settings.stop == "mse" else 0.0


def next_tolerance(run: Run, settings: Settings, up: bool) -> float | None:
    """Move by decades of the distance above the base, until the run would stop somewhere else."""
    base, (least, most) = tolerance_base(run, settings), _useful_distances(run, settings)
    distance = max(0.0, (settings.tolerance or 0.0) - base)
    stops_at = forecast(run.problem, settings)
    while True:
        distance = float(brief(max(distance * 10, least) if up else min(distance / 10, most), 5))
        if distance < least:
            return None
        if distance > most:
            return settings.tolerance
        moved = forecast(run.problem, replace(settings, tolerance=base + distance))
        if moved != stops_at or moved.steps == inf or moved.ending.status == "diverged":
            return base + distance


def _useful_distances(run: Run, settings: Settings) -> tuple[float, float]:
    """From about where a run would reach the minimum anyway, up to its first step."""
    problem = run.problem
    start = np.array(run.parameters(0)).reshape(2, 1)
    if settings.stop == "gradient":
        line = start[0], start[1]
        most = float(bounded_value(problem.bowl, "gradient", line, line)[0]) or 1.0
        least = 1e-9 * most
    else:
        most = run.state(0).excess or 1.0
        least = max(1e-9 * problem.variance_y, 1e-16 * problem.typical_cost)
        least *= 1e-4 if settings.stop == "change" else 1
    return float(f"1e{ceil(log10(max(least, 1e-320)))}"), most
