"""Looking for proof that the steps are wrong, and for the cause."""

from typing import NamedTuple

import numpy as np

from ..formatting import brief
from . import faults
from .evidence import Batching, Evidence, Rows
from .fitting import Fit, RuleCheck
from .rates import Rate, known_alphas, rate_of, usual_rates
from .right_steps import FIRST_ROWS, batchings_of
from .rules import TEXTBOOK, Fault
from .shapes import linear_map

DIGITS_TO_ACCUSE = 6
_MOST_ERRORS_WORKED = 2_000_000  # for a rule that needs every point at every row
_SLOPE, _INTERCEPT = 0, 1


class Accusation(NamedTuple):
    fault: Fault | None  # None if the difference can only be described
    rate: Rate  # at which the right steps are worked out
    batching: Batching | None = None
    words: dict[str, str] = {}  # noqa: RUF012  (for the blanks in the fault's cause)


def reproducing_faults(evidence: Evidence, digits: float = DIGITS_TO_ACCUSE) -> list[Fit]:
    """The faults that would have made these first rows."""
    data = evidence.data
    found = []
    for batching in batchings_of(evidence):
        for rule in faults.faulty_rules(data.count):
            if batching and rule.needs_all_points:
                continue
            if digits == 0 and not rule.is_linear:  # it is slow, and never looks like the textbook
                continue
            count = FIRST_ROWS if rule.is_linear else max(3, _MOST_ERRORS_WORKED // data.count)
            rows = evidence.sound_rows.first(min(count, FIRST_ROWS))
            fit = RuleCheck(evidence, rows, rule, batching).steady()
            # At a rate of zero, sums that carry over would pass for any steady drift.
            if fit.is_whole and fit.digits >= digits and not (digits and fit.allows(0)):
                found.append(fit)
        if found:
            break
    return found


def by_a_known_fault(evidence: Evidence, right_for: int) -> list[Accusation]:
    """Every cause that reproduces the rows. It can be named only if there is just one.

    `right_for` is the number of updates that are the textbook's. A fault may match those by
    chance, as abs() does while all the errors have one sign, so it must give the next ones too.
    """
    accusations = []
    rows = evidence.sound_rows.first(right_for + 4)
    for fit in reproducing_faults(evidence):
        if fit.updates < rows.updates and not _reproduces(evidence, fit, rows):
            continue
        rate = rate_of(evidence, fit)
        accusations.append(Accusation(fit.rule.fault, rate, fit.batching))
        if fit.high < 0 and fit.rule.is_linear:
            accusations[-1] = accusations[-1]._replace(words={"also": faults.SIGN.name})
    return accusations


def _reproduces(evidence: Evidence, fit: Fit, rows: Rows) -> bool:
    if not fit.rule.is_linear and rows.updates * evidence.data.count > 3 * _MOST_ERRORS_WORKED:
        return False
    return RuleCheck(evidence, rows, fit.rule, fit.batching).steady().is_whole


def by_each_parameter(evidence: Evidence, batching: Batching | None) -> Accusation | str | None:
    """Each parameter's move over its own gradient should be one constant, the same for both.

    A string says why unequal constants prove no fault.
    """
    comparison = RuleCheck(evidence, evidence.sound_rows.first(FIRST_ROWS), TEXTBOOK, batching)
    m_fit = comparison.steady(_SLOPE)
    b_fit = comparison.steady(_INTERCEPT)
    both = comparison.steady()
    if both.is_whole and both.high < 0 and both.digits >= DIGITS_TO_ACCUSE:
        return Accusation(faults.SIGN, rate_of(evidence, both), batching)
    if both.is_whole or not (m_fit.is_whole and b_fit.is_whole):
        return None
    if m_fit.digits + b_fit.digits < DIGITS_TO_ACCUSE:
        return None

    if batching is None and _heads_straight_for_the_best(evidence):
        return "it heads straight for the best line, as descent on standardized x would."

    m_name, b_name = evidence.names.values()
    m_rate = rate_of(evidence, m_fit)
    b_rate = rate_of(evidence, b_fit)
    for fit, other_fit, which, other in (
        (b_fit, m_fit, b_name, m_name),
        (m_fit, b_fit, m_name, b_name),
    ):
        words = {"which": which, "other": other}
        if fit.allows(0):
            return Accusation(faults.FROZEN, rate_of(evidence, other_fit), batching, words)
        if fit.high < 0 < other_fit.low:
            return Accusation(faults.ONE_SIGN, rate_of(evidence, other_fit), batching, words)
    if m_rate.is_theirs and b_rate.is_theirs and m_rate.alpha != b_rate.alpha:
        rates = f"{brief(m_rate.alpha)} for {m_name} and {brief(b_rate.alpha)} for {b_name}"
        if _are_two_rates(m_rate, b_rate):
            return f"each parameter goes downhill, but at its own learning rate: {rates}."
    # A 1 or a 2 among its numbers is seldom its α.
    meant = min(m_rate, b_rate, key=lambda rate: (not rate.is_theirs, rate.alpha >= 1))
    for fit, name in ((m_fit, m_name), (b_fit, b_name)):
        if meant.is_theirs and fit.allows(meant.product / meant.alpha) and meant.alpha != 1:
            return Accusation(faults.NO_ALPHA, meant, batching, {"which": name})
    return Accusation(faults.ONE_FACTOR, meant, batching)


def _heads_straight_for_the_best(evidence: Evidence) -> bool:
    """Then the gradient never turns, and so any two rates would look steady."""
    rows = evidence.sound_rows.first(2)
    shares = rows.moves[0] / (evidence.data.bowl.minimum - rows.lines[0])
    return bool(shares.min() > 0 and np.ptp(shares) < 1e-3 * shares.max())


def _are_two_rates(first: Rate, second: Rate) -> bool:
    """Rather than one α, and another of the program's numbers that happens to fit."""
    ratio = max(first.product, second.product) / min(first.product, second.product)
    usual_slips = np.array([2, first.points, 2 * first.points, first.points / 2])
    if 1 in (first.alpha, second.alpha):  # more likely, one update has no α at all
        return False
    return first.cost == second.cost and not (
        np.isclose(ratio, usual_slips).any() and first.alpha >= 1
    )


def by_standing_still(evidence: Evidence) -> Accusation | None:
    """Whole numbers that lose their fractions, or a line that never moves at all."""
    rows = evidence.sound_rows.first(FIRST_ROWS)
    data = evidence.data
    if rows.updates < 2:
        return None
    gradients = np.column_stack(data.bowl.gradient(*rows.lines[:-1].T))
    rates = list(usual_rates(evidence, known_alphas(evidence), data.count))
    has_moved = bool(rows.moves.any())
    if has_moved and (rows.lines == np.trunc(rows.lines)).all():
        for rate in rates:
            exact = rows.lines[:-1] - rate.product * gradients
            was_cut = (np.trunc(exact) == rows.lines[1:]).all() and (exact != rows.lines[1:]).any()
            if was_cut and (evidence.is_confirmed or np.count_nonzero(rows.moves) >= 3):
                return Accusation(faults.INTEGERS, rate)
    if has_moved or not (evidence.is_confirmed and rates):
        return None
    # It is stuck only if a step at its α would have shown.
    due = np.abs(rates[0].product * gradients[0])
    visible = 100 * (rows.slack[0] + evidence.precision * np.abs(rows.lines[0]))
    is_far = data.bowl.excess(*rows.line(0)) > 1e-6 * data.spread_y**2
    if is_far and (due > visible).any():
        return Accusation(faults.FROZEN, rates[0], words={"which": "the line"})
    return None


def by_its_shape(evidence: Evidence) -> Accusation | None:
    """With no cause to name, the steps are wrong only if they are surely meant for these points.

    Much that is not the textbook's is still no mistake: a penalty, a clipped gradient, another cost
    or batches that we did not see. None of those is a lopsided linear map that misses the minimum.
    """
    rows = evidence.sound_rows.first(FIRST_ROWS)
    # Without its first row too: a penalty on |m| has a kink at 0, which can pass for lopsidedness.
    later = Rows(rows.steps[1:], rows.lines[1:], rows.slack[1:])
    shapes = [linear_map(evidence, rows), linear_map(evidence, later)]
    if not all(shape and shape.is_lopsided for shape in shapes):
        return None
    comparison = RuleCheck(evidence, rows, TEXTBOOK)
    for parameter in (_SLOPE, _INTERCEPT):
        fit = comparison.steady(parameter)
        is_steady = fit.is_whole and fit.digits >= DIGITS_TO_ACCUSE
        if is_steady and (evidence.is_confirmed or _depends_on_both(evidence)):
            return Accusation(None, rate_of(evidence, fit))
    return None


def by_a_later_slip(evidence: Evidence, fit: Fit) -> Accusation | None:
    """Right for a while, and then not: a step that is not along the gradient at all."""
    if fit.rule is not TEXTBOOK or fit.holds_for < 3 or fit.digits < 2 * DIGITS_TO_ACCUSE:
        return None
    rows = evidence.sound_rows.first(fit.holds_for + 2)
    comparison = RuleCheck(evidence, rows, TEXTBOOK, fit.batching)
    low, high, _ = comparison.ranges
    is_another_rate = 0 < low[-1].max() <= high[-1].min()
    _, misses = comparison.misses(fit.rate)
    # A batch may not be the one that we took it for.
    goes_back = np.isclose(rows.lines[:-1], rows.lines[-1]).all(axis=1).any()  # to its best so far
    if (
        fit.batching
        or is_another_rate
        or (goes_back and rows.moves[-1].any())
        or misses[-1].max() < 100
    ):
        return None
    return Accusation(None, rate_of(evidence, fit))


def _depends_on_both(evidence: Evidence) -> bool:
    """With x centred, each gradient has only its own parameter, and says nothing of the other."""
    bowl = evidence.data.bowl
    return bool(bowl.mean_x**2 > 1e-4 * bowl.variance_x)
