"""What each chart says, in data units, against descent as a textbook writes it."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from tests.helpers import X, Y, literal_descent, session_of, stepped
from tui_linreg import descent
from tui_linreg.charts.catalogue import describe
from tui_linreg.charts.scene import (
    Arrow,
    Cloud,
    Contours,
    Ink,
    Markers,
    Path,
    ReferenceLine,
    Residuals,
    Zone,
)
from tui_linreg.charts.series import recent_part
from tui_linreg.charts.surface import line_at
from tui_linreg.session.comparison import Comparison
from tui_linreg.session.curves import curve_of
from tui_linreg.session.editing import Editor
from tui_linreg.session.foresight import Thought

EXACT = np.polyfit(X, Y, 1)
LOWEST = descent.cost(X, Y, *EXACT)
# Small enough to work by hand: m = 2, b = 3 and MSE 0.8, with x̄ = 1 and a variance of 2.
SMALL = np.array([-1.0, 0, 1, 2, 3]), np.array([2.0, 2, 5, 6, 10])
REACH = 0.75**0.25  # half the side of a square as large as the box round 3m² + 2mb + b² = 1


def chart_of(name, session):
    [chart] = describe(name, session)
    return chart


def layers(chart, kind):
    return [layer for layer in chart.layers if isinstance(layer, kind)]


def labelled(chart):
    return {getattr(layer, "label", ""): layer for layer in chart.layers}


def roles(chart):
    """How its layers are told apart: each one's glyph, label and ink."""
    names = []
    for layer in layers(chart, Path | Markers | Arrow | ReferenceLine | Zone):
        glyph = getattr(layer, "glyph", "") or getattr(layer, "head", "")
        names.append(" ".join(filter(None, [glyph, layer.label, layer.ink.name])))
    return ", ".join(names)


def costs_along(lines, x=X, y=Y):
    return np.array([descent.cost(x, y, *line) for line in lines])


def line_of(path):
    return np.polyfit(path.x, path.y, 1)


def places(layer):
    return np.column_stack([layer.x, layer.y])


def with_margins(low, high, share):
    return approx((low - share * (high - low), high + share * (high - low)))


