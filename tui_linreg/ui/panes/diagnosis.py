"""The diagnosis in full, and the short form for small screens."""

from collections.abc import Collection

from textual.events import Click

from ...analysis.advice import Advice, Remedy, plain_outcome
from ...analysis.diagnosis import Behaviour, Diagnosis
from ...analysis.figures import Fact, figures, rate_figures
from ...analysis.wording import outcome
from ...charts.scene import Ink, racer_ink
from ...charts.terminal.picture import Line, Picture, Span, flow, paragraph, text_of
from ...engine.endings import Ending, Status
from ...engine.recipe import RUN_SETTINGS
from ...engine.run import Run
from ...formatting import brief
from ...output.report import NOTHING_HELPS, describe_choices, describe_data, describe_predictions
from ...session.session import Session
from ..keys import do, label_of
from ..player import Player
from .base import BLANK, Banner, Pane, padded

_STEPS_TO_SHARE_A_FORECAST = 50
_INKS = {
    Behaviour.STARTING: Ink.POINT,
    Behaviour.DESCENDING: Ink.POINT,
    Behaviour.AT_MINIMUM: Ink.GOOD,
    Behaviour.WITHIN_TOLERANCE: Ink.GOOD,
    Behaviour.DIVERGING: Ink.BAD,
    Behaviour.STALLED: Ink.BAD,
}
# So many lines are kept even for a shorter text, so that what is around it holds still.
_VERDICT_LINES = 3
_BANNER_LINES = 2
_ONLY_WHEN_MAXIMIZED = ("Condition number", "R²", "RMSE")  # which a beginner has not met
_WIDE_FACTS = 2  # the last ones: the exact line, and the distance from it


class DiagnosisPane(Pane):
    def __init__(self) -> None:
        super().__init__("diagnosis")

    def draw(self, player: Player, width: int, height: int) -> Picture:
        session, text_width = player.session, width - 2
        is_asked_for = session.step > 0 and session.display.pane is not None
        if session.hides_answer and not is_asked_for:
            text = "The diagnosis would give the answer away, so it waits for the run to end."
            lines = paragraph((text, Ink.MUTED), width=text_width)
        else:
            lines = _in_full(session, text_width, height)
        return Picture("Diagnosis", [((" ", Ink.TEXT), *line) for line in lines])

    def on_click(self, event: Click) -> None:
        _follow_clicked_racer(self, event, in_detail=True)


class VerdictPane(Banner):
    def __init__(self) -> None:
        super().__init__("verdict")

    def is_wanted(self, player: Player, beside: Collection[str]) -> bool:
        session = player.session
        if session.program:  # it has a verdict of its own
            return False
        if player.guide and player.guide.lesson.is_staged:  # a stage explains its own run
            return False
        return not ("diagnosis" in beside or session.hides_answer or session.comparison)

    def draw(self, player: Player, width: int, height: int) -> Picture:
        session = player.session
        if session.is_race:
            lines = flow(_standings(session, in_detail=False), width, "  ")
        else:
            lines = paragraph(*_verdict(session, session.diagnosis()), width=width)
        return Picture("", padded(lines, _BANNER_LINES))

    def on_click(self, event: Click) -> None:
        _follow_clicked_racer(self, event, in_detail=False)


def _follow_clicked_racer(pane: Pane, event: Click, in_detail: bool) -> None:
    if pane.player and pane.player.session.is_race:
        for number, standing in enumerate(_standings(pane.player.session, in_detail)):
            if pane.is_on_text(event, text_of(standing)):
                pane.ask(do("follow_racer", number))


def _in_full(session: Session, width: int, height: int) -> list[Line]:
    """The verdict, the figures and, if they all fit, the notes."""
    if session.is_race:
        lines = _standings(session, in_detail=True)
        facts = rate_figures(session.phase) if session.varied == "lr" else []
    else:
        diagnosis = session.diagnosis()
        lines = paragraph(*_verdict(session, diagnosis), width=width)
        facts = figures(session.phase, session.current.at, diagnosis, session.display.names)
    if session.display.pane != "diagnosis":
        facts = [fact for fact in facts if fact.label not in _ONLY_WHEN_MAXIMIZED]
    lines = padded(lines, _VERDICT_LINES)
    if len(lines) + len(facts) // 2 + 1 < height:
        lines.append(BLANK)
    lines += _in_columns(facts, width)

    notes = describe_predictions(session, session.run, session.step)
    notes += describe_data(session.data) + describe_choices(session)
    note_lines = [line for note in notes for line in paragraph((note, Ink.MUTED), width=width)]
    if len(lines) + len(note_lines) < height:
        lines += [BLANK, *note_lines]
    return lines


