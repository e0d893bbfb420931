"""The ways in which a run can end, and what each is called."""

from enum import Enum, IntEnum


class Status(Enum):
    """What a user is told."""

    UNFINISHED = "unfinished"
    CONVERGED = "converged"
    COMPLETED = "completed"
    STALLED = "stalled"
    DIVERGED = "diverged"
    MAX_ITER = "max_iter"

    @property
    def is_success(self) -> bool:
        return self is Status.CONVERGED or self is Status.COMPLETED


class Ending(IntEnum):
    """Which rule ended a run. NONE is zero, so `if run.ending:` asks whether it has ended."""

    NONE = 0
    OVERFLOW = 1
    MINIMUM = 2
    DIVERGED = 3
    STALLED = 4
    TOLERANCE = 5
    LIMIT = 6
    COMPLETED = 7

    @property
    def status(self) -> Status:
        return _STATUSES[self]


_STATUSES = {
    Ending.NONE: Status.UNFINISHED,
    Ending.OVERFLOW: Status.DIVERGED,
    Ending.MINIMUM: Status.CONVERGED,
    Ending.DIVERGED: Status.DIVERGED,
    Ending.STALLED: Status.STALLED,
    Ending.TOLERANCE: Status.CONVERGED,
    Ending.LIMIT: Status.MAX_ITER,
    Ending.COMPLETED: Status.COMPLETED,
}
