"""The faults that learners make. Each is a small function beside its explanation.

A fault changes one part of the loop: the points, the gradient, the update or the printed cost.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..descent import Floats, residuals, update
from ..engine.moments import Bowl

Pair = tuple[Any, Any]
State = tuple[Any, Any, Any, Any]  # m and b, and two numbers that a faulty loop carries along


class Points(NamedTuple):
    x: Floats
    y: Floats
    bowl: Bowl  # whose gradient has the convention's factor


class Loop(NamedTuple):
    gradient: Callable[[Any, Any], Pair]
    rate: float
    start: Pair


def right_update(loop: Loop, state: State) -> State:
    m, b, *_ = state
    m_gradient, b_gradient = loop.gradient(m, b)
    return update(m, m_gradient, loop.rate), update(b, b_gradient, loop.rate), 0 * m, 0 * b


@dataclass(frozen=True, eq=False)
class Fault:
    name: str  # empty for one that --json has no name for
    cause: str  # with its fix; {m} and {b} are the parameters' names
    points: Callable[[Floats, Floats], tuple[Floats, Floats]] | None = None
    gradient: Callable[[Points, Any, Any], Pair] | None = None
    update: Callable[[Loop, State], State] | None = None
    mse: Callable[[Bowl, Any, Any], Any] | None = None  # what the same slip makes of the MSE
    is_linear: bool = True


FIRST_ROW_LOST = Fault(
    "first-row-lost",
    "the first point is missing, as if it had been taken for a header; "
    "read the file with no header (header=None in pandas)",
    points=lambda x, y: (x[1:], y[1:]),
)
SWAPPED = Fault(
    "swapped", "x and y have changed places; swap them back", points=lambda x, y: (y, x)
)


def _uphill(points: Points, m: Any, b: Any) -> Pair:
    m_gradient, b_gradient = points.bowl.gradient(m, b)
    return -m_gradient, -b_gradient


SIGN = Fault(
    "sign",
    "each step goes uphill; subtract α times the gradient, and mind that y − ŷ brings a minus sign",
    gradient=_uphill,
)
INTERCEPT_SIGN = Fault(
    "intercept-sign",
    "the error is y − {m}·x + {b}, which flips {b}; write y − ({m}·x + {b})",
    gradient=lambda points, m, b: points.bowl.gradient(m, -b),
    mse=lambda bowl, m, b: bowl.cost(m, -b),
)
X_MISSING = Fault(
    "x-missing",
    "{m}'s gradient lacks the factor x; multiply each error by its x before summing",
    gradient=lambda points, m, b: (points.bowl.gradient(m, b)[1],) * 2,
)
X_IN_BOTH = Fault(
    "x-in-both",
    "{b}'s gradient has the factor x too; for {b}, sum the errors alone",
    gradient=lambda points, m, b: (points.bowl.gradient(m, b)[0],) * 2,
)


def _squared(sign: float, points: Points, m: Any, b: Any) -> Pair:
    squares = sign * 2 * points.bowl.weight * residuals(points.x, points.y, m, b) ** 2
    return np.mean(squares * points.x), np.mean(squares)


SQUARED = [
    Fault(
        "squared-residual",
        "the gradient sums squared errors; the square belongs in the cost alone",
        gradient=partial(_squared, sign),
        is_linear=False,
    )
    for sign in (-1, 1)
]


def _all_pairs(is_summed: bool, x_is_with_y: bool, points: Points, m: Any, b: Any) -> Pair:
    bowl = points.bowl
    miss = m * bowl.mean_x + b - bowl.mean_y
    by_x = miss * bowl.mean_x + (-bowl.covariance if x_is_with_y else m * bowl.variance_x)
    factor = 2 * bowl.weight * (len(points.x) if is_summed else 1)
    return factor * by_x, factor * miss


def _all_pairs_mse(bowl: Bowl, m: Any, b: Any) -> Any:
    return bowl.cost(m, b) + 2 * m * bowl.covariance


BROADCAST = [
    Fault(
        "broadcast",
        "an (n, 1) column minus an (n,) row pairs every y with every x; give both the same shape",
        gradient=partial(_all_pairs, is_summed, x_is_with_y),
        mse=_all_pairs_mse,
    )
    for is_summed in (False, True)
    for x_is_with_y in (False, True)
]


def stale_intercept(value: float) -> Fault:
    return Fault(
        "",
        f"the error is worked out with {{b}} fixed at {value:.6g}, such as a global that an "
        "earlier cell left; use the {b} that is being updated",
        gradient=lambda points, m, b: points.bowl.gradient(m, 0 * b + value),
    )


def _slope_first(loop: Loop, state: State) -> State:
    m = right_update(loop, state)[0]
    return m, *right_update(loop, (m, *state[1:]))[1:]


def _intercept_first(loop: Loop, state: State) -> State:
    _, b, *carried = right_update(loop, state)
    return right_update(loop, (state[0], b, 0, 0))[0], b, carried[0], carried[1]


_THEN_BOTH = "gradient was taken after {} had moved; compute both, then update both"
NOT_SIMULTANEOUS = [
    Fault("not-simultaneous", "{b}'s " + _THEN_BOTH.format("{m}"), update=_slope_first),
    Fault("not-simultaneous", "{m}'s " + _THEN_BOTH.format("{b}"), update=_intercept_first),
]


def _carried_over(share: float, loop: Loop, state: State) -> State:
    m, b, m_sum, b_sum = state
    m_gradient, b_gradient = loop.gradient(m, b)
    m_sum, b_sum = share * m_sum + m_gradient, share * b_sum + b_gradient
    return update(m, m_sum, loop.rate), update(b, b_sum, loop.rate), m_sum, b_sum


def not_reset(count: int) -> list[Fault]:
    """A sum that is divided in place carries only that share of itself over."""
    cause = "the gradient's sums carry over from step to step; set them to zero inside the loop"
    shares = 1, 1 / count, 2 / count, -2 / count
    return [Fault("not-reset", cause, update=partial(_carried_over, share)) for share in shares]


def _from_the_start(loop: Loop, state: State) -> State:
    return right_update(loop._replace(gradient=lambda m, b: loop.gradient(*loop.start)), state)


STALE_GRADIENT = Fault(
    "stale-gradient",
    "the gradient is always the start's; recompute the predictions from the new {m} and {b}",
    update=_from_the_start,
)


def _frozen(which: str, loop: Loop, state: State) -> State:
    m, b, *carried = right_update(loop, state)
    return state[0] if "m" in which else m, state[1] if "b" in which else b, carried[0], carried[1]


FROZEN = [
    Fault(
        "frozen",
        f"{who} never moves; look for an integer division, or an update that is never stored",
        update=partial(_frozen, which),
    )
    for which, who in (("b", "{b}"), ("m", "{m}"), ("mb", "the line"))
]

# These leave the loop as it is. The search looks for them in what was printed.
COST_ONLY = Fault("cost-only", "the updates are right, but the printed cost is {wrong_cost}")
LEARNING_RATE = Fault(
    "learning-rate", "the rule is right, but it ran with α = {rate}, not {stated}"
)
STEP_COUNT = Fault(
    "step-count",
    "the steps are right, but it made {made} and not {wanted:,}; look for a return inside the "
    "loop, an update outside it, or a cell that was run twice",
)


def wrong_costs(bowl: Bowl, count: int, m: Any, b: Any) -> dict[str, Any]:
    miss = m * bowl.mean_x + b - bowl.mean_y
    shapes = {
        "made of errors that are not squared": miss,
        "made of errors that are not squared ": -miss,
        "the square of the errors' sum; square each, then sum": miss * miss * count,
        "worked out without the intercept": bowl.cost(m, 0 * b),
        "worked out with the intercept's sign flipped": bowl.cost(m, -b),
        "taken over every pair of a y and an x; give both the same shape": _all_pairs_mse(
            bowl, m, b
        ),
    }
    sizes = 1, 0.5, count, count / 2
    found = {
        name + " " * (2 * n): size * shape
        for name, shape in shapes.items()
        for n, size in enumerate(sizes)
    }
    factors = {
        "n/2": count / 2,
        "n": count,
        "2/n": 2 / count,
        "1/n²": count**-2,
        "1/(2n²)": count**-2 / 2,
    }
    advice = "times the sum of squares; mind the brackets in 1/(2·n)"
    return {f"{name} {advice}": f * count * bowl.cost(m, b) for name, f in factors.items()} | found


def loop_faults(count: int) -> list[Fault]:
    """The commonest first."""
    gradients = [SIGN, INTERCEPT_SIGN, X_MISSING, X_IN_BOTH, *BROADCAST, *SQUARED]
    return [
        FIRST_ROW_LOST,
        *NOT_SIMULTANEOUS,
        STALE_GRADIENT,
        *gradients,
        *not_reset(count),
        SWAPPED,
        *FROZEN,
    ]
