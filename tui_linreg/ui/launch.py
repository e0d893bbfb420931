"""Giving the terminal to the app, and getting it back however the app ends."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..errors import AmbiguityError, InputError
from ..output.saving import discard_drafts, leave_at_once
from ..progress import BY_SIGNAL, PATIENCE, progress_line
from ..reading import ColumnsNeededError
from ..session.course import Course
from ..session.loading import Request
from ..session.logbook import Attempt
from ..session.session import Session
from .jobs import Job, stop_all_jobs
from .saves import rescue

if TYPE_CHECKING:
    from .app import LinregApp

_QUESTIONS = ColumnsNeededError, AmbiguityError  # the app asks these instead of failing
_GRACE = 1.0  # seconds that a signal leaves for a save to end


class Aftermath(NamedTuple):
    """What is left when the screen has closed."""

    status: int  # 0 if the user quit
    session: Session | None  # the last one shown
    kept_for_history: Session | None  # an earlier one, if the user chose it for --history
    inputs: list[os.stat_result]
    saved: list[Path]
    rescued: Path | None  # edited points that there was no time to ask about
    failures: list[str]
    attempts: list[Attempt]  # at lessons


def launch(request: Request, course: Course | None, paused: bool, wants_history: bool) -> Aftermath:
    """Run the app until it ends, and then until its saves have."""
    app = _prepared(request, course, paused, wants_history)
    rescued, failures = None, []
    try:
        with _terminal_on_standard_streams():
            asyncio.run(_run_until_signalled(app))
    finally:
        try:
            rescued = _rescue_points(app)
        except InputError as error:
            failures.append(str(error))
        status = _finish_saves(app)
    if app.failure:
        raise app.failure
    return Aftermath(
        status,
        app.session,
        app.leaving.kept_for_history,
        app.inputs,
        app.saves.written(),
        rescued,
        failures + app.saves.failures(),
        app.files.logbook.attempts,
    )


def _prepared(
    request: Request, course: Course | None, paused: bool, wants_history: bool
) -> "LinregApp":
    """Input that fails quickly fails here, before the screen opens."""
    where = getattr(request.source, "where", None)
    is_typed_in = isinstance(where, int) and os.isatty(where)
    job = Job(request.load)
    with progress_line("Reading") as progress:
        if not job.wait(None if is_typed_in else PATIENCE):
            progress(job.share)  # until the app is up to show it
        elif (error := job.future.exception()) and not isinstance(error, _QUESTIONS):
            raise error
        _shorten_delays()
        gc.disable()  # imports make many objects and no garbage
        from .app import LinregApp

    app = LinregApp(request, job, course, paused, wants_history)
    gc.freeze()  # so that no later collection stalls a frame to walk them
    gc.enable()
    return app


def _shorten_delays() -> None:
    """Textual reads its variables when it is imported."""
    # The player paces the frames. Textual's own 60 Hz timer would add up to one of delay.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    # Milliseconds to wait after Esc, in case it only begins the code of a key such as an arrow.
    os.environ.setdefault("ESCDELAY", "25")
    # While a job's thread is busy, each turn of the app waits this long for Python's lock.
    sys.setswitchinterval(0.0002)


def _rescue_points(app: "LinregApp") -> Path | None:
    """Ctrl+C, a signal or a crash leaves no time to ask, so edited points are saved unasked."""
    points = app.unsaved_points
    return None if points is None else rescue(points)


def _finish_saves(app: "LinregApp") -> int:
    """Returns the exit status, which a Ctrl+C during the wait changes."""
    status = app.return_code or 0
    try:
        app.saves.wait(_GRACE if status > BY_SIGNAL else inf)
    except KeyboardInterrupt:
        status = BY_SIGNAL + signal.SIGINT
    stop_all_jobs()
    discard_drafts()
    return status


async def _run_until_signalled(app: "LinregApp") -> None:
    loop = asyncio.get_running_loop()

    def stop(number: int, frame: object) -> None:
        loop.call_soon_threadsafe(lambda: app.exit(return_code=BY_SIGNAL + number))

    def hang_up(number: int, frame: object) -> None:
        if os.isatty(1):
            stop(number, frame)
            return
        # The terminal is gone, so there is nothing to restore, and a write to it could block.
        signal.signal(number, signal.SIG_IGN)  # a shell passes its own hang-up on as well
        with suppress(InputError):
            _rescue_points(app)
        app.saves.wait(_GRACE)
        stop_all_jobs()  # one of them may be running a learner's program
        leave_at_once(number, frame)

    handlers = {signal.SIGINT: stop, signal.SIGTERM: stop}
    if sys.platform != "win32":
        handlers |= {signal.SIGHUP: hang_up, signal.SIGQUIT: stop}
    previous = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    try:
        await app.run_async()
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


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
