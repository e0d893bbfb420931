"""A run as the object that --json prints."""

from math import isfinite, sqrt
from typing import Any

from ..engine.run import Run
from ..session.prediction import predictions
from ..session.session import Session
from .report import final_diagnosis


def summary(session: Session, run: Run) -> dict[str, Any]:
    phase, at, diagnosis = run.phase, run.position(run.last_step), final_diagnosis(session, run)
    recipe, data, problem = phase.recipe, phase.data, phase.problem
    predicted = predictions(phase, run.line(run.last_step), session.predicted_at)
    fields = {
        "status": run.status.value,
        "iterations": run.last_step,
        "epochs": phase.epochs(run.last_step),
        "slope": at.slope,
        "intercept": at.intercept,
        "mse": at.mse,
        "lr": recipe.lr,
        "why_lr": session.reasons.rate or None,
        "tol": recipe.tol,
        "stop": recipe.stop,
        "cost_function": recipe.cost,
        "cost": at.cost,
        "hold": recipe.hold,
        "optimizer": recipe.optimizer,
        "momentum": recipe.momentum if recipe.method.reads == "momentum" else None,
        "betas": list(recipe.betas) if recipe.method.reads == "betas" else None,
        "batch_size": recipe.batch_size,
        "shuffle": recipe.shuffle if phase.batches else None,
        "seed": phase.batches.seed if phase.batches else None,
        "schedule": str(recipe.schedule),
        "standardized": recipe.standardize,
        "why_standardized": session.reasons.standardized or None,
        "verdict": diagnosis.verdict.value,
        "diagnosis": f"{diagnosis.headline} {diagnosis.explanation}",
        "steps_needed": diagnosis.steps_needed,
        "max_stable_lr": phase.stable_limit,
        "best_lr": problem.curvature.best_rate if phase.is_plain else None,
        "condition_number": problem.curvature.condition_number,
        "r_squared": data.r_squared(at.mse),
        "rmse": sqrt(at.mse),
        "exact_slope": problem.exact_line[0],
        "exact_intercept": problem.exact_line[1],
        "lowest_mse": problem.bowl.lowest_mse,
        "predictions": [one.y for one in predicted],
        "extrapolated": [one.is_extrapolated for one in predicted],
        "x_column": data.origin.x_name,
        "y_column": data.origin.y_name,
        "x_range": list(data.x_range),
        "y_range": list(data.y_range),
        "rows": data.count,
        "skipped_rows": data.skipped_rows,
        "skipped_lines": list(data.skipped_lines),
        "edited_points": len(data.edits),
        "notes": list(data.origin.notes),
    }
    return {key: _strict(value) for key, value in fields.items()}


def _strict(value: Any) -> Any:
    """Strict JSON has no infinity, so a figure that overflows is null."""
    if isinstance(value, list):
        return [*map(_strict, value)]
    return None if isinstance(value, float) and not isfinite(value) else value
