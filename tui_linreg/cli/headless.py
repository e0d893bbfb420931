"""A run without the screen, and the files and text that it leaves."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..charts.figure.choices import chart_names, format_of
from ..charts.figure.signature import is_our_figure
from ..errors import InputError
from ..output.history import history_csv, is_history
from ..output.report import text_report
from ..output.saving import Destination
from ..output.summary import summary
from ..progress import progress_line
from ..reading import Source
from ..session.course import Course
from ..session.loading import Request, expand_home
from ..session.session import Session

BAD_INPUT = 2


class Outputs(NamedTuple):
    json: bool
    plot: bool
    history: Destination | None
    figure: Destination | None
    charts: list[str]

    @classmethod
    def of(cls, options: Namespace) -> "Outputs":
        history = figure = None
        if options.history is not None:
            path = Path(expand_home(options.history))
            history = Destination(path, "a history of ours", is_history, options.force)
        if options.figure is not None:
            path = Path(expand_home(options.figure))
            figure = Destination(path, "marked as a figure of ours", is_our_figure, options.force)
            format_of(figure.path)
        if history and figure and history.target == figure.target:
            raise InputError("--history and --figure name the same file.")
        charts = chart_names("fit,cost" if options.charts is None else options.charts)
        return cls(options.json, options.plot, history, figure, charts)

    def check(self, inputs: Sequence[os.stat_result]) -> None:
        for destination in filter(None, (self.history, self.figure)):
            destination.check(inputs)

    def refuse_several(self, what: str) -> None:
        if self.history or self.figure:
            raise InputError(f"--history and --figure describe one run, so give one {what}.")

    def save(self, session: Session, inputs: Sequence[os.stat_result]) -> None:
        if self.history:
            with progress_line("Writing the history") as progress:
                self.history.save(history_csv(session.runs, progress), inputs)
        if self.figure:
            from ..charts.figure.files import figure_file

            with progress_line("Drawing") as progress:
                image = figure_file(session, self.charts, format_of(self.figure.path), progress)
            self.figure.save([image.content], inputs)
            if image.font_warning:
                complain(image.font_warning)

    def print_charts(self, session: Session) -> None:
        if self.plot:
            from ..charts.terminal.printing import print_charts

            print_charts(session)


def complain(message: str) -> int:
    print(f"tui-linreg: {message}", file=sys.stderr)
    return BAD_INPUT


def print_json(results: list[Any], as_list: bool) -> None:
    import json

    print(json.dumps(results if as_list else results[0], allow_nan=False, indent=2))


def source_at(name: str) -> Source:
    if name != "-":
        return Source(expand_home(name))
    if sys.stdin is None:
        raise InputError("Standard input is closed.")
    return Source(os.dup(0))  # a copy, since the app needs number 0 for the keyboard


def run_headless(request: Request, outputs: Outputs, gathered: list[Any] | None = None) -> int:
    """JSON is printed or, given a list, gathered in that."""
    with progress_line("Reading") as progress:
        session = request.load(progress)
    with progress_line("Descending") as progress:
        while not session.ending:
            session.forward(16 * session.phase.stride)
            progress(session.step / max(1, session.recipe.length))
    outputs.save(session, request.inputs())
    if outputs.json:
        summaries = [summary(session, run) for run in session.runs]
        if gathered is None:
            print_json(summaries, session.is_race)
        else:
            gathered.append(summaries if session.is_race else summaries[0])
    else:
        print(text_report(session))
        if lesson := request.lesson:
            print(f"\nLesson: {lesson.title}\n{lesson.question}\n{lesson.answer}")
    outputs.print_charts(session)
    return 0 if all(run.status.is_success for run in session.runs) else 1


def run_course(course: Course, outputs: Outputs) -> int:
    """Every lesson in turn. One that is broken does not stop the rest."""
    if not course.is_folder:
        request = course.request(0)
        outputs.check(request.inputs())
        return run_headless(request, outputs)
    outputs.refuse_several("lesson")
    statuses: list[int] = []
    gathered: list[Any] = []
    for number in range(len(course.paths)):
        try:
            if statuses and not outputs.json:
                print(f"\n{'─' * 40}\n")
            statuses.append(run_headless(course.request(number), outputs, gathered))
        except InputError as error:
            statuses.append(complain(str(error)))
    if outputs.json:
        print_json(gathered, as_list=True)
    return max(statuses)
