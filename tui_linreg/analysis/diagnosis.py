"""What a run is doing, in plain sentences with its own numbers, and what would help."""

from enum import Enum, auto
from math import isinf, sqrt
from typing import NamedTuple

import numpy as np

from ..engine.leg import Leg
from ..engine.run import Run
from ..engine.step import Position, position_in
from ..engine.stopping import MATERIAL, Ending, Status, trend, trend_steps
from ..formatting import apart, brief, counted
from .forecast import HORIZON, Forecast, forecast
from .trial import recommended_plain_rate

OSCILLATING_SHARE = 0.05  # of the cost above the minimum that the zig-zag must account for
_RECENT = 200  # steps in which to look for the cost going up and down
Names = tuple[str, str]  # of the slope and the intercept


class Verdict(Enum):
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
    verdict: Verdict
    explanation: str
    fix: Fix | None = None
    remaining: Forecast | None = None  # None if it is not known

    @property
    def headline(self) -> str:
        return self.verdict.value.capitalize() + ":"

    @property
    def has_arrived(self) -> bool:
        return self.verdict in (Verdict.AT_MINIMUM, Verdict.WITHIN_TOLERANCE)

    @property
    def steps_needed(self) -> int | None:
        if self.has_arrived:
            return 0
        arrives = self.remaining and self.remaining.ending.status is Status.CONVERGED
        return int(self.remaining.steps) if self.remaining and arrives else None


def plain_outlook(run: Run, step: int, leg: Leg) -> Forecast:
    """While a leg lasts, the forecast from where it began holds, and that one is cached."""
    return forecast(leg, run.line(leg.first)).after(step - leg.first)


def diagnose(
    run: Run, step: int, leg: Leg, names: Names, measured: Forecast | None = None
) -> Diagnosis:
    """Judge the run at `step`, if it goes on under `leg`. `measured` is from running ahead."""
    judge, line = leg.judge, run.line(step)
    at = position_in(leg.problem.bowl, leg.problem.scaling, *line)
    ending = run.ending if step == run.last_step else Ending.NONE
    if ending is Ending.MINIMUM or (ending is Ending.COMPLETED and judge.is_at_minimum(line)):
        return Diagnosis(Verdict.AT_MINIMUM, _at_minimum(leg, names))
    if ending is Ending.TOLERANCE:
        if judge.has_digits(line, MATERIAL):
            return Diagnosis(Verdict.WITHIN_TOLERANCE, f"{_rule_fired(leg)}.")
        text = f"{_rule_fired(leg)}. That is a loose test here: {_worst_error(leg, at, names)}."
        return Diagnosis(Verdict.WITHIN_TOLERANCE, text, Fix.TIGHTEN)
    if ending is Ending.STALLED:
        is_valley = leg.problem.curvature.is_narrow and leg.recipe.stop != "mse"
        untolerant = leg.then(step, leg.recipe.but(tol=None))
        return Diagnosis(
            Verdict.STALLED,
            f"{_rule_fired(leg)}, but {_worst_error(leg, at, names)}.",
            Fix.STANDARDIZE if is_valley else Fix.TIGHTEN,
            forecast(untolerant, line) if leg.is_plain else None,
        )
    remaining = plain_outlook(run, step, leg) if leg.is_plain else measured
    is_doomed = remaining is not None and remaining.ending.status is Status.DIVERGED
    if judge.unstable or is_doomed or ending.status is Status.DIVERGED:
        return Diagnosis(Verdict.DIVERGING, _why_diverging(leg, ending), _cure(leg), remaining)
    if leg.is_plain and remaining:
        verdict, text, fix = _plain_under_way(leg, step, at, remaining)
    else:
        verdict, text, fix = _under_way(run, step, leg, remaining)
    if ending and verdict is not Verdict.HOVERING and matches_in_print(leg, at):
        text = f"it matches the exact line in every digit shown; {_shortfall(leg, at.excess)}."
        verdict, fix = Verdict.NEARLY_THERE, Fix.MORE_STEPS
    is_as_asked = leg.recipe.steps is not None and fix is not Fix.SCHEDULE
    return Diagnosis(verdict, text, None if is_as_asked else fix, remaining)


def matches_in_print(leg: Leg, at: Position[float]) -> bool:
    """Whether it prints as the exact line does. A zero may print as any speck beside it."""
    ours, exact = (
        leg.data.printed(at.slope, at.intercept),
        leg.data.printed(*leg.problem.exact_line),
    )
    is_near = leg.judge.near((at.m, at.b), 1e-5)
    return all(ours[n] == exact[n] or (is_near[n] and abs(float(exact[n])) < 1e-9) for n in (0, 1))


