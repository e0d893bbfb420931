"""Slow file work on a thread, with progress and a way to give it up."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, Future, wait
from threading import Thread
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ..errors import InputError
from ..progress import Progress

if TYPE_CHECKING:  # the first job starts before Textual has loaded
    from textual.app import App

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

    async def done(self) -> bool:
        while not self.future.done():
            await asyncio.sleep(0.05)
        return True

    def cancel(self) -> None:
        self._cancelled = True
        self.wait(0.2)

    def _run(self, work: Callable[[Progress], Outcome]) -> None:
        try:
            self.future.set_result(work(self._report))
        except MemoryError:
            self.future.set_exception(InputError("Out of memory."))
        except Exception as error:  # raised again by whoever asks for the result
            self.future.set_exception(error)

    def _report(self, share: float | None) -> None:
        if self._cancelled:
            raise CancelledError
        self.share = share


def in_background(
    app: "App[None]", work: Coroutine[Any, Any, None], report: Callable[[InputError], None]
) -> None:
    async def reported() -> None:
        try:
            await work
        except InputError as error:
            report(error)

    app.run_worker(reported(), group="files")
