"""How a setting is declared, and the checks on its value.

A setting is one field of a dataclass. The command line, fit(), lessons and the settings sheet are
all derived from those fields, so each check takes typed text and Python values alike.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import field, fields
from math import isfinite, nan
from typing import Any, NamedTuple

from .errors import InputError
from .formatting import brief, exact, printable, quoted

MAX_STEPS = 10_000_000
Check = Callable[[Any, str], Any]  # a value and what to call it → the value, tidied


class Setting(NamedTuple):
    name: str  # the keyword of fit() and the key in a lesson
    default: Any
    label: str
    help: str
    check: Check
    group: str = ""
    metavar: str = ""
    symbol: str = ""  # what comes before its value in a legend, such as the α of "α 0.01"
    choices: tuple[str, ...] = ()
    unset: str = "none"  # what None is called
    restarts: bool = False  # it cannot change in the middle of a run
    races: bool = False  # a list of values makes a race

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def is_switch(self) -> bool:
        return self.check is switch

    def parse(self, value: Any) -> Any:
        is_unset = isinstance(value, str) and value.lower() == self.unset
        if value is None or (is_unset and self.default is None):
            return self.default
        return self.check(value, f"The {self.label}")

    def text(self, value: Any) -> str:
        """The value as one would type it."""
        if value is None:
            return self.unset
        if isinstance(value, bool):
            return "on" if value else "off"
        if isinstance(value, tuple):
            return ",".join(map(self.text, value))
        return exact(value) if isinstance(value, float) else str(value)

    def briefly(self, value: Any) -> str:
        """The value as one would read it."""
        if isinstance(value, tuple):
            return ", ".join(map(self.briefly, value))
        return brief(value) if isinstance(value, float) else self.text(value)


def setting(default: Any, label: str, help: str, check: Check | None = None, **more: Any) -> Any:
    """A dataclass field. With no check, the value must be one of `choices`."""
    about = {"label": label, "help": help, "check": check or one_of(more["choices"])}
    return field(default=default, metadata=about | more)


def declared(owner: Any, group: str) -> dict[str, Setting]:
    return {
        one.name: Setting(one.name, one.default, **{"group": group, **one.metadata})
        for one in fields(owner)
        if one.metadata
    }


def finite(value: Any, name: str) -> float:
    try:
        number = float(value.replace("−", "-") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        number = nan
    if not isfinite(number) or isinstance(value, bool):
        raise InputError(f"{name} must be a finite number, not {quoted(str(value))}.")
    return number


def positive(value: Any, name: str) -> float:
    number = finite(value, name)
    if number <= 0:
        raise InputError(f"{name} must be above zero, not {quoted(str(value))}.")
    return number


def fraction(value: Any, name: str) -> float:
    number = finite(value, name)
    if not 0 <= number < 1:
        raise InputError(f"{name} must be at least 0 and below 1, not {quoted(str(value))}.")
    return number


def whole(least: int, most: int = MAX_STEPS) -> Check:
    def check(value: Any, name: str) -> int:
        is_grouped = isinstance(value, str) and re.fullmatch(r"\d{1,3}(,\d{3})+", value)
        number = finite(value.replace(",", "") if is_grouped else value, name)
        if not (number.is_integer() and least <= number <= most):
            raise InputError(
                f"{name} must be a whole number from {least} to {most:,}, not {quoted(str(value))}."
            )
        return int(number)

    return check


def pair(each: Check, what: str) -> Check:
    def check(value: Any, name: str) -> tuple[Any, ...]:
        parts = listed(value)
        if len(parts) != 2:
            raise InputError(f"{name} must be {what}.")
        return tuple(each(part, f"Each part of t{name[1:]}") for part in parts)

    return check


def one_of(choices: Iterable[str], **aliases: str) -> Check:
    def check(value: Any, name: str) -> str:
        word = str(value).strip().lower()
        if aliases.get(word, word) not in choices:
            known = ", ".join(choices)
            raise InputError(f"{name} must be one of {known}, not {quoted(str(value))}.")
        return aliases.get(word, word)

    return check


def switch(value: Any, name: str) -> bool:
    states = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}
    if str(value).lower() not in states:
        raise InputError(f"{name} must be true or false, not {quoted(str(value))}.")
    return states[str(value).lower()]


def words(value: Any, name: str) -> str:
    return printable(str(value))


def listed(values: Any) -> list[Any]:
    """The items of "1,2,3", of "1 2 3" or of a sequence; any other value stands alone."""
    if isinstance(values, str):
        text = values.strip("[](), \t\r\n")
        return [item.strip() for item in text.split(",")] if "," in text else list(text.split())
    is_sequence = hasattr(values, "__len__") and getattr(values, "ndim", 1) != 0
    return list(values) if is_sequence else [values]
