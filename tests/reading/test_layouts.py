"""Where the table is, and which columns are meant. Every file here holds the same three points."""

import io
from datetime import date

import openpyxl
import pytest

from tui_linreg import InputError
from tui_linreg.reading import ColumnsNeededError, source

POINTS = [(1, 2.5), (2, 4), (3, 7.25)]
ROWS = "1,2.5\n2,4\n3,7.25\n"
NUMERIC_PREAMBLE = """Study 7, run 12
   Data   (lines 9 to 11)
   3 Observations
   B0   -0.26   0.23
   B1    1.00   0.42E-03
Residual  34   26.6   0.78

"""


def points(data):
    return list(zip(data.x, data.y, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n" + ROWS,
        "y,x\n2.5,1\n4,2\n7.25,3",
        "Title\n\n X , Y \n" + ROWS + "\n\n",
        "Title,\n,\nx,y\n" + ROWS + ",\n,\n",
        "Author,Someone\nRows,3\nx,y\n" + ROWS,
        "# made today, by hand\nx,y\n1,2.5\n# 9,9\n2,4 # checked\n\n3,7.25\n",
        "# x y\n1 2.5\n2 4\n3 7.25\n",
        "x,y\n# a remark\n" + ROWS,
        "x,y\ns,m\n" + ROWS,
        "x,y\n(days),[apples]\n" + ROWS,
        "x,y\n,kg\n" + ROWS,
        "x,y,\n1,2.5,\n2,4,\n3,7.25,\n",
        "x,y\n1,2.5,\n2,4,\n3,7.25,\n",
        "x,y\n1,2.5,odd\n2,4\n3,7.25\n",
        "x,y,note\n1,2.5\n2,4,fine\n3,7.25\n",
        "x,y,,,\n1,2.5,,slope,2.4\n2,4,,,\n3,7.25,,,\n",
        ",x,y\n0,1,2.5\n1,2,4\n2,3,7.25\n",
        '"x","y"\n"7",1,2.5\n"8",2,4\n"9",3,7.25\n',
        '"x" "y"\n"a b" 1 2.5\n"c" 2 4\n"d" 3 7.25\n',
        "sep=;\nx;y\n1;2,5\n2;4\n3;7,25\n",
        "n x y\na 1,0 2,5\nb 2,0 4,0\nc 3,0 7,25\n",
        "x y\n1 2,5\n2 4\n3 7,25\n",
        "x\t\ty\n1\t\t2.5\n2\t4\n3\t\t7.25\n",
        "x\ty\n1\t2.5\n2 4\n3\t7.25\n",
        "x\tgap\ty\n1\t\t2.5\n2\t5\t4\n3\t\t7.25\n",
        "x   other      y\n1       8    2.5\n2              4\n3       9   7.25\n",
        "city        x  y\nNew York    1  2.5\nLos Angeles 2  4\nSan Jose    3  7.25\n",
        "  x     y\n---  ----\n  1   2.5\n  2     4\n  3  7.25\n",
        "| x | y |\n|---|---|\n| 1 | 2.5 |\n| 2 | 4 |\n| 3 | 7.25 |\n",
        'note,x,y\n"two\nlines, 5",1,2.5\n"a, b",2,4\n5" disk,3,7.25\n',
        "rank,x,y\n#1,1,2.5\n#2,2,4\n#3,3,7.25\n",
        "z,x,y\nNA,1,2.5\n5,2,4\noops,3,7.25\n",
        NUMERIC_PREAMBLE
        + "Data:   y     x\n      2.5     1\n        4     2\n     7.25     3\n   \n",
        "a line of prose, number 1\n" * 3000 + "x,y\n" + ROWS,
        "Version,Build\n4,7\n\nx,y\n" + ROWS,
        "Started,2024-01-31,10:00:00\nx,y\n" + ROWS,
        "x,y\n1 2.5\n2,4\n3,7.25\n",
        "x,y\n1,2.5\n2;4\n3,7.25\n",
        "x;y\n1;2.5\n2;4\n3, 7.25\n",
        "x,y\n1,2.5 ± 0.1\n2,4 ± 0.1\n3,7.25+/-0.2\n",
        "'x','y'\n'1','2.5'\n'2','4'\n'3','7.25'\n",
        'x,y\n="1",="2.5"\n="2",="4"\n="3",="7.25"\n',
        '"x,y"\n"1,2.5"\n"2,4"\n"3,7.25"\n',
        '"x,""y"""\n"1,""2,5"""\n"2,4"\n"3,""7,25"""\n',
        "(x, y)\n(1, 2.5)\n(2, 4)\n(3, 7.25)\n",
        "x,1,2,3\ny,2.5,4,7.25\n",
        "y;2,5;4;7,25\nx;1;2;3\n\n",
        "x: 1 2 3\ny: 2.5 4 7.25\n",
        "x = [1, 2, 3]\ny = [2.5, 4, 7.25]\n",
    ],
    ids=lambda text: repr(text[:40]),
)
def test_named_columns_are_found(read, text):
    data = read(text)
    assert (points(data), data.skipped_rows) == (POINTS, 0)
    assert (data.origin.x_name.lower(), data.origin.y_name.lower()) == ("x", "y")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (ROWS, ("column 1", "column 2")),
        ("My data\n" + ROWS, ("column 1", "column 2")),
        ("Time (s) Distance (m)\n1 2.5\n2 4\n3 7.25", ("Time (s)", "Distance (m)")),
        ("Hours of sun   Crop yield\n1   2.5\n2   4\n3   7.25", ("Hours of sun", "Crop yield")),
        ('"Age\n(years)",Size\n' + ROWS, ("Age (years)", "Size")),
        ("Unnamed: 0,a,b,c\n0,1,2.5,u\n1,2,4,v\n2,3,7.25,w", ("a", "b")),
        (",0,1\n0,1,2.5\n1,2,4\n2,3,7.25", ("0", "1")),
        ("Country,2019,2020\nA,1,2.5\nB,2,4\nC,3,7.25", ("2019", "2020")),
        (",size\n" + ROWS, ("column 1", "size")),
        ("1\t2.5\n2,4\n3,7.25\n", ("column 1", "column 2")),
        ("[[1, 2.5],\n [2, 4],\n [3, 7.25]]\n", ("column 1", "column 2")),
        ("1,2,3\n2.5,4,7.25\n", ("column 1", "column 2")),
        ("at,a,b\n9:00,1,2.5\n9:05,2,4\n9:10,3,7.25\n", ("a", "b")),
    ],
)
def test_the_only_two_numeric_columns_are_used(read, text, names):
    data = read(text)
    assert (points(data), (data.origin.x_name, data.origin.y_name), data.skipped_rows) == (
        POINTS,
        names,
        0,
    )


