"""How much of a log a program explains, each number to its printed precision and in its place."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from math import log10
from typing import Any, NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.dataset import Flags, Indices
from .layouts import Column, Layout, is_aside, is_called_a_cost
from .log import MAX_STEPS, Number
from .program import NEVER, Printable, Program, Role

FLOAT64, FLOAT32 = 1e-9, 1e-5  # relative errors that the learner's own arithmetic may have
_PROBED = 4  # rows of a column that must show something before the rest are looked at
_FIRST_ROWS = 24
_STRIDES = np.array([*range(1, 11), 15, 20, 25, 30, 40, 50, 100, 150, 200, 250, 500, 1000])
_OFFSETS = np.array([1, 0, -1])  # a log may print before its update, and count from 0 or from 1
_PARAMETERS = {Role.SLOPE, Role.INTERCEPT}


class Found(NamedTuple):
    """What a column, or a number that stands alone, turned out to be."""

    numbers: list[Number]
    printable: Printable
    steps: Indices
    agrees: Flags
    evidence: float  # digits, up to the first that disagrees
    could_be_at: Indices | None = None  # every step that would do, for a number alone


@dataclass
class Match:
    program: Program
    layout: Layout
    precision: float
    columns: dict[Column, Found] = field(default_factory=dict)
    alone: list[Found] = field(default_factory=list)
    searched: float = 0.0  # digits spent on finding a step that the log does not give

    @property
    def found(self) -> list[Found]:
        return [*self.columns.values(), *self.alone]

    @cached_property
    def roles(self) -> set[Role]:
        """Of what it explains after the start."""
        return {one.printable.role for one in self.found if (one.agrees & (one.steps > 0)).any()}

    @property
    def explained(self) -> int:
        return sum(int(one.agrees.sum()) for one in self.found)

    @cached_property
    def evidence(self) -> float:
        digits = sum(one.evidence for one in self.found)
        # The more numbers and conventions there are to choose from, the less a match means.
        spare = sum(number.digits > 1 for number in self.layout.alone) - len(self.alone)
        luck = 2 * log10(1 + max(spare, 0)) * (not self.columns) + bool(self.program.scaler.name)
        return digits - luck - self.searched - self.program.fitted_digits if self.roles else 0.0

    @cached_property
    def strays(self) -> list[Column]:
        """Columns that should have been explained."""
        has_line, has_cost = self.roles >= _PARAMETERS, self.roles & {Role.COST, Role.WRONG_COST}
        lines = {number.line for column in self.columns for number in column.numbers[:2]}

        def matters(column: Column) -> bool:
            first = column.numbers[0]
            if column.is_constant or is_aside(first):
                return False
            if not has_line:
                return not (has_cost and self.roles & _PARAMETERS)
            is_near = any(abs(first.line - line) <= 2 for line in lines)
            is_beside = is_near and not first.is_in_a_list
            return not has_cost and (is_called_a_cost(first) or is_beside)

        return [one for one in self.layout.columns if one not in self.columns and matters(one)]

    @cached_property
    def stray_cost(self) -> Number | None:
        """What the log calls a cost, beside a line that is right, and nothing explains."""
        if not self.roles >= _PARAMETERS or self.roles & {Role.COST, Role.WRONG_COST}:
            return None
        known = {number for one in self.alone for number in one.numbers}
        last = [n for n in self.layout.alone if n not in known and n.digits > 2 and known]
        firsts = [column.numbers[0] for column in self.strays]
        near = [n for n in last if min(abs(n.line - k.line) for k in known) <= 2]
        return next(filter(is_called_a_cost, [*firsts, *near]), None)

    @cached_property
    def is_complete(self) -> bool:
        if self.strays or self.stray_cost or not all(one.agrees.all() for one in self.found):
            return False
        if self.columns and self.roles - {Role.OTHER}:
            # Two columns that are both b leave m unexplained.
            uses = [(one.printable, *one.steps[:2]) for one in self.columns.values()]
            lines = [use for use in uses if use[0].role in _PARAMETERS]
            return self.roles >= _PARAMETERS or len(set(lines)) == len(lines)
        telling = [number for number in self.layout.alone if number.digits > 2.5]
        return self.roles >= _PARAMETERS or (
            Role.COST in self.roles and len(telling) <= len(self.alone)
        )

    @property
    def last_step(self) -> int:
        return max(int(one.steps.max()) for one in self.found)


def match(
    program: Program, layout: Layout, precision: float, steps: int | None, horizon: int
) -> Match:
    """`steps` is how many the run should have made, and `horizon` how far to look otherwise."""
    numbered = [column for column in layout.columns if column.labels is not None]
    unnumbered = [column for column in layout.columns if column.labels is None]
    for rows in (_FIRST_ROWS, MAX_STEPS):  # most programs fail early
        result = Match(program, layout, precision)
        _match_numbered(result, numbered, rows)
        _match_unnumbered(result, unnumbered, steps, rows)
        is_whole = all(len(column.numbers) <= rows for column in result.columns)
        if is_whole or not all(one.agrees.all() for one in result.found):
            break
    if layout.alone and (result.columns or len(layout.columns) < 3):
        _match_alone(result, steps or layout.claimed_steps, horizon)
    return result


def _expected(
    result: Match, steps: Indices, is_in_full: bool = False
) -> tuple[list[Printable], Floats, Floats]:
    """What could be printed at these steps, and how far rounding could have moved each value."""
    program, flat = result.program, np.append(steps.ravel(), [0, 1])
    printables, table = program.printables(flat, is_in_full)
    size, first = abs(table), abs(table[:, -2:]).max(axis=1, keepdims=True)
    is_cost = np.array([[one.role is Role.COST] for one in printables])
    # A small value that is the difference of large ones has their rounding.
    floor = np.where(is_cost, np.sqrt(size * first) + result.precision * first, first)
    drift = 1 + np.sqrt(abs(flat)) / 10 + abs(flat) / 200
    blur = result.precision * drift * (size + 0.05 * floor)
    for rival in program.blurred:
        blur += abs(rival.printables(flat, is_in_full)[1] - table)
    # A start that was worked out is only so good, and a diverging run soon outgrows that.
    blur[blur > 0.05 * (size + first)] = np.nan
    shape = len(printables), *steps.shape
    return printables, table[:, :-2].reshape(shape), blur[:, :-2].reshape(shape)


def _agree(values: Any, slack: Any, expected: Floats, blur: Floats) -> Flags:
    has_overflowed = ~(abs(values) < 1e140) & ~(
        abs(expected) < np.where(np.isfinite(values), 1e130, 1e30)
    )
    is_near = (abs(values - expected) <= slack * 1.001 + blur) & np.isfinite(blur)
    return np.asarray((is_near & (expected != NEVER)) | has_overflowed)


def _best(
    column: Column,
    schedules: Indices,
    expected: tuple[Any, ...],
    others: Iterable[Found | None] = (),
) -> Found | None:
    """Of every printable on every schedule of steps, the one that follows the column furthest."""
    printables, table, blur = expected
    rows = min(len(column.numbers), table.shape[-1])
    agrees = _agree(column.values[:rows], column.slack[:rows], table[..., :rows], blur[..., :rows])
    leading = np.logical_and.accumulate(agrees, axis=-1)
    # Agreeing within a wide blur says less than the printed digits would.
    sharpness = np.nan_to_num(np.log10(1 + column.moves[:rows] / (2 * blur[..., :rows])))
    scores = (leading * (np.minimum(column.evidence[:rows], sharpness) + 1e-3)).sum(axis=-1)
    taken = {one.printable for one in others if one}  # where m equals b, each gets a column
    scores -= 1e-5 * np.array([[printable in taken] for printable in printables])
    which, when = np.unravel_index(scores.argmax(), scores.shape)
    evidence = float(scores[which, when])
    if not (
        evidence >= 2 or (leading[which, when].all() and printables[which].role is not Role.OTHER)
    ):
        return None
    return Found(
        column.numbers[:rows],
        printables[which],
        schedules[when, :rows],
        agrees[which, when],
        evidence,
    )


def _keep(result: Match, column: Column, found: Found | None) -> None:
    """A constant, or a gradient that agrees only for a while, may be a coincidence."""
    if found and (
        found.agrees.all() or not (column.is_constant or found.printable.role is Role.OTHER)
    ):
        result.columns[column] = found


def _match_numbered(result: Match, columns: list[Column], rows: int) -> None:
    probes: dict[bytes, Any] = {}
    for column in columns:
        assert column.labels is not None
        schedules = column.labels[:rows] + _OFFSETS[:, None] + (result.program.shift or 0)
        early = schedules[:, :_PROBED]
        if early.tobytes() not in probes:
            probes[early.tobytes()] = _expected(result, early)
        if result.columns or _best(column, early, probes[early.tobytes()]):
            if schedules.tobytes() + b"all" not in probes:
                probes[schedules.tobytes() + b"all"] = _expected(result, schedules, True)
            expected = probes[schedules.tobytes() + b"all"]
            _keep(result, column, _best(column, schedules, expected, result.found))


def _match_unnumbered(result: Match, columns: list[Column], steps: int | None, most: int) -> None:
    """Its rows must be evenly spaced, and equally so in every column."""
    if not columns:
        return
    counts = {len(column.numbers) - n for column in columns for n in (0, 1)}
    extra = [steps // count for count in counts if steps and count]
    strides = np.unique([*_STRIDES, *(stride for stride in extra if stride)])
    firsts = np.stack([0 * strides + 1, 0 * strides, strides, strides - 1, strides + 1], axis=1)
    strides, firsts = strides.repeat(firsts.shape[1]), firsts.ravel()
    early = firsts[:, None] + strides[:, None] * np.arange(_PROBED)
    _, table, blur = _expected(result, early)
    scores = np.zeros(len(strides))
    for column in columns:
        rows = min(len(column.numbers), _PROBED)
        agrees = _agree(
            column.values[:rows], column.slack[:rows], table[..., :rows], blur[..., :rows]
        )
        scores += (np.logical_and.accumulate(agrees, axis=-1) @ column.evidence[:rows]).max(axis=0)
    if scores.max() < 2:
        return
    longest = min(most, max(len(column.numbers) for column in columns))
    best: dict[Column, Found | None] = {}
    for number in np.flatnonzero(scores >= scores.max() - 1e-6)[:6]:
        # A column's first step is any of its neighbours', give or take one.
        starts = np.append(firsts[number] + np.array([0, -1, 1]), firsts[number] + strides[number])
        schedules = (starts[:, None] + strides[number] * np.arange(longest)).clip(-1, MAX_STEPS + 1)
        expected = _expected(result, schedules, True)
        found: dict[Column, Found | None] = {}
        for column in columns:
            found[column] = _best(column, schedules, expected, found.values())
        best = max(best, found, key=lambda some: sum(one.evidence for one in some.values() if one))
        if all(one and one.agrees.all() for one in best.values()):
            break
    for column, one in best.items():
        if (
            one
            and not one.agrees.all()
            and one.agrees[:-1].all()
            and len(one.agrees) == len(column.numbers) > 2
        ):
            one = _with_last_row(result, column, one, steps)
        _keep(result, column, one)


def _with_last_row(result: Match, column: Column, found: Found, steps: int | None) -> Found:
    """A program that prints every so often may print its last step too."""
    window = np.arange(found.steps[-2], found.steps[-1])
    printables, table, blur = _expected(result, window)
    row = printables.index(found.printable) if found.printable in printables else 0
    hits = window[_agree(column.values[-1], column.slack[-1], table[row], blur[row])]
    if not len(hits):
        return found
    return found._replace(steps=np.append(found.steps[:-1], hits[-1]), agrees=found.agrees | True)


def _match_alone(result: Match, steps: int | None, horizon: int) -> None:
    """These are a start, or an end. An end's numbers must all belong to the same step."""
    numbers = result.layout.alone
    values, slack = (
        np.array([[[getattr(n, name)]] for n in numbers]) for name in ("value", "slack")
    )
    digits = np.array([number.digits for number in numbers])
    is_known = np.zeros(len(numbers), np.bool_)

    def take(candidates: Indices, least: float) -> bool:
        # Each with the step before it, since a cost is often printed one update late.
        printables, table, blur = _expected(result, np.append(candidates, candidates - 1), True)
        now, late = np.split(_agree(values, slack, table, blur), 2, axis=2)
        roles = [one.role for one in printables]
        now |= late & np.array([role not in _PARAMETERS for role in roles])[:, None]
        # From zero, the first move is the first line, so a move proves nothing here.
        is_other = np.array([role is Role.OTHER for role in roles])
        now[:, is_other] &= np.array([["move" not in one.name] for one in printables])[is_other]
        now[np.ix_(digits <= 3, is_other)] = False
        now[is_known] = False
        scores = digits @ now[:, ~is_other].any(axis=1)
        best = int(scores.argmax())
        if scores[best] < least:
            return False
        could_be_at, taken = candidates[scores >= scores[best] - 1e-9], set[Role]()
        for row in np.flatnonzero(now[:, :, best].any(axis=1)).tolist():
            fitting = [printables[n] for n in np.flatnonzero(now[row, :, best])]
            printable = next((one for one in fitting if one.role not in taken), fitting[0])
            taken.add(printable.role)
            spread = 2 * blur[printables.index(printable), best] + 1e-300
            sharpness = np.nan_to_num(np.log10(1 + abs(numbers[row].value) / spread))
            at, evidence = candidates[[best]], min(digits[row], sharpness) * (candidates[best] > 0)
            result.alone.append(
                Found([numbers[row]], printable, at, np.ones(1, np.bool_), evidence, could_be_at)
            )
            is_known[row] = True
        return True

    take(np.array([0]), 2)
    shown = result.last_step if result.columns else 0
    likely = [step for step in (steps, shown, shown + 1) if step]
    if likely and take(
        np.array(likely), 2.5 if result.columns else max(2.5, 0.6 * np.sort(digits)[-2:].sum())
    ):
        return
    if not horizon or is_known[digits > 2].all():
        return
    hits = _search(result, numbers, is_known, max(1, shown), max(horizon, 4 * (steps or 0)))
    if len(hits) and take(hits, 4):
        path = result.program.path(1)
        is_at_rest = hits[-1] >= len(path) - 2 and len(hits) > 1
        result.searched = 0 if is_at_rest else log10(hits[0] + 1)


