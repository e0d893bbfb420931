"""Files that release 0.2.0 wrote. Each history is that of the lesson with the same name."""

import shutil
from pathlib import Path

import pytest

from tests.helpers import path_of, reopened
from tui_linreg.progress import unwatched
from tui_linreg.session.lessons import load_lesson
from tui_linreg.session.loading import Request

STORED = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize("name", ["2", "2-race"])
def test_a_stored_lesson_replays_its_history_bit_for_bit_and_may_replace_it(cli, name):
    history = Path(shutil.copy(STORED / f"history-{name}.csv", "history.csv"))
    stored = history.read_text().splitlines()
    history.write_text("\n".join(stored[:2]))
    _, _, errors = cli("--history history.csv --lesson", STORED / f"lesson-{name}.toml")
    assert (errors, history.read_text().splitlines()) == ("", stored)


def test_a_stored_lesson_keeps_its_labels_edits_and_changes_when_saved_again(tmp_path):
    session = Request.of({}, lesson=load_lesson(STORED / "lesson-2.toml")).load(unwatched)
    session.finish()
    again = reopened(session, tmp_path)
    assert path_of(again.run) == path_of(session.run)
    assert again.run.phase_starts == [0, 6, 12, 18, 24, 30, 36]
    assert (again.names, again.display.x_label) == (("w′", "b′"), "hours")
    assert (again.display.residuals, again.predicted_at[0][1], again.data.count) == (True, 2, 10)
