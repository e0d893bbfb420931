"""Running a learner's program, and again whenever they save it, beside the app."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import time_ns
from typing import Any

from textual.app import App

from ..errors import InputError
from ..progress import Found, Progress
from ..session.loading import ProgramRun, Runnable
from ..session.session import Session
from .dashboard import Dashboard
from .jobs import Job

# In seconds.
_LOOK_EVERY = 0.1  # for a save
_SETTLING = 0.03  # without a change, after which a save is taken to be complete
_RENAMING = 1.0  # for which a file may be missing, while an editor replaces it

_LOOKING, _RUNNING, _SHOWING = "saves", "program", "descent"  # groups of workers

Stamp = tuple[int, int, int] | None  # it changes with every save, and is None for a missing file


class Watcher:
    def __init__(self, app: App[None], dashboard: Dashboard) -> None:
        self._app = app
        self._dashboard = dashboard
        self._program: Runnable | None = None
        self._show: Callable[[Session], None] = lambda session: None
        self._stamps: dict[Path, Stamp] = {}  # of its files, as they were when it last began
        self._last_run: ProgramRun | None = None

    def follow(self, program: Runnable | None, show: Callable[[Session], None]) -> None:
        """Stop watching the last one, end it if it is running, and watch this one if it is one."""
        for group in (_LOOKING, _RUNNING, _SHOWING):
            self._app.workers.cancel_group(self._app, group)
        self._program = program
        self._show = show
        self._last_run = None
        if program:
            self._stamps = {program.path: None}
            self.run_again()
            self._start(_LOOKING, self._look_for_saves)

    def run_again(self) -> None:
        if self._program is None:
            raise InputError("No program is being watched. Start with --run, and your program.")
        self._stamps = self._stamps_now()
        if shown := self._session.program:
            shown.is_running = True
            self._dashboard.show_soon()
        self._app.workers.cancel_group(self._app, _SHOWING)
        self._start(_RUNNING, partial(self._run, self._program))

    def next_descent(self, by: int) -> None:
        shown = self._session.program
        if shown is None or self._last_run is None or shown.descents < 2:
            raise InputError("There is no other descent to show.")
        if not shown.is_running:
            number = (shown.descent + by) % shown.descents
            self._start(_SHOWING, partial(self._show_descent, self._last_run, number))

    def _start(self, group: str, work: Callable[[], Any]) -> None:
        """It cancels any work of the same group."""
        self._app.run_worker(work, group=group, exclusive=True)

    @property
    def _session(self) -> Session:
        assert self._dashboard.player
        return self._dashboard.player.session

    async def _run(self, program: Runnable) -> None:
        began = time_ns()
        self._last_run = await _in_a_thread(program.run)
        await self._show_descent(self._last_run, None)
        assert self._session.program
        for path in self._session.program.files:
            if path not in self._stamps:  # a module of theirs that we did not know of
                stamp = _stamp_of(path)
                was_saved_meanwhile = stamp is not None and stamp[0] > began
                self._stamps[path] = None if was_saved_meanwhile else stamp

    async def _show_descent(self, run: ProgramRun, number: int | None) -> None:
        session = await _in_a_thread(lambda _: run(number))
        while self._dashboard.is_held:  # an open dialog belongs to the session under it
            await asyncio.sleep(_LOOK_EVERY)
        session.show(**vars(self._session.display))
        self._show(session)

    async def _look_for_saves(self) -> None:
        """Asking ten times a second costs next to nothing, and works on any kind of disk."""
        while True:
            await asyncio.sleep(_LOOK_EVERY)
            if self._stamps_now() != self._stamps:
                await self._let_the_save_end()
                self.run_again()

    async def _let_the_save_end(self) -> None:
        for _ in range(round(_RENAMING / _SETTLING)):
            before = self._stamps_now()
            await asyncio.sleep(_SETTLING)
            gone = [path for path in before if self._stamps[path] and not before[path]]
            if before == self._stamps_now() and not gone:
                return

    def _stamps_now(self) -> dict[Path, Stamp]:
        return {path: _stamp_of(path) for path in self._stamps}


def _stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


async def _in_a_thread(work: Callable[[Progress], Found]) -> Found:
    """If the worker that waits for it is cancelled, so is the work, and so the program ends."""
    job = Job(work)
    try:
        return await job.outcome()
    finally:
        job.cancel()
