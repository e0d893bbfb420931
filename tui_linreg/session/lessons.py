"""Lessons and courses. A lesson is a TOML file of data; docs/lessons.md gives the format."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..engine.dataset import MAX_EDITABLE, Dataset, Edits, Origin
from ..engine.recipe import OPTIMIZER_SETTINGS, RUN_SETTINGS, Change
from ..engine.recording import Recording
from ..errors import InputError
from ..formatting import printable, quoted
from ..reading import READING_SETTINGS
from ..settings import finite, whole
from .goals import check_goal
from .plan import RECORDING_SETTINGS, SETTINGS, Plan, overridden
from .stages import LONGEST_TEXT, STAGE_KEYS, Blame, Setup, Stage, Task, stage_of

_PACKAGE = Path(__file__).parents[1]
# A wheel carries data/ inside the package; a checkout has it alongside.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"
DEFAULT_FILE = DATA / "Test_Dataset.csv"
BUNDLED = DATA / "lessons"
SKELETON = BUNDLED / "my_descent.py"
MAX_BYTES = 10_000_000
_TEXTS = ("title", "question", "answer")
_POINTS = ("file", "x", "y")
_SETUP_KEYS = (*_POINTS, *READING_SETTINGS, *SETTINGS)
_KEYS = (*_TEXTS, "stages", *_SETUP_KEYS, "edits", "changes", "recording")
_STAGE_KEYS = (*STAGE_KEYS, *_SETUP_KEYS)
_MOST_STAGES = 100


class Lesson(NamedTuple):
    path: Path
    title: str
    setup: Setup  # which its stages start from, and which runs without the screen
    stages: tuple[Stage, ...]
    is_staged: bool  # if not, its one question and answer make its only stage


def lesson_files(folder: Path) -> list[Path]:
    """In the order of their names, with 2 before 10."""

    def order(path: Path) -> list[Any]:
        parts = re.split(r"([0-9]+)", path.name.casefold())
        return [int(part) if number % 2 else part for number, part in enumerate(parts)]

    return sorted((path for path in folder.glob("[!.]*.[tT][oO][mM][lL]")), key=order)


def bundled_lessons() -> dict[str, Path]:
    return {bundled_name(path): path for path in lesson_files(BUNDLED)}


def bundled_name(path: Path) -> str:
    """It leaves out the number that the file starts with."""
    return path.stem.lstrip("0123456789").lstrip("-")


def find_lessons(name: str) -> list[Path]:
    """A bundled lesson by name, anyone's by its path, or all those in a folder."""
    bundled = bundled_lessons()
    path = bundled.get(name, Path(name))
    try:
        path.lstat()  # a broken link counts as found, so that reading it says what is wrong
        found = lesson_files(path) if path.is_dir() else [path]
    except (OSError, ValueError):
        found = []
    if not found or not name:
        raise InputError(
            f"There is no lesson at {quoted(name)}. "
            f"Give a .toml file, a folder of them, or one of: {', '.join(bundled)}."
        )
    return found


def load_lesson(path: Path) -> Lesson:
    text, fields = _parsed(path)
    at = _Lines(path, text).blame
    reading, options = _settings(fields, _KEYS, at)
    changes: list[Change] = []
    with at("changes"):
        tables = _list(fields.get("changes", []), "changes")
    for number, table in enumerate(tables):
        with at("changes", number):
            changes.append(_change(table, changes[-1].step if changes else 0))
    options["changes"] = tuple(changes)
    if "recording" in fields:
        with at("recording"):
            options["recording"] = _recording(fields["recording"], options)
    _check_together(options, fields, at)
    is_staged = "stages" in fields
    _check_texts(fields, is_staged, at)
    del options["title"]  # it names the lesson, not the chart
    with at("file" if "file" in fields else "x"):
        setup = Setup(_points(path, fields), reading, options)

    title, question, answer = (printable(str(fields.get(key, "")), LONGEST_TEXT) for key in _TEXTS)
    if is_staged:
        stages = _stages(fields["stages"], setup, _Lines(path, text))
    else:
        stages = [Stage(setup, Task.PREDICT, question=question, answer=answer)]
    return Lesson(path, title, setup, tuple(stages), is_staged)


