"""Plain output that survives any encoding, and progress for long work."""

import codecs
import io
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from .reading import Progress

BY_SIGNAL = 128  # an exit status, plus the signal's number, as shells report it
PATIENCE = 0.5  # seconds of work before progress is shown
_SPELLED = {"α": "alpha", "∂": "d", "−": "-", "–": "-", "²": "^2", "′": "'", "…": "...", "±": "+/-"}
_SPELLED |= {"─": "-", "│": "|", "└": "+", "┤": "+", "┬": "+", "·": "-"}
_SPELLED |= dict(zip("╭╮╰╯█▸▶◀‖■◆✓✗←→×ŷΣ", "++++#>><=##+x<>*yS", strict=True))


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


@contextmanager
def progress_line(doing: str) -> Iterator[Progress]:
    """Show progress on a terminal once the work has taken a while, and erase it afterwards."""
    due, shown = time.monotonic() + PATIENCE, ""

    def report(share: float | None) -> None:
        nonlocal due, shown
        if time.monotonic() >= due and sys.stderr.isatty():
            due = time.monotonic() + 0.1
            shown = f"{doing}… {'' if share is None else f'{share:.0%}':>4}  (Ctrl+C quits)"
            print(f"\r{shown}", end="", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if shown:
            print(f"\r{' ' * (len(shown) + 2)}\r", end="", file=sys.stderr, flush=True)
