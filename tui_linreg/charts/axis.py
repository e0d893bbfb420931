"""Ranges that hold still, and the labels of round-numbered ticks."""

from math import ceil, floor, log, log10

from ..engine.dataset import Range
from ..formatting import brief

# A run may overflow or underflow. Charts stay within these, where arithmetic still works.
HUGE, TINY = 1e300, 1e-300
LARGEST = 1e306  # of any value on an axis

_FINEST_MARGIN = 1e-14  # of a range's size; a float cannot tell finer ticks apart
_COST_RESOLUTION = 1e-32  # of a typical cost: a float's precision, squared


def clamped(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def round_up(value: float, choices: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    """The first of the choices, times a power of ten, that is no less than a positive value."""
    power = floor(log10(value))
    round_numbers = (float(f"{choice}e{power}") for choice in choices)
    nearly = value * (1 - 1e-12)  # or a rounding error in 0.2 would take it up to 0.5
    return next(number for number in round_numbers if number >= nearly)


def padded(low: float, high: float, share: float) -> Range:
    """A range with this share of itself added at each end, and never too narrow for ticks."""
    low = clamped(low, -LARGEST, LARGEST)
    high = clamped(high, -LARGEST, LARGEST)
    size = max(abs(low), abs(high))
    if high > low:
        margin = max((high - low) * share, size * _FINEST_MARGIN, TINY)
    else:
        margin = size / 10 or 1.0
    return low - margin, high + margin


def zoomed(needed: float, widest: float, narrowest: float, factor: float = 3) -> float:
    """The widest size, divided by the factor as often as still leaves what is needed.

    A view that zooms only in such jumps holds still between them.
    """
    if not (narrowest < widest and needed < widest):  # also if NaN is needed
        return widest
    share = max(needed / widest, narrowest / widest, TINY)
    jumps = ceil(log(share, factor) - 1e-9)
    return float(widest * factor**jumps)


def least_visible_cost(typical_cost: float) -> float:
    """Where a log scale stops. Anything smaller is rounding error, or zero."""
    return max(_COST_RESOLUTION * typical_cost, 1e-320)


def tick_label(value: float, step: float, size: float) -> str:
    """With the digits that tell ticks a `step` apart, on an axis whose values reach `size`."""
    if value == 0:
        return "0"
    last_place = floor(log10(step) + 1e-9)  # the power of ten of the last digit that changes
    if f"{step:e}".startswith("2.5"):
        last_place -= 1
    in_full = f"{value:.{max(0, -last_place)}f}"
    if 1e-3 <= size < 1e6 and last_place > -5:
        return in_full

    first_place = floor(log10(abs(value)) + 1e-12)
    decimals = min(max(first_place - last_place, 0), 16)
    if 1e3 <= size < 1e15 and decimals > 4:  # an exponent would make it no shorter
        return in_full
    mantissa, exponent = f"{value:.{decimals}e}".split("e")
    if "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    return f"{mantissa}e{int(exponent)}"


def power_label(power: float) -> str:
    """For a tick on a log scale: 0.01, 1000, 1e9."""
    if -4 < power < 5:
        return brief(10.0**power)
    return f"1e{power:.0f}"
