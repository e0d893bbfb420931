"""What the recorder brought back, as NumPy arrays."""

from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..descent import Floats
from ..engine.dataset import Indices
from ..judging.printout import with_plain_commas
from .recorder.sites import root_of


class Mishap(NamedTuple):
    """Something that stopped the program, or one of its cells."""

    kind: str  # the name of an exception, "time limit" or "crash"
    message: str
    source: str
    line: int


class Assignment(NamedTuple):
    target: str
    line: int
    is_worked_out: bool  # rather than a plain number


class Printed(NamedTuple):
    clock: int  # the rows that had been recorded when it began
    text: str


class Passage:
    """A loop or a function, as it is written."""

    def __init__(self, facts: dict[str, Any]) -> None:
        self.source: str = facts["source"]
        self.name: str = facts["name"]
        self.first: int = facts["first"]
        self.last: int = facts["last"]
        self.assignments = [Assignment(*one) for one in facts["assignments"]]
        # For a function: the clock at each of its first calls, and its numbers when it returned.
        self.calls: list[tuple[int, dict[str, float]]] = facts.get("calls", [])

    def lines_that_set(self, name: str) -> list[Assignment]:
        """Those that name it exactly or, failing that, those that set what it is part of."""
        exact = [one for one in self.assignments if one.target.removesuffix(".data") == name]
        whole = name.partition("[")[0]
        return exact or [
            one
            for one in self.assignments
            if one.target.partition("[")[0].removesuffix(".data") == whole
        ]


class RecordedLoop(Passage):
    """It has a row of numbers for each time that it was entered, and one after each pass."""

    def __init__(self, facts: dict[str, Any], columns: list[Floats]) -> None:
        super().__init__(facts)
        table = np.frombuffer(facts["rows"]).reshape(-1, 1 + len(facts["names"]))
        self.clocks = table[:, 0]
        self.series: dict[str, Floats] = dict(zip(facts["names"], table.T[1:], strict=True))
        entries = np.array(facts["entries"], np.int64)
        self.entries: Indices = entries[entries < len(table)]
        self.is_cut: bool = facts["is_cut"]
        self.literals: list[float] = facts["literals"]
        self.totals: list[str] = facts["totals"]
        self.trainable: list[str] = facts["trainable"]
        self.leaves_at: int = facts["leaves at"]
        self.mentions: list[str] = facts["mentions"]
        self.snapshots: dict[int, dict[str, Any]] = facts["snapshots"]
        self._facts = facts
        self._columns = columns

    def is_temporary(self, name: str) -> bool:
        return root_of(name) in self._facts["temporaries"]

    def columns_at(self, row: int, kind: str = "columns") -> dict[str, Floats]:
        numbers = self.snapshots.get(row, {}).get(kind, {})
        return {name: self._columns[number] for name, number in numbers.items()}

    def histories_at(self, last_row: int) -> dict[str, Floats]:
        numbers = self._facts["histories"].get(last_row, {})
        return {name: self._columns[number] for name, number in numbers.items()}

    @cached_property
    def streams(self) -> dict[str, tuple[Floats, Indices]]:
        """Each has its batches one after another, and their sizes: one for each pass."""
        return {
            name: (np.frombuffer(values), np.array(sizes, np.int64))
            for name, (values, sizes) in self._facts["streams"].items()
        }


class Record:
    def __init__(self, contents: dict[str, Any]) -> None:
        columns = [np.frombuffer(column) for column in contents.get("columns", [])]
        loops = [RecordedLoop(facts, columns) for facts in contents.get("loops", [])]
        self.loops = [loop for loop in loops if len(loop.clocks) > len(loop.entries)]
        self.functions = [Passage(facts) for facts in contents.get("functions", [])]
        self.sources: dict[str, str] = contents.get("sources", {})
        self.mishaps = [Mishap(**one) for one in contents.get("mishaps", [])]
        self._head = contents.get("output", [])
        self._tail = contents.get("last output", [])
        self._has_a_gap: bool = contents.get("has dropped output", False)

    @cached_property
    def output(self) -> str:
        """All that was kept of what it printed."""
        head, tail = ("".join(text for _, _, text in part) for part in (self._head, self._tail))
        return f"{head}\n[…]\n{tail}" if self._has_a_gap else head + tail

    @cached_property
    def printed(self) -> list[Printed]:
        """The whole lines of its standard output."""
        if self._has_a_gap:
            lines = _lines(self._head)[:-1] + _lines(self._tail)[1:]
        else:
            lines = _lines(self._head + self._tail)
        texts = with_plain_commas("\n".join(line.text for line in lines)).split("\n")
        return [Printed(line.clock, text) for line, text in zip(lines, texts, strict=False)]

    def text_at(self, source: str, line: int) -> str:
        lines = self.sources.get(source, "").split("\n")
        return lines[line - 1] if 0 < line <= len(lines) else ""


def place(source: str, line: int) -> str:
    """Such as "mine.py, line 7" or "cell 3, line 2"."""
    name = Path(source).name
    is_a_kernels_cell = "ipykernel" in source or name.startswith(("<ipython", "ipython-input"))
    return f"line {line} of its cell" if is_a_kernels_cell else f"{name}, line {line}"


def _lines(writes: list[tuple[int, bool, str]]) -> list[Printed]:
    lines = []
    unfinished: list[str] = []
    began = 0
    for clock, is_error, text in writes:
        if is_error:
            continue
        if not unfinished:
            began = clock
        *ended, rest = text.replace("\r", "\n").split("\n")
        for part in ended:
            lines.append(Printed(began, "".join([*unfinished, part])))
            unfinished = []
            began = clock
        if rest:
            unfinished.append(rest)
    return [*lines, Printed(began, "".join(unfinished))]
