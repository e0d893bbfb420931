"""The few ways to read one run: which columns are m, b and the cost, and what its answer is.

Labels only put the readings in order. The numbers decide between them.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, pairwise, permutations

import numpy as np

from ..engine.dataset import Dataset
from ..judging.evidence import FLOAT32, FLOAT64
from ..judging.printout import Number, Role, is_aside
from ..judging.replaying.sightings import LoggedValues, Sightings, name_from
from .log import Line
from .remarks import Pair, Remarks, is_called_alpha, remarks_in, starts_of
from .runs import LoggedRun
from .tables import LogColumn, LogTable, dealt_tables, is_long, lists_of

_MOST_READINGS = 10
_MOST_PAIRS = 6  # of columns, in one table
_MOST_UNLABELLED = 3  # columns that are tried as the cost
_MOST_ENDINGS = 4  # readings of the last line alone
_LONGEST_REMARK = 8  # numbers in a row; more are an array
_MOST_TABLES = 3  # of those that have no labels
_LARGEST_FLOAT32 = float(np.finfo(np.float32).max)


def readings_of(run: LoggedRun, data: Dataset, may_stop_early: bool) -> list[Sightings]:
    """The likeliest first."""
    tables = _tables_to_try(run, data)
    of_tables = [list(_of_a_table(table, _remarks_beside(table, run))) for table in tables]
    of_the_end = []
    if not any(table.is_presented for table in tables):
        of_the_end = list(_of_the_end_alone(_remarks_beside(None, run)))
    if any(_may_be_a_run(one, data) and not _is_ragged(one, run.lines) for one in run.tables):
        doubt = "it prints a table of bare numbers that we cannot explain."
        of_the_end = [replace(seen, doubt=doubt) for seen in of_the_end]

    # A firm table comes first, but must leave room for the last line alone.
    likeliest = of_tables[0][:_MOST_PAIRS] if tables and tables[0].is_firm else []
    readings = dict.fromkeys(chain(likeliest, of_the_end[:_MOST_ENDINGS], *of_tables))
    precision = _coarsest_precision(run.lines)
    return [
        replace(seen, precision=precision, may_stop_early=may_stop_early)
        for seen in islice(readings, _MOST_READINGS)
    ]


def _remarks_beside(table: LogTable | None, run: LoggedRun) -> Remarks:
    """From the lines that belong to no table, and end no long array."""
    taken = {place for one in run.tables if one.is_firm for place in one.places}
    loose = [line for line in run.lines if line.place not in taken]
    arrays = [numbers for numbers in lists_of(loose) if len(numbers) > _LONGEST_REMARK]
    if table:
        taken -= _peeled_from(table, run)
        taken |= table.places
    taken |= {numbers[-1].line for numbers in arrays}
    return remarks_in([line for line in run.lines if line.place not in taken])


def _may_be_a_run(table: LogTable, data: Dataset) -> bool:
    """Bare numbers, and not one for each point, as predictions would be."""
    is_bare = all(column.is_bare for column in table.columns)
    is_an_array = "[" in table.columns[0].label
    return is_bare and table.is_firm and table.rows != data.count and not is_an_array


def _tables_to_try(run: LoggedRun, data: Dataset) -> list[LogTable]:
    """A table that is presented as the run's must be the one that is explained."""
    presented = [table for table in run.tables if table.is_presented]
    by_size = sorted(run.tables, key=lambda table: (table.is_numbered, table.rows), reverse=True)
    tables = presented or by_size[:_MOST_TABLES]
    is_sure = presented and not any(_is_ragged(table, run.lines) for table in presented)
    if not (is_sure or any(table.is_numbered for table in tables)):
        tables = _with_dealt_lists(tables, run, data)
    if tables:
        tables += _without_last_rows(tables[0])

    distinct: dict[object, LogTable] = {}
    for table in tables:
        shape = tuple((column.numbers[0], len(column.numbers)) for column in table.columns)
        distinct.setdefault(shape, table)
    return list(distinct.values())


def _with_dealt_lists(tables: list[LogTable], run: LoggedRun, data: Dataset) -> list[LogTable]:
    """One array may be wrapped over many lines, and one step may print several lines alike."""
    longest = sorted(filter(is_long, lists_of(run.lines)), key=len, reverse=True)[:2]
    dealt = [table for numbers in longest for table in _dealt(numbers, data)]
    if not tables:
        return dealt
    first = tables[0]
    is_one_column = first.is_firm and len(first.columns) == 1
    if is_one_column or _is_ragged(first, run.lines):
        return dealt[:1] + tables + dealt[1:]
    return tables if first.is_firm else tables + dealt


