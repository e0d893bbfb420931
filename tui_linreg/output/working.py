"""A step's arithmetic, as one would write it by hand."""

import re
from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from ..descent import predict, residuals
from ..engine.step import Step
from ..formatting import brief

_SLOPE, _INTERCEPT = 0, 1  # their places in a pair


class Sums(NamedTuple):
    """Over the step's points."""

    errors: float  # Σ(y − ŷ)
    squares: float  # Σ(y − ŷ)²
    errors_times_x: float  # Σ(y − ŷ)·x


def forward_pass(step: Step, part: slice) -> tuple[list[int], list[list[float]]]:
    """The numbers of some of the step's points, and for each: x, y, ŷ and the terms of the sums."""
    data = step.phase.data
    if step.batch is None:
        rows = np.array(range(data.count)[part], np.int64)
    else:
        rows = step.batch[part]
    x = step.phase.problem.scaling.z(data.x[rows])
    y = data.y[rows]
    error = residuals(x, y, *step.line)
    table = np.column_stack([x, y, predict(x, *step.line), error, error * error, error * x])
    return (rows + 1).tolist(), table.tolist()


def working(step: Step, names: tuple[str, str]) -> tuple[Sums, list[list[str]]]:
    """The sums over the points, and the equations that follow from them, in groups."""
    sums = _sums(step)
    gradients = [
        _gradient(step, names[_SLOPE], sums.errors_times_x, step.gradient[_SLOPE]),
        _gradient(step, names[_INTERCEPT], sums.errors, step.gradient[_INTERCEPT]),
    ]
    groups = [[_cost(step, sums)], gradients]
    updates = []
    for which, parameter in enumerate("mb"):
        name = names[which]
        if step.phase.recipe.hold == parameter:
            updates.append(f"{name} is held, so it stays = {_number(step.line[which])}")
        else:
            groups.append([f"{name}: {text}" for text in _steering(step, which)])
            updates.append(_update(step, which, name))
    return sums, [*groups, updates]


def _count(step: Step) -> int:
    return step.phase.data.count if step.batch is None else len(step.batch)


def _sums(step: Step) -> Sums:
    """Worked back from the engine's own gradient, so that they cost nothing on a million rows."""
    count = _count(step)
    weight = step.phase.recipe.cost_function.weight(count)
    m_gradient, b_gradient = step.gradient
    if step.batch is None:
        squares = step.at.mse * count
    else:
        data = step.phase.data
        x = step.phase.problem.scaling.z(data.x[step.batch])
        squares = float(np.square(residuals(x, data.y[step.batch], *step.line)).sum())
    return Sums(
        errors=-b_gradient / (2 * weight) * count,
        squares=squares,
        errors_times_x=-m_gradient / (2 * weight) * count,
    )


def _cost(step: Step, sums: Sums) -> str:
    cost = step.phase.recipe.cost_function
    name = cost.symbol if step.batch is None else f"batch's {cost.symbol}"
    divisor = 1 / cost.share
    if not cost.is_summed:
        divisor *= _count(step)
    if divisor == 1:
        return f"{name} = {_number(sums.squares)}"
    return f"{name} = {_number(sums.squares)} / {divisor:.0f} = {_number(sums.squares / divisor)}"


def _gradient(step: Step, name: str, total: float, gradient: float) -> str:
    cost = step.phase.recipe.cost_function
    factor = f"{2 * cost.share:.0f}"
    if not cost.is_summed:
        factor += f"/{_count(step)}"
    return f"∂{cost.symbol}/∂{name} = −{factor} × {_operand(total)} = {_number(gradient)}"


def _update(step: Step, which: int, name: str) -> str:
    before = step.line[which]
    after = step.lands[which]
    if step.direction is None or step.rate is None:
        return _recorded_move(step, name, before, after)
    move = f"{_number(step.rate)} × {_operand(step.direction[which])}"
    return f"{name} ← {_number(before)} − {move} = {_number(after)}"


def _recorded_move(step: Step, name: str, before: float, after: float) -> str:
    """Of someone else's step, we saw only how far it moved."""
    if step.number == step.phase.recipe.length:
        return f"the recording ends with {name} = {_number(before)}"
    if not isfinite(after):
        return f"the recording goes on to {name} = {_number(after)}"
    sign = "−" if after < before else "+"
    move = f"{sign} {_number(abs(after - before))} as recorded"
    return f"{name} ← {_number(before)} {move} = {_number(after)}"


def _steering(step: Step, which: int) -> list[str]:
    """How the optimizer turned the gradient into a direction, in the words of its own row."""
    if step.direction is None:
        return []
    recipe = step.phase.recipe
    is_slope = which == _SLOPE
    values = vars(recipe.tuning) | {
        "g": step.gradient[which],
        "parameter": step.line[which],
        "rate": step.rate,
        "old": step.memory.m if is_slope else step.memory.b,
        "new": step.next_memory.m if is_slope else step.next_memory.b,
    }
    operands = {name: _operands(value) for name, value in values.items()}
    operands["d"] = _number(step.direction[which])
    return [_with_a_bare_result(text.format(**operands)) for text in recipe.method.working]


def _with_a_bare_result(equation: str) -> str:
    """A negative number needs brackets in a sum, but not alone after the last =."""
    return re.sub(r"= \((\S+)\)$", r"= \1", equation)


def _operands(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_operands(part) for part in value]
    # A number such as 0.998001 is there to be taken from 1, which would leave it few digits.
    return _operand(value, 8 if 0.9 < value < 1 else 5)


def _number(value: float, digits: int = 7) -> str:
    text = brief(abs(value), digits)
    return f"−{text}" if value < 0 else text


def _operand(value: float, digits: int = 7) -> str:
    return f"({_number(value, digits)})" if value < 0 else _number(value, digits)
