"""What a watched program presented as its cost and as its answer."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise, permutations

import numpy as np

from ..descent import Floats
from ..engine.dataset import Flags
from ..engine.recipe import COSTS
from ..judging.evidence import Answer, Costs
from ..judging.printout import Number, Role, numbers_in
from .record import Record
from .search import Found

_MOST_AFTERWARDS = 60  # lines that are read, from each end of what follows a descent
_LONGEST_LINE = 2000
_NAMED_A_COST = re.compile(r"(?i)cost|loss|mse|\bj(?:\b|_)")
_AN_AVERAGE = re.compile(r"(?i)average|avg|mean (?!sq)|\bcv\b")
_MAY_HOLD_A_COST = re.compile(r"(?i)co[suû]|loss|err|se\b|j|kosten|fehler|失")


class Claims:
    def __init__(self, record: Record, found: Found, others: list[Found]) -> None:
        self._found = found
        self._all = [found, *others]
        self._clocks = found.guess.stretch.clocks[found.guess.passes]
        began, ended = found.guess.stretch.clocks[[0, -1]]
        later = [
            one.guess.stretch.clocks[0] for one in others if one.guess.stretch.clocks[0] > ended
        ]
        until = min(later, default=np.inf)
        self._during = [line for line in record.printed if began <= line.clock < ended]
        afterwards = [line.text for line in record.printed if ended <= line.clock < until]
        self._has_more_loops = any(loop.clocks[0] > ended for loop in record.loops)
        if len(afterwards) > 2 * _MOST_AFTERWARDS:
            afterwards = afterwards[:_MOST_AFTERWARDS] + afterwards[-_MOST_AFTERWARDS:]
        self._afterwards = [
            number
            for line, text in enumerate(afterwards)
            for number in numbers_in(text[:_LONGEST_LINE], line)
        ]

    @cached_property
    def costs(self) -> tuple[Costs, ...]:
        return *self._costs_during(), *self._costs_afterwards(), *self._costs_kept()

    @cached_property
    def answers(self) -> tuple[Answer, ...]:
        named = [one for one in self._afterwards if one.role in (Role.SLOPE, Role.INTERCEPT)]
        answers = []
        while named:
            first = named.pop(0)
            has_a_partner = (
                named and named[0].role is not first.role and named[0].line - first.line <= 2
            )
            pair = {one.role: one for one in ([first, named.pop(0)] if has_a_partner else [first])}
            answers.append(Answer(pair.get(Role.SLOPE), pair.get(Role.INTERCEPT)))
        answers = [answer for answer in answers if not self._is_mislabelled(answer)]
        answers += self._numbered_answers()
        answers += self._only_its_start()
        answers = [answer for answer in answers if not self._is_another_row(answer)]
        if len(answers) > 1 or self._has_more_loops:  # the start may be shown again, or set again
            answers = [answer for answer in answers if not _matches(answer, self._found)[0]]
        unnamed = [one for one in self._afterwards if one.role in (Role.PARAMETER, Role.NONE)]
        # These can only be recognized, so they need digits enough to rule out chance.
        pairs = [pair for pair in pairwise(unnamed) if pair[0].digits + pair[1].digits >= 4]
        return *answers, *(Answer(*pair, is_named=False) for pair in pairs[:200])

    def _is_mislabelled(self, answer: Answer) -> bool:
        """In "w and b: 2.5 1", the slope comes right after the intercept's name."""
        if answer.slope and answer.intercept:
            return False
        return bool(_matches(Answer(answer.intercept, answer.slope), self._found)[-1])

    def _numbered_answers(self) -> Iterator[Answer]:
        numbered = [one for one in self._afterwards if one.role is Role.PARAMETER]
        for first, second in zip(numbered[0::2], numbered[1::2], strict=False):
            if re.search(r"[0₀]\W*$", first.label):  # θ₀ is usually the intercept
                first, second = second, first
            yield Answer(first, second, is_numbered=True)

    def _only_its_start(self) -> Iterator[Answer]:
        """Two bare numbers are no claim, unless they are all that it prints, and are its start."""
        numbers = self._afterwards
        if len(numbers) != 2 or any(re.search(r"\w", number.label) for number in numbers):
            return
        for slope, intercept in permutations(numbers):
            matches = _matches(Answer(slope, intercept), self._found)
            if matches[0] and not matches[-1]:
                yield Answer(slope, intercept, is_numbered=True)
                return

    def _costs_during(self) -> Iterator[Costs]:
        by_label: dict[str, list[tuple[int, Number]]] = defaultdict(list)
        for clock, text in self._during:
            if _MAY_HOLD_A_COST.search(text):
                for place, number in enumerate(numbers_in(text[:_LONGEST_LINE])):
                    if number.role is Role.COST:
                        by_label[f"{number.label} {place}"].append((clock, number))
        for printed in by_label.values():
            clocks, numbers = zip(*printed, strict=True)
            rows = np.searchsorted(self._clocks, clocks, "right") - 1
            label = numbers[0].label
            # "Error" may be one point's, and so may anything printed many times in a step.
            is_of_a_point = bool(self._found.steps.batching) and not _NAMED_A_COST.search(label)
            if (np.diff(rows) > 0).all() and not is_of_a_point:
                values = np.array([number.value for number in numbers])
                slack = np.array([number.slack for number in numbers])
                yield Costs(_called(label), rows, values, slack)

    def _costs_afterwards(self) -> Iterator[Costs]:
        last = np.array([len(self._clocks) - 1])
        for number in self._afterwards:
            is_over_all_runs = len(self._all) > 1 and _AN_AVERAGE.search(number.label)
            if number.role is Role.COST and not (is_over_all_runs or self._is_another_cost(number)):
                yield Costs(
                    _called(number.label), last, np.array([number.value]), np.array([number.slack])
                )

    def _costs_kept(self) -> Iterator[Costs]:
        """A list of them, which is there to be plotted."""
        guess = self._found.guess
        for name, values in guess.stretch.histories.items():
            if _NAMED_A_COST.search(name) and len(guess.passes) == guess.stretch.passes + 1:
                kept = values[: guess.stretch.passes]
                yield Costs(name, np.arange(len(kept)), kept, np.zeros(len(kept)), is_shown=False)

    def _is_another_row(self, answer: Answer) -> bool:
        """From the middle of this run, as in a printed history, or from another of its descents."""
        for found in self._all:
            matches = _matches(answer, found)
            if found is self._found and (matches[-2:].any() or matches[0]):
                return False
            if matches.any():
                return True
        return False

    def _is_another_cost(self, number: Number) -> bool:
        for found, mse in zip(self._all, self._every_mse, strict=True):
            count = found.evidence.data.count
            for values in (np.sqrt(mse), *(cost.weight(count) * mse for cost in COSTS.values())):
                matches = _prints_as(values, number)
                if matches.any():
                    return found is not self._found or not matches[-2:].any()
        return False

    @cached_property
    def _every_mse(self) -> list[Floats]:
        return [found.evidence.data.bowl.cost(*found.evidence.rows.lines.T) for found in self._all]


def _matches(answer: Answer, found: Found) -> Flags:
    """For each of the descent's rows, whether it would print as this answer."""
    lines = found.evidence.rows.lines
    matches = np.ones(len(lines), bool)
    for number, values in zip(answer[:2], lines.T, strict=True):
        if number:
            matches &= _prints_as(values, number)
    return matches


def _prints_as(values: Floats, number: Number) -> Flags:
    return np.asarray(np.abs(values - number.value) <= number.slack + 1e-6 * abs(number.value))


def _called(label: str) -> str:
    words = re.findall(r"[^\W\d_]+", label)[-3:]
    return f'the printed "{" ".join(words)}"'
