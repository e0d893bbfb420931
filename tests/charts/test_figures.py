from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence

from tests.helpers import X, Y, literal_descent
from tui_linreg import descent, fit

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
    assert (second.get_xlabel(), second.get_ylabel()) == ("iteration", "MSE")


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


def test_an_animation_moves_and_is_bounded(cli):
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
