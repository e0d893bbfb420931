"""What can still be said of a log that nothing explains, from its numbers and the data alone."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..descent import Floats
from ..engine.curvature import Curvature
from ..engine.dataset import Dataset, Indices
from ..engine.phase import Phase
from ..engine.recipe import COSTS, Recipe
from ..formatting import brief, counted
from ..judging.answers import unscaling_formula
from ..judging.finding import UNKNOWN
from ..judging.printout import Number
from ..judging.replaying.paths import LinearPaths, matrices_of
from ..judging.replaying.screening import numberings_of
from ..judging.replaying.sightings import Numbering, Sightings, Start
from ..judging.replaying.versions import Version, right_versions
from ..judging.rules import TEXTBOOK
from ..judging.verdict import Judgement
from ..session.plan import Plan
from .checked import Checked
from .log import Log

_ROWS_SHOWN = 3
_USUAL_LENGTH = 1000


def unexplained(data: Dataset, plan: Plan, readings: list[Sightings]) -> Checked:
    """Our run is the one that the options describe."""
    if not readings:
        message = "we found no slope, intercept or cost in it."
        return Checked(Judgement(UNKNOWN, message))
    version = next(right_versions(data, plan))
    seen = min(readings[:4], key=lambda one: _distance(one, version, plan))
    start = Start(plan.given.get("start", seen.starts[-1].line if seen.starts else (0.0, 0.0)))
    numbering = _likely_numbering(seen, start, plan)
    alpha = plan.given.get("lr") or (seen.alphas[0] if seen.alphas else _safe_alpha(version.data))
    last = max(int(numbering.steps(seen.lead)[-1]), plan.given.get("steps", 1))
    reference = Recipe(lr=alpha, cost=plan.given.get("cost", "mse"), start=start.line, steps=last)
    message = (
        "no descent on these points prints its numbers, nor does any fault that we know. It may "
        "use other points, a random start, shuffled batches or a changing α."
    )
    return Checked(Judgement(UNKNOWN, message, reference=reference), seen, version, numbering)


def with_clues(checked: Checked, data: Dataset, plan: Plan, log: Log) -> Checked:
    """For `unknown`: what the data tells, their numbers beside ours, and what would settle it."""
    judgement = checked.judgement
    seen = checked.seen
    details = list(judgement.details)
    message = judgement.message
    if judgement.parts["steps"] == UNKNOWN:
        clue = _of_overflow(data, plan, seen, log) or (seen and _of_its_last_line(data, plan, seen))
        if clue and judgement.evidence is None and not details:
            message = clue
        elif clue:
            details.insert(0, clue[0].upper() + clue[1:])
        if seen and not any(line.startswith(" ") for line in details):
            details += _side_by_side(checked, plan)
    if log.error:
        details.insert(0, f"Before that: {message}")
        message = f"the program stopped with a traceback: {log.error}"
        details = details if seen else details[1:]
    details.append(f"To settle it: {_what_would_settle(seen, plan)}")
    return checked._replace(judgement=replace(judgement, message=message, details=details))


def _what_would_settle(seen: Sightings | None, plan: Plan) -> str:
    run_it = "--run watches a Python script or notebook itself, and sees all that a log leaves out."
    if seen and len(seen.parameters) == 2 and len(seen.lead.counts) >= 4:
        is_every_step = (np.diff(seen.lead.counts[:4]) == 1).all() and seen.is_numbered
        has_digits = (seen.lead.slack[:4] < 1e-6 * np.abs(seen.lead.values[:4])).any()
        if is_every_step and has_digits:
            return f"{run_it} In another language, work step 1 by hand beside ours."
    m, b = plan.display.names
    advice = f"In another language, print the step, {m} and {b} with every digit after each step."
    if "lr" not in plan.given:
        advice += " Giving --lr may be enough."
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
    alpha = plan.given.get("lr") or (seen.alphas[0] if seen and seen.alphas else None)
    stated = f"the largest stable α for these points is {brief(limit)}"
    if "cost" not in plan.given:
        stated += f", or {brief(2 * limit)} with a 1/n gradient"
    if alpha is None:
        return f"it overflows, which many programs do, right or wrong. Look at its α: {stated}."
    if alpha > (limit if "cost" in plan.given else 2 * limit):
        return f"it overflows, as even right code must at α = {brief(alpha)}: {stated}."
    # One point with a large x pulls harder than the average of them all.
    if "batch_size" in plan.given:
        limit = min(limit, 1 / (max(map(abs, points.x_range)) ** 2 + 1))
    if alpha > limit:
        return f"it overflows, and α = {brief(alpha)} may be the cause: {stated}."
    return (
        f"it overflows, but α = {brief(alpha)} is stable: {stated}. So suspect the code, and "
        "first the gradient's sign and its division by n."
    )


def _of_its_last_line(data: Dataset, plan: Plan, seen: Sightings) -> str:
    for slope, intercept in _last_lines(seen):
        for version in right_versions(data, plan):
            m, b = version.data.bowl.minimum
            noise = 1e-6 * version.data.spread_y
            is_best = slope.is_near(m, 1e-6 * abs(m)) and intercept.is_near(b, noise)
            if is_best and slope.digits >= 2:
                return _of_the_best_line(version, plan)
        tilt = abs(slope.value) * np.sqrt(data.bowl.variance_x)
        height = slope.value * data.bowl.mean_x + intercept.value - data.bowl.mean_y
        if (
            max(tilt, abs(height))
            < 0.02 * data.spread_y
            < abs(data.bowl.covariance) / np.sqrt(data.bowl.variance_x) / 10
        ):
            return (
                f"its line is flat at the mean of y, {brief(data.bowl.mean_y)}. That happens when "
                "each y is paired with every x, as an (n, 1) column minus an (n,) row does."
            )
    return ""


def _of_the_best_line(version: Version, plan: Plan) -> str:
    words = "its line is the best one"
    if version.units:
        slope, intercept = version.units.unscaled(*version.data.bowl.minimum)
        formula = unscaling_formula(version.units, dict(zip("mb", plan.display.names, strict=True)))
        words += (
            f" for {version.words}. In the data's own units it has slope {brief(slope)} and "
            f"intercept {brief(intercept)}, from {formula}"
        )
    return f"{words}. But a formula or a library gives that too, so it proves no descent."


def _last_lines(seen: Sightings) -> Iterator[tuple[Number, Number]]:
    """Its own come first, as a later one may be a library's."""
    for answer in seen.answers[:1]:
        slope, intercept = answer[:2]
        if slope and intercept:
            yield slope, intercept
            if not answer.has_an_order:
                yield intercept, slope
    if seen.slopes and seen.intercepts and not seen.answers:
        m, b = (Number(one.values[-1], one.slack[-1]) for one in (seen.slopes, seen.intercepts))
        yield m, b


