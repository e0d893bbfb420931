"""Trying a teacher's own answer to a goal, so that no lesson calls a failing run right."""

from pathlib import Path

from ..engine.dataset import Dataset
from ..engine.endings import Status
from ..errors import InputError
from ..formatting import brief, counted
from ..progress import unwatched
from ..reading import Selection, Source, open_table, read_dataset
from .plan import Plan
from .session import Session
from .stages import Setup, Stage, Task

_MOST_STEPS_TRIED = 100_000


def check_goal(stage: Stage) -> None:
    data = _points_of(stage.setup)
    if data is None:
        return
    if stage.task is Task.FIT:
        session = Session(data, Plan.of(stage.setup.options))
        session.fit_by_hand(*stage.right)
        cost = session.current.at.cost
        if not cost < stage.goal:
            raise InputError(f"that line costs {brief(cost)}, so it misses the goal.")
    elif stage.goal <= _MOST_STEPS_TRIED:
        session = Session(data, Plan.of(stage.setup.options | {"lr": stage.right}))
        session.forward(int(stage.goal))
        if session.ending.status is not Status.CONVERGED:
            steps = counted(int(stage.goal), "step")
            raise InputError(f"α = {brief(stage.right)} does not arrive within {steps}.")


def _points_of(setup: Setup) -> Dataset | None:
    """None if the file raises a question or an error, which comes up when the stage opens."""
    if not isinstance(setup.points, Path):
        return setup.points
    selection = Selection(**setup.reading)
    try:
        table = open_table(Source(str(setup.points)), selection, unwatched)
        return read_dataset(table, selection, unwatched)
    except InputError:
        return None
