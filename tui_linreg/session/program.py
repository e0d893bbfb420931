"""A learner's program as the screen shows it: its verdict, its code and what it printed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

NO_DESCENT = "No descent was found, so there is nothing to draw or to export."


class Syntax(Enum):
    PLAIN = auto()
    KEYWORD = auto()
    FUNCTION = auto()
    NUMBER = auto()
    STRING = auto()
    COMMENT = auto()


Place = tuple[str, int]  # a file or a cell, and the number of a line in it
Token = tuple[str, Syntax]


class Excerpt(NamedTuple):
    """Some lines in a row, from one file or cell."""

    source: str
    first: int
    lines: list[list[Token]]


def _no_values(step: int) -> Mapping[Place, list[str]]:
    return {}


@dataclass(eq=False)
class ShownProgram:
    """Its text is the learner's, but holds nothing that a terminal would obey."""

    name: str
    verdict: str = ""  # right, wrong or unknown; empty if it has not been judged
    message: str = ""
    details: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    hint: str = ""  # from a lesson
    solves_exercise: bool = False  # the one that ends the course
    report: str = ""
    output: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # that its code came from
    is_running: bool = False  # if so, all of this is about the run before

    code: list[Excerpt] = field(default_factory=list)  # all of it
    loop: list[Excerpt] = field(default_factory=list)  # with the functions that it calls
    faulty_lines: list[Place] = field(default_factory=list)  # the one that matters most is first
    # Beside each line, what it set on the way to this step, such as "m = 1.5".
    values_at: Callable[[int], Mapping[Place, list[str]]] = _no_values

    descents: int = 0
    descent: int = 0  # the one that is shown, from 0
    overall: str = ""  # the verdict on all of them together
    has_a_run: bool = False  # if not, the session's points and steps only stand in for some
    first_wrong_step: int | None = None

    @property
    def parting_report(self) -> str:
        """What is printed on quitting."""
        if not self.is_running:
            return self.report
        stopped = f"{self.name} was stopped before it had been judged."
        return f"{stopped} The run before:\n{self.report}" if self.report else stopped
