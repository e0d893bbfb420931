"""Looking for a right convention under which each row follows from the one before."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from .evidence import Batching, Evidence
from .faults import MOST_LOOPED_POINTS
from .fitting import Fit, RuleCheck
from .rules import TEXTBOOK, Rule, by_epochs, numerical_rules, optimizer_rules
from .shapes import fitted_betas

DIGITS_TO_PASS = 4
FIRST_ROWS = 24  # a rule is tried on these, before it is tried on all
_MOST_BETAS = 4
_FEWEST_RATES = 5  # that show a pattern
_SHARP = 1e-3  # of the rate
_USUAL_PROBES = [10.0**-power for power in range(2, 11)]


def batchings_of(evidence: Evidence) -> list[Batching | None]:
    """None stands for all the points."""
    batchings: list[Batching | None] = [None]
    for batching in evidence.batchings:
        batchings.append(batching)
        if batching.sizes.min() < batching.sizes.max():
            batchings.append(batching._replace(is_summed=True))
    return batchings


def plain_fits(evidence: Evidence) -> Iterator[Fit]:
    """The textbook's update at one α, on all the points and then on each kind of batch."""
    for batching in batchings_of(evidence):
        yield _steady(evidence, TEXTBOOK, batching)


def other_fits(evidence: Evidence) -> Iterator[Fit]:
    """The other right ways. They are freer, so a fault that fits as well comes before them."""
    rules = [TEXTBOOK, *_optimizers(evidence)]
    opening = evidence.sound_rows.first(FIRST_ROWS)
    promising = []
    for batching in batchings_of(evidence):
        for rule in _that_could_begin_so(evidence, rules, batching):
            first = RuleCheck(evidence, opening, rule, batching)
            low, high, _ = first.ranges
            if (low.max(axis=1) <= high.min(axis=1)).all():  # at each step, some α suits both
                promising.append(first)
                yield _to_the_end(evidence, first)
    for rule in _epochs(evidence):
        yield _steady(evidence, rule, None)
    for first in promising:
        yield from _with_a_changing_rate(evidence, first)
    yield from _numerical(evidence)


def is_proved(fit: Fit) -> bool:
    return fit.is_whole and fit.low > 0 and fit.digits >= DIGITS_TO_PASS


def _steady(evidence: Evidence, rule: Rule, batching: Batching | None) -> Fit:
    opening = evidence.sound_rows.first(FIRST_ROWS)
    return _to_the_end(evidence, RuleCheck(evidence, opening, rule, batching))


def _to_the_end(evidence: Evidence, first: RuleCheck) -> Fit:
    """A rule that fails on the first rows is not worth trying on the rest."""
    rows = evidence.sound_rows
    fit = first.steady()
    if fit.is_whole and fit.updates < rows.updates:
        return RuleCheck(evidence, rows, first.rule, first.batching).steady()
    return fit._replace(updates=rows.updates)


def _that_could_begin_so(
    evidence: Evidence, rules: list[Rule], batching: Batching | None
) -> Iterator[Rule]:
    """With no state yet, all adaptive rules begin one way, and all others along the gradient."""
    first_move = evidence.sound_rows.first(2)
    could: dict[bool, bool] = {}
    for rule in rules:
        is_adaptive = bool(rule.steering and rule.steering.optimizer.is_adaptive)
        if is_adaptive not in could:
            fit = RuleCheck(evidence, first_move, rule, batching).steady()
            could[is_adaptive] = fit.is_whole or first_move.steps[0] > 0
        if could[is_adaptive]:
            yield rule


def _numerical(evidence: Evidence) -> Iterator[Fit]:
    rows = evidence.sound_rows
    exact = RuleCheck(evidence, rows.first(2), TEXTBOOK).ranges
    if not evidence.hold and exact.low.max() > 2 * exact.high.min():  # not even roughly downhill
        return
    probes = [value for value in evidence.constants if 0 < value <= 0.1]
    for rule in numerical_rules(_USUAL_PROBES + probes):
        fit = _steady(evidence, rule, None)
        # Too short a probe is all noise, and would excuse anything.
        if fit.high - fit.low < _SHARP * fit.high:
            yield fit


def _with_a_changing_rate(evidence: Evidence, first: RuleCheck) -> Iterator[Fit]:
    """α may decay by any rule, or follow one of the program's own variables."""
    rows = evidence.sound_rows
    whole = RuleCheck(evidence, rows, first.rule, first.batching)
    for values in evidence.changing:
        scale = values[: rows.updates]
        if (scale > 0).all() and first.steady(scale=scale[: FIRST_ROWS - 1]).is_whole:
            fit = whole.steady(scale=scale)
            yield fit._replace(
                low=fit.low * scale[0], high=fit.high * scale[0], rates=fit.rate * scale
            )
    if first.decaying().is_whole:
        fit = whole.decaying()
        # One point's gradient lies along (x, 1) whatever its error. So a rate that was free to be
        # anything at each step would excuse any error.
        takes_single_points = first.batching is not None and first.batching.sizes.max() == 1
        if not takes_single_points or _follows_a_formula(fit):
            yield fit


def _follows_a_formula(fit: Fit) -> bool:
    """Whether the rate falls in stages, or by a usual formula of the step or of the epoch."""
    assert fit.rates is not None
    assert fit.batching is not None
    steps = np.flatnonzero(fit.rates > 0)
    rates = fit.rates[steps]
    changes = np.count_nonzero(np.abs(np.diff(rates)) > _SHARP * rates[1:])
    if len(rates) < _FEWEST_RATES:
        return False
    if changes <= len(rates) / _FEWEST_RATES:
        return True
    for time in (steps, steps // fit.batching.per_epoch):
        for straightened in (rates, np.log(rates), 1 / rates, 1 / rates**2):
            line = np.interp(time, time[[0, -1]], straightened[[0, -1]])
            if np.abs(straightened - line).max() <= _SHARP * np.ptp(straightened):
                return True
    return False


def _optimizers(evidence: Evidence) -> Iterator[Rule]:
    rows = evidence.sound_rows
    own = [value for value in evidence.constants if 0.3 <= value < 1]
    betas = list(dict.fromkeys(fitted_betas(evidence, rows) + own))[:_MOST_BETAS]
    for rule in optimizer_rules(betas, dict(evidence.plan.given)):
        if rule.steering is None or rows.steps[0] == 0:
            yield rule


def _epochs(evidence: Evidence) -> Iterator[Rule]:
    count = evidence.data.count
    if count > MOST_LOOPED_POINTS:
        return
    sizes = [1, evidence.plan.given.get("batch_size") or 1]
    sizes += [ceil(value) for value in evidence.constants if value == np.floor(value)]
    for size in dict.fromkeys(sizes):
        if 1 <= size < count:
            yield by_epochs(size, count)
