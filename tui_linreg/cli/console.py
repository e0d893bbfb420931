"""What the terminal can do, and plain output that survives any encoding."""

import codecs
import io
import os
import sys
from typing import Any

# Exit statuses
SUCCESS = 0
FAILURE = 1  # the run did not converge, or the log is not right
BAD_INPUT = 2

# What to write for a letter that the console's encoding lacks.
_SPELLED = {
    **{"α": "alpha", "β": "beta", "ε": "eps", "θ": "theta", "Σ": "S", "ŷ": "y", "∂": "d"},
    **{"−": "-", "×": "*", "±": "+/-", "√": "sqrt", "²": "^2", "′": "'"},
    **{"₀": "0", "₁": "1", "₂": "2", "–": "-", "·": "-", "…": "...", "←": "<", "→": ">"},
    **{"✓": "+", "✗": "x", "‖": "=", "◀": "<", "▶": ">", "▸": ">", "─": "-", "│": "|"},
    **dict.fromkeys("└┤┬╭╮╰╯", "+"),
    **dict.fromkeys("█■◆", "#"),
}


def complain(message: str) -> None:
    print(f"tui-linreg: {message}", file=sys.stderr)


def print_json(result: Any) -> None:
    import json

    print(json.dumps(result, allow_nan=False, indent=2))


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end]
    return "".join(_SPELLED.get(letter, "?") for letter in letters), error.end


def tolerate_any_encoding() -> None:
    codecs.register_error("spell-out", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell-out")


def has_braille() -> bool:
    return bool("⠿".encode(sys.stdout.encoding or "utf-8", "ignore"))


def has_screen() -> bool:
    """Whether output goes to a terminal that can be drawn on."""
    if not sys.stdout.isatty() or os.environ.get("TERM") in ("dumb", "unknown"):
        return False
    try:
        os.get_terminal_size(sys.stdout.fileno())  # on Windows, NUL too says it is a terminal
    except OSError:
        return False
    return True
