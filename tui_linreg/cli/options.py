"""The command line's options. Those for settings come from where the settings are declared."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from .. import __version__
from ..charts.figure.choices import CHARTS
from ..errors import InputError
from ..formatting import printable
from ..reading import READING_SETTINGS
from ..session.plan import SETTINGS
from ..settings import Setting

EXAMPLES = """\
examples:
  tui-linreg
  tui-linreg --file data/Test_Dataset.csv --lr 0.01 --tol 1e-3 --max-iter 10000
  tui-linreg --xvals 1,2,3,4,5 --yvals 2,4,6,8,10 --lr 0.01 --tol 1e-3
  tui-linreg --optimizer gd,momentum,adam
  tui-linreg --lr 0.01 --steps 100 --figure fit.png

Without the screen, the exit status is 0 if the run converged or made its --steps,
1 if not, and 2 for bad input. In the app, press ? for the keys."""
ALL_SETTINGS = SETTINGS | READING_SETTINGS
_COMMON = ("x_col", "y_col", "lr", "steps", "tol")
_CHOSEN_BY_US = {"lr": "0.01, or chosen to suit the method", "standardize": "only if needed"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{printable(message, 400)}. See tui-linreg --help.")


def parse_options(arguments: Sequence[str]) -> argparse.Namespace:
    options = build_parser().parse_args(_attach_negative_values(arguments))
    has_values = options.xvals is not None or options.yvals is not None
    if sum([options.path is not None, options.file is not None, has_values]) > 1:
        raise InputError("Give the data one way: a path, --file, or --xvals with --yvals.")
    if (options.xvals is None) != (options.yvals is None):
        raise InputError("--xvals and --yvals go together.")
    if options.json and options.plot:
        raise InputError("--json prints JSON alone, so it cannot go with --plot.")
    if options.charts is not None and options.figure is None:
        raise InputError("--charts chooses what --figure draws, so it needs --figure.")
    options.file = options.path if options.file is None else options.file
    if options.file == "":
        raise InputError("The file name is empty.")
    if [options.file, *(options.check or [])].count("-") > 1:
        raise InputError(
            "Standard input can be read only once: give the data or the log as a file."
        )
    return options


def given_settings(options: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name in ALL_SETTINGS if (value := getattr(options, name)) is not None}


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="tui-linreg",
        usage="%(prog)s [FILE | --xvals X,… --yvals Y,…] [options]",
        description="Watch gradient descent fit y = mx + b, step by step.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        add_help=False,
    )
    titles = dict.fromkeys(["Common", *(one.group for one in ALL_SETTINGS.values()), "Output"])
    groups = {title: parser.add_argument_group(title.lower()).add_argument for title in titles}

    add = groups["Common"]
    add("path", nargs="?", metavar="FILE", help="a table or a workbook (default: ten points)")
    add("--xvals", metavar="X,…", help="x values, in place of a file")
    add("--yvals", metavar="Y,…", help="y values, as many as x values")
    for name in (*_COMMON, *(name for name in ALL_SETTINGS if name not in _COMMON)):
        _add_setting(groups["Common" if name in _COMMON else ALL_SETTINGS[name].group], name)
    add(
        "--check", nargs="+", metavar="LOG", help="judge what your own descent printed; - is a pipe"
    )
    add("--lesson", metavar="NAME", help="a bundled lesson, a .toml file, or a folder of them")
    add("--figure", metavar="FILE", help="no screen; draw charts to a .png, .svg, .pdf or .gif")
    add("--headless", action="store_true", help="no screen; the default if output is redirected")
    add("-h", "--help", action="help", help="show this")

    groups["Reading"]("--file", help="the same as FILE; - reads a pipe")
    groups["Screen"]("--paused", action="store_true", help="start paused at step 0")
    add = groups["Output"]
    add("--json", action="store_true", help="no screen; print the result as JSON")
    add("--plot", action="store_true", help="no screen; print the fit and cost charts too")
    add("--charts", metavar="NAME,…", help=f"of {', '.join(CHARTS)} (default: fit,cost)")
    add("--history", metavar="FILE.csv", help="write every step to this file at the end")
    add("--force", action="store_true", help="let --history or --figure replace any file")
    add("--completion", choices=("bash", "zsh", "tcsh"), help="print a shell's completion script")
    add("--version", action="version", version=f"%(prog)s {__version__}")
    return parser


def _add_setting(add: Any, name: str) -> None:
    setting: Setting = ALL_SETTINGS[name]
    text = setting.help + "; a list races" * setting.races
    if name in SETTINGS and (setting.default not in (None, False) or name in _CHOSEN_BY_US):
        text += f" (default: {_CHOSEN_BY_US.get(name) or setting.text(setting.default)})"
    if setting.is_switch:
        add(setting.flag, action=argparse.BooleanOptionalAction, help=text)
    else:
        add(setting.flag, metavar=setting.metavar or "|".join(setting.choices) or None, help=text)


def completion_script(shell: str) -> str:
    import shtab

    parser = build_parser()
    for action in parser._actions:
        if action.dest in ("path", "file", "check", "lesson", "figure", "history"):
            action.complete = shtab.FILE  # type: ignore[attr-defined]
        elif action.dest in ALL_SETTINGS:
            action.choices = ALL_SETTINGS[action.dest].choices or None
    return str(shtab.complete(parser, shell))


def _attach_negative_values(arguments: Sequence[str]) -> list[str]:
    """argparse takes the -3,-1,2 of "--xvals -3,-1,2" for an option, unless = joins them."""
    joined: list[str] = []
    for argument in arguments:
        is_negative = re.match(r"-([\d.]|inf|nan)", argument, re.IGNORECASE)
        if is_negative and joined and re.fullmatch(r"--[\w-]+", joined[-1]):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined
