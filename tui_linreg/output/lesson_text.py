"""A lesson as plain text: all its words, or what a learner answered."""

from textwrap import indent

from ..engine.recipe import RUN_SETTINGS
from ..formatting import brief, equation
from ..session.lessons import Lesson
from ..session.logbook import Attempt, Reply
from ..session.plan import Plan
from ..session.stages import Stage, Task
from .command import as_flags


def lesson_text(lesson: Lesson, is_altered: bool) -> str:
    """To go under the report on the lesson's own run."""
    heading = f"Lesson: {lesson.title}"
    if is_altered:
        return f"{heading}\nYour options make this another run, so its words are left out."
    if not lesson.is_staged:
        [stage] = lesson.stages
        return f"{heading}\n{stage.question}\n{stage.answer}"
    parts = [heading]
    for number, stage in enumerate(lesson.stages, 1):
        lines = [stage.text, stage.question, " / ".join(stage.choices)]
        if stage.right is not None:
            lines.append(f"Answer: {right_answer(stage)}.")
        lines.append(stage.answer)
        words = "\n".join(line for line in lines if line)
        parts.append(f"Stage {number}{_how_its_run_differs(stage, lesson)}\n{indent(words, '  ')}")
    return "\n\n".join(parts)


def right_answer(stage: Stage) -> str:
    if stage.task is Task.FIT:
        return equation(*map(brief, stage.right))
    if stage.task is Task.TUNE:
        return f"α = {brief(stage.right)}"
    if stage.task is Task.CALCULATE:
        return brief(stage.right).replace("-", "−")
    return str(stage.right)


def transcript(attempts: list[Attempt]) -> str:
    """Empty if no question was answered."""
    parts = []
    for attempt in attempts:
        stages = attempt.lesson.stages
        asked = [number for number, stage in enumerate(stages) if stage.right is not None]
        replies = {number: attempt.replies[number] for number in asked if number in attempt.replies}
        if not replies:
            continue
        right = sum(reply.is_right for reply in replies.values())
        lines = [f"{attempt.lesson.title}: {right} of {len(asked)} right"]
        for number, reply in replies.items():
            lines.append(indent(stages[number].question, "  "))
            lines.append(f"    {_marked(reply)}")
        parts.append("\n".join(lines))
    return "\n\n".join(["Your answers", *parts]) if parts else ""


def _marked(reply: Reply) -> str:
    if not reply.said:
        return "Not answered"
    return f"{'Right' if reply.is_right else 'Wrong'}: {reply.said}"


def _how_its_run_differs(stage: Stage, lesson: Lesson) -> str:
    own, usual = stage.setup.options, lesson.setup.options
    given = Plan.of(own).given
    changed = [name for name in RUN_SETTINGS if name in given and own.get(name) != usual.get(name)]
    differences = []
    if stage.setup.points is not lesson.setup.points:
        differences.append("on other points")
    if changed:
        differences.append(f"with {as_flags({name: given[name] for name in changed})}")
    return ", ".join(["", *differences])
