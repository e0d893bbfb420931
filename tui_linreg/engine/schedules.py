"""How α shrinks as the updates go by."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import repeat
from math import cos, pi
from typing import Any

from ..errors import InputError
from ..formatting import exact, quoted
from ..settings import listed, positive, whole

FORMS = "constant, inverse:D, step:N,F or cosine"


@dataclass(frozen=True)
class Schedule:
    kind: str = "constant"
    numbers: tuple[float, ...] = ()

    @property
    def decays(self) -> bool:
        return self.kind != "constant"

    def rates(self, rate: Any, updates: range, length: int) -> Iterable[Any]:
        """The α of each of these updates, counted from 0, in a run of `length` of them."""
        if self.kind == "inverse":
            (decay,) = self.numbers
            return (rate / (1 + decay * k) for k in updates)
        if self.kind == "step":
            every, factor = self.numbers
            return (rate * factor ** (k // every) for k in updates)
        if self.kind == "cosine":
            return (rate * (1 + cos(pi * k / (length or 1))) / 2 for k in updates)
        return repeat(rate, len(updates))

    def __str__(self) -> str:
        if not self.numbers:
            return self.kind
        numbers = ",".join(exact(number) for number in self.numbers)
        return f"{self.kind}:{numbers}"


def parse_schedule(value: Any, name: str) -> Schedule:
    kind, _, rest = str(value).strip().lower().partition(":")
    parts = listed(rest)
    if kind in ("constant", "cosine") and not parts:
        return Schedule(kind)
    if kind == "inverse" and len(parts) == 1:
        decay = positive(parts[0], "D in inverse:D")
        return Schedule(kind, (decay,))
    if kind != "step" or len(parts) != 2:
        raise InputError(f"{name} must be {FORMS}, not {quoted(str(value))}.")
    every = whole(1)(parts[0], "N in step:N,F")
    factor = positive(parts[1], "F in step:N,F")
    if factor > 1:
        raise InputError(f"F in step:N,F shrinks α, so it must be at most 1, not {exact(factor)}.")
    return Schedule(kind, (every, factor))
