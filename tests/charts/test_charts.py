"""The geometry of the shared descriptions, and of what the terminal makes of them."""

import re
from itertools import pairwise

import numpy as np
import pytest

from tests.helpers import X, Y, cell_by_ticks, literal_descent, session_of, text_of
from tui_linreg import descent
from tui_linreg.charts.catalogue import describe
from tui_linreg.charts.clipping import segments_in_view
from tui_linreg.charts.scene import Arrow, Contours, Ink, Markers, Path, Scale, Zone
from tui_linreg.charts.terminal.axes import axis_for
from tui_linreg.charts.terminal.drawing import Look, draw
from tui_linreg.charts.terminal.picture import PENS
from tui_linreg.session.foresight import Thought


def layers(name, session, kind, panel=0):
    return [layer for layer in describe(name, session)[panel].layers if isinstance(layer, kind)]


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


def stepped(steps, *data, **options):
    session = session_of(*data, **options)
    session.forward(steps)
    return session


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


def test_the_line_is_in_view_from_the_start_and_the_view_closes_in():
    session, spans = session_of([1, 2], [300, 500], lr=0.01), []
    for _ in range(300):
        [chart], at = describe("fit", session), session.current.at
        assert chart.y.limits[0] < 1.5 * at.slope + at.intercept < chart.y.limits[1]
        spans.append(chart.y.limits[1] - chart.y.limits[0])
        session.forward(1)
    assert spans == sorted(spans, reverse=True)
    assert (spans[-1] < 230, len(set(spans)) <= 5) == (True, True)


def test_the_fits_axes_hold_still_while_the_line_diverges():
    session, limits, notes = session_of(lr=0.1), set(), set()
    while not session.ending:
        session.forward(1)
        [chart] = describe("fit", session)
        limits.add(chart.y.limits)
        notes |= {text for text, _ in chart.notes}
    assert (len(limits), notes) == (1, {"▲ line above the view", "▼ line below the view"})


@pytest.mark.parametrize("scale", ["above-minimum", "linear", "log"])
def test_the_cost_chart_plots_what_it_says(scale):
    session = stepped(3, cost_scale=scale)
    costs = np.array([descent.cost(X, Y, *line) for line in literal_descent(X, Y, 3, lr=0.01)])
    costs -= descent.cost(X, Y, *np.polyfit(X, Y, 1)) * (scale == "above-minimum")
    [chart], [path] = describe("cost", session), layers("cost", session, Path)
    assert (10**path.y if chart.y.is_log else path.y) == pytest.approx(costs)
    assert float(re.search(r"[\d.]+", chart.headlines[0])[0]) == pytest.approx(costs[-1], rel=1e-4)


def test_the_cost_chart_marks_the_tolerance_and_a_change_and_writes_nothing_on_the_curve():
    session = stepped(20, tol=1990)
    session.tune(lr=0.02)
    session.forward(20)
    picture = drawn("cost", session, (70, 20))
    assert [text for text, _ in picture.legend if text.strip()] == ["lowest 1987.88", "┄ tolerance"]
    assert place_of(picture, cells(picture, "◆")[0])[0] == pytest.approx(20, abs=0.6)
    assert not re.search("[a-z]", "".join(row[6:] for row in text_of(picture).splitlines()[1:]))


def test_racers_that_end_together_can_be_told_apart():
    picture = drawn("cost", stepped(5, lr=[0.01, 0.01001, 0.01002]))
    assert re.search("321", text_of(picture))


