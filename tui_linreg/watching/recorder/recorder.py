"""The recorder. It is told when a loop begins, passes and ends, and when a function returns."""

from __future__ import annotations

import ast
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from types import FrameType
from typing import Any

from .scope import Scope
from .sites import Site, sites_in
from .tape import Store, Tape

# Of what a program prints, so many characters are kept from the start and from the end.
OUTPUT_HEAD = 1_000_000
OUTPUT_TAIL = 50_000
_MOST_CALLS = 300  # of each function, whose variables are kept


class Recorder:
    """Sites are known by number. Nothing that goes wrong in here may stop the learner's program."""

    def __init__(self) -> None:
        self.sites: list[Site] = []
        self.is_on: list[bool] = []  # whether each still wants to be told
        self.sources: dict[str, str] = {}
        self.mishaps: list[dict[str, Any]] = []  # the program's own errors
        self.on_idle: Callable[[], None] | None = None  # called when the outermost loop ends
        self._store = Store()
        self._tapes: dict[int, Tape] = {}
        self._running: set[int] = set()
        self._calls: dict[int, list[tuple[int, dict[str, float]]]] = {}
        self._head: list[tuple[int, bool, str]] = []
        self._tail: deque[tuple[int, bool, str]] = deque()
        self._head_size = 0
        self._tail_size = 0
        self._has_dropped_output = False

    def add_source(self, name: str, text: str, tree: ast.AST) -> dict[int, Site]:
        self.sources[name] = text
        return self.add_sites(sites_in(name, tree))

    def add_sites(self, sites: Iterable[Site]) -> dict[int, Site]:
        added = dict(enumerate(sites, len(self.sites)))
        self.sites += added.values()
        self.is_on += [True] * len(added)
        return added

    def enter(self, number: int, frame: FrameType) -> None:
        if number not in self._tapes:
            self._tapes[number] = Tape(self.sites[number], self._store, partial(self._stop, number))
        is_outermost = not self._running
        self._running.add(number)
        try:
            self._tapes[number].enter(frame, is_outermost)
        except Exception:
            self._give_up(number)

    def passed(self, number: int, frame: FrameType) -> None:
        try:
            self._tapes[number].passed(frame)
        except Exception:
            self._give_up(number)

    def abandon(self, number: int) -> None:
        self._tapes[number].abandon()

    def leave(self, number: int, frame: FrameType) -> None:
        self._running.discard(number)
        try:
            self._tapes[number].leave(frame)
        except Exception:
            self._give_up(number)
        if self.on_idle and not self._running:
            self.on_idle()

    def returned(self, number: int, frame: FrameType) -> None:
        calls = self._calls.setdefault(number, [])
        if self._running:
            names = {target for target, _, _ in self.sites[number].assignments}
            variables = [
                pair for pair in frame.f_locals.items() if pair[0] in names or pair[0] == "self"
            ]
            calls.append((self._store.clock, Scope(variables).numbers))
        if len(calls) >= _MOST_CALLS:
            self._stop(number)

    def printed(self, text: str, is_error: bool) -> None:
        if not text:
            return
        if self._head_size + len(text) <= OUTPUT_HEAD and not self._tail:
            self._head.append((self._store.clock, is_error, text))
            self._head_size += len(text)
            return
        self._tail.append((self._store.clock, is_error, text[-OUTPUT_TAIL:]))
        self._tail_size += len(self._tail[-1][2])
        while self._tail_size > OUTPUT_TAIL:
            self._tail_size -= len(self._tail.popleft()[2])
            self._has_dropped_output = True

    def contents(self) -> dict[str, Any]:
        """All of it, as data that another Python can unpickle without importing anything."""
        loops = []
        for number, tape in list(self._tapes.items()):
            loop = tape.contents()
            loop["is_cut"] = loop["is_cut"] or number in self._running
            loops.append(loop)
        functions = [
            self.sites[number].facts() | {"calls": calls[:]}
            for number, calls in list(self._calls.items())
        ]
        return {
            "loops": loops,
            "functions": functions,
            "columns": self._store.by_number[:],
            "sources": dict(self.sources),
            "output": self._head[:],
            "last output": list(self._tail),
            "has dropped output": self._has_dropped_output,
            "mishaps": self.mishaps[:],
        }

    def _stop(self, number: int) -> None:
        self.is_on[number] = False
        self._running.discard(number)

    def _give_up(self, number: int) -> None:
        self._tapes[number].is_cut = True
        self._stop(number)
