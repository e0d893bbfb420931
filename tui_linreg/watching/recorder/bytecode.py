"""The loops in code whose source is gone, such as that of `python -c` or of a bare prompt."""

from __future__ import annotations

import dis
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

from .sites import Site

_VARIABLES = ("_NAME", "_FAST", "_GLOBAL", "_DEREF")


class Use(NamedTuple):
    name: str
    line: int
    is_set: bool


def loops_in(code: CodeType) -> Iterator[Site]:
    """A loop is the stretch of lines that a backward jump goes over."""
    starts = dict(dis.findlinestarts(code))
    instructions = list(dis.get_instructions(code))
    lines = {}
    line = code.co_firstlineno
    for instruction in instructions:
        line = lines[instruction.offset] = starts.get(instruction.offset) or line

    last_lines: dict[int, int] = {}  # by first line
    for jump in instructions:
        is_a_jump = jump.opcode in dis.hasjrel or jump.opcode in dis.hasjabs
        if is_a_jump and jump.argval < jump.offset and "NO_INTERRUPT" not in jump.opname:
            covered = [
                line for offset, line in lines.items() if jump.argval <= offset <= jump.offset
            ]
            first = min(covered)
            last_lines[first] = max(last_lines.get(first, first), *covered)

    for first, last in last_lines.items():
        own = [one for one in instructions if first <= lines[one.offset] <= last]
        uses = [use for one in own for use in _uses(one, lines[one.offset])]
        first_uses = {use.name: use for use in reversed(uses)}
        if last > first:
            yield Site(
                source=code.co_filename,
                first=first,
                last=last,
                body_first=first + 1,
                names=list(dict.fromkeys([*(use.name for use in uses), *code.co_names])),
                literals=[
                    one.argval for one in own if "CONST" in one.opname and type(one.argval) is float
                ],
                assignments=[(use.name, use.line, True) for use in uses if use.is_set],
                temporaries={use.name for use in first_uses.values() if use.is_set},
            )


def _uses(instruction: dis.Instruction, line: int) -> Iterator[Use]:
    """Newer Pythons join two of these in one instruction, such as STORE_FAST_LOAD_FAST."""
    if any(kind in instruction.opname for kind in _VARIABLES):
        verbs = [word for word in instruction.opname.split("_") if word in ("LOAD", "STORE")]
        names = (
            instruction.argval if isinstance(instruction.argval, tuple) else [instruction.argval]
        )
        for verb, name in zip(verbs, names):
            yield Use(name, line, verb == "STORE")
