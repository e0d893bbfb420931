"""Every step of a run, and a data set's points, as CSV."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine.dataset import Dataset
from ..engine.run import Run
from ..progress import Progress

_BATCH = 2000
_HEADER = re.compile(
    rb"step,lr,m,b,(grad_m,grad_b|m_std,b_std,grad_m_std,grad_b_std),mse(,cost)?"
    rb"(,optimizer,batch_size,schedule,epoch)?(,edited_points)?\r?\n"
)


def is_history(start: bytes) -> bool:
    return _HEADER.match(start) is not None


def history_columns(
    run: Run, first: int, end: int, beside: list[Run] | None = None
) -> dict[str, NDArray[Any]]:
    """m and b are in the data's units. A gradient is named for the parameter that it moves."""
    steps, recipe, runs = np.arange(first, end), run.phases[0].recipe, beside or [run]
    at = run.positions(steps)
    edges = [first, *(turn for turn in run.phase_starts if first < turn < end), end]
    phases, sizes = [run.phase_at(edge) for edge in edges[:-1]], np.diff(edges)
    spans = list(zip(phases, pairwise(edges), strict=True))
    rates = [
        np.fromiter(phase.rates(low, high - low), float, high - low) for phase, (low, high) in spans
    ]
    columns = {"step": steps, "lr": np.concatenate(rates), "m": at.slope, "b": at.intercept}
    suffix = "_std" if recipe.standardize else ""
    if suffix:
        columns |= {"m_std": at.m, "b_std": at.b}
    columns |= {f"grad_m{suffix}": at.m_gradient, f"grad_b{suffix}": at.b_gradient, "mse": at.mse}
    if recipe.cost != "mse":
        columns["cost"] = at.cost
    if not all(one.is_plain for one in runs):
        batch_sizes = [
            phase.batches.size if phase.batches else phase.data.count for phase in phases
        ]
        epochs = [phase.epochs(np.arange(low, high)) for phase, (low, high) in spans]
        columns["optimizer"] = np.repeat([phase.recipe.optimizer for phase in phases], sizes)
        columns["batch_size"] = np.repeat(batch_sizes, sizes)
        columns["schedule"] = np.repeat([str(phase.recipe.schedule) for phase in phases], sizes)
        columns["epoch"] = np.concatenate(epochs).astype(np.int64) + 1
    if any(phase.data.edits for one in runs for phase in one.phases):
        columns["edited_points"] = np.repeat([len(phase.data.edits) for phase in phases], sizes)
    return columns


def history_csv(runs: list[Run], progress: Progress) -> Iterator[bytes]:
    """Every step at full precision, in pieces."""
    total, done = sum(run.last_step + 1 for run in runs), 0
    yield ",".join(history_columns(runs[0], 0, 1, runs)).encode() + b"\n"
    for run in runs:
        for first in range(0, run.last_step + 1, _BATCH):
            end = min(first + _BATCH, run.last_step + 1)
            done += end - first
            progress(done / total)
            yield _rows(list(history_columns(run, first, end, runs).values()))


def points_csv(data: Dataset) -> Iterator[bytes]:
    header = io.StringIO()
    if data.edits:
        header.write(f"# {data.edit_notice}\n")
    # A spreadsheet would run a name that starts as a formula does.
    names = (data.origin.x_name, data.origin.y_name)
    csv.writer(header, lineterminator="\n").writerow(re.sub(r"^(?=[-=+@#])", "'", n) for n in names)
    yield header.getvalue().encode()
    for first in range(0, data.count, _BATCH):
        yield _rows([values[first : first + _BATCH] for values in (data.x, data.y)])


def _rows(columns: list[NDArray[Any]]) -> bytes:
    return b"\n".join(map(b",".join, zip(*map(_cells, columns), strict=True))) + b"\n"


def _cells(column: NDArray[Any]) -> list[bytes]:
    import orjson  # it writes floats, as short as they read back exactly, far faster than repr

    if column.dtype.kind == "U":
        return [(f'"{text}"' if "," in text else text).encode() for text in column.tolist()]
    # Its NumPy mode can crash the process if a signal interrupts its first use.
    return orjson.dumps(column.tolist())[1:-1].split(b",")
