"""The command line's options. Those for settings come from where the settings are declared."""

import argparse
import re
from collections.abc import Sequence
from functools import partial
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
_TAKE_A_PATH = ("path", "file", "check", "run", "python", "lesson", "figure", "history", "marks")
_SHELLS = ("bash", "zsh", "tcsh")
_CHOSEN_BY_US = {"lr": "0.01, or chosen to suit the method", "standardize": "only if needed"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{printable(message, 400)}. See tui-linreg --help.")


def parse_options(arguments: Sequence[str]) -> argparse.Namespace:
    options = build_parser().parse_args(_attach_negative_values(arguments))
    _check_one_way_to_data(options)
    if options.json and options.plot:
        raise InputError("--json prints JSON alone, so it cannot go with --plot.")
    if options.charts is not None and options.figure is None:
        raise InputError("--charts chooses what --figure draws, so it needs --figure.")
    if options.file is None:
        options.file = options.path
    _check_file_names(options)
    _check_run(options)
    return options


def given_settings(options: argparse.Namespace) -> dict[str, Any]:
    values = {name: getattr(options, name) for name in ALL_SETTINGS}
    return {name: value for name, value in values.items() if value is not None}


def completion_script(shell: str) -> str:
    import shtab

    arguments: list[argparse.Action] = []
    parser = build_parser(arguments)
    for argument in arguments:
        if argument.dest in _TAKE_A_PATH:
            argument.complete = shtab.FILE  # type: ignore[attr-defined]
        elif argument.dest in ALL_SETTINGS:
            argument.choices = ALL_SETTINGS[argument.dest].choices or None
    return str(shtab.complete(parser, shell))


def build_parser(added: list[argparse.Action] | None = None) -> argparse.ArgumentParser:
    """Each argument is also put in `added`, if that is given."""
    parser = _Parser(
        prog="tui-linreg",
        usage="%(prog)s [FILE | --xvals X,… --yvals Y,…] [options]",
        description="Watch gradient descent fit y = mx + b, step by step.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        add_help=False,
    )
    titles = [
        "Common",
        *(setting.group for setting in ALL_SETTINGS.values()),
        "With --run",
        "Output",
    ]
    groups = {title: parser.add_argument_group(title.lower()) for title in dict.fromkeys(titles)}

    def add(group: str, *names: str, **details: Any) -> None:
        argument = groups[group].add_argument(*names, **details)
        if added is not None:
            added.append(argument)

    common = partial(add, "Common")
    common("path", nargs="?", metavar="FILE", help="a table or a workbook (default: ten points)")
    common("--xvals", metavar="X,…", help="x values, in place of a file")
    common("--yvals", metavar="Y,…", help="y values, as many as x values")
    for name in _COMMON:
        common(ALL_SETTINGS[name].flag, **_details_of(ALL_SETTINGS[name]))
    common("--run", nargs="+", metavar="CODE", help="run your .py or .ipynb, and judge its descent")
    common(
        "--check", nargs="+", metavar="LOG", help="judge what your own descent printed; - is a pipe"
    )
    common("--lesson", metavar="NAME", help="a bundled lesson, a .toml file, or a folder of them")
    common("--figure", metavar="FILE", help="no screen; draw charts to a .png, .svg, .pdf or .gif")
    common("--headless", action="store_true", help="no screen; the default if output is redirected")
    common("-h", "--help", action="help", help="show this")

    for setting in ALL_SETTINGS.values():
        if setting.name not in _COMMON:
            add(setting.group, setting.flag, **_details_of(setting))
    add("Reading", "--file", help="the same as FILE; - reads a pipe")
    add("Screen", "--paused", action="store_true", help="start paused at step 0")

    with_run = partial(add, "With --run")
    with_run("--python", metavar="PATH", help="the Python that has its packages (default: python)")
    with_run("--time-limit", metavar="S", help="end it after so many seconds (default: 60)")
    with_run("--parameters", metavar="M,B", help="its variables for the slope and the intercept")
    with_run("--points", metavar="X,Y", help="its variables for x and y")

    output = partial(add, "Output")
    output("--json", action="store_true", help="no screen; print the result as JSON")
    output("--plot", action="store_true", help="no screen; print the fit and cost charts too")
    output("--charts", metavar="NAME,…", help=f"of {', '.join(CHARTS)} (default: fit,cost)")
    output("--history", metavar="FILE.csv", help="write every step to this file at the end")
    output("--marks", metavar="FILE.csv", help="with --run or --check: a row for each submission")
    output("--force", action="store_true", help="let those and --figure replace any file")
    output("--completion", choices=_SHELLS, help="print a shell's completion script")
    output("--version", action="version", version=f"%(prog)s {__version__}")
    return parser


def _details_of(setting: Setting) -> dict[str, Any]:
    """What argparse needs to know. The value stays text, for the setting's own check to read."""
    text = setting.help
    if setting.races:
        text += "; a list races"
    if default := _default_of(setting):
        text += f" (default: {default})"
    if setting.is_switch:
        return {"action": argparse.BooleanOptionalAction, "help": text}
    return {"metavar": setting.metavar or "|".join(setting.choices) or None, "help": text}


def _default_of(setting: Setting) -> str:
    """Empty where it is not worth saying."""
    if setting.name in _CHOSEN_BY_US:
        return _CHOSEN_BY_US[setting.name]
    if setting.name in READING_SETTINGS or setting.default in (None, False):
        return ""
    return setting.text(setting.default)


def _check_one_way_to_data(options: argparse.Namespace) -> None:
    values = options.yvals if options.xvals is None else options.xvals
    ways = [way for way in (options.path, options.file, values) if way is not None]
    if len(ways) > 1:
        raise InputError("Give the data one way: a path, --file, or --xvals with --yvals.")
    if (options.xvals is None) != (options.yvals is None):
        raise InputError("--xvals and --yvals go together.")


def _check_run(options: argparse.Namespace) -> None:
    if options.run and (options.check or options.lesson is not None):
        raise InputError("--run cannot go with --check or --lesson.")
    if options.marks is not None and not (options.run or options.check):
        raise InputError("--marks goes with --run or --check.")
    if options.marks is not None and (options.history or options.figure):
        raise InputError("--history and --figure describe one run, so they cannot go with --marks.")
    for name in ("python", "time_limit", "parameters", "points"):
        if getattr(options, name) is not None and not options.run:
            raise InputError(f"--{name.replace('_', '-')} goes with --run.")


def _check_file_names(options: argparse.Namespace) -> None:
    if options.file == "":
        raise InputError("The file name is empty.")
    names = [options.file, *(options.check or [])]
    if names.count("-") > 1:
        raise InputError(
            "Standard input can be read only once: give the data or the log as a file."
        )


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
