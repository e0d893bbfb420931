"""Every key that acts on a run, judged by what is drawn."""

import asyncio
import re

import pytest

from tests.ui.driver import SMALL, opened
from tui_linreg.ui.keys import KEYS

TITLES = [
    "Fit",
    "Cost vs.",
    "Cost surface",
    "Steps ─",
    "Step 0, worked",
    "Diagnosis",
    "Slices",
    "Map of α",
]


def has_braille(text):
    return any("⠁" <= letter <= "⣿" for letter in text)


async def test_one_step_shows_in_every_pane():
    async with opened() as ui:
        assert "m ← 0 − 0.01 × (−7680) = 76.8" in ui.screen
        assert re.search(r"Σ of all 10 +5500 +3850000 +38400 ", ui.screen)
        assert re.search(r" 3 +3 +300 +0 +300 +90000 +900 ", ui.screen)
        assert "MSE = 3850000 / 10 = 385000" in ui.screen
        assert "∂MSE/∂m = −2/10 × 38400 = −7680" in ui.screen
        await ui.press("n")
        assert ui.row == [1, 76.8, 11, -1645.4, -233.2, 19572.04]
        assert "y = 76.8x + 11" in ui.pane("fit")
        assert "MSE = 19572.04" in ui.pane("cost")
        assert "m 22, b 4.33" in ui.pane("diagnosis")
        await ui.press("right", "right")
        assert (ui.step, ui.row[2]) == (3, 13.8074)


async def test_space_plays_and_pauses_and_a_step_pauses_first():
    async with opened("--speed 0.01") as ui:
        await ui.press("space")
        await ui.until("▸    1")
        assert ("running" in ui.screen, "space pause" in ui.screen) == (True, True)
        await ui.press("space")
        assert ("paused" in ui.screen, "space play" in ui.screen) == (True, True)
        await ui.press("space")
        await ui.until("▸    2")
        await ui.press("n")
        assert (ui.step, "paused" in ui.screen) == (3, True)


async def test_a_dialog_holds_the_run():
    async with opened("--lr 1e-6 --speed 1000", size=SMALL) as ui:
        await ui.press("space", "?")
        held_at = ui.step
        await asyncio.sleep(0.1)
        assert ui.step == held_at
        await ui.press("escape")
        await ui.wait_for(lambda: ui.step > held_at)


async def test_changing_the_rate_applies_without_a_reset_and_is_marked():
    async with opened() as ui:
        await ui.press("n", "plus", "equals_sign", "add")
        assert "α 0.02 " in ui.pane("status")
        await ui.press("minus", "subtract", "plus", "plus", "n")
        assert ui.row[:2] == [2, 109.708]
        assert "◆0.02" in ui.pane("steps")
        assert "◆" in ui.pane("cost")


async def test_typing_values():
    async with opened() as ui:
        await ui.enter("a", "-3")
        assert 'α must be above zero, not "-3"' in ui.screen
        await ui.press(*"0.02", "enter")
        assert "α 0.02 " in ui.screen
        await ui.press("a", "7", "escape")
        assert "α 0.02 " in ui.screen
        await ui.enter("t", "2500")
        assert "tolerance 2500" in ui.screen
        await ui.press("t", "backspace", "enter")
        assert "tolerance" not in ui.screen
        await ui.enter("b", "50,-20")
        assert ui.row[:3] == [0, 50, -20]


async def test_a_finished_run_goes_on_with_a_tighter_tolerance():
    async with opened("--speed max") as ui:
        await ui.press("]", "]")
        assert "tolerance lowest+0.001" in ui.screen
        await ui.press("space")
        await ui.until("converged")
        first = ui.step
        await ui.press("[", "space")
        await ui.until("converged")
        assert first < ui.step < 5496
        await ui.press("[", "space")
        await ui.until("At the minimum")
        assert ui.step == 5496


async def test_a_run_goes_on_past_the_step_limit():
    async with opened("--lr 0.01 --max-iter 2") as ui:
        await ui.press("n", "n")
        assert "■ step limit" in ui.screen
        await ui.press("n")
        assert "step 3 / 4" in ui.screen


