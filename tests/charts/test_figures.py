"""What Matplotlib is given, and the files that come of it."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence

from tests.helpers import X, Y, literal_descent
from tui_linreg import descent, fit
from tui_linreg.charts.figure.files import steps_to_animate

ALL = "fit,cost,surface,slices,rates,bowl"


def test_the_default_pair_has_the_points_the_line_and_the_cost():
    first, second = fit(X, Y, lr=0.01, steps=20).plot().axes
    path = literal_descent(X, Y, 20, lr=0.01)
    assert first.collections[0].get_offsets().tolist() == np.column_stack([X, Y]).tolist()
    [line] = [line for line in first.lines if line.get_label().startswith("y =")]
    assert np.polyfit(*line.get_data(), 1) == pytest.approx(path[-1])
    assert line.get_label() == "y = {:.4f}x + {:.4f}".format(*path[-1])
    curve = max(second.lines, key=lambda line: len(line.get_xdata()))
    assert curve.get_ydata() == pytest.approx([descent.cost(X, Y, *row) for row in path])
    assert (second.get_xlabel(), second.get_ylabel()) == ("iteration", "mean squared error")


def test_the_surface_and_the_bowl_carry_the_path():
    surface, bowl = fit(X, Y, lr=0.02, steps=5).plot("surface,bowl").axes
    path = literal_descent(X, Y, 5, lr=0.02)
    assert any(
        np.shape(line.get_data()) == (2, 6) and np.allclose(line.get_data(), path.T)
        for line in surface.lines
    )
    assert bowl.lines[0].get_data_3d()[2] == pytest.approx(
        [descent.cost(X, Y, *row) for row in path]
    )
    [arrow] = [text for text in surface.texts if hasattr(text, "xyann")]
    move = np.subtract(arrow.xy, arrow.xyann)
    assert move / np.hypot(*move) == pytest.approx(
        -np.array(descent.gradient(X, Y, *path[-1])) / np.hypot(*descent.gradient(X, Y, *path[-1]))
    )


def test_a_figure_never_passes_a_failed_run_off_as_the_fit():
    assert "diverged" in fit(X, Y, lr=0.03).plot("fit").axes[0].get_title()
    assert "not converged" in fit(X, Y, lr=1e-6).plot("fit").axes[0].get_title()


@pytest.mark.parametrize(
    "options",
    ["--lr 1e300", "--lr 0.001,0.026", "--steps 0", "--hold b", "--batch-size 1,full --max-iter 50",
     "--xvals 1e150,2e150 --yvals 1e-150,3e-150", "--xvals 1,2 --yvals 0,0"],
)  # fmt: skip
def test_every_chart_of_an_awkward_run(cli, options):
    assert cli(f"{options} --figure a.png --charts {ALL}")[2] == ""
    assert np.std(Image.open("a.png").convert("L")) > 10


def test_a_users_text_stays_text(cli, monkeypatch):
    import matplotlib

    monkeypatch.setitem(matplotlib.rcParams, "svg.fonttype", "none")
    texts = [r"$a_b$ \bad{", "_cost in $", "$^$ 価格"]
    cli("--figure a.svg --title", texts[0], "--x-label", texts[1], "--y-label", texts[2])
    drawn = "".join(ElementTree.parse("a.svg").getroot().itertext())
    assert all(text in drawn for text in texts)
    out = cli("--plot --title", texts[0], "--x-label", texts[1], "--y-label", texts[2])[1]
    assert all(text in out for text in texts)


def test_many_points_make_a_small_svg(cli):
    rows = np.random.default_rng(0).normal(size=(200_000, 2))
    np.savetxt("many.csv", rows, "%.4f", ",")
    assert cli("many.csv --figure a.svg")[0] == 0
    assert Path("a.svg").stat().st_size < 500_000


def test_an_animation_moves(cli):
    cli("--lr 0.01 --steps 3 --figure a.gif --charts fit")
    assert (
        len({frame.convert("L").tobytes() for frame in ImageSequence.Iterator(Image.open("a.gif"))})
        == 4
    )


def test_a_dense_cloud_is_drawn_the_right_way_up():
    x = np.linspace(0, 1, 50_000)
    [image] = fit(x, x).plot("fit").axes[0].images
    rows, columns = np.nonzero(~np.ma.getmaskarray(image.get_array()))
    assert (image.origin, np.corrcoef(rows, columns)[0, 1]) == ("lower", pytest.approx(1, abs=0.01))


def line_called(axes, start):
    [line] = [line for line in axes.lines if line.get_label().startswith(start)]
    return line


def test_residuals_join_each_point_to_the_line():
    [axes] = fit(X, Y, start=(40, 300), steps=0, residuals=True).plot("fit").axes
    [strokes] = [one for one in axes.collections if one.get_label() == "residuals"]
    wanted = [[[x, y], [x, 40 * x + 300]] for x, y in zip(X, Y, strict=True)]
    assert np.array(strokes.get_segments()) == pytest.approx(np.array(wanted))
    exact = line_called(axes, "exact line")
    assert np.polyfit(*exact.get_data(), 1) == pytest.approx(np.polyfit(X, Y, 1))
    assert (exact.get_linestyle(), line_called(axes, "y =").get_linestyle()) == ("--", "-")


def test_the_tolerance_is_level_and_the_users_rate_upright():
    cost, rates, *_ = fit(X, Y, lr=0.01, tol=3000, max_iter=50).plot("cost,rates").axes
    # Such a line's other coordinate runs from 0 to 1 across the axes.
    assert np.array(line_called(cost, "tolerance").get_data()).tolist() == [[0, 1], [3000, 3000]]
    assert np.array(line_called(rates, "your α").get_data()).tolist() == [[-2, -2], [0, 1]]
    assert rates.xaxis.get_major_formatter()(-2, 0) == "0.01"
    [zone] = [patch for patch in rates.patches if patch.get_label() == "diverges"]
    assert 10 ** zone.get_x() == pytest.approx(0.0254518, rel=1e-5)


@pytest.mark.parametrize(("x", "shear"), [(X, 0), (X + 100, 105.5)])
def test_each_contour_and_its_label_have_the_cost_of_the_lines_on_it(x, shear):
    [axes] = fit(x, Y, lr=1e-6, steps=0).plot("surface").axes

    def costs(places):
        return np.array([descent.cost(x, Y, m, up - shear * m) for m, up in places])

    lowest = descent.cost(x, Y, *np.polyfit(x, Y, 1))
    filled, rings = axes.collections
    assert filled.levels.tolist() == [0, *rings.levels]
    for level, ring in zip(rings.levels, rings.get_paths(), strict=True):
        assert costs(ring.vertices[::10]) == pytest.approx(lowest + level**2, rel=0.02)
    labels = [float(text.get_text()) for text in rings.labelTexts]
    assert len(labels) > 2
    assert costs(text.get_position() for text in rings.labelTexts) == pytest.approx(
        labels, rel=0.02
    )
    best_m, best_b = np.polyfit(x, Y, 1)
    assert line_called(axes, "minimum").get_xydata()[0] == pytest.approx(
        (best_m, best_b + shear * best_m)
    )


def test_a_line_that_ends_far_away_is_cut_without_turning():
    [axes] = fit(X, Y, lr=1e9).plot("surface").axes
    path = max(axes.lines, key=lambda line: len(line.get_xdata())).get_xydata()
    assert np.nanmax(abs(path)) < 2000
    assert path[1, 1] / path[1, 0] == pytest.approx(1100 / 7680)  # the first gradient's direction


def test_paper_shows_the_whole_path_and_the_plain_cost_unless_told_otherwise():
    usual = fit(X, Y, lr=0.02).plot("cost,surface").axes
    assert [axes.get_title() for axes in usual] == ["Cost vs. Iteration", "Cost surface"]
    [log] = fit(X, Y, cost_scale="log").plot("cost").axes
    assert log.get_title() == "Cost vs. Iteration · log scale"
    [follows] = fit(X, Y, lr=0.02, surface="follow").plot("surface").axes
    assert np.ptp(follows.get_xlim()) < np.ptp(usual[1].get_xlim()) / 50
    assert fit(X, Y, lr=0.1).plot("cost").axes[0].get_title() == log.get_title()


def test_letters_that_no_font_has_are_named_once(cli):
    status, _, error = cli("--steps 1 --figure a.png --x-label", "α \U00013000\U00013000")
    assert (status, error.count("\n"), 'the letters "\U00013000",' in error) == (0, 1, True)


def test_an_animation_has_every_early_step_and_the_last():
    steps = steps_to_animate(5000)
    assert (steps[:9], steps[-1], len(steps)) == ([*range(9)], 5000, 40)
