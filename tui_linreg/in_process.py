"""watch(): the recorder around some lines of a notebook or a test."""

import sys
from functools import cached_property
from types import TracebackType
from typing import TYPE_CHECKING, Any

from .errors import InputError
from .notebook import as_html, figure_for
from .watching.hints import Hints
from .watching.outcome import Watched, judged
from .watching.record import Record
from .watching.recorder.output import Overheard
from .watching.recorder.recorder import Recorder
from .watching.recorder.tracing import Tracer
from .watching.viewing import session_for

if TYPE_CHECKING:
    from .charts.figure.drawing import ChartFigure


class Watch:
    """After its `with` block, it has the keys of --run's JSON as attributes."""

    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self._record: Record | None = None

    def __enter__(self) -> "Watch":
        vars(self).pop("_watched", None)
        self._recorder = Recorder()
        self._stdout = sys.stdout
        self._overheard = Overheard(sys.stdout, self._recorder, is_error=False, passes_on=True)
        sys.stdout = self._overheard
        self._tracer = Tracer(self._recorder)
        self._tracer.start(sys._getframe(1))
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        """Their error goes on its way, and the steps before it can still be judged."""
        self._tracer.stop()
        if sys.stdout is self._overheard:
            sys.stdout = self._stdout
        self._record = Record(self._recorder.contents())
        del self._recorder, self._tracer, self._overheard

    @cached_property
    def _watched(self) -> Watched:
        if self._record is None:
            raise InputError("There is no verdict until the `with` block has ended.")
        return judged(self._record, "your code", self._hints)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name in (fields := self.to_dict()):
            return fields[name]
        raise AttributeError(name)

    def __bool__(self) -> bool:
        return bool(self._watched)

    def to_dict(self) -> dict[str, Any]:
        return self._watched.to_dict()

    def __repr__(self) -> str:
        """The report, so that a failed `assert run` says why."""
        return "A watch that has not ended." if self._record is None else str(self._watched)

    def plot(self, charts: str | list[str] = "fit,cost") -> "ChartFigure":
        """A Matplotlib figure of the descent that decides the verdict."""
        session = session_for(self._watched.main, self._hints.plan)
        session.finish()
        return figure_for(session, charts)

    def _repr_html_(self) -> str:
        has_a_run = self._record is not None and self._watched.main.judgement.evidence
        return as_html(repr(self), self.plot() if has_a_run else None)
