"""Someone else's run, to be shown beside ours."""

from typing import NamedTuple

from .curves import Curve

# By step: the slope, intercept and cost as they printed them. None where they printed none.
Printed = dict[int, tuple[float | None, ...]]


class Comparison(NamedTuple):
    name: str
    verdict: str  # in a sentence or two
    report: str
    is_right: bool
    curve: Curve | None  # where their line went, if that is known
    printed: Printed
    first_wrong_step: int | None
