"""The course's last exercise: a hint for whichever part of its skeleton needs work."""

import re

from ..judging.finding import RIGHT, WRONG
from .outcome import Watched

_FIRST_WORDS = "# Write your own gradient descent"  # by which a copy of the skeleton is known
_BLANK = "TODO"
# By the name that each part's line sets, in the skeleton's order.
_HINTS = {
    "error": "the error is the point's y minus the line's y, (m * x + b).",
    "cost": "add this point's share: its error squared, over n. Python squares with ** 2.",
    "m_gradient": "this point's share of m's gradient is −2 × error × x, over n.",
    "b_gradient": "b's share is the same as m's, but without the x.",
    "m": "the update. The new m is m minus learning_rate × m_gradient.",
    "b": "update b in the same way, with its own gradient.",
}
_PART_AT_FAULT = {"intercept-sign": "error", "x-missing": "m_gradient"}
_ANY_STEP = (
    "Check the error, then both gradients, then both updates. "
    "The first step should give m = 1.8 and b = 1."
)
_NOT_ARRIVING = (
    "It has not reached the bottom. Does each update multiply by learning_rate, "
    "and is that neither too large nor too small?"
)
_FINISHED = "You have written gradient descent. Now try learning_rate = 0.3, or points of your own."


def is_exercise(watched: Watched) -> bool:
    return any(_FIRST_WORDS in text for text in watched.record.sources.values())


def is_solved(watched: Watched) -> bool:
    judgement = watched.main.judgement
    return is_exercise(watched) and judgement.is_right and bool(judgement.converged)


def has_reached_a_blank(watched: Watched) -> bool:
    """Then its error is no mistake of the learner's: they have yet to write that line."""
    mishaps = watched.record.mishaps
    is_blank = any(one.kind == "NameError" and _BLANK in one.message for one in mishaps)
    return is_blank and is_exercise(watched)


def hint_for(watched: Watched) -> str:
    """Empty for any other program."""
    if not is_exercise(watched):
        return ""
    if watched.record.mishaps:
        mishap = watched.record.mishaps[0]
        line = watched.record.text_at(mishap.source, mishap.line)
        name = re.match(r"\s*(\w*)", line)
        return _hint_about(name[1]) if name else ""

    judgement = watched.main.judgement
    for fault in judgement.faults:
        if fault in _PART_AT_FAULT:
            return _hint_about(_PART_AT_FAULT[fault])
    if judgement.parts["steps"] != RIGHT:
        return _ANY_STEP
    if judgement.parts["cost"] == WRONG:
        return _hint_about("cost")
    if not judgement.is_right:
        return ""
    return _FINISHED if judgement.converged else _NOT_ARRIVING


def _hint_about(name: str) -> str:
    if name not in _HINTS:
        return ""
    return f"Part {list(_HINTS).index(name) + 1} of {len(_HINTS)}: {_HINTS[name]}"
