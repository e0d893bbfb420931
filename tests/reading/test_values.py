import pytest

from tui_linreg.errors import AmbiguityError


def column(cells, header="x\ty", separator="\t"):
    return header + "\n" + "".join(f"{n}{separator}{cell}\n" for n, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["-.18", "1E3", "+2.", "1.5D-2"], [-0.18, 1000, 2, 0.015]),
        (["1,234", "5,5"], [1.234, 5.5]),
        (["1,234", "5.5"], [1234, 5.5]),
        (["1,234", "0,250"], [1.234, 0.25]),
        (["1,234", "7,380,500"], [1234, 7380500]),
        (["1.234", "1.234,5"], [1234, 1234.5]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1\xa0234,5", "2'000", "3 000"], [1234.5, 2000, 3000]),
        (["12,34,567.5", "1"], [1234567.5, 1]),
        (["$1,200.50", "-$3", "$-4", "($5.00)", "R$ 6", "7"], [1200.5, -3, -4, -5, 7]),
        (["12%", "7,5 %"], [12, 7.5]),
        (["−1", "2-", "１２"], [-1, -2, 12]),
        (["1,234E+02", "5"], [123.4, 5]),
        (["1.5", "2,5"], [1.5, 2.5]),
    ],
)
def test_numbers(read, cells, values):
    assert read(column(cells)).y.tolist() == values


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [
        (column(["1,234", "987"]), 1234, 1.234),
        (column(['"1,234"', '"2,345"'], "x,y", ","), 1234, 1.234),
        (column(["1.800", "20"], "x;y", ";"), 1.8, 1800),
        (column(["1.800\t0,5", "2.400\t1,5"], "x\ty\tz"), 1.8, 1800),
        (column(["1.200", "950"]), 1.2, 1200),
        (column(["1.200 €", "1.400 €"]), 1.2, 1200),
        (column(["1,234", "1.5", "2,5"]), 1234, 1.234),
    ],
)
def test_an_ambiguous_mark_is_never_guessed(read, text, point, comma):
    with pytest.raises(AmbiguityError, match="--decimal point"):
        read(text)
    assert read(text, decimal="point", unreadable="skip").y[0] == point
    assert read(text, decimal="comma", unreadable="skip").y[0] == comma


def test_the_option_does_not_overrule_a_columns_own_proof(read):
    data = read("x\ty\n1.5\t1,234\n2.125\t2,345\n", decimal="comma")
    assert (data.x.tolist(), data.y.tolist()) == ([1.5, 2.125], [1.234, 2.345])


@pytest.mark.parametrize(("last", "first"), [("5,5", 1.234), ("5.5", 1234)])
def test_late_proof_counts_but_one_odd_cell_does_not(read, last, first):
    assert read(column(["1,234"] * 20_000 + [last] * 1000)).y[0] == first
    with pytest.raises(AmbiguityError):
        read(column(["1,234"] * 20_000 + [last]))


def test_late_proof_against_an_assumed_point_is_not_ignored(read):
    text = column(["1.234"] * 40_000 + ["1.234.567"])
    with pytest.raises(AmbiguityError):
        read(text)
    assert set(read(text, decimal="comma").y) == {1234, 1234567}


def dated(dates):
    return "Date\tvalue\n" + "".join(f"{date}\t{n}\n" for n, date in enumerate(dates))


@pytest.mark.parametrize(
    "dates",
    [
        ("2024-03-02", "2024-02-28"),
        ("2024/3/2", "2024/02/28"),
        ("03/02/2024", "2/28/2024"),
        ("02/03/24", "28/02/24"),
        ("2.3.2024", "28.02.2024"),
        ("2 Mar 2024", "28-Feb-24"),
        ("March 2nd, 2024", "Wed, Feb 28, 2024"),
        ("20240302", "20240228"),
        ("45353", "45350"),
        ("2024-03-02T02:00:00+02:00", "2024-02-28 00:00:00Z"),
        ("2024/3/2 0:0:0", "2024/2/28 0:0:0"),
        ("3/2/2024 12:00 AM", "2/28/2024 0:00"),
    ],
)
def test_dates_count_days_from_the_earliest(read, dates):
    data = read(dated(dates))
    assert (data.x.tolist(), data.origin.x_name) == ([3, 0], "Date (days since 2024-02-28)")


