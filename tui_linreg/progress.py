"""How long work reports on itself."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Told the share of the work done, or None if that is unknown. It may raise to cancel the work.
Progress = Callable[[float | None], None]
PATIENCE = 0.5  # seconds of work before progress is shown
BY_SIGNAL = 128  # the exit status of interrupted work, plus the signal's number


def unwatched(share: float | None) -> None:
    """The progress of work that nobody is waiting on."""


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