def figures(
    leg: Leg, at: Position[float], diagnosis: Diagnosis, names: Names
) -> list[tuple[str, str]]:
    """The numbers behind the verdict, each with its label. None belongs to another method."""
    curvature, (slope, intercept) = leg.problem.curvature, leg.problem.exact_line
    gaps = brief(abs(at.slope - slope), 3), brief(abs(at.intercept - intercept), 3)
    r_squared, held = leg.data.r_squared(at.mse), leg.recipe.hold
    rows = [
        ("Largest stable α", leg.judge.limit and brief(leg.judge.limit)),
        ("Fastest α", leg.is_plain and brief(curvature.best_rate)),
        ("Condition number", brief(curvature.condition_number)),
        ("Steps still needed", _steps_needed(diagnosis)),
        ("R²", "undefined" if r_squared is None else brief(r_squared)),
        ("RMSE", brief(sqrt(at.mse))),
        (
            f"Best, {names[held == 'b']} held" if held else "Exact line",
            leg.data.equation(slope, intercept),
        ),
        ("Distance from it", f"{names[0]} {gaps[0]}, {names[1]} {gaps[1]}"),
    ]
    return [(label, value) for label, value in rows if isinstance(value, str) and value]


def outcome(run: Run) -> str:
    """How a run ended, in a few words."""
    status = "hit the limit" if run.ending is Ending.LIMIT else run.status.value
    return f"{status} at {run.last_step:,}"


def _plain_under_way(
    leg: Leg, step: int, at: Position[float], remaining: Forecast
) -> tuple[Verdict, str, Fix | None]:
    recipe = leg.recipe
    in_time = remaining.steps <= recipe.max_iter - (step if recipe.steps is None else 0)
    outlook = _outlook(leg, remaining, in_time or recipe.steps is not None)
    fix = None if in_time else _cure(leg)
    if _zig_zags(leg, at):
        cause = (
            f"each step jumps across the valley (α is stable below {brief(leg.judge.limit or 0)})"
        )
        return Verdict.OSCILLATING, f"{cause}. {outlook}", fix
    if not in_time and leg.judge.loses_digits and at.excess < 1e-3 * leg.problem.unit_cost:
        text = f"steps this small are lost in rounding; {_shortfall(leg, at.excess)}."
        if leg.judge.has_digits((at.m, at.b), 1e-6):
            return Verdict.CRAWLING, text, Fix.RATE if recipe.standardize else Fix.STANDARDIZE
    if fix is Fix.STANDARDIZE:
        return Verdict.CRAWLING, f"the valley is long and narrow. {outlook}", fix
    if fix is Fix.RATE:
        return Verdict.CRAWLING, f"α is only {brief(recipe.lr)}. {outlook}", fix
    return Verdict.DESCENDING, f"each step lowers the cost. {outlook}", fix


def _under_way(
    run: Run, step: int, leg: Leg, remaining: Forecast | None
) -> tuple[Verdict, str, Fix | None]:
    """For a method with no formula: judged by the steps that it has taken."""
    recipe, bowl = leg.recipe, leg.problem.bowl
    recent = run.positions(np.arange(max(leg.first, step - _RECENT), step + 1))
    now, rises = float(recent.excess[-1]), int((np.diff(recent.excess) > 0).sum())
    is_bumpy = rises > 0.15 * len(recent.excess)
    is_out_of_steps = step >= recipe.length
    outlook = _outlook(leg, remaining, True) if remaining else f"Here {_shortfall(leg, now)}."
    arrives = remaining is not None and not isinf(remaining.steps)

    can_hover = leg.judge.is_noisy or not recipe.method.stable_below
    if can_hover and not arrives and step - leg.first >= 20:
        spread = run.positions(trend_steps(leg.first, step))
        earlier, later = trend(spread.excess)
        usual = float(np.mean(recent.excess))
        is_centred = bowl.excess(float(recent.m.mean()), float(recent.b.mean())) < usual / 2
        is_near = usual < MATERIAL * leg.problem.unit_cost
        # RMSProp can swap sides at every step, at a cost that never changes.
        is_restless = is_bumpy or (is_centred and later > earlier / 2)
        if is_restless and (is_centred or is_near) and (leg.judge.is_noisy or later > earlier / 30):
            cause = "each batch pulls its own way" if leg.batches else "its steps stay about α long"
            text = (
                f"{cause}, so it jitters around the minimum; {_shortfall(leg, usual)} on average."
            )
            return (
                Verdict.HOVERING,
                text,
                Fix.MORE_STEPS if recipe.schedule.decays else Fix.SCHEDULE,
            )
    is_late = is_out_of_steps or (remaining is not None and not arrives)
    level = now if remaining is None or remaining.hovers_at is None else remaining.hovers_at
    is_slow = is_late and not (leg.judge.is_noisy and level < MATERIAL * leg.problem.unit_cost)
    if leg.batches is None and is_bumpy:
        text = f"it overshoots and swings back. {outlook}"
        return Verdict.OSCILLATING, text, _cure(leg) if is_slow else None
    if is_slow:
        rate = leg.rate_at(max(0, step - 1))
        has_shrunk = rate < recipe.lr / 2
        cause = (
            f"the schedule has shrunk α to {brief(rate, 3)}" if has_shrunk else "it gains slowly"
        )
        return Verdict.CRAWLING, f"{cause}. {outlook}", _cure(leg)
    return Verdict.DESCENDING, f"the cost falls{' on the whole' * bool(rises)}. {outlook}", None


