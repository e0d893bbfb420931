"""The faults that learners make in the update. Each is a small function beside its explanation."""

from functools import partial
from typing import Any

import numpy as np

from ..engine import moments
from ..engine.walk import Lines
from .rules import Fault, Loop, PointsInUse, Rule, rolling, textbook_gradient, textbook_move

# These need no function. They show in how far each parameter moved, or in what was printed.
SIGN = Fault(
    "sign",
    "each step goes uphill; subtract α times the gradient, and mind that y − ŷ brings a minus sign",
)
ONE_SIGN = Fault("one-sign", "{which} moves uphill; give its gradient the same sign as {other}'s")
ONE_FACTOR = Fault(
    "one-factor",
    "the two gradients have different factors; look for a 2 or a 1/n that only one of them has",
)
NO_ALPHA = Fault("one-factor", "{which} moves by its whole gradient; multiply that by α")
FROZEN = Fault(
    "frozen", "{which} never moves; look for an integer division, or an update that is never stored"
)
INTEGERS = Fault(
    "integer-parameters",
    "{m} and {b} are stored as integers, which drops each fraction; start them as floats, 0.0",
)
UNPAIRED = Fault(
    "unpaired", "x and y were shuffled apart; shuffle one list of indices, and use it for both"
)
LEARNING_RATE = Fault(
    "learning-rate", "the rule is right, but it ran with α = {rate}, not {stated}"
)
DIVIDED_TWICE = Fault(
    "learning-rate", "each step is n times too small for α = {stated}; divide by n only once"
)
SUMMED_GRADIENT = Fault(
    "summed-gradient",
    "the cost is a mean but the gradient is a sum, so each step is n times too large and the run "
    "blows up; divide the gradient by n",
)
STEP_COUNT = Fault(
    "step-count",
    "the steps are right, but it made {made:,} and not {wanted:,}; look for a return inside the "
    "loop, an update outside it, or a cell that was run twice",
)
COST_ONLY = Fault("cost-only", "the updates are right, but the cost is {wrong_cost}")
ANSWER_SWAPPED = Fault(
    "answer-swapped",
    "the slope and the intercept have changed places in the answer; check the order in which they "
    "are returned and unpacked",
)
ANSWER_STALE = Fault(
    "answer-stale", "the answer is the starting line; keep the values that the loop ends with"
)
UNSCALING = Fault(
    "unscaling", "the line is not put back into the data's units correctly; {formula}"
)


def _at_point(x: float, y: float, m: Any, b: Any) -> Lines:
    """The gradient of one point's squared error."""
    error = m * x + b - y
    return 2 * error * x, 2 * error


def _without(place: int, points: PointsInUse, m: Any, b: Any) -> Lines:
    count = len(points.x)
    m_all, b_all = textbook_gradient(points, m, b)
    m_one, b_one = _at_point(points.x[place], points.y[place], m, b)
    return (count * m_all - m_one) / (count - 1), (count * b_all - b_one) / (count - 1)


FIRST_POINT = Fault(
    "first-row-lost",
    "the first point is missing; start the sum at 0, and read a file that has no header with "
    "header=None",
)
LAST_POINT = Fault("last-point-skipped", "the last point is missing; sum over range(n), not n − 1")


def _only(place: int, points: PointsInUse, m: Any, b: Any) -> Lines:
    return _at_point(points.x[place], points.y[place], m, b)


NOT_SUMMED = Fault(
    "not-summed", "only the last point counts; add each point's term with +=, not with ="
)
FIRST_ONLY = Fault(
    "not-summed", "only the first point counts; look for a return or a break inside the sum"
)


def _intercept_flipped(points: PointsInUse, m: Any, b: Any) -> Lines:
    return textbook_gradient(points, m, -b)


INTERCEPT_SIGN = Fault(
    "intercept-sign", "the error is y − {m}·x + {b}, which flips {b}; write y − ({m}·x + {b})"
)


def _intercept_left_out(points: PointsInUse, m: Any, b: Any) -> Lines:
    return textbook_gradient(points, m, np.zeros_like(b))


INTERCEPT_LEFT_OUT = Fault(
    "intercept-left-out", "the prediction in the gradient lacks {b}; it is {m}·x + {b}"
)


