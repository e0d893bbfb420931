"""What a run is doing, in plain sentences with its own numbers."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from math import isnan
from typing import NamedTuple

import numpy as np

from ..engine.endings import Ending, Status
from ..engine.phase import Phase
from ..engine.precision import MATERIAL
from ..engine.run import Run
from ..engine.step import Position, position_in
from ..engine.walk import Pair
from ..formatting import brief
from . import wording
from .forecast import Forecast, forecast
from .rates import recommended_plain_rate
from .trend import Trend, sampled_steps, usual_levels
from .wording import Names

_ZIG_ZAG_SHARE = 0.05  # of the cost above the minimum that the swings must account for
_STEPS_TO_SEE_JITTER = 20
_STEPS_TO_SEE_A_HALT = 3
_MUCH_SMALLER = 10  # times
_AS_GOOD_AS_ZERO = 1e-9


class Behaviour(Enum):
    AT_MINIMUM = "at the minimum"
    WITHIN_TOLERANCE = "within tolerance"
    NEARLY_THERE = "nearly there"
    STARTING = "starting"
    DESCENDING = "descending"
    OSCILLATING = "oscillating"
    CRAWLING = "crawling"
    HOVERING = "hovering"
    SETTLING = "settling"
    WORSE = "worse"
    STALLED = "stalled"
    DIVERGING = "diverging"


class Diagnosis(NamedTuple):
    verdict: Behaviour
    explanation: str
    needs_advice: bool = False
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
        if self.remaining and self.remaining.converges:
            return int(self.remaining.steps)
        return None


def diagnose(
    run: Run, step: int, phase: Phase, names: Names, measured: Forecast | None = None
) -> Diagnosis:
    """Judge the run at `step`, if it goes on under `phase`. `measured` is from running ahead."""
    remaining = plain_outlook(run, step, phase) if phase.is_plain else measured
    case = _Case(run, step, phase, names, remaining)
    diagnosis = _stopped_by_a_rule(case) or _diverging(case) or _under_way(case)
    if phase.is_recorded:  # we cannot try another α on steps that we did not take
        return diagnosis._replace(needs_advice=False)
    return diagnosis


def plain_outlook(run: Run, step: int, phase: Phase) -> Forecast:
    """While a phase lasts, the forecast from where it began holds, and that one is cached."""
    return forecast(phase, run.line(phase.first)).after(step - phase.first)


def matches_in_print(phase: Phase, at: Position[float]) -> bool:
    """Whether the line prints as the exact one does."""
    ours = phase.data.printed(at.slope, at.intercept)
    exact = phase.data.printed(*phase.problem.exact_line)
    are_near = phase.rules.precision.each_is_within(1e-5, (at.m, at.b))
    for our_text, exact_text, is_near in zip(ours, exact, are_near, strict=True):
        # A value beside zero may print as any speck.
        is_zero = abs(float(exact_text)) < _AS_GOOD_AS_ZERO
        if our_text != exact_text and not (is_zero and is_near):
            return False
    return True


@dataclass
class _Case:
    """The step under examination."""

    run: Run
    step: int
    phase: Phase
    names: Names
    remaining: Forecast | None

    @property
    def line(self) -> Pair:
        return self.run.line(self.step)

    @cached_property
    def next_line(self) -> Pair:
        return self.run.step(self.step, self.phase).lands

    @cached_property
    def at(self) -> Position[float]:
        problem = self.phase.problem
        return position_in(problem.bowl, problem.scaling, *self.line)

    @cached_property
    def trend(self) -> Trend:
        return Trend.of(self.run, self.step, self.phase)

    @property
    def ending(self) -> Ending:
        return self.run.ending if self.step == self.run.last_step else Ending.NONE

    @property
    def has_fixed_steps(self) -> bool:
        return self.phase.recipe.steps is not None

    @property
    def will_arrive(self) -> bool:
        return self.remaining is not None and self.remaining.converges

    @property
    def will_fall_short(self) -> bool:
        """Whether the steps have run out, or running ahead shows that it will not converge."""
        return bool(self.ending) or (self.remaining is not None and not self.will_arrive)

    @property
    def outlook(self) -> str:
        """What lies ahead or, if nothing is known of that, how things stand."""
        left_off = self.remaining.unfinished if self.remaining else None
        if self.remaining is None or (left_off and left_off.step <= self.step):
            return f"Here {wording.shortfall(self.phase, self.at.excess)}."
        return wording.outlook(self.phase, self.remaining)

    def excess_at(self, step: int) -> float:
        return self.phase.problem.bowl.excess(*self.run.line(step))

    def has_risen_since(self, step: int) -> bool:
        return bool(self.phase.rules.precision.cost_rises(self.run.line(step), self.line))

    def has_fallen_since(self, step: int) -> bool:
        return bool(self.phase.rules.precision.cost_rises(self.line, self.run.line(step)))

    def rise_since(self, step: int) -> str:
        return wording.rise(self.phase, step, self.excess_at(step), self.at.excess)

    def is_material(self, excess: float) -> bool:
        return excess >= MATERIAL * self.phase.problem.unit_cost

    def found(self, verdict: Behaviour, text: str, needs_advice: bool = False) -> Diagnosis:
        return Diagnosis(verdict, text, needs_advice, self.remaining)


def _stopped_by_a_rule(case: _Case) -> Diagnosis | None:
    phase = case.phase
    precision = phase.rules.precision
    line = case.line
    if case.ending is Ending.MINIMUM or _got_there_anyway(case):
        return Diagnosis(Behaviour.AT_MINIMUM, wording.at_minimum(phase, case.names))
    if case.ending not in (Ending.TOLERANCE, Ending.STALLED):
        return None

    rule = wording.rule_fired(phase)
    error = wording.worst_error(phase, case.at, case.names)
    if case.ending is Ending.STALLED:
        untolerant = phase.then(case.step, phase.recipe.but(tol=None))
        remaining = forecast(untolerant, line) if phase.is_plain else None
        return Diagnosis(Behaviour.STALLED, f"{rule}, but {error}.", True, remaining)
    if precision.is_within(MATERIAL, line):
        return Diagnosis(Behaviour.WITHIN_TOLERANCE, f"{rule}.")
    text = f"{rule}. That is a loose test here: {error}."
    return Diagnosis(Behaviour.WITHIN_TOLERANCE, text, needs_advice=True)


def _got_there_anyway(case: _Case) -> bool:
    """With a fixed number of steps, no rule stops a run at the minimum."""
    phase = case.phase
    # Any other method may be only passing through, unless its steps are over.
    will_stay = phase.is_plain and case.has_fixed_steps and not phase.is_unstable
    if will_stay or case.ending is Ending.COMPLETED:
        return phase.rules.precision.is_at_minimum(case.line)
    return False


def _diverging(case: _Case) -> Diagnosis | None:
    has_diverged = case.ending.status is Status.DIVERGED
    will_diverge = case.remaining is not None and case.remaining.ending.status is Status.DIVERGED
    if not (has_diverged or will_diverge or case.phase.is_unstable):
        return None
    breaks_off = case.phase.is_recorded and case.ending is Ending.OVERFLOW
    if breaks_off and any(isnan(value) for value in case.next_line):
        return case.found(Behaviour.DIVERGING, "the next line in the recording is not a number.")
    text = wording.why_diverging(case.phase, case.ending)
    return case.found(Behaviour.DIVERGING, text, needs_advice=True)


def _under_way(case: _Case) -> Diagnosis:
    """What the numbers show comes first. Only then may a formula speak."""
    if case.phase.is_plain:
        diagnosis = _against_the_formula(case) or _nearly_there(case) or _by_formula(case)
    elif in_trouble := _hovering(case) or _worse(case):
        return in_trouble
    else:
        diagnosis = _nearly_there(case) or _by_its_steps(case)
    if case.has_fixed_steps:  # it is doing as it was asked, however far that gets it
        return diagnosis._replace(needs_advice=False)
    return diagnosis


def _hovering(case: _Case) -> Diagnosis | None:
    phase = case.phase
    can_hover = phase.rules.method.can_hover or phase.is_recorded
    if not can_hover or case.will_arrive or case.step - phase.first < _STEPS_TO_SEE_JITTER:
        return None
    trend = case.trend
    # Swings across a narrow valley cancel too, however far along it the minimum is.
    is_around = trend.circles_the_minimum and not case.is_material(trend.at_centre)
    is_near = is_around or not case.is_material(trend.average)
    is_thrown_about = phase.batches is not None and trend.circles_the_minimum
    if not ((is_near or is_thrown_about) and _jitters(case)):
        return None

    if settling := _settling(case):
        return settling

    lately = f"over the last {trend.updates:,} steps, {wording.shortfall(phase, trend.average)}"
    if not is_near:
        text = f"each batch pulls its own way, so the cost swings up and down; {lately} on average."
        return case.found(Behaviour.OSCILLATING, text, needs_advice=True)
    where = "around" if is_around else "near"
    text = f"it jitters {where} the minimum; {lately} on average."
    if phase.batches:
        text = f"each batch pulls its own way, so {text}"
    elif _steps_stay_long(case):
        text = f"its steps stay about α long, so {text}"
    return case.found(Behaviour.HOVERING, text, needs_advice=True)


def _settling(case: _Case) -> Diagnosis | None:
    """A schedule has shrunk α, and the latest steps show that the jitter has shrunk with it."""
    phase = case.phase
    rate = case.run.step(case.step, phase).rate
    if phase.is_recorded or rate is None or rate > phase.recipe.lr / _MUCH_SMALLER:
        return None
    samples = case.run.positions(sampled_steps(phase.first, case.step))
    earlier, _ = usual_levels(samples.excess)
    latest = case.run.positions(np.arange(case.step - _STEPS_TO_SEE_JITTER, case.step + 1))
    if latest.excess.max() > earlier / _MUCH_SMALLER:
        return None
    text = f"α has shrunk, and the jitter with it; {wording.shortfall(phase, case.at.excess)}."
    return case.found(Behaviour.SETTLING, text, needs_advice=case.is_material(case.at.excess))


def _jitters(case: _Case) -> bool:
    """Whether it keeps moving, in swings that neither die down nor grow."""
    trend = case.trend
    if trend.zig_zags and trend.is_level:  # as RMSProp can, at a cost that never changes
        return True
    samples = case.run.positions(sampled_steps(case.phase.first, case.step))
    earlier, later = usual_levels(samples.excess)
    is_dying_down = later <= earlier / 2 and not case.phase.rules.method.is_noisy
    is_growing = later > 10 * earlier and case.is_material(later)
    return trend.is_bumpy and not is_dying_down and not is_growing


def _steps_stay_long(case: _Case) -> bool:
    """Dividing by the gradient's usual size can keep a step long, even beside the minimum."""
    rate = case.phase.rate_at(case.step - 1)
    if rate is None or not case.phase.recipe.method.is_adaptive:
        return False
    return rate / 3 < case.trend.step_length < 3 * rate