class TestFit:
    def test_the_points_the_line_the_exact_line_and_the_residuals(self):
        line = literal_descent(X, Y, 1, lr=0.001, start=(20, 300))[-1]
        session = stepped(1, lr=0.001, start=(20, 300), residuals=True, standardize=False)
        chart = chart_of("fit", session)
        exact, residuals, cloud, moving = chart.layers
        assert cloud == Cloud(session.data)
        assert (residuals.slope, residuals.intercept) == approx(line)
        assert (line_of(moving), line_of(exact)) == (approx(line), approx(EXACT))
        assert (moving.ink, moving.is_main, moving.is_dashed) == (Ink.LINE, True, False)
        assert (exact.label, exact.is_main, exact.is_dashed) == ("exact line", False, True)
        assert chart.x.limits == with_margins(1, 10, 0.04)
        assert tuple(moving.x) == with_margins(*chart.x.limits, 0.5)
        assert chart.headlines == ("y = 22.84x + 300.28",)
        assert (chart.title, chart.x.label, chart.y.label, chart.notes) == ("Fit", "x", "y", ())

    def test_a_standardized_run_is_drawn_in_the_datas_units(self):
        chart = chart_of("fit", session_of(start=(20, 300), standardize=True, residuals=True))
        [residuals] = layers(chart, Residuals)
        assert (residuals.slope, residuals.intercept) == approx((20, 300))
        assert line_of(layers(chart, Path)[-1]) == approx((20, 300))

    @pytest.mark.parametrize(
        ("start", "is_shown"),
        [((2, 3.3), True), ((2, 3.2), False), ((2.1, 3), True), ((2.06, 3.1), True)],
    )
    def test_the_exact_line_goes_once_it_would_blur_the_moving_one(self, start, is_shown):
        assert (
            "exact line" in labelled(chart_of("fit", session_of(*SMALL, start=start)))
        ) is is_shown

    def test_with_b_held_the_line_to_reach_is_the_best_through_it(self):
        best = labelled(chart_of("fit", session_of(hold="b")))["best line"]
        assert line_of(best) == approx((X @ Y / (X @ X), 0), abs=1e-9)

    def test_a_line_fitted_by_hand_has_residuals_and_no_answer_and_then_stays_to_compare(self):
        session = session_of()
        session.fit_by_hand(30.0, 200.0)
        kinds = [type(layer) for layer in chart_of("fit", session).layers]
        assert kinds == [Residuals, Cloud, Path]
        session.forward(1)
        chart = chart_of("fit", session)
        assert line_of(labelled(chart)["your line"]) == approx((30, 200))
        assert not layers(chart, Residuals)

    def test_the_batch_is_marked_until_the_run_ends(self):
        session = stepped(1, batch_size=4, shuffle=False, lr=0.001, steps=2)
        [batch] = layers(chart_of("fit", session), Markers)
        assert places(batch).tolist() == np.column_stack([X, Y])[4:8].tolist()
        session.forward(1)
        assert not layers(chart_of("fit", session), Markers)

    def test_a_prediction_widens_the_view_and_is_marked(self):
        chart = chart_of("fit", session_of(*SMALL, start=(2, 3.12345), predict="9"))
        [marker] = layers(chart, Markers)
        assert (places(marker)[0], marker.label) == (approx((9, 21.12345)), "y(9) = 21.1234")
        assert chart.x.limits == with_margins(-1, 9, 0.04)
        assert chart.y.limits == with_margins(1, 21.12345, 0.05)

    def test_an_edited_point_is_marked_and_the_edit_is_owned_up_to(self):
        session = session_of()
        Editor(session).add(4.5, 900)
        chart = chart_of("fit", session)
        assert places(labelled(chart)["chosen"]).tolist() == [[4.5, 900]]
        assert chart.notes == ((session.data.edit_notice, Ink.WARN),)

    def test_titles_and_labels(self):
        chart = chart_of("fit", session_of(title="T", x_label="across", y_label="up"))
        assert (chart.title, chart.x.label, chart.y.label) == ("T", "across", "up")
        assert chart_of("fit", session_of(lr=[0.001, 0.02])).title == "Fit · α 0.001"

    @pytest.mark.parametrize("side", [-1, 1])
    def test_the_view_holds_the_start_and_closes_in_by_thirds(self, side):
        """The points span 1 to 10, and a line parallel to the exact one comes from 81 beyond."""
        start = (2, 3 - 81) if side < 0 else (2, 4 + 81)
        session, rooms = session_of(*SMALL, start=start, hold="m", lr=0.05), []
        for _ in range(100):
            low, high = chart_of("fit", session).y.limits
            room = (high - low) / 1.1 - 9
            line = 2 * SMALL[0] + session.current.at.intercept
            assert low < line.min() < line.max() < high
            rooms.append(round(room, 6))
            session.forward(1)
        assert list(dict.fromkeys(rooms)) == [81, 27, 9, 3, 1, 0]

    @pytest.mark.parametrize(("first_b", "low"), [(0.1, -1.9), (-0.1, 1)])
    def test_a_little_room_for_the_start_is_kept_to_the_end(self, first_b, low):
        session = stepped(300, *SMALL, start=(2, first_b), lr=0.1)
        assert chart_of("fit", session).y.limits == with_margins(low, 10, 0.05)

    def test_the_axes_hold_still_while_the_line_diverges(self):
        session, limits = session_of(lr=0.1), set()
        while not session.ending:
            session.forward(1)
            chart = chart_of("fit", session)
            limits.add(chart.y.limits)
            way = "▲ line above the view" if session.step % 2 else "▼ line below the view"
            assert chart.notes == ((way, Ink.BAD),) or session.step == 1
        assert (len(limits), chart.ink) == (1, Ink.BAD)

    def test_a_line_that_is_partly_in_view_gets_no_note(self):
        assert chart_of("fit", stepped(1, *SMALL, lr=0.5)).notes == ()
        assert chart_of("fit", stepped(2, *SMALL, lr=0.5)).notes == ()


