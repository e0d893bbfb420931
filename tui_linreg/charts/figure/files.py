"""A session → the bytes of an image file or of an animation."""

from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image

from ...progress import Progress
from ...session.session import Session
from .contents import contents_of
from .drawing import figure_of
from .signature import SIGNATURE

_MOST_FRAMES = 40
_FRAME_DPI = 90
_FRAME_MS, _LAST_FRAME_MS = 180, 2000


class FigureFile(NamedTuple):
    content: bytes
    font_warning: str


def figure_file(
    session: Session, names: list[str], file_format: str, progress: Progress
) -> FigureFile:
    if file_format == "gif":
        return _animation(session, names, progress)
    figure = figure_of(contents_of(session, names))
    return FigureFile(figure.as_bytes(file_format), figure.font_warning)


def steps_to_animate(last_step: int) -> list[int]:
    """Every early step, and then ever larger strides, as a run's changes grow slower."""
    spread_out = np.geomspace(1, last_step + 1, _MOST_FRAMES).round().astype(int) - 1
    steps = np.maximum(spread_out, np.arange(_MOST_FRAMES))  # each frame is at least a step on
    return sorted({min(step, last_step) for step in steps.tolist()})


def _animation(session: Session, names: list[str], progress: Progress) -> FigureFile:
    shown_run = session.run
    steps = steps_to_animate(session.step)
    frames = []
    for number, step in enumerate(steps):
        progress(number / len(steps))
        session.select(step, shown_run)
        figure = figure_of(contents_of(session, names), is_frame=True)
        figure.set_dpi(_FRAME_DPI)
        pixels = figure.as_bytes("rgba", _FRAME_DPI)
        frame = Image.frombytes("RGBA", figure.canvas.get_width_height(), pixels)
        frames.append(frame.convert("RGB"))
    gif = BytesIO()
    frames[0].save(
        gif,
        "GIF",
        save_all=True,
        append_images=frames[1:],
        duration=[_FRAME_MS] * (len(frames) - 1) + [_LAST_FRAME_MS],
        loop=0,
        comment=SIGNATURE,
    )
    return FigureFile(gif.getvalue(), figure.font_warning)
