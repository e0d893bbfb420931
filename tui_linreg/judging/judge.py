"""From the three parts to one verdict."""

from dataclasses import replace

import numpy as np

from ..engine.phase import Phase
from ..engine.recipe import COSTS, Recipe
from ..formatting import brief
from . import faults
from .answers import in_the_datas_units, judge_answers
from .costs import judge_costs
from .evidence import FLOAT32, Evidence
from .finding import RIGHT, UNKNOWN, WRONG, Finding
from .progress import has_blown_up, has_converged, why_not_there
from .rules import GRADIENTS, TEXTBOOK
from .steps import Steps, accused, judge_steps
from .verdict import Judgement
from .wrong_steps import Accusation, reproducing_faults

LOOK_ALIKE = "On these points, some faults would give the very same steps"


def judge(evidence: Evidence, steps: Steps | None = None) -> Judgement:
    """`steps` is what `judge_steps` found, if it has been asked already."""
    steps = steps or judge_steps(evidence)
    evidence = replace(evidence, precision=steps.precision or evidence.precision)
    with np.errstate(all="ignore"):
        costs, kinds = judge_costs(evidence, steps.batching)
        steps = _summed_beside_a_mean(evidence, steps, kinds) or _as_asked(evidence, steps)
        parts = {"steps": steps.finding, "cost": costs, "answer": judge_answers(evidence)}
        return _verdict(evidence, steps, parts)


def _verdict(evidence: Evidence, steps: Steps, parts: dict[str, Finding]) -> Judgement:
    if steps.finding.outcome != RIGHT:  # the same slip is often in the cost too, and explains it
        deciding = steps.finding
    else:
        outcomes = [WRONG, UNKNOWN, RIGHT]
        judged = [finding for finding in parts.values() if finding.outcome in outcomes]
        deciding = min(judged, key=lambda finding: outcomes.index(finding.outcome))

    reference = _reference(evidence, steps)
    message = deciding.words
    details = list(deciding.details)
    alike = []
    if steps.finding.outcome == RIGHT:
        trouble = why_not_there(evidence, reference if is_reproducible(steps) else None)
        if deciding.outcome == RIGHT:
            message = "the code is right."
            if evidence.is_whole and not trouble:
                message += " It converged, to within 1%."
        elif deciding.outcome == UNKNOWN:
            message = f"the steps are right, but {message}"
        details += [trouble] if trouble else []
        alike = _faults_that_look_alike(evidence, steps)
    if alike:
        details.append(f"{LOOK_ALIKE}: {', '.join(alike)}. Other points would rule them out.")

    slope, intercept = evidence.rows.line(-1)
    if evidence.units:
        slope, intercept = evidence.units.unscaled(slope, intercept)
        if np.isfinite(slope + intercept):
            details.append(
                in_the_datas_units(evidence.units, evidence.rows.line(-1), evidence.names)
            )

    return Judgement(
        verdict=deciding.outcome,
        message=message,
        parts={name: finding.outcome for name, finding in parts.items()},
        faults=list(deciding.faults),
        first_wrong_step=deciding.step,
        convention=_convention(evidence, steps),
        explained=sum(finding.explained for finding in parts.values()),
        numbers=sum(finding.numbers for finding in parts.values()),
        cannot_rule_out=alike,
        slope=slope,
        intercept=intercept,
        converged=has_converged(evidence) if evidence.is_whole else None,
        details=details,
        evidence=evidence,
        reference=reference,
        rates=_rates(steps),
        wrong_parameters=steps.wrong_parameters,
    )


def _summed_beside_a_mean(evidence: Evidence, steps: Steps, kinds: list[str]) -> Steps | None:
    """A summed gradient is right, unless the cost shows that a mean was meant, and it matters."""
    rate = steps.rate
    if not (steps.fit and rate and rate.is_theirs and COSTS[rate.cost].is_summed):
        return None
    shows_only_means = kinds and all(kind in ("mse", "half-mse", "rmse") for kind in kinds)
    if steps.batching or not shows_only_means or not has_blown_up(evidence):
        return None
    meant = rate._replace(cost="mse" if rate.cost == "sse" else "half-mse")
    if Phase.opening(evidence.data, Recipe(lr=meant.alpha, cost=meant.cost)).is_unstable:
        return None
    return accused(evidence, [Accusation(faults.SUMMED_GRADIENT, meant)])


