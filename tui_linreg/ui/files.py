"""Opening data and lessons, and exporting results, from inside the app."""

import re
from collections.abc import Callable, Coroutine, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..formatting import printable
from ..lessons import bundled_lessons, load_lesson
from ..loading import Request, expand_home
from ..plan import Plan
from ..reading import Progress
from ..report import history_csv
from ..saving import save_new
from ..session import Session
from .jobs import Job

if TYPE_CHECKING:
    from .app import LinregApp

_WEB_FONTS = re.compile(r"\s*@font-face \{.*?\}", re.DOTALL)


class Files:
    def __init__(self, app: "LinregApp") -> None:
        self.app = app

    def open(self, request: Request, job: Job[Session] | None) -> None:
        self._in_background(self._open(request, job))

    async def ask_file(self) -> None:
        from .dialogs import PathSuggester, Prompt

        table = self.app.request.table

        def check(text: str) -> None:
            if not text and table is None:
                raise InputError("These values have no other columns. Type the path of a file.")

        def begin(text: str | None) -> None:
            if text is None:
                return
            current = self.app.request
            # α, the tolerance and the start were chosen for other numbers. The convention carries.
            limits = current.plan.settings
            plan = Plan.of(max_iter=limits.max_steps, cost=limits.cost)
            if text:
                request = Request(plan, expand_home(text.strip("'\"")))
                self.open(request, Job(request.load))
            else:
                self.open(Request(plan, current.source, table=table), None)

        hint = "Type a path; → completes it. Leave it empty to choose other columns."
        await self.app.push_screen(Prompt("Open", hint, "", check, PathSuggester()), begin)

    async def ask_lesson(self) -> None:
        from .dialogs import Menu

        lessons = [load_lesson(name) for name in bundled_lessons()]
        requests = [Request.for_lesson(lesson) for lesson in lessons]

        def begin(choice: int | None) -> None:
            if choice is not None:
                request = requests[choice]
                self.open(request, Job(request.load))

        hint = "Each opens paused, with a question to predict."
        await self.app.push_screen(Menu("Lessons", hint, [one.title for one in lessons]), begin)

    def export_history(self) -> None:
        assert self.app.session is not None
        runs = self.app.session.runs
        self._in_background(self._export("history.csv", lambda report: history_csv(runs, report)))

    def export_screen(self) -> None:
        svg = self.screen_as_svg()
        self._in_background(self._export("screen.svg", lambda report: [svg]))

    def screen_as_svg(self) -> str:
        """Self-contained: opening it fetches no font."""
        svg = _WEB_FONTS.sub("", self.app.export_screenshot(title="tui-linreg", simplify=True))
        # Some viewers would drop leading blanks, and so move labels away from their ticks.
        return svg.replace("<svg ", '<svg xml:space="preserve" ', 1)

    async def _open(self, request: Request, job: Job[Session] | None) -> None:
        from .opening import load

        session = await load(self.app, request, job)
        if session is not None:
            self.app.begin(request, session)
        elif self.app.session is None:
            self.app.exit()

    async def _export(self, ending: str, pieces: Callable[[Progress], Iterable[str]]) -> None:
        from .opening import finished

        assert self.app.session is not None
        stem = re.sub(r"[^\w-]+", "_", Path(self.app.session.data.name).stem)[:40].strip("_-")
        job = Job(lambda report: save_new(Path(f"{stem or 'run'}-{ending}"), pieces(report)))
        if await finished(self.app, "Writing", job):
            self.app.notify(f"Saved {printable(str(job.future.result().absolute()))}", markup=False)

    def _in_background(self, work: Coroutine[Any, Any, None]) -> None:
        async def reported() -> None:
            try:
                await work
            except InputError as error:
                self.app.report(error)

        self.app.run_worker(reported(), group="files")
