"""--run: a learner's program, judged with or without the screen."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..errors import blaming
from ..formatting import printable
from ..judging.verdict import Judgement
from ..progress import Progress, progress_line
from ..reading import Source
from ..session.loading import Request, expand_home
from ..settings import positive
from ..watching.exercise import hint_for
from ..watching.hints import Hints
from ..watching.outcome import Descent, Watched, judged
from ..watching.record import place
from ..watching.running import DEFAULT_TIME_LIMIT, Program, python_for, record_of, sources_of
from ..watching.viewing import request_to_watch, session_for
from .console import FAILURE, SUCCESS, print_json
from .marking import Judged, Marker, mark_all
from .outputs import Outputs
from .submissions import PROGRAMS


def program_at(name: str, options: Namespace) -> Program:
    limit = options.time_limit
    seconds = DEFAULT_TIME_LIMIT if limit is None else positive(limit, "The time limit")
    return Program(Path(expand_home(name)), python_for(options.python), seconds)


def hints_of(request: Request, options: Namespace, progress: Progress) -> Hints:
    has_data = options.file is not None or options.xvals is not None
    data = request.read(progress) if has_data else None
    return Hints.of(request.plan, options.parameters, options.points, data)


def watched(program: Program, hints: Hints, progress: Progress) -> Watched:
    with blaming(printable(str(program.path))):
        record = record_of(program, progress)
    return judged(record, program.path.name, hints, progress)


def run_program(request: Request, options: Namespace, outputs: Outputs) -> int:
    (name,) = options.run
    program = program_at(name, options)
    inputs = request.inputs() + Source(str(program.path)).identity()
    outputs.check(inputs)
    with progress_line("Running") as progress:
        result = watched(program, hints_of(request, options, progress), progress)
    if outputs.json:
        print_json(as_json(name, result))
    else:
        print(result)
        if hint := hint_for(result):
            print(f"\n{hint}")
    if outputs.history or outputs.figure or outputs.plot:
        session = session_for(result.main, request.plan)
        session.finish()
        outputs.save(session, inputs)
        outputs.print_charts(session)
    return SUCCESS if result else FAILURE


def to_watch(request: Request, options: Namespace, outputs: Outputs) -> Request:
    """For the app. A name that is mistyped is refused before the screen opens."""
    (name,) = options.run
    program = program_at(name, options)
    outputs.check(Source(str(program.path)).identity())
    with blaming(printable(str(program.path))):
        sources_of(program.path)
    with progress_line("Reading") as progress:
        return request_to_watch(program, hints_of(request, options, progress))


def mark_programs(request: Request, options: Namespace, outputs: Outputs) -> int:
    settings = program_at("", options)
    with progress_line("Reading") as progress:
        hints = hints_of(request, options, progress)

    def judge(name: str, progress: Progress) -> Judged:
        program = settings._replace(path=Path(expand_home(name)))
        return _for_marking(watched(program, hints, progress))

    def unjudged(judgement: Judgement) -> Judged:
        nothing: dict[str, Any] = {"descents": [], "errors": [], "command": None}
        return Judged(judgement, Descent(judgement).to_dict() | nothing)

    return mark_all(options.run, Marker(PROGRAMS, judge, unjudged), outputs, request.inputs())


def _for_marking(result: Watched) -> Judged:
    remarks = []
    if line := result.main.line:
        remarks.append(f"See {place(*line)}.")
    error = ""
    if result.errors:
        remarks.append(result.errors[0].partition("\n")[0])
        error = result.record.mishaps[0].kind
    json = result.to_dict() | {"command": None}
    return Judged(result.main.judgement, json, " ".join(remarks), error)


def as_json(name: str, result: Watched) -> dict[str, Any]:
    return {"log": name} | result.to_dict() | {"command": None}
