import numpy as np
import pytest

from tests.helpers import X, Y, session_of, text_of
from tui_linreg.charts.axis import linear_axis
from tui_linreg.charts.cost import cost_chart
from tui_linreg.charts.fit import fit_chart
from tui_linreg.charts.framing import framing
from tui_linreg.charts.picture import Ink
from tui_linreg.charts.plotting import stroke
from tui_linreg.charts.surface import line_at, surface_chart
from tui_linreg.charts.view import View


def cells(picture, glyph=None, ink=None):
    """The (column, row) of each drawn cell below the legend that has this glyph or ink."""
    found = []
    for row, line in enumerate(picture.lines[1:], 1):
        letters = [(letter, number % len(Ink)) for text, number in line for letter in text]
        for column, (letter, used) in enumerate(letters):
            if letter == glyph or (used == ink and letter != " "):
                found.append((column, row))
    return found


def drawn(x, y):
    glyphs = stroke(10, 10, np.array(x, float), np.array(y, float), "*")
    return {(int(column), int(row)) for row, column in np.argwhere(glyphs == ord("*"))}


def test_lines_are_clipped_to_the_view():
    diagonal = drawn([0, 1], [0, 1])
    assert {(0, 9), (5, 4), (9, 0)} <= diagonal
    assert drawn([-1e6, 1e6], [-1e6, 1e6]) == diagonal
    assert drawn([0.55, 0.55], [-1e9, 1e9]) == {(5, row) for row in range(10)}
    assert drawn([0, 1], [2, 1e300]) == drawn([0, 1], [np.nan, 0.5]) == set()
    assert drawn([0, 1], [0.95, np.inf]) <= {(0, 0)}


def test_ticks_line_up_with_the_points():
    picture = fit_chart(session_of([0, 4, 10], [0, 600, 1000]), View(), 90, 30)
    rows = text_of(picture).splitlines()
    column, row = cells(picture, "●")[1]
    assert (rows[row][:6], rows[-2][column], rows[-1][column]) == ("  600┤", "┬", "4")


@pytest.mark.parametrize(
    "ends", [(0, 1), (-3e-9, 7e-9), (1.7e9, 1.7e9 + 9), (-1e150, 3e150), (1878, 2027)]
)
@pytest.mark.parametrize("across", [False, True])
def test_tick_labels_are_distinct_and_true(ends, across):
    ticks = linear_axis(*ends, 60, across).ticks
    assert len({text for _, text in ticks}) == len(ticks) >= 2
    assert [float(text) for _, text in ticks] == pytest.approx([at for at, _ in ticks], rel=1e-13)


def test_one_outlier_among_many_points_stays_visible():
    x = np.linspace(0, 1, 100_000)
    y = np.where(np.arange(len(x)) == 77_777, 1000, x)
    rows = [row for _, row in cells(fit_chart(session_of(x, y), View(), 60, 24), ink=Ink.POINT)]
    assert sum(row < 5 for row in rows) == 1


def test_the_fits_axes_hold_still_while_the_line_diverges():
    session, axes, texts = session_of(lr=0.1), set(), ""
    while not session.ending:
        session.forward(1)
        text = text_of(fit_chart(session, View(), 50, 16))
        rows, texts = text.splitlines()[1:], texts + text
        axes.add((tuple(row[:6] for row in rows), rows[-1]))
    assert len(axes) == 1
    assert "above the view" in texts
    assert "below the view" in texts


def test_the_cost_chart_marks_the_tolerance_the_lowest_and_a_change_of_rate():
    session = session_of(tol=1990)
    session.forward(20)
    session.tune(learning_rate=0.02)
    session.forward(20)
    text = text_of(cost_chart(session, View(), 70, 20))
    assert "┄ tolerance" in text
    assert "lowest 1987.88" in text
    assert text.count("◆") == 1


def test_a_click_on_the_minimum_gives_back_the_minimum():
    session = session_of(standardize=True)
    [cell] = cells(surface_chart(session, View(), 120, 50), "✚")
    slope, intercept = line_at(session, View(), (120, 50), cell)
    assert slope * 5.5 + intercept == pytest.approx(550, abs=35)
    assert slope == pytest.approx(98.8, abs=5)
    assert line_at(session, View(), (120, 50), (0, 0)) is None


def test_a_thin_valley_is_straightened_so_that_the_zig_zag_shows():
    session = session_of(X + 2000, Y, lr=2.4e-7)
    session.forward(6)
    assert framing(session, View()).name == "straightened"
    assert len({row for _, row in cells(surface_chart(session, View(), 52, 20), ink=Ink.LINE)}) > 8
    assert framing(session_of(), View()).name == "whole path"
    assert framing(session_of(X, Y[::-1] / 99 + 1e3, standardize=True), View()).name == "whole path"
