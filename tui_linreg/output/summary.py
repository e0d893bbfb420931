"""A run as the object that --json prints."""

from math import isfinite, sqrt
from typing import Any

from ..analysis.rates import recommended_plain_rate
from ..engine.dataset import Dataset
from ..engine.phase import Phase
from ..engine.recipe import OPTIMIZER_SETTINGS
from ..engine.run import Run
from ..session.prediction import predictions
from ..session.session import Session
from .report import final_diagnosis


def summary(session: Session, run: Run) -> dict[str, Any]:
    fields = _result(session, run) | _settings(session, run.phase) | _bowl(run.phase)
    fields |= _what_was_read(run.phase.data)
    return {key: _strict(value) for key, value in fields.items()}


def _result(session: Session, run: Run) -> dict[str, Any]:
    phase = run.phase
    at = run.position(run.last_step)
    diagnosis = final_diagnosis(session, run)
    predicted = predictions(phase, run.line(run.last_step), session.predicted_at)
    return {
        "status": run.status.value,
        "iterations": run.last_step,
        "epochs": None if phase.is_recorded else phase.epochs(run.last_step),
        "slope": at.slope,
        "intercept": at.intercept,
        "mse": at.mse,
        "cost": at.cost,
        "r_squared": phase.data.r_squared(at.mse),
        "rmse": sqrt(at.mse),
        "verdict": diagnosis.verdict.value,
        "diagnosis": f"{diagnosis.headline} {diagnosis.explanation}",
        "steps_needed": diagnosis.steps_needed,
        "predictions": [one.y for one in predicted],
        "extrapolated": [one.is_extrapolated for one in predicted],
    }


def _settings(session: Session, phase: Phase) -> dict[str, Any]:
    recipe = phase.recipe
    method: dict[str, Any] = {"optimizer": recipe.optimizer}
    for name in OPTIMIZER_SETTINGS:
        method[name] = getattr(recipe.tuning, name, None)  # None if it is another optimizer's
    method["batch_size"] = recipe.batch_size
    method["shuffle"] = recipe.shuffle if phase.batches else None
    method["seed"] = phase.batches.seed if phase.batches else None
    method["schedule"] = str(recipe.schedule)
    if phase.is_recorded:  # we do not know how those steps were taken
        method = dict.fromkeys(method, None)
    return {
        "lr": phase.rate_at(0) if phase.is_recorded else recipe.lr,
        "why_lr": session.reasons.rate or None,
        "tol": recipe.tol,
        "stop": None if phase.is_recorded else recipe.stop,
        "cost_function": recipe.cost,
        "hold": recipe.hold,
        **method,
        "standardized": recipe.standardize,
        "why_standardized": session.reasons.standardized or None,
    }


def _bowl(phase: Phase) -> dict[str, Any]:
    problem = phase.problem
    slope, intercept = problem.exact_line
    return {
        "max_stable_lr": phase.stable_limit,
        "recommended_lr": recommended_plain_rate(phase) if phase.is_plain else None,
        "best_lr": problem.curvature.best_rate if phase.is_plain else None,
        "condition_number": problem.curvature.condition_number,
        "exact_slope": slope,
        "exact_intercept": intercept,
        "lowest_mse": problem.bowl.lowest_mse,
    }


def _what_was_read(data: Dataset) -> dict[str, Any]:
    return {
        "x_column": data.origin.x_name,
        "y_column": data.origin.y_name,
        "x_range": data.x_range,
        "y_range": data.y_range,
        "rows": data.count,
        "skipped_rows": data.skipped_rows,
        "skipped_lines": data.skipped_lines,
        "edited_points": len(data.edits),
        "notes": data.origin.notes,
    }


def _strict(value: Any) -> Any:
    """Strict JSON has no infinity, so a figure that overflows is null."""
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not isfinite(value) else value
