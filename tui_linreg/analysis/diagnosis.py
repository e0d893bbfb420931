"""What a run is doing, in plain sentences with its own numbers, and what would help."""

from enum import Enum, auto
from math import isinf, sqrt
from typing import NamedTuple

import numpy as np

from ..engine.phase import Phase
from ..engine.run import Run
from ..engine.step import Position, position_in
from ..engine.stopping import MATERIAL, Ending, Status, trend, trend_steps
from ..formatting import apart, brief, counted
from .forecast import HORIZON, Forecast, forecast
from .trial import recommended_plain_rate

OSCILLATING_SHARE = 0.05  # of the cost above the minimum that the zig-zag must account for
_RECENT = 200  # steps in which to look for the cost going up and down
Names = tuple[str, str]  # of the slope and the intercept


class Behaviour(Enum):
    AT_MINIMUM = "at the minimum"
    WITHIN_TOLERANCE = "within tolerance"
    NEARLY_THERE = "nearly there"
    DESCENDING = "descending"
    OSCILLATING = "oscillating"
    CRAWLING = "crawling"
    HOVERING = "hovering"
    STALLED = "stalled"
    DIVERGING = "diverging"


class Fix(Enum):
    RATE = auto()
    STANDARDIZE = auto()
    TIGHTEN = auto()
    MORE_STEPS = auto()
    SCHEDULE = auto()


class Diagnosis(NamedTuple):
    verdict: Behaviour
    explanation: str
    fix: Fix | None = None
    remaining: Forecast | None = None  # None if it is not known

    @property
    def headline(self) -> str:
        return self.verdict.value.capitalize() + ":"

    @property
    def has_arrived(self) -> bool:
        return self.verdict in (Behaviour.AT_MINIMUM, Behaviour.WITHIN_TOLERANCE)

    @property
    def steps_needed(self) -> int | None:
        if self.has_arrived:
            return 0
        arrives = self.remaining and self.remaining.ending.status is Status.CONVERGED
        return int(self.remaining.steps) if self.remaining and arrives else None


def plain_outlook(run: Run, step: int, phase: Phase) -> Forecast:
    """While a phase lasts, the forecast from where it began holds, and that one is cached."""
    return forecast(phase, run.line(phase.first)).after(step - phase.first)


def diagnose(
    run: Run, step: int, phase: Phase, names: Names, measured: Forecast | None = None
) -> Diagnosis:
    """Judge the run at `step`, if it goes on under `phase`. `measured` is from running ahead."""
    judge, line = phase.rules, run.line(step)
    at = position_in(phase.problem.bowl, phase.problem.scaling, *line)
    ending = run.ending if step == run.last_step else Ending.NONE
    if ending is Ending.MINIMUM or (ending is Ending.COMPLETED and judge.is_at_minimum(line)):
        return Diagnosis(Behaviour.AT_MINIMUM, _at_minimum(phase, names))
    if ending is Ending.TOLERANCE:
        if judge.has_digits(line, MATERIAL):
            return Diagnosis(Behaviour.WITHIN_TOLERANCE, f"{_rule_fired(phase)}.")
        text = f"{_rule_fired(phase)}. That is a loose test here: {_worst_error(phase, at, names)}."
        return Diagnosis(Behaviour.WITHIN_TOLERANCE, text, Fix.TIGHTEN)
    if ending is Ending.STALLED:
        is_valley = phase.problem.curvature.is_narrow and phase.recipe.stop != "mse"
        untolerant = phase.then(step, phase.recipe.but(tol=None))
        return Diagnosis(
            Behaviour.STALLED,
            f"{_rule_fired(phase)}, but {_worst_error(phase, at, names)}.",
            Fix.STANDARDIZE if is_valley else Fix.TIGHTEN,
            forecast(untolerant, line) if phase.is_plain else None,
        )
    remaining = plain_outlook(run, step, phase) if phase.is_plain else measured
    is_doomed = remaining is not None and remaining.ending.status is Status.DIVERGED
    if judge.unstable or is_doomed or ending.status is Status.DIVERGED:
        return Diagnosis(
            Behaviour.DIVERGING, _why_diverging(phase, ending), _cure(phase), remaining
        )
    if phase.is_plain and remaining:
        verdict, text, fix = _plain_under_way(phase, step, at, remaining)
    else:
        verdict, text, fix = _under_way(run, step, phase, remaining)
    if ending and verdict is not Behaviour.HOVERING and matches_in_print(phase, at):
        text = f"it matches the exact line in every digit shown; {_shortfall(phase, at.excess)}."
        verdict, fix = Behaviour.NEARLY_THERE, Fix.MORE_STEPS
    is_as_asked = phase.recipe.steps is not None and fix is not Fix.SCHEDULE
    return Diagnosis(verdict, text, None if is_as_asked else fix, remaining)


def matches_in_print(phase: Phase, at: Position[float]) -> bool:
    """Whether it prints as the exact line does. A zero may print as any speck beside it."""
    ours, exact = (
        phase.data.printed(at.slope, at.intercept),
        phase.data.printed(*phase.problem.exact_line),
    )
    is_near = phase.rules.near((at.m, at.b), 1e-5)
    return all(ours[n] == exact[n] or (is_near[n] and abs(float(exact[n])) < 1e-9) for n in (0, 1))


