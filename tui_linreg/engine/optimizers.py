"""The optimizers, each shaped like its equations. The definitions are those of torch.optim.

An optimizer is told about one parameter: its gradient, its value, the state that the optimizer kept
for it, α, and the optimizer's own settings. It returns a direction and the new state. Every one of
them then moves by the textbook's update, θ ← θ − α·direction. They are pure functions of floats or
of arrays, so the same code drives a run, a replay and a sweep over α.

To add one, write its function and give it a row in OPTIMIZERS. No other file needs to know.
"""

from collections.abc import Callable
from math import sqrt
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from ..descent import Value
from ..settings import Setting, fraction, pair

State = tuple[Any, ...]
Tuning = SimpleNamespace  # the value of each setting in an optimizer's row, under its name


def momentum(
    gradient: Value, parameter: Value, state: State, rate: Value, tuning: Tuning
) -> tuple[Value, State]:
    """Roll: gradients that agree build up speed, and those that alternate cancel."""
    (velocity,) = state
    velocity = tuning.momentum * velocity + gradient
    return velocity, (velocity,)


def nesterov(
    gradient: Value, parameter: Value, state: State, rate: Value, tuning: Tuning
) -> tuple[Value, State]:
    """Momentum that looks one step ahead, and so brakes sooner."""
    (velocity,) = state
    beta = tuning.momentum
    velocity = beta * velocity + gradient
    return gradient + beta * velocity, (velocity,)


def adagrad(
    gradient: Value, parameter: Value, state: State, rate: Value, tuning: Tuning
) -> tuple[Value, State]:
    """Give each parameter its own scale, from all its gradients so far."""
    (total,) = state
    total = total + gradient * gradient
    return gradient / (_root(total) + 1e-10), (total,)


def rmsprop(
    gradient: Value, parameter: Value, state: State, rate: Value, tuning: Tuning
) -> tuple[Value, State]:
    """AdaGrad that forgets, so that its steps do not dwindle."""
    (square,) = state
    square = 0.99 * square + 0.01 * gradient * gradient
    return gradient / (_root(square) + 1e-8), (square,)


def adam(
    gradient: Value, parameter: Value, state: State, rate: Value, tuning: Tuning
) -> tuple[Value, State]:
    """RMSProp with momentum. Both averages start at zero, and are corrected for that."""
    mean, square, beta1_power, beta2_power = state
    beta1, beta2 = tuning.betas
    mean = beta1 * mean + (1.0 - beta1) * gradient
    square = beta2 * square + (1.0 - beta2) * gradient * gradient
    beta1_power *= beta1
    beta2_power *= beta2
    corrected_mean = mean / (1.0 - beta1_power)
    corrected_square = square / (1.0 - beta2_power)
    direction = corrected_mean / (_root(corrected_square) + 1e-8)
    return direction, (mean, square, beta1_power, beta2_power)


def _root(value: Any) -> Any:
    """NumPy's square root takes arrays, but is slow for one number."""
    return sqrt(value) if type(value) is float else np.sqrt(value)


class Optimizer(NamedTuple):
    title: str
    # Its function, or None to follow the gradient as it is.
    steer: Callable[[Any, Any, State, Any, Tuning], tuple[Any, State]] | None = None
    start: State = ()
    settings: tuple[Setting, ...] = ()
    # The largest stable α × λmax on all the data, if a formula gives it.
    stable_below: Callable[[Tuning], float] | None = None
    # Whether it divides the gradient by its usual size, which makes a step about α long.
    is_adaptive: bool = False
    # Its arithmetic, for the screen. {g} is the gradient, {d} the direction, {old} and {new} the
    # states. {parameter}, {rate} and the names of its settings stand for their values.
    working: tuple[str, ...] = ()


_BETA = Setting(
    name="momentum",
    default=0.9,
    label="momentum β",
    help="the share of its velocity that momentum or Nesterov keeps",
    check=fraction,
    metavar="β",
    symbol="β",
    races=True,
)
_BETAS = Setting(
    name="betas",
    default=(0.9, 0.999),
    label="pair of Adam's betas",
    help="how slowly Adam's mean and mean square forget",
    check=pair(fraction, "two numbers, such as 0.9,0.999"),
    metavar="B1,B2",
    symbol="β",
)
_VELOCITY = "v ← β·v + g = {momentum} × {old[0]} + {g} = {new[0]}"
_DIVIDED = "g / (√s + ε) = {g} / √{new[0]} = {d}"

OPTIMIZERS = {
    "gd": Optimizer("plain descent", stable_below=lambda tuning: 2),
    "momentum": Optimizer(
        "momentum",
        momentum,
        start=(0.0,),
        settings=(_BETA,),
        stable_below=lambda tuning: 2 * (1 + tuning.momentum),
        working=(_VELOCITY,),
    ),
    "nesterov": Optimizer(
        "Nesterov",
        nesterov,
        start=(0.0,),
        settings=(_BETA,),
        stable_below=lambda tuning: 2 * (1 + tuning.momentum) / (1 + 2 * tuning.momentum),
        working=(_VELOCITY, "g + β·v = {g} + {momentum} × {new[0]} = {d}"),
    ),
    "adagrad": Optimizer(
        "AdaGrad",
        adagrad,
        start=(0.0,),
        is_adaptive=True,
        working=("s ← s + g² = {old[0]} + {g}² = {new[0]}", _DIVIDED),
    ),
    "rmsprop": Optimizer(
        "RMSProp",
        rmsprop,
        start=(0.0,),
        is_adaptive=True,
        working=("s ← 0.99 × {old[0]} + 0.01 × {g}² = {new[0]}", _DIVIDED),
    ),
    "adam": Optimizer(
        "Adam",
        adam,
        start=(0.0, 0.0, 1.0, 1.0),
        settings=(_BETAS,),
        is_adaptive=True,
        working=(
            "mean v ← {betas[0]} × {old[0]} + (1 − {betas[0]}) × {g} = {new[0]}",
            "square s ← {betas[1]} × {old[1]} + (1 − {betas[1]}) × {g}² = {new[1]}",
            "corrected {new[0]}/(1 − {new[2]}) ÷ (√({new[1]}/(1 − {new[3]})) + ε) = {d}",
        ),
    ),
}


def optimizers_tuned_by(setting: str) -> list[str]:
    """The names of the optimizers that have this setting."""
    return [
        name
        for name, optimizer in OPTIMIZERS.items()
        if any(own.name == setting for own in optimizer.settings)
    ]
