"""A step's arithmetic, as one would write it by hand."""

import re

import numpy as np

from ..descent import predict, residuals
from ..engine.step import Step
from ..formatting import brief

Sums = tuple[float, float, float]  # of y − ŷ, of its square, and of it times x


def forward_pass(step: Step, part: slice) -> tuple[list[int], list[list[float]]]:
    """The numbers of some of the step's points, and for each: x, y, ŷ and the terms of the sums."""
    data = step.phase.data
    rows = np.arange(*part.indices(data.count)) if step.batch is None else step.batch[part]
    x, y = step.phase.problem.scaling.z(data.x[rows]), data.y[rows]
    error = residuals(x, y, *step.line)
    table = np.column_stack([x, y, predict(x, *step.line), error, error * error, error * x])
    return (rows + 1).tolist(), table.tolist()


def working(step: Step, names: tuple[str, str]) -> tuple[Sums, list[list[str]]]:
    """The sums over the points, and the equations that follow from them, in groups."""
    recipe, data = step.phase.recipe, step.phase.data
    cost, count = recipe.cost_function, data.count if step.batch is None else len(step.batch)
    weight = cost.weight(count)
    # The sums are the engine's own, which the rows add up to, so they hold for any number of rows.
    by_x, plain = (-value / (2 * weight) * count for value in step.gradient)
    squares = step.at.mse * count
    if step.batch is not None:
        x = step.phase.problem.scaling.z(data.x[step.batch])
        squares = float(np.square(residuals(x, data.y[step.batch], *step.line)).sum())

    divisor = (1 if cost.is_summed else count) / cost.share
    division = f"{_number(squares)} / {divisor:.0f} = " * (divisor != 1)
    factor = f"{2 * cost.share:.0f}" + f"/{count}" * (not cost.is_summed)
    whose = "batch's " * (step.batch is not None)
    groups = [[f"{whose}{cost.symbol} = {division}{_number(squares / divisor)}"], [], []]
    for n, (name, total) in enumerate(zip(names, (by_x, plain), strict=True)):
        gradient = f"−{factor} × {_operand(total)} = {_number(step.gradient[n])}"
        groups[1].append(f"∂{cost.symbol}/∂{name} = {gradient}")
        if recipe.hold == "mb"[n]:
            groups[-1].append(f"{name} is held, so it stays = {_number(step.line[n])}")
            continue
        groups.insert(-1, [f"{name}: {text}" for text in _steering(step, n)])
        move = f"{_number(step.rate)} × {_operand(step.direction[n])}"
        groups[-1].append(f"{name} ← {_number(step.line[n])} − {move} = {_number(step.lands[n])}")
    return (plain, squares, by_x), groups


def _steering(step: Step, n: int) -> list[str]:
    decay = step.phase.recipe.decay
    values = {name: _operand(value, 5) for name, value in decay._asdict().items()}
    values |= {"g": _operand(step.gradient[n], 5), "d": _number(step.direction[n])}
    old, new = (
        [_operand(value, 5) for value in one[n]] for one in (step.memory[1:], step.next_memory[1:])
    )
    lines = (text.format(old=old, new=new, **values) for text in step.phase.recipe.method.working)
    return [re.sub(r"= \((\S+)\)$", r"= \1", line) for line in lines]  # a result needs no brackets


def _number(value: float, digits: int = 7) -> str:
    return brief(value, digits).replace("-", "−", value < 0)


def _operand(value: float, digits: int = 7) -> str:
    return f"({_number(value, digits)})" if value < 0 else _number(value, digits)