class TestCost:
    @pytest.mark.parametrize(
        ("scale", "label", "limits"),
        [
            ("above-minimum", "MSE above its lowest", (2, 6)),
            ("log", "mean squared error", (3, 6)),
            ("linear", "mean squared error", (0, 4e5)),
        ],
    )
    def test_the_curve_and_the_tolerance_are_where_the_axis_says(self, scale, label, limits):
        chart = chart_of("cost", stepped(2, lr=0.01, cost_scale=scale, tol=2500))
        costs = costs_along(literal_descent(X, Y, 2, lr=0.01))
        base = LOWEST if scale == "above-minimum" else 0
        height = (lambda cost: cost) if scale == "linear" else (lambda cost: np.log10(cost - base))
        [path] = layers(chart, Path)
        assert (path.x.tolist(), path.y) == ([0, 1, 2], approx(height(costs)))
        assert (path.head, path.ink, path.label, path.is_main) == ("●", Ink.LINE, "", True)
        tolerance = labelled(chart)["tolerance"]
        assert (tolerance.at, tolerance.is_vertical) == (approx(height(2500)), False)
        assert (chart.y.label, chart.y.limits) == (label, limits)
        assert (chart.y.is_log, chart.y.is_anchored) == (scale != "linear", scale == "linear")
        if base:
            above = f"{costs[-1] - LOWEST:.5g}"
            assert chart.headlines == (f"{above}, at MSE = {costs[-1]:.7g}", above)
            assert chart.notes == (("lowest 1987.88", Ink.GOOD),)
        else:
            assert chart.headlines == (f"MSE = {costs[-1]:.7g}",)
            assert labelled(chart)["lowest 1987.88"].at == approx(height(LOWEST))

    def test_a_tolerance_that_is_not_on_this_chart_gets_no_line(self):
        out_of_reach = chart_of("cost", session_of(tol=5, cost_scale="log"))
        assert "tolerance" not in labelled(out_of_reach)
        assert out_of_reach.notes == (("tolerance < lowest", Ink.WARN),)
        assert "tolerance" not in labelled(chart_of("cost", session_of(tol=3000, stop="gradient")))

    @pytest.mark.parametrize(
        ("error", "top"), [(1, 1), (1.4, 2), (1.9, 4), (2.2, 5), (3, 10), (1e-100, 1e-200)]
    )
    def test_a_linear_axis_ends_at_the_next_round_cost(self, error, top):
        session = session_of([-1, 1], [0, 0], start=(0, error), cost_scale="linear")
        assert chart_of("cost", session).y.limits == (0, top)

    def test_only_the_latest_changes_are_marked(self):
        session = session_of(lr=0.001)
        for number in range(45):
            session.forward(1)
            session.tune(lr=0.002 + number / 1e5)
        [changes] = layers(chart_of("cost", session), Markers)
        assert changes.x.tolist() == list(range(6, 46))

    def test_a_cost_of_zero(self):
        flat = [1, 2], [0, 0]
        linear = chart_of("cost", session_of(*flat, cost_scale="linear"))
        assert (linear.y.limits, linear.y.is_anchored) == ((0, 1), True)
        assert (labelled(linear)["lowest 0"].at, layers(linear, Path)[0].y.tolist()) == (0, [0])
        log = chart_of("cost", session_of(*flat, cost_scale="log"))
        assert (log.y.limits, log.notes) == ((-34, -32), (("lowest 0", Ink.GOOD),))

    def test_a_log_scale_stops_at_the_rounding_error_of_this_data(self):
        chart = chart_of("cost", session_of([1, 3], [1e6, 3e6], start=(1e6, 0), cost_scale="log"))
        assert layers(chart, Path)[0].y == approx([np.log10(5e12) - 32])

    @pytest.mark.parametrize(
        ("steps", "limit", "last"),
        [
            (0, 0, 1),
            (3, 7, 7),
            (3, 999, 10),
            (11, 999, 20),
            (21, 999, 40),
            (41, 999, 60),
            (61, 999, 100),
        ],
    )
    def test_the_steps_axis_grows_in_jumps_and_stays_when_rewound(self, steps, limit, last):
        session = stepped(steps, steps=limit)
        session.select(0)
        x = chart_of("cost", session).x
        assert (x.limits, x.label, x.is_whole, x.is_anchored) == ((0, last), "step", True, True)

    def test_a_race_between_batch_sizes_is_plotted_by_epochs(self):
        session = session_of(batch_size=[1, 5], lr=0.001)
        assert chart_of("cost", session).x.limits == (0, 1)
        session.forward(30)
        chart = chart_of("cost", session)
        assert [path.x[-1] for path in layers(chart, Path)] == [3, 3]
        assert (chart.x.label, chart.x.limits, chart.x.is_anchored) == ("epoch", (0, 4), True)

    def test_a_change_is_marked_on_the_curve_once_it_is_reached(self):
        session = stepped(2, lr=0.01, cost_scale="linear")
        session.tune(lr=0.02)
        session.forward(3)
        session.select(2)
        _, ahead, change, own = chart_of("cost", session).layers
        assert places(change)[0] == approx((2, costs_along(literal_descent(X, Y, 2, lr=0.01))[2]))
        assert (len(change.x), own.x[-1], ahead.x[-1], ahead.ink) == (1, 2, 5, Ink.FAINT)
        session.select(1)
        assert not layers(chart_of("cost", session), Markers)

    def test_the_steps_ahead_stretch_the_axes_and_a_past_run_does_not(self):
        session = stepped(8, lr=0.05, cost_scale="above-minimum")
        session.select(0)
        highest = costs_along(literal_descent(X, Y, 8, lr=0.05))[-1]
        assert chart_of("cost", session).y.limits == (5, np.ceil(np.log10(highest)))
        session.restart(lr=0.01)
        chart = chart_of("cost", session)
        past, _ = layers(chart, Path)
        assert (past.head, past.label, past.detail) == ("P", "α 0.05", "left at 8")
        assert (past.is_main, chart.y.limits) == (False, (4, 6))

    def test_each_racer_has_its_number_its_colour_and_at_its_end_its_outcome(self):
        session = stepped(50, lr=[0.01, 0.5])
        chart = chart_of("cost", session)
        steady, wild = layers(chart, Path)
        assert (steady.head, steady.ink, steady.label, steady.detail) == (
            "1",
            Ink.POINT,
            "α 0.01",
            "",
        )
        assert (wild.head, wild.ink, wild.is_main) == ("2", Ink.LINE, True)
        assert ("diverged" in wild.detail, steady.x[-1], chart.headlines) == (True, 50, ())
        session.select(1)
        assert [path.detail for path in layers(chart_of("cost", session), Path)] == ["", ""]

    def test_a_learners_log_stands_beside_the_expected_run(self):
        session, theirs = stepped(3, lr=0.01), stepped(3, lr=0.002)
        session.comparison = Comparison("log", "", "", False, curve_of(theirs.run, 3), {}, None)
        log, ours = layers(chart_of("cost", session), Path)
        assert (log.label, log.is_main, ours.label) == ("your log", True, "expected")
        assert log.y == approx(costs_along(literal_descent(X, Y, 3, lr=0.002)))
        assert (log.head, log.ink) == ("y", Ink.OTHER)
        session.comparison = session.comparison._replace(curve=None)
        assert len(layers(chart_of("cost", session), Path)) == 1


