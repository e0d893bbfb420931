"""Driving the recorder with sys.settrace, for code that is already compiled and running."""

from __future__ import annotations

import ast
import dis
import inspect
import linecache
import sys
from types import CodeType, FrameType
from typing import Any

from .bytecode import loops_in
from .recorder import Recorder
from .sites import Site, is_the_learners

_NO_LINES: frozenset[int] = frozenset()


class Tracer:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._by_file: dict[str, dict[int, Site]] = {}
        self._by_code: dict[CodeType, dict[int, Site]] = {}

    def start(self, frame: FrameType) -> None:
        """Follow the rest of this frame, and whatever it calls."""
        self._frame = frame
        self._before = sys.gettrace(), frame.f_trace
        self._follower = _Follower(self._recorder, self._sites_of(frame), frame)
        frame.f_trace = self._follower.on_event
        sys.settrace(self._on_call)

    def stop(self) -> None:
        sys.settrace(self._before[0])
        self._frame.f_trace = self._before[1]
        self._follower.end_loops(self._frame)
        del self._frame, self._follower

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_trace:  # a generator is going on
            return frame.f_trace
        sites = self._by_code.get(frame.f_code)
        if sites is None:
            sites = self._by_code[frame.f_code] = self._sites_of(frame)
        if not (sites and any(self._recorder.is_on[number] for number in sites)):
            return None
        return _Follower(self._recorder, sites, frame).on_event

    def _sites_of(self, frame: FrameType) -> dict[int, Site]:
        code = frame.f_code
        is_top_level = code.co_name.startswith(("<module", "<cell"))
        if not is_the_learners(code.co_filename) or (code.co_name[0] == "<" and not is_top_level):
            return {}
        if code.co_filename in ("<string>", "<stdin>"):  # many pieces of code share these names
            return self._recorder.add_sites(loops_in(code))
        if code.co_filename not in self._by_file:
            self._by_file[code.co_filename] = self._read(code.co_filename, frame)
        scope_line = 0 if is_top_level else code.co_firstlineno
        sites = self._by_file[code.co_filename]
        return {number: site for number, site in sites.items() if site.scope_line == scope_line}

    def _read(self, filename: str, frame: FrameType) -> dict[int, Site]:
        """A notebook keeps its cells' text in linecache too."""
        text = "".join(linecache.getlines(filename, frame.f_globals))
        try:
            return self._recorder.add_source(filename, text, ast.parse(text))
        except SyntaxError:
            return {}


class _Follower:
    """Works out from one frame's line numbers where its loops begin, go round and end."""

    def __init__(self, recorder: Recorder, sites: dict[int, Site], frame: FrameType) -> None:
        self._recorder = recorder
        self._is_on = recorder.is_on
        self._loops = {site.first: number for number, site in sites.items() if site.is_loop}
        self._lines_of = {
            number: range(site.first, site.last + 1) for number, site in sites.items()
        }
        self._functions = [number for number, site in sites.items() if not site.is_loop]
        self._running: list[int] = []
        self._in_a_pass: set[int] = set()
        self._has_failed = False
        # None of these lines begins or ends anything, so most events need only one look in a set.
        self._quiet = _NO_LINES
        self._quiet_by_loop: dict[int, frozenset[int]] = {}
        if not any(self._is_on[number] for number in self._loops.values()):
            frame.f_trace_lines = False

    def on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        """Returning None keeps this function as the frame's tracer."""
        if event == "line":
            if frame.f_lineno not in self._quiet:
                self._on_line(frame)
        elif event == "exception":
            self._has_failed = not issubclass(argument[0], (StopIteration, GeneratorExit))
            self._quiet = _NO_LINES
        elif event == "return" and not _is_yielding(frame):
            self.end_loops(frame)
            for number in self._functions:
                if self._is_on[number]:
                    self._recorder.returned(number, frame)

    def end_loops(self, frame: FrameType) -> None:
        while self._running:
            self._leave(frame)

    def _on_line(self, frame: FrameType) -> None:
        line = frame.f_lineno
        running = self._running
        while running and line not in self._lines_of[running[-1]]:
            self._leave(frame)
        self._has_failed = False
        self._quiet = _NO_LINES

        if line in self._loops:
            self._on_head(self._loops[line], frame)
        if running and line >= self._recorder.sites[running[-1]].body_first:
            self._in_a_pass.add(running[-1])
            self._quiet = self._quiet_by_loop.get(running[-1]) or self._quiet_in(running[-1])

    def _on_head(self, number: int, frame: FrameType) -> None:
        """At a loop's first line, which runs as it begins and again after each pass."""
        if number in self._running:
            self._end_pass(number, frame)
        elif self._is_on[number]:
            self._in_a_pass.update(self._running)
            self._running.append(number)
            self._recorder.enter(number, frame)
        else:  # the recorder has lost interest in it, so this line can be quiet too
            del self._loops[frame.f_lineno]
            self._quiet_by_loop.clear()

    def _quiet_in(self, number: int) -> frozenset[int]:
        self._quiet_by_loop[number] = frozenset(self._lines_of[number]).difference(self._loops)
        return self._quiet_by_loop[number]

    def _end_pass(self, number: int, frame: FrameType) -> None:
        if number in self._in_a_pass and self._is_on[number]:
            self._recorder.passed(number, frame)
        self._in_a_pass.discard(number)

    def _leave(self, frame: FrameType) -> None:
        number = self._running.pop()
        if self._has_failed:
            self._in_a_pass.discard(number)
        self._end_pass(number, frame)
        if self._is_on[number]:
            self._recorder.leave(number, frame)


def _is_yielding(frame: FrameType) -> bool:
    """A generator's frame "returns" at each yield, but its loops go on."""
    return bool(frame.f_code.co_flags & inspect.CO_GENERATOR) and "YIELD" in _operation(frame)


def _operation(frame: FrameType) -> str:
    code = frame.f_code.co_code
    name = dis.opname[code[frame.f_lasti]]
    return dis.opname[code[frame.f_lasti - 2]] if name == "RESUME" else name
