"""A run in the app, and what is printed and written once the screen has closed."""

from ..errors import InputError
from ..formatting import counted
from ..output.command import shown_path
from ..output.lesson_text import transcript
from ..output.report import text_report
from ..session.course import Course
from ..session.loading import Request
from ..session.program import NO_DESCENT
from ..session.session import Session
from ..ui.launch import launch
from .console import BAD_INPUT, SUCCESS, complain
from .outputs import Outputs


def run_on_screen(request: Request, course: Course | None, paused: bool, outputs: Outputs) -> int:
    after = launch(request, course, paused, wants_history=outputs.history is not None)
    if after.session:
        print(_report_on(after.session))
    if answers := transcript(after.attempts):
        print(f"\n{answers}")
    for path in after.saved:
        print(f"Saved {shown_path(path)}")
    if after.rescued:
        print(f"Saved the points that you edited in {shown_path(after.rescued)}")
    for failure in after.failures:
        complain(failure)

    session = after.kept_for_history or after.session
    if session and outputs.history and after.status == SUCCESS:
        if not session.has_a_run:
            raise InputError(NO_DESCENT)
        outputs.save(session, after.inputs)
        print(f"Saved the history of {_described(session)} in {shown_path(outputs.history.path)}")
    if after.status == SUCCESS and after.failures:
        return BAD_INPUT
    return after.status


def _report_on(session: Session) -> str:
    if session.program:
        return session.program.parting_report
    if session.comparison:
        return session.comparison.report
    return text_report(session, can_wait=False)


def _described(session: Session) -> str:
    steps = max(run.last_step for run in session.runs)
    return f"{counted(steps, 'step')} on {session.data.origin.name}"
