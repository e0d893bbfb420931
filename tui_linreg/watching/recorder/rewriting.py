"""Driving the recorder by putting calls to it into the program, which keeps its line numbers.

A loop that no longer interests the recorder then costs one look at a list. Tracing, as watch() must
do, cannot be switched off for one loop, and makes plain Python several times slower.
"""

from __future__ import annotations

import ast
import builtins
import sys
from typing import Any

from .recorder import Recorder
from .sites import Site

_LOOP = """
if _tui_on[{number}]: _tui_enter({number}, _tui_frame())
try:
    pass
except GeneratorExit:
    raise
except BaseException:
    if _tui_on[{number}]: _tui_abandon({number})
    raise
finally:
    if _tui_on[{number}]: _tui_leave({number}, _tui_frame())
"""
_BODY = """
try:
    pass
finally:
    if _tui_on[{number}]: _tui_{event}({number}, _tui_frame())
"""
_DEEPEST = 4  # loops inside loops. Python allows only twenty blocks inside one another.


def install(recorder: Recorder) -> None:
    """As built-in names, so that the program's own variables stay as they were."""
    hooks = {
        "on": recorder.is_on,
        "frame": sys._getframe,
        "enter": recorder.enter,
        "passed": recorder.passed,
        "abandon": recorder.abandon,
        "leave": recorder.leave,
        "returned": recorder.returned,
    }
    for name, hook in hooks.items():
        setattr(builtins, f"_tui_{name}", hook)


def rewritten(recorder: Recorder, name: str, text: str) -> ast.Module:
    tree = ast.parse(text, name)
    _Rewriter(recorder.add_source(name, text, tree)).visit(tree)
    return tree


class _Rewriter(ast.NodeTransformer):
    def __init__(self, sites: dict[int, Site]) -> None:
        self._numbers = {site.node: number for number, site in sites.items()}
        self._depth = 0

    def visit_For(self, loop: Any) -> Any:
        self._depth += 1
        self.generic_visit(loop)
        self._depth -= 1
        if loop not in self._numbers or self._depth >= _DEEPEST:
            return loop
        number = self._numbers[loop]
        loop.body = _around(loop.body, _BODY.format(number=number, event="passed"))
        return _around([loop], _LOOP.format(number=number))

    def visit_While(self, loop: Any) -> Any:
        return self.visit_For(loop)

    def visit_FunctionDef(self, function: Any) -> Any:
        self.generic_visit(function)
        docstring = function.body[:1] if ast.get_docstring(function) is not None else []
        body = function.body[len(docstring) :]
        if function in self._numbers and body:
            template = _BODY.format(number=self._numbers[function], event="returned")
            function.body = docstring + _around(body, template)
        return function


def _around(statements: list[Any], template: str) -> list[Any]:
    """The template, with these statements in place of its `pass`."""
    tree = ast.parse(template)
    for node in ast.walk(tree):
        ast.copy_location(node, statements[0])
    tree.body[-1].body = statements  # type: ignore[attr-defined]
    return tree.body
