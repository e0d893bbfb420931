"""Files that invite a wrong line. Unless it says otherwise, each holds points on y = 2x + 10."""

import io
import random
import zipfile
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import pytest

from tests.reading.test_layouts import workbook
from tui_linreg import InputError
from tui_linreg.errors import AmbiguityError
from tui_linreg.reading import ColumnsNeededError, Selection, Source, body, open_table

SHOPS = "A,1,12\nB,2,14\nC,3,16\nD,4,18\n"
PAIRS = "1,12\n2,14\n3,16\n4,18\n"


def line_of(data):
    return pytest.approx(data.bowl.minimum, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("id,x,y,notes\n7,1,12\n8,2,14\n3,3,16\n", 0),
        ("id x y notes\n7 1 12\n8 2 14\n3 3 16\n", 0),
        ("x y\nr1 1 12\nr2 2 14\nr3 3 16\n", 0),
        ("shop,x,y\n" + SHOPS + "Total,10,60\n\nSource: a survey\n", 2),
        ("shop,x,y\nAll shops,10,60\n" + SHOPS, 1),
        (
            "shop,x,y\nA,1,12\nB,2,14\nNorth total,3,26\nC,3,16\nD,4,18\n"
            "South total,7,34\nGrand total,10,60\n",
            3,
        ),
        ("shop,x,y\n" + SHOPS + "Average,2.5,15\nSD,1.29,2.58\nMin,1,12\nMax,4,18\nn,4,4\n", 5),
        ("name,x,y\nAl,1,12\nMax,2,14\nMin,3,16\nJo,4,18\n", 0),
        ("x,y\n" + PAIRS + "\nSecond run\nt,v\n1,10\n2,9\n3,8\n4,7\n5,6\n6,1\n", 0),
        ("x,y\n" + PAIRS + "\nSecond run\nx,y\n1,10\n2,9\n", 0),
        ("x,y\n" + PAIRS + "\na,b,c\n" + "1,10,3\n" * 9, 0),
        ('place,x,y\n"Elm\n#4",1,12\n"Oak\n\n5,6",2,14\n#3,3,16\n', 0),
        ("x,y\n1,12\n#9,9\n2,14\n3,16\n", 1),
        ("% A title\n% x, y, sd\n 1  12  3\n 2  14  1\n 3  16  2\n", 0),
        ("# x  y\n# s  mm\n1 12\n2 14\n", 0),
        ("x,y\n1,$12\n2,14¢\n3,$16\n4,18\n5,$20\n", 1),
        ("x,y\n1,12 m\n2,14 m\n3,16 m\n4,0.018 km\n5,20\n", 1),
        ("x,y\n1,$12\n2,14\n3,16\n4,18\n", 0),
        ("x,y\n-5,0\n1,12%\n2,14%\n3,0.16\n4,18%\n", 1),
        ("x,y\n-5,0\n-5,0\n-5,0\n1,12%\n", 0),
        ("x,y\n" + PAIRS + "5,2000¢\n", 1),
        ("x,y\n" + PAIRS + "Mean,15\nSlope,2\nIntercept,10\nSource: Smith, page 3\n", 4),
        ("bird,site,x,y\na,b,1,12\na,b,2,14\nc,d,,\nc,e,..,..\nc,e,ND,ND\nc,d,3,16\n", 3),
        ("bird,site,x,y\na,b,1,12\n\nc,d,,\n\nc,d,3,16\n", 1),
        ("bird,site,x,y\na,b,1,12\nc,d,3,16\n\nt,v\n1,5\n2,3\n", 0),
        ('"x" "y" "site"\n"7" 1 12 "north"\n"3" 2 14 "south"\n', 0),
        ('"x","y","site"\n"a",1,12,"north"\n"b",2,14,\n', 0),
        ("x,y\n1,12,fine\n2,14,odd\n3,16,fine\n", 0),
        ('x,y\n1,$12\n495,$1k\n499995,$1m\n995,"$2,000"\n', 0),
        ("x,temperature\n1,12K\n2,14K\n", 0),
        ('x,y\n"$1,200",2410.00%\n"$1,300",2610.00%\n', 0),
        ("x,y\n2005-06,4020\n2006-07,4022\n2012-13,4034\n", 0),
        ("x,y\nJan 10,10\nJan 11,12\nJan 13,16\n", 0),
        ("x,y\n30-Dec,10\n31-Dec,12\n2-Jan,16\n", 0),
        ("x,y\nNov-22,10\nDec-22,70\nJan-23,132\n", 0),
        ("x,y\n31/12/68,10\n01/01/69,12\n13/01/69,36\n", 0),
        ("x y\n2024-01-01 18:00 10\n2024-01-02 06:00 11\n2024-01-03 18:00 14\n", 0),
        ("x,y\n1,12\n2,14\n\nSecond\nt,v\n1,5\n2,3\n4,1\n", 0),
        ("x y\n1 12 ok\n2 14\n3 16 redo it\n4 18\n5 2 million\n6 22\n7 24\n", 1),
        ("x,y\n-54.5,-99\n1,12\n2,14\n3,16\n", 0),
    ],
    ids=lambda value: repr(value)[:50],
)
def test_read_without_a_question(read, text, skipped):
    data = read(text)
    assert (line_of(data), data.skipped_rows) == ((2, 10), skipped)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("x,y\n395,800\n495,1K\n595,1.2K\n", {"suffix": "magnitude"}),
        ("x,y\n" + PAIRS + "995,2K\n", {"suffix": "magnitude"}),
        ("x,y\n" + PAIRS + "5,20K\n", {"suffix": "unit"}),
        ("x,y\n1,12M\n2,14M\n", {"suffix": "unit"}),
        ("x,y\n" + PAIRS + "5,-99.99\n", {"missing": "-99.99"}),
        ("x,y\n" + PAIRS + "9999,20\n5,-999\n", {"missing": "9999,-999"}),
        ('x,y\n995,"2,000"\n1495,"3,000"\n3,"18,00"\n1995,"4,000"\n0,10\n', {"decimal": "point"}),
        ("x,y\n" + PAIRS + "10,60\n", {"totals": "skip"}),
        ("x,y\n" + PAIRS + "5,-99.9\n6,-99.99\n", {"missing": "-99.9,-99.99"}),
        ("channel,gain\n1,5\n2,7\n\nx,y\n" + PAIRS * 3, {"tables": "longest"}),
        ("x,y\n" + PAIRS + "t,v\n1,10\n2,9\n", {"tables": "first"}),
        ("x,y\n" + PAIRS + "\n# run 2\n1,10\n2,9\n", {"tables": "first"}),
        ("x,y\n1,12\n2,14\n\nAfter lunch\n3,16\n4,18\n", {"tables": "all"}),
        ("x\ty\n17\t1\t12\n4\t2\t14\n", {"row_names": "yes"}),
        ("x y site\n1 1 12 north\n2 3 16 south\n", {"row_names": "yes"}),
        ("x,y\n1,12\n2,14²\n3,16\n4,1/2\n5,<20\n6,22\n7,24*\n", {"unreadable": "skip"}),
        ("x,y\n1,12\n\n2,14\n3,16\nt,v\n1,10\n2,9\n", {"tables": "first"}),
        ("x,y\n" + PAIRS + "5,-999\n494.5,999\n", {"missing": "-999,none"}),
        ("x,y\nJan-10,10\nJan-11,12\nJan-12,14\n", {"date_order": "md"}),
        ("x,y\nFeb 27,10\nFeb 28,12\nMar 1,16\n", {"year": 2024}),
        (
            "x,y\n01/02/2024,10\n01/03/2024,12\n13/01/2024,NA\n01/05/2024,16\n01/06/2024,18\n",
            {"date_order": "mdy"},
        ),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_two_readings_are_a_question_that_an_option_settles(read, text, answer):
    with pytest.raises(AmbiguityError, match="--" + next(iter(answer)).replace("_", "-")):
        read(text)
    assert line_of(read(text, **answer)) == (2, 10)


