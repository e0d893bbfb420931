"""The numbers in what a program printed, and what it called them.

A label never settles what a number is. It only says whether one that nothing explains matters.
"""

import re
from enum import Enum, auto
from functools import lru_cache
from math import isfinite, log10
from typing import NamedTuple

_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# The digits of float64 or theta0 are part of a name.
_NUMBER = re.compile(
    r"(?<![A-Za-z_θ\d.])"
    r"([-+]?(?:(?:\d{1,3}(?:,\d{3})+(?![\d])(?:\.\d+)?|\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?"
    r"|(?i:nan|inf(?:inity)?)(?![A-Za-z])))",
    re.ASCII,
)
# What may stand between a name and its value.
_THEN = r"(?:\W|_|value|is|of|final|function|computed|history|tensor|array|np\.float\d\d)*$"
_SLOPE = re.compile(
    rf"(?i)(?:slope|pendiente|pente|steigung|斜率|weights?|coef\w*|(?<![\w/∂'])[mw]|'[mw]'){_THEN}"
)
_INTERCEPT = re.compile(
    rf"(?i)(?:intercepto?|achsenabschnitt|截距|bias|(?<![\w/∂'])[bc]|'[bc]'){_THEN}"
)
_BOTH = re.compile(r"(?i)slope(?:\W|and)+intercept|intercept(?:\W|and)+slope")
_AND = r"\s*(?:,|&|and)\s*"
_M = r"(?<![\w/∂'])(?:slope|weight|[mw])"
_B = r"(?<![\w/∂'])(?:intercept|bias|[bc])"
_PAIR = re.compile(rf"(?i)(?:(?P<slope_first>{_M}{_AND}{_B})|{_B}{_AND}{_M})\b[^=:]*[=:]\W*$")
_PARAMETER = re.compile(rf"(?i)(?:theta|θ|beta|\b[wbat])_?[01₀₁]{_THEN}")
_COST = re.compile(
    rf"(?i)(?:cost|co[uû]t|loss|error|mse|sse|kosten|fehler|(?<![\w∂])J|损失|損失){_THEN}"
)
# A line that speaks of these is about something else, or someone else's.
_ASIDE = re.compile(
    r"(?i)test|valid|\bval(?!ue)|sk-?learn|scikit|librar|polyfit|\bols\b|closed|normal eq|exact"
    r"|analytic|expect|target|grad(?!ient.descent)|deriv|delta|change|diff"
    r"|initial|start|begin|percent|std|standard err|abs|correl|determin|%"
    r"|baseline|error (?:in|of) (?:the )?(?:slope|interc)|slope of (?:the )?(?:loss|cost)"
)
# These may speak of the line that the data was made from, or of the learner's own once unscaled.
_MAY_BE_ASIDE = re.compile(r"(?i)(?:\btrue|actual|\breal)(?!\W*(?:unit|scale|space|world))")
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?!\d|,\d)")
_COMMA_IN_DIGITS = re.compile(r"(?<=\d),(?=\d)")
_AT_A_STEP = re.compile(r"(?i) (?:after|at|for|in|on) (?:iter|epoch|step)\w*\W*$")
_TIMES_X_PLUS = re.compile(r"\s*\)?\s*[*·×]?\s*[A-Za-z_]\w*\s*([-+])?\s*\(?\s*")
_PLUS = re.compile(r"\s*\)?\s*([-+])?\s*\(?\s*")
_TIMES_X = re.compile(r"\s*\)?(?:\s*[*·×]\s*[A-Za-z_]\w*|\s*[xX])\W*")


class Role(Enum):
    SLOPE = auto()
    INTERCEPT = auto()
    PARAMETER = auto()  # one or the other: courses number their θs in both ways
    COST = auto()
    NONE = auto()


class Number(NamedTuple):
    value: float
    slack: float  # half a unit in its last printed place
    line: int = 0
    label: str = ""  # the words before it
    role: Role = Role.NONE
    may_be_aside: bool = False  # then it need not be explained, but it can still show a fault

    @property
    def digits(self) -> float:
        """How many significant digits it shows."""
        if not (isfinite(self.value) and self.value and self.slack):
            return 0.0
        return max(0.0, log10(abs(self.value)) - log10(2 * self.slack))

    def is_near(self, value: float, error: float = 0.0) -> bool:
        """Whether that value, give or take `error`, would print as this."""
        return abs(self.value - value) <= self.slack * (1 + 1e-9) + error