def _worse(case: _Case) -> Diagnosis | None:
    first = case.phase.first
    if not (case.has_risen_since(first) and case.is_material(case.at.excess)):
        return None
    text = f"{case.rise_since(first)}."
    if case.remaining:
        text += f" {case.outlook}"
    return case.found(Behaviour.WORSE, text, case.will_fall_short)


def _against_the_formula(case: _Case) -> Diagnosis | None:
    """At a stable α, plain descent never raises the cost. If this does, no formula describes it."""
    first = case.phase.first
    for step in (first, max(first, case.step - 1)):
        if case.has_risen_since(step):
            return Diagnosis(Behaviour.WORSE, f"{case.rise_since(step)}.")
    if case.phase.rules.precision.cost_rises(case.line, case.next_line):
        return Diagnosis(Behaviour.WORSE, "the next step raises the cost.")
    return None


def _nearly_there(case: _Case) -> Diagnosis | None:
    if not (case.ending and matches_in_print(case.phase, case.at)):
        return None
    shortfall = wording.shortfall(case.phase, case.at.excess)
    text = f"it matches the exact line in every digit shown; {shortfall}."
    return case.found(Behaviour.NEARLY_THERE, text, needs_advice=True)


def _by_formula(case: _Case) -> Diagnosis:
    """Plain descent at a stable α."""
    assert case.remaining is not None
    phase = case.phase
    assert phase.stable_limit is not None
    limit = phase.recipe.max_iter
    steps_allowed = limit if case.has_fixed_steps else limit - case.step
    is_late = case.remaining.steps > steps_allowed or case.ending is Ending.LIMIT
    outlook = wording.outlook(phase, case.remaining, case.has_fixed_steps or not is_late)
    shortfall = wording.shortfall(phase, case.at.excess)

    # The formula knows nothing of rounding, so where a run stands still its forecast is dropped.
    stands_still = _stands_still(case)
    if stands_still and phase.rules.precision.loses_digits:
        text = f"steps this small are lost in rounding; {shortfall}."
        return Diagnosis(Behaviour.CRAWLING, text, is_late)
    if _zig_zags(phase, case.at):
        stable = brief(phase.stable_limit)
        text = f"each step jumps across the valley (α is stable below {stable}). {outlook}"
        return case.found(Behaviour.OSCILLATING, text, is_late)
    if is_late and (cause := _why_slow(phase)):
        return case.found(Behaviour.CRAWLING, f"{cause}. {outlook}", is_late)
    if stands_still:
        return Diagnosis(Behaviour.CRAWLING, f"the cost is not falling; {shortfall}.", is_late)
    return case.found(Behaviour.DESCENDING, f"each step lowers the cost. {outlook}", is_late)


