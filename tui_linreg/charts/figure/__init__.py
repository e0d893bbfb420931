"""Charts drawn by Matplotlib, for paper, slides and notebooks. It needs no display."""

from .files import draw_figure, figure_file, image_of
from .sheet import figure_of

__all__ = ["draw_figure", "figure_file", "figure_of", "image_of"]
