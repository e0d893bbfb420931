"""Opening data and lessons from inside the app."""

import os
import shlex
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from textual.app import App

from ..errors import InputError
from ..reading import Source
from ..session.course import Course
from ..session.lessons import load_lesson
from ..session.loading import Request, expand_home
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

    def open(self, request: Request, course: Course | None = None) -> None:
        """Given a course, the menu of lessons becomes that one."""
        if not self._is_opening:
            self.await_loading(request, Job(request.load), course)

    def await_loading(
        self, request: Request, job: Job[Session] | None, course: Course | None = None
    ) -> None:
        """With no job under way, it begins by asking for the columns."""
        self._is_opening = True
        in_background(self._app, partial(self._load, request, job, course))

    async def ask_file(self) -> None:
        from .dialogs import PathSuggester, Prompt

        def check(text: str) -> None:
            if not text and not isinstance(self._request.source, Source):
                raise InputError("These values have no other columns. Type the path of a file.")

        hint = (
            "Type or drop a data file, a lesson or a folder of them; → completes it. "
            "Leave it empty to choose other columns."
        )
        prompt = Prompt("Open", hint, "", check, PathSuggester())
        await self._app.push_screen(prompt, self._open_typed)

    async def ask_lesson(self) -> None:
        from .dialogs import Menu

        def open_chosen(number: int | None) -> None:
            if number is not None:
                self._open_lesson(number)

        paths = self._course.paths
        titles = [f"{number:>2}  {_title(path)}" for number, path in enumerate(paths, 1)]
        hint = "Each opens paused, with a question to predict."
        menu = Menu("Lessons", hint, titles, current=self._lesson_number)
        await self._app.push_screen(menu, open_chosen)

    def start_course(self) -> None:
        self._open_lesson(0)

    def next_lesson(self) -> None:
        """A broken one is reported and passed over."""
        current = self._lesson_number
        first = 0 if current is None else current + 1
        for number in range(first, len(self._course.paths)):
            if self._open_lesson(number):
                return
        self._app.notify("That was the last lesson.")

    @property
    def _lesson_number(self) -> int | None:
        """The place of the open lesson in the course."""
        lesson = self._request.lesson
        if lesson is None or lesson.path not in self._course.paths:
            return None
        return self._course.paths.index(lesson.path)

    async def _load(
        self, request: Request, job: Job[Session] | None, course: Course | None
    ) -> None:
        from .opening import load

        try:
            loaded = await load(self._app, request, job)
            if loaded is None:
                self._report(None)
            elif await self._offer(loaded.request, loaded.session):
                self._request = loaded.request
                self._course = course or self._course
        except InputError as error:
            self._report(error)
        finally:
            self._is_opening = False

    def _open_typed(self, text: str | None) -> None:
        if text is None:
            return
        current = self._request
        given = current.plan.given
        plan = Plan({name: given[name] for name in _CONVENTIONS if name in given})
        path = dropped_path(text)
        if not text:
            self.await_loading(Request(plan, current.source, current.selection), job=None)
        elif path.lower().endswith(".toml") or os.path.isdir(path):  # noqa: PTH112  (no raising)
            self._open_course(path)
        else:
            self.open(Request(plan, Source(path)))

    def _open_lesson(self, number: int) -> bool:
        try:
            self.open(self._course.request(number))
        except InputError as error:
            self._report(error)
            return False
        return True

    def _open_course(self, path: str) -> None:
        try:
            course = Course.at(path, {}, None)
            self.open(course.first_request(), course if course.is_folder else None)
        except InputError as error:
            self._report(error)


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
