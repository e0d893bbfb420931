"""The recommended α. The diagnosis, the advice, a race and the map all get it from here."""

from math import ceil, floor, inf, log10, sqrt

import numpy as np

from ..descent import Floats
from ..engine.phase import Phase
from ..formatting import rounded
from ..progress import Work
from .trial import Trial

# The very fastest α is so near the stable limit that it zig-zags for most of the run.
_SHARE_OF_THE_LIMIT = 0.9
_RATES_SWEPT = 80
_FURTHEST = 1e290  # which leaves a float room for a few decades either way


def recommended_plain_rate(phase: Phase) -> float:
    """For plain descent, by formula: the fastest α that keeps clear of the limit."""
    assert phase.stable_limit is not None
    fastest = phase.problem.curvature.best_rate
    return rounded(min(fastest, _SHARE_OF_THE_LIMIT * phase.stable_limit), 3)


def recommended_rate(phase: Phase) -> Work[float]:
    """For any method. With no formula, it tries many."""
    if phase.is_plain:
        return recommended_plain_rate(phase)
    sweep = yield from sweep_of(phase).run(until_one_arrives=True)
    return float(sweep.rates[recommended_in(sweep)])


def recommended_in(sweep: Trial) -> int:
    """Its place in a sweep."""
    if sweep.phase.is_plain:
        distances = np.abs(sweep.rates - recommended_plain_rate(sweep.phase))
        return int(distances.argmin())
    return fastest_in(sweep)


def fastest_in(sweep: Trial) -> int:
    """The place of the α that arrives first or else, allowing for noise, ends lowest."""
    if sweep.arrived.any():
        return int(np.where(sweep.arrived, sweep.steps, inf).argmin())
    has_failed = sweep.diverged | np.isnan(sweep.level)
    return int(np.where(has_failed, inf, sweep.level).argmin())


def sweep_of(phase: Phase) -> Trial:
    """A trial from the start, at every α worth trying. It is always our descent that is tried."""
    opening = phase.afresh(recording=None)
    return Trial.from_the_start(opening, rates_worth_trying(opening))


def rates_worth_trying(phase: Phase) -> Floats:
    """Round values of α, from far too small to far too large for this method on this data."""
    too_large = float(np.clip(_too_large(phase), 1 / _FURTHEST, _FURTHEST))
    top = ceil(4 * log10(too_large)) / 4  # a power of ten, to the next quarter
    bottom = floor(top - _decades(phase))
    rates = {rounded(rate, 3) for rate in np.logspace(bottom, top, _RATES_SWEPT).tolist()}
    if phase.is_plain:
        rates.add(recommended_plain_rate(phase))
    return np.array(sorted(rates))


def _too_large(phase: Phase) -> float:
    problem = phase.problem
    recipe = phase.recipe
    if recipe.method.is_adaptive:  # a step is about α long, so compare α with the way to go
        best_m, best_b = problem.minimum
        first_m, first_b = phase.start
        way = max(abs(best_m - first_m), abs(best_b - first_b))
        return 30 * (way or sqrt(problem.unit_cost))
    stable_below = 2.0  # as for plain descent, unless the method has a formula of its own
    if recipe.method.stable_below:
        stable_below = recipe.method.stable_below(recipe.tuning)
    rate = 4 * stable_below / problem.curvature.steep
    if recipe.cost_function.is_summed:  # a batch sums fewer points, so its bowl is less steep
        rate *= phase.steps_per_epoch
    return rate


def _decades(phase: Phase) -> int:
    """How far below that to look. The less a formula tells us, the further."""
    if phase.is_plain:
        return 3
    if phase.batches or phase.recipe.method.is_adaptive:
        return 7
    return 4