def _x_in_neither(points: PointsInUse, m: Any, b: Any) -> Lines:
    _, b_gradient = textbook_gradient(points, m, b)
    return b_gradient, b_gradient


X_MISSING = Fault(
    "x-missing", "{m}'s gradient lacks the factor x; multiply each error by its x before summing"
)


def _x_in_both(points: PointsInUse, m: Any, b: Any) -> Lines:
    m_gradient, _ = textbook_gradient(points, m, b)
    return m_gradient, m_gradient


X_IN_BOTH = Fault("x-in-both", "{b}'s gradient has the factor x too; for {b}, sum the errors alone")


def _exchanged(points: PointsInUse, m: Any, b: Any) -> Lines:
    m_gradient, b_gradient = textbook_gradient(points, m, b)
    return b_gradient, m_gradient


EXCHANGED = Fault(
    "exchanged",
    "{m} moves by {b}'s gradient and {b} by {m}'s; check the order in which they are returned",
)


def _axes_swapped(points: PointsInUse, m: Any, b: Any) -> Lines:
    mean_x, mean_y, _, covariance, weight = points.moments
    return moments.gradient((mean_y, mean_x, float(points.y.var()), covariance, weight), m, b)


SWAPPED = Fault("swapped", "x and y have changed places; swap them back")


def _of_altered_errors(alter: Any, sign: int, points: PointsInUse, m: Any, b: Any) -> Lines:
    errors = np.multiply.outer(m, points.x) + np.asarray(b)[..., None] - points.y
    altered = 2 * sign * alter(errors)
    return (altered * points.x).mean(axis=-1), altered.mean(axis=-1)


SQUARED = Fault(
    "squared-residual", "the gradient sums squared errors; the square belongs in the cost alone"
)
ABSOLUTE = Fault(
    "absolute-residual",
    "the gradient sums the errors' sizes; keep each error's sign, with no abs()",
)


def _all_pairs(x_goes_with: str, points: PointsInUse, m: Any, b: Any) -> Lines:
    """The errors form an n × n table, and the factor x runs along one of its sides."""
    mean_x, mean_y, variance_x, covariance, weight = points.moments
    miss = m * mean_x + b - mean_y
    spread = m * variance_x if x_goes_with == "prediction" else -covariance
    return 2 * weight * (miss * mean_x + spread), 2 * weight * miss


BROADCAST = Fault(
    "broadcast",
    "an (n, 1) column minus an (n,) row pairs every y with every x; give both the same shape",
)


def _slope_first(loop: Loop, m: Any, b: Any) -> Lines:
    m_move, _ = textbook_move(loop, m, b)
    _, b_move = textbook_move(loop, m + m_move, b)
    return m_move, b_move


def _intercept_first(loop: Loop, m: Any, b: Any) -> Lines:
    _, b_move = textbook_move(loop, m, b)
    m_move, _ = textbook_move(loop, m, b + b_move)
    return m_move, b_move


_THEN_BOTH = "compute both, then update both"
SLOPE_FIRST = Fault(
    "not-simultaneous", "{b}'s gradient was taken after {m} had moved; " + _THEN_BOTH
)
INTERCEPT_FIRST = Fault(
    "not-simultaneous", "{m}'s gradient was taken after {b} had moved; " + _THEN_BOTH
)


def _from_the_start(loop: Loop, m: Any, b: Any) -> Lines:
    first_m, first_b = loop.start
    return textbook_move(loop, np.full_like(m, first_m), np.full_like(b, first_b))


STALE_GRADIENT = Fault(
    "stale-gradient",
    "the gradient is always the start's; recompute the predictions from the new {m} and {b}",
)
NOT_RESET = Fault(
    "not-reset",
    "the gradient's sums carry over from step to step; set them to zero inside the loop "
    "(zero_grad() in PyTorch)",
)


def _inside_the_sum(sees_its_moves: bool, loop: Loop, m: Any, b: Any) -> Lines:
    """After each point, move by the sum so far."""
    x, y, _ = loop.points
    m_sum = b_sum = m_move = b_move = 0.0
    for one_x, one_y in zip(x.tolist(), y.tolist(), strict=True):
        line = (m + m_move, b + b_move) if sees_its_moves else (m, b)
        m_term, b_term = _at_point(one_x, one_y, *line)
        m_sum = m_sum + m_term / len(x)
        b_sum = b_sum + b_term / len(x)
        m_move = m_move - loop.rate * m_sum
        b_move = b_move - loop.rate * b_sum
    return m_move, b_move