class TestSurface:
    @pytest.mark.parametrize(
        ("x", "options", "shear"),
        [
            (X, {}, 0),
            (X, {"surface": "straightened"}, 5.5),
            (X + 2000, {}, 2005.5),
            (-X - 7, {}, -12.5),
        ],
    )
    def test_the_path_the_minimum_the_contours_and_a_click_agree(self, x, options, shear):
        session = stepped(2, x, Y, lr=1e-9, start=(10, 200), **options)
        chart = chart_of("surface", session)
        contours, minimum, path, _ = chart.layers

        def on_chart(lines):
            m, b = np.atleast_2d(lines).T
            return np.column_stack([m, b + shear * m])

        lines = literal_descent(x, Y, 2, lr=1e-9, start=(10, 200))
        assert places(path) == approx(on_chart(lines))
        assert path.costs == approx(costs_along(lines, x))
        assert places(minimum) == approx(on_chart(np.polyfit(x, Y, 1)))
        assert line_at(session, *places(path)[0]) == approx((10, 200))
        assert (np.mean(chart.x.limits), np.mean(chart.y.limits)) == approx(places(minimum)[0])
        for level, label in zip(contours.levels, contours.labels, strict=True):
            m, y = contours.ring(level)
            assert costs_along(zip(m, y - shear * m, strict=True), x) == approx(float(label))
            assert contours.level_at(m, y) == approx(level)
            assert (m[0], y[0]) == approx((m[-1], y[-1]))
        assert chart.y.label == ("b + m·mean(x)" if shear else "intercept b")
        assert ("straightened" in chart.title) == bool(shear)

    def test_a_click_on_a_standardized_surface_is_in_the_datas_units(self):
        session = session_of(*SMALL, standardize=True)
        assert line_at(session, 2 * np.sqrt(2), 5) == approx((2, 3))
        chart = chart_of("surface", session)
        assert (chart.x.label, chart.y.label) == ("slope m′", "intercept b′")

    @pytest.mark.parametrize(("cost", "count"), [("mse", 1), ("sse", 5)])
    @pytest.mark.parametrize("steps", [0, 5, 15, 60])
    def test_a_contours_number_is_its_cost_however_near_the_bottom(self, cost, count, steps):
        chart = chart_of("surface", stepped(steps, *SMALL, cost=cost, lr=0.2 / count))
        [contours] = layers(chart, Contours)
        radius = np.ptp(chart.x.limits) / 2.08 / REACH
        for number, label in enumerate(contours.labels, start=1):
            ring = zip(*contours.ring(contours.levels[number - 1]), strict=True)
            assert count * costs_along(ring, *SMALL) == approx(float(label), rel=1e-9)
            excess = (2.8 * radius * (number / 8) ** 1.15) ** 2
            assert float(label) / count - 0.8 == approx(excess, rel=0.121)
        assert chart.headlines[1] == f"numbers give the {cost.upper()}"

    def test_a_contours_number_has_no_more_digits_than_it_needs(self):
        [far], [near] = (layers(chart_of("surface", stepped(n)), Contours) for n in (0, 200))
        assert all(float(label) == float(f"{float(label):.2g}") for label in far.labels)
        assert near.labels[:5:2] == ("1988.5", "1996", "2014")

    @pytest.mark.parametrize("view", ["whole", "straightened"])
    @pytest.mark.parametrize("start", [(-38, 3), (2, 43), (30, -50), (-3e12, 1)])
    def test_the_view_just_holds_the_start(self, start, view):
        chart = chart_of("surface", session_of(*SMALL, start=start, surface=view, lr=0.01))
        half = np.ptp([chart.x.limits, chart.y.limits], axis=1) / 2
        # It is square or, once straightened, the box round MSE − 0.8 = 2m² + y².
        assert half[1] / half[0] == approx(1 if view == "whole" else np.sqrt(2))
        away = places(layers(chart, Path)[0])[0] - places(labelled(chart)["minimum"])[0]
        spare = min(half / (abs(away) + 1e-9)) / 1.04
        assert 1.1 - 1e-9 < spare < 1.1 * 1.3

    def test_the_whole_view_keeps_a_path_that_left_it_and_came_back(self):
        session = stepped(3, *SMALL, lr=0.5, surface="whole")
        session.tune(lr=0.1)
        session.forward(30)
        chart = chart_of("surface", session)
        [path] = layers(chart, Path)
        assert (path.x.max() > chart.x.limits[1], len(path.x), chart.notes) == (True, 34, ())

    def test_in_a_race_the_view_follows_whoever_is_farthest(self):
        race = chart_of("surface", stepped(20, *SMALL, lr=[0.2, 0.05]))
        assert race.x == chart_of("surface", stepped(20, *SMALL, lr=0.05)).x

    @pytest.mark.parametrize(("mean", "is_straightened"), [(3.9, False), (4.1, True)])
    def test_a_valley_is_straightened_once_it_is_too_thin(self, mean, is_straightened):
        chart = chart_of("surface", session_of([mean - 1, mean + 1], [1, 5], lr=0.01))
        assert ("straightened" in chart.title) is is_straightened

    def test_the_contours_of_tiny_costs_are_as_true(self):
        y = Y * 1e-6
        [contours] = layers(chart_of("surface", session_of(X, y)), Contours)
        costs = costs_along(zip(*contours.ring(contours.levels[0]), strict=True), X, y)
        assert costs == approx(float(contours.labels[0]), abs=0, rel=1e-6)

    def test_a_straightened_path_that_is_in_view_gets_no_note(self):
        session = stepped(1, X + 2000, Y, lr=1e-9, start=(100, -200_000))
        assert chart_of("surface", session).notes == ()

    def test_the_view_holds_still_while_a_start_is_dragged(self):
        starts = [(2, 3 + away) for away in np.geomspace(0.01, 40, 60)]
        charts = [chart_of("surface", session_of(*SMALL, start=s, surface="whole")) for s in starts]
        widths = np.unique([np.ptp(chart.x.limits) for chart in charts])
        assert widths[1:] / widths[:-1] == approx(1.3)
        assert 1 / 3 <= widths[0] / 2.08 / REACH / SMALL[1].std() < 1.3 / 3

    def test_with_a_parameter_held_the_view_holds_that_runs_minimum_and_does_not_follow(self):
        session = session_of(*SMALL, hold="m", start=(-8, 3), lr=0.1)
        first = chart_of("surface", session)
        assert places(labelled(first)["minimum"])[0] == approx((-8, 13))
        session.forward(50)
        assert chart_of("surface", session).y == first.y

    def test_the_view_follows_the_path_in_by_thirds_until_no_eye_could_tell(self):
        session, widths = session_of(*SMALL, lr=0.2), []
        while not session.ending:
            chart = chart_of("surface", session)
            widths.append(np.ptp(chart.x.limits))
            assert ("close-up" in chart.title, chart.notes) == (widths[-1] < widths[0], ())
            session.forward(1)
        widths = np.unique(widths)
        assert widths[1:] / widths[:-1] == approx(3)
        assert 0.002 <= widths[0] / 2.08 / REACH / SMALL[1].std() < 0.006

    @pytest.mark.parametrize(("steps", "recent_from"), [(5, 2), (10, 7), (20, 14), (30, 21)])
    def test_a_close_up_holds_the_recent_steps_and_starts_where_they_came_in(
        self, steps, recent_from
    ):
        chart = chart_of("surface", stepped(steps, *SMALL, lr=0.2))
        lines = literal_descent(*SMALL, steps, lr=0.2)
        half = np.ptp([chart.x.limits, chart.y.limits], axis=1) / 2
        away = (abs(lines - (2, 3)) / half).max(axis=1)
        assert 1 / 3 < away[recent_from:].max() * 1.1 * 1.04 <= 1
        first = np.flatnonzero(away > 1).max(initial=0)
        [path] = layers(chart, Path)
        assert (places(path), path.marked_steps) == (approx(lines[first:]), steps + 1 - first)
        assert path.costs == approx(costs_along(lines[first:], *SMALL))

    def test_only_the_single_steps_of_the_one_live_run_are_marked(self):
        session = stepped(100, surface="whole")
        assert layers(chart_of("surface", session), Path)[0].marked_steps == 64
        session.restart(lr=0.02)
        past, live = layers(chart_of("surface", session), Path)
        assert (past.marked_steps, past.is_main, past.detail) == (0, False, "left at 100")
        assert (live.marked_steps, live.is_main) == (1, True)
        race = chart_of("surface", stepped(3, lr=[0.01, 0.02]))
        assert [path.marked_steps for path in layers(race, Path)] == [0, 0]
        assert not layers(race, Arrow)

    def test_a_path_that_has_left_says_where_it_went(self):
        session = stepped(6, *SMALL, lr=0.4)
        chart = chart_of("surface", session)
        m, b = literal_descent(*SMALL, 6, lr=0.4)[-1]
        assert chart.notes == ((f"● left for m {m:.3g}, b {b:.3g}", Ink.LINE),)
        assert len(layers(chart, Path)[0].x) == 7
        session.restart()
        assert chart_of("surface", session).notes == ()

    @pytest.mark.parametrize(
        ("stretch", "view", "room", "title"),
        [
            (0.14, "whole", {}, "Cost surface · stretched to fit"),
            (0.15, "whole", {}, "Cost surface"),
            (7, "whole", {}, "Cost surface"),
            (7.1, "whole", {}, "Cost surface · stretched to fit"),
            (14, "whole", {"is_tall": True}, "Cost surface"),
            (14, "whole", {"on_paper": True}, "Cost surface"),
            (14.2, "whole", {"on_paper": True}, "Cost surface · unequal axes"),
            (1, "straightened", {}, "Cost surface · straightened"),
        ],
    )
    def test_axes_are_equal_wherever_the_bowl_is_legible_so(self, stretch, view, room, title):
        """The contours are `stretch` times as long as they are wide."""
        x = np.array([-1, 1]) * stretch + 0.01
        [chart] = describe("surface", session_of(x, [1, 5], surface=view, lr=1e-3), **room)
        assert (chart.title, chart.has_equal_axes) == (title, "·" not in title)

    @pytest.mark.parametrize(("view", "shear"), [("whole", 0), ("straightened", 5.5)])
    def test_every_arrow_points_the_way_that_it_says(self, view, shear):
        method = {"optimizer": "momentum", "lr": 0.001}
        session = stepped(1, batch_size=4, shuffle=False, surface=view, **method)
        _, here, there = literal_descent(X, Y, 2, [range(4), range(4, 8)], **method)
        moves = {
            "downhill": -np.array(descent.gradient(X, Y, *here)),
            "batch's": -np.array(descent.gradient(X[4:8], Y[4:8], *here)),
            "move": there - here,
        }
        arrows = layers(chart_of("surface", session), Arrow)
        assert [arrow.label for arrow in arrows] == list(moves)
        for arrow, (m, b) in zip(arrows, moves.values(), strict=True):
            assert (arrow.x, arrow.y) == approx((here[0], here[1] + shear * here[0]))
            assert (arrow.dx, arrow.dy) == approx((m, b + shear * m))

    def test_at_the_minimum_there_is_no_arrow(self):
        assert not layers(chart_of("surface", stepped(999, *SMALL, lr=0.2)), Arrow)


