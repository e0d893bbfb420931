"""Races, closer looks and axes: what is drawn must not suggest what is not so."""

import re

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from tests.helpers import X, Y, cell_by_ticks, literal_descent, session_of, stepped, text_of
from tui_linreg import descent, fit
from tui_linreg.charts.catalogue import describe
from tui_linreg.charts.scene import Ink, Markers, Path
from tui_linreg.charts.terminal.drawing import Look, draw
from tui_linreg.formatting import unpadded_cell

SMALL = np.array([-1.0, 0, 1, 2, 3]), np.array([2.0, 2, 5, 6, 10])  # m = 2, b = 3, MSE 0.8


def paths_of(name, session):
    return [layer for layer in describe(name, session)[0].layers if isinstance(layer, Path)]


def test_each_racers_line_has_the_colour_and_number_of_its_curve():
    rates = [0.01, 0.1, 0.25]
    session = stepped(3, *SMALL, lr=rates)
    session.follow(session.runs[1])
    lines = [path for path in paths_of("fit", session) if not path.is_dashed]
    for line, curve, rate in zip(lines, paths_of("cost", session), rates, strict=True):
        assert np.polyfit(line.x, line.y, 1) == approx(literal_descent(*SMALL, 3, lr=rate)[-1])
        assert (line.ink, line.head, line.is_main) == (curve.ink, curve.head, rate == 0.1)
    assert describe("fit", session)[0].ink == lines[1].ink


def test_the_fit_keeps_the_slowest_racer_in_view():
    session = stepped(30, *SMALL, lr=[1e-6, 0.2], start=(0, -80))
    session.follow(session.runs[1])
    assert describe("fit", session)[0].y.limits[0] < -79


@pytest.mark.parametrize(("name", "steps"), [("cost", 0), ("surface", 0), ("fit", 99)])
def test_racers_that_end_together_are_a_list_on_screen_and_apart_on_paper(name, steps):
    options = {"lr": [0.1, 0.10001, 0.10002], "steps": steps}
    session = stepped(steps, *SMALL, **options)
    assert "1,2,3" in text_of(draw(describe(name, session), 60, 20, Look())[0])

    from tui_linreg.charts.figure.contents import contents_of
    from tui_linreg.charts.figure.drawing import figure_of

    [axes] = figure_of(contents_of(session, [name])).axes
    letters = [text for text in axes.texts if text.get_bbox_patch()]
    heights = sorted(letter.get_position()[1] for letter in letters)
    assert min(np.diff(heights)) / np.ptp(axes.get_ylim()) > 0.05
    # Moved sideways, a mark on the cost chart would tell of a later finish.
    assert [one.get_position()[0] for one in letters] == approx([one.xy[0] for one in letters])


def test_the_clock_stops_when_the_followed_racer_ends_and_then_goes_on_without_it():
    session = session_of(*SMALL, lr=[0.25, 0.01])
    quick, slow = session.runs
    session.follow(quick)
    session.forward(1000)
    alone = stepped(1000, *SMALL, lr=0.25).step
    assert (session.run, session.step, session.step_of(slow)) == (quick, alone, alone)
    assert session.go_on()
    session.forward(10)
    assert (session.run, session.step) == (slow, alone + 10)
    session.follow(quick)
    session.follow(slow)
    assert session.step == alone + 10


@pytest.mark.parametrize("size", [(38, 12), (58, 13), (118, 24)])
def test_on_a_fairly_round_bowl_a_unit_of_m_is_as_long_as_one_of_b(size):
    text = text_of(draw(describe("surface", stepped(2, *SMALL, lr=0.26)), *size, Look())[0])
    columns, rows = np.subtract(cell_by_ticks(text, 1, 1), cell_by_ticks(text, 0, 0))
    assert columns == approx(-2 * rows)  # a cell is twice as tall as it is wide


def test_on_paper_too_and_the_bowl_marks_its_minimum():
    surface, bowl = fit(*SMALL, lr=0.26, steps=3).plot("surface,bowl").axes
    [minimum] = [line for line in bowl.lines if line.get_label() == "minimum"]
    assert (surface.get_aspect(), np.ravel(minimum.get_data_3d())) == (1, approx([2, 3, 0.8]))


def test_only_an_l_gets_an_inset_and_it_plots_the_cost_above_the_lowest():
    [cost] = fit(X, Y, lr=0.01, steps=40).plot("cost").axes
    [inset] = cost.child_axes
    costs = np.array([descent.cost(X, Y, *line) for line in literal_descent(X, Y, 40, lr=0.01)])
    lowest = descent.cost(X, Y, *np.polyfit(X, Y, 1))
    assert 10 ** inset.lines[0].get_ydata() == approx(costs - lowest)
    assert fit(X, Y, lr=0.001, steps=20).plot("cost").axes[0].child_axes == []
    assert fit(X, Y, steps=40, cost_scale="linear").plot("cost").axes[0].child_axes == []


def test_on_screen_the_closer_look_waits_for_the_pane_to_be_maximized():
    session = stepped(40)
    assert describe("cost", session)[0].closer_look is None
    session.show(pane="cost")
    top_row = text_of(draw(describe("cost", session), 78, 16, Look())[0]).splitlines()[0]
    assert re.match("mean squared error .* MSE above its lowest", top_row)


@pytest.mark.parametrize("rows", range(8, 40, 3))
@pytest.mark.parametrize("start", [(0, 0), (1.5, 2), (-3, 9)])
def test_a_parabolas_axis_has_no_negative_cost(rows, start):
    charts = describe("slices", session_of(*SMALL, lr=0.1, start=start))
    for area in draw(charts, 100, rows, Look())[1]:
        assert area.y.value(0.5 / area.y.cells) > -1e-9  # the middle of its lowest row


def test_while_fitting_by_hand_the_surface_shows_no_minimum_and_no_old_path():
    session = stepped(50, *SMALL, lr=0.2)
    session.fit_by_hand(0.0, 1.0)
    for steps, wanted in [(0, [Ink.LINE]), (1, [Ink.GOOD, Ink.MUTED, Ink.LINE])]:
        session.forward(steps)
        layers = describe("surface", session)[0].layers
        assert [one.ink for one in layers if isinstance(one, Path | Markers)] == wanted


@pytest.mark.parametrize(
    ("value", "text"),
    [(1, "1"), (0.1 + 0.2, "0.3"), (-2.5, "-2.5"), (81.2042013, "81.20420"), (1e9, "1e9")],
)
def test_only_an_exact_number_loses_its_zeros(value, text):
    assert unpadded_cell(value, 12) == text.rjust(12)


@pytest.mark.parametrize("unit", [1e-6, 1, 300, 3000, 1e9])
def test_the_surfaces_numbers_are_all_written_one_way(unit):
    session = session_of([-1, 0, 1, 2, 3], unit * np.array([2, 2, 5, 6, 10]), lr=0.1)
    [chart] = describe("surface", session)
    assert len({"e" in label for label in chart.layers[0].labels}) == 1
