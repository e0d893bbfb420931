"""Working α, the start or a stale value out from the log, where nobody has said what they were."""

from collections.abc import Iterator
from itertools import pairwise, permutations
from typing import Any

import numpy as np

from ..descent import Floats
from ..engine.curvature import Curvature
from ..engine.dataset import Dataset
from ..engine.recipe import COSTS
from ..engine.walk import Pair
from ..formatting import brief
from .faults import stale_intercept
from .layouts import Column, Layout
from .log import Number
from .program import Program

_USUAL_STARTS = [(1.0, 1.0), (1.0, 0.0), (0.0, 1.0), (0.5, 0.5), (0.1, 0.1)]


def shown_starts(layout: Layout) -> list[Pair]:
    """Pairs of neighbouring numbers that come before anything else, and starts that many use."""
    first_line = min((column.numbers[0].line for column in layout.columns), default=10**9)
    early = [number for number in layout.alone if number.line <= first_line][:8]
    pairs = [pair for a, b in pairwise(early) for pair in ((a, b), (b, a))]
    pairs += [(m.numbers[0], b.numbers[0]) for m, b in _line_columns(layout)]
    starts = [(m.value, b.value) for m, b in pairs if np.isfinite(m.value + b.value)]
    return [start for start in dict.fromkeys([*starts, *_USUAL_STARTS]) if any(start)]


def shown_rates(layout: Layout, data: Dataset, start: Pair) -> list[float]:
    """Round values that the log prints, or that its first step implies even if it then errs."""
    constants = [column.numbers[0] for column in layout.columns if column.is_constant]
    guesses = [(n.value, 0.0) for n in (*layout.alone, *constants) if 0 < n.value < 1]
    for first, pull in zip(start, data.bowl.gradient(*start), strict=True):
        for number in (column.numbers[0] for column in layout.columns[:4] if pull):
            if 2 < number.digits < 20:
                error = number.slack + 1e-6 * abs(number.value)
                guesses.append((abs((number.value - first) / pull), error / abs(pull)))
    rounded = ((float(brief(value, 3)), value, error) for value, error in guesses)
    return [neat for neat, value, error in rounded if abs(neat - value) <= error < neat / 500][:4]


def _line_columns(layout: Layout) -> list[tuple[Column, Column]]:
    """The pairs that could be m and b: they stand next to each other."""
    columns = [column for column in layout.columns if len(column.numbers) > 2][:8]
    return [
        (columns[a], columns[b])
        for a, b in permutations(range(len(columns)), 2)
        if abs(a - b) == 1 and len(columns[a].numbers) == len(columns[b].numbers)
    ]


def with_solved_start(program: Program, layout: Layout) -> Iterator[Program]:
    """Take the log's first line for step 1, and go back one step from it."""
    if not (program.is_textbook and all(fault.is_linear for fault in program.faults)):
        return
    m, b = np.array([[0.0, 1e9, 0.0], [0.0, 0.0, 1e9]])
    moved = np.array(program.advance((m, b, 0 * m, 0 * b), (m, b))[:2])
    matrix = (moved[:, 1:] - moved[:, :1]) / 1e9
    if not abs(np.linalg.det(matrix)) > 1e-9:
        return
    for columns in _line_columns(layout):
        first = [column.numbers[0] for column in columns]
        target = np.array([number.value for number in first])
        slack = np.diag(
            [number.slack + 1e-7 * abs(number.value) * layout.may_be_float32 for number in first]
        )
        starts = np.linalg.solve(matrix, (target - moved[:, 0] + np.vstack([[0, 0], slack])).T).T
        if not np.isfinite(starts).all():
            continue
        labels, spread = columns[0].labels, abs(starts[1:] - starts[0]).sum(axis=0)
        shift = 0 if labels is None or labels[0] <= 1 else 1 - int(labels[0])
        exact, *rivals = (program.recipe.but(start=(m, b)) for m, b in starts.tolist())
        neat = starts[0].round(1) + 0.0
        if (abs(neat - starts[0]) <= spread + 1e-9).all() and spread.max() < 0.01 and not shift:
            yield program.but(recipe=exact.but(start=tuple(neat.tolist())), fitted_digits=3)
        fitted = program.fitted_digits + sum(number.digits + 1.3 for number in first)
        yield program.but(
            recipe=exact, rivals=(*program.rivals, *rivals), shift=shift, fitted_digits=fitted
        )