class _Lines(NamedTuple):
    """Where a lesson's keys are, which the TOML parser does not say."""

    path: Path
    text: str
    start: int = 0
    end: int = MAX_BYTES

    def places_of(self, key: str) -> list[int]:
        pattern = rf"(?m)^[ \t\[\"']*(stages\.(?=\w))?{re.escape(key)}[ \t\"']*[=\].]"
        matches = re.compile(pattern).finditer(self.text, self.start, self.end)
        return [match.start() for match in matches]

    def of_each_stage(self, count: int) -> list["_Lines"]:
        headers = re.finditer(r"(?m)^[ \t]*\[\[ *stages *\]\]", self.text)
        starts = [header.start() for header in headers]
        if len(starts) != count:  # they are written some other way, such as in one list
            return [self._replace(start=min(self.places_of("stages"), default=0))] * count
        return [self._replace(start=a, end=b) for a, b in pairwise([*starts, self.end])]

    @contextmanager
    def blame(self, key: str, occurrence: int = 0) -> Iterator[None]:
        """Put an error on the line that has this key or, if none has, on the first."""
        try:
            yield
        except InputError as error:
            found = self.places_of(key)[occurrence:]
            line = self.text.count("\n", 0, found[0] if found else self.start) + 1
            raise InputError(f"Lesson {printable(self.path.name)}, line {line}: {error}") from error