def _as_asked(evidence: Evidence, steps: Steps) -> Steps:
    """Right steps must also be the run that the options describe."""
    given = evidence.plan.given
    rows = evidence.rows
    if steps.fit is None:
        return steps
    steering = steps.fit.rule.steering
    optimizer = steering.settings.get("optimizer") if steering else None
    if steps.fit.rule is TEXTBOOK:
        optimizer = "gd"
    if given.get("optimizer", optimizer) != optimizer:
        method = steps.fit.rule.words or "plain descent"
        words = f"its steps are right for {method}, but not for {given['optimizer']}."
        return steps._replace(finding=Finding(UNKNOWN, words), fit=None)
    if "start" in given and rows.steps[0] == 0:
        allowed = rows.slack[0] + FLOAT32 * np.abs(rows.lines[0])
        if (np.abs(rows.lines[0] - given["start"]) > allowed).any():
            words = f"its steps are right, but it starts from {_start(evidence)}."
            return steps._replace(finding=Finding(UNKNOWN, words), fit=None)
    made = int(rows.steps[-1])
    wanted = given.get("steps")
    epochs = made / steps.batching.per_epoch if steps.batching else made
    if wanted is None or not evidence.is_whole or wanted in (made, epochs):
        return steps
    if made < wanted and has_converged(evidence):  # stopping early at the minimum is right
        return steps
    words = faults.STEP_COUNT.cause.format(made=made, wanted=wanted)
    finding = steps.finding._replace(
        outcome=WRONG, words=f"{words}.", faults=(faults.STEP_COUNT.name,)
    )
    return steps._replace(finding=finding)


def _faults_that_look_alike(evidence: Evidence, steps: Steps) -> list[str]:
    if steps.alike is not None:
        return steps.alike
    if evidence.hold or steps.fit is None or steps.fit.rule is not TEXTBOOK or steps.batching:
        return []
    fits = reproducing_faults(replace(evidence, batchings=()), digits=0)
    # A gradient that is all rounding, times a vast rate, would pass for any steps.
    fastest = 4 * evidence.data.count * steps.fit.high
    fits = [fit for fit in fits if 0 < fit.high < fastest]
    return list(dict.fromkeys(fit.rule.fault.name for fit in fits if fit.rule.fault))


def is_reproducible(steps: Steps) -> bool:
    """Whether our engine can make the very same steps."""
    fit = steps.fit
    if fit is None or fit.batching or fit.rates is not None:
        return False
    if fit.rule.steering:
        return bool(fit.rule.steering.settings)
    return fit.rule is TEXTBOOK or bool(fit.rule.probe)


def _reference(evidence: Evidence, steps: Steps) -> Recipe | None:
    """Our run from the same start, at the α that it had or should have had."""
    rate = steps.rate
    if rate is None or not 0 < rate.alpha < np.inf:
        return None
    rows = evidence.rows
    recipe = Recipe(
        lr=rate.alpha,
        cost=rate.cost,
        start=rows.line(0),
        hold=evidence.hold,
        steps=int(rows.steps[-1] - rows.steps[0]),
    )
    if steps.batching:
        recipe = recipe.but(batch_size=rate.points, shuffle=False)
    if steps.fit and steps.fit.rule.steering:
        recipe = recipe.but(**steps.fit.rule.steering.settings)
    if steps.fit and is_reproducible(steps) and not steps.fit.allows(rate.product):
        recipe = recipe.but(lr=steps.fit.rate, cost="mse")  # its α has a factor that ours lacks
    return recipe


def _rates(steps: Steps) -> object:
    if steps.rate is None or not (steps.fit or steps.rate.is_theirs):
        return None
    if steps.fit and steps.fit.rates is not None:
        return steps.fit.rates * steps.rate.alpha / steps.fit.rate
    return steps.rate.alpha


def _start(evidence: Evidence) -> str:
    return ", ".join(brief(value) for value in evidence.rows.line(0))


def _convention(evidence: Evidence, steps: Steps) -> str | None:
    rate = steps.rate
    if rate is None or steps.finding.outcome == UNKNOWN:
        return None
    parts = [f"{GRADIENTS[rate.cost]} at α = {brief(rate.alpha)}"]
    if steps.fit and steps.fit.rates is not None:
        parts[0] += " at first, which then changes"
    if evidence.rows.steps[0] == 0:
        parts.append(f"from {_start(evidence)}")
    if steps.fit and steps.fit.rule.words:
        parts.append(steps.fit.rule.words)
    if steps.batching and not parts[-1].startswith(steps.batching.words):
        parts.append(steps.batching.words)
    if evidence.hold:
        name = evidence.names[evidence.hold]
        has_none = evidence.hold == "b" and evidence.rows.line(0)[1] == 0
        parts.append("no intercept" if has_none else f"{name} held")
    return ", ".join(parts)
