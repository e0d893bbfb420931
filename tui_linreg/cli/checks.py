"""--check: one log in full, or a row for each of several."""

import os
from argparse import Namespace
from dataclasses import replace
from typing import Any, NamedTuple

from ..checking import MAX_BYTES, Checked, examine_log, require_one_run
from ..checking.clues import TRY_RUN
from ..checking.viewing import session_for
from ..engine.dataset import Dataset
from ..errors import InputError, blaming
from ..formatting import printable
from ..judging.finding import UNKNOWN
from ..judging.verdict import Judgement
from ..output.command import command_for
from ..progress import Progress, progress_line, unwatched
from ..reading.source import decode
from ..session.loading import Request, expand_home
from ..session.plan import Plan
from ..session.session import Session
from .console import FAILURE, SUCCESS, print_json
from .inputs import source_at
from .marking import Judged, Marker, mark_all
from .outputs import Outputs
from .submissions import logs_beside

_LONGEST_COMMAND = 400  # characters; points that were typed in can make one of thousands


class LogFile(NamedTuple):
    name: str
    text: str
    identity: list[os.stat_result]  # so that no output replaces it


class CheckedLog(NamedTuple):
    name: str
    checked: Checked
    command: str | None = None  # for the right run

    @property
    def verdict(self) -> Judgement:
        return self.checked.judgement

    @property
    def report(self) -> str:
        if self.command is None or len(self.command) > _LONGEST_COMMAND:
            return str(self.verdict)
        return f"{self.verdict}\nThe right run: {self.command}"

    def as_json(self) -> dict[str, Any]:
        return {"log": self.name} | self.verdict.to_dict() | {"command": self.command}

    def as_session(self, data: Dataset, plan: Plan) -> Session:
        return session_for(data, plan, self.checked, _title(self.name), self.report)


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


def mark_logs(request: Request, options: Namespace, outputs: Outputs) -> int:
    require_one_run(request.plan)
    data = _read_data(request)

    def judge(name: str, progress: Progress) -> Judged:
        result = _checked(request, data, _read_log(name, outputs))
        error = result.checked.error
        remark = TRY_RUN if result.verdict.verdict == UNKNOWN and not error else ""
        return Judged(
            result.verdict, result.as_json(), remark, error, result.checked.seen is not None
        )

    def unjudged(judgement: Judgement) -> Judged:
        return Judged(judgement, judgement.to_dict() | {"command": None})

    logs = logs_beside(expand_home(options.file or ""))
    return mark_all(options.check, Marker(logs, judge, unjudged), outputs, request.inputs())


def with_log(request: Request, name: str, outputs: Outputs) -> Request:
    """The request, made to open on the log's first wrong step."""
    log = _read_log(name, outputs)

    def begin(data: Dataset, plan: Plan, progress: Progress) -> Session:
        return _checked(request, data, log).as_session(data, plan)

    return replace(request, begin=begin)


def _title(name: str) -> str:
    return "The log" if name == "-" else printable(name)


def _read_data(request: Request) -> Dataset:
    with progress_line("Reading") as progress:
        return request.read(progress)


def _read_log(name: str, outputs: Outputs) -> LogFile:
    source = source_at(name)
    outputs.check(source.identity())
    with blaming(_title(name)):
        text = decode(source.read(unwatched, MAX_BYTES))
        if not text.strip():
            raise InputError("the log is empty.")
        if "\0" in text[:4096]:
            raise InputError("the log is not text.")
    return LogFile(name, text, source.identity())


def _checked(request: Request, data: Dataset, log: LogFile) -> CheckedLog:
    with blaming(_title(log.name)):
        checked = examine_log(data, log.text, request.plan)
    command = command_for(request, checked.options) if checked.options else None
    return CheckedLog(log.name, checked, command)
