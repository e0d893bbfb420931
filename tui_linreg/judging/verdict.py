"""A verdict, as a value and in words."""

from dataclasses import dataclass, field
from math import isfinite
from textwrap import fill
from typing import Any

from ..engine.recipe import Recipe
from .evidence import Evidence
from .finding import NOT_SHOWN, RIGHT, UNKNOWN

PARTS = ("steps", "cost", "answer")
_KEYS = ("verdict", "faults", "first_wrong_step", "convention", "explained", "numbers")
_MORE_KEYS = ("cannot_rule_out", "message", "parts", "slope", "intercept", "converged", "details")


def _nothing_judged() -> dict[str, str]:
    return {"steps": UNKNOWN, "cost": NOT_SHOWN, "answer": NOT_SHOWN}


@dataclass(frozen=True)
class Judgement:
    """`verdict` is right, wrong or unknown. As a truth value, it is true only if right."""

    verdict: str
    message: str
    parts: dict[str, str] = field(default_factory=_nothing_judged)
    faults: list[str] = field(default_factory=list)
    first_wrong_step: int | None = None
    convention: str | None = None
    explained: int = 0
    numbers: int = 0
    cannot_rule_out: list[str] = field(default_factory=list)
    slope: float | None = None  # where the run ended, in the data's units
    intercept: float | None = None
    converged: bool | None = None
    details: list[str] = field(default_factory=list, repr=False)
    # For showing it: what was judged, and our run from the same start at the same α.
    evidence: Evidence | None = field(default=None, repr=False)
    reference: Recipe | None = field(default=None, repr=False)
    rates: Any = field(default=None, repr=False)  # its α, or one for each update, if known
    wrong_parameters: str = field(default="", repr=False)

    @property
    def is_right(self) -> bool:
        return self.verdict == RIGHT

    def __bool__(self) -> bool:
        return self.is_right

    def to_dict(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in (*_KEYS, *_MORE_KEYS)}
        for name in ("slope", "intercept"):  # strict JSON has no NaN
            if fields[name] is not None and not isfinite(fields[name]):
                fields[name] = None
        return fields

    def __str__(self) -> str:
        lines = [f"{self.verdict.capitalize()}: {self.message}", *self.details]
        if self.evidence:
            parts = dict(self.parts)
            if parts["answer"] == RIGHT and parts["steps"] != RIGHT:  # which is no good line
                parts["answer"] = "where those steps end"
            lines.append(", ".join(f"{part}: {parts[part]}" for part in PARTS).capitalize() + ".")
        if self.convention:
            lines.append(f"Convention: {self.convention}.")
        return "\n".join(map(_wrapped, lines))


def _wrapped(line: str) -> str:
    """An indented line holds numbers or code, and stays whole."""
    return line if line.startswith(" ") else fill(line, 100, break_on_hyphens=False)
