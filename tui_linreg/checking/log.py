"""What a program printed → its numbers, each with its precision and its place."""

import re
from math import isfinite, log10
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError

MAX_BYTES = 20_000_000
MAX_STEPS = 1_000_000
_KEPT_LINES = 1500  # of a long log, from its start and from its end, where it numbers its steps
_ESCAPES = re.compile(
    r"\x1b\[[0-9;?]*[A-Za-z]|^\s*\[\d+,?\d*\] |\d\d?:\d\d:\d\d[.,\d]*", re.MULTILINE
)
_SCALE = re.compile(r"\s*(1\.0+e[-+]\d+) \*\s*")  # Octave and MATLAB print a matrix's above it
_SPECIAL = r"(?i:nan|inf(?:inity)?)(?![A-Za-z])"
_DIGITS = {
    "point": r"\d+\.?\d*|\.\d+",
    "grouped": r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+\.?\d*",
    "comma": r"\d+(?:,\d+)?",
}


class Number(NamedTuple):
    value: float
    slack: float  # half a unit in its last printed place
    line: int
    label: str  # the words before it
    is_in_a_list: bool = False

    @property
    def digits(self) -> float:
        if not (isfinite(self.value) and self.value and self.slack):
            return 0.0
        return max(0.0, log10(abs(self.value)) - log10(2 * self.slack))


class Line(NamedTuple):
    number: int
    form: str  # the line without its numbers
    numbers: list[Number]


def log_of(given: Any) -> str:
    """Text as it is, or a list of costs or of (m, b) pairs as it would print."""
    if isinstance(given, str):
        return given
    try:
        table = np.asarray(given, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError("A log is text, or a list of costs or of (m, b) pairs.") from error
    if not 1 <= table.ndim <= 2 or table[:1].size > 8 or len(table) > MAX_STEPS + 1:
        raise InputError(f"A log is a list of at most {MAX_STEPS:,} costs or (m, b) pairs.")
    return (
        "\n".join(" ".join(map(repr, row)) for row in table.reshape(len(table), -1).tolist())
        if table.size
        else ""
    )


def readings_of(text: str) -> list[list[Line]]:
    """The log's lines under each way in which its numbers might be written."""
    if len(text) > MAX_BYTES:
        raise InputError(f"the log is over the limit of {MAX_BYTES:,} bytes.")
    lines = list(enumerate(text.replace("−", "-").splitlines(), 1))
    if len(lines) > 2 * _KEPT_LINES:
        lines = lines[:_KEPT_LINES] + lines[-_KEPT_LINES:]
    lines = [
        (
            number,
            _ESCAPES.sub("", line[:100_000].rsplit(" ", 1)[0] if len(line) > 100_000 else line),
        )
        for number, line in lines
    ]
    text = "\n".join(line for _, line in lines)
    styles = ["point"]
    if re.search(r"\d,\d", text) and not re.search(r"\d\.\d", text):
        styles.insert(0, "comma")
    elif re.search(r"(?<![\d.,])\d{1,3},\d{3}(?:[.,\s]|$)", text):
        styles.append("grouped")
    return [_lines(lines, style) for style in styles]


def _lines(lines: list[tuple[int, str]], style: str) -> list[Line]:
    # The digits of float64 or theta0 are part of a name.
    pattern = re.compile(
        rf"(?<![A-Za-z_θ\d.])([-+]?(?:(?:{_DIGITS[style]})(?:[eEdD][-+]?\d{{1,3}})?|{_SPECIAL}))",
        re.ASCII,
    )
    found, scale, is_scaling = [], 1.0, False
    for number, line in lines:
        if factor := _SCALE.fullmatch(line):
            scale, is_scaling = float(factor[1]), False
            continue
        parts = pattern.split(line)
        words, texts = parts[0::2], parts[1::2]
        if not texts or any(map(str.isalpha, "".join(words))):
            scale = 1.0 if is_scaling or line.strip() else scale
        if texts:
            is_scaling = True
            # Such as Errors: [3 8], which has one for each point, and is no cost.
            is_list = "[" in words[0] and len(texts) > 1 and not re.search(r"[^\s,;]", words[1])
            numbers = [
                _number(text, style, scale, number, words[n], is_list)
                for n, text in enumerate(texts)
            ]
            found.append(Line(number, "#".join("".join(part.split()) for part in words), numbers))
    return found


def _number(text: str, style: str, scale: float, line: int, before: str, is_listed: bool) -> Number:
    text = text.replace(",", "." if style == "comma" else "").lower().replace("d", "e")
    digits, _, power = text.partition("e")
    place = int(power or 0) - len(digits.partition(".")[2])
    slack = 0.5 * 10.0 ** min(place, 300) if text[-1].isdigit() or text[-1] == "." else 0.0
    return Number(float(text) * scale, slack * scale, line, before[-30:], is_listed)
