"""Lessons in order: a teacher's folder, or the bundled ones."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..engine.dataset import Dataset
from ..errors import InputError
from ..reading import Source
from .lessons import BUNDLED, find_lessons, lesson_files, load_lesson
from .loading import Request, expand_home


class Course(NamedTuple):
    paths: list[Path]
    is_folder: bool
    options: Mapping[str, Any]  # the user's, which override every lesson's
    source: Source | Dataset | None = None

    @classmethod
    def at(cls, name: str, options: Mapping[str, Any], source: Source | Dataset | None) -> "Course":
        paths = find_lessons(expand_home(name))
        is_folder = paths[0].parent == Path(expand_home(name)) and paths[0].name != name
        return cls(paths, is_folder, options, source)

    @classmethod
    def bundled(cls) -> "Course":
        return cls(lesson_files(BUNDLED), True, {})

    def request(self, number: int, stage: int | None = None) -> Request:
        """With no stage, it is for the run that the lesson as a whole describes."""
        return Request.of(self.options, self.source, load_lesson(self.paths[number]), stage)

    def first_request(self, stage: int | None = 0) -> Request:
        """The first lesson that opens."""
        errors = []
        for number in range(len(self.paths)):
            try:
                return self.request(number, stage)
            except InputError as error:
                errors.append(error)
        raise errors[0]
