"""What the search found, in words."""

from dataclasses import dataclass, field
from textwrap import fill
from typing import Any

from ..analysis.diagnosis import Behaviour, diagnose
from ..engine.recipe import COSTS, Recipe
from ..engine.run import Run
from ..formatting import brief, counted
from ..session.plan import Plan
from .conventions import GRADIENTS, STANDARDIZED
from .differences import (
    first_difference,
    is_a_near_miss,
    last_right,
    shown,
    steps_made,
    steps_wanted,
)
from .faults import COST_ONLY, LEARNING_RATE, STEP_COUNT
from .layouts import Layout
from .matching import FLOAT32, Found, Match
from .program import Program, Role

_ROUND_NUMBERS = 6  # digits of a start and an α; any more may be rounded, and cause a difference
_WHAT_TO_PRINT = (
    "Print the step number, both parameters and the cost, with every digit, at the start and "
    "after each of the first ten steps."
)


@dataclass(frozen=True)
class Verdict:
    """`verdict` is right, wrong or unknown."""

    verdict: str
    message: str
    faults: list[str] = field(default_factory=list)
    first_wrong_step: int | None = None
    convention: str | None = None
    explained: int = 0
    numbers: int = 0
    cannot_rule_out: list[str] = field(default_factory=list)
    details: list[str] = field(default_factory=list, repr=False)
    options: dict[str, Any] | None = field(default=None, repr=False)  # that reproduce the right run
    match: Match | None = field(default=None, repr=False)
    reference: Program | None = field(default=None, repr=False)  # what it should have been

    @property
    def is_right(self) -> bool:
        return self.verdict == "right"

    def to_dict(self) -> dict[str, Any]:
        names = "verdict", "faults", "first_wrong_step", "convention", "explained", "numbers"
        return {name: getattr(self, name) for name in (*names, "cannot_rule_out", "message")}

    def __str__(self) -> str:
        count = f"It explains {self.explained:,} of the log's {counted(self.numbers, 'number')}."
        lines = [f"{self.verdict.capitalize()}: {self.message}", *self.details]
        lines += [f"Convention: {self.convention}. {count}"] * bool(self.convention)
        return "\n".join(line if line[:1] == " " else fill(line, 100) for line in lines)


def right(found: Match, plan: Plan, alike: list[str]) -> Verdict:
    """`alike` names the faults that would have printed the same numbers."""
    program, details = found.program, []
    run = Run(program.data, program.recipe.but(steps=None))
    run.advance(min(found.last_step, 100_000) if program.is_textbook else 0)
    health = diagnose(run, run.last_step, run.phase, plan.display.names)
    message = "the log follows gradient descent."
    has_arrived = run.position(run.last_step).excess < 1e-3 * run.phase.problem.unit_cost
    if health.verdict is Behaviour.DIVERGING or (
        health.verdict is Behaviour.CRAWLING and not has_arrived
    ):
        message = "the code is right, and α is the trouble."
        details.append(f"{health.headline} {health.explanation}")
    if alike:
        details.append(f"This log cannot rule out: {', '.join(alike)}. {_WHAT_TO_PRINT}")
    if "lr" not in plan.given or "cost" not in plan.given:
        details.append("A log shows only the product of α and the gradient's factor.")
    return _about(found, program, "right", message, cannot_rule_out=alike, details=details)


def wrong(found: Match, plan: Plan) -> Verdict:
    program, (m, b) = found.program, plan.display.names
    made = steps_made(found, plan)
    faults = [*program.faults, *[STEP_COUNT] * (made is not None)]
    recipe = program.recipe.but(lr=plan.given["lr"]) if LEARNING_RATE in faults else program.recipe
    reference = program.but(
        recipe=recipe, faults=(), rivals=program.rivals * (recipe is program.recipe)
    )
    costs = [one for one in found.found if one.printable.role in (Role.WRONG_COST, Role.COST)]
    wanted = steps_wanted(found, plan) or 0
    facts = {
        "m": m,
        "b": b,
        "rate": brief(program.recipe.lr) + _or_doubled(program, plan),
        "stated": brief(recipe.lr),
        "made": counted(made or 0, "step"),
        "wanted": wanted,
        "wrong_cost": _cost_name(max(costs, key=lambda one: one.printable.role is Role.WRONG_COST))
        if costs
        else "",
    }
    message = ". Also, ".join(fault.cause.format(**facts) for fault in faults) + "."
    step, details = first_difference(found, reference, plan)
    if step is None and made is not None:
        step = min(made, wanted) + 1
        theirs, ours = (reference.path(at)[at] for at in (made, wanted))
        details = [
            f"  yours, after {made:,}: {m} = {brief(theirs[0], 9)}, {b} = {brief(theirs[1], 9)}",
            f"  expected, after {wanted:,}: {m} = {brief(ours[0], 9)}, {b} = {brief(ours[1], 9)}",
        ]
    names = [fault.name for fault in faults if fault.name]
    return _about(
        found, reference, "wrong", message, faults=names, first_wrong_step=step, details=details
    )


