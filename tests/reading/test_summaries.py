"""A name never drops a row. Only arithmetic does, and where that is in doubt the reader asks."""

import random
import statistics

import pytest

from tui_linreg.errors import AmbiguityError

SHOPS = [("A", 11, 52), ("B", 23, 71), ("C", 30, 103), ("D", 47, 138), ("E", 52, 166)]
MORE_SHOPS = [("F", 17, 66), ("G", 38, 110), ("H", 61, 179)]


def table(rows):
    return "name,x,y\n" + "".join(f"{name},{x},{y}\n" for name, x, y in rows)


def points(data):
    return list(zip(data.x, data.y, strict=True))


def unnamed(rows):
    return [(x, y) for _, x, y in rows]


def figure(name, function, rows=SHOPS):
    _, x, y = zip(*rows, strict=True)
    return name, round(function(x), 2), round(function(y), 2)


TOTAL = figure("Total", sum)
MEAN = figure("Mean", statistics.mean)
DEVIATION = figure("SD", statistics.stdev)
ALL_SHOPS = SHOPS + MORE_SHOPS
WITH_DAKOTA = [*SHOPS, ("SD", 20, 70)]


@pytest.mark.parametrize(
    "name",
    ["SD", "comet se", "Mean Girls", "Standard 1", "Max", "Average", "Total Recall", "All-Bran"],
)
@pytest.mark.parametrize("position", range(6))
def test_a_name_never_drops_a_row(read, name, position):
    rows = [*SHOPS[:position], (name, 35, 115), *SHOPS[position:]]
    assert points(read(table(rows))) == unnamed(rows)


@pytest.mark.parametrize(
    "rows",
    [
        [(f"Standard {n}", 2 * n, n * n) for n in range(1, 6)],
        [("Poor", 1, 10), ("Poor", 3, 30), ("Average", 2, 20), ("Good", 4, 41), ("Good", 5, 48)],
        [("Al", 1, 10), ("Jo", 2, 20), ("Max", 3, 30), ("Ed", 4, 41), ("Bo", 5, 48)],
        [("good", 1, 2.5), ("poor", 2, 4), ("average", 3, 7.25)],
        [("Alien", 1, 9), ("Heat", 2, 4), ("Total Recall", 3, 7)],
        [("a", 1, 1), ("b", 2, 2), ("c", 3, 3), ("d", 2, 2), ("Mean Girls", 2, 2)],
        [("a", -1, -2), ("b", 1, 2.5), ("c", -2, -4), ("d", 2, 3.5), ("centre", 0, 0)],
        [("a", 3, 64), ("b", 1, 64), ("c", 9, 512), ("d", 4, 128), ("e", 6, 256)],
        [("a", 3, 2), ("b", 1, 3), ("c", 9, 10), ("d", 4, 4), ("e", 6, 1)],
        [*SHOPS[:2], ("China", 170, 600), *SHOPS[2:]],
        [("K", 0, 0), ("L", 5, 3), ("M", 2, 9), ("J", 9, 9), ("N", 0, 0)],
    ],
)
def test_chance_agreement_drops_nothing(read, rows):
    assert points(read(table(rows))) == unnamed(rows)


@pytest.mark.parametrize("seed", range(40))
def test_small_whole_numbers_under_suspicious_names_all_stay(read, seed):
    rng = random.Random(seed)
    words = ["All About", "Mean", "Sum of", "Mad Max", "Count", "Heat", "Alien", "Up"]
    top = rng.choice([1, 2, 5])
    rows = [
        (f"{rng.choice(words)} {n}", rng.randint(0, top), rng.randint(0, top)) for n in range(200)
    ]
    assert points(read(table(rows))) == unnamed(rows)


