"""A finished or interrupted run as text, JSON and CSV."""

from collections.abc import Callable, Iterator
from math import floor, isfinite, log10
from typing import Any

import numpy as np

from .dataset import Dataset
from .descent import Floats
from .diagnosis import STANDARDIZED_RATE, Diagnosis, diagnose, figures
from .formatting import brief, counted, fixed
from .run import Indices, Run

_OPENINGS = {
    "converged": "Converged at",
    "diverged": "Diverged at",
    "stalled": "Stalled, not converged, at",
    "max_iter": "Did not converge: reached the step limit at",
    "unfinished": "Stopped before converging, at",
}
_CSV_BATCH = 2000


def text_report(runs: list[Run], why_standardized: str = "") -> str:
    lines = _single(runs[0]) if len(runs) == 1 else _comparison(runs)
    lines += ["", *describe_data(runs[0].data)]
    if runs[0].settings.standardize:
        lines.append(describe_scaling(runs[0], why_standardized))
    return "\n".join(lines)


def describe_data(data: Dataset) -> list[str]:
    points = counted(len(data.x), "point")
    lines = [f"Data: {data.name}, {points}; x = {data.x_name}, y = {data.y_name}"]
    if data.skipped:
        lines.append(f"{data.skipped}: no usable x or y.")
    return lines + list(data.notes)


def z_formula(run: Run) -> str:
    centre, spread = run.problem.centre, run.problem.spread
    return f"z = (x {'+' if centre < 0 else '−'} {brief(abs(centre), 10)}) / {brief(spread, 7)}"


def describe_scaling(run: Run, why: str) -> str:
    reason = f": {why}" if why else ""
    return f"x is standardized{reason}. α and the gradients belong to {z_formula(run)}."


def summary(run: Run, why_standardized: str = "") -> dict[str, Any]:
    """The JSON object. Strict JSON has no infinity, so a figure that overflows is null."""
    state, settings, data = run.state(run.last_step), run.settings, run.data
    curvature, diagnosis = run.problem.curvature, _final_diagnosis(run)
    exact_slope, exact_intercept = run.problem.raw.minimum
    remaining = diagnosis.remaining
    arrives = remaining is not None and remaining.ending.status == "converged"
    fields = {
        "status": run.ending.status,
        "iterations": run.last_step,
        "slope": state.slope,
        "intercept": state.intercept,
        "mse": state.mse,
        "lr": settings.learning_rate,
        "tol": settings.tolerance,
        "stop": settings.stop,
        "cost_function": settings.cost,
        "cost": state.cost,
        "standardized": settings.standardize,
        "why_standardized": why_standardized or None,
        "verdict": diagnosis.verdict,
        "diagnosis": f"{diagnosis.headline} {diagnosis.explanation}",
        "steps_needed": 0 if remaining is None else int(remaining.steps) if arrives else None,
        "max_stable_lr": curvature.max_stable_rate,
        "best_lr": curvature.best_rate,
        "condition_number": curvature.condition_number,
        "r_squared": diagnosis.r_squared,
        "rmse": diagnosis.rmse,
        "exact_slope": exact_slope,
        "exact_intercept": exact_intercept,
        "lowest_mse": run.problem.raw.lowest_mse,
        "x_column": data.x_name,
        "y_column": data.y_name,
        "rows": len(data.x),
        "skipped_rows": data.skipped_rows,
        "skipped_lines": list(data.skipped_lines),
        "notes": list(data.notes),
    }
    return {
        key: None if isinstance(value, float) and not isfinite(value) else value
        for key, value in fields.items()
    }


def history_columns(run: Run, steps: Indices) -> dict[str, Indices | Floats]:
    """m and b are in the data's units. A gradient is named for the parameter that it moves."""
    states = run.states(steps)
    columns: dict[str, Indices | Floats] = {"step": steps, "lr": run.rates_at(steps)}
    columns |= {"m": states.slope, "b": states.intercept}
    suffix = "_std" if run.settings.standardize else ""
    if suffix:
        columns |= {"m_std": states.m, "b_std": states.b}
    columns |= {f"grad_m{suffix}": states.m_gradient, f"grad_b{suffix}": states.b_gradient}
    columns["mse"] = states.mse
    if run.settings.cost != "mse":
        columns["cost"] = states.cost
    return columns


def history_csv(runs: list[Run], progress: Callable[[float], None]) -> Iterator[str]:
    """Every step at full precision, in pieces."""
    total, done = sum(run.last_step + 1 for run in runs), 0
    yield ",".join(history_columns(runs[0], np.arange(1))) + "\n"
    for run in runs:
        for first in range(0, run.last_step + 1, _CSV_BATCH):
            steps = np.arange(first, min(first + _CSV_BATCH, run.last_step + 1))
            cells = [map(repr, column.tolist()) for column in history_columns(run, steps).values()]
            done += len(steps)
            progress(done / total)
            yield "\n".join(map(",".join, zip(*cells, strict=True))) + "\n"


def _final_diagnosis(run: Run) -> Diagnosis:
    return diagnose(run, run.last_step, run.settings)


def _single(run: Run) -> list[str]:
    state, diagnosis, status = run.state(run.last_step), _final_diagnosis(run), run.ending.status
    cost = "" if run.settings.cost == "mse" else f", J=MSE/2={fixed(state.cost, 6)}"
    label = "Result" if status == "converged" else "Last position (not the answer)"
    return [
        f"{_OPENINGS[status]} iteration {run.last_step}, MSE={fixed(state.mse, 6)}{cost}",
        f"{label}: slope = {fixed(state.slope)}, intercept = {fixed(state.intercept)}",
        "",
        f"{diagnosis.headline} {diagnosis.explanation}",
        *([f"Try {_remedy(run, diagnosis)}."] if diagnosis.fix else []),
        *(f"  {name:<20}{value}" for name, value in figures(run, run.last_step, diagnosis)),
    ]


def _remedy(run: Run, diagnosis: Diagnosis) -> str:
    if diagnosis.fix == "best rate":
        # Rounded down, since the fastest α can lie within a rounding of the stable limit.
        best = run.problem.curvature.best_rate
        unit = 10.0 ** (floor(log10(best)) - 5)
        return f"--lr {brief(floor(best / unit + 1e-6) * unit)}, the fastest α"
    if diagnosis.fix == "standardize":
        return f"--standardize --lr {STANDARDIZED_RATE}, which makes the bowl round"
    return "a smaller --tol, or none" if diagnosis.fix == "tighten" else "a larger --max-iter"


def _comparison(runs: list[Run]) -> list[str]:
    rows = [("α", "status", "steps", "slope", "intercept", "MSE", "verdict")]
    for run in runs:
        state = run.state(run.last_step)
        style = "{}" if run.ending.status == "converged" else "({})"
        line = style.format(fixed(state.slope)), style.format(fixed(state.intercept))
        rate, verdict = brief(run.settings.learning_rate, 12), _final_diagnosis(run).verdict
        rows.append((rate, run.ending.status, str(run.last_step), *line, brief(state.mse), verdict))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    if any(run.ending.status != "converged" for run in runs):
        lines.append("Values in brackets are where a run got to, not the answer.")
    curvature = runs[0].problem.curvature
    return [
        *lines,
        f"The largest stable α is {brief(curvature.max_stable_rate)}, "
        f"and the fastest is {brief(curvature.best_rate)}.",
    ]
