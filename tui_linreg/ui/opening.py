"""Loading data inside the app, with the questions that a file may raise."""

from dataclasses import replace
from typing import Any

from textual.app import App

from ..errors import AmbiguityError, InputError
from ..formatting import printable
from ..loading import Request
from ..reading import ColumnsNeededError, Table
from ..session import Session
from .dialogs import Busy, Menu
from .jobs import Job

_QUICK = 0.08  # seconds; a job that is done by then needs no progress dialog
_PREVIEW_CELLS = 4


async def finished(app: App[None], title: str, job: Job[Any]) -> bool:
    """Wait for a job, or cancel it if the user asks."""
    try:
        return job.wait(_QUICK) or bool(await app.push_screen_wait(Busy(title, job)))
    finally:
        job.cancel()


async def load(app: App[None], request: Request, job: Job[Session] | None) -> Session | None:
    """The session, or None if the user gave up. With no job, begin by picking the columns."""
    picked, problem = False, ""
    while True:
        if job is None:
            assert request.table is not None
            columns = await _pick_columns(app, request.table, problem)
            if columns is None:
                return None
            request.selection = replace(request.selection, x_col=columns[0], y_col=columns[1])
            picked, job = True, Job(request.load)
        if not await finished(app, "Reading", job):
            return None
        try:
            return job.future.result()
        except ColumnsNeededError:
            job = None
        except AmbiguityError as error:
            items = [f"{value}: {meaning}" for value, meaning in error.answers.items()]
            choice = await app.push_screen_wait(Menu("Which is meant?", error.doubt, items))
            if choice is None:
                return None
            answer = {error.option: list(error.answers)[choice]}
            request.selection = replace(request.selection, **answer)
            job = Job(request.load)
        except InputError as error:
            if not picked:
                raise
            job, problem = None, str(error)


async def _pick_columns(app: App[None], table: Table, problem: str) -> tuple[int, int] | None:
    columns = table.layout.columns
    width = min(24, max(len(column.label) for column in columns))
    items = [
        f"{column.position:>3}  {printable(column.label, 23):<{width}}  {column.kind.value:<7}"
        + "  ".join(printable(cell, 12) for cell in column.sample[:_PREVIEW_CELLS])
        for column in columns
    ]
    usable = [index for index, column in enumerate(columns) if column.kind.is_value]
    usable = usable if len(usable) > 1 else list(range(len(columns)))
    x = await app.push_screen_wait(
        Menu("Choose the x column", problem or table.name, items, usable)
    )
    if x is None:
        return None
    usable.remove(x)
    hint = f"{table.name} · x is {columns[x].label}"
    y = await app.push_screen_wait(Menu("Choose the y column", hint, items, usable))
    return None if y is None else (x + 1, y + 1)
