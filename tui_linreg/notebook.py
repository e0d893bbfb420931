"""A run as a notebook shows it. Matplotlib is loaded only when a picture is asked for."""

import warnings
from base64 import b64encode
from typing import TYPE_CHECKING

from .session.session import Session

if TYPE_CHECKING:
    from .charts.figure.drawing import ChartFigure


def figure_for(session: Session, charts: str | list[str]) -> "ChartFigure":
    from .charts.figure.choices import chart_names
    from .charts.figure.contents import contents_of
    from .charts.figure.drawing import figure_of

    figure = figure_of(contents_of(session, chart_names(charts)))
    if figure.font_warning:
        warnings.warn(figure.font_warning, stacklevel=3)
    return figure


def as_html(report: str, figure: "ChartFigure | None") -> str:
    from html import escape

    text = f'<pre class="tex2jax_ignore mathjax_ignore">{escape(report)}</pre>'
    if figure is None:
        return text
    image = b64encode(figure._repr_png_()).decode()
    return f'{text}<img alt="The fit and the cost" src="data:image/png;base64,{image}">'