def _dealt(numbers: list[Number], data: Dataset) -> Iterator[LogTable]:
    """NumPy leaves out the middle of a long array, so the steps after its dots are not known."""
    cut = next((place for place, one in enumerate(numbers) if place and "..." in one.label), None)
    return dealt_tables(numbers[:cut], data) if len(numbers[:cut]) > 1 else iter(())


def _is_ragged(table: LogTable, lines: list[Line]) -> bool:
    """Whether its lines are only the middle of something longer, such as a wrapped array."""
    above = [
        line for line in lines[:200] if line.place in (table.first_place - 1, table.first_place)
    ]
    return any(line.text.count("[") > line.text.count("]") for line in above)


def _without_last_rows(table: LogTable) -> Iterator[LogTable]:
    """The answer may be printed just as the steps were."""
    if table.is_numbered or table.rows < 4:
        return
    if table.is_dealt and len(table.places) < table.rows:  # an array is printed all at once
        return
    for count in (1, 2) if len(table.columns) == 1 and not table.is_presented else (1,):
        columns = [one.some(slice(table.rows - count)) for one in table.columns]
        yield LogTable(columns)


def _peeled_from(table: LogTable, run: LoggedRun) -> set[int]:
    """The lines of the same form that this table leaves out."""
    same = [one for one in run.tables if table.first_place in one.places]
    return same[0].places - table.places if same else set()


def _of_a_table(table: LogTable, remarks: Remarks) -> Iterator[Sightings]:
    before = [pair for pair in remarks.pairs if pair.place < table.first_place]
    after = [pair for pair in remarks.pairs if pair.place > table.last_place]
    alphas = [one.values[0] for one in table.columns if is_called_alpha(one.label)]
    has_costs = any(column.role is Role.COST for column in table.columns)
    lone_costs = [
        cost._replace(role=Role.NONE) if has_costs and cost.line < table.first_place else cost
        for cost in remarks.costs
        if not table.first_place <= cost.line <= table.last_place
    ]
    common = Sightings(
        starts=starts_of(before),
        lone_costs=_ends(lone_costs),
        answers=tuple(one.answer for one in after if one.is_presented and not one.is_a_start)[-4:],
        step_counts=remarks.step_counts,
        alphas=(*(float(alpha) for alpha in alphas if 0 < alpha < 100), *remarks.alphas),
    )
    for slopes, intercepts, lead in _choices(table):
        if lead.counts is None or (np.diff(lead.counts) >= 0).all():
            yield _with_columns(common, table, slopes, intercepts, lead)


def _choices(table: LogTable) -> Iterator[tuple[LogColumn | None, LogColumn | None, LogColumn]]:
    """The slopes, the intercepts, and the column that the steps are judged by."""
    by_role = {role: [one for one in table.columns if one.role is role] for role in Role}
    slopes = by_role[Role.SLOPE]
    intercepts = by_role[Role.INTERCEPT]
    # Of an old and a new value on one line, the new one comes last.
    named = [(m, b) for m in slopes[::-1][:2] for b in intercepts[::-1][:2] if _are_level(m, b)]
    if named:
        exchanged = named[0][::-1]
        yield from ((m, b, m) for m, b in [*named, exchanged])
        return

    unlabelled = [one for one in by_role[Role.NONE] if _may_be_part_of_a_run(one)]
    unlabelled = [one for one in unlabelled if not is_aside(one.label)] or unlabelled
    parameters = slopes + intercepts + by_role[Role.PARAMETER]
    possible = [one for one in table.columns if one in parameters or one in unlabelled]
    neighbours = [pair for a, b in pairwise(possible) for pair in ((a, b), (b, a))]
    pairs = [*permutations(parameters[:3], 2), *neighbours]
    level = [(m, b) for m, b in dict.fromkeys(pairs) if _are_level(m, b)]
    level.sort(key=lambda pair: -sum(one in parameters for one in pair))
    yield from ((m, b, m) for m, b in level[:_MOST_PAIRS])
    yield from ((m, None, m) for m in slopes[:1])
    yield from ((None, b, b) for b in intercepts[:1])
    if len(parameters) < 2:
        positive = [one for one in unlabelled if len(unlabelled) == 1 or not (one.values < 0).any()]
        costs = by_role[Role.COST][:2] or positive[::-1][:_MOST_UNLABELLED]
        yield from ((None, None, one) for one in costs)


def _may_be_part_of_a_run(column: LogColumn) -> bool:
    is_a_total = column.is_constant and column.numbers[0].slack == 0.5 and column.values[0] != 0
    return not is_a_total and not is_called_alpha(column.label)


def _are_level(first: LogColumn, second: LogColumn) -> bool:
    """Whether they have a number for each of the same steps."""
    if first.counts is None or second.counts is None:
        return first.counts is second.counts and len(first.numbers) == len(second.numbers)
    return np.array_equal(first.counts, second.counts)


