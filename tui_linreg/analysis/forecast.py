"""How plain descent will end, worked out from the curvature without taking the steps."""

from functools import lru_cache
from math import log, log1p
from typing import NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.phase import Phase
from ..engine.problem import Problem
from ..engine.recipe import Recipe
from ..engine.step import Pair
from ..engine.stopping import Ending, Lines, Status, StoppingRules

HORIZON = 1e15
_PROBES = np.geomspace(1, HORIZON, 256).round()


class Forecast(NamedTuple):
    steps: float  # infinite when no rule ends the run within the horizon
    ending: Ending
    hovers_at: float | None = None  # the excess cost at the step limit, where it was measured

    def converges_within(self, steps: float) -> bool:
        return self.ending.status is Status.CONVERGED and self.steps <= steps

    def after(self, steps: int) -> "Forecast":
        return self._replace(steps=max(1, self.steps - steps))


def forecast(phase: Phase, origin: Pair | None = None) -> Forecast:
    """The steps from `origin` (by default the start) until a rule fires, whatever the limit."""
    return _forecast(phase.problem, phase.recipe, origin or phase.start)


@lru_cache(maxsize=64)
def _forecast(problem: Problem, recipe: Recipe, origin: Pair) -> Forecast:
    judge = StoppingRules(problem, recipe.but(steps=None), False, recipe.lr)
    probes, outcome = _PROBES, Forecast(np.inf, Ending.NONE)
    while hit := judge.first_ending(
        _after(probes, problem, recipe.lr, origin),
        _after(probes - 1, problem, recipe.lr, origin),
    ):
        index, ending = hit
        outcome = Forecast(float(probes[index]), ending)
        if index == 0 or probes[index] - probes[index - 1] <= max(1, probes[index] * 1e-7):
            break
        probes = np.linspace(probes[index - 1], probes[index], 256).round()
    return outcome


def _after(steps: Floats, problem: Problem, rate: float, origin: Pair) -> Lines:
    """Where the descent is after each number of steps."""
    curvature, (best_m, best_b) = problem.curvature, problem.minimum
    across, along = curvature.split(origin[0] - best_m, origin[1] - best_b)
    with np.errstate(all="ignore"):
        steep = _remaining(rate * curvature.steep, steps)
        shallow = _remaining(rate * curvature.shallow, steps)
        return (
            best_m + across[0] * steep + along[0] * shallow,
            best_b + across[1] * steep + along[1] * shallow,
        )


def _remaining(shrink: float, steps: Floats) -> Floats:
    """(1 − shrink) ** steps, even when shrink is too small to subtract from 1."""
    if shrink < 1:
        return np.exp(steps * log1p(-shrink))
    if shrink == 1:
        return np.where(steps == 0, 1.0, 0.0)
    return np.where(steps % 2, -1.0, 1.0) * np.exp(steps * log(shrink - 1))
