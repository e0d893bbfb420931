"""From the command's arguments to its exit status."""

import errno
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ..engine.dataset import Dataset
from ..errors import InputError
from ..output.saving import leave_at_once
from ..progress import BY_SIGNAL
from ..reading import Source, typed_values
from ..session.course import Course
from ..session.loading import Request
from .console import has_braille, has_screen, tolerate_any_encoding
from .headless import BAD_INPUT, Outputs, complain, run_course, run_headless, source_at
from .on_screen import run_on_screen
from .options import completion_script, given_settings, parse_options

SIGPIPE = 13


def main(arguments: Sequence[str] | None = None) -> int:
    tolerate_any_encoding()
    try:
        try:
            return _run(parse_options(sys.argv[1:] if arguments is None else arguments))
        finally:
            sys.stdout.flush()
    except InputError as error:
        return complain(str(error))
    except MemoryError:
        return complain("Out of memory. Try a smaller file, or fewer steps.")
    except KeyboardInterrupt:
        return BY_SIGNAL + signal.SIGINT
    except OSError as error:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Windows calls a closed pipe an invalid argument.
        if isinstance(error, BrokenPipeError) or (os.name, error.errno) == ("nt", errno.EINVAL):
            return BY_SIGNAL + SIGPIPE
        with suppress(OSError):
            complain(f"Cannot write the output: {error.strerror}.")
        return BAD_INPUT


def _run(options: Namespace) -> int:
    if options.completion:
        print(completion_script(options.completion))
        return 0
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), leave_at_once)
    outputs = Outputs.of(options)
    is_headless = options.headless or options.json or options.plot or options.figure
    is_headless = is_headless or not has_screen()
    if is_headless and options.lesson is not None and not options.check:
        return run_course(course_of(options), outputs)
    course, request = request_of(options)
    outputs.check(request.inputs())
    if options.check:
        from .checks import expanded, run_checks, with_log

        logs = expanded(options.check)
        if is_headless or len(logs) > 1:
            return run_checks(request, logs, outputs)
        request = with_log(request, logs[0], outputs)
    elif is_headless:
        return run_headless(request, outputs)

    return run_on_screen(request, course, options.paused, outputs)


def course_of(options: Namespace) -> Course:
    return Course.at(options.lesson, _settings_of(options), _source_of(options))


def request_of(options: Namespace) -> tuple[Course | None, Request]:
    if options.lesson is None:
        return None, Request.of(_settings_of(options), _source_of(options))
    course = course_of(options)
    return course, course.first_request()


def _settings_of(options: Namespace) -> dict[str, object]:
    return ({} if has_braille() else {"plain": True}) | given_settings(options)


def _source_of(options: Namespace) -> Source | Dataset | None:
    if options.xvals is None:
        return None if options.file is None else source_at(options.file)
    x, y = (
        np.array([value for _, value in typed_values(text, f"--{name}")])
        for name, text in (("xvals", options.xvals), ("yvals", options.yvals))
    )
    return Dataset.of(x, y)
