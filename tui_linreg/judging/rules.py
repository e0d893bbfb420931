"""A rule is one way to make an update, right or wrong. This file has the right ones.

A log cannot tell α from the gradient's factor, so every rule takes the gradient of the MSE, and its
`rate` is their product. Every function here takes one line, or arrays of them.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import sqrt
from typing import Any, NamedTuple

from ..descent import Floats
from ..engine import moments
from ..engine.moments import Moments
from ..engine.optimizers import OPTIMIZERS, Optimizer, State, Tuning
from ..engine.recipe import Recipe
from ..engine.walk import Lines
from ..formatting import brief

GRADIENTS = {  # by the cost that each is the gradient of
    "mse": "a gradient of 2/n times the sum",
    "half-mse": "a gradient of 1/n times the sum",
    "half-sse": "a summed gradient",
    "sse": "a gradient of twice the sum",
}


class PointsInUse(NamedTuple):
    x: Floats
    y: Floats
    moments: Moments  # of the points that the update uses, which may be a batch


Gradient = Callable[[PointsInUse, Any, Any], Lines]


class Loop(NamedTuple):
    """All that an update may use, besides the line that it starts from."""

    points: PointsInUse
    gradient: Callable[[Any, Any], Lines]
    rate: Any
    last_move: Lines  # zero at the start
    start: Lines


def textbook_gradient(points: PointsInUse, m: Any, b: Any) -> Lines:
    return moments.gradient(points.moments, m, b)


def textbook_move(loop: Loop, m: Any, b: Any) -> Lines:
    m_gradient, b_gradient = loop.gradient(m, b)
    return -loop.rate * m_gradient, -loop.rate * b_gradient


class Fault(NamedTuple):
    name: str
    cause: str  # with its fix; {m} and {b} stand for the parameters' names


class Steering(NamedTuple):
    """One of our optimizers. Its state is built up from the first step."""

    optimizer: Optimizer
    tuning: Tuning
    settings: dict[str, Any]  # that run it in our engine; empty if none do


@dataclass(frozen=True, eq=False)
class Rule:
    words: str = ""  # what sets a right rule apart from the textbook's
    fault: Fault | None = None
    gradient: Gradient = textbook_gradient
    move: Callable[[Loop, Any, Any], Lines] = textbook_move
    steering: Steering | None = None
    # What the rate may be, as a multiple of the one that the learner meant.
    scales: tuple[float, ...] = (1.0,)
    uses_last_move: bool = False
    needs_all_points: bool = False  # it reads x and y, and so cannot be tried on batches
    is_linear: bool = True  # whether the move is a linear function of m and b
    probe: float = 0.0  # how far a numerical gradient looks ahead


TEXTBOOK = Rule()


def each_point_in_turn(size: int, loop: Loop, m: Any, b: Any) -> Lines:
    """A whole epoch, of batches in the file's order, as one move."""
    first_m = m
    first_b = b
    x, y, _ = loop.points
    for start in range(0, len(x), size):
        batch_x = x[start : start + size].tolist()
        batch_y = y[start : start + size].tolist()
        errors = [m * one_x + b - one_y for one_x, one_y in zip(batch_x, batch_y, strict=True)]
        by_x = sum(error * one_x for error, one_x in zip(errors, batch_x, strict=True))
        m = m - loop.rate * 2 * by_x / len(errors)
        b = b - loop.rate * 2 * sum(errors) / len(errors)
    return m - first_m, b - first_b


def by_epochs(size: int, count: int) -> Rule:
    steps = "a step for each point" if size == 1 else f"batches of {size}"
    return Rule(
        f"{steps}, seen once an epoch",
        move=partial(each_point_in_turn, size),
        scales=(1.0, 1 / count),
        needs_all_points=True,
    )


def rolling(beta: float, looks_ahead: bool, loop: Loop, m: Any, b: Any) -> Lines:
    """Keep a share of the last move. Nesterov takes the gradient where that share would lead."""
    m_roll = beta * loop.last_move[0]
    b_roll = beta * loop.last_move[1]
    if looks_ahead:
        m_move, b_move = textbook_move(loop, m + m_roll, b + b_roll)
    else:
        m_move, b_move = textbook_move(loop, m, b)
    return m_roll + m_move, b_roll + b_move


def optimizer_rules(betas: Iterable[float], given: dict[str, Any]) -> Iterator[Rule]:
    """Each of our optimizers as given or at its defaults, and then with each of these βs."""
    betas = list(betas)
    for name, optimizer in OPTIMIZERS.items():
        if optimizer.steer is None:
            continue
        choices = [
            _values_to_try(one.default, betas, given.get(one.name)) for one in optimizer.settings
        ]
        for values in product(*choices):
            names = [setting.name for setting in optimizer.settings]
            settings = {"optimizer": name} | dict(zip(names, values, strict=True))
            words = optimizer.title
            for setting, value in zip(optimizer.settings, values, strict=True):
                words += f" ({setting.symbol} {setting.briefly(value)})"
            tuning = Recipe().but(**settings).tuning
            # Some write the velocity as an average, which only makes the rate smaller.
            scales = [1.0, *(1 - value for value in values if isinstance(value, float))]
            yield Rule(words, steering=Steering(optimizer, tuning, settings), scales=tuple(scales))
    for beta in dict.fromkeys([0.9, *betas]):
        forgetful = OPTIMIZERS["rmsprop"]._replace(steer=partial(_rmsprop_keeping, beta))
        yield Rule(f"RMSProp (β {brief(beta)})", steering=Steering(forgetful, Tuning(), {}))
        yield Rule(
            f"Nesterov (β {brief(beta)})", move=partial(rolling, beta, True), uses_last_move=True
        )
        yield Rule(
            f"momentum (β {brief(beta)})", move=partial(rolling, beta, False), uses_last_move=True
        )


def _rmsprop_keeping(
    beta: float, gradient: float, _: float, state: State, *__: Any
) -> tuple[float, State]:
    """Ours always keeps 0.99 of its average, as PyTorch's does. Most courses keep less."""
    square = beta * state[0] + (1 - beta) * gradient * gradient
    return gradient / (sqrt(square) + 1e-8), (square,)


def _values_to_try(default: Any, betas: list[float], given: Any) -> list[Any]:
    if given is not None:
        return [given]
    if isinstance(default, tuple):
        return list(dict.fromkeys([default, *product(betas, repeat=len(default))]))
    return list(dict.fromkeys([default, *betas]))


def _one_sided(reach: float, points: PointsInUse, m: Any, b: Any) -> Lines:
    """(cost(θ + h) − cost(θ)) / h, which on a parabola is the gradient half of h further on."""
    m_gradient, _ = textbook_gradient(points, m + reach / 2, b)
    _, b_gradient = textbook_gradient(points, m, b + reach / 2)
    return m_gradient, b_gradient


def numerical_rules(probes: Iterable[float]) -> Iterator[Rule]:
    """Gradients from differences of the cost. Taken on both sides, they are exact but noisy."""
    for probe in sorted(set(probes), reverse=True):
        for reach in (0.0, probe, -probe):
            yield Rule("a numerical gradient", gradient=partial(_one_sided, reach), probe=probe)
