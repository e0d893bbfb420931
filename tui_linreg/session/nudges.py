"""The next value up or down for α and for the tolerance."""

from math import ceil, floor, inf, log10

from ..analysis.forecast import forecast
from ..engine.phase import Phase
from ..engine.stopping import Status
from ..formatting import brief

ROUND_VALUES = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
RACE_SHARES = (0.04, 0.4, 0.98, 1.02)  # of the stable limit: slow, sound, on the edge, over it
RACE_MULTIPLES = (0.1, 0.3, 1, 3)  # of α itself, where there is no such limit


def next_rate(rate: float, up: bool) -> float:
    decade = floor(log10(rate))
    near = [float(f"{value}e{decade + shift}") for shift in (-1, 0, 1) for value in ROUND_VALUES]
    if up:
        return min((value for value in near if rate < value < inf), default=rate)
    return max((value for value in near if 0 < value < rate), default=rate)


def rates_to_race(phase: Phase) -> list[float]:
    limit = phase.stable_limit
    shares, of = (RACE_SHARES, limit) if limit else (RACE_MULTIPLES, phase.recipe.lr)
    return [float(brief(min(max(share * of, 1e-300), 1e300), 3)) for share in shares]


def tolerance_base(phase: Phase) -> float:
    """The value that the bounded quantity tends to. A tolerance means something only above it."""
    return phase.problem.bowl.lowest_cost if phase.recipe.stop == "mse" else 0.0


def next_tolerance(phase: Phase, up: bool) -> float | None:
    """Move by decades of the distance above the base, until the run would stop somewhere else."""
    recipe, base, (least, most) = phase.recipe, tolerance_base(phase), _useful_distances(phase)
    distance = max(0.0, (recipe.tol or 0.0) - base)
    while True:
        distance = float(brief(max(distance * 10, least) if up else min(distance / 10, most), 5))
        if distance < least:
            return None
        if distance > most:
            return recipe.tol
        if not phase.is_plain:
            return base + distance
        moved = forecast(Phase(0, recipe.but(tol=base + distance), phase.data, phase.problem))
        if moved != forecast(phase) or moved.steps == inf or moved.ending.status is Status.DIVERGED:
            return base + distance


def _useful_distances(phase: Phase) -> tuple[float, float]:
    """From about where a run would reach the minimum anyway, up to its first step."""
    problem = phase.problem
    if phase.recipe.stop == "gradient":
        most = float(phase.rules.bounded_value(phase.start, phase.start)) or 1.0
        least = 1e-9 * most
    else:
        most = problem.bowl.excess(*phase.start) or 1.0
        least = max(1e-9 * problem.unit_cost, 1e-16 * problem.typical_cost)
        least *= 1e-4 if phase.recipe.stop == "change" else 1
    return float(f"1e{ceil(log10(min(max(least, 1e-320), 1e300)))}"), min(most, 1e307)
