"""Where a log parts from the right run: in its length, or at a step."""

import numpy as np

from ..engine.recipe import COSTS
from ..engine.run import Run
from ..formatting import brief
from ..output.working import working
from ..session.plan import Plan
from .faults import COST_ONLY
from .log import Number
from .matching import FLOAT32, Match, match
from .program import Program, Role


def steps_wanted(found: Match, plan: Plan) -> int | None:
    claimed = None if found.columns else found.layout.claimed_steps
    return plan.recipes[0].steps if "steps" in plan.given else claimed


def steps_made(found: Match, plan: Plan) -> int | None:
    """How many it made, if that is not how many it should have."""
    wanted = steps_wanted(found, plan)
    if wanted is None or (found.layout.is_cut_short and not found.alone):
        return None
    allowance = 0 if "steps" in plan.given else 1  # a log's own count may be from 0
    ends = [one for one in found.alone if one.steps[0] and one.could_be_at is not None]
    shift = found.program.shift or 0
    moving = [one for column, one in found.columns.items() if not column.is_constant]
    last = max((int(one.steps[-1]) - shift for one in moving or found.columns.values()), default=0)
    if ends and last <= wanted:
        could_be_at = ends[0].could_be_at
        assert could_be_at is not None
        is_there = abs(could_be_at - shift - wanted).min() <= allowance
        return None if is_there else int(could_be_at[0]) - shift
    stride = max((int(np.diff(one.steps).max()) for one in found.columns.values()), default=1)
    if wanted - stride <= last <= wanted + (stride > 1):
        return None
    # A run that stopped early because it had arrived ends where the full one does.
    path = found.program.path(wanted)
    is_at_rest = last < wanted < len(path) and np.allclose(path[last], path[wanted], 1e-6, 0)
    return None if is_at_rest else last


def is_a_near_miss(found: Match) -> bool:
    loose = match(found.program, found.layout, 30 * FLOAT32, None, 0)
    return all(one.agrees.all() for one in loose.found) and loose.explained > found.explained


def last_right(found: Match, wrong_step: int) -> int:
    return max(
        int(one.steps[one.agrees & (one.steps < wrong_step)].max(initial=0)) for one in found.found
    )


def first_difference(found: Match, reference: Program, plan: Plan) -> tuple[int | None, list[str]]:
    """The first step at which the log is not the reference, with that step's arithmetic."""
    is_faulty = reference is not found.program
    right = match(reference, found.layout, found.precision, None, 0) if is_faulty else found
    differences = []
    for one in found.found:
        name = one.printable.name.replace(" with the same slip", "")
        printables, table = reference.printables(one.steps, True)
        names = [printable.name for printable in printables]
        if name not in names or (
            COST_ONLY in found.program.faults and one.printable.role is Role.COST
        ):
            name = reference.recipe.cost
        expected = table[names.index(name)]
        slack = np.array([n.slack + 30 * right.precision * abs(n.value) for n in one.numbers])
        agrees = (
            abs(expected - [number.value for number in one.numbers]) <= slack
            if is_faulty
            else one.agrees
        )
        for rival in reference.blurred if is_faulty else ():
            blur = abs(rival.printables(one.steps, True)[1][names.index(name)] - expected)
            agrees |= abs(expected - [number.value for number in one.numbers]) <= slack + 2 * blur
        if not agrees.all():
            row = int(agrees.argmin())
            is_pull = (
                one.printable.role is Role.OTHER and name != "R²"
            )  # it belongs to the next step
            differences.append(
                (int(one.steps[row]) + is_pull, one.numbers[row], name, expected[row])
            )
    if not differences:
        return None, []
    step = min(difference[0] for difference in differences)
    labels = dict(zip("mb", plan.display.names, strict=True))
    lines = [f"Step {step:,} is the first that differs:"]
    for _, number, name, value in (one for one in differences if one[0] == step):
        label = "the cost" if name in COSTS else labels.get(name, name)
        lines.append(
            f"  {label}, line {number.line}: yours {shown(number)}, expected {brief(value, 10)}"
        )
    return step, lines + _arithmetic(
        reference,
        step,
        plan,
        all(d[2] in COSTS for d in differences) and COST_ONLY in found.program.faults,
    )


def _arithmetic(reference: Program, step: int, plan: Plan, is_of_the_cost: bool) -> list[str]:
    if reference.counts_epochs:
        return []
    at = step if is_of_the_cost else max(0, step - 1)
    run = Run(reference.data, reference.recipe.but(steps=max(at, reference.recipe.length)))
    run.advance(at)
    _, groups = working(run.step(run.last_step), plan.display.names)
    groups = groups[:1] if is_of_the_cost or step == 0 else groups[1:]
    return ["Worked, as it should be:", *(f"  {text}" for group in groups for text in group)]


def shown(number: Number) -> str:
    return brief(number.value, min(10, max(1, round(number.digits + 0.5))))
