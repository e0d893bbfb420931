"""Random scenes, in which a fault is planted or is not."""

import os
import re

import numpy as np
import pytest

from tests.checking.learners import FAULTS, scene
from tui_linreg import check

ROUNDS = int(os.environ.get("PLANTED_ROUNDS", "1"))
HONEST_DOUBTS = "too few digits", "shows none of the steps on the way", "proves no descent"


def numbers(log):
    return np.array([float(text) for text in re.findall(r"-?\d+\.\d+(?:e[-+]\d+)?|nan|inf", log)])


def shows(faulty, right):
    """Whether the fault changed the numbers, before they overflowed."""
    if np.isfinite(faulty).sum() < 4:
        return False
    return len(faulty) != len(right) or not np.allclose(faulty, right, rtol=1e-3, atol=3e-4)


@pytest.mark.parametrize("seed", range(24 * ROUNDS))
def test_a_right_log_is_right(seed):
    x, y, options, log = scene(seed)
    verdict = check(x, y, log(None), **options)
    assert verdict or any(words in verdict.message for words in HONEST_DOUBTS), str(verdict)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_that_shows_is_never_right_and_is_named(fault):
    named = []
    first = 1000 * FAULTS.index(fault)
    for seed in range(first, first + 1000):
        x, y, options, log = scene(seed, fault)
        if not shows(numbers(log(fault)), numbers(log(None))):
            continue
        verdict = check(x, y, log(fault), **options)
        if fault == "step-count" and verdict.converged:  # more steps changed nothing
            continue
        assert verdict.verdict != "right", (seed, str(verdict))
        assert set(verdict.faults) <= {fault}, (seed, str(verdict))
        named.append(verdict.faults == [fault])
        if len(named) == ROUNDS:
            break
    assert sum(named) >= 0.85 * len(named) > 0
