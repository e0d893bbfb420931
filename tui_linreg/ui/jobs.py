"""Slow file work on a thread, with progress and a way to give it up."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from threading import Thread
from typing import Generic, TypeVar

from ..reading import Progress

Outcome = TypeVar("Outcome")


class Job(Generic[Outcome]):
    """A daemon thread, unlike Textual's, so that a read from a silent pipe cannot delay exit."""

    def __init__(self, work: Callable[[Progress], Outcome]) -> None:
        self.share: float | None = None
        self.future: Future[Outcome] = Future()
        self._cancelled = False
        Thread(target=self._run, args=[work], daemon=True).start()

    def wait(self, seconds: float | None) -> bool:
        return bool(wait([self.future], seconds).done)

    def cancel(self) -> None:
        self._cancelled = True
        self.wait(0.2)

    def _run(self, work: Callable[[Progress], Outcome]) -> None:
        try:
            self.future.set_result(work(self._report))
        except Exception as error:  # raised again by whoever asks for the result
            self.future.set_exception(error)

    def _report(self, share: float | None) -> None:
        if self._cancelled:
            raise CancelledError
        self.share = share
