"""Every step of a run, and a data set's points, as CSV."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine.dataset import Dataset, Indices
from ..engine.phase import Phase
from ..engine.run import Run
from ..progress import Progress

Columns = dict[str, NDArray[Any]]
_ROWS_AT_ONCE = 2000
_HEADER = re.compile(
    rb"step,lr,m,b,(grad_m,grad_b|m_std,b_std,grad_m_std,grad_b_std),mse(,cost)?"
    rb"(,optimizer,batch_size,schedule,epoch)?(,edited_points)?\r?\n"
)


def is_history(start: bytes) -> bool:
    return _HEADER.match(start) is not None


def history_columns(run: Run, first: int, end: int, beside: list[Run] | None = None) -> Columns:
    """Steps `first` to `end` − 1. The runs of a race, given as `beside`, share their columns."""
    runs = beside or [run]
    shows_method = any(not one.is_plain and not one.phase.is_recorded for one in runs)
    shows_edits = any(phase.data.edits for one in runs for phase in one.phases)
    changes = [start for start in run.phase_starts if first < start < end]
    parts = []  # one for each phase
    for low, high in pairwise([first, *changes, end]):
        phase = run.phase_at(low)
        steps = np.arange(low, high)
        columns = _path_columns(run, phase, steps)
        if shows_method:
            columns |= _method_columns(phase, steps)
        if shows_edits:
            columns["edited_points"] = np.full(len(steps), len(phase.data.edits))
        parts.append(columns)
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _path_columns(run: Run, phase: Phase, steps: Indices) -> Columns:
    """m and b are in the data's units. A gradient is named for the parameter that it moves."""
    at = run.positions(steps)
    rates = np.fromiter(phase.rates(int(steps[0]), len(steps)), float, len(steps))
    columns: Columns = {"step": steps, "lr": rates, "m": at.slope, "b": at.intercept}
    if phase.recipe.standardize:
        columns |= {"m_std": at.m, "b_std": at.b}
        columns |= {"grad_m_std": at.m_gradient, "grad_b_std": at.b_gradient}
    else:
        columns |= {"grad_m": at.m_gradient, "grad_b": at.b_gradient}
    columns["mse"] = at.mse
    if phase.recipe.cost != "mse":
        columns["cost"] = at.cost
    return columns


def _method_columns(phase: Phase, steps: Indices) -> Columns:
    batch_size = phase.batches.size if phase.batches else phase.data.count
    return {
        "optimizer": np.full(len(steps), phase.recipe.optimizer),
        "batch_size": np.full(len(steps), batch_size),
        "schedule": np.full(len(steps), str(phase.recipe.schedule)),
        "epoch": phase.epochs(steps).astype(np.int64) + 1,
    }


def history_csv(runs: list[Run], progress: Progress) -> Iterator[bytes]:
    """Every step at full precision, in pieces."""
    total = sum(run.last_step + 1 for run in runs)
    done = 0
    yield ",".join(history_columns(runs[0], 0, 1, runs)).encode() + b"\n"
    for run in runs:
        for first in range(0, run.last_step + 1, _ROWS_AT_ONCE):
            end = min(first + _ROWS_AT_ONCE, run.last_step + 1)
            done += end - first
            progress(done / total)
            yield _rows(list(history_columns(run, first, end, runs).values()))


def points_csv(data: Dataset) -> Iterator[bytes]:
    header = io.StringIO()
    if data.edits:
        header.write(f"# {data.edit_notice}\n")
    names = [as_plain_text(data.origin.x_name), as_plain_text(data.origin.y_name)]
    csv.writer(header, lineterminator="\n").writerow(names)
    yield header.getvalue().encode()
    for first in range(0, data.count, _ROWS_AT_ONCE):
        piece = slice(first, first + _ROWS_AT_ONCE)
        yield _rows([data.x[piece], data.y[piece]])


def as_plain_text(name: str) -> str:
    """A spreadsheet would run a name that starts as a formula does, and # starts a comment."""
    return f"'{name}" if name.startswith(("-", "=", "+", "@", "#")) else name


def _rows(columns: list[NDArray[Any]]) -> bytes:
    cells_by_column = [_cells(column) for column in columns]
    cells_by_row = zip(*cells_by_column, strict=True)
    lines = map(b",".join, cells_by_row)
    return b"\n".join(lines) + b"\n"


def _quoted_if_need_be(text: str) -> str:
    return f'"{text}"' if "," in text else text


def _cells(column: NDArray[Any]) -> list[bytes]:
    import orjson  # it writes floats, as short as they read back exactly, far faster than repr

    if column.dtype.kind == "U":
        return [_quoted_if_need_be(text).encode() for text in column.tolist()]
    # Its NumPy mode can crash the process if a signal interrupts its first use.
    text = orjson.dumps(column.tolist()).strip(b"[]")
    if np.isnan(column).any():  # an α that is not known is an empty cell
        text = text.replace(b"null", b"")
    return text.split(b",")