class TestSlices:
    @pytest.mark.parametrize(("which", "name", "other"), [(0, "m", "b"), (1, "b", "m")])
    def test_a_slice_is_the_cost_with_its_tangent_and_its_hop(self, which, name, other):
        _, here, there = literal_descent(X, Y, 2, lr=0.01, start=(1, 2))
        chart = describe("slices", stepped(1, lr=0.01, start=(1, 2)))[which]
        parabola, tangent, hop, marker = chart.layers

        def costs(values):
            return costs_along([np.where(np.arange(2) == which, value, here) for value in values])

        slope, cost = descent.gradient(X, Y, *here)[which], descent.cost(X, Y, *here)
        assert parabola.y == approx(costs(parabola.x))
        assert (parabola.x[0], parabola.x[-1]) == with_margins(*chart.x.limits, 0.2)
        assert tangent.y == approx(cost + slope * (tangent.x - here[which]))
        assert tangent.x - here[which] == approx(
            np.array([-0.2, 0.2]) * np.ptp(chart.x.limits) / 1.12
        )
        assert (hop.x, hop.y) == (approx([here[which], there[which]]), approx(costs(hop.x)))
        assert (hop.detail, places(marker)[0]) == (
            f"to {there[which]:.4g}",
            approx((here[which], cost)),
        )
        assert [path.is_main for path in (parabola, tangent, hop)] == [False, False, True]
        assert (chart.title, chart.x.label) == (f"Slices · MSE against {name}", name)
        assert chart.y.label == f"MSE at {other} = {here[1 - which]:.5g}"
        assert chart.headlines[0] == f"gradient ∂MSE/∂{name} = {slope:.5g}"

    @pytest.mark.parametrize(
        ("options", "x_range", "y_range"),
        [
            # MSE = 3(m − 3)² + 6.8 at b = 0. It reaches 4 each way, over which it rises by 48.
            ({"hold": "b"}, (-1, 7), (0, 75)),
            # MSE = (b − 9)² + 72.8 at m = −4, and b starts 0.9 away.
            ({"hold": "m", "start": (-4, 8.1)}, (7.5, 10.5), (72.5, 75.625)),
            ({"hold": "m", "start": (-4, 8.1), "cost": "sse"}, (7.5, 10.5), (363.75, 382.5)),
            # The hop overshoots, from 1 below the vertex at 3 to 3 above it.
            ({"hold": "m", "start": (2, 2), "lr": 2}, (-1, 7), (0, 31.25)),
            # At the bottom it stops at a hundredth of y's spread, 2.97, over the root of mean(x²).
            ({"hold": "b", "start": (2, 3)}, (1.975, 2.025), (0.8, 0.803125)),
        ],
    )
    def test_the_view_is_round_and_centred_near_the_vertex(self, options, x_range, y_range):
        chart = chart_of("slices", session_of(*SMALL, **{"lr": 0.01} | options))
        assert chart.x.limits == with_margins(*x_range, 0.06)
        low, high = with_margins(*y_range, 0.04).expected
        assert chart.y.limits == approx((max(low, 0), high))

    @pytest.mark.parametrize(("steps", "first"), [(1, 0), (45, 5)])
    def test_with_a_held_parameter_the_hops_gather_on_one_parabola(self, steps, first):
        session = session_of(hold="m", lr=0.8, steps=45)
        at_first = chart_of("slices", session)
        assert "hops so far" not in labelled(at_first)
        session.forward(steps)
        chart, lines = chart_of("slices", session), literal_descent(X, Y, steps, lr=0.8, hold="m")
        hops = labelled(chart)["hops so far"]
        assert (hops.x, hops.y) == (approx(lines[first:, 1]), approx(costs_along(lines[first:])))
        assert (hops.marked_steps, chart.x) == (steps + 1 - first, at_first.x)
        assert ("hop" in labelled(chart)) == (steps < 45)