def _side_by_side(checked: Checked, plan: Plan) -> list[str]:
    seen, version, reference = checked.seen, checked.version, checked.judgement.reference
    if not (seen and version and reference):
        return []
    steps = checked.numbering.steps(seen.lead)[:_ROWS_SHOWN]
    lines = _our_lines(version.data, reference, np.maximum(steps - checked.first_step, 0))
    m, b = checked.printed_in.unscaled(*lines.T)
    names = plan.display.names
    columns = [(names[place], one.values, (m, b)[place]) for place, one in seen.parameters.items()]
    for costs in seen.costs[:1]:
        if costs.is_shown and np.array_equal(costs.counts, seen.lead.counts):
            weight = reference.cost_function.weight(version.data.count)
            columns.append(("cost", costs.values, weight * version.data.bowl.cost(*lines.T)))
    start = ", ".join(map(brief, reference.start))
    text = [f"Its first numbers, beside plain descent from {start} at α = {brief(reference.lr)}:"]
    for row, step in enumerate(steps.tolist()):
        cells = [
            f"{name} {brief(yours[row])} against {brief(ours[row])}"
            for name, yours, ours in columns
        ]
        text.append(f"  step {step:,}: {', '.join(cells)}")
    if seen.is_one_row:
        text.append(f"The best line is {version.data.equation(*version.data.bowl.minimum)}.")
    return text


def _our_lines(data: Dataset, recipe: Recipe, steps: Indices) -> Floats:
    rate = recipe.lr * COSTS[recipe.cost].weight(data.count)
    paths = LinearPaths(matrices_of(TEXTBOOK, data, np.array([rate]), recipe.hold))
    return np.asarray(paths.lines(Start(recipe.start), steps)[0][0])


def _likely_numbering(seen: Sightings, start: Start, plan: Plan) -> Numbering:
    """A first line that is the start is step 0. Any other has had an update."""
    numberings = numberings_of(seen, start, plan.given.get("steps"))
    if seen.is_one_row and not seen.is_numbered:
        return numberings[0] if numberings else Numbering(_USUAL_LENGTH)
    count = int(seen.lead.counts[0])
    firsts = [(series.values[0], start.line[place]) for place, series in seen.parameters.items()]
    is_the_start = bool(firsts) and all(theirs == ours for theirs, ours in firsts)
    if count > 1 or (seen.is_numbered and not firsts):
        return Numbering(0)
    return Numbering((0 if is_the_start else 1) - count)


def _distance(seen: Sightings, version: Version, plan: Plan) -> tuple[bool, float]:
    """Of several readings that nothing explains, show the one whose last line fits best."""
    if not (seen.slopes and seen.intercepts) or seen.doubt:
        return True, 0.0
    row = seen.telling_rows[-1]
    excess = version.data.bowl.excess(seen.slopes.values[row], seen.intercepts.values[row])
    return False, float(np.nan_to_num(excess, nan=np.inf))


def _safe_alpha(data: Dataset) -> float:
    """The power of ten that most people would settle on."""
    return float(10 ** np.floor(np.log10(min(0.1, 2 / Curvature.of(data.bowl).steep))))