def test_an_unquoted_thousand_does_not_hide_in_an_empty_column(read):
    with pytest.raises(InputError, match='"1,200" may be one number'):
        read("x,y,notes\n445,900\n595,1,200\n745,1,500\n")


def test_a_code_of_nines_can_be_a_value(read):
    assert read("x,y\n" + PAIRS + "5,999\n", missing="none").count == 5


def test_a_column_that_cannot_be_read_is_not_passed_over(read):
    with pytest.raises(ColumnsNeededError):
        read("id,week,crop\n1,3,4 bags\n2,5,7 bags\n3,6,9 bags\n")


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("身長;体重", "cp932"),
        ("время;путь", "cp1251"),
        ("时间;距离", "gbk"),
        ("ťažba;čas", "cp1250"),
        ("키;몸무게", "cp949"),
    ],
)
def test_the_numbers_never_depend_on_the_code_page(read, names, encoding):
    content = f"{names}\r\n1;12,0\r\n2;14,0\r\n".encode(encoding)
    assert line_of(read(content)) == (2, 10)
    assert read(content, encoding=encoding).origin.x_name == names.split(";")[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"x": 1, "y": 2},\n{"x": 2, "y": 5}]', "JSON"),
        ('<?xml version="1.0"?>\n<a>1 2</a>', "XML"),
        (b"MATLAB 5.0 MAT-file\0\1", ".mat"),
    ],
)
def test_a_format_that_is_not_read_is_named(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_zip_is_called_a_zip(read):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("data.csv", PAIRS)
    with pytest.raises(InputError, match="is a zip archive"):
        read(content.getvalue())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8", "UTF8", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_named_encoding_works_with_or_without_a_byte_order_mark(read, encoding, mark):
    content = f"{mark}größe,y\n{PAIRS * 3}".encode(encoding.removesuffix("-sig"))
    assert read(content, encoding=encoding).origin.x_name == "größe"


def test_a_wrong_encoding_is_named(read):
    with pytest.raises(InputError, match="not in utf-8"):
        read("größe,y\n1,2\n".encode("cp1252"), encoding="utf-8")


def test_a_loop_of_links_is_a_clear_error(read, tmp_path):
    try:
        (tmp_path / "loop.csv").symlink_to(tmp_path / "loop.csv")
    except OSError:
        pytest.skip("this system does not let us make links")
    with pytest.raises(InputError, match=r"loop\.csv: cannot read it"):
        open_table(Source(str(tmp_path / "loop.csv")), Selection())


def sheet(*rows, left=0):
    return workbook(
        S={
            f"{'ABCDEFG'[left + c]}{r}": v
            for r, row in enumerate(rows, 1)
            for c, v in enumerate(row)
        }
    )


def test_a_workbooks_cells_stay_typed(read):
    assert read(sheet(("x", "y"), (1.125, 950), (1.2, 1.234))).y.tolist() == [950, 1.234]
    hours = [(timedelta(hours=h), h) for h in (20, 30.5, 100)]
    assert read(sheet(("t", "y"), *hours)).x.tolist() == [20, 30.5, 100]
    moments = [(datetime(2024, 1, 2, 6), 1), (datetime(2024, 2, 1), 2)]
    assert read(sheet(("t", "y"), *moments)).x.tolist() == [0, 29.75]
    assert read(
        sheet(("a", "b", "c"), (1, 2, 3), (4, 5, 7), left=1), x_col="2", y_col="4"
    ).y.tolist() == [3, 7]


def formatted_sheet(rows, formats):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [("x", "y"), *rows]:
        book.active.append(row)
    for row in book.active.iter_rows(min_row=2):
        for cell, number_format in zip(row, formats, strict=True):
            cell.number_format = number_format
    book.save(content)
    return content.getvalue()


def test_a_workbooks_times_count_on_past_midnight(read):
    hours = [22, 23.5, 24, 25, 49, 24 * 70]
    content = formatted_sheet([(hour / 24, hour) for hour in hours], ["h:mm", "0"])
    assert read(content).x.tolist() == pytest.approx(hours)
    days = [(datetime(1900, 3, 1), 1), (datetime(1900, 3, 3), 2)]
    assert read(sheet(("x", "y"), *days)).x.tolist() == [0, 2]


def test_a_row_of_errors_is_skipped_and_counted_as_in_a_csv(read):
    import xlwt

    rows = [("x", "y"), (1, 12), (2, 14), (3, 16), ("#DIV/0!", "#REF!"), (1, 12), (2, 14)]
    old, content = xlwt.Workbook(), io.BytesIO()
    page = old.add_sheet("S")
    for r, row in enumerate(rows):
        for c, value in enumerate(row):
            (page.row(r).set_cell_error if r == 4 else page.row(r).write)(c, value)
    old.save(content)
    for data in map(
        read, ["".join(f"{x},{y}\n" for x, y in rows), sheet(*rows), content.getvalue()]
    ):
        assert (data.count, data.skipped_lines) == (5, (5,))


@pytest.mark.parametrize(("style", "is_noted"), [("0%", True), ("0.0%", True), ("0.0", False)])
def test_the_report_says_how_a_workbooks_percentages_were_taken(read, style, is_noted):
    data = read(formatted_sheet([(1, 0.12), (2, 0.14)], ["0", style]))
    assert data.y.tolist() == [0.12, 0.14]
    assert any("12% is 0.12" in note for note in data.origin.notes) == is_noted


@pytest.mark.parametrize("style", ["0%", "0.0%"])
def test_percentages_on_another_sheet_are_not_spoken_of(read, style):
    book = openpyxl.load_workbook(io.BytesIO(formatted_sheet([(1, 0.1), (2, 0.3)], ["0", style])))
    plain = book.create_sheet("Plain")
    for row in [("x", "y"), (1, 12), (2, 14)]:
        plain.append(row)
    book.save(content := io.BytesIO())
    assert read(content.getvalue(), sheet="Plain").origin.notes == ('Read from sheet "Plain".',)
    assert "12% is 0.12" in read(content.getvalue()).origin.notes[1]


def test_percentages_on_another_ods_sheet_are_not_spoken_of(read):
    from odf.opendocument import OpenDocumentSpreadsheet
    from odf.table import Table, TableCell, TableRow

    document, content = OpenDocumentSpreadsheet(), io.BytesIO()
    for kind in ("percentage", "float"):
        document.spreadsheet.addElement(table := Table(name=kind))
        for row in [(1, 12), (2, 14)]:
            table.addElement(cells := TableRow())
            for value in row:
                cells.addElement(TableCell(valuetype=kind, value=value))
    document.write(content)
    assert read(content.getvalue(), sheet="float").origin.notes == ('Read from sheet "float".',)
    assert "12% is 0.12" in read(content.getvalue()).origin.notes[1]


def test_formulas_with_no_values_and_a_panic_are_named(read, monkeypatch):
    with pytest.raises(InputError, match="formulas with no stored values"):
        read(sheet(("id", "x", "y"), (1, 5, "=B2*2"), (2, 7, "=B3*2")))

    class Panicking:
        def from_filelike(self):
            raise type("PanicException", (BaseException,), {})("index out of bounds")

    monkeypatch.setattr("tui_linreg.reading.workbook.CalamineWorkbook", Panicking)
    with pytest.raises(InputError, match="index out of bounds"):
        read(sheet((1, 2), (3, 4)))


def test_xls_and_ods(read):
    import xlwt
    from odf.opendocument import OpenDocumentSpreadsheet
    from odf.table import Table, TableCell, TableRow

    old, content, table = xlwt.Workbook(), io.BytesIO(), Table(name="S")
    page = old.add_sheet("S")
    for r, row in enumerate([(1.125, 12.25), (2, 14)]):
        table.addElement(cells := TableRow())
        for c, value in enumerate(row):
            page.write(r, c, value)
            cells.addElement(TableCell(valuetype="float", value=value))
    old.save(content)
    assert line_of(read(content.getvalue())) == (2, 10)
    document, content = OpenDocumentSpreadsheet(), io.BytesIO()
    document.spreadsheet.addElement(table)
    document.write(content)
    assert zipfile.is_zipfile(content)
    assert line_of(read(content.getvalue())) == (2, 10)


def test_an_excel_2_sheet(read):
    numbers = [(r, c, v) for r, row in enumerate([(1, 12), (2, 14)]) for c, v in enumerate(row)]
    records = [
        np.array([3, 15, r, c], "<u2").tobytes() + bytes(3) + np.array(v, "<f8").tobytes()
        for r, c, v in numbers
    ]
    assert line_of(read(b"\t\0\4\0\0\0\x10\0" + b"".join(records) + b"\n\0\0\0")) == (2, 10)


def disturbed(seed):
    """A noisy table under several disturbances, its true points, and whether it is still clean."""
    rng = random.Random(seed)
    count = 4000 if seed % 15 == 0 else rng.randint(6, 25)
    true = [(n * 7 + 3, round(900 + 300 * n + rng.uniform(0, 200))) for n in range(count)]
    kinds = set(rng.sample(range(14), rng.randint(0, 4)))
    separator = rng.choice(",;\t")

    def written(y):
        text = (
            f"{y:,}"
            if 0 in kinds
            else f"{y / 1000:g}K"
            if 1 in kinds and 1000 < y < 10**6
            else str(y)
        )
        return "$" * (2 in kinds) + text

    rows = [[f"site {n}", str(x), written(y)] for n, (x, y) in enumerate(true)]
    extras = {3: "-999", 4: written(5000) + "¹", 5: "NA", 6: "3 kg"}
    for kind in kinds & extras.keys():
        rows.insert(
            rng.randrange(len(rows)), ["odd", "4", "$" * (kind == 3 and 2 in kinds) + extras[kind]]
        )
    if 7 in kinds:
        total = ["Total", str(sum(x for x, _ in true)), written(sum(y for _, y in true))]
        rows.insert(rng.choice([0, len(rows)]), total)
    if 8 in kinds:
        rows[rng.randrange(len(rows))][0] += "\n# annex" if 7 not in kinds else ""
    rows.insert(0, ["place", "x", "y", *["notes"] * (9 in kinds)])
    rows = [["Survey 2024"], []] * (10 in kinds) + rows + [[], ["Source: us"]] * (11 in kinds)
    rows += [[], ["Check run"], ["name", "t", "v"], ["a", "1", "5"], ["b", "2", "3"]] * (
        12 in kinds
    )
    quoted = [[f'"{c}"' if separator in c or "\n" in c else c for c in row] for row in rows]
    text = "".join(separator.join(row) + "\r\n"[13 not in kinds :] for row in quoted)
    return text, true, not kinds & {0, 1, 3}


@pytest.mark.parametrize("seed", range(300))
def test_any_mix_of_disturbances_gives_the_true_points_or_a_question(read, seed):
    text, true, is_clear = disturbed(seed)
    answers = {"decimal": "point", "suffix": "magnitude", "missing": "-999"}
    try:
        data = read(text)
    except AmbiguityError:
        assert not is_clear
        data = read(text, **answers)
    assert np.column_stack([data.x, data.y]) == pytest.approx(np.array(true), rel=1e-12)


@pytest.mark.parametrize("seed", range(0, 300, 15))
def test_the_csv_library_changes_nothing(read, monkeypatch, seed):
    def outcome():
        data = read(disturbed(seed)[0], decimal="point", suffix="magnitude", missing="-999")
        return data.x.tolist(), data.y.tolist(), data.skipped_rows, data.skipped_lines

    in_bulk = outcome()
    monkeypatch.setattr(body, "LARGE", 10**9)
    assert outcome() == in_bulk


@pytest.mark.parametrize("seed", range(40))
def test_a_clean_file_gets_no_question_and_every_bit(read, seed):
    rng = np.random.default_rng(seed)
    table = rng.normal(
        rng.choice([0, 50, 1e4]), 10.0 ** rng.integers(-3, 4), (rng.choice([5, 60, 3000]), 2)
    )
    form = (
        rng.choice(["{!r}", "{:.2f}", "{:.3f}", "{:.8e}", "{:.0f}"])
        if abs(table).max() > 20
        else "{!r}"
    )
    cells = [
        [form.format(value) for value in row]
        for row in (table + np.arange(len(table))[:, None]).tolist()
    ]
    data = read("x,y\n" + "\n".join(map(",".join, cells)))
    assert np.column_stack([data.x, data.y]).tolist() == [[*map(float, row)] for row in cells]
