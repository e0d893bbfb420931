"""A session → a figure, an image file or an animation."""

import warnings
from io import BytesIO

import numpy as np
from matplotlib.figure import Figure

from ...progress import Progress
from ...session.session import Session
from ..paper import panels_of, remark_on
from .sheet import figure_of

MOST_FRAMES = 40
_FRAME_MS, _LAST_FRAME_MS = 180, 2000


def draw_figure(session: Session, names: list[str]) -> Figure:
    return figure_of(panels_of(session, names), remark_on(session))


def image_of(figure: Figure, kind: str, dpi: int = 160) -> bytes:
    image = BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # such as for a letter that no installed font has
        figure.savefig(image, format=kind, dpi=dpi)
    return image.getvalue()


def figure_file(session: Session, names: list[str], kind: str, progress: Progress) -> bytes:
    if kind != "gif":
        return image_of(draw_figure(session, names), kind)
    from PIL import Image

    frames, selected, shown = [], session.step, session.run
    # Every early step, and then ever larger strides, as a run's changes grow slower.
    strides = np.geomspace(1, selected + 1, MOST_FRAMES).round().astype(int) - 1
    steps = sorted({min(max(n, stride), selected) for n, stride in enumerate(strides.tolist())})
    for number, step in enumerate(steps):
        progress(number / len(steps))
        session.select(step, shown)
        figure = figure_of(panels_of(session, names), remark_on(session), is_frame=True)
        frames.append(Image.open(BytesIO(image_of(figure, "png", 90))).convert("RGB"))
    film, durations = BytesIO(), [_FRAME_MS] * (len(frames) - 1) + [_LAST_FRAME_MS]
    frames[0].save(film, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return film.getvalue()
