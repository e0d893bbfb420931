"""The phrases that a diagnosis is made of."""

from math import isinf

from ..engine.endings import Ending
from ..engine.phase import Phase
from ..engine.precision import MATERIAL
from ..engine.run import Run
from ..engine.step import Position
from ..formatting import apart, brief, counted
from .forecast import Forecast

Names = tuple[str, str]  # of the slope and the intercept


def outcome(run: Run) -> str:
    """How a run ended, in a few words."""
    status = "hit the limit" if run.ending is Ending.LIMIT else run.status.value
    return f"{status} at {run.last_step:,}"


def shortfall(phase: Phase, excess: float) -> str:
    text = f"{phase.recipe.cost_function.symbol} is {brief(excess, 3)} above its lowest"
    if not phase.data.variance_y:  # a constant y has no R²
        return text
    return f"{text} (R² is {brief(excess / phase.problem.unit_cost, 2)} short)"


def when(step: int) -> str:
    return "the start" if step == 0 else f"step {step:,}"


def rise(phase: Phase, step: int, then: float, now: float) -> str:
    """`then` and `now` are excess costs, the first of them at `step`."""
    symbol = phase.recipe.cost_function.symbol
    lowest = phase.problem.bowl.lowest_cost
    before, after = apart(lowest + then, lowest + now)
    if before == after:  # beside the lowest cost, the rise is too slight to show
        before, after = apart(then, now)
        before += " above its lowest"
        after += " above it"
    return f"{symbol} has risen from {before} at {when(step)} to {after}"


def outlook(phase: Phase, remaining: Forecast, is_in_time: bool = True) -> str:
    if left_off := remaining.unfinished:
        return f"Run ahead to step {left_off.step:,}, {shortfall(phase, left_off.excess)}."
    if isinf(remaining.steps):
        return "At this rate it will never arrive."
    steps = counted(int(remaining.steps), "more step")
    if remaining.ending is Ending.STALLED:
        return f"The stopping rule will fire too early, after {steps}."
    if is_in_time:
        return f"It needs about {steps}."
    return f"It needs about {steps}, past the limit."


def rule_fired(phase: Phase) -> str:
    return f"{phase.recipe.bounded} fell below the tolerance {brief(phase.recipe.tol or 0, 10)}"


def worst_error(phase: Phase, at: Position[float], names: Names) -> str:
    slope, intercept = phase.problem.exact_line
    slope_is_near, intercept_is_near = phase.rules.precision.each_is_within(MATERIAL, (at.m, at.b))
    if not slope_is_near:
        return f"{names[0]} is {brief(at.slope, 4)} and should be {brief(slope, 4)}"
    if not intercept_is_near:
        return f"{names[1]} is {brief(at.intercept, 4)} and should be {brief(intercept, 4)}"
    return shortfall(phase, at.excess)


def at_minimum(phase: Phase, names: Names) -> str:
    recipe = phase.recipe
    m_name, b_name = names
    arrival = {
        None: f"{m_name} and {b_name} match the least-squares line.",
        "m": f"{b_name} is the best there is with {m_name} held.",
        "b": f"{m_name} is the best there is with {b_name} held.",
    }[recipe.hold]
    lowest = phase.problem.bowl.lowest_cost
    floor = f"{recipe.cost_function.symbol} cannot go below {brief(lowest)}"
    if recipe.stop == "mse" and recipe.tol is not None and recipe.tol <= lowest:
        return f"{arrival} {floor}, so the tolerance {brief(recipe.tol)} is out of reach."
    return f"{arrival} {floor}."


def why_diverging(phase: Phase, ending: Ending) -> str:
    """`ending` is NONE while the divergence is still only foreseen."""
    recipe = phase.recipe
    if phase.stable_limit is not None and phase.is_unstable:
        rate, limit = apart(recipe.lr, phase.stable_limit)
        whose = f" for {recipe.method.title}" if recipe.method.steer else ""
        result = "the next step overflows" if ending is Ending.OVERFLOW else "each overshoot grows"
        return f"α = {rate} is above the largest stable α{whose}, {limit}, so {result}."
    # With a stable α, or with someone else's steps, we can say what happened but not why.
    if phase.is_recorded or phase.stable_limit is not None:
        return "the cost blew up."
    method = f"batches of {phase.batches.size:,}" if phase.batches else recipe.method.title
    seen = "the cost blew up" if ending else "run ahead, the cost blows up"
    return f"α = {brief(recipe.lr)} is too large for {method}: {seen}."
