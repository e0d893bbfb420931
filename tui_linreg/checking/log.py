"""What a program printed → its lines of numbers, without the clutter that tools add."""

import json
import re
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..formatting import printable
from ..judging.printout import Number, numbers_in, role_of, with_plain_commas
from ..judging.replaying.sightings import MOST_STEPS

MAX_BYTES = 20_000_000
_WIDEST_ROW = 8  # of a list that is given to check()

# None of these holds a slope, an intercept or a cost, except for a progress bar, whose costs belong
# to whichever steps it happened to be redrawn at. Each is sought only in a log that has its key.
_CLUTTER = [
    ("\x1b", r"\x1b\[[0-9;?]*[A-Za-z]"),  # a colour
    ("%|", r"\d{1,3}%\|[^|\n]{0,300}\|[^\[\n]{0,40}\[[^\]\n]{0,300}\]"),  # a tqdm bar
    ("it [", r"\b\d+it \[\d[^\]\n]{0,300}\]"),  # one with no total
    ("/", r"\b\d+/\d+ (?:\[[=>.]+\]|━+)"),  # a Keras bar
    ("[", r'(?m)^ *\[\d+,?\d*\] (?=[-"\d ]|(?i:nan|inf)\b)'),  # R's row number
    ("-", r"\b\d{4}-\d\d-\d\d[T ]?"),  # a date
    (":", r"\b\d\d?:\d\d:\d\d(?:[.,]\d+)?Z?"),  # a time of day
    ("s", r"(?<![\d.])\d+(?:\.\d+)? ?(?:[mµun]?s|sec(?:ond)?s?)\b(?! ?[=:])(?:/\w+)?"),  # 0.3 ms
    ("(", r"\b(?:np\.float\d\d|tensor|array|matrix)(?=\()"),
    ("=", r", (?:dtype=[\w.]+|grad_fn=<\w+>|requires_grad=True|device='[\w:]+')"),
    ("dtype: ", r"\bdtype: \w+|(?<=[:=] )0 {3,4}(?=[-\d])"),  # around a pandas Series of one value
    ("25%", r"(?m)^count +\d.*\n(?:(?:mean|std|min|\d\d%|max) .*\n?)+"),  # pandas' describe()
    ("Warning:", r"(?m)^\S{0,300}:\d+: \w*Warning:.*(?:\n  \S.*)?"),
]
_TRACEBACK = re.compile(
    r"Traceback \(most recent call last\):.*\n(?:[ \t].*\n|\n)*(?P<python>.*)"
    r"|^Exception in thread \"\w+\" (?P<java>.*)(?:\n\s+at .*)*"
    r"|^(?P<other>Segmentation fault.*|thread '\w+'.* panicked at .*|Error in .* :.*"
    r"|[A-Z]\w+Error: [A-Za-z'].*)(?:\n\s+at .*)*",
    re.MULTILINE,
)
_FACTOR = re.compile(r"\s*(1\.0+e[-+]\d+) \*\s*")  # Octave and MATLAB print a matrix's above it
_FORTRAN_POWER = re.compile(r"D(?<=\dD)(?=[-+]\d\d)")
_NEW_CELL = "\f"


class Line(NamedTuple):
    """A line that has numbers."""

    place: int  # among such lines
    text: str
    numbers: list[Number]
    heading: str  # the last line before it that has only words
    follows_heading: bool
    cell: int  # of a notebook


class Log(NamedTuple):
    text: str
    lines: list[Line]
    error: str  # that the program stopped with, if it did


def log_of(given: Any) -> str:
    """Text as it is, or a list of costs or of (m, b) pairs as it would print."""
    if isinstance(given, str):
        return given
    try:
        table = np.asarray(given, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError("A log is text, or a list of costs or of (m, b) pairs.") from error
    if not 1 <= table.ndim <= 2 or table[:1].size > _WIDEST_ROW or len(table) > MOST_STEPS + 1:
        raise InputError(f"A log is a list of at most {MOST_STEPS:,} costs or (m, b) pairs.")
    if table.size == 0:
        return ""
    rows = table.reshape(len(table), -1).tolist()
    return "\n".join(" ".join(map(repr, row)) for row in rows)


def read_log(text: str) -> Log:
    if len(text) > MAX_BYTES:
        raise InputError(f"the log is over the limit of {MAX_BYTES:,} bytes.")
    text = _outputs_of_a_notebook(text) or text
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("∞", "inf").replace("│", "|")
    for key, pattern in _CLUTTER:
        if key in text:
            text = re.sub(pattern, "", text)
    text = _FORTRAN_POWER.sub("e", text)
    errors = [found[found.lastindex or 0] for found in _TRACEBACK.finditer(text)]
    text = with_plain_commas(_TRACEBACK.sub("", text))
    return Log(text, _lines_of(text), printable(errors[-1]) if errors else "")


@lru_cache(maxsize=4096)
def letters_of(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def _outputs_of_a_notebook(text: str) -> str | None:
    """None if it is no notebook. Its code has numbers too, but they are not what it printed."""
    if not text.lstrip().startswith("{"):
        return None
    try:
        cells = json.loads(text)["cells"]
        printed = ["".join(map(_text_of, cell.get("outputs", []))) for cell in cells]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    return "".join(f"{_NEW_CELL}\n{one}\n" for one in printed) + "\n"


def _text_of(output: dict[str, Any]) -> str:
    if "ename" in output:
        return f"\nTraceback (most recent call last):\n{output['ename']}: {output['evalue']}\n"
    if "text" in output:
        return "".join(output["text"])
    text = "".join(output.get("data", {}).get("text/plain", ""))
    is_an_object = text.startswith(("<", "[<", "Text("))  # such as <Figure size 640x480>
    return "" if is_an_object else f"\n{text}\n"


def _lines_of(text: str) -> list[Line]:
    lines: list[Line] = []
    heading = ""
    follows_heading = False
    factor = 1.0
    cell = 0
    for written in text.split("\n"):
        if written == _NEW_CELL:
            cell += 1
            heading = ""
            continue
        if found := _FACTOR.fullmatch(written):
            factor = float(found[1])
            continue
        numbers = numbers_in(written, len(lines))
        if not numbers:
            if letters_of(written):
                heading = written.strip()
                follows_heading = True
                factor = 1.0
            continue

        if letters_of(numbers[0].label):
            factor = 1.0
        elif follows_heading and heading.endswith((":", "=")):  # its label is on the line above
            numbers[0] = numbers[0]._replace(role=role_of(heading[-60:]))
        if factor != 1:
            numbers = [n._replace(value=n.value * factor, slack=n.slack * factor) for n in numbers]
        lines.append(Line(len(lines), written, numbers, heading, follows_heading, cell))
        follows_heading = False
    return lines
