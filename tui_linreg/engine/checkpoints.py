"""An optimizer's state at a few steps of a run. The state at any other is replayed from these."""

from bisect import bisect_right
from typing import NamedTuple

from .walk import Memory


class Checkpoint(NamedTuple):
    step: int
    memory: Memory


class Checkpoints:
    def __init__(self) -> None:
        self._kept = [Checkpoint(0, Memory())]
        # The last one that was worked out. Stepping through a run then replays one step at a time.
        self.visited = self._kept[0]

    @property
    def last_step(self) -> int:
        return self._kept[-1].step

    def keep(self, checkpoint: Checkpoint) -> None:
        self._kept.append(checkpoint)

    def nearest_before(self, step: int) -> Checkpoint:
        """The latest that is not after `step`."""
        kept = self._kept[self._count_until(step) - 1]
        if kept.step <= self.visited.step <= step:
            return self.visited
        return kept

    def end_at(self, checkpoint: Checkpoint) -> None:
        """Forget all that came after this one."""
        del self._kept[self._count_until(checkpoint.step) :]
        self.visited = checkpoint

    def _count_until(self, step: int) -> int:
        return bisect_right(self._kept, step, key=lambda checkpoint: checkpoint.step)