UPDATE_IN_SUM = Fault(
    "update-in-sum",
    "the update is inside the loop over the points, so it uses sums that are not finished; "
    "indent it one level less",
)


def _divided_at_each_point(points: PointsInUse, m: Any, b: Any) -> Lines:
    m_sum = b_sum = 0.0
    for x, y in zip(
        points.x[-_STILL_FELT:].tolist(), points.y[-_STILL_FELT:].tolist(), strict=True
    ):
        m_term, b_term = _at_point(x, y, m, b)
        m_sum = (m_sum + m_term) / len(points.x)
        b_sum = (b_sum + b_term) / len(points.x)
    return m_sum, b_sum


_STILL_FELT = 20  # points. Those before have been divided away to nothing.
DIVIDED_IN_SUM = Fault(
    "divided-in-sum", "the sums are divided by n after every point; divide once, after the loop"
)


def _over_the_slope(points: PointsInUse, m: Any, b: Any) -> Lines:
    m_gradient, b_gradient = textbook_gradient(points, m, b)
    return m_gradient * len(points.x) / m, b_gradient * len(points.x) / m


SLOPE_AS_COUNT = Fault(
    "slope-as-count", "the sums are divided by the slope, as m also names the number of points"
)
MOST_LOOPED_POINTS = 2000  # for the rules that go through them one by one


def faulty_rules(count: int) -> list[Rule]:
    """For so many points."""
    over_n_anyway = 1.0, (count - 1) / count
    rules = [
        Rule(fault=SLOPE_FIRST, move=_slope_first),
        Rule(fault=INTERCEPT_FIRST, move=_intercept_first),
        # On batches, any running total would pass for this one.
        Rule(fault=STALE_GRADIENT, move=_from_the_start, needs_all_points=True),
        Rule(fault=INTERCEPT_SIGN, gradient=_intercept_flipped),
        Rule(fault=INTERCEPT_LEFT_OUT, gradient=_intercept_left_out),
        Rule(fault=X_MISSING, gradient=_x_in_neither),
        Rule(fault=X_IN_BOTH, gradient=_x_in_both),
        Rule(fault=EXCHANGED, gradient=_exchanged),
    ]
    for side in ("prediction", "y"):
        rules.append(Rule(fault=BROADCAST, gradient=partial(_all_pairs, side), scales=(1.0, count)))
    # A sum that is divided in place carries only that share of itself over.
    for share in (1, 1 / count, 2 / count, -1 / count, -2 / count):
        rules.append(
            Rule(fault=NOT_RESET, move=partial(rolling, share, False), uses_last_move=True)
        )

    on_all_points = partial(Rule, needs_all_points=True)
    rules += [
        on_all_points(fault=FIRST_POINT, gradient=partial(_without, 0), scales=over_n_anyway),
        on_all_points(fault=LAST_POINT, gradient=partial(_without, -1), scales=over_n_anyway),
        on_all_points(fault=NOT_SUMMED, gradient=partial(_only, -1), scales=(1 / count,)),
        on_all_points(fault=FIRST_ONLY, gradient=partial(_only, 0), scales=(1 / count,)),
        on_all_points(fault=DIVIDED_IN_SUM, gradient=_divided_at_each_point),
        on_all_points(fault=SLOPE_AS_COUNT, gradient=_over_the_slope, is_linear=False),
        on_all_points(fault=SWAPPED, gradient=_axes_swapped),
    ]
    for fault, alter in ((SQUARED, np.square), (ABSOLUTE, np.abs)):
        for sign in (1, -1):
            gradient = partial(_of_altered_errors, alter, sign)
            rules.append(on_all_points(fault=fault, gradient=gradient, is_linear=False))
    if count <= MOST_LOOPED_POINTS:
        for sees_its_moves in (True, False):
            move = partial(_inside_the_sum, sees_its_moves)
            rules.append(on_all_points(fault=UPDATE_IN_SUM, move=move))
    return rules
