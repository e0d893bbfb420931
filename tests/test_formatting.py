import pytest

from tui_linreg.formatting import apart, cell, printable


@pytest.mark.parametrize("value", [0.0, 76.8, -7680.0, -1.2345678e-300, 9.9999999e99, -0.000123456])
@pytest.mark.parametrize("width", [4, 6, 9, 12, 18])
def test_a_cell_is_true_and_never_touches_its_neighbour(value, width):
    text = cell(value, width)
    assert (len(text), text[0]) == (width, " ")
    assert (text.endswith("…") and width < 9) or float(text) == pytest.approx(
        value, rel=0.25, abs=0
    )


def test_close_numbers_are_told_apart():
    assert apart(0.0254518, 0.02545177) == ("0.0254518", "0.02545177")


def test_text_loses_what_a_terminal_would_obey():
    assert printable("a\x1b[2J\x9b\u202eb\n c") == "a?[2J??b c"