def _stands_still(case: _Case) -> bool:
    """Near the minimum, rounding can hide the gain of one step, so the latest ones count too."""
    next_falls = case.phase.problem.bowl.excess(*case.next_line) < case.at.excess
    return not (next_falls or case.trend.now < case.trend.then)


def _zig_zags(phase: Phase, at: Position[float]) -> bool:
    problem = phase.problem
    if phase.recipe.lr * problem.curvature.steep <= 1:  # no step gets as far as the valley floor
        return False
    if phase.recipe.hold:  # there is only one direction
        return at.excess > 0
    best_m, best_b = problem.minimum
    (m_across, b_across), _ = problem.curvature.split(at.m - best_m, at.b - best_b)
    return problem.bowl.excess(best_m + m_across, best_b + b_across) > _ZIG_ZAG_SHARE * at.excess


def _why_slow(phase: Phase) -> str:
    """Empty if nothing is slow, and it is the step limit that is low."""
    rate = phase.recipe.lr
    recommended = recommended_plain_rate(phase)
    at_its_best = phase.then(phase.first, phase.recipe.but(lr=recommended))
    would_finish = forecast(at_its_best).converges_within(phase.recipe.max_iter)
    if rate < recommended and would_finish:
        return f"α is only {brief(rate)}"
    if phase.problem.curvature.is_narrow:
        return "the valley is long and narrow"
    return f"α is only {brief(rate)}" if rate < recommended / 2 else ""