class TestMapOfRates:
    def swept(self, *data, **options):
        session = session_of(*data, **options)
        assert describe("rates", session) == []
        while session.foresight.sweep_rates(session.phase) is Thought.BUSY:
            assert describe("rates", session) == []
        return describe("rates", session)

    def runs(self, powers, **options):
        rates = [float(f"{10**power:.3g}") for power in powers]
        return [stepped(999, *SMALL, lr=rate, **options).run for rate in rates]

    @pytest.mark.parametrize("method", [{}, {"optimizer": "momentum", "momentum": 0.5}])
    def test_each_rate_is_plotted_as_its_own_run_ends(self, method):
        options = {"max_iter": 200} | method
        finishing, unfinished = self.swept(*SMALL, lr=0.02, **options)
        crawls, diverges, yours, steps, recommended = finishing.layers
        runs = self.runs(steps.x, **options)
        wanted = [run.last_step if run.status.value == "converged" else np.nan for run in runs]
        assert 10**steps.y == approx(wanted, nan_ok=True)
        assert (yours.at, yours.label, yours.is_vertical) == (np.log10(0.02), "your α 0.02", True)

        first = np.flatnonzero(np.isfinite(wanted))[0]
        assert crawls.limits == approx(
            (finishing.x.limits[0], steps.x[first - 1 : first + 1].mean())
        )
        limit = (1 + method.get("momentum", 0)) / (2 + np.sqrt(2))
        assert diverges.limits == approx((np.log10(limit), finishing.x.limits[1]))
        assert places(recommended).tolist()[0] in places(steps).tolist()
        assert 10 ** recommended.y[0] < 1.1 * np.nanmin(wanted)
        assert recommended.label == f"recommended α {10 ** recommended.x[0]:.3g}"

        [left] = layers(unfinished, Path)
        costs = [run.position(200).cost - 0.8 for run in runs[:9]]
        assert 10 ** left.y[:9] == approx(costs, rel=1e-6 if not method else 0.5)
        assert np.isfinite(left.y).tolist() == [run.status.value == "max_iter" for run in runs]
        assert (unfinished.y.label, layers(unfinished, Markers)) == ("MSE − lowest by step 200", [])
        assert (finishing.y.limits, finishing.y.is_log, finishing.x.is_log) == ((1, 3), True, True)
        assert steps.marked_steps == len(steps.x)

    @pytest.mark.parametrize("rate", [3e-9, 0.1, 700])
    def test_the_axis_holds_every_rate_tried_and_the_users(self, rate):
        chart, _ = self.swept(*SMALL, lr=rate, max_iter=200)
        tried = layers(chart, Path)[0].x
        margin = np.ptp(tried) / len(tried) / 2
        low, high = -9 if rate < 1e-8 else tried[0], max(tried[-1], np.log10(rate))
        assert chart.x.limits == approx((low - margin, high + margin))

    def test_where_none_finishes_those_far_behind_the_best_crawl(self):
        [chart] = self.swept(*SMALL, lr=0.1, max_iter=10)
        [path], [best] = layers(chart, Path), layers(chart, Markers)
        first = np.flatnonzero(path.y <= best.y[0] + 1)[0]
        assert labelled(chart)["crawls"].limits[1] == approx(path.x[first - 1 : first + 1].mean())
        assert chart.y.limits == (np.floor(np.nanmin(path.y)), np.ceil(np.nanmax(path.y)))

    def test_with_no_formula_divergence_starts_after_the_last_rate_that_held(self):
        options = {"batch_size": 2, "max_iter": 200}
        chart = self.swept(*SMALL, **options)[-1]
        [path] = layers(chart, Path)
        last = np.flatnonzero(np.isfinite(path.y))[-1]
        assert labelled(chart)["diverges"].limits[0] == approx(path.x[last : last + 2].mean())
        held, lost = self.runs(path.x[last : last + 2], **options)
        assert (held.status.value, lost.status.value) == ("max_iter", "diverged")

    def test_a_method_that_cannot_diverge_has_no_such_zone(self):
        chart = self.swept(*SMALL, optimizer="adagrad", max_iter=200)[0]
        assert [zone.label for zone in layers(chart, Zone)] == ["crawls"]

    def test_where_every_rate_diverges_all_are_hatched(self):
        [chart] = self.swept([1e150, 2e150], [1e-150, 3e-150], lr=0.1, batch_size=1, max_iter=50)
        assert (labelled(chart)["diverges"].limits, chart.y.limits) == (chart.x.limits, (-1, 1))

    def test_titles_axes_and_roles(self):
        finishing, unfinished = self.swept(*SMALL, lr=0.02, max_iter=200)
        assert (finishing.title, unfinished.title) == (
            "Map of α · Steps to finish",
            "Map of α · Where it does not finish",
        )
        assert (finishing.x.label, finishing.y.label) == ("α", "steps to finish")
        assert roles(finishing) == (
            "crawls WARN, diverges BAD, your α 0.02 LINE, POINT, ✚ recommended α 0.25 GOOD"
        )

    def test_from_the_minimum_no_rate_crawls(self):
        [chart] = self.swept(*SMALL, start=(2, 3))
        assert ("crawls" in labelled(chart), chart.y.limits) == (False, (-1, 1))