def numbers_in(text: str, line: int = 0) -> list[Number]:
    """Those of one line."""
    parts = _NUMBER.split(_ESCAPES.sub("", text).replace("−", "-"))
    labels = parts[0::2]
    numbers = [
        _number(written, line, label[-60:])
        for label, written in zip(labels, parts[1::2], strict=False)
    ]
    if numbers and is_aside(labels[0]):
        if _ASIDE.search(labels[0]):
            return [number._replace(role=Role.NONE) for number in numbers]
        return _if_it_names_a_line(numbers)
    numbers = _named_together(_named_before_the_step(numbers))
    return _as_an_equation(numbers, labels[-1])


@lru_cache(maxsize=4096)
def is_aside(label: str) -> bool:
    """Whether these words say that a number is not the learner's own line or cost."""
    return bool(_ASIDE.search(label) or _MAY_BE_ASIDE.search(label))


def with_plain_commas(text: str) -> str:
    """A comma between digits groups thousands, marks decimals or parts two numbers."""
    if not _COMMA_IN_DIGITS.search(_GROUPED.sub("", text)):
        return text
    has_points = re.search(r"\d\.\d", text)
    return _COMMA_IN_DIGITS.sub(", " if has_points else ".", text)


def _if_it_names_a_line(numbers: list[Number]) -> list[Number]:
    """As "Actual slope = 2.0312, intercept = 1.47" does. One that is round was surely chosen."""
    roles = [role_of(_MAY_BE_ASIDE.sub("", number.label)) for number in numbers]
    is_round = all(number.value == round(number.value, 2) for number in numbers)
    if is_round or len(roles) != 2 or set(roles) != {Role.SLOPE, Role.INTERCEPT}:
        roles = [Role.NONE] * len(numbers)
    pairs = zip(numbers, roles, strict=True)
    return [number._replace(role=role, may_be_aside=True) for number, role in pairs]


@lru_cache(maxsize=4096)  # a log repeats the same few labels
def role_of(label: str) -> Role:
    if is_aside(label) or _BOTH.search(label):
        return Role.NONE
    patterns = {
        Role.COST: _COST,
        Role.PARAMETER: _PARAMETER,
        Role.SLOPE: _SLOPE,
        Role.INTERCEPT: _INTERCEPT,
    }
    return next((role for role, pattern in patterns.items() if pattern.search(label)), Role.NONE)


def _number(written: str, line: int, label: str) -> Number:
    written = written.replace(",", "").lower()
    slack = 0.0
    if not written.endswith(("nan", "inf", "infinity")):
        digits, _, power = written.partition("e")
        last_place = int(power or 0) - len(digits.partition(".")[2])
        slack = 0.5 * 10.0 ** min(last_place, 300)
    return Number(float(written), slack, line, label, role_of(label))


def _named_before_the_step(numbers: list[Number]) -> list[Number]:
    """In "Cost after iteration 100: 5.3", the step's number stands between a name and its value."""
    if len(numbers) != 2 or numbers[1].label.strip() not in (":", "=", "is", "is:"):
        return numbers
    step, value = numbers
    found = _AT_A_STEP.search(step.label)
    if not found:
        return numbers
    return [
        step._replace(role=Role.NONE),
        value._replace(role=role_of(step.label[: found.start()])),
    ]


def _named_together(numbers: list[Number]) -> list[Number]:
    """In "w, b found: 2.5, 1", both names come first, and then both values in their order."""
    if len(numbers) != 2 or re.search(r"\w", numbers[1].label):
        return numbers
    first, second = numbers
    names = _PAIR.search(first.label)
    if not names:
        return numbers
    if names["slope_first"]:
        return [first._replace(role=Role.SLOPE), second._replace(role=Role.INTERCEPT)]
    return [first._replace(role=Role.INTERCEPT), second._replace(role=Role.SLOPE)]


def _as_an_equation(numbers: list[Number], ending: str) -> list[Number]:
    """In "y = 2.5x − 1", the form says which is which, and the sign stands apart from the 1."""
    if len(numbers) < 2 or not numbers[-2].label.rstrip(" (").endswith("="):
        return numbers
    first, second = numbers[-2:]
    times_x_plus = _TIMES_X_PLUS.fullmatch(second.label)
    plus = _PLUS.fullmatch(second.label)
    has_its_own_sign = second.label.strip(" *") == "x"  # y = 2.5x +1
    if times_x_plus and (times_x_plus[1] or has_its_own_sign) and not re.search(r"\w", ending):
        roles = Role.SLOPE, Role.INTERCEPT
    elif plus and _TIMES_X.fullmatch(ending):  # y = 1 + 2.5x
        roles = Role.INTERCEPT, Role.SLOPE
    else:
        return numbers
    if "-" in second.label:
        second = second._replace(value=-second.value)
    return [*numbers[:-2], first._replace(role=roles[0]), second._replace(role=roles[1])]