def figures(
    phase: Phase, at: Position[float], diagnosis: Diagnosis, names: Names
) -> list[tuple[str, str]]:
    """The numbers behind the verdict, each with its label. None belongs to another method."""
    curvature, (slope, intercept) = phase.problem.curvature, phase.problem.exact_line
    gaps = brief(abs(at.slope - slope), 3), brief(abs(at.intercept - intercept), 3)
    r_squared, held = phase.data.r_squared(at.mse), phase.recipe.hold
    rows = [
        ("Largest stable α", phase.stable_limit and brief(phase.stable_limit)),
        ("Fastest α", phase.is_plain and brief(curvature.best_rate)),
        ("Condition number", brief(curvature.condition_number)),
        ("Steps still needed", _steps_needed(diagnosis)),
        ("R²", "undefined" if r_squared is None else brief(r_squared)),
        ("RMSE", brief(sqrt(at.mse))),
        (
            f"Best, {names[held == 'b']} held" if held else "Exact line",
            phase.data.equation(slope, intercept),
        ),
        ("Distance from it", f"{names[0]} {gaps[0]}, {names[1]} {gaps[1]}"),
    ]
    return [(label, value) for label, value in rows if isinstance(value, str) and value]


def outcome(run: Run) -> str:
    """How a run ended, in a few words."""
    status = "hit the limit" if run.ending is Ending.LIMIT else run.status.value
    return f"{status} at {run.last_step:,}"


def _plain_under_way(
    phase: Phase, step: int, at: Position[float], remaining: Forecast
) -> tuple[Behaviour, str, Fix | None]:
    recipe = phase.recipe
    in_time = remaining.steps <= recipe.max_iter - (step if recipe.steps is None else 0)
    outlook = _outlook(phase, remaining, in_time or recipe.steps is not None)
    fix = None if in_time else _cure(phase)
    if _zig_zags(phase, at):
        limit = brief(phase.stable_limit or 0)
        cause = f"each step jumps across the valley (α is stable below {limit})"
        return Behaviour.OSCILLATING, f"{cause}. {outlook}", fix
    if not in_time and phase.rules.loses_digits and at.excess < 1e-3 * phase.problem.unit_cost:
        text = f"steps this small are lost in rounding; {_shortfall(phase, at.excess)}."
        if phase.rules.has_digits((at.m, at.b), 1e-6):
            return Behaviour.CRAWLING, text, Fix.RATE if recipe.standardize else Fix.STANDARDIZE
    if fix is Fix.STANDARDIZE:
        return Behaviour.CRAWLING, f"the valley is long and narrow. {outlook}", fix
    if fix is Fix.RATE:
        return Behaviour.CRAWLING, f"α is only {brief(recipe.lr)}. {outlook}", fix
    return Behaviour.DESCENDING, f"each step lowers the cost. {outlook}", fix


def _under_way(
    run: Run, step: int, phase: Phase, remaining: Forecast | None
) -> tuple[Behaviour, str, Fix | None]:
    """For a method with no formula: judged by the steps that it has taken."""
    recipe, bowl = phase.recipe, phase.problem.bowl
    recent = run.positions(np.arange(max(phase.first, step - _RECENT), step + 1))
    now, rises = float(recent.excess[-1]), int((np.diff(recent.excess) > 0).sum())
    is_bumpy = rises > 0.15 * len(recent.excess)
    is_out_of_steps = step >= recipe.length
    outlook = _outlook(phase, remaining, True) if remaining else f"Here {_shortfall(phase, now)}."
    arrives = remaining is not None and not isinf(remaining.steps)

    can_hover = phase.rules.is_noisy or not recipe.method.stable_below
    if can_hover and not arrives and step - phase.first >= 20:
        spread = run.positions(trend_steps(phase.first, step))
        earlier, later = trend(spread.excess)
        usual = float(np.mean(recent.excess))
        is_centred = bowl.excess(float(recent.m.mean()), float(recent.b.mean())) < usual / 2
        is_near = usual < MATERIAL * phase.problem.unit_cost
        # RMSProp can swap sides at every step, at a cost that never changes.
        is_restless = is_bumpy or (is_centred and later > earlier / 2)
        if (
            is_restless
            and (is_centred or is_near)
            and (phase.rules.is_noisy or later > earlier / 30)
        ):
            cause = (
                "each batch pulls its own way" if phase.batches else "its steps stay about α long"
            )
            text = (
                f"{cause}, so it jitters around the minimum; {_shortfall(phase, usual)} on average."
            )
            return (
                Behaviour.HOVERING,
                text,
                Fix.MORE_STEPS if recipe.schedule.decays else Fix.SCHEDULE,
            )
    is_late = is_out_of_steps or (remaining is not None and not arrives)
    level = now if remaining is None or remaining.hovers_at is None else remaining.hovers_at
    is_slow = is_late and not (phase.rules.is_noisy and level < MATERIAL * phase.problem.unit_cost)
    if phase.batches is None and is_bumpy:
        text = f"it overshoots and swings back. {outlook}"
        return Behaviour.OSCILLATING, text, _cure(phase) if is_slow else None
    if is_slow:
        rate = phase.rate_at(max(0, step - 1))
        has_shrunk = rate < recipe.lr / 2
        cause = (
            f"the schedule has shrunk α to {brief(rate, 3)}" if has_shrunk else "it gains slowly"
        )
        return Behaviour.CRAWLING, f"{cause}. {outlook}", _cure(phase)
    return Behaviour.DESCENDING, f"the cost falls{' on the whole' * bool(rises)}. {outlook}", None


