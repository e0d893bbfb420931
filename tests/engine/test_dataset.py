import numpy as np
import pytest

from tests.helpers import X, Y
from tui_linreg import InputError
from tui_linreg.engine.dataset import MAX_EDITABLE, Dataset

NAN = np.nan


def points(x=X, y=Y):
    return Dataset.of(np.array(x, float), np.array(y, float))


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([1], [1, 2], "x has 1 value and y has 2; they must pair up."),
        ([1], [1], "A line needs at least two points; your values gave 1."),
        ([1, 2, NAN], [1, np.inf, 3], "gave 1 (2 more had no number for x or y)."),
        ([3, 3], [1, 2], "x is constant: every value of x is 3, so there is no slope."),
        ([0, 1.1e153], [1, 2], "x has values beyond ±1e153, too large to square."),
        ([1, 2], [-1.1e153, 0], "y has values beyond ±1e153, too large to square."),
        ([1, 2], [1e-140, 1e-140 + 9e-153], "y varies by under 1e-152, too little to square."),
    ],
)
def test_what_no_line_can_fit_is_refused(x, y, message):
    with pytest.raises(InputError) as refusal:
        points(x, y)
    assert str(refusal.value).endswith(message)


def test_the_furthest_and_closest_points_that_are_allowed():
    data = points([0, 1e-152], [-1e153, 1e153])
    assert (data.x_range, data.y_range) == ((0, 1e-152), (-1e153, 1e153))


@pytest.mark.parametrize(
    ("gaps", "notice"),
    [
        ([], ""),
        ([3], "1 row skipped (line 4)"),
        ([0, 2, 3, 4, 9], "5 rows skipped (lines 1, 3, 4, 5, 10)"),
        ([0, 2, 3, 4, 8, 9], "6 rows skipped (lines 1, 3, 4, 5, 9, …)"),
    ],
)
def test_rows_with_a_gap_are_left_out_and_named(gaps, notice):
    y = Y.copy()
    y[gaps] = NAN
    data = points(X, y)
    assert (data.skipped, data.count) == (notice, 10 - len(gaps))
    assert (data.x.tolist(), data.y.tolist()) == ([*np.delete(X, gaps)], [*np.delete(Y, gaps)])


def test_edits_move_delete_and_add_points_by_number():
    original = points([1, 2, 3], [5, 6, 8])
    data = original.edited(((1,), (3, 4.0, 9.0), (6, -1.0, 0.0)))
    assert (data.x.tolist(), data.y.tolist()) == ([2, 4, -1], [6, 9, 0])
    assert [data.point(n) for n in (None, 1, 2, 3, 5, 6)] == [
        None,
        None,
        (2, 6),
        (4, 9),
        None,
        (-1, 0),
    ]
    assert (data.count, data.x_range, data.y_range) == (3, (-1, 4), (0, 9))
    assert data.bowl.minimum == pytest.approx(tuple(np.polyfit([2, 4, -1], [6, 9, 0], 1)))
    assert (data.edit_notice, original.edit_notice) == ("3 points edited by hand", "")
    assert data.edited(()).bowl == original.bowl


def test_only_so_many_points_can_be_edited():
    x = np.arange(MAX_EDITABLE + 1)
    assert points(x[1:], x[1:]).edited(((1,),)).count == 9999
    assert points(x, x).edited(()).count == 10_001
    with pytest.raises(InputError, match="Over 10,000 points are too many"):
        points(x, x).edited(((1,),))


@pytest.mark.parametrize(
    ("y", "spread", "r_squared"), [([1, 5], 2, 0.75), ([-3, -3], 3, None), ([0, 0], 1, None)]
)
def test_the_spread_of_y_is_never_zero(y, spread, r_squared):
    data = points([1, 2], y)
    assert (data.spread_y, data.r_squared(mse=1)) == pytest.approx((spread, r_squared))


@pytest.mark.parametrize(
    ("x", "line", "printed"),
    [
        ([0, 1], (2.000049, 0.123456), ("2.0000", "0.1235")),
        ([0, 20], (0.100049, 0.5), ("0.1000", "0.5000")),  # which is 0.00098 off at x = 20
        ([0, 21], (0.100049, 0.5), ("0.10005", "0.5000")),
        ([0, 20], (0.100049, 0.50004), ("0.10005", "0.5000")),
        ([0, 21], (0.100049, 0.49996), ("0.1000", "0.5000")),  # the two slips cancel
        ([-2001, -2000], (2.00000123, 4003.0), ("2.000001", "4003.0000")),
        ([2e6, 2e6 + 1], (2.0, -4000000.123456), ("2.0000", "-4000000.123")),
        ([0, 1000], (39.0000123, 0), ("39.0000", "0.0000")),
        ([0, 1000], (29.0000123, 0), ("29.000012", "0.0000")),
    ],
)
def test_a_line_is_printed_to_a_thousandth_of_the_spread_unless_it_is_wild(x, line, printed):
    assert points(x, [1, 3]).printed(*line) == printed
