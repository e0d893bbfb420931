"""Giving the terminal to the app, and getting it back however the app ends."""

import asyncio
import codecs
import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from ..errors import AmbiguityError
from ..output.saving import discard_drafts, leave_at_once
from ..progress import BY_SIGNAL, PATIENCE, progress_line
from ..reading import ColumnsNeededError
from ..session.course import Course
from ..session.loading import Request
from .jobs import Job

if TYPE_CHECKING:
    from .app import LinregApp

_QUESTIONS = ColumnsNeededError, AmbiguityError  # the app asks these instead of failing


def launch(request: Request, course: Course | None, paused: bool) -> "LinregApp":
    """Run the app until it ends. Input that fails quickly fails before the screen opens."""
    where = getattr(request.source, "where", None)
    is_typed_in = isinstance(where, int) and os.isatty(where)
    job = Job(request.load)
    with progress_line("Reading") as progress:
        if not job.wait(None if is_typed_in else PATIENCE):
            progress(job.share)  # until the app is up to show it
        elif (error := job.future.exception()) and not isinstance(error, _QUESTIONS):
            raise error
        # The player paces the frames. Textual's own 60 Hz timer would add up to one of delay.
        os.environ.setdefault("TEXTUAL_FPS", "240")
        gc.disable()  # imports make many objects and no garbage
        from .app import LinregApp

    app = LinregApp(request, job, course, paused)
    del job
    gc.freeze()  # so that no later collection stalls a frame to walk them
    gc.enable()
    try:
        with _terminal_on_standard_streams():
            asyncio.run(_run_until_signalled(app))
    finally:
        discard_drafts()
    if app.failure:
        raise app.failure
    return app


async def _run_until_signalled(app: "LinregApp") -> None:
    loop = asyncio.get_running_loop()

    def stop(number: int, frame: object) -> None:
        loop.call_soon_threadsafe(lambda: app.exit(return_code=BY_SIGNAL + number))

    def hang_up(number: int, frame: object) -> None:
        """If the terminal is gone there is nothing to restore, and a write to it could block."""
        (stop if os.isatty(1) else leave_at_once)(number, frame)

    handlers = {signal.SIGINT: stop, signal.SIGTERM: stop}
    if sys.platform != "win32":
        handlers |= {signal.SIGHUP: hang_up, signal.SIGQUIT: stop}
        _read_keys_in_any_encoding()
    previous = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    try:
        await app.run_async()
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _read_keys_in_any_encoding() -> None:
    """Textual takes the keyboard for strict UTF-8, and has no setting for that."""
    driver = import_module("textual.drivers.linux_driver")
    decoder = codecs.getincrementaldecoder(sys.stdout.encoding or "utf-8")
    vars(driver)["getincrementaldecoder"] = lambda name: partial(decoder, errors="replace")


@contextmanager
def _terminal_on_standard_streams() -> Iterator[None]:
    """Textual reads keys from descriptor 0 and draws on 2, but either may be redirected."""
    if not os.isatty(0):
        os.dup2(os.open("CONIN$", os.O_RDWR) if sys.platform == "win32" else 1, 0)
    errors = os.dup(2)
    os.dup2(1, 2)
    try:
        yield
    finally:
        sys.stderr.flush()
        os.dup2(errors, 2)
