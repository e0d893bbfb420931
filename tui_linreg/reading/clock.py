"""Times with no date → numbers. 10:30 is 10.5, which holds for hours and for minutes alike."""

import numpy as np

from ..descent import Floats
from ..errors import InputError
from ..formatting import quoted
from .cells import Group, Reading


def read_times(name: str, groups: list[Group]) -> Reading:
    # By whether the first field is surely hours.
    examples = {bool(group.form.marks or group.form.unit): group.example for group in groups}
    if len(examples) > 1:
        raise InputError(
            f"Column {quoted(name)} is ambiguous: beside {quoted(examples[True])}, "
            f"{quoted(examples[False])} may start with hours or with minutes. "
            "Write every time in the same form."
        )
    notes = [f"In {name}, a time counts in its first unit: 10:30 is 10.5."]
    rows = np.concatenate([group.rows for group in groups])
    hours = np.concatenate([group.fields[-1] for group in groups])[rows.argsort()] / 3600
    rows, hours = np.sort(rows)[np.isfinite(hours)], hours[np.isfinite(hours)]
    gaps = np.diff(hours)
    # A log only moves forward, and by little, even where its clock starts again.
    is_a_log = (hours < 24).all() and (gaps % 24 < 6).all()
    midnights = rows[1:][gaps < 0] if is_a_log else rows[:0]
    if len(midnights):
        notes.append(f"{name} passes midnight, so it counts on from 24.")

    def convert(group: Group) -> Floats:
        value = group.fields[-1] / 3600
        if group.rows[0] < 0:  # asked for, not in the file
            return np.asarray(value + 24 * (value < hours[0]) * bool(len(midnights)))
        return value + 24 * np.searchsorted(midnights, group.rows, side="right")

    unit = "decimal hours" if True in examples else "decimal"  # 10.05 is not 10:05
    return Reading(convert, f"{name} ({unit})", notes)
