"""How plain descent will end, worked out from the curvature without taking the steps."""

from functools import lru_cache
from math import inf, isnan, log, log1p
from typing import NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.endings import Ending, Status
from ..engine.phase import Phase
from ..engine.problem import Problem
from ..engine.recipe import Recipe
from ..engine.stopping import StoppingRules
from ..engine.walk import Lines, Pair

HORIZON = 1e15  # steps, beyond which a run is said never to arrive
_PROBES = 256
_CLOSE_ENOUGH = 1e-7  # of the number of steps


class Unfinished(NamedTuple):
    """Where running ahead left off, when no rule had ended the run."""

    step: int
    excess: float  # the cost above its lowest, at that step
    usual_excess: float  # and in the stretch before it, which says more if it jitters


class Forecast(NamedTuple):
    steps: float  # infinite when no rule ends the run within the horizon
    ending: Ending
    unfinished: Unfinished | None = None

    @property
    def converges(self) -> bool:
        return self.ending.status is Status.CONVERGED

    def converges_within(self, steps: float) -> bool:
        return self.converges and self.steps <= steps

    def after(self, steps: int) -> "Forecast":
        return self._replace(steps=max(1, self.steps - steps))


def forecast(phase: Phase, origin: Pair | None = None) -> Forecast:
    """The steps from `origin` (by default the start) until a rule fires, whatever the limit."""
    return _forecast(phase.problem, phase.recipe, origin or phase.start)


def excess_after(steps: int, phase: Phase, origin: Pair) -> float:
    """How far above its lowest the cost will be, so many steps on from `origin`."""
    line = lines_after(np.array([float(steps)]), phase.problem, phase.recipe.lr, origin)
    with np.errstate(all="ignore"):
        (excess,) = phase.problem.bowl.excess(*line)
    return inf if isnan(excess) else float(excess)


def lines_after(steps: Floats, problem: Problem, rate: float, origin: Pair) -> Lines:
    """Where the descent is after each number of steps.

    The way to the minimum has a part across the valley and a part along it. Each step multiplies
    each part by its own 1 − αλ.
    """
    curvature = problem.curvature
    best_m, best_b = problem.minimum
    across, along = curvature.split(origin[0] - best_m, origin[1] - best_b)
    with np.errstate(all="ignore"):
        left_across = _share_left(rate * curvature.steep, steps)
        left_along = _share_left(rate * curvature.shallow, steps)
        m = best_m + across[0] * left_across + along[0] * left_along
        b = best_b + across[1] * left_across + along[1] * left_along
    return m, b


@lru_cache(maxsize=64)
def _forecast(problem: Problem, recipe: Recipe, origin: Pair) -> Forecast:
    """Ask the stopping rules about a spread of steps, and close in on the first that they end."""
    rules = StoppingRules(problem, recipe.but(steps=None), in_batches=False, rate=recipe.lr)
    probes = np.geomspace(1, HORIZON, _PROBES).round()
    expected = Forecast(inf, Ending.NONE)
    while True:
        now = lines_after(probes, problem, recipe.lr, origin)
        before = lines_after(probes - 1, problem, recipe.lr, origin)
        found = rules.first_ending(now, before)
        if found is None:
            return expected
        place, ending = found
        expected = Forecast(float(probes[place]), ending)
        if place == 0:
            return expected
        gap = probes[place] - probes[place - 1]
        if gap <= max(1, _CLOSE_ENOUGH * expected.steps):
            return expected
        probes = np.linspace(probes[place - 1], probes[place], _PROBES).round()


def _share_left(shrink: float, steps: Floats) -> Floats:
    """(1 − shrink) ** steps, even when shrink is too small to subtract from 1."""
    if shrink < 1:
        return np.exp(steps * log1p(-shrink))
    if shrink == 1:
        return np.where(steps == 0, 1.0, 0.0)
    side = np.where(steps % 2 == 1, -1.0, 1.0)  # each step jumps over the minimum
    return side * np.exp(steps * log(shrink - 1))
