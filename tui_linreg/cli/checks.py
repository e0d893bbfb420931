"""--check: one log in full, or a row for each of several."""

import glob
import os
from dataclasses import replace
from typing import Any

from ..checking import MAX_BYTES, Verdict, check_log
from ..checking.viewing import session_for
from ..engine.dataset import Dataset
from ..errors import InputError
from ..formatting import aligned, printable
from ..output.command import command_for
from ..progress import Progress, progress_line, unwatched
from ..reading.source import decode
from ..session.loading import Request
from ..session.plan import Plan
from ..session.session import Session
from .headless import BAD_INPUT, Outputs, complain, print_json, source_at


def expanded(names: list[str]) -> list[str]:
    """Windows shells leave a pattern such as *.txt to the program."""
    return [
        path
        for name in names
        for path in (sorted(glob.glob(name)) if not os.path.lexists(name) else []) or [name]  # noqa: PTH207
    ]


def run_checks(request: Request, names: list[str], outputs: Outputs) -> int:
    with progress_line("Reading") as progress:
        data = request.read(progress)
    if len(names) == 1:
        text, inputs = _read(names[0], outputs)
        verdict, report = _checked(request, data, names[0], text)
        if outputs.history or outputs.figure or outputs.plot:
            session = session_for(data, request.plan, verdict, _title(names[0]), report)
            session.finish()
            outputs.save(session, request.inputs() + inputs)
        if outputs.json:
            print_json([_as_json(request, names[0], verdict)], as_list=False)
        else:
            print(report)
        if outputs.plot:
            outputs.print_charts(session)
        return int(not verdict.is_right)

    outputs.refuse_several("log")
    if request.plan.varied:
        raise InputError("A log is checked against one run, so give no list of values.")
    results, failures = [], []
    with progress_line("Checking") as progress:
        for number, name in enumerate(names):
            progress(number / len(names))
            try:
                verdict = _checked(request, data, name, _read(name, outputs)[0])[0]
            except InputError as error:
                verdict = Verdict("unreadable", str(error))
                failures.append(verdict.message)
            results.append((name, verdict))
    if outputs.json:
        print_json([_as_json(request, name, verdict) for name, verdict in results], as_list=True)
    else:
        print(_table(results))
    for message in failures:
        complain(message)
    return BAD_INPUT if failures else int(any(not one.is_right for _, one in results))


def with_log(request: Request, name: str, outputs: Outputs) -> Request:
    """The request, made to open on the log's first wrong step."""
    text, _ = _read(name, outputs)

    def begin(data: Dataset, plan: Plan, progress: Progress) -> Session:
        verdict, report = _checked(request, data, name, text)
        return session_for(data, plan, verdict, _title(name), report)

    return replace(request, begin=begin)


def _title(name: str) -> str:
    return "The log" if name == "-" else printable(name)


def _read(name: str, outputs: Outputs) -> tuple[str, list[os.stat_result]]:
    source = source_at(name)
    outputs.check(source.identity())
    try:
        text = decode(source.read(unwatched, MAX_BYTES))
    except InputError as error:
        raise InputError(f"{_title(name)}: {error}") from error
    if not text.strip() or "\0" in text[:4096]:
        raise InputError(f"{_title(name)}: the log is {'not text' if text.strip() else 'empty'}.")
    return text, source.identity()


def _checked(request: Request, data: Dataset, name: str, text: str) -> tuple[Verdict, str]:
    try:
        verdict = check_log(data, text, request.plan)
    except InputError as error:
        raise InputError(f"{_title(name)}: {error}") from error
    command = _command(request, verdict)
    return verdict, f"{verdict}" + (f"\nThe right run: {command}" if command else "")


def _command(request: Request, verdict: Verdict) -> str | None:
    if verdict.options is None:
        return None
    if (
        verdict.reference
        and not verdict.options.get("standardize")
        and verdict.reference.scaler.name
    ):
        if verdict.reference.data.count > 200:
            return command_for(request, verdict.options) + "  # on the data, scaled in that way"
        return command_for(Request(request.plan, verdict.reference.data), verdict.options)
    return command_for(request, verdict.options)


def _as_json(request: Request, name: str, verdict: Verdict) -> dict[str, Any]:
    return {"log": name} | verdict.to_dict() | {"command": _command(request, verdict)}


def _table(results: list[tuple[str, Verdict]]) -> str:
    rows = [("log", "verdict", "step", "why")]
    for name, verdict in results:
        step = "" if verdict.first_wrong_step is None else str(verdict.first_wrong_step)
        is_plain = verdict.is_right and verdict.convention
        why = ", ".join(verdict.faults) or (
            verdict.convention if is_plain else verdict.message.split(". ")[0]
        )
        rows.append((printable(name), verdict.verdict, step, str(why)))
    return "\n".join(aligned(rows))
