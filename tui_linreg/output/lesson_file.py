"""A session as a lesson that replays it."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..engine.recording import Recording
from ..errors import InputError
from ..formatting import printable
from ..session.guide import Guide
from ..session.plan import SETTINGS
from ..session.session import Session
from ..session.stages import LONGEST_TEXT

# Both keep the file under the size that a lesson may have.
MAX_POINTS = 100_000
MAX_RECORDED_STEPS = 50_000


class Texts(NamedTuple):
    title: str
    question: str = "What will this run do?"
    answer: str = "The diagnosis says how it ended."

    def reworded(self, title: str, question: str) -> "Texts":
        """The answer belongs to its question, so it goes if that changes."""
        texts = Texts(printable(title, LONGEST_TEXT), printable(question, LONGEST_TEXT))
        return texts._replace(answer=self.answer) if question == self.question else texts


def usual_texts(session: Session, guide: Guide | None = None) -> Texts:
    """Those of the open lesson, if it is one question about this very run."""
    if guide and guide.is_on_its_run and not guide.lesson.is_staged:
        return Texts(guide.lesson.title, guide.stage.question, guide.stage.answer)
    return Texts(session.display.title or f"A run on {session.data.origin.name}")


def lesson_toml(session: Session, texts: Texts | None) -> bytes:
    data = session.data
    x, y = data.unedited
    if len(x) > MAX_POINTS:
        raise InputError(f"A lesson holds at most {MAX_POINTS:,} points, and this has {len(x):,}.")

    fields: dict[str, Any] = (texts or usual_texts(session))._asdict()
    fields |= {"x_label": data.origin.x_name, "y_label": data.origin.y_name}
    fields |= _settings(session)
    fields |= {"x": x.tolist(), "y": y.tolist()}

    lines = []
    if data.edits:
        lines.append(f"# {data.edit_notice}; see the edits below.")
    lines += _assignments(fields)
    if not session.is_race:
        for step, values in session.run.recipe.changes:
            lines += ["", "[[changes]]", f"step = {step}", *_assignments(dict(values))]
    if session.recipe.recording:
        lines += ["", "[recording]", *_assignments(_recorded(session.recipe.recording))]
    return ("\n".join(lines) + "\n").encode()


def _settings(session: Session) -> dict[str, Any]:
    options = session.options()
    options.pop("title", None)  # in a lesson, that key names the lesson
    if session.predicted_at:  # the lesson's points are plain numbers, even where x was a date
        options["predict"] = [value for _, value in session.predicted_at]
    return options


def _recorded(recording: Recording) -> dict[str, Any]:
    if recording.last_step > MAX_RECORDED_STEPS:
        raise InputError(f"A lesson holds at most {MAX_RECORDED_STEPS:,} recorded steps.")
    m, b = recording.lines.T
    fields = {"m": m.tolist(), "b": b.tolist()}
    if not np.isnan(recording.rates).all():
        fields["lr"] = recording.rates.tolist()
    return fields


def _assignments(fields: Mapping[str, Any]) -> Iterator[str]:
    for name, value in fields.items():
        unset = SETTINGS[name].unset if name in SETTINGS else ""
        yield f"{name} = {_value(value, unset)}"


def _value(value: Any, unset: str) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(_value(item, unset) for item in value)}]"
    if isinstance(value, int | float):
        return repr(value).lower()  # TOML writes True as true
    text = unset if value is None else str(value)
    return json.dumps(text, ensure_ascii=False)  # it quotes and escapes as TOML does