async def test_speed_keys():
    async with opened() as ui:
        for keys, label in [(">", "2/s"), ("<<", "1/s"), (">" * 11, "max")]:
            await ui.press(*keys)
            assert f"speed {label}" in ui.screen
        await ui.press("u")
        assert "speed" not in ui.pane("status")


async def test_restart_keeps_the_settings_and_leaves_a_trace():
    async with opened() as ui:
        await ui.press("n", "n", "plus", "r")
        assert ui.row == [0, 0, 0, -7680, -1100, 385000, 0.012]
        assert ("P α 0.01" in ui.pane("cost"), "paused" in ui.screen) == (True, True)
        await ui.press("x")
        assert "P α" not in ui.pane("cost")


async def test_every_way_to_select_a_step():
    async with opened() as ui:
        await ui.enter("g", "500")
        await ui.until("▸  500")
        at_500 = [ui.pane(name) for name in ("fit", "worked", "diagnosis")]
        moves = {
            "left": 499,
            "p": 498,
            "up": 497,
            "pageup": 497 - ui.app.dashboard.steps.page,
            "home": 0,
            "down": 1,
            "pagedown": 1 + ui.app.dashboard.steps.page,
        }
        for key, step in moves.items():
            await ui.press(key)
            assert (ui.step, ui.row[0]) == (step, step)
        await ui.click("96.7819")
        assert "y = 96.7819x + 13.8074" in ui.pane("fit")
        await ui.press("end")
        assert [ui.pane(name) for name in ("fit", "worked", "diagnosis")] == at_500


async def test_branching_keeps_the_old_path():
    async with opened() as ui:
        await ui.press(*"nnnnnnnpppp", "minus")
        assert "new branch" in ui.screen
        await ui.press("n", "end")
        assert ui.step == 4
        assert "P α 0.01" in ui.pane("cost")
        await ui.press("3")
        assert "P α 0.01 left at 7" in ui.screen


async def test_a_click_on_the_surface_chooses_the_start():
    async with opened() as ui:
        await ui.click_at(ui.cell_at("surface", 160, 80))
        assert ui.row[:3] == pytest.approx([0, 160, 80], rel=0.1)


async def test_the_worked_step_scrolls_through_every_point():
    values = ",".join(map(str, range(500)))
    async with opened(f"--xvals {values} --yvals {values}", size=SMALL) as ui:
        await ui.press("5", "end")
        assert re.search(" 500 +1.72859+[0-9]* +499 ", ui.screen)
        await ui.press("home", "down")
        assert "│   1 " not in ui.screen
        assert "│   2 " in ui.screen


async def test_it_warns_before_a_bad_rate_does_damage_and_fixes_it_on_one_key():
    async with opened("--speed max", size=SMALL) as ui:
        await ui.enter("a", "0.03")
        assert "above the largest stable α, 0.0254518" in ui.screen
        await ui.press("space")
        await ui.until("✗ diverged")
        await ui.press("f")
        await ui.until("✓ converged")
        assert "α 0.0229" in ui.screen


async def test_standardizing_cures_a_crawl_and_says_whose_gradients_they_are():
    async with opened("--xvals 2001,2002,2003 --yvals 1,3,5 --lr 1e-7 --speed max") as ui:
        await ui.until("Press z")
        await ui.press("z", "space")
        await ui.until("converged")
        assert "y = 2.0000x − 4001.0000" in ui.pane("fit")
        assert "∂MSE/∂m′" in ui.pane("steps")
        assert "z = (x − 2002) / 0.8164966" in ui.pane("steps")
        assert ("m′z + b′" in ui.pane("worked"), "x standardized." in ui.screen) == (True, True)
        await ui.press("z")
        assert "′" not in ui.screen


