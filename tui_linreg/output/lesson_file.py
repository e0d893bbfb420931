"""A session as a lesson that replays it."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from ..errors import InputError
from ..session.lessons import Lesson
from ..session.plan import SETTINGS
from ..session.session import Session

MAX_POINTS = 100_000


def lesson_toml(session: Session, lesson: Lesson | None) -> bytes:
    data = session.data
    x, y = data.unedited
    if len(x) > MAX_POINTS:
        raise InputError(f"A lesson holds at most {MAX_POINTS:,} points, and this has {len(x):,}.")
    fields: dict[str, Any] = {
        "title": lesson.title
        if lesson
        else session.display.title or f"A run on {data.origin.name}",
        "question": lesson.question if lesson else "What will this run do?",
        "answer": lesson.answer if lesson else "The diagnosis says how it ended.",
        "x_label": data.origin.x_name,
        "y_label": data.origin.y_name,
    }
    options = session.options()
    options.pop("title", None)
    if session.predicted_at:  # the lesson's points are plain numbers, even where x was a date
        options["predict"] = [value for _, value in session.predicted_at]
    lines = [f"# {data.edit_notice}; see the edits below."] * bool(data.edits)
    lines += _assignments(fields | options | {"x": x.tolist(), "y": y.tolist()})
    for step, values in () if session.is_race else session.run.recipe.changes:
        lines += ["", "[[changes]]", f"step = {step}", *_assignments(dict(values))]
    return ("\n".join(lines) + "\n").encode()


def _assignments(fields: Mapping[str, Any]) -> Iterator[str]:
    for name, value in fields.items():
        yield f"{name} = {_value(value, SETTINGS[name].unset if name in SETTINGS else '')}"


def _value(value: Any, unset: str) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(_value(item, unset) for item in value)}]"
    if isinstance(value, int | float):
        return repr(value).lower()
    return json.dumps(unset if value is None else str(value), ensure_ascii=False)
