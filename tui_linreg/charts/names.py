"""The charts that a figure can hold, and its formats. Checking them loads no drawing library."""

import re
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..formatting import quoted
from ..settings import listed, one_of

CHARTS = ("fit", "cost", "surface", "slices", "rates", "bowl")
FORMATS = ("png", "svg", "pdf", "gif")


def chart_names(value: Any, name: str) -> list[str]:
    items = listed(value) or [value]
    return list(dict.fromkeys(one_of(CHARTS)(item, f"Each of t{name[1:]}") for item in items))


def format_of(path: Path) -> str:
    if path.suffix[1:].lower() not in FORMATS:
        raise InputError(
            f"A figure's name ends in .png, .svg, .pdf or .gif, not {quoted(path.name)}."
        )
    return path.suffix[1:].lower()


def is_image(ends: bytes) -> bool:
    """Given a file's first bytes and its last. A PDF may be an essay, so it must be a plot."""
    if ends.startswith(b"%PDF"):
        return b"Matplotlib" in ends or b"tui-linreg" in ends
    return re.match(rb"\x89PNG|GIF8|\s*(?:<[?!][^>]*>\s*)*<svg", ends) is not None