async def test_comparing_rates():
    async with opened("--speed max") as ui:
        await ui.press("plus", "c", "space")
        await ui.until("hit the limit at 10,000")
        assert ui.pane("diagnosis").count("converged at") == 2
        assert "diverged at 246" in ui.pane("diagnosis")
        assert "4 α 0.026" in ui.pane("cost")
        await ui.press("c")
        await ui.until("✓ converged")
        assert "α 0.012 " in ui.pane("status")


async def test_half_mse_labels():
    async with opened("--cost half-mse --lr 0.01") as ui:
        assert ui.row[3:6] == [-3840, -550, 192500]
        assert "∂J/∂m" in ui.screen
        assert "0.0509035" in ui.pane("diagnosis")


async def test_the_stopping_rule_can_mislead():
    async with opened("--tol 1 --speed max") as ui:
        await ui.press("s")
        assert "tolerance 1 (change)" in ui.screen
        await ui.press("space")
        await ui.until("✗ stalled")
        await ui.press("s")
        assert "tolerance 1 (gradient)" in ui.screen


async def test_every_pane_is_a_key_away_on_a_small_screen():
    async with opened(size=SMALL) as ui:
        for key, title in [*zip("12345678", TITLES, strict=True), ("tab", None), ("tab", "Fit")]:
            await ui.press(key)
            expected = [title] if title else ["Fit", "Cost vs.", "Steps ─"]
            assert [one for one in TITLES if f"─ {one}" in ui.screen] == expected
        await ui.press("escape")
        assert "─ Steps" in ui.screen


async def test_a_hidden_pane_catches_up_when_it_is_shown_again():
    async with opened(size=SMALL) as ui:
        await ui.press("1", "2", "n", "1")
        assert "y = 76.8x + 11" in ui.screen


async def test_view_keys():
    async with opened() as ui:
        for title in ["Iteration · log scale", "MSE above its lowest", "mean squared error"]:
            assert title not in ui.screen
            await ui.press("l")
            assert title in ui.screen
        await ui.press("v", "v")
        assert "b + m·mean(x)" in ui.screen
        before = ui.pane("fit")
        await ui.press("i")
        assert ui.pane("fit").count("⡇") + ui.pane("fit").count("⢸") > 20 > before.count("⡇")
        assert has_braille(ui.screen)
        await ui.press("y")
        assert not has_braille(ui.screen)
        await ui.press("d")
        assert ui.app.screen.get_style_at(10, 10).bgcolor.triplet.hex == "#fbfaf7"


async def test_help_opens_on_ten_keys_that_fit_and_has_the_rest_behind_one_more():
    async with opened(size=SMALL) as ui:
        await ui.press("?")
        assert all(
            text in ui.screen for text in ("m ← m − α·∂MSE/∂m", "Quit and print", "Esc closes")
        )
        await ui.resize(100, 70)
        await ui.press("tab")
        assert all(f"{key.description} " in ui.screen for key in KEYS if key.names)
        await ui.press("?")
        assert "Pause or resume" not in ui.screen


async def test_the_footer_and_the_palette_act_like_keys():
    async with opened(size=SMALL) as ui:
        await ui.click("→ step")
        await ui.click("+ α")
        assert "1 / 10,000  learning rate α 0.012" in ui.screen
        await ui.click("-/+ α")
        assert "1 / 10,000  learning rate α 0.01 " in ui.screen
        await ui.press("ctrl+p", *"take one")
        await ui.until("Key: → n")
        await ui.press("enter")
        await ui.until("2 / 10,000")


@pytest.mark.parametrize("keys", [["q"], ["ctrl+c"], ["?", "q"], ["a", "ctrl+c"]])
async def test_quitting(keys):
    async with opened() as ui:
        await ui.press(*keys)
    assert ui.app.return_code == 0


async def test_nothing_is_redrawn_when_nothing_changed(monkeypatch):
    async with opened() as ui:
        redrawn = []
        for pane in ui.app.dashboard.panes:
            monkeypatch.setattr(
                pane, "refresh", lambda *_, name=pane.id, **__: redrawn.append(name)
            )
        await ui.press("home", "x", "u", "i")
        assert redrawn == ["fit"]
