"""The range of an axis and its round-numbered ticks."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil, floor, log10

from ..descent import Value
from ..formatting import brief


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] = ()

    def share(self, value: Value) -> Value:
        """From 0 at the low end to 1 at the high."""
        return (value - self.low) / (self.high - self.low)

    def value(self, share: Value) -> Value:
        return self.low + share * (self.high - self.low)


def round_up(value: float, steps: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    decade = floor(log10(value))
    return next(up for step in steps if (up := float(f"{step}e{decade}")) >= value * (1 - 1e-12))


def padded(low: float, high: float, share: float) -> tuple[float, float]:
    """A range with a margin, and never too narrow to tell its ticks apart."""
    size = max(abs(low), abs(high))
    margin = max((high - low) * share, size * 1e-14, 1e-300) if high > low else (size / 10 or 1.0)
    return low - margin, high + margin


@lru_cache(maxsize=64)
def linear_axis(low: float, high: float, cells: int, across: bool, whole: bool = False) -> Axis:
    """As many ticks as have room in `cells`: side by side if `across`, else stacked."""
    step = round_up(max((high - low) / max(2, cells / (7 if across else 2.4)), whole))
    while True:
        values = [n * step for n in range(ceil(low / step), floor(high / step + 1e-9) + 1)]
        ticks = tuple((value, _label(value, step, max(-low, high))) for value in values)
        room = cells * step / (high - low)
        if not across or len(ticks) < 2 or all(len(text) + 2 <= room for _, text in ticks):
            return Axis(low, high, ticks or ((high, brief(high, 3)),))
        step = round_up(step * 1.5)


@lru_cache(maxsize=64)
def decade_axis(low: int, high: int, rows: int) -> Axis:
    """For values that are already log₁₀. plotext's own log scale cannot label them."""
    stride = int(round_up(max(1, (high - low) / max(1, rows / 2)), (1, 2, 3, 4, 5, 10)))
    low = low // stride * stride
    powers = range(low, high + 1, stride)
    labels = (brief(10.0**power) if -3 < power < 4 else f"1e{power}" for power in powers)
    return Axis(low, high, tuple(zip(powers, labels, strict=True)))


def _label(value: float, step: float, size: float) -> str:
    if value == 0:
        return "0"
    place = floor(log10(step) + 1e-9)
    if size < 1e6 and place > -5 and size >= 1e-3:
        return f"{value:.{max(0, -place)}f}"
    digits = min(16, max(0, floor(log10(abs(value)) + 1e-12) - place))
    mantissa, exponent = f"{value:.{digits}e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.') if digits else mantissa}e{int(exponent)}"
