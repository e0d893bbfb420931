"""Loading data inside the app, with the questions that a file may raise."""

from dataclasses import replace
from typing import Any

from textual.app import App

from ..errors import AmbiguityError, InputError
from ..formatting import brief, counted, printable
from ..progress import Progress
from ..reading import READING_SETTINGS, ColumnsNeededError, Source, Table, open_table, preview
from ..session.loading import Request
from ..session.session import Session
from .dialogs import Busy, Menu
from .jobs import Job

_QUICK = 0.08  # seconds; a job that is done by then needs no progress dialog
_PREVIEWED = 4


async def finished(app: App[None], title: str, job: Job[Any]) -> bool:
    """Wait for a job, or cancel it if the user asks."""
    try:
        return job.wait(_QUICK) or bool(await app.push_screen_wait(Busy(title, job)))
    finally:
        job.cancel()


async def load(
    app: App[None], request: Request, job: Job[Session] | None
) -> tuple[Request, Session] | None:
    """The request as it was answered, and its session; or None if the user gave up.

    With no job, it begins by asking for the columns.
    """
    was_picked, problem = False, ""
    while True:
        if job is None:
            answered, was_picked = await _with_columns(app, request, problem), True
        elif not await finished(app, "Reading", job):
            return None
        else:
            try:
                return request, job.future.result()
            except ColumnsNeededError:
                answered, was_picked = await _with_columns(app, request, ""), True
            except AmbiguityError as error:
                answered = await _with_answer(app, request, error)
            except InputError as error:
                if not was_picked:
                    raise
                job, problem = None, str(error)
                continue
        if answered is None:
            return None
        request, job = answered, Job(answered.load)


def _told(request: Request, **answers: Any) -> Request:
    return replace(request, selection=replace(request.selection, **answers))


async def _with_answer(app: App[None], request: Request, error: AmbiguityError) -> Request | None:
    parse = READING_SETTINGS[error.option].parse
    readings = [_told(request, **{error.option: parse(answer)}) for answer in error.answers]
    job = Job(lambda progress: [_outcome(reading, progress) for reading in readings])
    if not await finished(app, "Reading it each way", job):
        return None
    pairs = zip(error.answers.items(), job.future.result(), strict=True)
    items = [f"{answer}: {meaning}\n{outcome}" for (answer, meaning), outcome in pairs]
    choice = await app.push_screen_wait(Menu("Which is meant?", error.doubt, items))
    return None if choice is None else readings[choice]


def _outcome(request: Request, progress: Progress) -> str:
    try:
        data = request.read(progress)
    except (AmbiguityError, ColumnsNeededError):
        return "   then there is one more question"
    except InputError as error:
        return f"   {error}"
    points = zip(data.x[:3].tolist(), data.y[:3].tolist(), strict=True)
    first = " ".join(f"({brief(x)}, {brief(y)})" for x, y in points)
    line = data.equation(*data.bowl.minimum)
    return f"   {first}{' …' * (data.count > 3)}\n   {counted(data.count, 'point')}, {line}"


async def _with_columns(app: App[None], request: Request, problem: str) -> Request | None:
    source = request.source
    assert isinstance(source, Source)
    job: Job[Table] = Job(lambda progress: open_table(source, request.selection, progress))
    if not await finished(app, "Reading", job):
        return None
    table = job.future.result()
    columns = table.layout.columns
    width = min(24, max(len(column.label) for column in columns))
    items = [
        f"{column.position:>3}  {printable(column.label, 23):<{width}}  {column.kind.value:<7}"
        + "  ".join(preview(column, request.selection, _PREVIEWED))
        for column in columns
    ]
    usable = [index for index, column in enumerate(columns) if column.kind.is_value]
    usable = usable if len(usable) > 1 else list(range(len(columns)))
    hint = problem or f"{table.name}, with each column's first values as they are read"
    x = await app.push_screen_wait(Menu("Choose the x column", hint, items, usable))
    if x is None:
        return None
    usable.remove(x)
    hint = f"{table.name} · x is {columns[x].label}"
    y = await app.push_screen_wait(Menu("Choose the y column", hint, items, usable))
    if y is None:
        return None
    # By name where that is safe, so that the command that reproduces the run reads well.
    names = [column.name for column in columns]
    x_col, y_col = (names[n] if names[n] and names.count(names[n]) == 1 else n + 1 for n in (x, y))
    return _told(request, x_col=x_col, y_col=y_col)
