"""Opening data and lessons from inside the app."""

import os
import shlex
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from textual.app import App

from ..errors import InputError
from ..progress import Found
from ..reading import Source
from ..session.course import Course
from ..session.lessons import load_lesson
from ..session.loading import Request, expand_home
from ..session.logbook import Logbook
from ..session.plan import Plan
from ..session.session import Session
from .jobs import Job, in_background

# α, the tolerance and the start were chosen for other numbers, but these carry over to a new file.
_CONVENTIONS = ("max_iter", "cost", "notation")


class Files:
    def __init__(
        self,
        app: App[None],
        request: Request,
        course: Course | None,
        offer: Callable[[Request, Session], Awaitable[bool]],
        report: Callable[[InputError | None], None],
    ) -> None:
        """`offer` shows a session, unless the user keeps the old one. `report` takes failures."""
        self._app = app
        self._offer = offer
        self._report = report
        self._request = request  # of what is open
        self._course = course if course and course.is_folder else Course.bundled()
        self._is_opening = False
        self.logbook = Logbook()

    def open(self, request: Request) -> None:
        self._begin(lambda: self._load(request, Job(request.load)))

    def await_loading(self, request: Request, job: Job[Session]) -> None:
        self._begin(partial(self._load, request, job))

    async def ask_file(self) -> None:
        from .file_dialog import FileDialog

        def check(text: str) -> None:
            if not text and not isinstance(self._request.source, Source):
                raise InputError("These values have no other columns. Type the path of a file.")

        hint = (
            "Choose, type or drop a data file, a lesson or a folder of them. "
            "Leave it empty to choose other columns."
        )
        await self._app.push_screen(FileDialog(hint, check), self._open_typed)

    def ask_lesson(self) -> None:
        self._begin(self._choose_lesson)

    def start_course(self) -> None:
        self._begin(partial(self._load_lesson, lambda: self._start_of(self._first_unfinished)))

    def watch_program(self, path: Path) -> None:
        """Open it as --run does."""
        from ..watching.hints import Hints
        from ..watching.running import Program
        from ..watching.viewing import request_to_watch

        self.open(request_to_watch(Program(path), Hints()))

    def open_stage(self, number: int) -> None:
        self.open(self._request.at_stage(number))

    def open_lesson(self, number: int) -> None:
        self._begin(partial(self._load_lesson, partial(self._start_of, number)))

    def lesson_titles(self) -> dict[str, str]:
        """By the names of their files. It reads them all, so call it in a job."""
        return {path.name: _title(path) for path in self._course.paths}

    def next_lesson(self) -> None:
        self._begin(self._load_next_lesson)

    def _open_typed(self, text: str | None) -> None:
        if text is None:
            return
        current = self._request
        given = current.plan.given
        plan = Plan({name: given[name] for name in _CONVENTIONS if name in given})
        path = dropped_path(text)
        if not text:
            self._begin(partial(self._load, Request(plan, current.source, current.selection), None))
        elif path.lower().endswith(".toml") or os.path.isdir(path):  # noqa: PTH112  (no raising)
            self._begin(partial(self._load_course, path))
        else:
            self.open(Request(plan, Source(path)))

    def _begin(self, opening: Callable[[], Awaitable[object]]) -> None:
        """One thing is opened at a time, in the background."""

        async def reported() -> None:
            try:
                await opening()
            except InputError as error:
                self._report(error)
            finally:
                self._is_opening = False

        if not self._is_opening:
            self._is_opening = True
            in_background(self._app, reported)

    async def _load(self, request: Request, job: Job[Session] | None) -> bool:
        """Whether it is now open. With no job under way, it begins by asking for the columns."""
        from .opening import load

        loaded = await load(self._app, request, job)
        if loaded is None:
            self._report(None)
            return False
        is_open = await self._offer(loaded.request, loaded.session)
        if is_open:
            self._request = loaded.request
        return is_open

    async def _load_lesson(self, read: Callable[[], Request]) -> bool:
        request = await self._read(read)
        return request is not None and await self._load(request, Job(request.load))

    async def _load_course(self, path: str) -> None:
        course = Course.at(path, {}, None)
        if await self._load_lesson(course.first_request) and course.is_folder:
            self._course = course

    async def _load_next_lesson(self) -> None:
        """A broken one is reported and passed over."""
        current = self._lesson_number
        first = 0 if current is None else current + 1
        for number in range(first, len(self._course.paths)):
            try:
                await self._load_lesson(partial(self._start_of, number))
            except InputError as error:
                self._report(error)
            else:
                return
        self._app.notify("That was the last lesson.")

    async def _choose_lesson(self) -> None:
        from .dialogs import Menu

        titles = await self._read(lambda: list(self.lesson_titles().values()))
        if titles is None:
            return
        finished = self.logbook.finished(self._course.paths)
        items = []
        for place, title in enumerate(titles):
            tick = "✓" if finished[place] else " "
            items.append(f"{tick} {place + 1:>2}  {title}")
        hint = f"You have finished {sum(finished)} of {len(items)}."
        current = self._lesson_number
        if current is None or finished[current]:
            current = self._first_unfinished
        menu = Menu("Lessons", hint, items, current=current)
        number = await self._app.push_screen_wait(menu)
        if number is not None:
            await self._load_lesson(partial(self._start_of, number))

    async def _read(self, read: Callable[[], Found]) -> Found | None:
        """A lesson that holds many points takes a while to read. None if the user cancels."""
        from .opening import finished

        job = Job(lambda _: read())
        return job.future.result() if await finished(self._app, "Reading", job) else None

    def _start_of(self, lesson_number: int) -> Request:
        return self._course.request(lesson_number, stage=0)

    @property
    def has_next_lesson(self) -> bool:
        current = self._lesson_number
        return current is not None and current + 1 < len(self._course.paths)

    @property
    def _first_unfinished(self) -> int:
        """Or the very first, when all are finished."""
        finished = self.logbook.finished(self._course.paths)
        return finished.index(False) if False in finished else 0

    @property
    def _lesson_number(self) -> int | None:
        """The place of the open lesson in the course."""
        lesson = self._request.lesson
        if lesson is None or lesson.path not in self._course.paths:
            return None
        return self._course.paths.index(lesson.path)


def dropped_path(text: str) -> str:
    """Terminals hand a dropped file over quoted, with backslashes, or as a file:// address."""
    if text.removeprefix("'").startswith("file://"):
        from urllib.parse import urlsplit
        from urllib.request import url2pathname

        return url2pathname(urlsplit(text.strip("'")).path)
    readings = [text, text.removeprefix("& ").strip("'\"")]
    if os.name != "nt":  # where a backslash parts folders
        with suppress(ValueError):
            readings.append(" ".join(shlex.split(text)))
    paths = [expand_home(reading) for reading in readings]
    return next((path for path in paths if os.path.lexists(path)), paths[-1])


def _title(path: Path) -> str:
    try:
        return load_lesson(path).title
    except InputError as error:
        return f"✗ {error}"
