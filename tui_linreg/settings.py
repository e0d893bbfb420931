"""What a user can choose about a run, and the checks on each choice."""

from dataclasses import dataclass
from math import isfinite, nan
from typing import Any

from .errors import InputError
from .formatting import quoted

MAX_STEPS = 10_000_000
STOP_RULES = ("mse", "change", "gradient")
COSTS = ("mse", "half-mse")


@dataclass(frozen=True)
class Settings:
    learning_rate: float = 0.01
    tolerance: float | None = None
    max_steps: int = 10_000
    stop: str = "mse"
    cost: str = "mse"
    standardize: bool = False
    start: tuple[float, float] = (0.0, 0.0)  # slope and intercept, in the data's own units

    @property
    def cost_name(self) -> str:
        return "MSE" if self.cost == "mse" else "J"

    @property
    def cost_weight(self) -> float:
        return 1.0 if self.cost == "mse" else 0.5

    @property
    def bounded(self) -> str:
        """What the tolerance bounds."""
        names = {"mse": "{}", "change": "the change in {}", "gradient": "the gradient's length"}
        return names[self.stop].format(self.cost_name)

    @property
    def prime(self) -> str:
        """Marks m′ and b′, the parameters of a standardized run."""
        return "′" if self.standardize else ""


# Each check takes typed text or a Python value: options, dialogs, lessons and fit() share them.


def finite(value: Any, name: str) -> float:
    try:
        number = float(value.replace("−", "-") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        number = nan
    if not isfinite(number):
        raise InputError(f"{name} must be a finite number, not {quoted(str(value))}.")
    return number


def positive(value: Any, name: str) -> float:
    number = finite(value, name)
    if number <= 0:
        raise InputError(f"{name} must be above zero, not {quoted(str(value))}.")
    return number


def step_number(value: Any, name: str, least: int = 1) -> int:
    number = finite(value, name)
    if not (number.is_integer() and least <= number <= MAX_STEPS):
        raise InputError(
            f"{name} must be a whole number from {least} to {MAX_STEPS:,}, "
            f"not {quoted(str(value))}."
        )
    return int(number)


def listed(values: Any) -> list[Any]:
    """The items of "1,2,3", of "1 2 3" or of a sequence; any other value stands alone."""
    if isinstance(values, str):
        text = values.strip("[](), \t\r\n")
        return list(text.split(",") if "," in text else text.split())
    return list(values) if hasattr(values, "__len__") else [values]


def line(value: Any, name: str) -> tuple[float, float]:
    parts = listed(value)
    if len(parts) != 2:
        raise InputError(f"{name} takes a slope and an intercept, such as 2,-1.")
    return finite(parts[0], "The starting slope"), finite(parts[1], "The starting intercept")


def one_of(value: Any, choices: tuple[str, ...], name: str) -> str:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {quoted(str(value))}.")
    return str(value)