def _with_columns(
    common: Sightings,
    table: LogTable,
    slopes: LogColumn | None,
    intercepts: LogColumn | None,
    lead: LogColumn,
) -> Sightings:
    rest = [one for one in table.columns if one not in (slopes, intercepts, lead)]
    placed = [one for one in rest if _can_stand_beside(one, lead)]
    costs = [_series(one) for one in placed if one.role is Role.COST]
    unlabelled = [one for one in placed if one.role is Role.NONE and not one.is_constant]
    unlabelled = [one for one in unlabelled if not is_aside(one.label)][:_MOST_UNLABELLED]
    costs += [_series(one)._replace(is_shown=False) for one in unlabelled]
    if not (slopes or intercepts):
        costs.insert(0, _series(lead))

    doubt = ""
    strays = [one for one in rest if one not in placed and one.role is not Role.NONE]
    if strays:
        doubt = f"we cannot tell which steps its column {name_from(strays[0].label)} belongs to."
    if slopes and intercepts and (slopes.role, intercepts.role) == (Role.INTERCEPT, Role.SLOPE):
        doubt = "it calls the slope the intercept, and the intercept the slope."
    return replace(
        common,
        slopes=_parameter(slopes, intercepts),
        intercepts=_parameter(intercepts, slopes),
        costs=tuple(costs),
        other_lines=tuple(_series(one) for one in placed if one.role not in (Role.COST, Role.NONE)),
        bare=tuple(_series(one) for one in unlabelled if one.is_bare),
        is_numbered=lead.counts is not None,
        doubt=doubt,
    )


def _parameter(column: LogColumn | None, other: LogColumn | None) -> LoggedValues | None:
    """A 0 or 0.0 that never changes was printed as finely as the other, less its trailing zeros."""
    if column is None:
        return None
    series = _series(column)
    if other and column.is_constant and column.slack.min() >= max(0.05, 100 * other.slack.min()):
        return series._replace(slack=np.full_like(series.slack, other.slack.min()))
    return series


def _can_stand_beside(column: LogColumn, lead: LogColumn) -> bool:
    if column.counts is None and lead.counts is None:
        return abs(len(column.numbers) - len(lead.numbers)) <= 1
    return column.counts is not None and lead.counts is not None


def _series(column: LogColumn) -> LoggedValues:
    counts = np.arange(len(column.numbers)) if column.counts is None else column.counts
    return LoggedValues(name_from(column.label), counts, column.values, column.slack)


def _of_the_end_alone(remarks: Remarks) -> Iterator[Sightings]:
    """With no table, the last line that it reports is a table of one row."""
    pairs = remarks.pairs
    starts = [one for one in pairs if one.is_a_start or (one is not pairs[-1] and _is_round(one))]
    ends = [pair for pair in pairs if pair not in starts]
    presented = [pair.answer for pair in ends if pair.is_presented][-4:]
    costs = remarks.costs
    if len(starts) > 1 and ends:  # some courses try the cost out on a few lines first
        tried_until = min(starts[-1].place + 1, ends[0].place - 1)
        costs = [one if one.line > tried_until else one._replace(role=Role.NONE) for one in costs]
    common = Sightings(
        starts=starts_of(starts),
        lone_costs=_ends(costs),
        answers=tuple(presented),
        step_counts=remarks.step_counts,
        alphas=remarks.alphas,
    )
    for slope, intercept, *_ in presented or [pair.answer for pair in ends[::-1][:2]]:
        m = _one_row(slope)
        b = _one_row(intercept)
        yield replace(common, slopes=m, intercepts=b)
        if m and b:
            yield replace(common, slopes=b, intercepts=m)
    if costs and not presented:
        only = LoggedValues.of_one(costs[-1])
        yield replace(common, costs=(only,), lone_costs=_ends(costs[:-1]))


def _is_round(pair: Pair) -> bool:
    return all(number.value == round(number.value, 1) for number in pair.answer[:2] if number)


def _one_row(number: Number | None) -> LoggedValues | None:
    return LoggedValues.of_one(number) if number else None


def _ends(costs: list[Number]) -> tuple[Number, ...]:
    """Costs outside a table belong to the start or to the end, so those between are left out."""
    return tuple(costs if len(costs) <= 6 else costs[:2] + costs[-4:])


def _coarsest_precision(lines: list[Line]) -> float:
    """A 32-bit float prints nine digits at most, unless it is widened first."""
    numbers = [one for line in lines[:30] + lines[-10:] for one in line.numbers[:40]]
    if any(_LARGEST_FLOAT32 < abs(number.value) < np.inf for number in numbers):
        return FLOAT64
    long = [number for number in numbers if number.digits > 9]
    widened = [one for one in long if one.is_near(float(np.float32(one.value)), one.slack / 1000)]
    return FLOAT32 if 4 * len(widened) >= len(long) else FLOAT64
