"""What the terminal makes of a chart, read back as a person would: by its tick labels."""

import re
from itertools import pairwise

import numpy as np
import pytest

from tests.helpers import X, Y, cell_by_ticks, session_of, stepped, text_of
from tui_linreg import descent
from tui_linreg.charts.catalogue import describe
from tui_linreg.charts.clipping import segments_in_view
from tui_linreg.charts.scene import Arrow, Chart, Ink, Path, ReferenceLine, Scale, Zone
from tui_linreg.charts.terminal.axes import axis_for
from tui_linreg.charts.terminal.drawing import Look, draw
from tui_linreg.charts.terminal.picture import PENS


def drawn(name, session, size=(90, 30), **look):
    return draw(describe(name, session), *size, Look(**look))[0]


def grid(picture):
    return [
        [(letter, *divmod(style, PENS)[::-1]) for text, style in line for letter in text]
        for line in picture.lines
    ]


def cells(picture, glyph=None, ink=None):
    """The (column, row) of each drawn cell below the top line that has this glyph or ink."""
    return [
        (column, row)
        for row, line in enumerate(grid(picture))
        for column, (letter, pen, _) in enumerate(line)
        if row and (letter == glyph or (pen == ink and letter != " "))
    ]


def place_of(picture, cell):
    origin, unit = (np.array(cell_by_ticks(text_of(picture), n, n)) for n in (0, 1))
    return (np.array(cell) - origin) / (unit - origin)


def test_segments_are_clipped_to_the_view():
    def clipped(x, y):
        return (
            np.sort(np.hstack(segments_in_view(np.array(x, float), np.array(y, float))))
            .round(6)
            .tolist()
        )

    assert clipped([-1e6, 1e6], [-1e6, 1e6]) == [[0, 1], [0, 1]]
    assert clipped([0.55, 0.55], [-1e9, 1e9]) == [[0.55, 0.55], [0, 1]]
    assert clipped([1e300, 0.5], [0.5, 0.5]) == [[0.5, 1], [0.5, 0.5]]
    assert clipped([0, 1], [2, 1e300]) == clipped([0, 1], [np.nan, 0.5]) == [[], []]


@pytest.mark.parametrize(
    "ends", [(0, 1), (-3e-9, 7e-9), (1.7e9, 1.7e9 + 9), (-1e150, 3e150), (1878, 2027)]
)
@pytest.mark.parametrize(("across", "size"), [(False, 9), (False, 23), (True, 60)])
def test_ticks_are_true_and_evenly_spaced(ends, across, size):
    axis = axis_for(Scale(ends, ""), size, across)
    places = np.array([cell for cell, _ in axis.ticks])
    assert len(set(np.diff(places))) == 1
    span = axis.high - axis.low
    assert [float(text) for _, text in axis.ticks] == pytest.approx(
        axis.value((places + 0.5) / size), abs=span / 1e6
    )
    assert axis.low <= ends[0] < ends[1] <= axis.high < axis.low + 1.5 * (ends[1] - ends[0])


def test_the_drawn_line_is_mx_plus_b():
    picture = drawn("fit", session_of(start=(-40, 700)))
    places = np.array([place_of(picture, cell) for cell in cells(picture, ink=Ink.LINE)])
    assert np.polyfit(*places.T, 1) == pytest.approx([-40, 700], rel=0.03)
    exact = np.array(
        [
            place_of(picture, cell)
            for cell in cells(picture, ink=Ink.MUTED)
            if cell[0] > 6 and cell[1] < 27
        ]
    )
    assert np.polyfit(*exact.T, 1)[0] == pytest.approx(98.8, rel=0.03)
    assert "exact line" in "".join(text for text, _ in picture.legend)


