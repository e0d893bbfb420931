"""The same run as the app's, for a script or a notebook."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .dataset import Dataset
from .descent import Floats
from .errors import InputError
from .plan import Plan
from .report import history_columns, summary, text_report
from .run import Run
from .settings import Settings


class Result:
    """How a run ended. `slope` and `intercept` are the answer only if it `converged`."""

    def __init__(self, run: Run, why_standardized: str) -> None:
        self._run, self._why_standardized = run, why_standardized
        state = run.state(run.last_step)
        self.status = run.ending.status
        self.converged = self.status == "converged"
        self.iterations = run.last_step
        self.slope, self.intercept, self.mse = state.slope, state.intercept, state.mse

    @cached_property
    def steps(self) -> dict[str, NDArray[Any]]:
        """One array for each column of --history, indexed by step."""
        return history_columns(self._run, np.arange(self.iterations + 1))

    def to_dict(self) -> dict[str, Any]:
        """What --json prints."""
        return summary(self._run, self._why_standardized)

    def __str__(self) -> str:
        return text_report([self._run], self._why_standardized)

    def __repr__(self) -> str:
        names = ("status", "iterations", "slope", "intercept", "mse")
        return f"Result({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"


def fit(
    x: ArrayLike,
    y: ArrayLike,
    *,
    lr: float | None = None,
    tol: float | None = None,
    max_iter: int = Settings.max_steps,
    standardize: bool | None = None,
    cost: str = Settings.cost,
    stop: str = Settings.stop,
    start: Sequence[float] = Settings.start,
) -> Result:
    """Fit y = mx + b by batch gradient descent. The keywords are the command's options.

    Pairs with a missing or infinite value are skipped. Bad input raises InputError.
    """
    plan = Plan.of(lr, tol, max_iter, standardize, cost, stop, start)
    if len(plan.rates) > 1:
        raise InputError("fit() takes one learning rate; call it once for each.")
    data = Dataset.of(_column(x, "x"), _column(y, "y"))
    settings, why_standardized = plan.settle(data)
    run = Run(data, settings)
    run.advance()
    return Result(run, why_standardized)


def _column(values: ArrayLike, name: str) -> Floats:
    try:
        given = np.asanyarray(values)
        if given.dtype.kind in "cmM":  # NumPy would cast these to numbers that mean something else
            raise TypeError(f"its values are {given.dtype}")
        column: Floats = np.ma.filled(given.astype(np.float64, copy=False), np.nan)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must hold real numbers: {error}.") from error
    if column.shape[1:] not in ((), (1,)) or not column.ndim:
        raise InputError(f"{name} must be one column of numbers, not of shape {column.shape}.")
    return column.ravel()