def _why_diverging(phase: Phase, ending: Ending) -> str:
    recipe, limit = phase.recipe, phase.stable_limit
    result = "the next step overflows." if ending is Ending.OVERFLOW else "each overshoot grows."
    if limit is not None and phase.is_unstable:
        rate, largest = apart(recipe.lr, limit)
        whose = f" for {recipe.method.title}" if recipe.method.steer else ""
        return f"α = {rate} is above the largest stable α{whose}, {largest}, so {result}"
    what = f"batches of {phase.batches.size:,}" if phase.batches else recipe.method.title
    seen = "the cost blew up" if ending else "run ahead, the cost blows up"
    return f"α = {brief(recipe.lr)} is too large for {what}: {seen}."


def _at_minimum(phase: Phase, names: Names) -> str:
    recipe, lowest = phase.recipe, phase.problem.bowl.lowest_cost
    text = f"{names[0]} and {names[1]} match the least-squares line."
    if recipe.hold:
        held, free = names if recipe.hold == "m" else names[::-1]
        text = f"{free} is the best there is with {held} held."
    text += f" {recipe.cost_function.symbol} cannot go below {brief(lowest)}"
    if recipe.stop == "mse" and recipe.tol is not None and recipe.tol <= lowest:
        return f"{text}, so the tolerance {brief(recipe.tol)} is out of reach."
    return f"{text}."


def _rule_fired(phase: Phase) -> str:
    return f"{phase.recipe.bounded} fell below the tolerance {brief(phase.recipe.tol or 0, 10)}"


def _worst_error(phase: Phase, at: Position[float], names: Names) -> str:
    values, exact = (at.slope, at.intercept), phase.problem.exact_line
    for n, is_near in enumerate(phase.rules.near((at.m, at.b), MATERIAL)):
        if not is_near:
            return f"{names[n]} is {brief(values[n], 4)} and should be {brief(exact[n], 4)}"
    return _shortfall(phase, at.excess)


def _shortfall(phase: Phase, excess: float) -> str:
    text = f"{phase.recipe.cost_function.symbol} is {brief(excess, 3)} above its lowest"
    gap = brief(excess / phase.problem.unit_cost, 2)
    return f"{text} (R² is {gap} short)" if phase.data.variance_y else text


def _zig_zags(phase: Phase, at: Position[float]) -> bool:
    curvature, (best_m, best_b) = phase.problem.curvature, phase.problem.minimum
    (m, b), _ = curvature.split(at.m - best_m, at.b - best_b)
    across = at.excess if phase.recipe.hold else phase.problem.bowl.excess(best_m + m, best_b + b)
    return phase.recipe.lr * curvature.steep > 1 and across > OSCILLATING_SHARE * at.excess


def _cure(phase: Phase) -> Fix:
    """A better α if that would finish in time; if not, a rounder bowl, or else more steps."""
    recipe = phase.recipe
    if not phase.is_plain:
        return Fix.STANDARDIZE if phase.problem.curvature.condition_number > 1e5 else Fix.RATE
    better = Phase(0, recipe.but(lr=recommended_plain_rate(phase)), phase.data, phase.problem)
    if better.recipe != recipe and forecast(better).converges_within(recipe.max_iter):
        return Fix.RATE
    if not recipe.standardize:
        return Fix.STANDARDIZE
    return Fix.RATE if phase.is_unstable else Fix.MORE_STEPS


def _outlook(phase: Phase, remaining: Forecast, in_time: bool) -> str:
    if remaining.hovers_at is not None:
        fate = "ends up hovering" if phase.rules.is_noisy else "does not arrive"
        return f"Run ahead, it {fate}: {_shortfall(phase, remaining.hovers_at)}."
    if isinf(remaining.steps):
        return "At this rate it will never arrive."
    steps = counted(int(remaining.steps), "more step")
    if remaining.ending is Ending.STALLED:
        return f"The stopping rule will fire too early, after {steps}."
    return f"It needs about {steps}{'' if in_time else ', past the limit'}."


def _steps_needed(diagnosis: Diagnosis) -> str:
    remaining = diagnosis.remaining
    if diagnosis.steps_needed is not None:
        return f"{diagnosis.steps_needed:,}"
    if remaining is None or remaining.hovers_at is not None:
        return ""
    return "never arrives" if remaining.ending else f"over {brief(HORIZON)}"
