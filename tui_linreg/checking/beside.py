"""A log's first numbers beside ours, for when nothing explains it."""

import numpy as np

from ..descent import Floats
from ..engine.curvature import Curvature
from ..engine.dataset import Dataset, Indices
from ..engine.phase import Phase
from ..engine.recipe import Recipe
from ..formatting import brief, counted
from ..judging.costs import nearest_cost
from ..judging.finding import UNKNOWN
from ..judging.replaying.paths import plain_paths, walk_in_our_engine, work_of_an_update
from ..judging.replaying.programs import Method, given_methods
from ..judging.replaying.screening import numberings_of
from ..judging.replaying.sightings import Numbering, Sightings, Start
from ..judging.replaying.versions import right_versions
from ..judging.verdict import Judgement
from ..session.plan import Plan
from .checked import Checked

_ROWS_SHOWN = 3
_READINGS_WEIGHED = 4
_USUAL_LENGTH = 1000
_MOST_UPDATES = 100_000  # that are taken one at a time, only to be shown


def unexplained(data: Dataset, plan: Plan, readings: list[Sightings]) -> Checked:
    """Our run is the one that the options describe."""
    if not readings:
        return Checked(Judgement(UNKNOWN, "we found no slope, intercept or cost in it."))
    given = plan.given
    version = next(right_versions(data, plan))
    likeliest = readings[0]
    alike = [one for one in readings if likeliest.parameters or not one.parameters]
    seen = min(alike[:_READINGS_WEIGHED], key=lambda one: _misfit(one, version.data))
    start = seen.starts[-1].line if seen.starts else (0.0, 0.0)
    start = given.get("start", start)
    numbering = _likely_numbering(seen, Start(start), plan)
    last = max(int(numbering.steps(seen.lead)[-1]), given.get("steps", 1))

    method = given_methods(given, data.count)[0]
    if last * method.every > _MOST_UPDATES:
        method = Method()
    alpha = stated_alpha(plan, seen) or _safe_alpha(version.data)
    reference = Recipe(lr=alpha, cost=given.get("cost", "mse"), start=start)
    if "cost" not in given and Phase.opening(version.data, reference).is_unstable:
        reference = reference.but(cost="half-mse")  # whose 1/n gradient bears twice the α
    reference = reference.but(**dict(method.settings or ())).but(steps=last * method.every)
    message = (
        "we can prove of no descent on these points, right or faulty, that it prints these "
        "numbers. It may use other points, a random start, shuffled batches or a changing α."
    )
    judgement = Judgement(UNKNOWN, message, reference=reference)
    return Checked(judgement, seen, version, numbering, every=method.every)


def stated_alpha(plan: Plan, seen: Sightings | None) -> float | None:
    """By the options, or else by the log."""
    in_the_log = seen.alphas[0] if seen and seen.alphas else None
    return plan.given.get("lr", in_the_log)  # type: ignore[no-any-return]


def side_by_side(checked: Checked, unscaled: Dataset, plan: Plan) -> list[str]:
    seen = checked.seen
    reference = checked.judgement.reference
    if not (seen and checked.version and reference):
        return []
    data = checked.version.data
    steps = checked.numbering.steps(seen.lead)[:_ROWS_SHOWN]
    updates = np.maximum(checked.our_step(steps), 0)
    lines = _our_lines(data, reference, updates)

    columns = []
    as_printed = checked.printed_in.unscaled(*lines.T)
    for place, theirs in seen.parameters.items():
        columns.append((plan.display.names[place], theirs.values, as_printed[place]))
    for costs in seen.costs[:1]:
        if costs.is_shown and np.array_equal(costs.counts, seen.lead.counts):
            columns.append(("cost", costs.values, nearest_cost(data, lines, costs.values[0])))
    rows = [
        ", ".join(
            f"{name} {brief(theirs[row])} against {brief(ours[row])}"
            for name, theirs, ours in columns
        )
        for row in range(len(lines))
    ]

    start = ", ".join(map(brief, reference.start))
    our_run = f"our run from {start} at α = {brief(reference.lr)}"
    best = f"The best line is {unscaled.equation(*unscaled.bowl.minimum)}."
    if not rows:
        return [best]
    if seen.is_one_row:
        return [f"Beside {counted(int(steps[0]), 'step')} of {our_run}:", f"  {rows[0]}", best]
    numbered = [f"  step {step:,}: {row}" for step, row in zip(steps.tolist(), rows, strict=False)]
    return [f"Its first numbers, beside {our_run}:", *numbered]


def _our_lines(data: Dataset, recipe: Recipe, updates: Indices) -> Floats:
    """After each of these counts, leaving out those that would take too long to reach."""
    if Phase.opening(data, recipe).is_plain:
        lines, _ = plain_paths(data, recipe).lines(Start(recipe.start), updates)
        return np.asarray(lines[0])
    updates = updates[updates * work_of_an_update(recipe) <= _MOST_UPDATES]
    return walk_in_our_engine(data, recipe, 1, recipe.start, int(updates.max(initial=1)))[updates]


def _likely_numbering(seen: Sightings, start: Start, plan: Plan) -> Numbering:
    """A first line that is the start is step 0. Any other has had an update."""
    if seen.is_one_row and not seen.is_numbered:
        numberings = numberings_of(seen, start, plan.given.get("steps"))
        return numberings[0] if numberings else Numbering(_USUAL_LENGTH)
    count = int(seen.lead.counts[0])
    if count > 1 or (seen.is_numbered and not seen.parameters):
        return Numbering(0)
    matches = [one.values[0] == start.line[place] for place, one in seen.parameters.items()]
    first_step = 0 if matches and all(matches) else 1
    return Numbering(first_step - count)


def _misfit(seen: Sightings, data: Dataset) -> tuple[bool, float]:
    """Of several readings that nothing explains, show the one whose last line fits best."""
    if not (seen.slopes and seen.intercepts) or seen.doubt:
        return True, 0.0
    row = seen.telling_rows[-1]
    excess = data.bowl.excess(seen.slopes.values[row], seen.intercepts.values[row])
    return False, float(np.nan_to_num(excess, nan=np.inf))


def _safe_alpha(data: Dataset) -> float:
    """The power of ten that most people would settle on."""
    return float(10 ** np.floor(np.log10(min(0.1, 2 / Curvature.of(data.bowl).steep))))
