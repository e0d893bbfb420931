"""Slow file work on a thread, with progress and a way to give it up."""

import asyncio
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from threading import Thread
from typing import TYPE_CHECKING, Any, Generic

from ..errors import InputError
from ..progress import Found, Progress

if TYPE_CHECKING:  # the first job starts before Textual has loaded
    from textual.app import App

_QUICK = 0.03  # seconds
_running: set["Job[Any]"] = set()


class Job(Generic[Found]):
    """A daemon thread, unlike Textual's, so that a read from a silent pipe cannot delay exit."""

    def __init__(self, work: Callable[[Progress], Found]) -> None:
        self.share: float | None = None
        self.future: Future[Found] = Future()
        self.is_cancelled = False
        _running.add(self)
        Thread(target=self._run, args=[work], daemon=True).start()

    def wait(self, seconds: float | None) -> bool:
        """Block for at most this long, and say whether the job has ended."""
        return bool(wait([self.future], seconds).done)

    def ends_quickly(self) -> bool:
        """Block for a moment. A job that is done by then needs no progress dialog."""
        return self.wait(_QUICK)

    async def outcome(self) -> Found:
        """Wait without blocking the app. It raises whatever the work raised."""
        while not self.future.done():
            await asyncio.sleep(0.01)
        return self.future.result()

    def cancel(self) -> None:
        """The work stops when it next reports its progress."""
        self.is_cancelled = True

    def _run(self, work: Callable[[Progress], Found]) -> None:
        try:
            self.future.set_result(work(self._report))
        except MemoryError:
            self.future.set_exception(InputError("Out of memory."))
        except Exception as error:  # raised again by whoever asks for the result
            self.future.set_exception(error)
        finally:
            _running.discard(self)

    def _report(self, share: float | None) -> None:
        if self.is_cancelled:
            raise CancelledError
        self.share = share


def stop_all_jobs() -> None:
    """Give them a moment to leave any compiled library, where Python's exit could crash them."""
    jobs = list(_running)
    for job in jobs:
        job.cancel()
    wait([job.future for job in jobs], timeout=0.05)


def in_background(app: "App[None]", work: Callable[[], Any]) -> None:
    """Run an async function beside the app. Only there may it wait for a dialog's answer."""
    app.run_worker(work, group="background")
