"""What can still be said of a log that nothing explains, from its numbers and the data alone."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..engine.dataset import Dataset
from ..engine.phase import Phase
from ..engine.recipe import Recipe
from ..formatting import brief, counted
from ..judging.answers import in_the_datas_units
from ..judging.finding import UNKNOWN
from ..judging.printout import Number
from ..judging.replaying.sightings import Sightings
from ..judging.replaying.versions import Version, right_versions
from ..session.plan import Plan
from .beside import side_by_side, stated_alpha
from .checked import Checked
from .log import Log

TRY_RUN = "If it is Python, --run can settle it."  # where there is room for no more


def with_clues(checked: Checked, data: Dataset, plan: Plan, log: Log) -> Checked:
    """For `unknown`: what the data tells, their numbers beside ours, and what would settle it."""
    judgement = checked.judgement
    seen = checked.seen
    message = judgement.message
    details = list(judgement.details)
    if judgement.parts["steps"] == UNKNOWN:
        clue = _of_overflow(data, plan, seen, log) or (seen and _of_its_last_line(data, plan, seen))
        if clue and judgement.evidence is None and not details:
            message = clue
        elif clue:
            message += f" {clue[0].upper()}{clue[1:]}"
    if not any(line.startswith(" ") for line in details):  # an indented line has such numbers
        details += side_by_side(checked, data, plan)
    if log.error:
        if seen:
            details.insert(0, f"Before that: {message}")
        message = f"the program stopped with a traceback: {log.error}"
    details.append(f"To settle it: {_what_would_settle(seen, plan, log)}")
    judgement = replace(judgement, message=message, details=details)
    if judgement.slope is None and seen and (line := next(_last_lines(seen), None)):
        slope, intercept = line  # as it was printed, since we could not follow the run
        judgement = replace(judgement, slope=slope.value, intercept=intercept.value)
    return checked._replace(judgement=judgement)


def _what_would_settle(seen: Sightings | None, plan: Plan, log: Log) -> str:
    if log.error:
        return "mend that error, and check it again."
    run_it = "use --run on a Python script or notebook, as it sees all that a log leaves out."
    if seen and len(seen.parameters) == 2 and len(seen.lead.counts) >= 4:
        is_every_step = (np.diff(seen.lead.counts[:4]) == 1).all() and seen.is_numbered
        has_digits = (seen.lead.slack[:4] < 1e-6 * np.abs(seen.lead.values[:4])).any()
        if is_every_step and has_digits:
            return f"{run_it} In another language, work step 1 by hand beside ours."
    m, b = plan.display.names
    advice = f"In another language, print the step, {m} and {b} with every digit after each step."
    missing = [f"--{name}" for name in ("lr", "steps") if name not in plan.given]
    if missing and seen and (seen.is_one_row or "lr" not in plan.given):
        advice += f" Giving {' and '.join(missing)} may be enough."
    return f"{run_it} {advice}"


def _of_overflow(data: Dataset, plan: Plan, seen: Sightings | None, log: Log) -> str:
    values = [number.value for line in log.lines[-50:] for number in line.numbers[:20]]
    if np.isfinite(values).all():
        return ""
    if data.skipped_rows and np.isnan(values).any():
        where = data.skipped.partition(" skipped")[2]
        return (
            f"it prints NaN, and the data has {counted(data.skipped_rows, 'row')} with a blank or "
            f"unreadable cell{where}. We skip those; one NaN in a sum spoils every step."
        )
    if plan.given.get("optimizer", "gd") != "gd":
        return ""
    points = next(right_versions(data, plan)).data
    cost = plan.given.get("cost", "mse")
    limit = Phase.opening(points, Recipe(cost=cost)).stable_limit or 0.0
    alpha = stated_alpha(plan, seen)
    stated = f"the largest stable α for these points is {brief(limit)}"
    if "cost" not in plan.given:
        stated += f", or {brief(2 * limit)} with a 1/n gradient"
    symptom = "it overflows" if np.isinf(values).any() else "it turns to NaN"
    if alpha is None:
        return f"{symptom}, which many programs do, right or wrong. Look at its α: {stated}."
    if alpha > (limit if "cost" in plan.given else 2 * limit):
        return f"{symptom}, as even right code must at α = {brief(alpha)}: {stated}."
    # One point with a large x pulls harder than the average of them all.
    if "batch_size" in plan.given:
        limit = min(limit, 1 / (max(map(abs, points.x_range)) ** 2 + 1))
    if alpha > limit:
        return f"{symptom}, and α = {brief(alpha)} may be the cause: {stated}."
    return (
        f"{symptom}, but α = {brief(alpha)} is stable: {stated}. So suspect the code, and "
        "first the gradient's sign and its division by n."
    )


def _of_its_last_line(data: Dataset, plan: Plan, seen: Sightings) -> str:
    if not seen.parameters and seen.lead.never_changes and not seen.answers:
        return (
            "its cost never changes. Either it has already arrived, or the updates are lost, or "
            "the cost is not worked out from the new line."
        )
    for slope, intercept in _last_lines(seen):
        for version in right_versions(data, plan):
            m, b = version.data.bowl.minimum
            noise = 1e-6 * version.data.spread_y
            is_best = slope.is_near(m, 1e-6 * abs(m)) and intercept.is_near(b, noise)
            if is_best and slope.digits >= 2:
                return _of_the_best_line(version, plan)
        if _is_flat_at_the_mean(data, slope.value, intercept.value):
            return (
                f"its line is flat at the mean of y, {brief(data.bowl.mean_y)}. That happens when "
                "each y is paired with every x, as an (n, 1) column minus an (n,) row does."
            )
    return ""


def _is_flat_at_the_mean(data: Dataset, m: float, b: float) -> bool:
    """Where the best line is far from flat."""
    bowl = data.bowl
    spread_x = np.sqrt(bowl.variance_x)
    little = 0.02 * data.spread_y
    is_flat = abs(m) * spread_x < little
    is_at_the_mean = abs(m * bowl.mean_x + b - bowl.mean_y) < little
    return bool(is_flat and is_at_the_mean and abs(bowl.minimum[0]) * spread_x > 10 * little)


def _of_the_best_line(version: Version, plan: Plan) -> str:
    proves_nothing = "But a formula or a library gives that too, so it proves no descent."
    if not version.units:
        return f"its line is the best one. {proves_nothing}"
    names = dict(zip("mb", plan.display.names, strict=True))
    unscaled = in_the_datas_units(version.units, version.data.bowl.minimum, names)
    return f"its line is the best one for {version.words}. {proves_nothing} {unscaled}"


def _last_lines(seen: Sightings) -> Iterator[tuple[Number, Number]]:
    """Each way to read its own, the likeliest first. A later answer may be a library's."""
    if seen.slopes and seen.intercepts and (seen.is_one_row or not seen.answers):
        yield seen.slopes.last, seen.intercepts.last
    for answer in seen.answers[:1]:
        slope, intercept = answer[:2]
        if slope and intercept:
            yield slope, intercept
            if not answer.has_an_order:
                yield intercept, slope
