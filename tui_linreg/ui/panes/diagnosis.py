"""The diagnosis in full, the short form for small screens, and a lesson's text."""

from ...analysis.advice import Advice, Remedy, plain_outcome
from ...analysis.diagnosis import Behaviour, Diagnosis
from ...analysis.figures import Fact, figures, rate_figures
from ...analysis.wording import outcome
from ...charts.scene import Ink, racer_ink
from ...charts.terminal.picture import Line, Picture, Span, flow, paragraph
from ...engine.endings import Ending, Status
from ...engine.recipe import RUN_SETTINGS
from ...formatting import brief
from ...output.report import NOTHING_HELPS, describe_choices, describe_data, describe_predictions
from ...session.session import Session
from ..keys import label_of
from ..player import Player
from .base import Banner, Pane

_INKS = {
    Behaviour.STARTING: Ink.POINT,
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
            lines = _standings(session, verbose=True)
            numbers = rate_figures(session.phase) if session.varied == "lr" else []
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
    if diagnosis.needs_advice and session.advice:
        spans.append((_how_to_follow(session, session.advice), Ink.LINE))
    elif diagnosis.needs_advice and session.foresight.has_advised(session.phase):
        spans.append((NOTHING_HELPS, Ink.MUTED))
    return spans


def _how_to_follow(session: Session, advice: Advice) -> str:
    """A key where one does all that was tried, and otherwise the palette."""
    changes = advice.recipe.differences(session.recipe)
    if advice.remedy == Remedy(standardize=True) and "max_iter" not in changes:
        return f"Press {label_of('cycle', 'standardize')} to standardize x."
    if list(changes) == ["lr"] and advice.remedy.recommended_rate:
        text = f"Press {label_of('use_best_rate')} for the recommended α, {brief(changes['lr'])}"
        restarts_itself = session.ending.status is Status.DIVERGED
        if restarts_itself or session.step == 0 or _would_arrive_from_here(session, advice):
            return f"{text}."
        return f"{text}, and {label_of('player.restart')} to restart."
    can_go_on = session.ending is Ending.LIMIT and not session.recipe.schedule.decays
    if list(changes) == ["max_iter"] and can_go_on:
        return f"Press {label_of('toggle_play')} to go on past the limit."
    settings = [
        f"{RUN_SETTINGS[name].label} {RUN_SETTINGS[name].briefly(value)}"
        for name, value in changes.items()
    ]
    restart = f"With {' and '.join(settings)}" if settings else "From the start"
    return f"{restart}, it {advice.promise}: choose “Follow the advice” after Ctrl+P."


def _would_arrive_from_here(session: Session, advice: Advice) -> bool:
    phase = session.phase.then(session.step, advice.recipe)
    return phase.is_plain and plain_outcome(phase, session.current.line).converges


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
        lines.append(((name + " ", racer_ink(number)), (state, Ink.TEXT)))
    return lines


def _in_columns(numbers: list[Fact], width: int) -> list[Line]:
    """The short figures two to a line, and the exact line and the distance on their own."""
    size = max((len(name) for name, _ in numbers), default=0) + 2
    items = [((name.ljust(size), Ink.MUTED), (text.ljust(14), Ink.TEXT)) for name, text in numbers]
    short = len(items) - 2 * (len(items) > 3)
    return [*flow(items[:short], min(width, 2 * (size + 20)), "  "), *items[short:]]
