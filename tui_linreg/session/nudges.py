"""The next value up or down for α and for the tolerance."""

from dataclasses import replace
from math import ceil, floor, inf, log10

from ..analysis.forecast import forecast
from ..engine.endings import Status
from ..engine.phase import Phase
from ..formatting import rounded

ROUND_VALUES = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
RACE_SHARES = (0.04, 0.4, 0.98, 1.02)  # of the stable limit: slow, sound, on the edge, over it
RACE_MULTIPLES = (0.1, 0.3, 1, 3)  # of α itself, where there is no such limit


def next_rate(rate: float, up: bool) -> float:
    decade = floor(log10(rate))
    powers = decade - 1, decade, decade + 1
    # Read from text, since 1.2 * 10**-3 is not quite the 0.0012 that one would type.
    near = [float(f"{value}e{power}") for power in powers for value in ROUND_VALUES]
    if up:
        return min((value for value in near if rate < value < inf), default=rate)
    return max((value for value in near if 0 < value < rate), default=rate)


def rates_to_race(phase: Phase) -> list[float]:
    if phase.stable_limit:
        rates = [share * phase.stable_limit for share in RACE_SHARES]
    else:
        rates = [multiple * phase.recipe.lr for multiple in RACE_MULTIPLES]
    return [rounded(_within_floats(rate), 3) for rate in rates]


def tolerance_base(phase: Phase) -> float:
    """The value that the bounded quantity tends to. A tolerance means something only above it."""
    return phase.problem.bowl.lowest_cost if phase.recipe.stop == "mse" else 0.0


def next_tolerance(phase: Phase, up: bool) -> float | None:
    """Move by decades of the distance above the base, until the run would stop somewhere else."""
    base = tolerance_base(phase)
    least, most = _useful_distances(phase)
    distance = max(0.0, (phase.recipe.tol or 0.0) - base)
    while True:
        if up:
            distance = max(distance * 10, least)
        else:
            distance = min(distance / 10, most)
        distance = rounded(distance, 5)
        if distance < least:
            return None
        if distance > most:
            return phase.recipe.tol
        if not _stops_at_the_same_step(phase, base + distance):
            return base + distance


def _stops_at_the_same_step(phase: Phase, tolerance: float) -> bool:
    if not phase.is_plain:  # there is no formula to ask
        return False
    moved = forecast(replace(phase, recipe=phase.recipe.but(tol=tolerance)))
    ever_stops = moved.steps < inf and moved.ending.status is not Status.DIVERGED
    return ever_stops and moved == forecast(phase)


def _useful_distances(phase: Phase) -> tuple[float, float]:
    """From about where a run would reach the minimum anyway, up to its first step."""
    problem = phase.problem
    if phase.recipe.stop == "gradient":
        most = float(phase.rules.bounded_value(phase.start, phase.start)) or 1.0
        least = 1e-9 * most
    else:
        most = problem.bowl.excess(*phase.start) or 1.0
        least = max(1e-9 * problem.unit_cost, 1e-16 * problem.typical_cost)
    if phase.recipe.stop == "change":  # a step takes only a small share off the cost
        least *= 1e-4
    power = ceil(log10(_within_floats(least, smallest=1e-320)))
    return float(f"1e{power}"), min(most, 1e307)


def _within_floats(value: float, smallest: float = 1e-300) -> float:
    return min(max(value, smallest), 1e300)
