"""The course's last exercise: a hint for whichever part of its skeleton needs work."""

import re
from math import isclose
from typing import NamedTuple

from ..descent import Floats, cost, gradient, predict, update
from ..formatting import brief
from ..judging.finding import RIGHT
from .outcome import Watched
from .record import RecordedLoop

_FIRST_WORDS = "# Write your own gradient descent"  # by which a copy of the skeleton is known
_BLANK = "TODO"
_RATE = re.compile(r"(?m)^learning_rate *= *(\d*\.?\d+(?:e-?\d+)?) *(?:#|$)")
# The first step starts from m = 0 and b = 0, which hides some slips. The second does not.
_ROUNDS = ("first", "second")
# By the name that each part's line sets, in the skeleton's order.
_HINTS = {
    "error": "the error is the point's y minus the line's y, (m * x + b).",
    "cost": "add this point's share: its error squared, over n. Python squares with ** 2.",
    "m_gradient": "this point's share of m's gradient is −2 × error × x, over n.",
    "b_gradient": "b's share is the same as m's, but without the x.",
    "m": "the update. The new m is m minus learning_rate × m_gradient.",
    "b": "update b in the same way as m, with its own gradient.",
}
_ANY_STEP = "Check the error, then both gradients, then both updates."
_NOT_ARRIVING = "It has not reached the bottom. Is learning_rate too large, or too small?"
_FINISHED = "You have written gradient descent. Now try learning_rate = 0.3, or points of your own."


class Slip(NamedTuple):
    """A part that gives the wrong number."""

    name: str
    source: str
    line: int
    step: int
    theirs: float
    ours: float


def is_exercise(watched: Watched) -> bool:
    return any(_FIRST_WORDS in text for text in watched.record.sources.values())


def is_solved(watched: Watched) -> bool:
    return hint_for(watched) == _FINISHED


def has_reached_a_blank(watched: Watched) -> bool:
    """Then its error is no mistake of the learner's: they have yet to write that line."""
    mishaps = watched.record.mishaps
    is_blank = any(one.kind == "NameError" and _BLANK in one.message for one in mishaps)
    return is_blank and is_exercise(watched)


def hint_for(watched: Watched) -> str:
    """Empty for any other program."""
    if not is_exercise(watched):
        return ""
    if slip := slip_in(watched):
        theirs, ours = brief(slip.theirs), brief(slip.ours)
        when = f"The {_ROUNDS[slip.step]} time round"
        whose = "the last point's " if slip.name == "error" else ""
        difference = f"{when}, {whose}{slip.name} should be {ours}, not {theirs}."
        return f"{_hint_about(slip.name)} {difference}"
    if watched.record.mishaps:
        mishap = watched.record.mishaps[0]
        if mishap.kind == "OverflowError":
            return _NOT_ARRIVING
        line = watched.record.text_at(mishap.source, mishap.line)
        name = re.match(r"\s*(\w*)", line)
        return _hint_about(name[1]) if name else ""

    judgement = watched.main.judgement
    if judgement.parts["steps"] != RIGHT:
        return _ANY_STEP
    if not judgement.is_right:
        return ""
    return _FINISHED if judgement.converged else _NOT_ARRIVING


def slip_in(watched: Watched) -> Slip | None:
    """The part to mend first, as long as the program still has the skeleton's names."""
    loops = [loop for loop in watched.record.loops if _has_every_part(loop)]
    if not loops or not is_exercise(watched):
        return None
    loop = loops[0]
    rate = _RATE.search(watched.record.sources[loop.source])
    for step in range(min(len(_ROUNDS), len(loop.clocks) - 1)):
        if slip := _slip_in_step(loop, step, float(rate[1]) if rate else None):
            # One who has gone on to momentum, say, has other updates, and the judge knows those.
            judgement = watched.main.judgement
            is_another_method = judgement.is_right and slip.name not in ("error", "cost")
            return None if is_another_method and judgement.converged else slip
    return None


def _has_every_part(loop: RecordedLoop) -> bool:
    has_names = {*_HINTS, "x", "y"} <= set(loop.series) and all(map(loop.lines_that_set, _HINTS))
    return has_names and {"xs", "ys"} <= set(loop.columns_at(0))


def _slip_in_step(loop: RecordedLoop, step: int, rate: float | None) -> Slip | None:
    before = {name: float(values[step]) for name, values in loop.series.items()}
    after = {name: float(values[step + 1]) for name, values in loop.series.items()}
    points = loop.columns_at(0)
    if len(points["xs"]) != len(points["ys"]):
        return None
    ours = _expected(points["xs"], points["ys"], before, after, rate)

    wrong = [name for name, value in ours.items() if not _agree(after[name], value)]
    has_right_gradients = "m_gradient" not in wrong and "b_gradient" not in wrong
    if has_right_gradients and _agree(after["error"], -ours["error"]):
        # Many courses take the error the other way round, and drop the gradient's minus sign.
        wrong = [name for name in wrong if name != "error"]
    if not wrong:
        return None
    name = wrong[0]
    line = loop.lines_that_set(name)[-1].line
    return Slip(name, loop.source, line, step, after[name], ours[name])


def _expected(
    xs: Floats, ys: Floats, before: dict[str, float], after: dict[str, float], rate: float | None
) -> dict[str, float]:
    """What each part should have come to, by the end of a step from their own m and b."""
    m, b = before["m"], before["b"]
    mse = cost(xs, ys, m, b)
    m_gradient, b_gradient = gradient(xs, ys, m, b)
    share = 0.5 if _agree(after["cost"], mse / 2) else 1  # the course also teaches 1/2n
    expected = {
        "error": after["y"] - predict(after["x"], m, b),  # of the last point
        "cost": share * mse,
        "m_gradient": share * m_gradient,
        "b_gradient": share * b_gradient,
    }
    if rate is not None:
        expected["m"] = update(m, share * m_gradient, rate)
        expected["b"] = update(b, share * b_gradient, rate)
    return expected


def _agree(theirs: float, ours: float) -> bool:
    return isclose(theirs, ours, rel_tol=1e-6, abs_tol=1e-9)


def _hint_about(name: str) -> str:
    if name not in _HINTS:
        return ""
    return f"Part {list(_HINTS).index(name) + 1} of {len(_HINTS)}: {_HINTS[name]}"