def _settings(
    fields: dict[str, Any], allowed: tuple[str, ...], at: Blame
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those for reading the points, and those of the run and its view."""
    reading, options = {}, {}
    for key, value in fields.items():
        with at(key):
            if key not in allowed:
                raise InputError(
                    f"there is the key {quoted(key)}; use {_instead_of(key, allowed)}."
                )
            if key in READING_SETTINGS:
                reading[key] = READING_SETTINGS[key].parse(value)
            elif key in SETTINGS or key == "edits":
                options[key] = _edits(value) if key == "edits" else value
                Plan.of({key: options[key]})
    return reading, options


def _instead_of(key: str, allowed: tuple[str, ...]) -> str:
    """The key that was probably meant, or else all of them."""
    from difflib import get_close_matches

    spelled_out = {setting.label: name for name, setting in SETTINGS.items() if name in allowed}
    meanings = spelled_out | {name: name for name in allowed}
    near = get_close_matches(key, meanings, n=1, cutoff=0.7)
    return meanings[near[0]] if near else ", ".join(allowed)


def _check_together(options: dict[str, Any], fields: dict[str, Any], at: Blame) -> Plan:
    """Settings that are each right may still contradict one another."""
    with at(next((key for key in ("steps", *OPTIMIZER_SETTINGS) if key in fields), "lr")):
        return Plan.of(options, as_keywords=True)


def _check_texts(fields: dict[str, Any], is_staged: bool, at: Blame) -> None:
    for key in _TEXTS:
        is_needed = key == "title" or not is_staged
        with at(key):
            if is_needed and key not in fields:
                raise InputError(f"it has no {key}.")
            if key in fields and not is_needed:
                raise InputError(f"it has stages, so its {key} belongs in one of them.")


def _stages(tables: Any, shared: Setup, lines: _Lines) -> list[Stage]:
    with lines.blame("stages"):
        are_tables = isinstance(tables, list) and all(isinstance(one, dict) for one in tables)
        if not are_tables or not 1 <= len(tables) <= _MOST_STAGES:
            raise InputError(f"write from 1 to {_MOST_STAGES} stages, each under [[stages]].")
    each = zip(tables, lines.of_each_stage(len(tables)), strict=True)
    return [_stage(table, shared, its_lines) for table, its_lines in each]


def _stage(table: dict[str, Any], shared: Setup, lines: _Lines) -> Stage:
    """Its own settings and points go over the lesson's."""
    at = lines.blame
    reading, options = _settings(table, _STAGE_KEYS, at)
    options = overridden(shared.options, options)
    if table.keys().isdisjoint(_POINTS):
        setup = Setup(shared.points, shared.reading | reading, options)
    else:
        with at("file" if "file" in table else "x"):
            setup = Setup(_points(lines.path, table), reading, for_other_points(options))
    plan = _check_together(setup.options, table, at)
    stage = stage_of(table, setup, at)
    is_one_plain_run = not (plan.varied or options.get("changes") or options.get("recording"))
    if stage.task in (Task.FIT, Task.TUNE):
        with at("cost_under" if stage.task is Task.FIT else "arrives_within"):
            if not is_one_plain_run:
                raise InputError("a goal needs one run, with no race, changes or recording.")
        with at("right"):
            check_goal(stage)
    return stage


def for_other_points(options: dict[str, Any]) -> dict[str, Any]:
    """Without what belongs to a lesson's own points."""
    tied = ("edits", "changes", "recording")
    return {name: value for name, value in options.items() if name not in tied}


def _parsed(path: Path) -> tuple[str, dict[str, Any]]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    name = f"Lesson {printable(path.name)}"
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
        if len(content) <= MAX_BYTES:
            text = content.decode("utf-8-sig")
            return text, tomllib.loads(text)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise InputError(f"{name} is not TOML: save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        last = f"line {len(text.splitlines())}, its end"
        cause = printable(str(error)).replace("end of document", last)
        raise InputError(f"{name} is not TOML: {cause}.") from error
    raise InputError(f"{name} is over the limit of {MAX_BYTES:,} bytes.")


def _points(path: Path, fields: dict[str, Any]) -> Path | Dataset:
    if "x" not in fields and "y" not in fields:
        file = DEFAULT_FILE
        if "file" in fields:
            file = path.parent / printable(str(fields["file"]), 4096)
        if not os.path.exists(file):  # noqa: PTH110  (Path raises on a name that is too long)
            raise InputError(f"there is no file {quoted(str(fields['file']))} beside it.")
        return file
    if "file" in fields:
        raise InputError("give the points one way: as a file, or as x and y.")
    x, y = (
        np.array([finite(value, f"Each {key}") for value in _list(fields.get(key), key)])
        for key in "xy"
    )
    names = (printable(str(fields.get(f"{key}_label", key))) for key in "xy")
    # A bundled file's name, such as over-the-limit, would give its answer away.
    name = "Lesson" if path.resolve().parent == BUNDLED.resolve() else printable(path.name)
    return Dataset.of(x, y, Origin(name, *names))  # type: ignore[arg-type]


def _change(table: Any, after: int) -> Change:
    if not isinstance(table, dict) or "step" not in table:
        raise InputError("each change needs a step.")
    step, values = whole(after + 1)(table["step"], "The step of a change"), {}
    for key, value in table.items():
        if key == "edits":
            values[key] = _edits(value)
        elif key in RUN_SETTINGS and not RUN_SETTINGS[key].restarts:
            values[key] = RUN_SETTINGS[key].parse(value)
        elif key != "step":
            raise InputError(f"{quoted(key)} cannot change in the middle of a run.")
    return Change(step, tuple(values.items()))


def _recording(table: Any, options: dict[str, Any]) -> Recording:
    if not isinstance(table, dict) or not {"m", "b"} <= set(table) <= {"m", "b", "lr"}:
        raise InputError("a recording has the lists m and b, and perhaps lr.")
    for name in (*RUN_SETTINGS, "edits", "changes"):
        if options.get(name, ()) != () and name not in RECORDING_SETTINGS:
            raise InputError(f"a recording has its steps already, so it cannot go with {name}.")
    for name, values in table.items():
        if not all(type(value) in (int, float) for value in _list(values, name)):
            raise InputError(f"the recording's {name} must hold only numbers.")
    try:
        return Recording.of(table["m"], table["b"], table.get("lr", np.nan))
    except OverflowError as error:
        raise InputError("a number in the recording is too large.") from error


def _edits(value: Any) -> Edits:
    edits = {}
    for edit in _list(value, "edits"):
        if len(_list(edit, "each edit")) not in (1, 3):
            raise InputError("each edit is [point, x, y], or [point] to delete it.")
        number = whole(1, 2 * MAX_EDITABLE)(edit[0], "The number of an edited point")
        edits[number] = (number, *(finite(part, "An edited point") for part in edit[1:]))
    return tuple(sorted(edits.values()))


def _list(value: Any, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{name} must be a list in square brackets.")
    return value
