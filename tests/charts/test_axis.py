"""Round numbers, margins, zooms and tick labels."""

from math import inf, nan

import pytest

from tui_linreg.charts.axis import padded, power_label, round_up, tick_label, zoomed


@pytest.mark.parametrize(
    ("value", "wanted"),
    [(1, 1), (1.01, 2), (0.1 + 0.2 - 0.1, 0.2), (21, 50), (51, 100), (3e-200, 5e-200)],
)
def test_round_up(value, wanted):
    assert round_up(value) == wanted


@pytest.mark.parametrize(
    ("ends", "wanted"),
    [
        ((10, 30), (8, 32)),
        ((-50, -50), (-55, -45)),
        ((0, 0), (-1, 1)),
        ((-inf, inf), (-1.2e306, 1.2e306)),
        ((0, 1e-310), (-1e-300, 1e-300)),
    ],
)
def test_padded(ends, wanted):
    assert padded(*ends, 0.1) == pytest.approx(wanted, rel=1e-9, abs=0)


@pytest.mark.parametrize("start", [-1e16, 1e16])
def test_a_range_is_never_finer_than_a_float(start):
    low, high = padded(start, start + 2, 0.1)
    assert high - low == 202


@pytest.mark.parametrize(
    ("needed", "narrowest", "wanted"),
    [(31, 0, 90), (30, 0, 30), (9, 0, 10), (0.1, 4, 10), (500, 0, 90), (nan, 0, 90), (1, 900, 90)],
)
def test_a_view_zooms_in_by_thirds(needed, narrowest, wanted):
    assert zoomed(needed, 90, narrowest) == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("value", "step", "size", "label"),
    [
        (0, 0.5, 2, "0"),
        (-300, 100, 900, "-300"),
        (1, 0.5, 2, "1.0"),
        (5, 2.5, 10, "5.0"),
        (0.5, 0.25, 1, "0.50"),
        (0.0004, 0.0001, 0.001, "0.0004"),
        (0.0004, 0.0001, 0.0009, "4e-4"),
        (0.00104, 0.00001, 0.002, "1.04e-3"),
        (800_000, 200_000, 900_000, "800000"),
        (800_000, 200_000, 1e6, "8e5"),
        (3e6, 5e5, 4e6, "3e6"),
        (1e7, 1e3, 1e7, "1e7"),
        (1.7e9 + 2, 2, 1.8e9, "1700000002"),
        (1_234_500, 100, 2e6, "1.2345e6"),
        (1_234_510, 10, 2e6, "1234510"),
        (1000.00001, 0.00001, 1001, "1000.00001"),
        (1.00001, 0.00001, 2, "1.00001e0"),
        (1.00001e15, 1e10, 1.1e15, "1.00001e15"),
        (-2.5e-9, 2.5e-9, 1e-8, "-2.5e-9"),
    ],
)
def test_tick_labels(value, step, size, label):
    assert tick_label(value, step, size) == label


def test_powers_of_ten_are_written_out_while_that_is_short():
    labels = [power_label(power) for power in (-4, -3, 0, 4, 5)]
    assert labels == ["1e-4", "0.001", "1", "10000", "1e5"]
