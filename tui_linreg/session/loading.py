"""From what the user asked for to a session, at launch and from inside the app."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from ..engine.dataset import Dataset
from ..engine.recipe import RUN_SETTINGS
from ..progress import Progress
from ..reading import READING_SETTINGS, Selection, Source, open_table, read_dataset
from .display import DISPLAY_SETTINGS
from .lessons import DEFAULT_FILE, Lesson, for_other_points
from .plan import SETTINGS, Plan, overridden
from .session import Session
from .stages import Setup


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
    stage: int = 0  # of the lesson
    is_altered: bool = False  # the user's options make it a run that the lesson does not speak of
    view: Mapping[str, Any] = field(default_factory=dict)  # the user's, for every stage

    @classmethod
    def of(
        cls,
        options: Mapping[str, Any],
        source: Source | Dataset | None = None,
        lesson: Lesson | None = None,
        stage: int | None = None,
    ) -> "Request":
        """The options, and the source if there is one, override the lesson's or its stage's."""
        settings = {name: options[name] for name in SETTINGS if name in options}
        reading = {
            name: setting.parse(options[name])
            for name, setting in READING_SETTINGS.items()
            if name in options
        }
        points: Source | Dataset | Path = source or DEFAULT_FILE
        is_altered = False
        if lesson:
            setup = lesson.setup if stage is None else lesson.stages[stage].setup
            settings = overridden(setup.options, settings)
            if source is None:
                points = setup.points
                reading = setup.reading | reading
            else:
                settings = for_other_points(settings)
            is_altered = source is not None or _alters(options, setup)
        source = Source(str(points)) if isinstance(points, Path) else points
        # Release 0.2 saved a race of methods without its rates, so choose them as it did.
        at_fastest = lesson is not None and not lesson.is_staged
        return cls(
            replace(Plan.of(settings), at_fastest=at_fastest),
            source,
            Selection(**reading),
            lesson,
            stage=stage or 0,
            is_altered=is_altered,
            view={name: options[name] for name in DISPLAY_SETTINGS if name in options},
        )

    def at_stage(self, number: int) -> "Request":
        """That stage of its lesson, with the stage's own run."""
        return Request.of(self.view, None, self.lesson, number)

    def read_with(self, **values: Any) -> "Request":
        """The same file, with other settings for reading it."""
        return replace(self, selection=replace(self.selection, **values), is_altered=True)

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


def _alters(options: Mapping[str, Any], setup: Setup) -> bool:
    """Whether these options make a lesson's run another one."""
    for name, setting in READING_SETTINGS.items():
        if name in options and setting.parse(options[name]) != setup.reading.get(name):
            return True
    of_the_run = {name: options[name] for name in RUN_SETTINGS if name in options}
    if "lr" in of_the_run and "lr" not in setup.options:  # the lesson left α for us to choose
        return True
    return Plan.of(overridden(setup.options, of_the_run)).recipes != Plan.of(setup.options).recipes
