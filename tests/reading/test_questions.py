"""Every answer that a question offers works, as it is printed."""

import random
import re

import pytest

from tui_linreg.cli.main import main
from tui_linreg.errors import AmbiguityError

PAIRS = "1,12\n2,15\n3,16\n4,18\n"
ASKING = {
    "decimal": "x;y\n1;1.200\n2;950\n3;1.400\n",
    "suffix": "x,y\n1,800\n2,1K\n3,1.2K\n",
    "two suffixes": "x,y\n1,800K\n2,900K\n3,1.2M\n",
    "a suffix left out": "x,y\n1,$1.2m\n2,1.5\n3,$1.9m\n",
    "a suffix left out, or a unit": "x,y\n1,1.2K\n2,1.5\n3,1.9K\n",
    "bedtimes": "x,y\n23:10,8\n00:40,6\n22:30,9\n01:15,5\n",
    "years in the header": "x,y\n2021,2022\n" + PAIRS,
    "a row of words": "x,y\n" + PAIRS + "\npending,TBD\n6,23\n7,24\n",
    "codes": "x,y\n" + PAIRS + "5,-99.9\n6,-99.99\n7,9999\n",
    "order": "x,y\n01/02/2024,1\n01/03/2024,2\n02/04/2024,4\n",
    "mixed orders": "x,y\n13/01/2024,1\n01/14/2024,2\n02/03/2024,4\n02/04/2024,5\n",
    "day or year": "x,y\nJan-10,10\nJan-11,12\nJan-12,15\n",
    "leap year": "x,y\nFeb 27,10\nFeb 28,12\nMar 1,16\n",
    "century": "x,y\n13/01/1999,9\n13/01/60,1\n13/01/05,2\n13/01/80,4\n13/01/15,3\n",
    "row names": "x\ty\n17\t1\t12\n4\t2\t14\n",
    "row names or remarks": "x y z\n1 1 12 north\n2 3 16 south\n",
    "a number split in two": "x,y\n2019,1,200\n2020,1,900\n2021,2,600\n",
    "new names": "x,y\n1,12\n\n2,14\n3,17\nt,v\n1,10\n2,9\n",
    "a title": "x,y\n1,12\n\n2,14\n\nAfter lunch\n3,17\n4,18\n",
    "a restart": "x,y\n1,12\n\n2,15\n3,16\n\n1,10\n2,9\n",
    "a longer table": "x,y\n1,5\n2,7\n\nt,v\n" + (PAIRS + "\n") * 3,
    "a total": "x,y\n" + PAIRS + "10,61\n",
    "unreadable": "x,y\n" + PAIRS + "5,<20\n6,n.d.\n",
}


def endings(path, flags, capsys):
    """The reports that come of following each printed answer, and any question after it."""
    assert len(flags) < 8, f"the questions never end: {flags}"
    arguments = [word for flag in flags for word in flag]
    status = main([str(path), "--headless", "--json", *arguments])
    report, message = capsys.readouterr()
    if status != 2:
        return [report]
    offers = re.findall(r"(--[a-z-]+) (\S+) \(", message.partition("Settle it with")[2])
    assert offers, message
    assert not set(offers) & set(flags), message
    return [end for offer in offers for end in endings(path, [*flags, offer], capsys)]


@pytest.mark.parametrize("name", ASKING)
def test_each_printed_answer_leads_to_a_fit_of_its_own(name, read, tmp_path, capsys):
    with pytest.raises(AmbiguityError):
        read(ASKING[name])
    reports = endings(tmp_path / "data.txt", [], capsys)
    assert len(set(reports)) == len(reports)


def test_stopping_there_stops_at_the_line_that_was_asked_about(read):
    assert read(ASKING["new names"], tables="first").y.tolist() == [12, 14, 17]
    assert read(ASKING["a title"], tables="first").y.tolist() == [12, 14]
    assert read(ASKING["a restart"], tables="first").y.tolist() == [12, 15, 16]
    assert read(ASKING["a longer table"], tables="longest,all").count == 12


def test_calling_one_code_a_value_does_not_take_back_another(read):
    text = "x,y\n" + PAIRS + "5,-999\n6,9999\n"
    with pytest.raises(AmbiguityError) as question:
        read(text, missing="-999")
    skip, keep = question.value.answers
    assert read(text, missing=skip).y.tolist() == [12, 15, 16, 18]
    assert read(text, missing=keep).y.tolist() == [12, 15, 16, 18, 9999]


TROUBLES = [
    "",
    "t;v",
    "\nAfter lunch",
    "7;-999",
    "7;9999",
    "8;1.200",
    "9;2K",
    "9;3K",
    "5;<2",
    "Total;9",
]


@pytest.mark.parametrize("seed", range(60))
def test_no_mix_of_troubles_asks_twice_or_ends_in_a_refusal(read, seed):
    rng = random.Random(seed)
    rows = [f"{n};{3 * n + rng.randint(0, 2)}" for n in range(rng.randint(5, 9))]
    for trouble in rng.sample(TROUBLES, 4):
        rows.insert(rng.randint(3, len(rows)), trouble)
    text = "x;y\n" + "\n".join(rows)

    waiting = [{}]
    while waiting:
        answers = waiting.pop()
        try:
            read(text, **answers)
        except AmbiguityError as question:
            option, offered = question.option, question.answers
        else:
            continue
        assert answers.get(option) not in offered
        waiting += [answers | {option: answer} for answer in offered]


def test_a_lesson_that_names_a_file_and_its_answers_opens(tmp_path, capsys):
    (tmp_path / "shops.csv").write_bytes(
        "t;größe\n1;1.200\n2;1.400\n3;-999\n4;1.800\n".encode("cp1252")
    )
    (tmp_path / "shops.toml").write_text(
        'title = "t"\nquestion = "q"\nanswer = "a"\nfile = "shops.csv"\n'
        'x_col = "t"\ny_col = 2\nencoding = "cp1252"\ndecimal = "comma"\nmissing = [-999]\n'
        'suffix = "unit"\nrow_names = "no"\ntables = "first"\ntotals = "skip"\n'
        'date_order = "dmy"\nyear = 2024\n'
    )
    assert main(["--lesson", str(tmp_path / "shops.toml"), "--headless"]) == 0
    assert "slope = 200.0000, intercept = 1000.0000" in capsys.readouterr().out