def test_columns_by_name_or_position(read):
    text = "a,Größe ,c,c\n9,1,2.5,0\n8,2,4,0\n5,3,7.25,1\n"
    assert points(read(text, x_col=" GRÖSSE", y_col="3")) == POINTS
    with pytest.raises(ColumnsNeededError, match="2  Größe"):
        read(text)
    with pytest.raises(InputError, match='several columns are named "c"'):
        read(text, x_col="a", y_col="c")
    with pytest.raises(InputError, match='no column "5"'):
        read(text, x_col="a", y_col="5")


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("x,y\nNA,NA\n1,2.5\n\n9\n2,4\n#N/A,5\n3,7.25\n4,inf\n", (2, 5, 7, 9)),
        ("9,\n" + ROWS, (1,)),
        ("x,y\nabout 1,2\n1,2.5\nx,y\n2,4\n3,7.25\nSource: a book", (2, 4, 7)),
        ("who,x,y\na,1,2.5\nb,2,4\nc,3,7.25\nTotal,6,13.75\nMean,2,4.583\n", (5, 6)),
        ("x,y\n1,2.5 kg\n2,4 kg\n3,7.25 kg\n4,900 g\n", (5,)),
    ],
)
def test_unusable_rows_are_skipped_and_located(read, text, lines):
    data = read(text, unreadable="skip")
    assert (points(data), data.skipped_lines) == (POINTS, lines)


def test_a_second_table_is_left_out_and_said_to_be(read):
    data = read("x,y\n" + ROWS + "\nslope,intercept\n2.4,-0.2\n")
    assert (points(data), data.origin.notes) == (
        POINTS,
        ("Line 6 starts another table, which was left out.",),
    )


STACKED = [
    ["Calibration"],
    ["x", "y"],
    *POINTS,
    [],
    ["volume", "push", "pull", "twist"],
    *([n, n * n, 7 - n, 3] for n in range(1, 30)),
    [],
    ["t", "v"],
    [1, 8],
    [2, 9],
]


