"""Each racer keeps the α that it was given, wherever the race is written down."""

import pytest

from tests.helpers import finished, path_of, reopened, run_command
from tests.ui.driver import opened
from tui_linreg.output.report import text_report


async def test_a_race_restarted_elsewhere_is_reproduced_by_its_command_and_its_lesson(tmp_path):
    async with opened("--optimizer gd,adam") as ui:
        session = ui.player.session
        rates = [run.recipe.lr for run in session.runs]
        await ui.press("b")
        ui.app.focused.value = "50,50"
        await ui.press("enter")
        command = ui.app.controls.tuning.command()
    session.finish()
    assert [run.line(0) for run in session.runs] == [(50, 50)] * 2
    # From there another α would be chosen, so only one that was written down can be right.
    assert finished(optimizer="gd,adam", start=(50, 50)).runs[1].recipe.lr != rates[1]
    for again in (run_command(command.removeprefix("tui-linreg")), reopened(session, tmp_path)):
        assert [run.recipe.lr for run in again.runs] == rates
        assert [*map(path_of, again.runs)] == [*map(path_of, session.runs)]


@pytest.mark.parametrize("optimizer", ["gd,adam", "adam"])
@pytest.mark.parametrize("change", [{"start": (50, 50)}, {"cost": "sse"}])
def test_a_rate_is_no_longer_called_recommended_once_another_would_be(optimizer, change):
    session = finished(optimizer=optimizer, steps=20)
    session.restart()
    assert "recommended α" in session.reasons.rate
    session.restart(**change)
    assert "was chosen for you" not in text_report(session)
