"""plotext draws the marks of the fit and the cost, and is given nothing that would abort it."""

import subprocess
import sys

import numpy as np
import plotext
import pytest

from tests.helpers import session_of
from tui_linreg.charts.catalogue import describe
from tui_linreg.charts.scene import RACER_INKS, Chart, Ink, Path, Scale
from tui_linreg.charts.terminal import braille
from tui_linreg.charts.terminal.braille import DotGrid
from tui_linreg.charts.terminal.drawing import Look, draw

SIX_RATES = [1e-5, 1e-4, 1e-3, 0.005, 0.01, 0.0254]
RAMP = np.linspace(0, 1, 500)
GRID = DotGrid(columns=60, rows=20)
# From the Unicode chart: the bit of each dot of a braille cell, row by row.
UNICODE_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])


@pytest.fixture
def on_signal(monkeypatch):
    """Passes every row of x and of y that plotext is given through a function of the test's."""
    signal = plotext.figure.signal

    def install(change):
        braille._drawn_piece.cache_clear()
        monkeypatch.setattr(
            plotext.figure, "signal", lambda x, y, **style: signal(*change(x, y), **style)
        )

    yield install
    braille._drawn_piece.cache_clear()


def inks_of_marks(name, session, size, plain):
    picture, _ = draw(describe(name, session), *size, Look(plain))
    marks = set("*:") if plain else {chr(code) for code in range(0x2801, 0x2900)}
    return {ink for line in picture.lines[1:] for text, ink in line if marks & set(text)}


def lit(cells):
    """The x and y of each dot, from the lower left."""
    is_lit = cells[:, None, :, None] & UNICODE_BITS[None, :, None, :]
    y, x = is_lit.reshape(GRID.height, GRID.width)[::-1].nonzero()
    return np.column_stack([x, y])


def farthest(these, those):
    """How far any of these places is from the nearest of those."""
    return np.linalg.norm(these[:, None] - those[None], axis=2).min(axis=1).max()


@pytest.mark.parametrize("size", [(38, 11), (248, 66)])
@pytest.mark.parametrize(
    ("name", "options", "inks"),
    [
        ("fit", {"lr": 1e-5, "residuals": True}, {Ink.POINT, Ink.LINE, Ink.MUTED, Ink.BAD}),
        ("fit", {"x": RAMP, "y": RAMP**2}, {Ink.POINT, Ink.LINE}),
        ("fit", {"lr": 1e-5, "residuals": True, "plain": True}, {Ink.LINE, Ink.BAD}),
        ("cost", {}, {Ink.LINE}),
        ("cost", {"optimizer": "momentum", "lr": 0.004}, {Ink.LINE}),
        ("cost", {"batch_size": 2, "lr": 0.001}, {Ink.LINE}),
        ("cost", {"lr": SIX_RATES}, set(RACER_INKS[:1] + RACER_INKS[2:3])),
    ],
)
def test_without_plotext_there_are_no_points_lines_or_curves(on_signal, name, options, inks, size):
    def drawn():
        session = session_of(**options)
        session.forward(150)
        return inks_of_marks(name, session, size, session.display.plain)

    assert drawn() >= inks
    on_signal(lambda x, y: ([], []))
    assert drawn() == set()


def test_nothing_that_is_not_on_its_canvas_reaches_plotext(on_signal):
    given = []

    def check(x, y):
        assert all(0 <= value < 1 for value in x + y)  # before plotext can abort the tests
        given.append(x)
        return x, y

    on_signal(check)
    random = np.random.default_rng(0)
    awful = [np.nan, np.inf, -np.inf, 1e308, -1e308, 1e20, -3e9, 5e-324, 0, 1, 0.3, 0.6, 0.9]
    for number in range(150):
        x, y = random.choice(awful, (2, number % 7))
        layers = [Path(x, y, Ink.LINE, is_dashed=number % 3 == 0)]
        draw([Chart("", Scale((0, 1), ""), Scale((0, 1), ""), layers)], 40, 14, Look())
    for rate in (0.03, 1e300):
        session = session_of(lr=rate, residuals=True, cost_scale="linear")
        for _ in range(4):
            session.forward(5)
            for name in ("fit", "cost", "surface", "slices"):
                draw(describe(name, session), 80, 24, Look())
    assert len(given) > 50


@pytest.mark.parametrize("spare_work", [1e9, -1e9], ids=["by plotext", "as a scribble"])
@pytest.mark.parametrize("seed", range(4))
def test_a_curve_is_unbroken_and_within_a_dot_or_so_of_the_truth(seed, spare_work):
    random = np.random.default_rng(seed)
    turn = np.linspace(0, 1, 300)
    x = 0.5 + 0.45 * np.cos(random.uniform(2, 9) * turn)
    y = (
        0.5
        + 0.4 * np.sin(random.uniform(2, 20) * turn)
        + random.uniform(-0.02, 0.02, 300) * seed / 2
    )
    finely = np.linspace(0, 1, 299 * 8 + 1)
    truth = np.column_stack([np.interp(finely, turn, x) * 120, np.interp(finely, turn, y) * 80])
    dots = lit(GRID.line(x, y, spare_work)) + 0.5
    assert farthest(dots, truth) < 1.2
    assert farthest(truth, dots) < 1.2


def test_plotext_and_numpy_put_a_dot_in_the_same_place():
    dots = np.random.default_rng(0).integers(0, [[120], [80]], (2, 250))
    wanted = sorted(set(map(tuple, dots.T.tolist())))
    assert sorted(map(tuple, lit(GRID.points(dots)).tolist())) == wanted
    assert sorted(map(tuple, lit(GRID.dense(dots)).tolist())) == wanted


def test_a_gap_stays_open_and_dashes_are_three_dots_long():
    x, level = np.array([0, 0.25, np.nan, 0.5, 1]), np.full(5, 0.5)
    assert lit(GRID.line(x, level, 0))[:, 0].tolist() == [*range(31), *range(60, 120)]
    dashed = lit(GRID.line(np.array([-9.0, 9]), level[:2], 0, is_dashed=True))
    assert dashed.tolist() == [[x, 40] for x in range(120) if x % 6 < 3]


def test_plotext_is_spared_what_it_has_drawn_and_what_it_cannot_draw_in_time(on_signal):
    corners = []
    on_signal(lambda x, y: corners.append(len(x)) or (x, y))
    grid, x = DotGrid(240, 60), np.linspace(0, 1, 400)
    grid.line(x[:340], np.exp(-5 * x[:340]), 0)
    assert sum(corners) < 50
    corners.clear()
    for end in range(341, 401):
        grid.line(x[:end], np.exp(-5 * x[:end]), 0)
    assert 0 < len(corners) < 30
    corners.clear()
    assert grid.line(x, np.arange(400) % 2, 8000)[30].all()
    assert corners == []


def test_the_command_draws_with_plotext_and_never_typesets_its_manual():
    script = (
        "import sys; from tui_linreg.__main__ import run; sys.argv[1:] = ['--plot']; run();"
        "print([name for name in sys.modules if name.startswith('plotext._doc')])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert done.stdout.splitlines()[-1] == b"['plotext._doc.doc']"
    assert b"Cost vs. Iteration" in done.stdout
