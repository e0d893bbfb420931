"""The update. This one loop takes every step: of a run, a replay, a worked step or a sweep."""

from collections.abc import Iterable
from math import nan
from typing import Any, NamedTuple

from ..descent import update
from .moments import Moments, gradient
from .optimizers import State
from .recipe import Recipe

Pair = tuple[float, float]  # one number for m, and one for b
Lines = tuple[Any, Any]  # m and b: two numbers, or two arrays that hold many lines


class Memory(NamedTuple):
    """What an optimizer carries from one step to the next, for each parameter."""

    optimizer: str = ""
    m: State = ()
    b: State = ()


class Walk(NamedTuple):
    """Where some updates led, and what the last of them saw."""

    path: list[Any]  # m, b, m, b, … from the line that they began at
    memory: Memory
    gradient: Lines
    direction: Lines  # what the optimizer made of the gradient
    rate: Any

    @property
    def end(self) -> Lines:
        return self.path[-2], self.path[-1]


def take_steps(
    recipe: Recipe, line: Lines, memory: Memory, batches: Iterable[Moments], rates: Iterable[Any]
) -> Walk:
    """Make one update for each batch and its α. Given arrays, it walks as many paths at once."""
    steer = recipe.method.steer
    tuning = recipe.tuning
    m_is_free = recipe.hold != "m"
    b_is_free = recipe.hold != "b"
    m, b = line
    m_state = memory.m
    b_state = memory.b
    m_gradient = b_gradient = m_direction = b_direction = rate = nan  # until the first update
    path = [m, b]

    for moments, rate in zip(batches, rates, strict=True):
        # Take both gradients first, so that they belong to the same line.
        m_gradient, b_gradient = gradient(moments, m, b)

        if steer:
            m_direction, m_state = steer(m_gradient, m, m_state, rate, tuning)
            b_direction, b_state = steer(b_gradient, b, b_state, rate, tuning)
        else:
            m_direction = m_gradient
            b_direction = b_gradient

        if m_is_free:
            m = update(m, m_direction, rate)
        if b_is_free:
            b = update(b, b_direction, rate)
        path.append(m)
        path.append(b)

    return Walk(
        path=path,
        memory=Memory(recipe.optimizer, m_state, b_state),
        gradient=(m_gradient, b_gradient),
        direction=(m_direction, b_direction),
        rate=rate,
    )
