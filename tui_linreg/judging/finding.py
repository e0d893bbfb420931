"""What the judge found about one part of a run."""

from typing import NamedTuple

RIGHT = "right"
WRONG = "wrong"
UNKNOWN = "unknown"
NOT_SHOWN = "not shown"


class Finding(NamedTuple):
    outcome: str  # one of the four above
    words: str = ""  # what is wrong, or what is not known
    faults: tuple[str, ...] = ()
    details: tuple[str, ...] = ()  # their numbers beside ours
    step: int | None = None  # the first that is wrong
    explained: int = 0  # how many numbers
    numbers: int = 0