def _search(
    result: Match, numbers: list[Number], is_known: Flags, first: int, last: int
) -> Indices:
    """Steps at which the slope or the cost is one of the log's numbers."""
    program, last = result.program, min(last, MAX_STEPS)
    wanted = [n for n, known in zip(numbers, is_known, strict=True) if n.digits > 1.5 and not known]
    wanted = sorted(wanted, key=lambda number: -number.digits)[:6]
    reach = 1024
    while True:
        path = program.path(min(reach, last))[: last + 1]
        has_ended = not np.isfinite(path[-1]).all() or np.allclose(
            path[-1], path[len(path) // 2], 1e-12, 0
        )
        if has_ended or reach >= last:
            break
        reach *= 4
    (m, b), count = np.ascontiguousarray(path.T), program.data.count
    series = [m, b]
    if program.scaler.name:
        series += program.unscaled(m, b)
    if len(wanted) == 1:
        mse = program.data.bowl.cost(m, b)
        series = [mse, mse / 2, mse * count, mse * count / 2]
    votes = np.zeros(len(m))
    for number in wanted:
        allowed = number.slack * 1.001 + 30 * result.precision * abs(number.value)
        votes += number.digits * np.any(
            [abs(one - number.value) <= allowed for one in series], axis=0
        )
    votes[:first] = 0
    hits = np.flatnonzero(votes >= max(votes.max(), 1))
    return np.unique(np.append(hits[:: 1 + len(hits) // 200], hits[-1:]))
