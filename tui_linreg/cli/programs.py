"""--run: a learner's program, without the screen."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..formatting import printable
from ..progress import Progress, progress_line
from ..reading import Source
from ..session.loading import Request, expand_home
from ..settings import positive
from ..watching.outcome import Watched, judged
from ..watching.running import DEFAULT_TIME_LIMIT, Program, python_for, record_of
from ..watching.search import Hints
from ..watching.viewing import session_for
from .console import FAILURE, SUCCESS, print_json
from .outputs import Outputs


def program_at(name: str, options: Namespace) -> Program:
    limit = options.time_limit
    seconds = DEFAULT_TIME_LIMIT if limit is None else positive(limit, "The time limit")
    return Program(Path(expand_home(name)), python_for(options.python), seconds)


def hints_of(request: Request, options: Namespace, progress: Progress) -> Hints:
    has_data = options.file is not None or options.xvals is not None
    data = request.read(progress) if has_data else None
    return Hints.of(request.plan, options.parameters, options.points, data)


def watched(program: Program, hints: Hints, progress: Progress) -> Watched:
    try:
        record = record_of(program, progress)
    except InputError as error:
        raise InputError(f"{printable(str(program.path))}: {error}") from error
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
    if outputs.history or outputs.figure or outputs.plot:
        session = session_for(result.main, request.plan)
        session.finish()
        outputs.save(session, inputs)
        outputs.print_charts(session)
    return SUCCESS if result else FAILURE


def as_json(name: str, result: Watched) -> dict[str, Any]:
    return {"log": name} | result.to_dict() | {"command": None}
