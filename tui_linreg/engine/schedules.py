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
        return f"{self.kind}:{','.join(map(exact, self.numbers))}".rstrip(":")


def parse_schedule(value: Any, name: str) -> Schedule:
    kind, _, rest = str(value).strip().lower().partition(":")
    parts = listed(rest)
    if len(parts) != {"constant": 0, "inverse": 1, "step": 2, "cosine": 0}.get(kind):
        raise InputError(f"{name} must be {FORMS}, not {quoted(str(value))}.")
    if kind != "step":
        return Schedule(kind, tuple(positive(part, "D in inverse:D") for part in parts))
    every, factor = whole(1)(parts[0], "N in step:N,F"), positive(parts[1], "F in step:N,F")
    if factor > 1:
        raise InputError(f"F in step:N,F shrinks α, so it must be at most 1, not {exact(factor)}.")
    return Schedule(kind, (every, factor))
