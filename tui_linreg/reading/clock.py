"""Times with no date → numbers. 10:30 is 10.5, which holds for hours and for minutes alike."""

import numpy as np

from ..descent import Floats
from ..engine.dataset import Indices
from ..errors import InputError
from ..formatting import quoted
from .cells import NOT_IN_THE_FILE, Group, Reading
from .rollover import DAY, HALF_DAY, HOUR, LONGEST_GAP, Clock, find_rollover
from .selection import Selection


def read_times(name: str, groups: list[Group], told: Selection) -> Reading:
    # By whether the first field is surely hours.
    examples = {bool(group.form.marks or group.form.unit): group.example for group in groups}
    if len(examples) > 1:
        raise InputError(
            f"Column {quoted(name)} is ambiguous: beside {quoted(examples[True])}, "
            f"{quoted(examples[False])} may start with hours or with minutes. "
            "Write every time in the same form."
        )
    if _has_ratios(groups):
        groups = [group for group in groups if not group.form.may_be_a_ratio]
    keeps_unpadded = any(group.form.may_be_a_ratio for group in groups)
    rows, hours = _in_file_order(groups)
    rollover = find_rollover(name, hours, _possible_clocks(groups), told)

    def convert(group: Group) -> Floats | float:
        if group.form.may_be_a_ratio and not keeps_unpadded:
            return np.nan
        value = group.fields[-1] / 3600
        if rollover is None:
            return value
        length = rollover.clock.length
        if group.rows[0] == NOT_IN_THE_FILE:
            return value + length if value[0] < rollover.earliest(hours) else value
        stretches = rows[rollover.starts[1:]].searchsorted(group.rows, side="right")
        return value + (length * rollover.turns)[stretches]

    notes = [f"In {name}, a time counts in its first unit: 10:30 is 10.5."]
    if rollover:
        clock = rollover.clock
        notes.append(f"{name} passes {clock.turning_point}, so it counts on from {clock.length}.")
    unit = "decimal hours" if True in examples else "decimal"  # 10.05 is not 10:05
    return Reading(convert, f"{name} ({unit})", notes)


def _possible_clocks(groups: list[Group]) -> list[Clock]:
    if any(group.form.unit for group in groups):  # am or pm
        return [DAY]
    if any(group.form.marks for group in groups):  # hours, minutes and seconds
        return [DAY, HALF_DAY]
    return [DAY, HALF_DAY, HOUR]


def _has_ratios(groups: list[Group]) -> bool:
    """9:5 is a time only where it takes its place in a log of times such as 9:10."""
    doubtful = sum(len(group.rows) for group in groups if group.form.may_be_a_ratio)
    if not doubtful:
        return False
    hours = _in_file_order(groups)[1]
    changes_hour = len(np.unique(hours // 1)) > 1  # the dilutions 1:2, 1:4, 1:8 never do
    return doubtful > len(hours) / 2 or not (changes_hour and _is_a_strict_log(hours))


def _in_file_order(groups: list[Group]) -> tuple[Indices, Floats]:
    """The rows that hold a real time, and their hours."""
    if not groups:
        return np.empty(0, np.int64), np.empty(0)
    rows = np.concatenate([group.rows for group in groups])
    hours = np.concatenate([group.fields[-1] for group in groups]) / 3600
    order = rows.argsort()
    order = order[np.isfinite(hours[order])]
    return rows[order], hours[order]


def _is_a_strict_log(hours: Floats) -> bool:
    """Whether it only moves one way, and by little, even where its clock starts again."""
    changes = np.diff(hours)
    runs_forward = (changes % 24 < LONGEST_GAP).all()
    runs_backward = (-changes % 24 < LONGEST_GAP).all()
    return bool((hours < 24).all() and (runs_forward or runs_backward))
