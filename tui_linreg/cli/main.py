"""From the command's arguments to its exit status."""

import errno
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress

from ..errors import InputError
from ..output.saving import leave_at_once
from ..progress import BY_SIGNAL
from ..session.course import Course
from ..session.loading import Request
from .console import BAD_INPUT, SUCCESS, complain, has_screen, tolerate_any_encoding
from .headless import run_course, run_headless
from .inputs import course_of, request_of
from .options import completion_script, parse_options
from .outputs import Outputs

SIGPIPE = 13  # which Windows has no name for


def main(arguments: Sequence[str] | None = None) -> int:
    tolerate_any_encoding()
    try:
        try:
            return _run(parse_options(sys.argv[1:] if arguments is None else arguments))
        finally:
            sys.stdout.flush()  # here, where a failure can still be explained
    except InputError as error:
        complain(str(error))
    except MemoryError:
        complain("Out of memory. Try a smaller file, or fewer steps.")
    except KeyboardInterrupt:
        return BY_SIGNAL + signal.SIGINT
    except OSError as error:
        return _after_failed_output(error)
    return BAD_INPUT


def _run(options: Namespace) -> int:
    if options.completion:
        print(completion_script(options.completion))
        return SUCCESS
    _leave_no_draft_on_a_signal()
    outputs = Outputs.of(options)
    if options.check:
        return _check(options, outputs)
    if _is_headless(options) and options.lesson is not None:
        return run_course(course_of(options), outputs)
    course, request = request_of(options)
    outputs.check(request.inputs())
    if options.run:
        return _run_programs(request, options, outputs)
    if _is_headless(options):
        return run_headless(request, outputs)
    return _on_screen(request, course, options.paused, outputs)


def _run_programs(request: Request, options: Namespace, outputs: Outputs) -> int:
    from .marking import is_a_class
    from .programs import mark_programs, run_program, to_watch
    from .submissions import expanded

    options.run = expanded(options.run)
    if is_a_class(options.run, outputs):
        return mark_programs(request, options, outputs)
    if _is_headless(options):
        return run_program(request, options, outputs)
    return _on_screen(to_watch(request, options, outputs), None, options.paused, outputs)


def _check(options: Namespace, outputs: Outputs) -> int:
    from .checks import check_one, mark_logs, with_log
    from .marking import is_a_class
    from .submissions import expanded

    course, request = request_of(options)
    outputs.check(request.inputs())
    options.check = expanded(options.check)
    if is_a_class(options.check, outputs):
        return mark_logs(request, options, outputs)
    (log,) = options.check
    if _is_headless(options):
        return check_one(request, log, outputs)
    return _on_screen(with_log(request, log, outputs), course, options.paused, outputs)


def _on_screen(request: Request, course: Course | None, paused: bool, outputs: Outputs) -> int:
    from .on_screen import run_on_screen  # a headless run never pays for the app

    return run_on_screen(request, course, paused, outputs)


def _is_headless(options: Namespace) -> bool:
    is_asked_for = options.headless or options.json or options.plot or options.figure
    return bool(is_asked_for) or not has_screen()


def _leave_no_draft_on_a_signal() -> None:
    signal.signal(signal.SIGTERM, leave_at_once)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, leave_at_once)


def _after_failed_output(error: OSError) -> int:
    # Python flushes once more as it exits, and would complain again.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    # Windows calls a closed pipe an invalid argument.
    is_closed_on_windows = os.name == "nt" and error.errno == errno.EINVAL
    if isinstance(error, BrokenPipeError) or is_closed_on_windows:
        return BY_SIGNAL + SIGPIPE
    with suppress(OSError):
        complain(f"Cannot write the output: {error.strerror}.")
    return BAD_INPUT
