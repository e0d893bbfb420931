"""The tui-linreg command."""

import gc
import json
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from .console import BY_SIGNAL, has_braille, progress_line, tolerate_any_encoding
from .errors import InputError
from .loading import Request
from .options import parse_options
from .pacing import parse_speed
from .report import history_csv, summary, text_report
from .saving import check_destination, save
from .session import Session

BAD_INPUT = 2
SIGPIPE = 13


def main(arguments: Sequence[str] | None = None) -> int:
    gc.freeze()  # spares the collector a walk through every module, not least at exit
    tolerate_any_encoding()
    try:
        try:
            return _run(parse_options(sys.argv[1:] if arguments is None else arguments))
        finally:
            sys.stdout.flush()
    except InputError as error:
        print(f"tui-linreg: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return BY_SIGNAL + signal.SIGINT
    except OSError as error:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return BY_SIGNAL + SIGPIPE
        with suppress(OSError):
            print(f"tui-linreg: Cannot write the output: {error.strerror}.", file=sys.stderr)
        return BAD_INPUT


def _run(options: Namespace) -> int:
    for name in ("SIGTERM", "SIGHUP"):  # unwind, so that no half-written file stays behind
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(BY_SIGNAL + number))
    request, speed = Request.from_options(options), parse_speed(options.speed)
    plain = options.plain or not has_braille()
    history = None if options.history is None else Path(options.history)
    if history:
        check_destination(history, request.identity())
    if options.headless or options.json or options.plot or not sys.stdout.isatty():
        return _run_headless(request, options, plain, history)

    from .ui.launch import launch  # a headless run never pays for Textual

    app = launch(request, options.paused, speed, plain)
    if app.session is not None:
        print(text_report(app.session.runs, app.session.why_standardized))
        if history and not app.return_code:
            check_destination(history, app.inputs)
            _save_history(history, app.session)
    return app.return_code or 0


def _run_headless(request: Request, options: Namespace, plain: bool, history: Path | None) -> int:
    with progress_line("Reading") as progress:
        session = request.load(progress)
    request.table = None  # frees the file's text
    session.forward()
    if history:
        _save_history(history, session)
    if options.json:
        summaries = [summary(run, session.why_standardized) for run in session.runs]
        print(json.dumps(summaries if session.racers else summaries[0], allow_nan=False, indent=2))
    else:
        print(text_report(session.runs, session.why_standardized))
        if lesson := request.lesson:
            print(f"\nLesson: {lesson.title}\n{lesson.question}\n{lesson.answer}")
    if options.plot:
        from .charts.printing import print_charts

        print_charts(session, plain)
    return 0 if all(run.ending.status == "converged" for run in session.runs) else 1


def _save_history(path: Path, session: Session) -> None:
    with progress_line("Writing the history") as progress:
        save(path, history_csv(session.runs, progress))