def as_text(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def as_padded_text(rows):
    return as_text([*row, "", "", "", ""][:4] for row in rows)


def as_workbook(rows):
    cells = {f"{'ABCD'[c]}{r}": v for r, row in enumerate(rows, 1) for c, v in enumerate(row)}
    return workbook(S=cells)


@pytest.mark.parametrize("written", [as_text, as_padded_text, as_workbook])
def test_a_named_column_picks_its_table(read, written):
    content = written(STACKED)
    assert points(read(content, x_col="x", y_col="y")) == POINTS
    assert points(read(content, x_col="volume", y_col="3")) == [(n, 7 - n) for n in range(1, 30)]
    assert points(read(content, y_col="V")) == [(1, 8), (2, 9)]
    with pytest.raises(InputError, match="A table of 3 rows stands above a far longer one"):
        read(content)
    with pytest.raises(InputError, match='no column "speed"'):
        read(content, x_col="speed")


def test_named_columns_settle_where_the_rows_break_off(read):
    text = "x,y\n" + ROWS + "t,v\n1,8\n2,9\n"
    assert points(read(text, x_col="x", y_col="y")) == POINTS
    assert points(read(text, x_col="t", y_col="v")) == [(1, 8), (2, 9)]


def test_a_named_column_picks_its_sheet(read):
    first = {"A1": "a", "B1": "b", "A2": 1, "B2": 2, "A3": 2, "B3": 3}
    content = workbook(One=first, Two=first | {"A1": "t", "B3": 9})
    assert points(read(content, x_col="t")) == [(1, 2), (2, 9)]


def test_a_named_column_picks_its_row_of_the_header(read):
    text = "axis,1,2\nsecond,Volt,Volt\n1,9,2.5\n2,8,4\n3,5,7.25\n"
    data = read(text, x_col="axis", y_col="2")
    assert (points(data), data.origin.x_name, data.origin.y_name) == (POINTS, "axis", "2")
    assert points(read(text, x_col="second", y_col="3")) == POINTS
    assert read(text, x_col="1", y_col="2").y.tolist() == [9, 8, 5]


def test_a_log_whose_cells_are_parted_by_spaces_and_commas(read):
    text = "".join(f"03/14/2024 10:00:1{x} {x:.2f}C, {y:.2f}C\n" for x, y in POINTS)
    assert points(read(text, x_col="2", y_col="3")) == POINTS
    assert points(read(text, x_col="3", y_col="4")) == POINTS
    spaced_names = "name, x, y\n" + "".join(f"Standard {x}, {x}, {y}\n" for x, y in POINTS)
    assert points(read(spaced_names)) == POINTS


def test_a_short_header_in_a_comma_file_is_a_question(read):
    with pytest.raises(InputError, match="--row-names yes"):
        read("x,y\n1,2,5\n2,4,7\n")
    assert points(read("x,y\n1,2,5\n2,4,7\n", row_names="yes")) == [(2, 5), (4, 7)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(read, encoding, end):
    text = "température °C;coût €\n1;2,5 €\n2;4 €\n3;7,25 €\n".replace("\n", end)
    data = read(text.encode(encoding))
    assert (points(data), data.origin.x_name, data.origin.y_name) == (
        POINTS,
        "température °C",
        "coût €",
    )


def test_short_utf8_is_not_taken_for_windows_1252(read):
    assert read("µm;Ω\n" + "".join(f"{n};−{n}\n" for n in range(8))).origin.y_name == "Ω"


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for cell, value in rows.items():
            sheet[cell] = value
    book.save(content)
    return content.getvalue()


def test_workbooks(read):
    days = {f"B{n + 3}": date(2024, 2, 27 + n) for n in (0, 1, 2)}
    table = {
        "A1": "A title",
        "B2": "day",
        "C2": "size",
        "C3": 1.125,
        "C4": "#DIV/0!",
        "C5": 3,
    } | days
    content = workbook(Notes={"A1": "hello"}, Data=table, More={"A1": 1, "B1": 2, "A2": 3, "B2": 5})
    data = read(content)
    assert (points(data), data.skipped_lines) == ([(0, 1.125), (2, 3)], (4,))
    assert points(read(content, sheet="more")) == [(1, 2), (3, 5)]
    assert read(workbook(S={"C4": 1, "D4": 2, "C5": 3, "C6": 4, "D6": 9})).skipped_lines == (5,)
    with pytest.raises(InputError, match="cells"):
        read(workbook(S={"A1": 1, "XFD1048576": 1}))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("x,y\n", "only a header"),
        ("1\n2\n3\n", "two numbers"),
        ('price\n"1,200"\n"2,350"\n"3,100"\n', "two numbers"),
        ("x,y\n1,2 of 10\n2,4 of 10\n3,7 of 20\n", 'such as "2,4 of 10"'),
        ("x,y\n59:30,1\n1:00:30,2\n", "with hours or with minutes"),
        ("x,y\n1,2\n", "at least two points"),
        (bytes(range(256)) * 4, "binary"),
        (bytes(100), "binary"),
        ('"x","y"\n1,2\n3,4\n5,6\n'.encode("utf-16-le"), "binary, or needs --encoding"),
        (b"PK\x03\x04 broken", "not a readable .xlsx"),
        ("x,y\n1,2\n2,1,200\n3,5\n", "line 3 has 3 cells"),
        ('x,y,z\n1,2,a\n2,3,"b\n3,5,c\n4,6,d\n', "line 3 opens a quote"),
        ("1," * 10_001 + "\n", "10,000 columns"),
        ("1,2\n" + "3" * 1_000_001, "1,000,000 characters"),
        ("1,2\n" * 5000 + "3" * 1_100_001 + "\n1,2", "1,000,000 characters"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_refusal_names_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(("limit", "unit"), [("MAX_BYTES", "bytes"), ("MAX_ROWS", "lines")])
def test_size_limits(read, monkeypatch, limit, unit):
    monkeypatch.setattr(source, limit, 50)
    with pytest.raises(InputError, match=f"limit of 50 {unit}"):
        read(ROWS * 20)
