"""What a lesson's stage says, before and after it is answered, as lines of text."""

import re
from functools import lru_cache

from ...charts.scene import Ink
from ...charts.terminal.picture import Line, Span, flow, paragraph, width_of
from ...formatting import brief
from ...output.lesson_text import right_answer
from ...session.guide import Guide
from ...session.logbook import Reply
from ...session.stages import Stage, Task
from ..keys import Mode, do, label_of
from ..player import Player
from .base import padded

_BREAK: Span = ("\n", Ink.TEXT)
_BETWEEN_WORDS = re.compile(r"(?<![=+−×/]) (?![=+−×/] )")  # so that a formula stays on one line
_ENTER = label_of(do("answering.go_on"))


def stage_lines(guide: Guide, player: Player, width: int) -> list[Line]:
    if not guide.is_on_its_run:
        note = f"This is no longer the lesson's run. {_ENTER} brings that back."
        question = guide.stage.question, Ink.MUTED
        return _wrapped(width, _heading(guide), question, _BREAK, (note, Ink.WARN))
    if not guide.lesson.is_staged:
        return _wrapped(width, _heading(guide), *_question_or_answer(guide, player))
    asking = _asking(guide, player, width)
    if guide.reply is None:
        return asking
    answered = _answered(guide, guide.reply, player, width)
    return padded(answered, len(asking))  # so that the chart below moves as little as it can


def choice_text(place: int, choice: str) -> str:
    return f"[{place + 1}] {choice}"


def _heading(guide: Guide) -> Span:
    title, count = guide.lesson.title, len(guide.lesson.stages)
    if count > 1:
        return f"{title} ({guide.number + 1}/{count})", Ink.OTHER
    has_its_own_stop = title[-1:] in "?!.:…"
    return title if has_its_own_stop else f"{title}.", Ink.OTHER


def _question_or_answer(guide: Guide, player: Player) -> list[Span]:
    """For a lesson of one question, whose two texts may each be long."""
    if guide.reply:
        return [(guide.stage.answer, Ink.TEXT)]
    return [(guide.stage.question, Ink.STRONG), *_call_to_predict(player)]


def _call_to_predict(player: Player) -> list[Span]:
    if player.playing or player.session.run.last_step > 0:
        return []
    return [(f"Predict, then press {label_of(do('toggle_play'))}.", Ink.MUTED)]


def _asking(guide: Guide, player: Player, width: int) -> list[Line]:
    stage = guide.stage
    lines = _wrapped(width, _heading(guide), (stage.text, Ink.TEXT))
    if stage.task is Task.READ:
        return lines
    lines += _wrapped(width, (stage.question, Ink.STRONG))
    if stage.task is Task.CHOOSE:
        lines += _choices(stage, width)
    else:
        lines += padded(_wrapped(width, *_reply_so_far(guide, player)), 1)
    if guide.objection:
        lines += _wrapped(width, (guide.objection, Ink.WARN))
    if guide.may_give_up:
        lines += _wrapped(width, (f"Have a go first, or press {_ENTER} again to see.", Ink.WARN))
    return lines


def _choices(stage: Stage, width: int) -> list[Line]:
    items: list[Line] = [(("Press", Ink.MUTED),)]
    for place, choice in enumerate(stage.choices):
        items.append(((choice_text(place, choice), Ink.LINE),))
    return _kept_whole(items, width, gap="  ")


def _reply_so_far(guide: Guide, player: Player) -> list[Span]:
    task = guide.stage.task
    typed = f"{guide.typed}_", Ink.LINE
    if task is Task.CALCULATE:
        return [(f"Type a number, then {_ENTER}:", Ink.MUTED), typed]
    if task is Task.TUNE:
        return [(guide.last_try, Ink.WARN), (f"Type an α, then {_ENTER}:", Ink.MUTED), typed]
    if task is Task.FIT:
        return _cost_now(player)
    return _call_to_predict(player)


def _cost_now(player: Player) -> list[Span]:
    cost = f"Cost now: {brief(player.session.current.at.cost, 4)}", Ink.LINE
    if player.mode is Mode.LINE:
        return [cost]
    key = label_of(do("hands.toggle_mode", Mode.LINE))
    return [cost, (f"Press {key} to move the line by hand.", Ink.MUTED)]


def _answered(guide: Guide, reply: Reply, player: Player, width: int) -> list[Line]:
    stage = guide.stage
    spans = [_heading(guide), (stage.question, Ink.STRONG), _BREAK]
    spans += [*_verdict(stage, reply), (stage.answer, Ink.TEXT)]
    lines = _wrapped(width, *spans)
    if stage.task is Task.FIT:
        lines += _wrapped(width, *_cost_now(player))
    elif guide.typed or guide.objection:
        lines += _wrapped(width, *_second_try(guide))
    return lines


def _second_try(guide: Guide) -> list[Span]:
    typed = f"{guide.typed}_", Ink.LINE
    if guide.stage.task is Task.TUNE:
        return [(guide.objection, Ink.WARN), (f"Type another α, then {_ENTER}:", Ink.MUTED), typed]
    return [typed, (f"The first answer is the one that counts. {_ENTER} goes on.", Ink.MUTED)]


def _verdict(stage: Stage, reply: Reply) -> list[Span]:
    if stage.task is Task.PREDICT:
        return []
    if reply.is_right:
        return [(f"✓ {reply.said}.", Ink.GOOD)]
    truth = f"Answer: {right_answer(stage)}.", Ink.GOOD
    if not reply.said:
        return [truth]
    return [(f"✗ {reply.said}.", Ink.BAD), (reply.why, Ink.WARN), _BREAK, truth]


def _wrapped(width: int, *spans: Span) -> list[Line]:
    return list(_wrapped_once(width, spans))


@lru_cache(maxsize=16)
def _wrapped_once(width: int, spans: tuple[Span, ...]) -> tuple[Line, ...]:
    """As a paragraph, but keeping line breaks. The words stay the same from frame to frame."""
    paragraphs: list[list[Span]] = [[]]
    for text, ink in spans:
        first, *others = text.split("\n")
        paragraphs[-1].append((first, ink))
        paragraphs += [[(other, ink)] for other in others]
    lines = []
    for its_spans in paragraphs:
        words: list[Line] = []
        for text, ink in its_spans:
            words += [((word, ink),) for word in _BETWEEN_WORDS.split(text) if word]
        lines += padded(_kept_whole(words, width, gap=" "), 1)
    return tuple(lines)


def _kept_whole(items: list[Line], width: int, gap: str) -> list[Line]:
    """An item is broken only if it is wider than a line."""
    lines = []
    for line in flow(items, width, gap):
        lines += [line] if width_of(line) <= width else paragraph(*line, width=width)
    return lines