def _verdict(session: Session, diagnosis: Diagnosis) -> list[Span]:
    your_cost = _cost_of_guess(session)
    if your_cost and session.step == 0:
        go_on = f"Press {label_of(do('toggle_play'))} to let descent go on from it."
        return [(f"{your_cost}.", Ink.OTHER), (go_on, Ink.TEXT)]

    ink = _INKS.get(diagnosis.verdict, Ink.WARN)
    spans: list[Span] = [(diagnosis.headline, ink), (diagnosis.explanation, Ink.TEXT)]
    if your_cost:
        spans.append((f"{your_cost}; descent's has {brief(session.current.at.cost)}.", Ink.OTHER))
    if diagnosis.needs_advice and session.advice:
        spans.append((_how_to_follow(session, session.advice), Ink.LINE))
    elif diagnosis.needs_advice and session.foresight.has_advised(session.phase):
        spans.append((NOTHING_HELPS, Ink.MUTED))
    return spans


def _cost_of_guess(session: Session) -> str:
    """Empty unless a line was fitted by hand."""
    if session.guess is None:
        return ""
    problem = session.phase.problem
    cost = problem.surface.cost(*problem.scaling.from_line(*session.guess))
    return f"Your line has {session.recipe.cost_function.symbol} {brief(cost)}"


def _how_to_follow(session: Session, advice: Advice) -> str:
    """A key where one does all that was tried, and otherwise the palette."""
    changes = advice.recipe.differences(session.recipe)
    if advice.remedy == Remedy(standardize=True) and "max_iter" not in changes:
        return f"Press {label_of(do('cycle', 'standardize'))} to standardize x."
    if list(changes) == ["lr"] and advice.remedy.recommended_rate:
        key = label_of(do("use_best_rate"))
        text = f"Press {key} for the recommended α, {brief(changes['lr'])}"
        restarts_itself = session.ending.status is Status.DIVERGED
        if restarts_itself or session.step == 0 or _would_arrive_from_here(session, advice):
            return f"{text}."
        return f"{text}, and {label_of(do('player.restart'))} to restart."
    can_go_on = session.ending is Ending.LIMIT and not session.recipe.schedule.decays
    if list(changes) == ["max_iter"] and can_go_on:
        return f"Press {label_of(do('toggle_play'))} to go on past the limit."
    settings = [
        f"{RUN_SETTINGS[name].label} {RUN_SETTINGS[name].briefly(value)}"
        for name, value in changes.items()
    ]
    restart = f"With {' and '.join(settings)}" if settings else "From the start"
    palette = label_of(do("prompts.ask_command"))
    return f"{restart}, it {advice.promise}: press “{palette}” and choose “Follow the advice”."


def _would_arrive_from_here(session: Session, advice: Advice) -> bool:
    """A forecast is slow, so many frames share one, from a step that is near enough."""
    steps_left = max(0, advice.recipe.length - session.step)
    stride = _STEPS_TO_SHARE_A_FORECAST if steps_left > 100 * _STEPS_TO_SHARE_A_FORECAST else 1
    step = max(session.phase.first, session.step - session.step % stride)
    phase = session.phase.then(step, advice.recipe)
    return phase.is_plain and plain_outcome(phase, session.run.line(step)).converges


def _standings(session: Session, in_detail: bool) -> list[Line]:
    lines: list[Line] = []
    for number, racer in enumerate(session.runs):
        pointer = "▸" if racer is session.run else " "  # at the one that the tables follow
        name = f"{pointer}{number + 1} {session.label_of(racer)}"
        state = _state_of(session, racer)
        if in_detail:
            name = f"{name + _own_rate(session, racer):<23}"
            state = f"{state:<24} {_cost_of(session, racer)}"
        lines.append(((f"{name} ", racer_ink(number)), (state, Ink.TEXT)))
    return lines


def _state_of(session: Session, racer: Run) -> str:
    step = session.step_of(racer)
    if racer.ending and step == racer.last_step:
        return outcome(racer)
    # A full diagnosis of every racer would take a frame's time.
    return Behaviour.DIVERGING.value if racer.phase_at(step).is_unstable else "running"


def _own_rate(session: Session, racer: Run) -> str:
    if session.varied == "lr":  # its label gives it already
        return ""
    return f", α {brief(racer.phase_at(session.step_of(racer)).recipe.lr)}"


def _cost_of(session: Session, racer: Run) -> str:
    step = session.step_of(racer)
    symbol = racer.phase_at(step).recipe.cost_function.symbol
    return f"{symbol} {brief(racer.position(step).cost)}"


def _in_columns(facts: list[Fact], width: int) -> list[Line]:
    """The short figures two to a line, and the wide ones on their own."""
    label_width = max((len(fact.label) for fact in facts), default=0) + 2
    items = [
        ((fact.label.ljust(label_width), Ink.MUTED), (fact.value.ljust(14), Ink.TEXT))
        for fact in facts
    ]
    has_wide_facts = len(items) > 3  # a race lists only the three about α
    short = len(items) - _WIDE_FACTS if has_wide_facts else len(items)
    two_columns = min(width, 2 * (label_width + 20))
    return [*flow(items[:short], two_columns, "  "), *items[short:]]
