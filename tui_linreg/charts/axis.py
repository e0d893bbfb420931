"""Ranges that hold still, and round-numbered ticks."""

from math import ceil, floor, log, log10

from ..engine.dataset import Range
from ..formatting import brief

LARGEST = 1e306


def round_up(value: float, steps: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    decade = floor(log10(value))
    return next(up for step in steps if (up := float(f"{step}e{decade}")) >= value * (1 - 1e-12))


def padded(low: float, high: float, share: float) -> Range:
    """A range with a margin, and never too narrow to tell its ticks apart."""
    low, high = (min(max(end, -LARGEST), LARGEST) for end in (low, high))
    size = max(abs(low), abs(high))
    margin = max((high - low) * share, size * 1e-14, 1e-300) if high > low else (size / 10 or 1.0)
    return low - margin, high + margin


def staged(needed: float, widest: float, narrowest: float, factor: float = 3) -> float:
    """A size that covers `needed` but changes only by whole factors, so that a view holds still."""
    if not narrowest < widest or not needed < widest:
        return widest
    share = max(needed / widest, narrowest / widest, 1e-300)
    return float(widest * factor ** ceil(log(share, factor) - 1e-9))


def tick_label(value: float, step: float, size: float) -> str:
    if value == 0:
        return "0"
    place = floor(log10(step) + 1e-9) - (f"{step:e}"[:3] == "2.5")
    if size < 1e6 and place > -5 and size >= 1e-3:
        return f"{value:.{max(0, -place)}f}"
    digits = min(16, max(0, floor(log10(abs(value)) + 1e-12) - place))
    if 1e3 <= size < 1e15 and digits > 4:
        return f"{value:.{max(0, -place)}f}"
    mantissa, exponent = f"{value:.{digits}e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.') if digits else mantissa}e{int(exponent)}"


def power_label(power: float) -> str:
    return brief(10.0**power) if -4 < power < 5 else f"1e{power:.0f}"