def doubtful(found: Match) -> Verdict:
    names = " and ".join(fault.name or "a fault" for fault in found.program.faults)
    message = f"a right run of an unusual kind fits this log, and so does {names}. {_WHAT_TO_PRINT}"
    return Verdict("unknown", message, explained=found.explained, numbers=found.layout.total)


def unexplained(closest: Match | None, layout: Layout, plan: Plan) -> Verdict:
    """No program explains the whole log. It is wrong only if it was surely right for a while."""
    message = "nothing that we tried explains this log, so it may be of other data, another α or "
    message += "a random start." if "lr" in plan.given else "a random start. Give its α with --lr."
    if not layout.total:
        message = "the log has no numbers."
    elif closest and closest.is_complete:
        message = "the log agrees with a right run, but has too few digits or steps to be sure."
    elif closest and closest.evidence >= 6 and closest.program.fitted_digits <= _ROUND_NUMBERS:
        step, details = first_difference(closest, closest.program, plan)
        rows = [int(one.agrees.argmin()) for one in closest.found if not one.agrees.all()]
        if rows and layout.restarts_at and min(rows) >= layout.restarts_at:
            message = "the log holds several runs, and the first is right. Check one at a time."
        elif closest.stray_cost and not rows:
            cost = closest.stray_cost
            text = f"the updates are right, but the printed cost, such as {shown(cost)} "
            text += f"on line {cost.line}, is not the mean or the sum of squared errors."
            first = min(int(one.steps[0]) for one in closest.found if one.steps.max())
            return _about(
                closest,
                closest.program,
                "wrong",
                text,
                faults=[COST_ONLY.name],
                first_wrong_step=first,
            )
        elif layout.may_be_float32 and is_a_near_miss(closest):
            message = "the log drifts slightly from a right run, as 32-bit floats may make it."
        elif step and last_right(closest, step) > bool(closest.program.fitted_digits):
            text = f"the log is right up to step {last_right(closest, step):,}, "
            text += "and no known cause explains the rest."
            return _about(
                closest, closest.program, "wrong", text, first_wrong_step=step, details=details
            )
        elif closest.strays and not rows:
            stray = closest.strays[0].numbers[0]
            message = f"part of the log is right, but not {shown(stray)} on line {stray.line} "
            message += "and the numbers below it."
    count = closest.explained if closest and closest.evidence >= 4 else 0
    return Verdict("unknown", f"{message} {_WHAT_TO_PRINT}", explained=count, numbers=layout.total)


def _about(found: Match, reference: Program, verdict: str, message: str, **more: Any) -> Verdict:
    recipe = reference.recipe
    if reference.scaler == STANDARDIZED:  # the one scaling that is an option of ours
        slope, intercept = reference.unscaled(*recipe.start)
        recipe = recipe.but(start=(float(slope), float(intercept) + 0.0), standardize=True)
    every = reference.phase.steps_per_epoch if reference.counts_epochs else 1
    steps = recipe.steps or found.last_step * every
    recipe = recipe.but(steps=steps, max_iter=Recipe.max_iter, stop=Recipe.stop)
    options = {"lr": recipe.lr} | recipe.differences(Recipe())
    more |= {"explained": found.explained, "numbers": found.layout.total}
    convention = _convention(found, reference)
    return Verdict(
        verdict,
        message,
        convention=convention,
        options=options,
        match=found,
        reference=reference,
        **more,
    )


def _convention(found: Match, reference: Program) -> str:
    recipe = reference.recipe
    start = ", ".join(brief(value) for value in recipe.start)
    parts = [f"{GRADIENTS[recipe.cost]} at α = {brief(recipe.lr)}"]
    parts.append("from a start that the log does not show" if reference.shift else f"from {start}")
    parts.append(str(reference.scaler))
    parts.append(recipe.method.title * bool(recipe.method.steer))
    if recipe.batch_size:
        parts.append(
            "a step for each point" if recipe.batch_size == 1 else f"batches of {recipe.batch_size}"
        )
    by_role = {one.printable.role: one for one in found.columns.values()}
    if cost := by_role.get(Role.COST):
        line = by_role.get(Role.SLOPE) or by_role.get(Role.INTERCEPT)
        when = "after the update" if cost.steps[0] else "from the start"
        if line and cost.steps[0] < line.steps[0]:
            when = "from before the update, beside the new line"
        parts.append(f"{_cost_name(cost)} printed {when}")
    parts.append("in 32-bit floats" * (found.precision == FLOAT32))
    return ", ".join(filter(None, parts))


def _cost_name(found: Found) -> str:
    name, _, rest = found.printable.name.strip().partition(" ")
    known = {"rmse": "RMSE"} | {
        key: cost.definition.removeprefix("J=") for key, cost in COSTS.items()
    }
    return f"{known.get(name, name)} {rest}".strip()


def _or_doubled(program: Program, plan: Plan) -> str:
    return (
        "" if "cost" in plan.given else f" (or {brief(2 * program.recipe.lr)} with a 1/n gradient)"
    )