def test_months_and_times_of_day(read):
    assert read(dated(["2024-01", "Feb 2024", "03/2024"])).x.tolist() == [0, 31, 60]
    assert read(dated(["2024-01-01 06:00", "2024-01-02 18:00"])).x.tolist() == [0, 1.5]


@pytest.mark.parametrize("quarters", [("2023Q4", "2024-Q2"), ("Q4 2023", "q2/2024")])
def test_a_quarter_is_its_first_day(read, quarters):
    data = read(dated(quarters))
    assert (data.x.tolist(), data.origin.x_name) == ([0, 183], "Date (days since 2023-10-01)")


@pytest.mark.parametrize(
    ("times", "values", "name"),
    [
        (["0:45", "10:30", "75:00"], [0.75, 10.5, 75], "time (decimal)"),
        (["09:00:00", "09:00:36", "10:15:00"], [9, 9.01, 10.25], "time (decimal hours)"),
        (["12:30 AM", "12:30 pm", "9:00 AM"], [0.5, 12.5, 9], "time (decimal hours)"),
        (["23:30", "00:00", "00:15"], [23.5, 24, 24.25], "time (decimal)"),
        (["9:6:0", "9:15:9", "20:13:48"], [9.1, 9.2525, 20.23], "time (decimal hours)"),
        (["9:54", "10:6", "10:15"], [9.9, 10.1, 10.25], "time (decimal)"),
        (["23:30", "00:00", "12:00"], [23.5, 0, 12], "time (decimal)"),
    ],
)
def test_times_without_a_date(read, times, values, name):
    data = read("level,time\n" + "".join(f"{n},{time}\n" for n, time in enumerate(times)))
    assert (data.x.tolist(), data.origin.x_name) == (pytest.approx(values), name)


def test_aligned_spaces_keep_a_time_with_its_date(read):
    assert read("2024-01-01 06:00   1\n2024-01-02 18:00   2\n").x.tolist() == [0, 1.5]


def test_date_order_is_decided_over_the_whole_column(read):
    early = ["01/02/2024", "01/03/2024"] * 10_000
    assert read(dated([*early, "13/03/2024"])).x[1] == 29
    assert read(dated([*early, "03/13/2024"])).x[1] == 1
    assert read(dated(["1/1/2023", "1/1/2024"])).x[1] == 365
    with pytest.raises(AmbiguityError, match="--date-order dmy"):
        read(dated(early))
    with pytest.raises(AmbiguityError, match="not all in one order"):
        read(dated(["13/01/2024", "01/14/2024"]))
    assert read(dated(early), date_order="mdy").x[1] == 1


def test_a_large_file_skips_cells_in_another_unit_as_a_small_one_does(read):
    odd = ["1,5", "($2.00)", "12$34", "1,23,4.5", "3 kg", "", "1e3", "-$1,200.25", "7 %"]
    expected = [-2, 1000, -1200.25]
    assert read(column(["$1,000.50"] * 9000 + odd)).y[9000:].tolist() == expected


def test_a_thousands_point_late_among_decimal_commas(read):
    data = read("x;y\n" + "1,5;2,5\n" * 40_000 + "3;1.200\n")
    assert (data.x[-2:].tolist(), data.y[-2:].tolist()) == ([1.5, 3], [2.5, 1200])


@pytest.mark.parametrize("impossible", ["2024-02-30", "0000-01-01"])
def test_an_impossible_date_is_skipped(read, impossible):
    text = dated(["2024-02-28", impossible, "2024-03-01"])
    with pytest.raises(AmbiguityError, match=f'such as "{impossible}" on line 3'):
        read(text)
    assert read(text, unreadable="skip").skipped_lines == (3,)


def test_losing_over_a_fifth_of_the_filled_cells_is_a_question(read):
    good, gaps = [str(n) for n in range(8)], ["", "NA"] * 10
    assert read(column([*good, *gaps, "<5", "trace"])).count == 8
    with pytest.raises(AmbiguityError, match=r'3 of 11 filled cells .* such as "<5" on line 30'):
        read(column([*good, *gaps, "<5", "trace", "trace"]))


def test_ratios_are_not_taken_for_times(read):
    with pytest.raises(AmbiguityError, match='such as "1:2"'):
        read(dated(["1:2", "1:4", "1:8", "1:16", "1:32", "1:48", "1:56"]))
