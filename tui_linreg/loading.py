"""From what the user asked for to a session, at launch and from inside the app."""

import os
import sys
from argparse import Namespace
from dataclasses import dataclass, field

import numpy as np

from .dataset import Dataset
from .errors import InputError
from .lessons import DEFAULT_FILE, Lesson, load_lesson
from .plan import OPTIONS, Plan
from .reading import Progress, Selection, Table, open_table, read_dataset
from .session import Session
from .settings import finite, listed


def expand_home(path: str) -> str:
    return os.path.expanduser(path)  # noqa: PTH111  (Path raises on a name such as ~$book.xlsx)


@dataclass
class Request:
    plan: Plan
    source: str | int | Dataset = str(DEFAULT_FILE)  # a path, a pipe's descriptor, or the points
    selection: Selection = field(default_factory=Selection)
    sheet: str | None = None
    lesson: Lesson | None = None
    table: Table | None = None  # kept, so that a question about it needs no second read

    @classmethod
    def from_options(cls, options: Namespace) -> "Request":
        given = {key: value for key in OPTIONS if (value := getattr(options, key)) is not None}
        lesson = None if options.lesson is None else load_lesson(options.lesson)
        request = cls.for_lesson(lesson, **given) if lesson else cls(Plan.of(**given))
        if options.xvals is not None:
            x, y = (
                np.array([finite(value, f"Each of --{name}") for value in listed(text)])
                for name, text in (("xvals", options.xvals), ("yvals", options.yvals))
            )
            request.source = Dataset.of(x, y)
        elif options.file is not None:
            if options.file == "-" and sys.stdin is None:
                raise InputError("Standard input is closed.")
            # A copy of the pipe's descriptor, since the app needs number 0 for the keyboard.
            request.source = os.dup(0) if options.file == "-" else expand_home(options.file)
            request.selection = Selection()
        x_col, y_col = request.selection.x_col, request.selection.y_col
        request.selection = Selection(
            options.x_col or x_col, options.y_col or y_col, options.decimal, options.date_order
        )
        request.sheet = options.sheet
        return request

    @classmethod
    def for_lesson(cls, lesson: Lesson, **overrides: object) -> "Request":
        plan = Plan.of(**lesson.options | overrides)
        return cls(plan, str(lesson.file), Selection(lesson.x_col, lesson.y_col), lesson=lesson)

    def identity(self) -> list[os.stat_result]:
        """The input file, if there is one, so that no output replaces it."""
        pipe_is_closed = isinstance(self.source, int) and self.table is not None
        if isinstance(self.source, Dataset) or pipe_is_closed:
            return []
        try:
            return [os.stat(self.source)]  # noqa: PTH116  (it may be a descriptor)
        except OSError:
            return []  # reading it will say why

    def open(self, progress: Progress) -> Table:
        if self.table is None:
            assert not isinstance(self.source, Dataset)
            self.table = open_table(self.source, self.sheet, progress)
        return self.table

    def load(self, progress: Progress) -> Session:
        if isinstance(self.source, Dataset):
            return Session(self.source, self.plan)
        return Session(read_dataset(self.open(progress), self.selection, progress), self.plan)
