"""How long work reports on itself."""

import sys
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

# Told the share of the work done, or None if that is unknown. It may raise to cancel the work.
Progress = Callable[[float | None], None]
# Long work that can be paused: a generator that yields the same share every millisecond or so, and
# returns its result. The app does it between frames. To cancel it, just stop asking for more.
Found = TypeVar("Found")
Work = Generator[float | None, None, Found]
PATIENCE = 0.5  # seconds of work before progress is shown
BY_SIGNAL = 128  # the exit status of interrupted work, plus the signal's number


def unwatched(share: float | None) -> None:
    """The progress of work that nobody is waiting on."""


def finish(work: Work[Found], progress: Progress = unwatched) -> Found:
    """Do all of the work now, and return its result."""
    while True:
        try:
            progress(next(work))
        except StopIteration as done:
            result: Found = done.value
            return result


def each_in_turn(works: Sequence[Work[Found]]) -> Work[list[Found]]:
    """Several pieces of work as one."""
    results = []
    for number, work in enumerate(works):
        try:
            while True:
                share = next(work) or 0.0
                yield (number + share) / len(works)
        except StopIteration as done:
            results.append(done.value)
    return results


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
