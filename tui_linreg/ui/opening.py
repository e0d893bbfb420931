"""Loading data inside the app, with the questions that a file may raise."""

from dataclasses import replace
from typing import Any, NamedTuple

from textual.app import App

from ..errors import AmbiguityError, InputError
from ..formatting import brief, counted, printable
from ..progress import Progress
from ..reading import READING_SETTINGS, ColumnsNeededError, Source, Table, open_table, preview
from ..session.loading import Request
from ..session.session import Session
from .dialogs import Busy, Menu
from .jobs import Job

_PREVIEWED_VALUES = 4
_PREVIEWED_POINTS = 3
_WIDEST_NAME = 24


class Loaded(NamedTuple):
    request: Request  # with the user's answers
    session: Session


async def load(app: App[None], request: Request, job: Job[Session] | None) -> Loaded | None:
    """None if the user gave up. With no job under way, it begins by asking for the columns."""
    if job is None:
        return await _load_picked(app, request)
    if not await finished(app, "Opening", job):
        return None
    try:
        return Loaded(request, job.future.result())
    except ColumnsNeededError:
        return await _load_picked(app, request)
    except AmbiguityError as question:
        answered = await _with_answer(app, request, question)
    return None if answered is None else await load(app, answered, Job(answered.load))


async def _load_picked(app: App[None], request: Request) -> Loaded | None:
    """Ask for columns until the user picks a pair that can be fitted."""
    problem = ""
    while picked := await _with_columns(app, request, problem):
        try:
            return await load(app, picked, Job(picked.load))
        except InputError as error:
            problem = str(error)
    return None


def _reading_with(request: Request, **answers: Any) -> Request:
    """The same file, read with these settings."""
    return replace(request, selection=replace(request.selection, **answers))


async def finished(app: App[None], title: str, job: Job[Any]) -> bool:
    """Wait for a job. False if the user cancelled it."""
    return job.ends_quickly() or bool(await app.push_screen_wait(Busy(title, job)))


async def _with_answer(
    app: App[None], request: Request, question: AmbiguityError
) -> Request | None:
    """Offer each answer, with the points and the line that it would give."""
    parse = READING_SETTINGS[question.option].parse
    readings = [
        _reading_with(request, **{question.option: parse(answer)}) for answer in question.answers
    ]
    job = Job(lambda progress: [_outcome(reading, progress) for reading in readings])
    if not await finished(app, "Reading it each way", job):
        return None
    outcomes = zip(question.answers.items(), job.future.result(), strict=True)
    items = [f"{answer}: {meaning}\n{outcome}" for (answer, meaning), outcome in outcomes]
    choice = await app.push_screen_wait(Menu("Which is meant?", question.doubt, items))
    return None if choice is None else readings[choice]


def _outcome(request: Request, progress: Progress) -> str:
    try:
        data = request.read(progress)
    except (AmbiguityError, ColumnsNeededError):
        return "   then there is one more question"
    except InputError as error:
        return f"   {error}"
    first = zip(data.x[:_PREVIEWED_POINTS], data.y[:_PREVIEWED_POINTS], strict=True)
    points = " ".join(f"({brief(x)}, {brief(y)})" for x, y in first)
    if data.count > _PREVIEWED_POINTS:
        points += " …"
    line = data.equation(*data.bowl.minimum)
    return f"   {points}\n   {counted(data.count, 'point')}, {line}"


async def _with_columns(app: App[None], request: Request, problem: str) -> Request | None:
    """Ask for x and then y. `problem` says what was wrong with the last pair."""
    source = request.source
    assert isinstance(source, Source)
    job: Job[Table] = Job(lambda progress: open_table(source, request.selection, progress))
    if not await finished(app, "Reading", job):
        return None
    table = job.future.result()
    columns = table.layout.columns
    items = _previews(table, request)
    usable = [index for index, column in enumerate(columns) if column.kind.is_value]
    if len(usable) < 2:
        usable = list(range(len(columns)))

    hint = problem or f"{table.name}, with each column's first values as they are read"
    x = await app.push_screen_wait(Menu("Choose the x column", hint, items, usable))
    if x is None:
        return None
    usable.remove(x)
    hint = f"{table.name} · x is {columns[x].label}"
    y = await app.push_screen_wait(Menu("Choose the y column", hint, items, usable))
    if y is None:
        return None
    return _reading_with(request, x_col=_column_option(table, x), y_col=_column_option(table, y))


def _previews(table: Table, request: Request) -> list[str]:
    """A row for each column: its position, name and kind, and its first values."""
    columns = table.layout.columns
    width = min(_WIDEST_NAME, max(len(column.label) for column in columns))
    rows = []
    for column in columns:
        name = printable(column.label, _WIDEST_NAME - 1)
        values = "  ".join(preview(column, request.selection, _PREVIEWED_VALUES))
        rows.append(f"{column.position:>3}  {name:<{width}}  {column.kind.value:<7}{values}")
    return rows


def _column_option(table: Table, index: int) -> str | int:
    """Its name where that is unique, so that the command that reproduces the run reads well."""
    names = [column.name for column in table.layout.columns]
    name = names[index]
    return name if name and names.count(name) == 1 else index + 1
