"""Each guess of the reader: where it is sure, where it asks, and where it must not fire."""

import pytest

from tui_linreg.errors import AmbiguityError


def points(data):
    return list(zip(data.x, data.y, strict=True))


def column(cells):
    return "x,y\n" + "".join(f"{cell},{10 + row}\n" for row, cell in enumerate(cells.split()))


def answered(read, text, answer, **options):
    """What is read once a question has been raised, and settled so."""
    with pytest.raises(AmbiguityError) as question:
        read(text, **options)
    assert answer in question.value.answers
    return read(text, **options, **{question.value.option: answer})


# Row numbers

STUDY = {"x_col": "hours", "y_col": "score"}
STUDENTS = [(2, 50), (4, 61), (5, 72)]


@pytest.mark.parametrize(
    "text",
    [
        "   hours  score name\n0      2     50  Ann\n1      4     61  Bob\n2      5     72   Cy\n",
        "  hours score pupil\n7     2    50  A Li\n1     4    61   Bob\n3     5    72    Cy\n",
        "hours score name\n1 2 50 Ann\n2 4 61 Bob\n3 5 72 Cy\n",
        "hours score name\n1 2 50 Ann Lee\n2 4 61 Bob\n3 5 72 Cy\n",
        "hours score name\n1 NA 40 Di\n2 2 50 Ann\n3 4 61 Bob\n4 5 72 Cy\n",
        "name hours score sex\n1 Ann 2 50 f\n2 Bob 4 61 m\n3 Cy 5 72 m\n",
        "hours\tscore\tname\n1\t2\t50\t\n2\t4\t61\tBob\n3\t5\t72\tCy\n",
        "hours,score,name\n9,2,50,Ann\n2,4,61,Bob\n5,5,72,Cy\n",
    ],
)
def test_row_numbers_before_a_last_column_of_text_are_a_question(read, text):
    assert points(answered(read, text, "yes", **STUDY)) == STUDENTS


@pytest.mark.parametrize(
    "text",
    [
        "hours score\n2 50 ok\n4 61 ok\n5 72 redo\n",
        "hours score name\n2 50 Ann Lee\n4 61 Bob Ray\n5 72 Cy Fox\n",
        "id,hours,score\n1,2,50,\n2,4,61,late\n3,5,72,\n",
        "dose,hours,score\n0.5,2,50,ok\n1.5,4,61,ok\n2,5,72,ok\n",
    ],
)
def test_a_remark_at_the_end_shifts_no_name(read, text):
    assert points(read(text, **STUDY)) == STUDENTS


# Years in the header

SHOPS = "A,10,12\nB,20,25\nC,30,33\nD,40,47\n"
BARE_SHOPS = "10,12\n20,25\n30,33\n40,47\n"
SALES = [(10, 12), (20, 25), (30, 33), (40, 47)]


@pytest.mark.parametrize(
    "text",
    [
        "Shop,Sales,Sales\n,2021,2022\n" + SHOPS,
        "Shop,Sales,\n,2021,2022\n" + SHOPS,
        "Shop,Sales,Cost\n,2021,2022\n" + SHOPS,
        ",Sales,Sales\nShop,2021,2022\n" + SHOPS,
        ",Sales,Sales\n,2021,2022\nshop,,\n" + SHOPS,
        "Sales,Sales\n2021,2022\n" + BARE_SHOPS,
        "  Sales\n   2021 2022\n0    10   12\n1    20   25\n2    30   33\n3    40   47\n",
        "  Sales\n   2021 2022\nA    10   12\nB    20   25\nC    30   33\nD    40   47\n",
    ],
)
def test_a_row_of_years_names_the_columns(read, text):
    data = read(text)
    assert (points(data), data.skipped_rows, data.origin.notes) == (SALES, 0, ())
    assert read(text, x_col="2022", y_col="2021").x.tolist() == [12, 25, 33, 47]


def test_a_merged_name_covers_each_of_its_years(read):
    text = "Shop,Sales,,Cost,\n,2021,2022,2021,2022\nA,1,2,3,4\nB,5,6,7,9\n"
    assert points(read(text, x_col="Sales 2022", y_col="Cost 2022")) == [(2, 4), (6, 9)]


