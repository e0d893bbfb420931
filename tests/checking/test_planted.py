import os
import re

import numpy as np
import pytest

from tests.checking.learners import FAULTS, scene
from tui_linreg import check

ROUNDS = int(os.environ.get("PLANTED_ROUNDS", "6"))


def numbers(log):
    return np.array([float(text) for text in re.findall(r"-?\d+\.\d+(?:e[-+]\d+)?|nan|inf", log)])


@pytest.mark.parametrize("seed", range(12 * ROUNDS))
def test_a_right_log_is_right(seed):
    x, y, options, log = scene(seed)
    verdict = check(x, y, log(None), **options)
    assert verdict.verdict == "right" or "too few digits" in verdict.message, verdict


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_that_shows_is_never_right_and_is_named(fault):
    named = []
    for seed in range(1000 * FAULTS.index(fault), 1000 * FAULTS.index(fault) + ROUNDS):
        x, y, options, log = scene(seed, fault)
        faulty, right = numbers(log(fault)), numbers(log(None))
        if len(faulty) == len(right) and np.allclose(faulty, right, rtol=1e-3, atol=3e-4):
            continue
        verdict = check(x, y, log(fault), **options)
        assert verdict.verdict != "right", (seed, verdict)
        assert set(verdict.faults) <= {fault}, (seed, verdict)
        has_digits = np.isfinite(faulty).sum() >= 4  # some overflow before they first print
        named += [verdict.faults == [fault]] * bool(has_digits)
    assert sum(named) >= 0.95 * len(named) > 0 or (fault == "not-simultaneous" and not named)


@pytest.mark.parametrize("seed", range(2 * ROUNDS))
def test_random_numbers_and_other_data_are_unknown(seed):
    x, y, options, log = scene(seed)
    random = np.random.default_rng(seed)
    noise = re.sub(r"\d+\.\d+", lambda _: f"{random.uniform(0, 9):.{seed % 5 + 1}f}", log(None))
    other = log(None) if seed % 2 else noise
    assert check(x, y + random.normal(0, 2, len(y)), other, **options).verdict == "unknown"
