"""The numbers that stand outside a run's table: its start, its answer, a cost, its α."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..judging.evidence import Answer
from ..judging.printout import Number, Role, is_aside, role_of
from ..judging.replaying.sightings import MOST_STEPS, Start, printed_start
from .log import Line, letters_of
from .tables import STEP_WORDS, lists_of

_OF_THE_START = re.compile(r"(?i)initial\w*|start\w*|begin\w*|before|inicial")
_OF_A_LINE = re.compile(
    r"(?i)theta|θ|param|weights|coef|beta|\b[mwab]\W{1,3}[mwabc]\b|found|result|optim|learn[et]"
    r"|\bfit|\bline\b|model|^\W*final\W*$"
)
_NOT_OF_A_LINE = re.compile(r"(?i)predi|shape|size|time|rate|range|mean|score")
_ALPHA = re.compile(r"(?i)(?:\blr|rate|alpha|α|\beta|η|step.?size)\W*(?:of|is)?\W*$")
_STEP_COUNT = re.compile(
    rf"(?i)(?<![\d.])(\d{{1,7}}) ?(?:{STEP_WORDS})"
    rf"|(?:{STEP_WORDS})\w*\W{{1,4}}(\d{{1,7}})(?![\d.]\d)"
)
_LINE_ROLES = Role.SLOPE, Role.INTERCEPT, Role.PARAMETER
_MOST_LINES = 60  # from each end, since a log may be all chatter
_MOST = 4  # of each kind


class Pair(NamedTuple):
    """Two numbers that may be a line."""

    answer: Answer
    place: int
    is_presented: bool  # whether the log says so, in which case they must be explained
    is_a_start: bool


class Remarks(NamedTuple):
    pairs: list[Pair]
    costs: list[Number]
    alphas: tuple[float, ...]
    step_counts: tuple[int, ...]


def remarks_in(lines: list[Line]) -> Remarks:
    if len(lines) > 2 * _MOST_LINES:
        lines = _telling(lines)
    numbers = [_with_its_role(number, line) for line in lines for number in line.numbers[:20]]
    by_place = {line.place: line for line in lines}
    named = list(_named_pairs(numbers, by_place))
    taken = {number for pair in named for number in pair.answer[:2]}
    unnamed = [
        pair for pair in _unnamed_pairs(lines, by_place) if taken.isdisjoint(pair.answer[:2])
    ]
    in_pairs = taken | {number for pair in unnamed for number in pair.answer[:2]}
    alone = [_alone(number, by_place) for number in numbers if number not in in_pairs]
    pairs = sorted([*named, *unnamed, *filter(None, alone)], key=lambda pair: pair.place)

    costs = [number for number in numbers if number.role is Role.COST]
    alphas = [one.value for one in numbers if is_called_alpha(one.label) and 0 < one.value < 100]
    counts = [int(a or b) for line in lines for a, b in _STEP_COUNT.findall(line.text[:500])]
    counts = [count for count in counts if 0 < count <= MOST_STEPS]
    return Remarks(pairs, costs, _last_few(alphas), _last_few(counts))


def is_called_alpha(label: str) -> bool:
    return bool(_ALPHA.search(label))


def speaks_of_the_start(text: str) -> bool:
    return bool(_OF_THE_START.search(text[:200]))


def starts_of(pairs: list[Pair]) -> tuple[Start, ...]:
    starts = []
    for pair in [one for one in pairs if one.is_presented][-2:]:
        m, b = pair.answer[:2]
        if m and b and np.isfinite(m.value + b.value):
            starts.append(printed_start(m, b))
            if not pair.answer.has_an_order:
                starts.append(printed_start(b, m))
    return tuple(starts)


def _telling(lines: list[Line]) -> list[Line]:
    labelled = [line for line in lines if any(one.role is not Role.NONE for one in line.numbers)]
    kept = [*lines[:_MOST_LINES], *labelled[-_MOST_LINES:], *lines[-_MOST_LINES:]]
    return sorted({line.place: line for line in kept}.values(), key=lambda line: line.place)


def _last_few(values: list) -> tuple:  # type: ignore[type-arg]
    return tuple(dict.fromkeys(values))[-_MOST:]


def _with_its_role(number: Number, line: Line) -> Number:
    """The start's line and cost are no answer, but here they are wanted."""
    if number.role is not Role.NONE or not speaks_of_the_start(line.text):
        return number
    if is_aside(_OF_THE_START.sub("", line.numbers[0].label)):
        return number
    return number._replace(role=role_of(_OF_THE_START.sub("", number.label)))


