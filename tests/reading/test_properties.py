import csv
import io
import os
import random

import pytest

from tests.reading.test_layouts import workbook
from tui_linreg import InputError


@pytest.mark.parametrize("seed", range(200))
def test_one_table_in_many_forms_gives_the_same_numbers(read, seed):
    rng = random.Random(seed)
    count = 12_000 if seed % 10 == 0 else rng.randint(4, 40)  # the long ones reach the bulk paths
    points = [(rng.randint(-999, 9999) / 4, rng.randint(1, 10**8) / 100) for _ in range(count)]
    separator, mark = rng.choice(",;\t| "), rng.choice(".,")
    grouping, currency = rng.choice(["", ","]), rng.choice(["", "", "$", "€"])
    swap = str.maketrans(",.", ".,") if mark == "," else {}
    header = ["x", "y", *["label", "z"][: rng.randint(0, 2)]]
    rows = [
        [f"{x:.2f}".translate(swap), currency + f"{y:{grouping}.2f}".translate(swap), "é b", "7"]
        for x, y in points
    ]
    gaps = sorted(rng.sample(range(count), rng.choice([0, 0, 1, 2])))
    for gap in gaps:
        rows[gap][rng.randint(0, 1)] = rng.choice(["NA", "nan", "?"] + [""] * (separator != " "))
    order = rng.sample(range(len(header)), len(header))
    table = [[row[index] for index in order] for row in [header, *rows]]
    if rng.random() < 0.3:
        table = [[str(n - 1) if n else "id", *row] for n, row in enumerate(table)]
    if rng.random() < 0.2 and separator != " ":
        table = [[*row, ""] for row in table]
    above = rng.choice(
        ["", "Results\n\n", "# note 1\n# note 2\n", "Exported 2024-01-05 at 10:30\n"]
    )
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(table)
    content = (above + text.getvalue()).replace("\n", rng.choice(["\n", "\r\n", "\r"]))

    data = read(content.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))

    assert list(zip(data.x, data.y, strict=True)) == [
        p for n, p in enumerate(points) if n not in gaps
    ]
    assert data.skipped_lines == tuple(gap + 2 + above.count("\n") for gap in gaps)


PIECES = [
    *'0123456789,,;;\t  \n\n\n\r""#.-e|/:x$%(',
    "NA",
    "1,5",
    "2024-01-31",
    "1/2/24",
    "\0",
    "é",
    "٣",
]


def garbage(seed):
    rng = random.Random(seed)
    if seed % 4 == 0:
        return rng.randbytes(rng.randint(1, 300))
    if seed % 4 == 1:
        return "".join(rng.choices(PIECES, k=rng.randint(1, 120))).encode()
    good = "x,y\n" + "".join(f"{n},{n * n}.5\n" for n in range(rng.choice([3, 9, 1500])))
    content = bytearray(good.replace(",", rng.choice(",; \t")).encode())
    if seed % 40 == 2:
        content = bytearray(workbook(S={"A1": 1, "B1": 2, "A2": 3, "B2": 5}))
    for _ in range(rng.randint(1, 8)):
        at = rng.randrange(len(content))
        content[at : at + 1] = rng.choice(PIECES).encode()
    return bytes(content)


@pytest.mark.parametrize("block", range(int(os.environ.get("FUZZ_ROUNDS", "8"))))
def test_arbitrary_bytes_give_points_or_our_own_error(read, block):
    outcomes = set()
    for seed in range(100 * block, 100 * block + 100):
        try:
            outcomes.add(len(read(garbage(seed)).x) >= 2)
        except InputError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize("seed", [2002, 8002, 15253])
def test_damaged_archives_and_dates_that_are_all_unreadable(read, seed):
    with pytest.raises(InputError):
        read(garbage(seed))