def _why_diverging(leg: Leg, ending: Ending) -> str:
    recipe, limit = leg.recipe, leg.judge.limit
    result = "the next step overflows." if ending is Ending.OVERFLOW else "each overshoot grows."
    if limit is not None and leg.judge.unstable:
        rate, largest = apart(recipe.lr, limit)
        whose = f" for {recipe.method.title}" if recipe.method.steer else ""
        return f"α = {rate} is above the largest stable α{whose}, {largest}, so {result}"
    what = f"batches of {leg.batches.size:,}" if leg.batches else recipe.method.title
    seen = "the cost blew up" if ending else "run ahead, the cost blows up"
    return f"α = {brief(recipe.lr)} is too large for {what}: {seen}."


def _at_minimum(leg: Leg, names: Names) -> str:
    recipe, lowest = leg.recipe, leg.problem.bowl.lowest_cost
    text = f"{names[0]} and {names[1]} match the least-squares line."
    if recipe.hold:
        held, free = names if recipe.hold == "m" else names[::-1]
        text = f"{free} is the best there is with {held} held."
    text += f" {recipe.cost_function.symbol} cannot go below {brief(lowest)}"
    if recipe.stop == "mse" and recipe.tol is not None and recipe.tol <= lowest:
        return f"{text}, so the tolerance {brief(recipe.tol)} is out of reach."
    return f"{text}."


def _rule_fired(leg: Leg) -> str:
    return f"{leg.recipe.bounded} fell below the tolerance {brief(leg.recipe.tol or 0, 10)}"


def _worst_error(leg: Leg, at: Position[float], names: Names) -> str:
    values, exact = (at.slope, at.intercept), leg.problem.exact_line
    for n, is_near in enumerate(leg.judge.near((at.m, at.b), MATERIAL)):
        if not is_near:
            return f"{names[n]} is {brief(values[n], 4)} and should be {brief(exact[n], 4)}"
    return _shortfall(leg, at.excess)


def _shortfall(leg: Leg, excess: float) -> str:
    text = f"{leg.recipe.cost_function.symbol} is {brief(excess, 3)} above its lowest"
    gap = brief(excess / leg.problem.unit_cost, 2)
    return f"{text} (R² is {gap} short)" if leg.data.variance_y else text


def _zig_zags(leg: Leg, at: Position[float]) -> bool:
    curvature, (best_m, best_b) = leg.problem.curvature, leg.problem.minimum
    (m, b), _ = curvature.split(at.m - best_m, at.b - best_b)
    across = at.excess if leg.recipe.hold else leg.problem.bowl.excess(best_m + m, best_b + b)
    return leg.recipe.lr * curvature.steep > 1 and across > OSCILLATING_SHARE * at.excess


def _cure(leg: Leg) -> Fix:
    """A better α if that would finish in time; if not, a rounder bowl, or else more steps."""
    recipe = leg.recipe
    if not leg.is_plain:
        return Fix.STANDARDIZE if leg.problem.curvature.condition_number > 1e5 else Fix.RATE
    better = Leg(0, recipe.but(lr=recommended_plain_rate(leg)), leg.data, leg.problem)
    if better.recipe != recipe and forecast(better).converges_within(recipe.max_iter):
        return Fix.RATE
    if not recipe.standardize:
        return Fix.STANDARDIZE
    return Fix.RATE if leg.judge.unstable else Fix.MORE_STEPS


def _outlook(leg: Leg, remaining: Forecast, in_time: bool) -> str:
    if remaining.hovers_at is not None:
        fate = "ends up hovering" if leg.judge.is_noisy else "does not arrive"
        return f"Run ahead, it {fate}: {_shortfall(leg, remaining.hovers_at)}."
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
