"""What --figure and --history may replace."""

import os
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from PIL import Image

posix = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")


def someone_elses(name):
    """A plot of theirs, which even speaks of us."""
    if name.endswith("gif"):
        Image.new("P", (9, 9)).save(name, comment="made with tui-linreg in mind")
        return
    figure = Figure((1, 1))
    figure.text(0, 0, "tui-linreg")
    figure.savefig(name, metadata={"Title": "tui-linreg"})


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf", "a.gif"])
def test_a_figure_replaces_only_a_figure_of_ours(cli, name):
    someone_elses(name)
    theirs = Path(name).read_bytes()
    status, _, error = cli("--steps 1 --charts fit --figure", name)
    assert (status, Path(name).read_bytes()) == (2, theirs)
    assert "not marked as a figure of ours" in error
    assert cli("--steps 0 --charts fit --force --figure", name)[0] == 0
    first = Path(name).read_bytes()
    assert cli("--steps 1 --charts fit --figure", name)[0] == 0
    assert Path(name).read_bytes() not in (theirs, first)


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.pdf", b"%PDF-1.5\n%\xd0\xd4\xc5\xd8\n"), ("a.svg", b'<svg width="9"><g>')],
)
def test_a_document_that_includes_our_figure_is_not_ours(cli, name, start):
    cli("--steps 0 --charts cost --figure", name)
    Path(name).write_bytes(start + Path(name).read_bytes())
    assert "Will not replace" in cli("--figure", name)[2]


@pytest.mark.parametrize("option", ["--history a.csv", "--charts cost --figure a.svg"])
def test_a_read_only_file_is_replaced_only_by_force(cli, option):
    cli(f"--steps 1 {option}")
    [path] = Path().iterdir()
    path.chmod(0o444)
    kept = path.read_bytes()
    status, _, error = cli(f"--steps 2 {option}")
    assert (status, "it is read-only" in error, path.read_bytes()) == (2, True, kept)
    assert cli(f"--steps 2 --force {option}")[0] == 0
    assert (list(Path().iterdir()), path.read_bytes() != kept) == ([path], True)


@posix
@pytest.mark.parametrize(
    "options", ["--history a.png", "--figure a.png --history b.csv", "--force --figure a.png/c.png"]
)
def test_a_loop_of_links_is_named(cli, options):
    Path("a.png").symlink_to("b.png")
    Path("b.png").symlink_to("a.png")
    status, output, error = cli(options)
    assert (status, output) == (2, "")
    assert error.endswith('png": its symbolic links go round in a loop.\n')


@posix
def test_a_link_is_followed_and_kept(cli):
    Path("link.csv").symlink_to("real.csv")
    assert cli("--steps 1 --history link.csv")[0] == 0
    assert (Path("link.csv").is_symlink(), Path("real.csv").read_text()[:5]) == (True, "step,")
