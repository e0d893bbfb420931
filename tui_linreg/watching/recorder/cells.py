"""A notebook's cell as plain Python."""

from __future__ import annotations

import ast
import re
import textwrap

_TIMED = re.compile(r"^(\s*)%time\s+", re.MULTILINE)
# A magic, a shell line, either of those assigned to a name, a request for help, or a bare pip.
_NOT_PYTHON = re.compile(
    r"^([ \t]*)(?:[%!?].*|[\w, ]+=\s*[%!].*|[\w.]+\?+[ \t]*|(?:pip|conda) install .*)$",
    re.MULTILINE,
)
_RUNS_ITS_BODY = ("%%time", "%%capture", "%%prun")


def as_python(cell: str) -> str:
    """Every line keeps its number."""
    cell = textwrap.dedent(cell)
    opening = cell.lstrip()
    if opening.startswith("%%") and not opening.startswith(_RUNS_ITS_BODY):
        return ""
    lines = cell.split("\n")
    # Only a line that Python stumbles on is changed, as good Python may begin a line with % too.
    while (number := _first_bad_line(lines)) is not None:
        mended = _NOT_PYTHON.sub(r"\1pass", _TIMED.sub(r"\1", lines[number]))
        if mended == lines[number]:
            return _NOT_PYTHON.sub(r"\1pass", "\n".join(lines))
        lines[number] = mended
    return "\n".join(lines)


def _first_bad_line(lines: list[str]) -> int | None:
    try:
        ast.parse("\n".join(lines))
    except SyntaxError as error:
        return min(error.lineno or 1, len(lines)) - 1
    return None
