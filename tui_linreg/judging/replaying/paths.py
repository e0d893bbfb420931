"""Where many programs are after so many steps.

Nearly every update, right or wrong, is linear: it multiplies the program's state by a matrix. To
take a thousand steps, square that matrix ten times. Other updates are taken one at a time.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

import numpy as np

from ...descent import Floats
from ...engine.dataset import Dataset, Indices
from ...engine.phase import Phase
from ...engine.recipe import Recipe
from ...engine.walk import Memory, Pair
from ..rules import TEXTBOOK, Loop, PointsInUse, Rule
from .sightings import MOST_STEPS, Start

# A state is the line, its last move, the line that it started from, and the number 1.
_STATE_SIZE = 7
_FAR = 2.0**120  # a state so far out that the update's constant term is lost beside it
_NOT_REACHED = -1.2345e-5  # stands for a step that is too far to walk; unlike NaN, none prints it
_POINTS_IN_AN_UPDATES_TIME = 20  # a batch of so many counts as one more update

Walker = Callable[[Pair, int], Floats]  # from a start and a count, the line at each step


class Paths(Protocol):
    reach: int  # the furthest step that is cheap enough to try for all of them

    def lines(self, start: Start, steps: Indices) -> tuple[Floats, Floats]:
        """By program and step: m and b, and how far the start's rounding may have moved them."""

    def only(self, program: int) -> "Paths": ...

    def steps_to(self, start: Pair, line: Pair) -> Indices:
        """By program, a few numbers of steps after which it might be at this line."""


def matrices_of(rule: Rule, data: Dataset, rates: Floats, hold: str | None) -> Floats:
    """One for each rate. Each column shows what the rule makes of one part of the state."""
    probes = np.diag([_FAR] * (_STATE_SIZE - 1) + [0.0])
    m, b, last_m, last_b, start_m, start_b, _ = probes[:, None, :] + np.zeros((len(rates), 1))
    points = PointsInUse(data.x, data.y, data.bowl.moments)
    gradient = partial(rule.gradient, points)
    loop = Loop(points, gradient, rates[:, None], (last_m, last_b), (start_m, start_b))
    moves = np.stack(rule.move(loop, m, b), axis=1)
    moves[:, :, :-1] = (moves[:, :, :-1] - moves[:, :, -1:]) / _FAR
    if hold:
        moves[:, "mb".index(hold)] = 0

    matrices = np.tile(np.eye(_STATE_SIZE), (len(rates), 1, 1))
    matrices[:, 0:2] += moves
    matrices[:, 2:4] = moves
    return matrices


class LinearPaths:
    reach = MOST_STEPS + 1

    def __init__(self, matrices: Floats) -> None:
        self._powers = [matrices]  # those that take 1, 2, 4, 8, … steps

    def lines(self, start: Start, steps: Indices) -> tuple[Floats, Floats]:
        lines = self._advanced(start.line, 1.0, steps)
        spread = np.zeros_like(lines)
        if any(start.slack):
            m_slack, b_slack = start.slack
            for nudge in ((m_slack, 0.0), (0.0, b_slack)):
                spread += np.abs(self._advanced(nudge, 0.0, steps))
        return lines, spread

    def only(self, program: int) -> "LinearPaths":
        alone = LinearPaths(self._powers[0])
        alone._powers = [power[program : program + 1] for power in self._powers]
        return alone

    def steps_to(self, start: Pair, line: Pair) -> Indices:
        """Along each eigenvector, every step shrinks the move by the same factor."""
        moving = np.nan_to_num(self._powers[0][:, 2:4], posinf=0, neginf=0)
        eigenvalues, eigenvectors = np.linalg.eig(moving[:, :, :2].transpose(0, 2, 1))
        first_move = moving @ [*start, 0, 0, *start, 1]
        last_move = moving @ [*line, 0, 0, *start, 1]
        at_first = (first_move[:, :, None] * eigenvectors).sum(axis=1)
        at_last = (last_move[:, :, None] * eigenvectors).sum(axis=1)
        steps = np.log(np.abs(at_last / at_first)) / np.log(np.abs(1 + eigenvalues))
        is_possible = (steps >= 1) & (steps <= MOST_STEPS)
        return np.where(is_possible, steps.round(), 1).astype(np.int64)

    def _advanced(self, start: Pair, constant: float, steps: Indices) -> Floats:
        """13 steps are 1 + 4 + 8, so each binary digit of the count picks a power to apply."""
        steps = np.atleast_2d(steps)
        states = np.empty((len(self._powers[0]), _STATE_SIZE, steps.shape[1]))
        states[:] = np.array([*start, 0, 0, *start, constant])[:, None]
        for digit in range(int(steps.max()).bit_length()):
            if digit == len(self._powers):
                self._powers.append(self._powers[-1] @ self._powers[-1])
            applies = (steps >> digit) % 2 == 1
            if applies.any():
                np.copyto(states, self._powers[digit] @ states, where=applies[:, None, :])
        return states[:, :2].transpose(0, 2, 1)


def plain_paths(data: Dataset, recipe: Recipe) -> LinearPaths:
    """Of the textbook's update, at this recipe's α."""
    rate = recipe.lr * recipe.cost_function.weight(data.count)
    return LinearPaths(matrices_of(TEXTBOOK, data, np.array([rate]), recipe.hold))


class WalkedPaths:
    def __init__(self, walkers: Sequence[Walker], reach: int, furthest: int) -> None:
        """`furthest` is the reach of one alone, once it has shown promise."""
        self.reach = reach
        self._walkers = walkers
        self._furthest = furthest
        self._walked: dict[Pair, Floats] = {}

    def lines(self, start: Start, steps: Indices) -> tuple[Floats, Floats]:
        count = min(int(steps.max()), self.reach)
        paths = self._walked.get(start.line)
        if paths is None or paths.shape[1] <= count:
            paths = np.array([walk(start.line, count) for walk in self._walkers])
            self._walked = {start.line: paths}
        steps = np.atleast_2d(steps)
        lines = paths[np.arange(len(paths))[:, None], np.minimum(steps, count)]
        lines = np.where(steps[:, :, None] > count, _NOT_REACHED, lines)
        return lines, np.zeros_like(lines)

    def only(self, program: int) -> "WalkedPaths":
        return WalkedPaths([self._walkers[program]], self._furthest, self._furthest)

    def steps_to(self, start: Pair, line: Pair) -> Indices:
        return np.ones((len(self._walkers), 1), np.int64)  # no formula gives it


def work_of_an_update(recipe: Recipe) -> float:
    """In updates of full-batch descent, which visit no points."""
    return 1 + (recipe.batch_size or 0) / _POINTS_IN_AN_UPDATES_TIME


def walk_in_our_engine(
    data: Dataset, recipe: Recipe, every: int, start: Pair, count: int
) -> Floats:
    """`every` is the number of updates in each of the steps that are counted."""
    path = Phase.opening(data, recipe).walk(0, count * every, start, Memory()).path
    return np.array(path).reshape(-1, 2)[::every]


def walk_by_rule(rule: Rule, data: Dataset, rate: float, start: Pair, count: int) -> Floats:
    points = PointsInUse(data.x, data.y, data.bowl.moments)
    loop = Loop(points, partial(rule.gradient, points), rate, (0.0, 0.0), start)
    path = np.full((count + 1, 2), np.nan)
    path[0] = start
    for step in range(count):
        if not np.isfinite(path[step]).all():
            break
        path[step + 1] = path[step] + rule.move(loop, *path[step])
    return path
