"""A descent's source: its loop, the functions that it calls, and the values that each line set."""

import re
from bisect import bisect_left
from functools import cached_property
from math import isnan
from typing import NamedTuple

from ..formatting import brief
from .guesses import Guess
from .record import Passage, Record


class SourceLine(NamedTuple):
    source: str
    number: int


class Listing:
    def __init__(self, record: Record, guess: Guess) -> None:
        self.record = record
        self._guess = guess
        self._loop = guess.stretch.loop
        self._clocks = guess.stretch.clocks

    @cached_property
    def blocks(self) -> list[Passage]:
        """The loop, with any that is around it, and then the functions that ran inside it."""
        loop = self._loop
        around = [
            other
            for other in self.record.loops
            if other.source == loop.source and other.first <= loop.first and loop.last <= other.last
        ]
        called = [
            function
            for function in self.record.functions
            if function.name in loop.mentions or self._calls_in(function, 1)
        ]
        outermost = min(around, key=lambda block: block.first)
        return [outermost, *(block for block in called if not _overlap(block, outermost))]

    def values_at(self, step: int) -> dict[SourceLine, list[str]]:
        """What the update from this step to the next set, such as "m = 1.5", beside each line."""
        passes = self._guess.passes
        if step + 1 >= len(passes):
            return {}
        number = int(passes[step + 1])
        numbers = {name: values[number] for name, values in self._guess.stretch.series.items()}
        numbers = _worth_showing(numbers)
        for parameter in (self._guess.m, self._guess.b):
            numbers[parameter.name] = parameter.values[number]
        scopes: list[tuple[Passage, dict[str, float]]] = [(self._loop, numbers)]
        for function in self.blocks[1:]:
            scopes += [
                (function, _worth_showing(call)) for call in self._calls_in(function, number)[-1:]
            ]

        values: dict[SourceLine, list[str]] = {}
        for block, scope in scopes:
            for name, value in scope.items():
                if line := self._last_to_set(block, name):
                    values.setdefault(line, []).append(f"{name} = {brief(value)}")
        return values

    def line_that_moved(self, which: str, step: int) -> SourceLine:
        """For "m" or "b": the line that worked out its value at this step."""
        parameter, other = self._guess.m, self._guess.b
        if which == "b":
            parameter, other = other, parameter
        passes = self._guess.passes
        number = int(passes[min(max(step, 1), len(passes) - 1)])
        value = parameter.values[number]
        own = self._last_to_set(self._loop, parameter.name)
        has_moved = value != parameter.values[number - 1]
        # If the loop only copies the value, from a function or a variable, go to where it was made.
        scopes = [(one, call) for one in self.blocks[1:] for call in self._calls_in(one, number)]
        scopes.append(
            (self._loop, {name: one[number] for name, one in self._guess.stretch.series.items()})
        )
        for block, scope in scopes if has_moved else ():
            # A fault can make the two parameters equal, without one being a copy of the other.
            holders = [name for name, held in scope.items() if held == value and name != other.name]
            lines = [self._last_to_set(block, name) for name in holders]
            if made := [line for line in lines if line]:
                return min(made)
        return own or self._a_librarys_step() or SourceLine(self._loop.source, self._loop.first)

    def line_that_feeds(self, line: SourceLine) -> tuple[str, SourceLine] | None:
        """The one variable that an update takes from elsewhere in the loop, such as a gradient."""
        text = self.record.text_at(*line).partition("#")[0].partition("=")[2]
        own = self._guess.m.name, self._guess.b.name
        feeds: dict[str, SourceLine] = {}
        for name in set(re.findall(r"[^\W\d][\w.]*", text)).difference(own):
            # A function's own line says more than the one that calls it.
            for block in reversed(self.blocks):
                if (source := self._last_to_set(block, name)) and source != line:
                    feeds.setdefault(name, source)
        return feeds.popitem() if len(feeds) == 1 else None

    def _last_to_set(self, block: Passage, name: str) -> SourceLine | None:
        assignments = block.lines_that_set(name) if name else []
        lines = [one.line for one in assignments if one.is_worked_out] or [
            one.line for one in assignments
        ]
        return SourceLine(block.source, max(lines)) if lines else None

    def _a_librarys_step(self) -> SourceLine | None:
        for block in self.blocks:
            for line in range(block.first, block.last + 1):
                if ".step(" in self.record.text_at(block.source, line):
                    return SourceLine(block.source, line)
        return None

    def _calls_in(self, function: Passage, number: int) -> list[dict[str, float]]:
        """Those during this pass, if it was one of the first few hundred."""
        first, end = (
            bisect_left(function.calls, self._clocks[row], key=lambda call: call[0])
            for row in (number - 1, number)
        )
        return [numbers for _, numbers in function.calls[first:end]]


def _worth_showing(numbers: dict[str, float]) -> dict[str, float]:
    """Not the items of a column, nor a NaN, which also stands for a value that is not set."""
    columns = tuple(name.removesuffix("2]") for name in numbers if name.endswith("[2]"))
    return {
        name: value
        for name, value in numbers.items()
        if name != "_" and not name.startswith(columns) and not isnan(value)
    }


def _overlap(one: Passage, other: Passage) -> bool:
    return one.source == other.source and one.first <= other.last and other.first <= one.last
