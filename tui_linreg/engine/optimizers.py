"""The optimizers, each shaped like its equations. The definitions are those of torch.optim.

An optimizer looks at one parameter's gradient and at its own state, and returns a direction and its
new state. Every one of them then moves by the textbook's update, θ ← θ − α·direction. They are pure
functions of floats or of arrays, so the same code drives a run, a replay and a sweep over α.
"""

from collections.abc import Callable
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from ..descent import Value

State = tuple[Any, ...]


class Decay(NamedTuple):
    """How long the running averages remember."""

    beta: float  # of the velocity
    beta1: float  # of Adam's mean gradient
    beta2: float  # of Adam's mean squared gradient


def momentum(gradient: Value, state: State, decay: Decay) -> tuple[Value, State]:
    """Roll: gradients that agree build up speed, and those that alternate cancel."""
    (velocity,) = state
    velocity = decay.beta * velocity + gradient
    return velocity, (velocity,)


def nesterov(gradient: Value, state: State, decay: Decay) -> tuple[Value, State]:
    """Momentum that looks one step ahead, and so brakes sooner."""
    (velocity,) = state
    velocity = decay.beta * velocity + gradient
    return gradient + decay.beta * velocity, (velocity,)


def adagrad(gradient: Value, state: State, decay: Decay) -> tuple[Value, State]:
    """Give each parameter its own scale, from all its gradients so far."""
    (total,) = state
    total = total + gradient * gradient
    return gradient / (_root(total) + 1e-10), (total,)


def rmsprop(gradient: Value, state: State, decay: Decay) -> tuple[Value, State]:
    """AdaGrad that forgets, so that its steps do not dwindle."""
    (square,) = state
    square = 0.99 * square + 0.01 * gradient * gradient
    return gradient / (_root(square) + 1e-8), (square,)


def adam(gradient: Value, state: State, decay: Decay) -> tuple[Value, State]:
    """RMSProp with momentum. Both averages start at zero, and are corrected for that."""
    mean, square, beta1_power, beta2_power = state
    beta1 = decay.beta1
    beta2 = decay.beta2
    mean = beta1 * mean + (1.0 - beta1) * gradient
    square = beta2 * square + (1.0 - beta2) * gradient * gradient
    beta1_power *= beta1
    beta2_power *= beta2
    corrected_mean = mean / (1.0 - beta1_power)
    corrected_square = square / (1.0 - beta2_power)
    direction = corrected_mean / (_root(corrected_square) + 1e-8)
    return direction, (mean, square, beta1_power, beta2_power)


def _root(value: Any) -> Any:
    return sqrt(value) if type(value) is float else np.sqrt(value)


class Optimizer(NamedTuple):
    title: str
    steer: Callable[[Any, State, Decay], tuple[Any, State]] | None  # None follows the gradient
    start: State
    # The largest stable α × λmax on all the data, given β. An adaptive method has none.
    stable_below: Callable[[float], float] | None
    # The working, for the screen: g is the gradient, old and new the states, and d the direction.
    working: tuple[str, ...] = ()
    reads: str = ""  # the setting that tunes it


_VELOCITY = "v ← β·v + g = {beta} × {old[0]} + {g} = {new[0]}"
OPTIMIZERS = {
    "gd": Optimizer("plain descent", None, (), lambda beta: 2),
    "momentum": Optimizer(
        "momentum", momentum, (0.0,), lambda beta: 2 * (1 + beta), (_VELOCITY,), "momentum"
    ),
    "nesterov": Optimizer(
        "Nesterov",
        nesterov,
        (0.0,),
        lambda beta: 2 * (1 + beta) / (1 + 2 * beta),
        (_VELOCITY, "g + β·v = {g} + {beta} × {new[0]} = {d}"),
        "momentum",
    ),
    "adagrad": Optimizer(
        "AdaGrad",
        adagrad,
        (0.0,),
        None,
        ("s ← s + g² = {old[0]} + {g}² = {new[0]}", "g / (√s + ε) = {g} / √{new[0]} = {d}"),
    ),
    "rmsprop": Optimizer(
        "RMSProp",
        rmsprop,
        (0.0,),
        None,
        ("s ← 0.99 × {old[0]} + 0.01 × {g}² = {new[0]}", "g / (√s + ε) = {g} / √{new[0]} = {d}"),
    ),
    "adam": Optimizer(
        "Adam",
        adam,
        (0.0, 0.0, 1.0, 1.0),
        None,
        (
            "mean v ← {beta1} × {old[0]} + (1 − {beta1}) × {g} = {new[0]}",
            "square s ← {beta2} × {old[1]} + (1 − {beta2}) × {g}² = {new[1]}",
            "corrected {new[0]}/(1 − {new[2]}) ÷ (√({new[1]}/(1 − {new[3]})) + ε) = {d}",
        ),
        "betas",
    ),
}
