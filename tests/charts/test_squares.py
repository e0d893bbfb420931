"""Squared errors, drawn as squares."""

import numpy as np
import pytest

from tests.helpers import cell_by_ticks, session_of, text_of
from tui_linreg import fit
from tui_linreg.charts.catalogue import describe
from tui_linreg.charts.scene import Ink
from tui_linreg.charts.terminal.drawing import Look, draw

X, Y = [0, 1, 4], [0, 0, 6]  # on the line y = 0, only the last point has an error


def drawn(session, size=(100, 30)):
    return draw(describe("fit", session), *size, Look())[0]


@pytest.mark.parametrize("size", [(100, 30), (160, 24)])
def test_on_the_screen_it_stands_on_the_error_and_is_as_wide_as_it_is_tall(size):
    picture = drawn(session_of(X, Y, squares=True), size)
    cells = []
    for row, line in enumerate(picture.lines):
        letters = [(letter, ink) for text, ink in line for letter in text]
        for column, (letter, ink) in enumerate(letters):
            if ink == Ink.BAD and letter != " ":
                cells.append((column, row))
    (left, top), (right, bottom) = np.min(cells, axis=0), np.max(cells, axis=0)
    assert (right, top) == pytest.approx(cell_by_ticks(text_of(picture), 4, 6), abs=1)
    assert bottom == pytest.approx(cell_by_ticks(text_of(picture), 4, 0)[1], abs=1.5)
    assert right - left == pytest.approx(2 * (bottom - top), abs=3)  # a cell is twice as tall


def test_an_error_as_short_as_one_cell_is_not_hidden_by_the_line_and_its_point():
    def dots(**options):
        session = session_of([-1, 0, 1, 2, 3], [2, 2, 5, 6, 10], start=(0, 5), **options)
        picture = drawn(session, (78, 14))
        text = text_of(picture)
        column, _ = cell_by_ticks(text, 2, 6)
        letters = "".join(row[round(column) - 1 : round(column) + 2] for row in text.splitlines())
        return sum((ord(one) & 0xFF).bit_count() for one in letters if "⠀" <= one <= "⣿")

    assert dots(residuals=True) > dots()


def test_on_paper_it_is_square():
    figure = fit(X, Y, lr=0.01, steps=0, squares=True).plot("fit")
    figure.draw_without_rendering()
    [axes] = figure.axes
    [line] = [line for line in axes.lines if line.get_label() == "squared errors"]
    corners = line.get_transform().transform(line.get_xydata()[12:16])
    error = axes.transData.transform([(4, 0), (4, 6)])
    assert corners[:2] == pytest.approx(error)
    assert np.ptp(corners, axis=0) == pytest.approx([np.ptp(error[:, 1])] * 2)


def test_too_many_points_say_so_and_a_wild_line_is_drawn():
    many = drawn(session_of(range(31), range(31), squares=True))
    assert "squares need 30 points or fewer" in "".join(text for text, _ in many.legend)
    wild = session_of(X, Y, squares=True, lr=1e100)
    wild.finish()
    assert "the view" in "".join(text for text, _ in drawn(wild).legend)
