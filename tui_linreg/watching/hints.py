"""What the user has told us about a program. None of it is needed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..engine.dataset import Dataset
from ..errors import InputError
from ..formatting import quoted
from ..session.plan import Plan

Names = str | Sequence[str] | None  # "w,b", or ("w", "b")


class Hints(NamedTuple):
    plan: Plan = Plan()
    parameters: tuple[str, ...] = ()
    points: tuple[str, ...] = ()
    data: Dataset | None = None

    @classmethod
    def of(
        cls, plan: Plan, parameters: Names, points: Names, data: Dataset | None = None
    ) -> "Hints":
        if plan.varied:
            raise InputError("A program is checked against one run, so give no list of values.")
        return cls(
            plan,
            _two_names(parameters, "the slope and the intercept, such as w,b"),
            _two_names(points, "x and y, such as X_train,y_train"),
            data,
        )


def _two_names(text: Names, what: str) -> tuple[str, ...]:
    if text is None:
        return ()
    if not isinstance(text, str):
        text = ",".join(map(str, text))
    # The comma of data[:,0] is part of a name.
    names = re.split(r",(?![^\[]*\])", re.sub(r",\s+", ",", text.strip()).replace('"', "'"))
    if len(names) != 2 or not all(names):
        raise InputError(f"Name two variables, {what}; not {quoted(text)}.")
    return tuple(names)
