"""The files and charts that the options ask for, besides the report."""

import os
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..charts.figure.choices import chart_names, format_of
from ..charts.figure.signature import is_our_figure
from ..errors import InputError
from ..output.history import history_csv, is_history
from ..output.marks import is_marks
from ..output.saving import Destination
from ..progress import progress_line
from ..session.loading import expand_home
from ..session.session import Session
from .console import complain


class Outputs(NamedTuple):
    json: bool
    plot: bool
    history: Destination | None
    figure: Destination | None
    charts: list[str]
    marks: Destination | None = None

    @classmethod
    def of(cls, options: Namespace) -> "Outputs":
        history = figure = marks = None
        if options.history is not None:
            path = Path(expand_home(options.history))
            history = Destination(path, "a history of ours", is_history, options.force)
        if options.figure is not None:
            path = Path(expand_home(options.figure))
            figure = Destination(path, "marked as a figure of ours", is_our_figure, options.force)
            format_of(figure.path)  # refuses a name with no known ending
        if options.marks is not None:
            path = Path(expand_home(options.marks))
            marks = Destination(path, "a table of marks as we wrote it", is_marks, options.force)
        if history and figure and history.target == figure.target:
            raise InputError("--history and --figure name the same file.")
        charts = chart_names("fit,cost" if options.charts is None else options.charts)
        return cls(options.json, options.plot, history, figure, charts, marks)

    def check(self, inputs: Sequence[os.stat_result]) -> None:
        """Before any work, refuse a path that could not be written at the end of it."""
        for destination in (self.history, self.figure, self.marks):
            if destination:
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