def with_solved_rate(program: Program, layout: Layout, steps: int | None) -> Iterator[Program]:
    """The values of α at which plain descent prints two or more of the log's first numbers."""
    anchors = _anchors(layout, steps)
    if not anchors:
        return
    bowl = program.phase.problem.bowl
    curvature, best = Curvature.of(bowl), bowl.minimum
    across, along = curvature.split(*np.subtract(program.recipe.start, best))
    weights = np.array([cost.weight(program.data.count) for cost in COSTS.values()]) / bowl.weight

    def printed(rate: Floats, step: Any, which: Any) -> Floats:
        steep, shallow = (
            (1 - rate * bend) ** step for bend in (curvature.steep, curvature.shallow)
        )
        m, b = (best[n] + across[n] * steep + along[n] * shallow for n in (0, 1))
        cost = bowl.cost(m, b) * weights[np.maximum(which - 2, 0)]
        return np.asarray(np.where(which == 0, m, np.where(which == 1, b, cost)))

    # Every anchor, at each step that it could be at, as each thing that it could be.
    cases = [
        (n, step, kind) for n, (_, at) in enumerate(anchors) for step in at for kind in range(6)
    ]
    owner, step, kind = np.array(cases).T
    value, slack = np.array([(number.value, number.slack) for number, _ in anchors])[owner].T
    slack = slack + abs(value) * (1e-6 if layout.may_be_float32 else 1e-11)
    grid = np.append(np.geomspace(1e-8, 0.1, 30)[:-1], np.geomspace(0.1, 1e5, 90)) / curvature.steep
    signs = np.sign(printed(grid[:, None], step, kind) - value)
    cell, case = np.nonzero(signs[1:] * signs[:-1] < 0)
    low, high, sign = grid[cell], grid[cell + 1], signs[cell, case]
    for _ in range(48):
        middle = (low + high) / 2
        is_below = np.sign(printed(middle, step[case], kind[case]) - value[case]) == sign
        low, high = np.where(is_below, middle, low), np.where(is_below, high, middle)
    there = [printed(low * (1 + n), step[case], kind[case]) for n in (0, 1e-6)]
    doubt = np.fmin(slack[case] * 1e-6 / abs(there[1] - there[0]), 0.2) + 1e-12
    ends = [printed((low * (1 + n * doubt))[:, None], step, kind) for n in (-1, 1)]
    fits = (np.minimum(*ends) - slack <= value) & (value <= np.maximum(*ends) + slack)
    counts = sum(fits[:, owner == n].any(axis=1).astype(int) for n in range(len(anchors)))
    tried: list[float] = []
    for root in np.lexsort((doubt, step[case] // 4, -np.where(doubt < 0.02, counts, 0)))[
        :12
    ].tolist():
        rate, error = float(low[root]), float(doubt[root])
        if len(tried) < 3 and not any(abs(rate / other - 1) < 2 * error + 1e-9 for other in tried):
            tried.append(rate)
            neat = next(
                r for n in range(1, 18) if abs((r := float(brief(rate, n))) / rate - 1) <= error
            )
            yield program.but(
                recipe=program.recipe.but(lr=neat),
                fitted_digits=len(brief(neat, 9).partition("e")[0].strip("0.").replace(".", ""))
                + 1,
            )
            rival = program.recipe.but(lr=rate * (1 + error))
            yield program.but(
                recipe=rival.but(lr=rate), rivals=(rival,), fitted_digits=1 - np.log10(error)
            )


def _anchors(layout: Layout, steps: int | None) -> list[tuple[Number, list[int]]]:
    """Early numbers, each with the steps that it could belong to."""
    anchors = []
    for column in [column for column in layout.columns if not column.is_constant][:4]:
        for row, number in enumerate(column.numbers[:3]):
            if column.labels is None:
                at = {s * row + first for s in (1, 10, 50, 100) for first in (0, 1, s)}
            else:
                at = {int(column.labels[row]) + offset for offset in (-1, 0, 1)}
            anchors.append((number, sorted(step for step in at if step > 0)))
    last = steps or layout.claimed_steps
    anchors += [(number, [last]) for number in layout.alone[-4:] if last]
    return [(number, at) for number, at in anchors if at and number.digits > 1]


def with_stale_intercept(program: Program, layout: Layout) -> Iterator[Program]:
    """A stale b shifts every step in proportion, so the log's first numbers give its value."""
    data = program.data
    trials = [
        program.but(faults=(stale_intercept(value),)).path(1)[1] for value in (-1.0, 0.0, 1.0)
    ]
    m, b = np.array(trials).T
    for column in layout.columns[:3]:
        number = column.numbers[0]
        for before, at, after in (m, b, data.bowl.cost(m, b), data.bowl.cost(m, b) / 2):
            terms = [(before + after) / 2 - at, (after - before) / 2, at - number.value]
            is_solvable = np.isfinite(terms).all() and number.digits > 9
            for root in np.roots(terms) if is_solvable else ():
                if root.imag == 0:
                    faults = (stale_intercept(float(root.real)),)
                    yield program.but(faults=faults, fitted_digits=number.digits)
    yield program.but(faults=(stale_intercept(program.recipe.start[1]),))
