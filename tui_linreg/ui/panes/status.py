"""What data is open, and the state of the run."""

from ...charts.picture import Ink, Line, Picture, Span, shortened, width_of
from ...dials import tolerance_base
from ...formatting import brief, counted
from ...pacing import speed_label
from ...session import Session
from ..player import Player
from .base import Banner
from .text import flow, paragraph

_ENDINGS: dict[str, Span] = {
    "converged": ("✓ converged", Ink.GOOD),
    "diverged": ("✗ diverged", Ink.BAD),
    "stalled": ("✗ stalled", Ink.BAD),
    "max_iter": ("■ step limit", Ink.WARN),
}
_STATE_WIDTH = 12
_RUN_LINE_ROOM = 96  # on a wider screen than this plus the data's line, the two share a row


class StatusPane(Banner):
    def __init__(self) -> None:
        super().__init__("status")

    def draw(self, player: Player, width: int, height: int) -> Picture:
        session, data = player.session, player.session.data
        room = max(8, (width - 30) // 3)
        name, x_name, y_name = (
            shortened(text, room + 8) for text in (data.name, data.x_name, data.y_name)
        )
        about: list[Line] = [
            ((name, Ink.STRONG),),
            ((counted(len(data.x), "point"), Ink.MUTED),),
            ((y_name, Ink.TEXT), (" against ", Ink.MUTED), (x_name, Ink.TEXT)),
        ]
        if data.skipped:
            about.append(((data.skipped, Ink.WARN),))
        lines = flow(about, width, " · ")
        run_lines = flow(_run_items(player), width, "  " if width < 100 else "   ")
        if len(lines) == len(run_lines) == 1 and width_of(lines[0]) + _RUN_LINE_ROOM <= width:
            gap = width - _RUN_LINE_ROOM - width_of(lines[0])
            lines, run_lines = [(*lines[0], (" " * (gap + 4), Ink.TEXT), *run_lines[0])], []
        notes = list(data.notes)
        if session.settings.standardize:
            why = session.why_standardized
            notes.insert(0, f"x standardized{f': {why}' if why else ''}.")
        notice = paragraph(*((note, Ink.OTHER) for note in notes), width=width)
        return Picture("", [*lines, *notice, *run_lines])


def _run_items(player: Player) -> list[Line]:
    session, settings = player.session, player.session.settings
    text, ink = _ENDINGS.get(session.ending.status) or _unfinished_state(player)
    limit = f"{settings.max_steps:,}"
    unstable = settings.learning_rate > session.run.problem.curvature.max_stable_rate
    warn = unstable and not player.awaits_answer
    return [
        ((text.ljust(_STATE_WIDTH), ink),),
        (
            ("step ", Ink.MUTED),
            (f"{session.step:>{len(limit)},}", Ink.STRONG),
            (f" / {limit}", Ink.MUTED),
        ),
        (("α ", Ink.MUTED), (brief(settings.learning_rate), Ink.BAD if warn else Ink.STRONG)),
        (("tol ", Ink.MUTED), (_tolerance(session), Ink.STRONG)),
        (("speed ", Ink.MUTED), (speed_label(player.speed), Ink.STRONG)),
    ]


def _unfinished_state(player: Player) -> Span:
    if player.playing:
        return "▶ running", Ink.POINT
    if player.session.will_branch:
        return "◆ new branch", Ink.OTHER
    return "◀ rewound" if player.session.rewound else "‖ paused", Ink.WARN


def _tolerance(session: Session) -> str:
    settings = session.settings
    rule = "" if settings.stop == "mse" else f" ({settings.stop})"
    if settings.tolerance is None:
        return f"none{rule}"
    base = tolerance_base(session.run, settings)
    if 0 < settings.tolerance - base < base / 1000:  # its own digits would hide the difference
        return f"lowest+{brief(settings.tolerance - base, 3)}"
    return brief(settings.tolerance) + rule