def test_each_thing_has_the_same_glyph_and_colour_on_every_chart():
    options = {"optimizer": "momentum", "batch_size": 4, "tol": 3000, "cost_scale": "log"}
    session = stepped(1, lr=0.001, predict="0", hold="b", **options)
    session.fit_by_hand(10.0, 0.0)
    session.forward(1)
    session.tune(lr=0.002)
    session.forward(2)
    session.select(2)
    session.chosen_point = 3
    fit, cost, surface, slice_ = (
        chart_of(name, session) for name in ("fit", "cost", "surface", "slices")
    )
    past = "P batch 4 momentum α 0.001 MUTED, FAINT"
    assert roles(fit) == (
        "best line MUTED, your line OTHER, LINE, ◆ this batch OTHER, "
        "✚ y(0) = 0.0000 GOOD, ■ chosen WARN"
    )
    assert roles(cost) == f"lowest 1997.4 GOOD, tolerance WARN, {past}, ◆ OTHER, ● LINE"
    assert (
        roles(surface)
        == f"✚ minimum GOOD, {past}, ● LINE, downhill STRONG, batch's OTHER, move BAD"
    )
    assert roles(slice_) == "POINT, tangent GOOD, hops so far OTHER, ◆ hop LINE, ● LINE"
    assert (cost.title, cost.glyph, cost.ink) == ("Cost vs. Iteration · log scale", "●", Ink.LINE)
    assert (fit.glyph, slice_.ink) == ("━", Ink.GOOD)
    assert chart_of("bowl", session).x == surface.x
    for chart in (fit, slice_):
        assert not any(
            [chart.has_equal_axes, chart.x.is_whole, chart.x.is_log, chart.x.is_anchored]
        )
    assert [(path.marked_steps, path.detail) for path in layers(fit, Path)] == [(0, "")] * 3


