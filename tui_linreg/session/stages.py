"""One stage of a lesson: what it says, what it waits for, and the run that it shows."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

from ..engine.dataset import Dataset
from ..errors import InputError
from ..formatting import printable, quoted
from ..settings import finite, pair, positive, switch, whole
from .display import DISPLAY_SETTINGS

LONGEST_TEXT = 600  # characters
_MOST_LINES = 12
_MOST_CHOICES = 9  # each has a digit for its key
_USUAL_SLACK = 0.01  # of the right number, so that one rounded to three digits is still right

Blame = Callable[[str], AbstractContextManager[None]]  # puts an error on the line of a key


class Task(Enum):
    """What a stage waits for."""

    READ = "nothing"
    PREDICT = "the end of the run"
    CHOOSE = "a choice"
    CALCULATE = "a number"
    FIT = "a line fitted by hand"
    TUNE = "a learning rate that arrives in time"


# The first of these keys that a stage has decides its task.
_TASK_OF_KEY = {
    "choices": Task.CHOOSE,
    "cost_under": Task.FIT,
    "arrives_within": Task.TUNE,
    "right": Task.CALCULATE,
    "question": Task.PREDICT,
}
_ASKING = ("question", "answer")
_NEEDED_KEYS = {
    Task.READ: ("text",),
    Task.PREDICT: _ASKING,
    Task.CHOOSE: (*_ASKING, "choices", "right"),
    Task.CALCULATE: (*_ASKING, "right"),
    Task.FIT: (*_ASKING, "cost_under", "right"),
    Task.TUNE: (*_ASKING, "arrives_within", "right"),
}
_OPTIONAL_KEYS = {
    Task.READ: ("play", "skeleton"),
    Task.PREDICT: ("text",),
    Task.CHOOSE: ("text", "wrong", "hint", "then", "play"),
    Task.CALCULATE: ("text", "wrong", "hint", "then", "play", "within"),
    Task.FIT: ("text", "then"),
    Task.TUNE: ("text", "then"),
}
STAGE_KEYS = sorted({key for task in Task for key in _NEEDED_KEYS[task] + _OPTIONAL_KEYS[task]})


class Setup(NamedTuple):
    """A run: its points, how they are read, and its settings."""

    points: Path | Dataset
    reading: dict[str, Any]
    options: dict[str, Any]


class Stage(NamedTuple):
    setup: Setup
    task: Task
    text: str = ""
    question: str = ""
    answer: str = ""
    choices: tuple[str, ...] = ()
    right: Any = None  # a choice or a number; for a goal, one line or α that meets it
    within: float = 0.0  # how far from a number an answer may be
    wrong: Mapping[Any, str] = {}  # a likely mistake → its explanation
    hint: str = ""  # for any other mistake
    goal: float = 0.0  # the cost to get under, or the steps to arrive within
    then: Mapping[str, Any] = {}  # how the view changes once it is answered
    plays: bool = True
    offers_skeleton: bool = False  # ours, since a lesson holds no code


def stage_of(table: Mapping[str, Any], setup: Setup, at: Blame) -> Stage:
    task = next((task for key, task in _TASK_OF_KEY.items() if key in table), Task.READ)
    _check_keys(table, task, at)

    def checked(key: str, check: Callable[[Any, str], Any], default: Any) -> Any:
        with at(key):
            return check(table[key], key) if key in table else default

    stage = Stage(
        setup,
        task,
        text=checked("text", _text, ""),
        question=checked("question", _text, ""),
        answer=checked("answer", _text, ""),
        hint=checked("hint", _text, ""),
        then=checked("then", _view, {}),
        plays=checked("play", switch, True),
        offers_skeleton=checked("skeleton", switch, False),
    )
    if task is Task.CHOOSE:
        choices = checked("choices", _choices, ())
        is_offered = _among(choices)
        stage = stage._replace(choices=choices, right=checked("right", is_offered, None))
        return stage._replace(wrong=checked("wrong", _mistakes(is_offered), {}))
    if task is Task.CALCULATE:
        right = checked("right", finite, None)
        within = checked("within", positive, _USUAL_SLACK * abs(right))
        wrong = checked("wrong", _mistakes(finite), {})
        return stage._replace(right=right, within=within, wrong=wrong)
    if task is Task.FIT:
        line = checked("right", pair(finite, "a slope and an intercept, such as [2, 3]"), None)
        return stage._replace(right=line, goal=checked("cost_under", positive, None))
    if task is Task.TUNE:
        rate = checked("right", positive, None)
        return stage._replace(right=rate, goal=checked("arrives_within", whole(1), None))
    return stage


def _check_keys(table: Mapping[str, Any], task: Task, at: Blame) -> None:
    for key in STAGE_KEYS:
        with at(key):
            if key in _NEEDED_KEYS[task] and key not in table:
                raise InputError(f"this stage waits for {task.value}, and has no {key}.")
            if key in table and key not in _NEEDED_KEYS[task] + _OPTIONAL_KEYS[task]:
                raise InputError(f"this stage waits for {task.value}, so {key} has no use in it.")


def _text(value: Any, name: str) -> str:
    """With its line breaks, and nothing else that a terminal would obey."""
    if not isinstance(value, str):
        raise InputError(f"{name} must be text in quotes.")
    lines = value.strip().splitlines()
    if len(value) > LONGEST_TEXT or len(lines) > _MOST_LINES:
        raise InputError(f"{name} is over {LONGEST_TEXT} characters or {_MOST_LINES} lines.")
    return "\n".join(printable(line, LONGEST_TEXT) for line in lines)


def _choices(value: Any, name: str) -> tuple[str, ...]:
    if not isinstance(value, list) or not 2 <= len(value) <= _MOST_CHOICES:
        raise InputError(f"{name} must be a list of 2 to {_MOST_CHOICES} in square brackets.")
    choices = tuple(printable(str(choice)) for choice in value)
    if len(set(choices)) < len(choices):
        raise InputError(f"two of the {name} are the same.")
    return choices


def _among(choices: tuple[str, ...]) -> Callable[[Any, str], str]:
    def check(value: Any, name: str) -> str:
        choice = printable(str(value))
        if choice not in choices:
            raise InputError(f"{name} has {quoted(choice)}, which is not one of the choices.")
        return choice

    return check


def _mistakes(read: Callable[[Any, str], Any]) -> Callable[[Any, str], dict[Any, str]]:
    def check(value: Any, name: str) -> dict[Any, str]:
        is_table = isinstance(value, dict)
        if not is_table or not all(isinstance(why, str) for why in value.values()):
            raise InputError(f'write each mistake in quotes, as {name}."1.5" = "Why it is wrong."')
        return {read(said, name): _text(why, name) for said, why in value.items()}

    return check


def _view(value: Any, name: str) -> dict[str, Any]:
    allowed = [setting for setting in DISPLAY_SETTINGS if setting != "predict"]
    if not isinstance(value, dict) or not set(value) <= set(allowed):
        raise InputError(f"{name} must be a table that sets only {', '.join(allowed)}.")
    return {key: DISPLAY_SETTINGS[key].parse(given) for key, given in value.items()}
