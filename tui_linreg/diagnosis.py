"""What a run is doing, in plain sentences with its own numbers, and what would help."""

from dataclasses import dataclass, replace
from math import isinf, sqrt
from typing import Literal

from .forecast import HORIZON, Forecast, forecast
from .formatting import apart, brief, counted, equation
from .run import Run, State
from .settings import Settings
from .stopping import Ending

Fix = Literal["best rate", "standardize", "tighten", "more steps"]
STANDARDIZED_RATE = 0.1  # suits any standardized data, and is slow enough to watch
OSCILLATING_SHARE = 0.05  # of the cost above the minimum that the zig-zag must account for


@dataclass(frozen=True)
class Diagnosis:
    verdict: str
    explanation: str
    fix: Fix | None
    remaining: Forecast | None  # None once there is nothing left to do
    r_squared: float | None  # undefined when y is constant
    rmse: float

    @property
    def headline(self) -> str:
        return self.verdict.capitalize() + ":"


def diagnose(run: Run, step: int, settings: Settings) -> Diagnosis:
    """Judge the run at `step`, supposing that it goes on under `settings`."""
    state, curvature = run.state(step), run.problem.curvature
    ending = run.ending if step == run.last_step else Ending.NONE
    remaining = None if ending.status == "converged" else run.forecast(step, settings)
    fix: Fix | None = None

    if ending is Ending.MINIMUM:
        verdict, explanation = "at the minimum", _at_minimum(run)
    elif remaining is None:
        verdict, explanation = "within tolerance", _rule_fired(run) + "."
        if run.judge.materially_wrong(state.slope, state.intercept):
            explanation += f" That is a loose test here: {_worse_error(run, state)}."
            fix = "tighten"
    elif ending is Ending.STALLED:
        verdict, fix = "stalled", "standardize" if curvature.is_narrow else "tighten"
        explanation = f"{_rule_fired(run)}, but {_worse_error(run, state)}."
        remaining = run.forecast(step, replace(settings, tolerance=None))
    elif settings.learning_rate > curvature.max_stable_rate:
        rate, limit = apart(settings.learning_rate, curvature.max_stable_rate)
        verdict, fix = "diverging", _cure(run, settings)
        explanation = f"α = {rate} is above the largest stable α, {limit}, so " + (
            "the next step overflows." if ending is Ending.OVERFLOW else "each overshoot grows."
        )
    else:
        verdict, explanation, fix = _under_way(run, step, settings, remaining)

    variance = run.problem.variance_y
    r_squared = 1 - state.mse / variance if variance else None
    return Diagnosis(verdict, explanation, fix, remaining, r_squared, sqrt(state.mse))


def figures(run: Run, step: int, diagnosis: Diagnosis) -> list[tuple[str, str]]:
    """The numbers behind the verdict, each with its label."""
    state, curvature = run.state(step), run.problem.curvature
    slope, intercept = run.problem.raw.minimum
    off = f"m {brief(abs(state.slope - slope), 3)}, b {brief(abs(state.intercept - intercept), 3)}"
    return [
        ("Largest stable α", brief(curvature.max_stable_rate)),
        ("Fastest α", brief(curvature.best_rate)),
        ("Condition number", brief(curvature.condition_number)),
        ("Steps still needed", _steps_needed(diagnosis.remaining)),
        ("R²", "undefined" if diagnosis.r_squared is None else brief(diagnosis.r_squared)),
        ("RMSE", brief(diagnosis.rmse)),
        ("Exact line", equation(slope, intercept)),
        ("Distance from it", off),
    ]


def outcome(run: Run) -> str:
    """How a run ended, in a few words."""
    status = "hit the limit" if run.ending is Ending.LIMIT else run.ending.status
    return f"{status} at {run.last_step:,}"


def _under_way(
    run: Run, step: int, settings: Settings, remaining: Forecast
) -> tuple[str, str, Fix | None]:
    """The verdict on a stable run that has not arrived."""
    in_time = remaining.steps <= settings.max_steps - step
    outlook, fix = _outlook(remaining, in_time), None if in_time else _cure(run, settings)
    if _zig_zags(run, run.state(step), settings.learning_rate):
        limit = brief(run.problem.curvature.max_stable_rate)
        cause = f"each step jumps across the valley (α is stable below {limit})"
        return "oscillating", f"{cause}. {outlook}", fix
    if fix == "standardize":
        return "crawling", f"the valley is long and narrow. {outlook}", fix
    if fix == "best rate":
        return "crawling", f"α is only {brief(settings.learning_rate)}. {outlook}", fix
    return "descending", f"each step lowers the cost. {outlook}", fix


def _at_minimum(run: Run) -> str:
    settings, lowest = run.settings, run.problem.bowl.lowest_cost
    text = f"m and b match the least-squares line. {settings.cost_name} cannot go below "
    if settings.stop == "mse" and settings.tolerance is not None and settings.tolerance <= lowest:
        return (
            f"{text}{brief(lowest)}, so the tolerance {brief(settings.tolerance)} is out of reach."
        )
    return f"{text}{brief(lowest)}."


def _rule_fired(run: Run) -> str:
    return (
        f"{run.settings.bounded} fell below the tolerance {brief(run.settings.tolerance or 0, 10)}"
    )


def _worse_error(run: Run, state: State[float]) -> str:
    slope, intercept = run.problem.raw.minimum
    if run.judge.materially_wrong(state.slope, intercept):
        return f"m is {brief(state.slope, 4)} and should be {brief(slope, 4)}"
    return f"b is {brief(state.intercept, 4)} and should be {brief(intercept, 4)}"


def _zig_zags(run: Run, state: State[float], rate: float) -> bool:
    curvature, (best_m, best_b) = run.problem.curvature, run.problem.bowl.minimum
    (m, b), _ = curvature.split(state.m - best_m, state.b - best_b)
    across = run.problem.bowl.excess(best_m + m, best_b + b)
    return rate * curvature.steep > 1 and across > OSCILLATING_SHARE * state.excess


def _cure(run: Run, settings: Settings) -> Fix:
    """The fastest α if that would finish in time; if not, a rounder bowl, or else more steps."""
    best = replace(settings, learning_rate=run.problem.curvature.best_rate)
    if best != settings and forecast(run.problem, best).converges_within(settings.max_steps):
        return "best rate"
    return "more steps" if settings.standardize else "standardize"


def _outlook(remaining: Forecast, in_time: bool) -> str:
    if isinf(remaining.steps):
        return "At this rate it will never arrive."
    steps = counted(int(remaining.steps), "more step")
    if remaining.ending is Ending.STALLED:
        return f"The stopping rule will fire too early, after {steps}."
    return f"It needs about {steps}{'' if in_time else ', past the limit'}."


def _steps_needed(remaining: Forecast | None) -> str:
    if remaining is None:
        return "0"
    if remaining.ending.status in ("diverged", "stalled"):
        return "never arrives"
    return f"over {brief(HORIZON)}" if isinf(remaining.steps) else f"{remaining.steps:,.0f}"
