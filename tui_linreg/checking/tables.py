"""Lines that differ only in their numbers are the rows of a table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import isfinite, sqrt

import numpy as np

from ..descent import Floats
from ..engine.dataset import Dataset, Indices
from ..errors import InputError
from ..judging.printout import Number, Role, is_aside, role_of
from ..judging.replaying.sightings import MOST_STEPS
from .log import Line, letters_of

STEP_WORDS = r"it[eé]ra|iter|epoc|époc|époq|step|schritt|paso|passo"
_STEP = re.compile(rf"(?i){STEP_WORDS}|^\W*(?:i|it|k|t|ep)\W*$")
_OF_BOTH = re.compile(r"(?i)(?:\btheta|θ|param\w*)\W*$")
_WIDEST = 14  # numbers on a line of a table
_SHORTEST_LIST = 4
_EVERY_DIGIT = 1e-15  # of a number, which is all that a 64-bit float holds
_TALLEST_BLOCK = 8  # lines that are printed for one step


@dataclass(frozen=True, eq=False)
class LogColumn:
    label: str
    role: Role
    numbers: list[Number]
    counts: Indices | None = None  # the step number that the log gives for each
    is_bare: bool = False  # whether its lines have no words at all

    @cached_property
    def values(self) -> Floats:
        return np.array([number.value for number in self.numbers])

    @cached_property
    def slack(self) -> Floats:
        """Among numbers that show every digit, a short one such as 0.5 is exact too."""
        slack = np.array([number.slack for number in self.numbers])
        has_fixed_decimals = len(np.unique(slack[np.isfinite(self.values)])) == 1
        if has_fixed_decimals:
            return slack
        is_long = slack < _EVERY_DIGIT * np.abs(self.values)
        among_them = slice(np.flatnonzero(is_long).max(initial=0))
        finest = _EVERY_DIGIT * np.abs(self.values[among_them])
        slack[among_them] = np.fmin(slack[among_them], finest)
        return slack

    @cached_property
    def places(self) -> Indices:
        """Of the line that each is on."""
        return np.array([number.line for number in self.numbers])

    @property
    def is_constant(self) -> bool:
        return bool((self.values == self.values[0]).all())

    def some(self, rows: slice) -> "LogColumn":
        counts = None if self.counts is None else self.counts[rows]
        return replace(self, numbers=self.numbers[rows], counts=counts)


@dataclass(frozen=True, eq=False)
class LogTable:
    columns: list[LogColumn]  # without the one that counts the steps
    counter_place: int | None = None  # of the line with its first step number
    is_dealt: bool = False  # whether we dealt a list into columns, which is only a guess

    @cached_property
    def places(self) -> set[int]:
        return {place for column in self.columns for place in column.places.tolist()}

    @cached_property
    def first_place(self) -> int:
        return min(self.places)

    @cached_property
    def last_place(self) -> int:
        return max(self.places)

    @property
    def rows(self) -> int:
        return max(len(column.numbers) for column in self.columns)

    @property
    def is_numbered(self) -> bool:
        return any(column.counts is not None for column in self.columns)

    @property
    def is_firm(self) -> bool:
        """Two or three lines may be alike by chance, such as a slope and then an intercept."""
        return self.is_numbered or self.rows >= _SHORTEST_LIST

    @property
    def is_presented(self) -> bool:
        """Whether it is surely a table, and is said to hold slopes, intercepts or costs."""
        return self.is_firm and any(column.role is not Role.NONE for column in self.columns)


def tables_of(lines: list[Line], data: Dataset) -> tuple[list[LogTable], set[int]]:
    """The tables, and the places of the lines that print the data or something for each point."""
    about_points: set[int] = set()
    groups = []
    for rows in _alike(lines):
        columns = _columns_of(rows)
        if any(_echoes(column.values, data) for column in columns):
            about_points.update(row.place for row in rows)
        elif len(rows) > 1:
            groups.append(columns)
    return [table for block in _blocks(groups) if (table := _table_of(block))], about_points


def lists_of(lines: list[Line]) -> Iterator[list[Number]]:
    """Numbers that follow one another with no words between: an array, however it wraps."""
    numbers: list[Number] = []
    above = None
    for line in lines:
        continues = above and line.place == above.place + 1 and line.heading == above.heading
        for place, number in enumerate(line.numbers):
            if numbers and (letters_of(number.label) or not (place or continues)):
                yield numbers
                numbers = []
            numbers.append(number)
        above = line
    if numbers:
        yield numbers


def is_long(numbers: list[Number]) -> bool:
    return len(numbers) >= _SHORTEST_LIST


def dealt_tables(numbers: list[Number], data: Dataset) -> Iterator[LogTable]:
    """Deal a list into columns like cards, in the ways that leave each column smoothest."""
    values = np.array([number.value for number in numbers[:400]])
    values = values[: max(4, np.isfinite(values).cumprod().sum())]  # until it overflows
    if _echoes(values, data):
        return

    sizes = np.nan_to_num(np.log(np.abs(values) + 1e-9), posinf=0)

    def roughness(count: int) -> float:
        """A column that converges is level, and one that blows up grows steadily."""
        growth = sizes[count:] - sizes[:-count]
        unsteadiness = np.abs(growth[count:] - growth[:-count]) if len(growth) > count else [1.0]
        return sqrt(count) * float(min(np.mean(np.abs(growth)), np.mean(unsteadiness)))

    counts = [count for count in (1, 2, 3, 4) if len(numbers) >= 2 * count]
    whole = [count for count in counts if len(numbers) % count == 0]
    choices = [min(counts, key=roughness), *sorted(whole, key=roughness)]
    if (values[1:] > values[:-1]).all():  # columns that take turns would go up and down
        choices.insert(0, 1)
    first = numbers[0]
    for count in list(dict.fromkeys(choices))[:3]:
        rows = len(numbers) // count
        role = first.role if count == 1 else Role.NONE
        columns = [
            LogColumn(first.label, role, numbers[one::count][:rows], is_bare=True)
            for one in range(count)
        ]
        if table := _table_of([columns]):
            yield replace(table, is_dealt=True)


def _alike(lines: list[Line]) -> list[list[Line]]:
    groups = defaultdict(list)
    header = ""
    for line in lines:
        count = len(line.numbers)
        if count > _WIDEST:
            continue
        if line.follows_heading and _names_in(line.heading, count):
            header = line.heading
        words = [letters_of(number.label) for number in line.numbers]
        if not any(words):  # what tells bare lines apart is above them or after them
            words.append(header if _names_in(header, count) else "")
            words.append(_last_word(line))
        groups[line.cell, tuple(words)].append(line)
    return list(groups.values())


def _last_word(line: Line) -> str:
    last = line.text.split()[-1].rstrip(".!")
    return last if last.isalpha() and isfinite(line.numbers[-1].value) else ""


def _is_bare(line: Line) -> bool:
    return not any(letters_of(number.label) for number in line.numbers)


@lru_cache(maxsize=64)
def _names_in(header: str, count: int) -> list[str]:
    """A name for each column, if this line has them. A pandas index has none."""
    if count < 2 or header.endswith((".", ":", "!", "=")):
        return []
    for separator in (r"\s*[,;|\t]\s*", r"\s{2,}", r"\s+"):
        names = re.split(separator, header.strip(" |#"))
        if len(names) in (count, count - 1) and all(names):
            return [""] * (count - len(names)) + names
    return []


def _columns_of(rows: list[Line]) -> list[LogColumn]:
    first = rows[0]
    names = _names_in(first.heading, len(first.numbers)) if _is_bare(first) else []
    if first.follows_heading and re.search(r"[a-z],[a-z]", first.heading):
        names = _csv_names(first) or names
    columns = []
    for place, number in enumerate(first.numbers):
        numbers = [row.numbers[place] for row in rows]
        if names:
            columns.append(LogColumn(names[place], role_of(names[place]), numbers))
        else:
            columns.append(
                LogColumn(number.label, _role_in(first, place), numbers, is_bare=_is_bare(first))
            )
    return columns


def _csv_names(line: Line) -> list[str]:
    """Some cells of a CSV file may be words, and those have no column."""
    names = line.heading.split(",")
    cells = line.text.split(",")
    if len(names) != len(cells):
        return []
    kept = [name for name, cell in zip(names, cells, strict=True) if re.match(r"\s*-?\d", cell)]
    return kept if len(kept) == len(line.numbers) else []


def _role_in(line: Line, place: int) -> Role:
    """A list of weights holds both parameters, and a list of errors has one for each point."""
    number = line.numbers[place]
    if number.may_be_aside:
        return Role.NONE
    if "[" not in number.label[-4:] or is_aside(number.label):
        return number.role
    if _OF_BOTH.search(number.label):
        return Role.PARAMETER
    if not _opens_a_list(line, place):
        return number.role
    return Role.NONE if number.role in (Role.COST, Role.NONE) else Role.PARAMETER


def _opens_a_list(line: Line, place: int) -> bool:
    following = line.numbers[place + 1 : place + 2]
    return any(not number.label.strip(" ,;") for number in following)


def _echoes(values: Floats, data: Dataset) -> bool:
    """Whether these begin as x or y does. An x of 1, 2, 3 cannot be told from step numbers."""
    count = min(len(values), 5, data.count)
    for ours in (data.x[:count], data.y[:count]):
        counts_up = (np.diff(ours) == 1).all()
        if count > 2 and not counts_up and np.allclose(values[:count], ours, rtol=1e-4):
            return True
    return False


def _blocks(groups: list[list[LogColumn]]) -> list[list[list[LogColumn]]]:
    """A program may print several lines at each step. Then their rows take turns."""
    blocks: list[list[list[LogColumn]]] = []
    end = -1
    for columns in groups:
        places = columns[0].places.tolist()
        if places[0] > end:
            blocks.append([])
        blocks[-1].append(columns)
        # The last line of a form may come long after the rest, as an answer does after a start.
        end = max(end, places[-1] if _is_close(places) else places[-2])
    return blocks


def _is_close(places: list[int]) -> bool:
    return len(places) == 2 and places[1] - places[0] <= _TALLEST_BLOCK


def _table_of(block: list[list[LogColumn]]) -> LogTable | None:
    counters = [_counter_in(columns) for columns in block]
    shared = max(filter(None, counters), key=lambda one: len(one.numbers), default=None)
    columns = []
    for group, own in zip(block, counters, strict=True):
        for column in group:
            if column is own or _is_counter(column):
                continue
            if own:
                columns.append(replace(column, counts=own.values.astype(np.int64)))
            else:
                columns.append(_numbered_by(shared, column) if shared else column)
    counter_place = int(shared.places[0]) if shared else None
    return LogTable(columns, counter_place) if columns else None


def _counter_in(columns: Sequence[LogColumn]) -> LogColumn | None:
    counters = [column for column in columns if _is_counter(column)]
    if not counters:
        return None
    named = [column for column in counters if _STEP.search(column.label)]
    counter = (named or counters)[0]
    begins_again = (np.diff(counter.values) < 0).any()
    if begins_again and any(_repeats(column) for column in columns):
        return None  # it counts the batches of each epoch
    if counter.values.max() > MOST_STEPS:
        raise InputError(f"the log runs past the limit of {MOST_STEPS:,} steps.")
    return counter


def _repeats(column: LogColumn) -> bool:
    """Whether it counts epochs, in a table that has a row for each batch."""
    if not (re.search(f"(?i){STEP_WORDS}", column.label) and _is_whole(column)):
        return False
    if column.is_constant or len(column.numbers) < 3:
        return False
    return bool((np.diff(column.values) == 0).mean() > 0.4)


def _is_whole(column: LogColumn) -> bool:
    values = column.values
    return bool(
        np.isfinite(values).all() and (values == values.round()).all() and values.min() >= 0
    )


def _is_counter(column: LogColumn) -> bool:
    """Whole numbers that go up, though they may begin again for another run."""
    if column.role is not Role.NONE or len(column.numbers) < 2 or not _is_whole(column):
        return False
    gaps = np.diff(column.values)
    if (gaps > 0).mean() < 0.6 or (gaps[:-1] == 0).any():
        return False
    if _STEP.search(column.label):
        return True
    if len(gaps) < 2 or column.values.max() > MOST_STEPS or is_aside(column.label):
        return False
    signs = [
        column.numbers[0].slack == 0.5,  # it is printed as an integer
        column.values[0] <= 1,
        np.mean(gaps == np.median(gaps)) >= 0.5,  # it goes up evenly
    ]
    return sum(map(bool, signs)) >= 2


def _numbered_by(counter: LogColumn, column: LogColumn) -> LogColumn:
    """Take the step numbers from another line of the same block."""
    is_above = column.places[0] < counter.places[0] and len(column.numbers) <= len(counter.numbers)
    if is_above and column.places[-1] < counter.places[-1]:
        rows = counter.places.searchsorted(column.places)
    else:
        rows = counter.places.searchsorted(column.places, side="right") - 1
    # A line of the same form may come before the loop, and another after it.
    first = int(rows[0] < 0)
    last = len(rows) - int(len(rows) > 1 and rows[-1] == rows[-2])
    rows = rows[first:last]
    if len(rows) < 2 or rows[0] < 0 or (np.diff(rows) == 0).any():
        return column
    counts = counter.values[rows].astype(np.int64)
    return replace(column.some(slice(first, last)), counts=counts)
