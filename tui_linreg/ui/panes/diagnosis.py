"""The diagnosis in full, the short form for small screens, and a lesson's text."""

from ...charts.picture import Ink, Line, Picture, Span
from ...charts.view import RACER_INKS
from ...diagnosis import Diagnosis, diagnose, figures, outcome
from ...formatting import brief
from ...report import describe_data, describe_scaling
from ...session import Session
from ...settings import MAX_STEPS
from ...stopping import Ending
from ..player import Player
from .base import Banner, Pane
from .text import flow, paragraph

_INKS = {
    "descending": Ink.POINT,
    "at the minimum": Ink.GOOD,
    "within tolerance": Ink.GOOD,
    "diverging": Ink.BAD,
    "stalled": Ink.BAD,
}
_VERDICT_LINES = 3  # kept even when the text is shorter, so that the figures hold still


class DiagnosisPane(Pane):
    def __init__(self) -> None:
        super().__init__("diagnosis")

    def draw(self, player: Player, width: int, height: int) -> Picture:
        lines = self._text(player, width - 2, height)
        return Picture("Diagnosis", [((" ", Ink.TEXT), *line) for line in lines])

    def _text(self, player: Player, width: int, height: int) -> list[Line]:
        session, diagnosis = player.session, player.session.diagnosis()
        if player.awaits_answer and session.step == 0:
            text = "Make your prediction first, then press space. The diagnosis would give it away."
            return paragraph((text, Ink.MUTED), width=width)
        numbers = figures(session.run, session.step, diagnosis)
        if session.racers:
            lines, numbers = _standings(session, verbose=True), numbers[:3]
        else:
            lines = paragraph(*_verdict(session, diagnosis), width=width)
        lines += [()] * max(0, _VERDICT_LINES - len(lines))
        lines += [()] * (len(lines) + len(numbers) // 2 + 1 < height)
        lines += _in_columns(numbers, width)
        notes = describe_data(session.data)
        if session.settings.standardize:
            notes.append(describe_scaling(session.run, session.why_standardized))
        extra = [line for note in notes for line in paragraph((note, Ink.MUTED), width=width)]
        return [*lines, (), *extra] if len(lines) + len(extra) < height else lines


class VerdictPane(Banner):
    def __init__(self) -> None:
        super().__init__("verdict")

    def draw(self, player: Player, width: int, height: int) -> Picture:
        session = player.session
        if session.racers:
            lines = flow(_standings(session, verbose=False), width, "   ")
        else:
            lines = paragraph(*_verdict(session, session.diagnosis()), width=width)
        return Picture("", [*lines, *[()] * (2 - len(lines))])  # so that the panes seldom move


class LessonPane(Banner):
    def __init__(self) -> None:
        super().__init__("lesson")

    def draw(self, player: Player, width: int, height: int) -> Picture:
        lesson = player.lesson
        if lesson is None:
            return Picture("", [])
        spans: list[Span] = [(f"{lesson.title}.", Ink.OTHER)]
        if not player.awaits_answer:
            spans += [(lesson.answer, Ink.TEXT)]
        else:
            spans += [(lesson.question, Ink.STRONG), ("Predict, then press space.", Ink.MUTED)]
        return Picture("", paragraph(*spans, width=width))


def _verdict(session: Session, diagnosis: Diagnosis) -> list[Span]:
    best = brief(session.run.problem.curvature.best_rate)
    can_go_on = session.ending is Ending.LIMIT and session.step < MAX_STEPS
    advice = {
        "best rate": f"Press f for the fastest α, {best}.",
        "standardize": "Press z to standardize x.",
        "tighten": "Press [ to tighten it.",
        "more steps": "Space goes on past the limit." if can_go_on else "",
        None: "",
    }[diagnosis.fix]
    ink = _INKS.get(diagnosis.verdict, Ink.WARN)
    return [(diagnosis.headline, ink), (diagnosis.explanation, Ink.TEXT), (advice, Ink.LINE)]


def _standings(session: Session, verbose: bool) -> list[Line]:
    lines: list[Line] = []
    for number, racer in enumerate(session.racers):
        step = min(session.step, racer.last_step)
        ended = racer.ending and step == racer.last_step
        state = outcome(racer) if ended else diagnose(racer, step, racer.settings).verdict
        name = f"{number + 1} α {brief(racer.rates[0])}"
        if verbose:
            cost = f"{racer.settings.cost_name} {brief(racer.state(step).cost)}"
            shown = "  ← in the other panes" if racer is session.run else ""
            name, state = f"{name:<13}", f"{state:<24} {cost}{shown}"
        lines.append(((name + " ", RACER_INKS[number]), (state, Ink.TEXT)))
    return lines


def _in_columns(numbers: list[tuple[str, str]], width: int) -> list[Line]:
    """The short figures two to a line, and the exact line and the distance on their own."""
    size = max(len(name) for name, _ in numbers) + 2
    items = [
        ((name.ljust(size), Ink.MUTED), (value.ljust(14), Ink.TEXT)) for name, value in numbers
    ]
    return [*flow(items[:6], min(width, 2 * (size + 20)), "  "), *items[6:]]
