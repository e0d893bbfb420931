"""From what the user asked for to a session, at launch and from inside the app."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..engine.dataset import Dataset
from ..progress import Progress
from ..reading import READING_SETTINGS, Selection, Source, open_table, read_dataset
from .lessons import DEFAULT_FILE, Lesson
from .plan import SETTINGS, Plan, overridden
from .session import Session


def expand_home(path: str) -> str:
    return os.path.expanduser(path)  # noqa: PTH111  (Path raises on a name such as ~$book.xlsx)


# What came of running a program: it makes the session of a descent, given its number from 0, or
# None for the one that decides the verdict.
ProgramRun = Callable[[int | None], Session]


class Runnable(NamedTuple):
    """A learner's program, which the app runs at every save."""

    path: Path
    run: Callable[[Progress], ProgramRun]


@dataclass(frozen=True)
class Request:
    plan: Plan
    source: Source | Dataset
    selection: Selection = field(default_factory=Selection)
    lesson: Lesson | None = None
    begin: Callable[[Dataset, Plan, Progress], Session] = Session
    program: Runnable | None = None

    @classmethod
    def of(
        cls,
        options: Mapping[str, Any],
        source: Source | Dataset | None = None,
        lesson: Lesson | None = None,
    ) -> "Request":
        """The options, and the source if there is one, override the lesson's own."""
        settings = {name: options[name] for name in SETTINGS if name in options}
        reading = {
            name: setting.parse(options[name])
            for name, setting in READING_SETTINGS.items()
            if name in options
        }
        points: Source | Dataset | Path = source or DEFAULT_FILE
        if lesson:
            settings = overridden(lesson.options, settings)
            if source is None:
                points = lesson.points
                reading = lesson.reading | reading
            else:  # they belong to the lesson's own points
                settings.pop("edits", None)
                settings.pop("changes", None)
                settings.pop("recording", None)
        source = Source(str(points)) if isinstance(points, Path) else points
        return cls(Plan.of(settings), source, Selection(**reading), lesson)

    def inputs(self) -> list[os.stat_result]:
        """The files that it reads, so that no output replaces them."""
        found = []
        if isinstance(self.source, Source):
            found += self.source.identity()
        if self.lesson:
            found += Source(str(self.lesson.path)).identity()
        if self.program:
            found += Source(str(self.program.path)).identity()
        return found

    def read(self, progress: Progress) -> Dataset:
        if isinstance(self.source, Dataset):
            return self.source
        table = open_table(self.source, self.selection, progress)
        return read_dataset(table, self.selection, progress)

    def load(self, progress: Progress) -> Session:
        return self.begin(self.read(progress), self.plan, progress)
