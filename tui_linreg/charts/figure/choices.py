"""The charts that a figure can hold, and the formats that it can be saved in."""

from pathlib import Path
from typing import Any

from ...errors import InputError
from ...formatting import quoted
from ...settings import listed, one_of

CHARTS = ("fit", "cost", "surface", "slices", "rates", "bowl")
FORMATS = ("png", "svg", "pdf", "gif")


def chart_names(value: Any) -> list[str]:
    """From a list, or from text with commas. A name that is given twice counts once."""
    check = one_of(CHARTS)
    names = [check(item, "Each of the charts") for item in listed(value) or [value]]
    return list(dict.fromkeys(names))


def format_of(path: Path) -> str:
    ending = path.suffix.removeprefix(".").lower()
    if ending not in FORMATS:
        raise InputError(
            f"A figure's name ends in .png, .svg, .pdf or .gif, not {quoted(path.name)}."
        )
    return ending
