"""Opening data and lessons from inside the app."""

import os
import shlex
from collections.abc import Callable
from contextlib import suppress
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


class Files:
    def __init__(
        self,
        app: App[None],
        request: Request,
        course: Course | None,
        begin: Callable[[Session], None],
        report: Callable[[InputError | None], None],
    ) -> None:
        self._app, self._begin, self._report = app, begin, report
        self.request = request
        self._course = course if course and course.is_folder else Course.bundled()

    def open(self, request: Request, job: Job[Session] | None = None, pick: bool = False) -> None:
        async def work() -> None:
            from .opening import load

            opened = await load(self._app, request, None if pick else job or Job(request.load))
            if opened is None:
                self._report(None)
            else:
                self.request = opened[0]
                self._begin(opened[1])

        in_background(self._app, work(), self._report)

    async def ask_file(self) -> None:
        from .dialogs import PathSuggester, Prompt

        current = self.request

        def check(text: str) -> None:
            if not text and not isinstance(current.source, Source):
                raise InputError("These values have no other columns. Type the path of a file.")

        def begin(text: str | None) -> None:
            if text is None:
                return
            # α, the tolerance and the start were chosen for other numbers. Conventions carry.
            kept = ("max_iter", "cost", "notation")
            plan = Plan({name: value for name, value in current.plan.given.items() if name in kept})
            path = dropped_path(text)
            if not text:
                self.open(Request(plan, current.source, current.selection), pick=True)
            elif path.lower().endswith(".toml") or os.path.isdir(path):  # noqa: PTH112  (no raising)
                self._open_course(path)
            else:
                self.open(Request(plan, Source(path)))

        hint = "Type or drop a data file, a lesson or a folder of them; → completes it. "
        hint += "Leave it empty to choose other columns."
        await self._app.push_screen(Prompt("Open", hint, "", check, PathSuggester()), begin)

    async def ask_lesson(self) -> None:
        from .dialogs import Menu

        def begin(choice: int | None) -> None:
            if choice is not None:
                self._open_lesson(choice)

        titles = [f"{n:>2}  {_title(path)}" for n, path in enumerate(self._course.paths, 1)]
        hint = "Each opens paused, with a question to predict."
        menu = Menu("Lessons", hint, titles, current=max(0, self._lesson_number))
        await self._app.push_screen(menu, begin)

    def next_lesson(self) -> None:
        """A broken one is reported and passed over."""
        for number in range(self._lesson_number + 1, len(self._course.paths)):
            if self._open_lesson(number):
                return
        self._app.notify("That was the last lesson.")

    @property
    def _lesson_number(self) -> int:
        path = self.request.lesson.path if self.request.lesson else None
        return next((n for n, one in enumerate(self._course.paths) if one == path), -1)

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
            self.open(course.first_request())
        except InputError as error:
            self._report(error)
        else:
            self._course = course if course.is_folder else self._course


def dropped_path(text: str) -> str:
    """Terminals hand a dropped file over quoted, with backslashes, or as a file:// address."""
    if text.removeprefix("'").startswith("file://"):
        from urllib.parse import urlsplit
        from urllib.request import url2pathname

        return url2pathname(urlsplit(text.strip("'")).path)
    readings = [text, text.removeprefix("& ").strip("'\"")]
    with suppress(ValueError):
        readings += [" ".join(shlex.split(text))] * (os.name != "nt")
    paths = [expand_home(reading) for reading in readings]
    return next((path for path in paths if os.path.lexists(path)), paths[-1])


def _title(path: Path) -> str:
    try:
        return load_lesson(path).title
    except InputError as error:
        return f"✗ {error}"