def test_values_that_look_like_years_do_not_hide_a_plain_header(read):
    text = "Shop,Sales,Sales\n,2021,2022\nA,1900,2000\nB,2050,1950\n"
    assert points(read(text)) == [(1900, 2000), (2050, 1950)]


@pytest.mark.parametrize("rows", [SALES, [(1000, 1200), (2500, 2600), (3000, 3300), (4000, 4700)]])
def test_years_with_no_other_sign_are_a_question_unless_one_is_named(read, rows):
    text = "Sales,Cost\n2021,2022\n" + "".join(f"{x},{y}\n" for x, y in rows)
    assert points(answered(read, text, "skip")) == rows
    assert points(answered(read, text, "keep")) == [(2021, 2022), *rows]
    assert points(read(text, x_col="2021", y_col="2022")) == rows


@pytest.mark.parametrize(
    "text",
    [
        "year,price\n2000,1950\n2001,2100\n2002,2200\n2003,2250\n",
        "area,rent\n2000,1950\n900,1000\n1200,1300\n1500,1400\n",
        "flat,area,rent\n,2000,1950\nb,900,1000\nc,1200,1300\nd,1500,1400\n",
        "begun,ended\n2000,2001\n1990,1994\n1970,1972\n2010,2011\n",
        "2000,1950\n900,1000\n1200,1300\n1500,1400\n",
    ],
)
def test_a_first_point_may_look_like_years(read, text):
    data = read(text)
    assert (data.count, data.x[0]) == (4, 2000)


# Midnight, and the full hour


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ("01:00 00:30 23:30 23:00", [25, 24.5, 23.5, 23]),
        ("22:00 23:00 22:30 23:30 00:30 01:00", [22, 23, 22.5, 23.5, 24.5, 25]),
        ("23:00 23:30 00:15 23:45 00:30 01:00", [23, 23.5, 24.25, 23.75, 24.5, 25]),
        ("23:00 23:00 00:00 00:00 01:00", [23, 23, 24, 24, 25]),
        ("1:00am 12:30am 11:30pm 11:00pm", [25, 24.5, 23.5, 23]),
        ("58:30 59:15 59:45 00:30 01:15", [58.5, 59.25, 59.75, 60.5, 61.25]),
        ("01:15 00:30 59:45 59:15", [61.25, 60.5, 59.75, 59.25]),
    ],
)
def test_a_log_counts_on_where_its_clock_starts_again(read, times, expected):
    data = read(column(times))
    assert data.x.tolist() == expected
    assert "counts on from" in data.origin.notes[-1]


@pytest.mark.parametrize(
    ("times", "counted_on", "as_written"),
    [
        ("23:00 00:30 22:30 01:15", [23, 24.5, 22.5, 25.25], [23, 0.5, 22.5, 1.25]),
        ("22:00 23:00 00:00 01:00 09:00", [22, 23, 24, 25, 33], [22, 23, 0, 1, 9]),
        ("08:00 16:00 00:00 08:00", [8, 16, 24, 32], [8, 16, 0, 8]),
        ("08:00 00:00 16:00 08:00", [32, 24, 16, 8], [8, 0, 16, 8]),
        ("11:00 12:00 1:00 2:00", [11, 12, 13, 14], [11, 12, 1, 2]),
        ("40:00 51:00 00:00 12:00", [40, 51, 60, 72], [40, 51, 0, 12]),
    ],
)
def test_times_that_may_pass_midnight_are_a_question(read, times, counted_on, as_written):
    assert answered(read, column(times), "yes").x.tolist() == counted_on
    assert answered(read, column(times), "no").x.tolist() == as_written


def test_a_time_to_predict_at_counts_on_too(read):
    read_typed = read(column("01:00 00:30 23:30 23:00")).origin.read_x
    assert read_typed("23:15; 00:45") == [("23:15", 23.25), ("00:45", 24.75)]


def test_a_stopwatch_that_starts_again_is_a_question(read):
    minutes = [*range(0, 60, 5), 0, 5]
    text = column(" ".join(f"{minute}:00" for minute in minutes))
    assert answered(read, text, "no").x.tolist() == minutes