def _named_pairs(numbers: list[Number], lines: dict[int, Line]) -> Iterator[Pair]:
    """Such as "m = 2, b = 3" and "θ0 = 3, θ1 = 2", on one line or on two."""
    waiting = None
    for number in numbers:
        if number.role not in _LINE_ROLES:
            continue
        is_near = waiting and number.line - waiting.line <= 2
        if waiting and is_near and waiting.role is not number.role:
            roles = {waiting.role: waiting, number.role: number}
            if Role.PARAMETER in roles:
                yield _pair(Answer(waiting, number, is_numbered=True), lines)
            else:
                yield _pair(Answer(roles[Role.SLOPE], roles[Role.INTERCEPT]), lines)
            waiting = None
        elif waiting and is_near and number.role is Role.PARAMETER:
            yield _pair(Answer(waiting, number, is_numbered=True), lines)
            waiting = None
        else:
            waiting = number


def _unnamed_pairs(lines: list[Line], by_place: dict[int, Line]) -> Iterator[Pair]:
    """Such as "theta = [3, 2]", or two bare numbers, or two with names that we do not know."""
    singles = []
    for numbers in lists_of(lines):
        first = numbers[0]
        line = by_place[first.line]
        words = first.label if letters_of(first.label) or not line.follows_heading else line.heading
        if is_aside(_OF_THE_START.sub("", words)) or first.role is Role.COST:
            continue
        if len(numbers) == 1:
            singles.append(first)
            continue
        if len(numbers) > 3:
            continue
        are_whole = all(number.slack == 0.5 and number.value for number in numbers)
        is_bare = not letters_of(words) and not are_whole
        is_called_so = _OF_A_LINE.search(words) and not _NOT_OF_A_LINE.search(words)
        is_presented = len(numbers) == 2 and bool(
            is_bare or is_called_so or first.role in _LINE_ROLES
        )
        for one, other in pairwise(numbers):
            yield _pair(Answer(one, other, is_numbered=True), by_place, is_presented)
    for one, other in pairwise(singles):
        are_fractions = one.slack < 0.5 and other.slack < 0.5
        if other.line - one.line <= 1 and are_fractions and not is_called_alpha(one.label):
            roles = [number.role in _LINE_ROLES for number in (one, other)]
            are_letters = all(re.search(r"\b\w\W*$", number.label) for number in (one, other))
            yield _pair(Answer(one, other, is_numbered=True), by_place, any(roles) and are_letters)


def _alone(number: Number, lines: dict[int, Line]) -> Pair | None:
    """A slope with no intercept, or the reverse. A lone "m = 47" is the number of points."""
    if number.role not in (Role.SLOPE, Role.INTERCEPT) or number.slack == 0.5:
        return None
    is_slope = number.role is Role.SLOPE
    return _pair(Answer(number, None) if is_slope else Answer(None, number), lines)


def _pair(answer: Answer, lines: dict[int, Line], is_presented: bool = True) -> Pair:
    first = answer.slope or answer.intercept
    assert first
    line = lines[first.line]
    words = line.text[:200] + (line.heading if line.follows_heading else "")
    is_a_start = bool(_OF_THE_START.search(words)) and not re.search(r"(?i)final|after", line.text)
    return Pair(answer, line.place, is_presented, is_a_start)
