"""A run, or a course of lessons, without the screen."""

from typing import Any

from ..errors import InputError
from ..output.report import text_report
from ..output.summary import summary
from ..progress import progress_line
from ..session.course import Course
from ..session.loading import Request
from ..session.session import Session
from .console import BAD_INPUT, FAILURE, SUCCESS, complain, print_json
from .outputs import Outputs

_STRIDES_BETWEEN_REPORTS = 16
_BETWEEN_LESSONS = f"\n{'─' * 40}\n"


def run_headless(request: Request, outputs: Outputs) -> int:
    session = _finished(request)
    outputs.save(session, request.inputs())
    if outputs.json:
        print_json(_as_json(session))
    else:
        _print_report(request, session, outputs)
    return _status_of(session)


def run_course(course: Course, outputs: Outputs) -> int:
    """Every lesson in turn. One that is broken does not stop the rest."""
    if not course.is_folder:
        request = course.request(0)
        outputs.check(request.inputs())
        return run_headless(request, outputs)
    outputs.refuse_several("lesson")
    statuses = []
    summaries = []
    for number in range(len(course.paths)):
        if number > 0 and not outputs.json:
            print(_BETWEEN_LESSONS)
        try:
            request = course.request(number)
            session = _finished(request)
        except InputError as error:
            complain(str(error))
            statuses.append(BAD_INPUT)
            continue
        statuses.append(_status_of(session))
        if outputs.json:
            summaries.append(_as_json(session))
        else:
            _print_report(request, session, outputs)
    if outputs.json:
        print_json(summaries)
    return max(statuses)


def _finished(request: Request) -> Session:
    with progress_line("Reading") as progress:
        session = request.load(progress)
    with progress_line("Descending") as progress:
        while not session.ending:
            session.forward(_STRIDES_BETWEEN_REPORTS * session.phase.stride)
            progress(session.step / max(1, session.recipe.length))
    return session


def _print_report(request: Request, session: Session, outputs: Outputs) -> None:
    print(text_report(session))
    if request.lesson:
        from ..output.lesson_text import lesson_text  # most runs need not wait for this to load

        print(f"\n{lesson_text(request.lesson, request.is_altered)}")
    outputs.print_charts(session)


def _as_json(session: Session) -> Any:
    """An object for one run, or a list of them for a race."""
    summaries = [summary(session, run) for run in session.runs]
    return summaries if session.is_race else summaries[0]


def _status_of(session: Session) -> int:
    return SUCCESS if all(run.status.is_success for run in session.runs) else FAILURE
