"""The loops and functions in a program's source, and what can be read off their text."""

from __future__ import annotations

import ast
import os
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

LOOPS = (ast.For, ast.While)
_EXITS = (ast.Return, ast.Break)
_LIBRARIES = (
    *(sysconfig.get_path(name) + os.sep for name in ("stdlib", "platstdlib")),
    os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + os.sep,  # noqa: PTH120
    "<frozen",
)


@cache
def is_the_learners(filename: str) -> bool:
    is_installed = "site-packages" in filename or "dist-packages" in filename
    return not (is_installed or filename.startswith(_LIBRARIES))


@dataclass
class Site:
    """A loop or a function."""

    source: str
    first: int
    last: int
    body_first: int
    names: list[str]  # the variables that it mentions
    literals: list[float]
    assignments: list[tuple[str, int, bool]]
    temporaries: set[str]
    totals: list[str] = field(default_factory=list)
    leaves_at: int = 0  # the line of a return or a break that ends its very first pass
    function_name: str = ""  # empty for a loop
    scope_line: int = 0  # where the function that it is in begins
    node: Any = None

    @classmethod
    def of(cls, source: str, node: Any, outermost: Any, scope_line: int) -> Site:
        """`outermost` is the outermost loop around it in the same function, or else itself."""
        nodes = list(ast.walk(outermost))
        constants: list[Any] = [one.value for one in nodes if isinstance(one, ast.Constant)]
        return cls(
            source=source,
            first=node.lineno,
            last=node.end_lineno,
            body_first=node.body[0].lineno,
            names=list(dict.fromkeys(one.id for one in nodes if isinstance(one, ast.Name))),
            literals=[value for value in constants if type(value) in (int, float)],
            assignments=list(_assignments(node)),
            temporaries=_temporaries(node),
            totals=_totals(node),
            leaves_at=next((one.lineno for one in node.body if isinstance(one, _EXITS)), 0),
            function_name=getattr(node, "name", ""),
            scope_line=scope_line,
            node=node,
        )

    @property
    def is_loop(self) -> bool:
        return not self.function_name

    def facts(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "name": self.function_name,
            "first": self.first,
            "last": self.last,
            "assignments": self.assignments,
            "temporaries": sorted(self.temporaries),
            "leaves at": self.leaves_at,
            "totals": self.totals,
        }


def sites_in(
    source: str, node: ast.AST, outermost: Any = None, scope_line: int = 0
) -> Iterator[Site]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, LOOPS):
            yield Site.of(source, child, outermost or child, scope_line)
            yield from sites_in(source, child, outermost or child, scope_line)
        elif isinstance(child, ast.FunctionDef):
            # A compiler such as Numba would choke on our calls.
            if not any("jit" in ast.unparse(decorator) for decorator in child.decorator_list):
                line = child.decorator_list[0].lineno if child.decorator_list else child.lineno
                yield Site.of(source, child, child, line)
                yield from sites_in(source, child, None, line)
        else:
            yield from sites_in(source, child, outermost, scope_line)


def root_of(name: str) -> str:
    """The variable that a name such as self.w or theta[0] begins with."""
    return name.replace("[", ".").partition(".")[0]


def _assignments(node: Any) -> Iterator[tuple[str, int, bool]]:
    """What is set, on which line, and whether to something that is worked out."""
    nodes: list[Any] = list(ast.walk(node))
    for one in nodes:
        if isinstance(one, ast.Assign):
            targets, value = one.targets, one.value
        elif isinstance(one, (ast.AugAssign, ast.AnnAssign)) and one.value:
            targets, value = [one.target], one.value
        elif isinstance(one, ast.For):
            targets, value = [one.target], ast.Constant(0)
        elif isinstance(one, ast.Call) and _changes_its_object(one):
            targets, value = [one.func.value], one  # type: ignore[attr-defined]
        else:
            continue
        for target in targets:
            for part in getattr(target, "elts", [target]):
                yield ast.unparse(part), target.lineno, not isinstance(value, ast.Constant)


def _changes_its_object(call: ast.Call) -> bool:
    """Of a list, or of a tensor or an optimizer in PyTorch or TensorFlow."""
    method = getattr(call.func, "attr", "")
    return method in ("append", "step", "assign_sub", "sub_", "add_", "copy_")


def _totals(node: ast.AST) -> list[str]:
    """The variables that are added to with +=, and never read."""
    nodes = list(ast.walk(node))
    read = {one.id for one in nodes if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Load)}
    added = [one for one in nodes if isinstance(one, ast.AugAssign) and isinstance(one.op, ast.Add)]
    return [
        one.target.id
        for one in added
        if isinstance(one.target, ast.Name) and one.target.id not in read
    ]


def _temporaries(loop: ast.AST) -> set[str]:
    """The variables that each pass sets before it reads them. They carry nothing to the next."""
    first_use: dict[str, bool] = {}
    for name, is_set in _uses(loop):
        first_use.setdefault(name, is_set)
    return {name for name, is_set in first_use.items() if is_set}


def _uses(node: ast.AST) -> Iterator[tuple[str, bool]]:
    """Each use of a variable, in the order that they happen, and whether it is being set."""
    if isinstance(node, ast.Name):
        yield node.id, isinstance(node.ctx, ast.Store)
    elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        yield node.target.id, False
    if isinstance(node, ast.Assign):
        children = [node.value, *node.targets]
    else:
        children = list(ast.iter_child_nodes(node))  # type: ignore[arg-type]
    for child in children:
        yield from _uses(child)
