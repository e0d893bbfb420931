"""Size never changes the reading.

Each table is some ordinary rows and then a few odd ones. It is read with few ordinary rows, and
then with enough to push the odd ones past the sample, into the CSV library, and into a later block.
"""

import random

import pytest

from tests.reading.test_layouts import workbook
from tui_linreg import InputError
from tui_linreg.errors import AmbiguityError
from tui_linreg.reading import body, table

SHORT = 120


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    """The same thresholds, but nearer, so that the test is quick."""
    monkeypatch.setattr(body, "LARGE", 1 << 11)
    monkeypatch.setattr(body, "BLOCK", 1 << 13)


def outcome(read, content, padding, **options):
    """The question or the refusal; or else the first points, the odd ones and the rows skipped."""
    try:
        data = read(content, **options)
    except AmbiguityError as question:
        return question.option, list(question.answers)
    except InputError as error:
        return type(error), "".join(filter(str.isalpha, str(error)))
    points = list(zip(data.x.tolist(), data.y.tolist(), strict=True))
    return points[:SHORT], points[padding:], data.skipped_rows


def check_every_size(read, header, row, odd_rows, **options):
    outcomes = []
    row_length = len(row(SHORT)) + 1
    thresholds = [table.SAMPLE_CHARACTERS[0], body.FIRST_BLOCK + body.LARGE, 2 * body.BLOCK]
    for padding in [SHORT, *(int(1.3 * size / row_length) for size in thresholds)]:
        rows = [row(n % SHORT) for n in range(padding)]
        text = "\n".join([header, *rows, *odd_rows]) + "\n"
        outcomes.append(outcome(read, text, padding, **options))
    assert outcomes[1:] == outcomes[:1] * len(thresholds)
    return outcomes[0]


@pytest.mark.parametrize(
    ("header", "row", "odd_rows", "expected"),
    [
        ("x;y", "{0};{0}", ["7;1.000"], "decimal"),
        ("x,y", "{0},{0}", ["7,1.000"], "decimal"),
        ("x,y", "{0},1{0:02}.125", ["7,950"], None),
        ("x,y", "{0},5.{0:03}", ["7,950"], "decimal"),
        ("x,y", "{0},5.{0:03}", ["7,950.000"], [(7, 950)]),
        ("x,y", "{0},{0}.25", ["7,1\0004", "8,9"], [(8, 9)]),
        ("x,y,note", "{0},{0}.25,a", ['7,8,"\0"'], [(7, 8)]),
        ("x\ty\tz", "{0}\t5.{0:03}\t1", ["7\t5.000\t2,5"], "decimal"),
        ("x;y;z", "{0};5,{0:03};1", ["7;5,000;2,5"], [(7, 5)]),
        ("x,y", "{0},{0}", ["7,$8"], [(7, 8)]),
        ("x,y", "{0},{0}.5", ['7,"2,5"', "8,1.234"], [(7, 2.5), (8, 1.234)]),
        ("x,y", "{0},{0}", ["7,1.2K", "8,3K"], "suffix"),
        ("x,y", "{0},{0}", ["7,-999"], "missing"),
        ("x,y", "{0},{0}", ["t,v", "1,2", "3,4"], "tables"),
        ("a,b,c", "{0},{0},", ["7,8,9", "8,9,10"], None),
        ("x,y,notes", "{0},4{0:02}", ["7,1,200"], None),
        ("a,b,x,y", "p,q,{0},{0}.5", ["r,s,,", "r,s,..,..", "r,s,7,8"], [(7, 8)]),
    ],
)
def test_a_late_oddity_counts_as_an_early_one_does(read, header, row, odd_rows, expected):
    found = check_every_size(read, header, row.format, odd_rows)
    if expected is not None:
        assert found[0 if isinstance(expected, str) else 1] == expected


ORDINARY = ["{0}", "{0}.5", "{0},5", "4.{0:03}", "4,{0:03}", "${0}", "{0}%", "{0}e1", "{0} kg"]
ODD = [
    "1.000",
    "1,000",
    "950",
    "2.5",
    "2,5",
    "1.234,5",
    "0",
    "NA",
    "",
    "$7",
    "3%",
    "<5",
    "4\0",
    "2K",
]


@pytest.mark.parametrize("seed", range(120))
def test_any_table_reads_the_same_when_padded_past_each_threshold(read, seed):
    rng = random.Random(seed)
    separator = rng.choice(",;\t")

    def line(cells):
        return separator.join(f'"{cell}"' if separator in cell else cell for cell in cells)

    forms = rng.choices(ORDINARY, [4, 2, 2, 3, 1, 1, 1, 1, 1], k=3)
    odd_rows = []
    for _ in range(rng.randint(1, 2)):
        cells = [form.format(7) for form in forms]
        cells[rng.randrange(3)] = rng.choice(ODD)
        odd_rows.append(line(cells))
    options = rng.choice([{}, {}, {"decimal": "point"}, {"decimal": "comma"}])
    check_every_size(
        read, line("xyz"), lambda n: line(form.format(n) for form in forms), odd_rows, **options
    )


@pytest.mark.parametrize("rows", [3, 700])
def test_a_table_is_found_below_one_of_any_length(read, rows):
    upper = "a,b\n" + "".join(f"{n},{n % 7}\n" for n in range(rows))
    text = upper + "\nt,v\n" + "".join(f"{n},{2 * n}\n" for n in range(6 * rows))
    with pytest.raises(AmbiguityError, match="--tables longest"):
        read(text)
    assert read(text, tables="first").count == rows
    assert read(text, tables="longest").count == 6 * rows
    assert read(text, x_col="t", y_col="v").count == 6 * rows


@pytest.mark.parametrize("top", [5, 400])
def test_a_sheets_table_is_found_below_a_preamble_of_any_length(read, top):
    cells = {f"A{row}": "a remark" for row in range(1, top)}
    cells |= {f"A{top}": 1, f"B{top}": 2, f"A{top + 1}": 3, f"B{top + 1}": 5}
    assert read(workbook(S=cells)).y.tolist() == [2, 5]


def test_a_nul_is_survived_at_the_real_block_size(read, monkeypatch):
    monkeypatch.undo()
    rows = [f"{n},{n}.25" for n in range(9000)]
    rows[7000] = "7000,7\0000.25"
    assert read("x,y\n" + "\n".join(rows)).skipped_lines == (7002,)