@pytest.mark.parametrize(
    "hours",
    [
        [9, 17, 12, 8],
        [8, 12, 16, 8, 12, 16],
        [2, 13, 22, 7, 19, 0],
        [23, 18, 13, 8, 3],
        [0, 12, 0, 12],
        [25, 58, 31, 4, 47],
        [3, 4, 2, 5, 3],
    ],
)
def test_times_of_day_and_durations_stay_as_written(read, hours):
    assert read(column(" ".join(f"{hour}:00" for hour in hours))).x.tolist() == hours


# A suffix that some cells lack


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("$1.25m 1.5 $2m", [1.25e6, 1.5e6, 2e6]),
        ("$1.25m $1.5 $2m 0", [1.25e6, 1.5e6, 2e6, 0]),
        ("$1.25m 1.5 1700000 1900000 $2m", [1.25e6, 1.5e6, 1.7e6, 1.9e6, 2e6]),
        ("1.25bn -1.5 2bn", [1.25e9, -1.5e9, 2e9]),
        ("1.25K 1.5 2K", [1250, 1500, 2000]),
    ],
)
def test_a_number_far_too_small_for_the_suffixes_is_a_question(read, cells, expected):
    assert answered(read, column(cells), "all").x.tolist() == expected
    assert abs(answered(read, column(cells), "magnitude").x[1]) == 1.5


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("$1.25m 950000 $2m", [1.25e6, 950_000, 2e6]),
        ("$1.25m 0 $2m", [1.25e6, 0, 2e6]),
        ("$1.25k $800 $2k", [1250, 800, 2000]),
        ("$5 $80 $1.25k $3k $2m", [5, 80, 1250, 3000, 2e6]),
    ],
)
def test_a_number_written_in_full_is_taken_as_it_is(read, cells, expected):
    assert read(column(cells)).x.tolist() == expected


def test_a_lone_suffix_is_a_question_in_a_column_of_any_length(read):
    data = answered(read, column("800 950 " * 20 + "1.2K"), "magnitude")
    assert (data.count, data.x[-1]) == (41, 1200)


# Gaps

ABOVE = "x,y\n3,7\n1,2\n5,9\n"


@pytest.mark.parametrize("options", [{}, {"x_col": "x", "y_col": "y"}])
@pytest.mark.parametrize("gap", ["\npending,TBD\n", "absent,sick\n\n", "Day two\nx,y\n"])
def test_rows_like_the_others_are_not_left_out_unasked(read, gap, options):
    text = ABOVE + gap + "4,8\n2,4\n6,13\n"
    assert answered(read, text, "all", **options).y.tolist() == [7, 2, 9, 8, 4, 13]
    assert answered(read, text, "first", **options).y.tolist() == [7, 2, 9]


@pytest.mark.parametrize(
    "below",
    [
        "\nt,v\n400,8\n500,4\n",
        "\nt,v\n4,800\n2,400\n",
        "\nt,v\n3,8\n1,4\n",
        "\nt,v,w\n4,8,1\n2,4,1\n",
        "\nday,v\n2024-01-01,8\n2024-01-02,4\n",
        "\nSecond run\nt,v\n4,8\n2,4\n",
        "\nslope,intercept\n1.75,0.75\n",
    ],
)
def test_a_table_unlike_the_first_is_left_out_with_a_note(read, below):
    data = read(ABOVE + below)
    assert data.y.tolist() == [7, 2, 9]
    assert "starts another table" in data.origin.notes[0]


def test_a_wider_table_on_the_same_sheet_is_left_out_with_a_note(read):
    text = "x,y,\n3,7,\n1,2,\n5,9,\n,,\nt,v,w\n4,8,1\n2,4,1\n"
    assert read(text).y.tolist() == [7, 2, 9]


def test_many_rows_whose_cells_cannot_be_placed_are_a_question(read):
    text = "id x y\n1 1 2\n2 2 4\n3 3 7\n4 8\n5 9\n6 13\n"
    assert answered(read, text, "skip").y.tolist() == [2, 4, 7]