@pytest.mark.parametrize(
    ("rows", "real"),
    [
        ([*SHOPS, TOTAL], SHOPS),
        ([figure("All shops", sum), *SHOPS], SHOPS),
        ([*SHOPS[:3], TOTAL, *SHOPS[3:]], SHOPS),
        ([*SHOPS, ("Total", MEAN[1], TOTAL[2])], SHOPS),
        ([*SHOPS, ("Total", TOTAL[1], TOTAL[2] + 1)], SHOPS),
        ([*SHOPS, figure("Class average", statistics.mean)], SHOPS),
        ([*SHOPS, figure("n", len), MEAN, DEVIATION, figure("Median", statistics.median)], SHOPS),
        ([*SHOPS, figure("Min", min), figure("Max", max)], SHOPS),
        (
            [*SHOPS, figure("Mittelwert", statistics.mean), figure("Streuung", statistics.pstdev)],
            SHOPS,
        ),
        ([*WITH_DAKOTA, figure("Total", sum, WITH_DAKOTA)], WITH_DAKOTA),
        ([*SHOPS, ("X", 9, ""), ("Total", TOTAL[1] + 9, TOTAL[2])], SHOPS),
        (
            [
                *SHOPS,
                figure("North total", sum),
                *MORE_SHOPS,
                figure("South total", sum, MORE_SHOPS),
                figure("Grand total", sum, ALL_SHOPS),
            ],
            ALL_SHOPS,
        ),
        ([TOTAL, *SHOPS, figure("Total", sum, MORE_SHOPS), *MORE_SHOPS], ALL_SHOPS),
        (
            [
                *SHOPS,
                MEAN,
                DEVIATION,
                *MORE_SHOPS,
                figure("Mean", statistics.mean, MORE_SHOPS),
                figure("SD", statistics.stdev, MORE_SHOPS),
            ],
            ALL_SHOPS,
        ),
    ],
)
def test_arithmetic_drops_a_summary_unless_told_to_keep_it(read, rows, real):
    assert points(read(table(rows))) == unnamed(real)
    assert points(read(table(rows), totals="keep")) == unnamed(row for row in rows if row[2] != "")


def test_thousands_of_subtotals_are_all_found(read):
    rows = []
    for year in range(2500):
        rows += [("men", year, year + 5), ("women", year, 9), ("Total", year, year + 14)]
    assert points(read(table(rows))) == unnamed(row for row in rows if row[0] != "Total")


@pytest.mark.parametrize(
    "rows",
    [
        [*SHOPS, ("Total", 190, 700)],
        [*SHOPS, ("Total", 3.25, TOTAL[2])],
        [*SHOPS, ("SD", 90, 3)],
        [*SHOPS, MEAN, DEVIATION, ("CV", 0.52, 0.44)],
        [*SHOPS, figure("Standardabweichung", statistics.stdev)],
        [*SHOPS, figure("", sum)],
        [*SHOPS, figure("Max", max)],
        [figure("Finland", sum), *SHOPS],
        [*SHOPS[:2], figure("World", sum), *SHOPS[2:]],
        [*SHOPS[:4], figure("", sum), *SHOPS[4:]],
        [*SHOPS[:2], ("World", 31, TOTAL[2]), *SHOPS[2:]],
        [*SHOPS[:2], ("World", TOTAL[1], 99), *SHOPS[2:]],
        [("Total", 900, 2100), *SHOPS],
        [*SHOPS, figure("Keskiarvo", statistics.mean), figure("Hajonta", statistics.stdev)],
    ],
)
def test_a_doubtful_row_that_would_move_the_line_is_a_question(read, rows):
    with pytest.raises(AmbiguityError, match=r"--totals skip .* or --totals keep"):
        read(table(rows))
    assert points(read(table(rows), totals="skip")) == unnamed(SHOPS)
    assert points(read(table(rows), totals="keep")) == unnamed(rows)


def test_a_doubtful_row_on_the_line_is_a_point(read):
    assert read("x,y\n1,2\n2,4\n3,6\n6,12\n").count == 4