def test_points_stand_at_their_ticks_and_finer_than_a_cell():
    picture = drawn("fit", session_of([0, 4, 10], [0, 600, 1000]))
    wanted = cell_by_ticks(text_of(picture), 4, 600)
    assert min(np.hypot(*np.subtract(cell, wanted)) for cell in cells(picture, ink=Ink.POINT)) < 0.8
    x = np.linspace(0, 1, 97)
    picture = drawn("fit", session_of(x, x, start=(0, -9)), (50, 12))
    assert len({grid(picture)[row][column][0] for column, row in cells(picture, ink=Ink.POINT)}) > 3


def test_one_outlier_among_many_points_stays_visible():
    x = np.linspace(0, 1, 100_000)
    picture = drawn("fit", session_of(x, np.where(np.arange(len(x)) == 77_777, 1000, x)), (60, 24))
    [cell] = [cell for cell in cells(picture, ink=Ink.SPARSE) if cell[1] < 9]
    assert place_of(picture, cell) == pytest.approx([0.778, 1000], rel=0.04)


def test_the_cost_chart_marks_the_tolerance_and_a_change_and_writes_nothing_on_the_curve():
    session = stepped(20, tol=1990, cost_scale="above-minimum")
    session.tune(lr=0.02)
    session.forward(20)
    picture = drawn("cost", session, (70, 20))
    assert [text for text, _ in picture.legend if text.strip()] == ["lowest 1987.88", "┄ tolerance"]
    assert place_of(picture, cells(picture, "◆")[0])[0] == pytest.approx(20, abs=0.6)
    assert not re.search("[a-z]", "".join(row[6:] for row in text_of(picture).splitlines()[1:]))


def test_racers_that_end_together_can_be_told_apart():
    picture = drawn("cost", stepped(5, lr=[0.01, 0.01001, 0.01002]))
    assert re.search("1,2,3", text_of(picture))


def test_the_shades_deepen_as_the_cost_falls():
    picture = drawn("surface", session_of())
    found = [
        (shade, descent.cost(X, Y, *place_of(picture, (column, row))))
        for row in range(1, 27, 2)
        for column, (letter, _, shade) in enumerate(grid(picture)[row])
        if letter == " " and column > 8 and column % 3 == 0
    ]
    bands = [[cost for shade, cost in found if shade == depth] for depth in range(7)]
    assert all(min(outer) > np.median(inner) for outer, inner in pairwise(bands))


@pytest.mark.parametrize("start", [(0, 0), (150, 300), (98, -500)])
def test_the_arrow_points_downhill_and_crosses_a_round_bowl_squarely(start):
    session = session_of(start=start, standardize=True)
    picture = drawn("surface", session)
    assert "unequal" not in picture.title
    [here], [best] = cells(picture, "●"), cells(picture, "✚")
    [tip] = [cell for glyph in "→↗↑↖←↙↓↘" for cell in cells(picture, glyph)]
    ways = [np.subtract(cell, here) * (1, 2) for cell in (tip, best)]
    assert ways[0] @ ways[1] > 0.95 * np.hypot(*ways[0]) * np.hypot(*ways[1])
    unit = np.subtract(cell_by_ticks(text_of(picture), 1, 1), cell_by_ticks(text_of(picture), 0, 0))
    assert unit[0] == pytest.approx(-2 * unit[1])


def test_the_surface_marks_steps_follows_the_crawl_and_says_where_a_path_went():
    picture = drawn("surface", stepped(2, lr=0.02))
    marks = np.array([place_of(picture, cell)[0] for cell in cells(picture, "•")])
    assert marks == pytest.approx([0, 153.6], abs=3)
    picture = drawn("surface", stepped(200))
    assert "close-up · stretched to fit" in picture.title
    assert np.hypot(*np.subtract(*cells(picture, "●"), *cells(picture, "✚"))) > 5
    assert drawn("surface", stepped(40, lr=0.026)).legend[0][0].startswith("● left for m")


