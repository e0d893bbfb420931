"""The diagnosis in full, the short form for small screens, and a lesson's text."""

from ...analysis.diagnosis import Behaviour, Diagnosis, Fix, figures, outcome
from ...analysis.trial import recommended_plain_rate
from ...charts.scene import RACER_INKS, Ink
from ...charts.terminal.picture import Line, Picture, Span, flow, paragraph
from ...engine.stopping import Ending
from ...formatting import brief
from ...output.report import describe_choices, describe_data, describe_predictions
from ...session.session import Session
from ...settings import MAX_STEPS
from ..keys import label_of
from ..player import Player
from .base import Banner, Pane

_INKS = {
    Behaviour.DESCENDING: Ink.POINT,
    Behaviour.AT_MINIMUM: Ink.GOOD,
    Behaviour.WITHIN_TOLERANCE: Ink.GOOD,
    Behaviour.DIVERGING: Ink.BAD,
    Behaviour.STALLED: Ink.BAD,
}
_VERDICT_LINES = 3  # kept even when the text is shorter, so that the figures hold still


class DiagnosisPane(Pane):
    def __init__(self) -> None:
        super().__init__("diagnosis")

    def draw(self, player: Player, width: int, height: int) -> Picture:
        lines = self._text(player.session, width - 2, height)
        return Picture("Diagnosis", [((" ", Ink.TEXT), *line) for line in lines])

    def _text(self, session: Session, width: int, height: int) -> list[Line]:
        if session.hides_answer and not (session.step and session.display.pane):
            text = "The diagnosis would give the answer away, so it waits for the run to end."
            return paragraph((text, Ink.MUTED), width=width)
        diagnosis = session.diagnosis()
        numbers = figures(session.phase, session.current.at, diagnosis, session.display.names)
        if session.is_race:
            lines, numbers = (
                _standings(session, verbose=True),
                numbers[:3] * (session.varied == "lr"),
            )
        else:
            lines = paragraph(*_verdict(session, diagnosis), width=width)
        lines += [()] * max(0, _VERDICT_LINES - len(lines))
        lines += [()] * (len(lines) + len(numbers) // 2 + 1 < height)
        lines += _in_columns(numbers, width)
        notes = describe_predictions(session, session.run, session.step)
        notes += describe_data(session.data) + describe_choices(session)
        extra = [line for note in notes for line in paragraph((note, Ink.MUTED), width=width)]
        return [*lines, (), *extra] if len(lines) + len(extra) < height else lines


class VerdictPane(Banner):
    def __init__(self) -> None:
        super().__init__("verdict")

    def draw(self, player: Player, width: int, height: int) -> Picture:
        session = player.session
        if session.is_race:
            lines = flow(_standings(session, verbose=False), width, "   ")
        else:
            lines = paragraph(*_verdict(session, session.diagnosis()), width=width)
        return Picture("", [*lines, *[()] * (2 - len(lines))])  # so that the panes seldom move


class LessonPane(Banner):
    """Also carries the verdict on a checked log."""

    def __init__(self) -> None:
        super().__init__("lesson")

    def draw(self, player: Player, width: int, height: int) -> Picture:
        lesson, session = player.lesson, player.session
        spans: list[Span] = []
        if checked := session.comparison:
            ink = Ink.GOOD if checked.is_right else Ink.BAD
            spans = [(checked.name, ink), (checked.verdict, Ink.TEXT)]
        elif lesson:
            spans = [(lesson.title + "." * (lesson.title[-1:] not in "?!.:…"), Ink.OTHER)]
            if not session.hides_answer:
                spans.append((lesson.answer, Ink.TEXT))
            else:
                spans.append((lesson.question, Ink.STRONG))
                if not (player.playing or session.run.last_step):
                    spans.append((f"Predict, then press {label_of('toggle_play')}.", Ink.MUTED))
        return Picture("", paragraph(*spans, width=width))


def _verdict(session: Session, diagnosis: Diagnosis) -> list[Span]:
    ink = _INKS.get(diagnosis.verdict, Ink.WARN)
    spans: list[Span] = [(diagnosis.headline, ink), (diagnosis.explanation, Ink.TEXT)]
    if session.guess:
        symbol, step = session.recipe.cost_function.symbol, session.current
        theirs = session.phase.problem.surface.cost(
            *session.phase.problem.scaling.from_line(*session.guess)
        )
        text = f"Your line has {symbol} {brief(theirs)}"
        if not session.step:
            go = f"Press {label_of('toggle_play')} to let descent go on from it."
            return [(f"{text}.", Ink.OTHER), (go, Ink.TEXT)]
        spans.append((f"{text}; descent's has {brief(step.at.cost)}.", Ink.OTHER))
    return [*spans, (_advice(session, diagnosis.fix), Ink.LINE)]


def _advice(session: Session, fix: Fix | None) -> str:
    if fix is Fix.RATE:
        value = (
            f", {brief(recommended_plain_rate(session.phase))}" if session.phase.is_plain else ""
        )
        return f"Press {label_of('use_best_rate')} for a better α{value}."
    if fix is Fix.STANDARDIZE:
        return f"Press {label_of('cycle', 'standardize')} to standardize x."
    if fix is Fix.TIGHTEN:
        return f"Press {label_of('change_tolerance', False)} to tighten it."
    if fix is Fix.SCHEDULE:
        larger = " or a larger batch" * bool(session.phase.batches)
        return f"A schedule{larger} in the settings ({label_of('show_settings')}) calms it."
    can_go_on = fix and session.ending is Ending.LIMIT and session.step < MAX_STEPS
    return f"Press {label_of('toggle_play')} to go on past the limit." if can_go_on else ""


def _standings(session: Session, verbose: bool) -> list[Line]:
    lines: list[Line] = []
    for number, racer in enumerate(session.runs):
        step = session.step_of(racer)
        name, phase = f"{number + 1} {session.label_of(racer)}", racer.phase_at(step)
        if racer.ending and step == racer.last_step:
            state = outcome(racer)
        else:  # a full diagnosis of every racer would take a frame's time
            state = Behaviour.DIVERGING.value if phase.is_unstable else "running"
        if verbose:
            name += f", α {brief(phase.recipe.lr)}" * (session.varied != "lr")
            cost = f"{phase.recipe.cost_function.symbol} {brief(racer.position(step).cost)}"
            shown = "  ← shown" if racer is session.run else ""
            name, state = f"{name:<22}", f"{state:<24} {cost}{shown}"
        lines.append(((name + " ", RACER_INKS[number]), (state, Ink.TEXT)))
    return lines


def _in_columns(numbers: list[tuple[str, str]], width: int) -> list[Line]:
    """The short figures two to a line, and the exact line and the distance on their own."""
    size = max((len(name) for name, _ in numbers), default=0) + 2
    items = [((name.ljust(size), Ink.MUTED), (text.ljust(14), Ink.TEXT)) for name, text in numbers]
    short = len(items) - 2 * (len(items) > 3)
    return [*flow(items[:short], min(width, 2 * (size + 20)), "  "), *items[short:]]
