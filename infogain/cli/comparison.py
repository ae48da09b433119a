"""The flags by which `infogain report` compares two groups of rows."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

_FIELDS = "before", "after", "period", "figure", "explain_by", "at_random", "goal"


def add_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("compare two groups of rows, and lead the report with that")
    group.add_argument("--by", metavar="COLUMN", help="the column or date that tells the groups apart")
    group.add_argument("--before", metavar="VALUE", help="a value, a period such as 2024-Q1, or low..high")
    group.add_argument("--after", metavar="VALUE", help="the same for the second group")
    group.add_argument("--period", choices=["month", "quarter", "year"], help="the two latest whole ones")
    group.add_argument("--earlier", type=Path, metavar="FILE", help="a file of the same columns, as before")
    group.add_argument("--total", dest="figure", action="store_const", const="total", help="not the mean")
    group.add_argument("--explain-by", metavar="COLUMN", help="one column, in place of a search of all")
    group.add_argument("--at-random", action="store_true", help="an experiment, whose control is --before")
    group.add_argument("--goal", choices=["raise", "lower"], help="what its action should do to the outcome")


def choices(given: Namespace) -> dict[str, Any]:
    """The fields of `Compared` that the flags set."""
    flags = {"column": given.by} | {name: getattr(given, name) for name in _FIELDS}
    return {name: value for name, value in flags.items() if value}