@pytest.mark.parametrize("x", [X, X + 2000])
def test_a_contour_has_the_cost_on_its_label_and_the_inner_ones_close(x):
    session = session_of(x, Y, lr=1e-9, start=(0, 0))
    [chart], [bands] = describe("surface", session), layers("surface", session, Contours)
    shear = x.mean() * ("straightened" in chart.title)
    for level, label in zip(bands.levels, bands.labels, strict=True):
        m, up = bands.ring(level)
        costs = [descent.cost(x, Y, *line) for line in zip(m, up - shear * m, strict=True)]
        assert costs == pytest.approx([float(label)] * len(m), rel=1e-6)
    m, up = bands.ring(bands.levels[2])
    assert chart.x.limits[0] < m.min() < m.max() < chart.x.limits[1]
    assert chart.y.limits[0] < up.min() < up.max() < chart.y.limits[1]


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
    [arrow], (m, b) = layers("surface", session, Arrow), session.run.line(0)
    assert (-arrow.dx, -arrow.dy) == pytest.approx(
        descent.gradient((X - X.mean()) / X.std(), Y, m, b), abs=1e-6
    )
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
    assert "close-up · unequal axes" in picture.title
    assert np.hypot(*np.subtract(*cells(picture, "●"), *cells(picture, "✚"))) > 5
    assert re.fullmatch(
        r"● left for m -\d+, b -[\d.]+", describe("surface", stepped(40, lr=0.026))[0].notes[0][0]
    )


def test_without_shades_the_contours_are_lines():
    assert len(cells(drawn("surface", session_of(), can_shade=False), ink=Ink.FAINT)) > 100
    text = text_of(drawn("surface", stepped(3), can_shade=False, plain=True))
    assert ("." in text, re.search("[⠁-⣿▀●]", text)) == (True, None)


@pytest.mark.parametrize("which", [0, 1])
def test_a_slice_is_the_cost_with_its_tangent_and_its_hop(which):
    session, lines = stepped(1), literal_descent(X, Y, 2, lr=0.01)

    def cost(value):
        return descent.cost(X, Y, *np.where(np.arange(2) == which, value, lines[1]))

    parabola, tangent, hop = layers("slices", session, Path, which)
    assert parabola.y == pytest.approx([*map(cost, parabola.x)])
    slope = descent.gradient(X, Y, *lines[1])[which]
    assert np.polyfit(tangent.x, tangent.y, 1)[0] == pytest.approx(slope)
    assert np.interp(lines[1, which], tangent.x, tangent.y) == pytest.approx(cost(lines[1, which]))
    assert (*hop.x, hop.y[1]) == pytest.approx((*lines[1:, which], cost(lines[2, which])))
    assert f"= {slope:.5g}" in text_of(drawn("slices", session))


def test_with_a_held_parameter_the_hops_gather_on_one_parabola():
    session = stepped(6, hold="m", lr=1.05)
    assert len(describe("slices", session)) == 1
    hops = layers("slices", session, Path)[2]
    assert hops.x == pytest.approx(literal_descent(X, Y, 6, lr=1.05, hold="m")[:, 1])
    assert (np.diff(hops.y) > 0).all()


def test_the_map_of_rates():
    session = session_of()
    while session.look_ahead(wants_sweep=True) is not Thought.IDLE:
        pass
    crawls, diverges = layers("rates", session, Zone)
    assert 10 ** diverges.limits[0] == pytest.approx(0.0254518, rel=1e-5)
    assert 10 ** crawls.limits[1] == pytest.approx(0.0055, rel=0.1)
    [path], [best] = layers("rates", session, Path), layers("rates", session, Markers)
    assert 10 ** np.interp(-2, path.x, path.y) == pytest.approx(5496, rel=0.01)
    assert 10 ** best.x[0] == pytest.approx(0.0229)


def test_a_race_between_batch_sizes_is_plotted_by_epochs():
    session = stepped(40, batch_size=[1, 5], lr=0.001)
    assert [path.x[-1] for path in layers("cost", session, Path)] == [4, 4]
    assert describe("cost", session)[0].x.label == "epoch"


def test_the_marked_points_are_the_batch():
    [marks] = layers("fit", stepped(1, batch_size=4, shuffle=False, lr=0.001), Markers)
    assert (marks.x.tolist(), marks.y.tolist()) == (X[4:8].tolist(), Y[4:8].tolist())


def test_a_half_block_is_deeper_on_the_side_of_the_minimum():
    picture = drawn("surface", session_of(standardize=True))
    [(_, middle)] = cells(picture, "✚")
    for column, row in cells(picture, "▀"):
        _, pen, lower = grid(picture)[row][column]
        assert row == middle or (pen - len(Ink) > lower) == (row > middle)
