"""A course in a folder, saved lessons, and files that earlier releases stored."""

import json
import shutil
from pathlib import Path

import pytest

from tests.helpers import X, Y, path_of, reopened, session_of
from tests.ui.driver import opened
from tui_linreg import InputError
from tui_linreg.session.editing import Editor
from tui_linreg.session.lessons import load_lesson

STORED = Path(__file__).parent / "stored"
TEXTS = 'title = "{}"\nquestion = "Q"\nanswer = "A"\n'


@pytest.fixture
def course(tmp_path):
    folder = tmp_path / "course"
    folder.mkdir()
    points = 'x = [1, 2]\ny = [3, 5]\npane = "slices"\nhold = "m"\nnotation = "theta"'
    (folder / "2-first.toml").write_text(TEXTS.format("Why?") + points)
    (folder / "3-broken.toml").write_text(TEXTS.format("Broken") + "\nlr = -1")
    (folder / "10-last.toml").write_text(TEXTS.format("Last") + "steps = 2")
    return folder


async def test_a_folder_opens_in_order_and_passes_over_a_broken_lesson(course):
    async with opened("--speed max --lesson", course, size=(100, 30)) as ui:
        assert ("Why? Q Predict" in ui.screen, "MSE at θ₁ = 0" in ui.screen) == (True, True)
        await ui.press("n")
        assert "Predict" not in ui.screen
        await ui.press("m")
        assert "3-broken.toml, line 5" in ui.screen
        await ui.press("escape", ".")
        await ui.until("Last. Q")
        await ui.press("space")
        await ui.until("Last. A")


def test_a_folder_without_the_screen(cli, course):
    status, out, err = cli("--json --lesson", course)
    assert [run["status"] for run in json.loads(out)] == ["converged", "completed"]
    assert (status, "3-broken.toml, line 5: The learning rate α must be above" in err) == (2, True)


@pytest.mark.parametrize("name", ["outlier", "over-the-limit"])
async def test_nothing_gives_the_answer_away(name):
    async with opened("--speed max --lesson", name) as ui:
        await ui.press("n")
        secrets = "exact line", "Exact line", "4.67", "minimum ", "iverg", "stable", "lowest 1"
        assert [text for text in secrets if text in ui.screen.replace("the minimum", "")] == []
        row = ui.screen.splitlines()[0]
        assert ui.app.screen.get_style_at(row.index("α ") + 2, 0).color.triplet.hex == "#d7dce5"
        await ui.press("3")
        await ui.until("diverged" if name == "over-the-limit" else "converged")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lr = ", "line 4"),
        ('file = "gone.csv"', "line 4: there is no file"),
        ("x = [1, 2]\ny = [1]", "line 4: x has 2 values"),
        ("\nx = [1, 2]", "line 5: y must be a list"),
        ("steps = 3\ntol = 1", "line 4: steps makes exactly"),
        ("[[changes]]\nstep = 4\n[[changes]]\nstep = 4", "line 6: The step of a change"),
        ('[[changes]]\nstep = 4\ncost = "sse"', "cannot change in the middle"),
        ('history = "notes.txt"', 'the key "history"'),
        ("edits = [[1, 2]]", "each edit is"),
    ],
)
def test_a_broken_lesson_names_its_line(tmp_path, text, message):
    (tmp_path / "a.toml").write_text(TEXTS.format("T") + text)
    with pytest.raises(InputError, match=message):
        load_lesson(tmp_path / "a.toml")


def test_a_saved_lesson_replays_every_change_bit_for_bit(tmp_path):
    session = session_of(
        X / 3, Y / 7, batch_size=3, seed=5, max_iter=300, x_label='"é\\', predict="2"
    )
    editor = Editor(session)
    editor.add(0.1, 1 / 3)
    for values in (
        {"optimizer": "adam", "lr": 1 / 7},
        {"schedule": session.recipe.schedule.__class__("cosine")},
        {"batch_size": None, "tol": 1e-9},
    ):
        session.forward(40)
        session.tune(**values)
    editor.choose_next(1)
    editor.delete()
    session.finish()
    session.go_on()
    session.finish()
    again = reopened(session, tmp_path)
    assert (path_of(again.run), again.ending) == (path_of(session.run), session.ending)
    assert (again.display.x_label, again.data.edit_notice) == ('"é\\', "2 points edited by hand")


@pytest.mark.parametrize(
    "options",
    [{"optimizer": "gd,adam"}, {"batch_size": "2,full", "lr": 0.003}, {"lr": "0.01,0.02"}],
)
def test_a_saved_race_replays(tmp_path, options):
    session = session_of(max_iter=500, **options)
    session.finish()
    assert [*map(path_of, reopened(session, tmp_path).runs)] == [*map(path_of, session.runs)]


def test_a_race_that_was_saved_without_its_rates_runs_as_it_did(cli):
    runs = json.loads(cli("--json --lesson", STORED / "lesson-2-methods.toml")[1])
    assert [(run["lr"], run["iterations"]) for run in runs] == [(0.0243, 2255), (148, 440)]


def test_a_lesson_and_a_history_of_release_0_1_open_unchanged(cli):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    status, out, _ = cli("--json --lesson lesson-1.toml")
    assert (status, [run["iterations"] for run in json.loads(out)]) == (0, [162, 25])
    assert cli("--cost half-mse --standardize --lr 0.3 --check history-1.csv")[0] == 0
    cli("--cost half-mse --standardize --lr 0.3 --max-iter 5 --history history-1.csv")
    old, new = (
        [line.split(",") for line in (folder / "history-1.csv").read_text().split()]
        for folder in (STORED, Path())
    )
    assert new[0] == old[0]
    assert [float(cell) for cell in new[-1]] == pytest.approx(
        [float(cell) for cell in old[-1]], rel=1e-12
    )


async def test_the_course_starts_from_the_palette():
    async with opened() as ui:
        await ui.act("files.start_course")
        await ui.until("The cost of a line (1/6)")
