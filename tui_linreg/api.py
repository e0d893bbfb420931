"""The same run as the app's, for a script or a notebook."""

import inspect
import warnings
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .descent import Floats
from .engine.dataset import Dataset
from .engine.endings import Status
from .errors import InputError, PredictionWarning
from .notebook import as_html, figure_for
from .session.plan import SETTINGS, Plan
from .session.prediction import height_at
from .session.session import Session

if TYPE_CHECKING:
    from .charts.figure.drawing import ChartFigure
    from .in_process import Watch
    from .judging.verdict import Judgement
    from .watching.hints import Names

_KEYWORDS = [name for name, setting in SETTINGS.items() if setting.group != "Screen"]


class Result:
    """How a run ended. `slope` and `intercept` are the answer only if it `converged`."""

    def __init__(self, session: Session) -> None:
        self._session = session
        at = session.run.position(session.step)
        self.status = session.run.status.value
        self.converged = session.run.status is Status.CONVERGED
        self.iterations = session.step
        self.slope, self.intercept, self.mse = at.slope, at.intercept, at.mse
        self.r_squared = session.data.r_squared(at.mse)

    @cached_property
    def steps(self) -> dict[str, NDArray[Any]]:
        """One array for each column of --history, indexed by step."""
        from .output.history import history_columns

        return history_columns(self._session.run, 0, self.iterations + 1)

    def predict(self, x: ArrayLike) -> Any:
        """The line's y at a number or at an array of them. It warns where that is doubtful."""
        session, values = self._session, _column(np.ravel(x), "x").reshape(np.shape(x))
        low, high = session.data.x_range
        if not session.run.status.is_success:
            message = f"The run did not converge ({self.status}), so this is not the fitted line."
            warnings.warn(message, PredictionWarning, stacklevel=2)
        if ((values < low) | (values > high)).any():
            message = f"Extrapolating: the data's x runs from {low:g} to {high:g}."
            warnings.warn(message, PredictionWarning, stacklevel=2)
        heights = height_at(session.phase, session.run.line(session.step), values)
        return heights if np.ndim(x) else float(heights)

    def plot(self, charts: str | list[str] = "fit,cost") -> "ChartFigure":
        """A Matplotlib figure of any of: fit, cost, surface, slices, rates, bowl."""
        return figure_for(self._session, charts)

    def to_dict(self) -> dict[str, Any]:
        """What --json prints."""
        from .output.summary import summary

        return summary(self._session, self._session.run)

    def __str__(self) -> str:
        from .output.command import as_keywords
        from .output.report import text_report

        return text_report(self._session, as_keywords)

    def __repr__(self) -> str:
        names = ("status", "iterations", "slope", "intercept", "mse")
        return f"Result({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"

    def _repr_html_(self) -> str:
        return as_html(str(self), self.plot())


def fit(x: ArrayLike, y: ArrayLike, **options: Any) -> Result:
    """Fit y = mx + b by gradient descent. The keywords are the command's options.

    Pairs with a missing or infinite value are skipped. Bad input raises InputError.
    """
    session = Session(_points(x, y), _plan("fit", options))
    session.finish()
    return Result(session)


def check(x: ArrayLike, y: ArrayLike, log: Any, **options: Any) -> "Judgement":
    """Judge what your own descent printed: text, or a list of (m, b) pairs or of costs.

    The keywords are those of fit(). Each one that is given narrows what counts as right.
    The result is true only if the verdict is `right`, so `assert check(...)` works.
    """
    from .checking import check_log, log_of

    return check_log(_points(x, y), log_of(log), _plan("check", options))


def watch(parameters: "Names" = None, points: "Names" = None, **options: Any) -> "Watch":
    """Judge the descent in a `with` block: `with watch() as run:`, and afterwards look at `run`.

    If it cannot tell which variables to judge, name them: parameters="w,b", points="X,y". The other
    keywords are those of fit(). Each one that is given narrows what counts as right.
    """
    from .in_process import Watch
    from .watching.hints import Hints

    return Watch(Hints.of(_plan("watch", options), parameters, points))


def _plan(function: str, options: dict[str, Any]) -> Plan:
    if unknown := [name for name in options if name not in _KEYWORDS]:
        raise TypeError(f"{function}() got an unexpected keyword argument {unknown[0]!r}")
    plan = Plan.of(options, as_keywords=True)
    if plan.varied:
        label = SETTINGS[plan.varied].label.removesuffix(" α")
        raise InputError(f"{function}() takes one {label}; call it once for each.")
    return plan


def _points(x: ArrayLike, y: ArrayLike) -> Dataset:
    return Dataset.of(_column(x, "x"), _column(y, "y"))


def _column(values: ArrayLike, name: str) -> Floats:
    try:
        given = np.asanyarray(values)
        if given.dtype.kind in "cmM":  # NumPy would cast these to numbers that mean something else
            raise TypeError(f"its values are {given.dtype}")
        if given.dtype.kind == "O":  # pandas' NA will not become a float
            gaps = np.vectorize(lambda value: type(value).__name__ == "NAType", [bool])(given)
            given = np.where(gaps, np.nan, given)
        # A copy, since a Result works its figures and charts out later.
        column: Floats = np.ma.filled(given.astype(np.float64), np.nan)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must hold real numbers: {error}.") from error
    if column.shape[1:] not in ((), (1,)) or not column.ndim:
        raise InputError(f"{name} must be one column of numbers, not of shape {column.shape}.")
    return column.ravel()


def _show_keywords(function: Any) -> None:
    """So that help() and editors list the settings, which are declared elsewhere."""
    signature, kind = inspect.signature(function), inspect.Parameter.KEYWORD_ONLY
    keywords = [inspect.Parameter(name, kind, default=None) for name in _KEYWORDS]
    positional = list(signature.parameters.values())[:-1]
    function.__signature__ = signature.replace(parameters=[*positional, *keywords])


_show_keywords(fit)
_show_keywords(check)
_show_keywords(watch)
