"""Someone else's run, to be shown beside ours."""

from typing import NamedTuple

from .curves import Curve


class Comparison(NamedTuple):
    name: str
    verdict: str  # in a sentence or two
    report: str
    is_right: bool
    curve: Curve | None  # where their line went, if that is known
    # By step: the slope, intercept and cost as they printed them. None where they printed none.
    printed: dict[int, tuple[float | None, ...]]
    first_wrong_step: int | None
