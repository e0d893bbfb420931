import subprocess
import sys

import numpy as np
import pytest

from tests.helpers import X, Y
from tui_linreg import InputError, PredictionWarning, fit


def test_steps_are_indexed_by_step():
    result = fit(list(X), Y.reshape(-1, 1), lr=0.01, max_iter=3)
    assert list(result.steps) == ["step", "lr", "m", "b", "grad_m", "grad_b", "mse"]
    assert result.steps["step"].tolist() == [0, 1, 2, 3]
    assert (result.status, result.converged, result.slope) == (
        "max_iter",
        False,
        result.steps["m"][3],
    )


def test_missing_values_are_skipped_and_counted():
    y = np.ma.array([2, 4, 6, 99, 10], mask=[0, 0, 0, 1, 0])
    result = fit([1, 2, None, 4, 5], y)
    assert (result.to_dict()["skipped_rows"], result.slope) == (2, pytest.approx(2))


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (["a", "b"], {}, "real numbers"),
        ([1j, 2j], {}, "real numbers"),
        (np.array(["2024-01-01", "2024-01-02"], "datetime64[D]"), {}, "real numbers"),
        ([[1, 2], [3, 4]], {}, "one column"),
        (3, {}, "one column"),
        ([1e200, 2e200], {}, "too large"),
        ([1e-200, 2e-200], {}, "too little"),
        ([1, 2], {"lr": [0.1, 0.2]}, "one learning rate"),
        ([1, 2], {"cost": "mae"}, "half-mse"),
        ([1, 2], {"start": (1e300, 0)}, "overflows"),
    ],
)
def test_bad_input(x, options, message):
    with pytest.raises(InputError, match=message):
        fit(x, [1, 2], **options)


@pytest.mark.parametrize(
    "code",
    [
        "from tui_linreg import fit; fit([1, 2], [3, 5])",
        "from tui_linreg.cli.main import main; main([])",
    ],
)
def test_no_ui_or_workbook_library_is_imported(code):
    heavy = {"textual", "plotext", "python_calamine", "matplotlib", "arro3"}
    check = f"; import sys; sys.exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code + check], capture_output=True).returncode == 0


def test_numpy_and_pandas_values_are_taken_as_they_come():
    missing = type("NAType", (), {})()  # pandas.NA, without needing pandas
    result = fit([1, missing, 3], [2, 4, 6], lr=np.array(0.1), max_iter=np.int64(5000))
    assert (result.to_dict()["skipped_rows"], result.slope) == (1, pytest.approx(2))


def test_predict_warns_only_where_it_is_doubtful(recwarn):
    result = fit([1, 2, 3], [3, 5, 7])
    assert (result.predict(2.5), result.predict([1, 3]).tolist()) == (
        pytest.approx(6),
        pytest.approx([3, 7]),
    )
    assert not recwarn
    with pytest.warns(PredictionWarning, match="Extrapolating"):
        result.predict(9)
    with pytest.warns(PredictionWarning, match="did not converge"):
        fit(X, Y, lr=1e-6).predict(2)


def test_advice_names_keywords_and_an_unknown_one_is_refused():
    assert "Try standardize=True, which converges" in str(fit(X + 2000, Y, lr=0.01))
    with pytest.raises(InputError, match="steps makes exactly"):
        fit(X, Y, steps=1, tol=1)
    with pytest.raises(TypeError, match="rate"):
        fit(X, Y, rate=1)
