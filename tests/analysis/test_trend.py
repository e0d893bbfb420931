"""What the steps show, on paths that are made to lie on either side of each threshold."""

import numpy as np
import pytest

from tests.helpers import finished
from tui_linreg.analysis.trend import Trend, sampled_steps, usual_levels
from tui_linreg.engine.recording import Recording

# The best line is y = 30x + 40, and a line costs (m − 30)² + (b − 40)² more. R² is that over 900.
X, Y = [-1, 1] * 2, [10, 70] * 2
STEPS = np.arange(41)
SIDES = (-1.0) ** STEPS
BUMPS = np.resize([1, 1.3], 41)


def along(m_errors, b_errors=0, rate=np.nan):
    m, b = np.broadcast_arrays(30 + np.array(m_errors), 40 + np.array(b_errors))
    return finished(X, Y, recording=Recording.of(m, b, rate))


def trend_of(*errors):
    session = along(*errors)
    return Trend.of(session.run, session.step, session.phase)


def test_a_trend_is_that_of_the_later_half_of_the_steps():
    trend = trend_of([9, 9, 9, 9, 4, -2, -3, -3, -1], [9, 9, 9, 9, 0, 0, 0, 2, 1])
    assert trend._asdict() == {
        "since": 4,
        "then": 16,
        "now": 2,
        "average": pytest.approx((16 + 4 + 9 + 13 + 2) / 5),
        "at_centre": pytest.approx(2.25**2 + 0.75**2),  # of the last four lines
        "updates": 4,
        "rises": 2,
        "falls": 2,
        "turns": 2,
        "overshoots": 1,
        "step_length": (6 + 1 + 2 + 2) / 4,
    }
    assert (trend_of(np.ones(1001)).since, trend_of([5, 2]).step_length) == (800, 3)


@pytest.mark.parametrize(
    ("m_errors", "b_errors", "overshoots"),
    [
        ([2, -1], 0, 1),
        (0, [-2, 1], 1),
        ([2, 1], [-1, 3], 1),
        ([1, 2], [3, -1], 1),
        ([2, 0], 0, 0),  # it lands on the floor
        ([0, 1], 0, 0),  # it sets off from the floor
        ([1, 2], 0, 0),
        ([4e-15, -4e-15], 0, 0),
        (0, [8e-15, -8e-15], 0),
        ([1e-13, -1e-13], 0, 1),
        (0, [1e-13, -1e-13], 1),
    ],
)
def test_an_overshoot_passes_the_lowest_point_on_its_way(m_errors, b_errors, overshoots):
    assert trend_of(m_errors, b_errors).overshoots == overshoots


@pytest.mark.parametrize(
    ("quality", "has_it", "lacks_it"),
    [
        ("is_bumpy", {"rises": 16, "falls": 84}, {"rises": 15, "falls": 85}),
        ("is_bumpy", {"rises": 84, "falls": 16}, {"rises": 86, "falls": 14}),
        ("is_level", {"now": 59.5}, {"now": 60}),
        ("is_level", {"now": 40.5}, {"now": 39}),
        ("zig_zags", {"overshoots": 91}, {"overshoots": 90}),
        ("zig_zags", {"overshoots": 2, "updates": 2}, {"overshoots": 1, "updates": 1}),
        ("circles_the_minimum", {"at_centre": 49}, {"at_centre": 50}),
    ],
)
def test_each_quality_has_its_threshold(quality, has_it, lacks_it):
    usual = trend_of([1])._replace(then=50, average=100, updates=100)
    assert getattr(usual._replace(**has_it), quality)
    assert not getattr(usual._replace(**lacks_it), quality)


def test_the_usual_levels_are_those_of_the_second_quarter_and_of_the_last():
    steps = sampled_steps(1000, 5000)
    assert steps[[0, 31, 32, -1]].tolist() == [2000, 3000, 4000, 5000]
    assert len(set(steps % 10)) > 8  # all over an epoch of ten
    assert usual_levels(np.arange(64.0)[::-1]) == (48, 16)


def scaled(later):
    """Bumps whose cost in the second half is so many times that in the first."""
    return BUMPS * np.where(STEPS > 20, np.sqrt(later), 1)


@pytest.mark.parametrize(
    ("m_errors", "diagnosis"),
    [
        (50 * SIDES, "Hovering: it jitters around"),
        (50 * SIDES[:21], "Hovering: it jitters around"),
        (50 * SIDES[:20], "Oscillating: it jumps"),  # too few steps to tell
        (50 * SIDES * 0.99**STEPS, "Oscillating: it jumps"),
        (50 * SIDES * 1.01**STEPS, "Worse:"),
        (2.5 * BUMPS, "Hovering: it jitters near"),
        (2.7 * BUMPS, "Oscillating: the cost swings"),  # on average, R² is over 0.01 short
        (SIDES * scaled(0.55), "Hovering: it jitters around"),
        (SIDES * scaled(0.45), "Oscillating: the cost swings"),
        (SIDES * scaled(9.5) * 3, "Hovering: it jitters around"),
        (SIDES * scaled(10.5) * 3, "Worse:"),
        (SIDES * scaled(10.5) / 3, "Hovering: it jitters around"),  # too slight to matter
        (2 - STEPS / 1000, "Descending: the cost falls. "),
        (np.append(9, 2 + STEPS / 1000), "Worse:"),
        ([9, 8, 7, 6, 5, 4, 3, 2, 1.5, 1.4, 1.3, 1.2, 1.1, 1, 1.01], "Worse:"),
        ([0.1, 2, 1.5, 1, 0.5], "Crawling: the cost is no lower than at the start"),
    ],
)
def test_what_a_path_is_called(m_errors, diagnosis):
    found = along(m_errors, rate=100).diagnosis()
    assert f"{found.headline} {found.explanation}".startswith(diagnosis)
    assert not found.needs_advice


def test_a_flicker_of_a_negative_slope_or_intercept_is_no_overshoot():
    flicker = np.array([8e-15, -8e-15])
    session = finished(X, [-10, -70] * 2, recording=Recording.of(flicker - 30, flicker - 40))
    assert Trend.of(session.run, session.step, session.phase).overshoots == 0


def test_a_rise_in_the_last_step_alone_is_seen_and_dated():
    found = along([*np.linspace(9, 1, 30), 1.1]).diagnosis()
    assert found.explanation.startswith("MSE has risen from 1 at step 29 to 1.21.")


def test_someone_elses_jitter_is_not_put_down_to_a_schedule():
    errors = SIDES * np.where(STEPS < 20, 2, 0.1)
    assert along(errors, rate=1e-6).diagnosis().headline == "Hovering:"
