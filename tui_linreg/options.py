"""The command line's options."""

import argparse
import re
from collections.abc import Sequence
from typing import NoReturn

from . import __version__
from .errors import InputError
from .formatting import printable
from .lessons import bundled_lessons
from .reading.dates import ORDERS
from .reading.numbers import MARKS
from .settings import COSTS, STOP_RULES

EXAMPLES = """\
examples:
  tui-linreg
  tui-linreg --file data/Test_Dataset.csv --lr 0.01 --tol 1e-3 --max-iter 10000
  tui-linreg --xvals 1,2,3,4,5 --yvals 2,4,6,8,10 --lr 0.01 --tol 1e-3
  tui-linreg --lr 0.001,0.01,0.025,0.026
  tui-linreg --lesson over-the-limit

Without the screen, the exit status is 0 if the run converged, 1 if not, and 2 for bad input.
In the app, press ? for the keys."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{printable(message, 400)}. See tui-linreg --help.")


def parse_options(arguments: Sequence[str]) -> argparse.Namespace:
    options = build_parser().parse_args(_attach_negative_values(arguments))
    has_values = options.xvals is not None or options.yvals is not None
    sources = [options.path is not None, options.file is not None, has_values]
    if sum(sources) > 1:
        raise InputError("Give the data one way: a path, --file, or --xvals with --yvals.")
    if (options.xvals is None) != (options.yvals is None):
        raise InputError("--xvals and --yvals go together.")
    if options.json and options.plot:
        raise InputError("--json prints JSON alone, so it cannot go with --plot.")
    options.file = options.path if options.file is None else options.file
    if options.file == "":
        raise InputError("The file name is empty.")
    return options


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="tui-linreg",
        usage="%(prog)s [FILE | --xvals X,… --yvals Y,…] [options]",
        description="Watch batch gradient descent fit y = mx + b, step by step.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")

    add = parser.add_argument_group("data (default: a bundled set of ten points)").add_argument
    add("path", nargs="?", metavar="FILE", help="the same as --file")
    add("--file", help="a text table or an .xlsx workbook; - reads a pipe")
    add("--xvals", metavar="X,…", help="x values, separated by commas")
    add("--yvals", metavar="Y,…", help="y values, as many as x values")
    add("--x-col", metavar="COLUMN", help="the x column: a name, or a position from 1")
    add("--y-col", metavar="COLUMN", help="the y column: a name, or a position from 1")
    add("--sheet", help="the workbook's sheet (default: the first with a table)")
    add("--decimal", choices=MARKS, help="the decimal mark of an ambiguous column, such as 1,234")
    add("--date-order", choices=ORDERS, help="the order of ambiguous dates, such as 01/02/2024")
    add("--lesson", metavar="NAME", help=f"{', '.join(bundled_lessons())}, or a .toml file")

    add = parser.add_argument_group("descent").add_argument
    add("--lr", metavar="α[,α…]", help="the learning rate (default: 0.01); several race")
    add("--tol", help="stop below this tolerance (default: none, run to the minimum)")
    add("--stop", choices=STOP_RULES, help="what the tolerance bounds (default: mse)")
    add("--max-iter", metavar="STEPS", help="the step limit (default: 10000; at most 10000000)")
    add("--cost", choices=COSTS, help="half-mse is the 1/(2n) convention (default: mse)")
    add("--start", metavar="M,B", help="the starting slope and intercept (default: 0,0)")
    add(
        "--standardize",
        action=argparse.BooleanOptionalAction,
        help="descend on standardized x; by default only if there is no --lr and raw x would fail",
    )

    add = parser.add_argument_group("screen").add_argument
    add("--paused", action="store_true", help="start paused at step 0")
    add("--speed", default="auto", help="auto (the default), max, or steps a second")
    add("--plain", action="store_true", help="draw without braille, for fonts that lack it")

    add = parser.add_argument_group("output").add_argument
    add("--headless", action="store_true", help="no screen; the default if output is redirected")
    add("--json", action="store_true", help="no screen; print the result as JSON")
    add("--plot", action="store_true", help="no screen; print the fit and cost charts too")
    add("--history", metavar="FILE.csv", help="write every step to this file at the end")
    return parser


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
