"""A log's numbers as columns that follow the steps, and numbers that stand alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..descent import Floats
from ..engine.dataset import Dataset, Indices
from ..errors import InputError
from .log import MAX_STEPS, Line, Number

_WIDEST = 12  # numbers on a line of a table
_MOST_COLUMNS, _MOST_ALONE = 24, 40
# Labels never decide what a number is. They only say whether one that nothing explains matters.
_STEP = re.compile(r"(?i)it[eé]ra|iter|epoc|époq|step|schritt|paso")
_COST = re.compile(r"(?i)(?:cost|co[uû]t|loss|error|mse|sse|kosten|fehler|\bJ\b|损失|損失)[^,;|]*$")
_ASIDE = re.compile(
    r"(?i)time|elapsed|sec|\bms\b|eta\b|\blr\b|rate|alpha|acc|score|r2|r²|val|test|norm"
)


@dataclass(frozen=True, eq=False)
class Column:
    numbers: list[Number]
    labels: Indices | None  # the step that the log gives for each

    @cached_property
    def values(self) -> Floats:
        return np.array([number.value for number in self.numbers])

    @cached_property
    def slack(self) -> Floats:
        return np.array([number.slack for number in self.numbers])

    @cached_property
    def moves(self) -> Floats:
        return abs(np.diff(self.values, prepend=0))

    @cached_property
    def evidence(self) -> Floats:
        """How many digits each number adds to what the one before it showed."""
        news = np.log10(1 + self.moves / (2 * self.slack))
        return np.nan_to_num(np.minimum(news, [n.digits + 0.3 for n in self.numbers]), posinf=0)

    @cached_property
    def is_constant(self) -> bool:
        return bool((self.values == self.values[0]).all())


@dataclass(frozen=True, eq=False)
class Layout:
    columns: list[Column]
    alone: list[Number]
    claimed_steps: int | None = None  # as in "after 1000 iterations"
    restarts_at: int | None = None  # the row at which its step numbers begin again
    is_cut_short: bool = False

    @cached_property
    def may_be_float32(self) -> bool:
        """A float32 prints nine digits at most, unless it is widened first."""
        numbers = [*self.alone, *(n for column in self.columns for n in column.numbers[:20])]
        long = [n for n in numbers if n.digits > 9 and abs(n.value) < 1e38]
        fits = [abs(float(np.float32(n.value)) - n.value) <= n.slack * 1.001 for n in long]
        return 4 * sum(fits) >= len(fits)

    @property
    def total(self) -> int:
        return len(self.alone) + sum(len(column.numbers) for column in self.columns)


def is_called_a_cost(number: Number) -> bool:
    return bool(_COST.search(number.label)) and not number.is_in_a_list and not is_aside(number)


def is_aside(number: Number) -> bool:
    return bool(_ASIDE.search(re.sub(r"(?i)value|itera\w*|theta", "", number.label)))


def layouts_of(lines: list[Line], data: Dataset) -> Iterator[Layout]:
    """Each way to lay the log out, the likeliest first."""
    by_form = _by_form(lines, data)
    yield by_form
    if by_form.restarts_at:  # a cell that was run twice counts from the start again
        yield replace(by_form, columns=[*map(_counted_on, by_form.columns)], restarts_at=None)
    if any(column.labels is not None for column in by_form.columns):
        return
    numbers = [number for line in lines for number in line.numbers]
    if len(numbers) <= _WIDEST and by_form.columns:
        yield Layout([], numbers, by_form.claimed_steps)
    runs = list(_runs(lines))
    shapes = [[len(column.numbers) for column in by_form.columns]]
    # Lines of several numbers show their own columns, unless they are one array that wraps.
    for choice in range(3 if len(by_form.columns) <= 1 else 1):
        columns = [column for run in runs if len(run) >= 4 for column in _dealt(run, choice)]
        if columns and (shape := [len(column.numbers) for column in columns]) not in shapes:
            shapes.append(shape)
            alone = [number for run in runs if len(run) < 4 for number in run]
            yield Layout(
                columns[:_MOST_COLUMNS], alone[-_MOST_ALONE:], None, None, by_form.is_cut_short
            )


def _by_form(lines: list[Line], data: Dataset) -> Layout:
    """Lines that differ only in their numbers are the rows of one table."""
    tables: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        tables[line.form].append(line)
    is_cut_short = any(after.number - before.number > 1000 for before, after in pairwise(lines))
    repeated = [
        rows for rows in tables.values() if len(rows) > 1 and len(rows[0].numbers) <= _WIDEST
    ]
    slots = [
        [list(slot) for slot in zip(*(r.numbers for r in rows), strict=True)] for rows in repeated
    ]
    counters = [next(filter(_is_counter, table), None) for table in slots]
    columns = []
    for table, own in zip(slots, counters, strict=True):
        kept = [slot for slot in table if slot is not own and not _echoes(slot, data)]
        if len(kept) < len(table) - (own is not None):
            continue  # it prints the data
        for slot in kept:
            counter = own or _borrowed(slot, [one for one in counters if one])
            labels = None if counter is None else np.array([int(n.value) for n in counter])
            if labels is None and is_cut_short:  # the steps in the gap cannot be counted
                slot = [
                    number for number in slot if number.line <= lines[len(lines) // 2 - 1].number
                ]
            if labels is not None and labels.max() > MAX_STEPS:
                raise InputError(f"the log runs past the limit of {MAX_STEPS:,} steps.")
            columns += [Column(slot, labels)] * (len(slot) > 1)
    single = [
        rows[0] for rows in tables.values() if len(rows) == 1 and len(rows[0].numbers) <= _WIDEST
    ]
    claims = [
        int(number.value)
        for line in single
        for number, after in zip(line.numbers, line.form.split("#")[1:], strict=False)
        if number.slack == 0.5 and 1 < number.value <= MAX_STEPS
        if _STEP.match(after) or _STEP.search(number.label[-14:])
    ]
    alone = [number for line in single for number in line.numbers]
    drops = [np.flatnonzero(np.diff(c.labels) < 0) for c in columns if c.labels is not None]
    restart = next((int(rows[0]) + 1 for rows in drops if len(rows)), None)
    columns.sort(key=lambda column: -len(column.numbers))
    alone = alone if len(alone) <= _MOST_ALONE else alone[:10] + alone[10 - _MOST_ALONE :]
    return Layout(columns[:_MOST_COLUMNS], alone, max(claims, default=None), restart, is_cut_short)


def _is_counter(slot: list[Number]) -> bool:
    values = np.array([number.value for number in slot])
    if not (np.isfinite(values).all() and (values == values.round()).all() and values.min() >= 0):
        return False
    gaps = np.diff(values)
    is_regular = Counter(gaps.tolist()).most_common(1)[0][1] > len(gaps) / 2 - (
        slot[0].slack == 0.5
    )
    is_named = bool(_STEP.search(slot[0].label)) and slot[0].slack == 0.5
    return bool((gaps > 0).mean() > 0.7 and gaps.all() and (is_regular or is_named))


def _borrowed(slot: list[Number], counters: list[list[Number]]) -> list[Number] | None:
    """The step numbers of another line of the same block."""
    for counter in counters:
        reach = counter[1].line - counter[0].line
        if reach > 1 and abs(slot[0].line - counter[0].line) < reach:
            lines = np.array([number.line for number in counter])
            wanted = np.array([number.line for number in slot])
            is_above = slot[0].line < counter[0].line and len(slot) <= len(counter)
            rows = lines.searchsorted(wanted) - (not is_above)
            return [counter[row] for row in rows.clip(0, len(counter) - 1)]
    return None


def _echoes(slot: list[Number], data: Dataset) -> bool:
    count = min(len(slot), 5, data.count)
    return count > 2 and any(
        all(abs(n.value - value) <= n.slack for n, value in zip(slot, values[:count], strict=False))
        and not (np.diff(values[:count]) == 1).all()
        for values in (data.x, data.y)
    )


def _counted_on(column: Column) -> Column:
    if column.labels is None:
        return column
    labels, gaps = column.labels, np.diff(column.labels)
    length = labels[:-1] + (int(np.median(gaps)) if labels[0] == 0 else 0)
    return Column(column.numbers, labels + np.append(0, np.where(gaps < 0, length, 0).cumsum()))


def _runs(lines: list[Line]) -> Iterator[list[Number]]:
    """Numbers that follow one another with no new words between: an array, however it wraps."""
    run: list[Number] = []
    words = ""
    for line in lines:
        these = "".join(filter(str.isalpha, line.form))
        if run and ((these and these != words) or line.number - run[-1].line > 1000):
            yield run
            run = []
        if run and line.number - run[-1].line > 1000:
            return
        words = these or words
        run += line.numbers
    yield run


def _dealt(run: list[Number], choice: int) -> list[Column]:
    """Into as many columns as leaves each of them smooth or, as a later choice, nearly so."""
    values = np.nan_to_num([number.value for number in run[:400]], posinf=0, neginf=0)

    def roughness(count: int) -> float:
        now, then = values[count:], values[:-count]
        return float(np.mean(abs(now - then) / (abs(now) + abs(then) + 1e-300)))

    counts = [count for count in range(1, 7) if len(run) >= 2 * count]
    least = min(map(roughness, counts))
    smoothest = next(count for count in counts if roughness(count) <= 1.5 * least)
    others = [count for count in (1, 3, 2) if count in counts and not len(run) % count]
    count = [*dict.fromkeys([smoothest, *others]), 1, 1][choice]
    slots = [run[first::count] for first in range(count)]
    counter = next(filter(_is_counter, slots), None) if count > 1 else None
    labels = np.array([int(n.value) for n in counter or []]).clip(0, MAX_STEPS)
    return [
        Column(slot, labels[: len(slot)] if counter and len(slot) <= len(labels) else None)
        for slot in slots
        if slot is not counter
    ]
