"""Numbers and names as people read them."""

import unicodedata
from collections.abc import Sequence
from math import isclose


def brief(value: float, digits: int = 6) -> str:
    """A number for a sentence: 0.0254518, 1987.88, 7.2e-7."""
    text = f"{value + 0.0:.{digits}g}"  # adding zero turns −0.0 into 0.0
    mantissa, _, exponent = text.partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else text


def rounded(value: float, digits: int) -> float:
    """To so many significant digits."""
    return float(brief(value, digits))


def fixed(value: float, places: int = 4) -> str:
    """A result: fixed decimals, unless they would hide its digits or show more than it has."""
    if value == 0 or 10.0 ** (2 - places) <= abs(value) < 1e5:
        return f"{value + 0.0:.{places}f}"
    return brief(value, 9 if abs(value) > 1 else 6)


def cell(value: float, width: int, most: int = 7) -> str:
    """A number for a table: right-aligned after a space, with as many digits as fit."""
    gap = 2 if width > 11 else 1
    for digits in range(max(1, min(most, width - 2)), 0, -1):
        text = f"{value + 0.0:#.{digits}g}".rstrip(".").replace(".e", "e")
        text = text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
        if len(text) + gap <= width:
            return text.rjust(width)
    return "…".rjust(width)  # rather than run into its neighbour


def unpadded_cell(value: float, width: int) -> str:
    """As on paper, a number that is exactly 1 or 2.5 has no zeros after it."""
    text = cell(value, width)
    short = brief(value, 7)
    is_exact = isclose(float(short), value, rel_tol=1e-12)
    return short.rjust(width) if is_exact and len(short) <= len(text.strip()) else text


def apart(first: float, second: float) -> tuple[str, str]:
    """Two numbers with enough digits to tell them apart."""
    digits = next((n for n in range(6, 17) if brief(first, n) != brief(second, n)), 6)
    return brief(first, digits), brief(second, digits)


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0").replace("e-0", "e-").replace("e+", "e")


def within(value: float, error: float) -> str:
    """`fixed`, with as many more digits as it takes to be no further off than `error`."""
    text = fixed(value)
    for digits in range(4, 18):
        if not abs(float(text) - value) > error:
            break
        if abs(float(longer := brief(value, digits)) - value) < abs(float(text) - value):
            text = longer
    return exact(float(text)) if 1e5 <= abs(value) < 1e15 else text


def equation(slope: str, intercept: str) -> str:
    sign = "−" if intercept.startswith("-") else "+"
    return f"y = {slope}x {sign} {intercept.removeprefix('-')}".replace("= -", "= −")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table whose columns line up."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def printable(text: str, limit: int = 200) -> str:
    """Someone's text on one line, with nothing in it that a terminal would obey."""
    words = " ".join(text.split())
    shown = "".join(
        "?" if unicodedata.category(letter) in ("Cc", "Cf", "Cs", "Cn") else letter
        for letter in words[:limit]
    )
    return f"{shown}…" if len(words) > limit else shown


def quoted(text: str) -> str:
    return f'"{printable(text, 60)}"'