def test_without_shades_the_contours_are_lines():
    assert len(cells(drawn("surface", session_of(), can_shade=False), ink=Ink.FAINT)) > 100
    text = text_of(drawn("surface", stepped(3), can_shade=False, plain=True))
    assert ("." in text, re.search("[⠁-⣿▀●]", text)) == (True, None)


def test_a_half_block_is_deeper_on_the_side_of_the_minimum():
    picture = drawn("surface", session_of(standardize=True))
    [(_, middle)] = cells(picture, "✚")
    for column, row in cells(picture, "▀"):
        _, pen, lower = grid(picture)[row][column]
        assert row == middle or (pen - len(Ink) > lower) == (row > middle)


def picture_of(*layers):
    chart = Chart("", Scale((0, 10), "x"), Scale((0, 10), "y"), list(layers))
    return draw([chart], 60, 25, Look())[0]


def test_reference_lines_and_zones_lie_where_and_the_way_they_say():
    picture = picture_of(
        Zone((6, 9), Ink.BAD, "far"),
        ReferenceLine(7, Ink.WARN, "level"),
        ReferenceLine(2, Ink.LINE, "up", True),
    )
    level, upright, hatched = (
        np.array([place_of(picture, cell) for cell in cells(picture, glyph)]) for glyph in "┄┊×"
    )
    assert (level[:, 1], np.ptp(level[:, 0]) > 10) == (pytest.approx(7, abs=0.26), True)
    assert (upright[:, 0], np.ptp(upright[:, 1]) > 10) == (pytest.approx(2, abs=0.11), True)
    assert (hatched[:, 0].min(), hatched[:, 0].max()) == pytest.approx((6, 9), abs=0.25)
    assert place_of(picture, cells(picture, "a")[0])[0] == pytest.approx(7.5, abs=0.25)


@pytest.mark.parametrize(
    ("move", "head"), [((1, 0), "→"), ((0, 1), "↑"), ((-1, -1), "↙"), ((1, -1), "↘")]
)
def test_an_arrow_has_its_head_where_it_points(move, head):
    picture = picture_of(Arrow(5, 5, *move, Ink.BAD, ""))
    [tip] = cells(picture, head)
    way = place_of(picture, tip) - 5
    assert way / np.hypot(*way) == pytest.approx(move / np.hypot(*move), abs=0.2)


def test_a_step_gets_a_dot_unless_it_is_crowded_on_both_sides():
    x = np.array([1, 4, 4.2, 4.4, 4.6, 4.8, 8, 9.5])
    picture = picture_of(Path(x, np.full(8, 5.0), Ink.LINE, marked_steps=7))
    marked = [place_of(picture, cell)[0] for cell in cells(picture, "•")]
    assert marked == pytest.approx([1, 4, 4.8, 8], abs=0.11)


@pytest.mark.parametrize("count", [5, 300])
def test_residuals_run_from_the_points_to_the_line(count):
    x = np.linspace(0, 8, count)
    picture = drawn("fit", session_of(x, x + 10, start=(-1, 8), residuals=True))
    across, up = np.array([place_of(picture, cell) for cell in cells(picture, ink=Ink.BAD)]).T
    assert ((8 - across - 0.5 < up) & (up < across + 10.5)).all()
    assert (up.min() < 1.5, up.max() > 16.5) == (True, True)


@pytest.mark.parametrize("size", [(120, 20), (60, 40)], ids=["side by side", "stacked"])
def test_a_cell_of_either_slice_gives_its_place(size):
    session = stepped(1, lr=0.01)
    picture, areas = draw(describe("slices", session), *size, Look())
    for area, value in zip(areas, session.run.line(1), strict=True):
        [cell] = [cell for cell in cells(picture, "●") if area.holds(*cell)]
        x, y = area.place(*cell)
        assert abs(area.x.share(x) - area.x.share(value)) <= 0.5 / area.x.cells
        assert abs(area.y.share(y) - area.y.share(session.current.at.cost)) <= 0.5 / area.y.cells