def _by_its_steps(case: _Case) -> Diagnosis:
    """A method with no formula, or someone else's run."""
    verdict, seen = _what_the_steps_show(case)
    return case.found(verdict, f"{seen}. {case.outlook}", needs_advice=_is_too_slow(case))


def _what_the_steps_show(case: _Case) -> tuple[Behaviour, str]:
    phase = case.phase
    if case.step == phase.first:
        return Behaviour.STARTING, "no step yet to judge by"

    trend = case.trend
    if _has_halted(case):
        return Behaviour.CRAWLING, _shrunk_rate(case) or "it has stopped moving"
    # An optimizer's swings may be so slow that the latest steps hold only one turn.
    swings = trend.is_bumpy and (trend.turns > 1 or phase.recipe.method.steer is not None)
    if swings and phase.batches is None:  # batches are bumpy even when all is well
        return Behaviour.OSCILLATING, "the cost swings up and down"
    if not trend.is_bumpy and case.has_risen_since(trend.since):
        return Behaviour.WORSE, case.rise_since(trend.since)
    if phase.batches is None and case.has_risen_since(case.step - 1):
        return Behaviour.WORSE, case.rise_since(case.step - 1)
    if trend.zig_zags:
        return Behaviour.OSCILLATING, "it jumps from side to side of the valley"
    if not trend.is_bumpy and not case.has_fallen_since(trend.since):
        return Behaviour.CRAWLING, _shrunk_rate(case) or "the cost is not falling"
    if not case.has_fallen_since(phase.first):
        return Behaviour.CRAWLING, f"the cost is no lower than at {wording.when(phase.first)}"
    if _is_too_slow(case):
        return Behaviour.CRAWLING, _slowed_by(case)
    if trend.rises:
        return Behaviour.DESCENDING, "the cost falls on the whole"
    return Behaviour.DESCENDING, "the cost falls"


def _has_halted(case: _Case) -> bool:
    first = case.step - _STEPS_TO_SEE_A_HALT
    if first < case.phase.first:
        return False
    return all(case.run.line(step) == case.line for step in range(first, case.step))


def _is_too_slow(case: _Case) -> bool:
    """Batches of noisy data never converge, so they are slow only if they do not get near."""
    if case.has_fixed_steps or not case.will_fall_short:
        return False
    if not case.phase.rules.method.is_noisy:
        return True
    if case.remaining and case.remaining.unfinished:
        return case.is_material(case.remaining.unfinished.usual_excess)
    return case.is_material(case.at.excess)


def _shrunk_rate(case: _Case) -> str:
    """Empty unless a schedule has taken much of α away."""
    recipe = case.phase.recipe
    rate = case.phase.rate_at(case.step - 1)
    if recipe.schedule.decays and rate is not None and rate < recipe.lr / 2:
        return f"the schedule has shrunk α to {brief(rate, 3)}"
    return ""


def _slowed_by(case: _Case) -> str:
    if cause := _shrunk_rate(case):
        return cause
    if case.remaining and case.remaining.ending is Ending.STALLED:
        return "it gains too slowly for the stopping rule"
    return "it gains too slowly for the step limit"
