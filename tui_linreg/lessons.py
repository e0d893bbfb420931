"""Bundled data and lessons. A lesson is a TOML file; docs/lessons.md gives the format."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import InputError
from .formatting import printable, quoted
from .plan import OPTIONS

_PACKAGE = Path(__file__).parent
# A wheel carries data/ inside the package; a checkout has it alongside.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"
DEFAULT_FILE = DATA / "Test_Dataset.csv"
_TEXTS = ("title", "question", "answer")
_KEYS = (*_TEXTS, "file", "x_col", "y_col", *OPTIONS)


@dataclass(frozen=True)
class Lesson:
    title: str
    question: str
    answer: str
    file: Path
    x_col: str | None
    y_col: str | None
    options: dict[str, Any]


def bundled_lessons() -> dict[str, Path]:
    """By name, in the order of the numbers that their files start with."""
    paths = sorted((DATA / "lessons").glob("*.toml"))
    return {path.stem.lstrip("0123456789").lstrip("-") or path.stem: path for path in paths}


def load_lesson(name: str) -> Lesson:
    """A bundled lesson by name, or anyone's by its path."""
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    bundled = bundled_lessons()
    path = bundled.get(name, Path(name))
    try:
        fields = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(
            f"There is no lesson {quoted(name)} ({error.strerror}). "
            f"Give the path of a .toml file, or one of: {', '.join(bundled)}."
        ) from error
    except ValueError as error:
        raise InputError(f"Lesson {quoted(name)} is not TOML: {printable(str(error))}.") from error
    if unknown := [key for key in fields if key not in _KEYS]:
        known = ", ".join(_KEYS)
        raise InputError(f"Lesson {quoted(name)} has the key {quoted(unknown[0])}; use {known}.")
    if missing := [key for key in _TEXTS if key not in fields]:
        raise InputError(f"Lesson {quoted(name)} has no {missing[0]}.")
    title, question, answer = (printable(str(fields[key]), 600) for key in _TEXTS)
    file = path.parent / printable(str(fields["file"]), 4096) if "file" in fields else DEFAULT_FILE
    x_col, y_col = (str(fields[key]) if key in fields else None for key in ("x_col", "y_col"))
    options = {key: fields[key] for key in OPTIONS if key in fields}
    return Lesson(title, question, answer, file, x_col, y_col, options)