def test_six_racers_have_six_colours():
    paths = layers(chart_of("cost", session_of(lr=[1e-3 * n for n in range(1, 7)])), Path)
    assert len({path.ink for path in paths}) == 6


@pytest.mark.parametrize(("last", "first"), [(2, 0), (5, 2), (50, 35)])
def test_the_recent_part_of_a_run_is_its_last_three_steps_or_three_tenths(last, first):
    curve = curve_of(stepped(last).run, last)
    assert curve.steps[recent_part(curve)].tolist() == list(range(first, last + 1))


def test_a_lessons_question_hides_the_answer_on_every_chart():
    session = session_of(lr=0.1)
    session.hides_answer = True
    fit, cost, surface = (chart_of(name, session) for name in ("fit", "cost", "surface"))
    assert ("exact line" in labelled(fit), fit.ink) == (False, Ink.LINE)
    assert (cost.notes, layers(surface, Markers)) == ((), [])


@pytest.mark.parametrize("name", ["fit", "cost", "surface", "slices"])
@pytest.mark.parametrize(
    ("data", "options"),
    [
        ((X, Y), {"lr": 1e300}),
        ((X, Y), {"lr": 1e140, "cost_scale": "linear"}),
        ((X, Y), {"start": (1e150, 0)}),
        (([1e150, 2e150], [1e-150, 3e-150]), {}),
        (([1e-150, 2e-150], [1e150, 3e150]), {}),
        (([1, 2], [0, 0]), {}),
    ],
)
def test_at_the_limits_of_a_float_every_axis_is_still_a_range(name, data, options):
    for chart in describe(name, stepped(3, *data, **options)):
        for low, high in (chart.x.limits, chart.y.limits):
            assert -1e307 < low < high < 1e307
