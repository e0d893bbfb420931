"""--check: one log in full, or a row for each of several."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from ..checking import MAX_BYTES, Verdict, check_log
from ..checking.viewing import session_for
from ..engine.dataset import Dataset
from ..errors import InputError
from ..formatting import aligned, printable
from ..output.command import MOST_TYPED_POINTS, command_for
from ..progress import Progress, progress_line, unwatched
from ..reading.source import decode
from ..session.loading import Request
from ..session.plan import Plan
from ..session.session import Session
from .console import BAD_INPUT, FAILURE, SUCCESS, complain, print_json
from .inputs import source_at
from .outputs import Outputs

_UNREADABLE = "unreadable"


class LogFile(NamedTuple):
    name: str
    text: str
    identity: list[os.stat_result]  # so that no output replaces it


class CheckedLog(NamedTuple):
    name: str
    verdict: Verdict
    command: str | None = None  # for the right run

    @property
    def report(self) -> str:
        if self.command is None:
            return str(self.verdict)
        return f"{self.verdict}\nThe right run: {self.command}"

    def as_json(self) -> dict[str, Any]:
        return {"log": self.name} | self.verdict.to_dict() | {"command": self.command}

    def as_session(self, data: Dataset, plan: Plan) -> Session:
        return session_for(data, plan, self.verdict, _title(self.name), self.report)


def expanded(names: list[str]) -> list[str]:
    """Windows shells leave a pattern such as *.txt to the program."""
    paths = []
    for name in names:
        matches = [] if os.path.lexists(name) else sorted(glob.glob(name))  # noqa: PTH207
        paths += matches or [name]
    return paths


def check_one(request: Request, name: str, outputs: Outputs) -> int:
    data = _read_data(request)
    log = _read_log(name, outputs)
    checked = _checked(request, data, log)
    session = None
    if outputs.history or outputs.figure or outputs.plot:
        session = checked.as_session(data, request.plan)
        session.finish()
        outputs.save(session, request.inputs() + log.identity)
    if outputs.json:
        print_json(checked.as_json())
    else:
        print(checked.report)
    if session:
        outputs.print_charts(session)
    return SUCCESS if checked.verdict.is_right else FAILURE


def check_several(request: Request, names: list[str], outputs: Outputs) -> int:
    """A log that cannot be read does not stop the rest."""
    data = _read_data(request)
    outputs.refuse_several("log")
    if request.plan.varied:
        raise InputError("A log is checked against one run, so give no list of values.")
    results = []
    with progress_line("Checking") as progress:
        for number, name in enumerate(names):
            progress(number / len(names))
            try:
                results.append(_checked(request, data, _read_log(name, outputs)))
            except InputError as error:
                results.append(CheckedLog(name, Verdict(_UNREADABLE, str(error))))
    if outputs.json:
        print_json([checked.as_json() for checked in results])
    else:
        print(_table(results))

    verdicts = [checked.verdict for checked in results]
    unreadable = [verdict for verdict in verdicts if verdict.verdict == _UNREADABLE]
    for verdict in unreadable:
        complain(verdict.message)
    if unreadable:
        return BAD_INPUT
    return SUCCESS if all(verdict.is_right for verdict in verdicts) else FAILURE


def with_log(request: Request, name: str, outputs: Outputs) -> Request:
    """The request, made to open on the log's first wrong step."""
    log = _read_log(name, outputs)

    def begin(data: Dataset, plan: Plan, progress: Progress) -> Session:
        return _checked(request, data, log).as_session(data, plan)

    return replace(request, begin=begin)


def _title(name: str) -> str:
    return "The log" if name == "-" else printable(name)


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    """Put the log's name before any error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{_title(name)}: {error}") from error


def _read_data(request: Request) -> Dataset:
    with progress_line("Reading") as progress:
        return request.read(progress)


def _read_log(name: str, outputs: Outputs) -> LogFile:
    source = source_at(name)
    outputs.check(source.identity())
    with _blaming(name):
        text = decode(source.read(unwatched, MAX_BYTES))
        if not text.strip():
            raise InputError("the log is empty.")
        if "\0" in text[:4096]:
            raise InputError("the log is not text.")
    return LogFile(name, text, source.identity())


def _checked(request: Request, data: Dataset, log: LogFile) -> CheckedLog:
    with _blaming(log.name):
        verdict = check_log(data, log.text, request.plan)
    return CheckedLog(log.name, verdict, _command(request, verdict))


def _command(request: Request, verdict: Verdict) -> str | None:
    options, reference = verdict.options, verdict.reference
    if options is None:
        return None
    if reference is None or not reference.scaler.name or options.get("standardize"):
        return command_for(request, options)
    # The learner scaled the data in a way that we have no option for.
    if reference.data.count > MOST_TYPED_POINTS:
        return command_for(request, options) + "  # on the data, scaled in that way"
    return command_for(Request(request.plan, reference.data), options)


def _table(results: list[CheckedLog]) -> str:
    rows = [("log", "verdict", "step", "why")]
    for name, verdict, _ in results:
        step = "" if verdict.first_wrong_step is None else str(verdict.first_wrong_step)
        rows.append((printable(name), verdict.verdict, step, _why(verdict)))
    return "\n".join(aligned(rows))


def _why(verdict: Verdict) -> str:
    if verdict.faults:
        return ", ".join(verdict.faults)
    if verdict.is_right and verdict.convention:
        return verdict.convention
    first_sentence, _, _ = verdict.message.partition(". ")
    return first_sentence
