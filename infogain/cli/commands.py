"""The commands that need no browser: their arguments, error messages and exit statuses."""

import argparse
import os
import signal
import sys
import warnings
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from infogain.cli import comparison
from infogain.cli.large import is_many
from infogain.cli.terminal import say
from infogain.errors import InputError

NAMES = {
    "score": "add a saved model's predictions to a file",
    "report": "write the dashboard's report on a file",
    "sql": "print a saved model as a query",
    "slides": "write a table's slides, or the lesson, as one file that plays offline",
    "worksheet": "write a worksheet on a small table, with its solutions",
}
_REFUSED, _MISUSED, _SIGNALLED = 1, 2, 128


class _CommandParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        say(f"{message}. See {self.prog} --help.", "error")
        sys.exit(_MISUSED)


def _add_reading_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("how to read FILE, where it would be misread")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    group.add_argument("--encoding", metavar="NAME", help="such as cp1252 or Japanese")
    group.add_argument("--separator", metavar="CHARACTER", type=_separator, help="such as ';' or tab")
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="a point or a comma")
    group.add_argument("--header-row", type=int, metavar="N", help="counted from 1; 0 for no header")
    order = group.add_mutually_exclusive_group()
    for flag, day_first, date in (("--day-first", True, "3 April"), ("--month-first", False, "4 March")):
        order.add_argument(
            flag, dest="day_first", action="store_const", const=day_first, help=f"3/4 is {date}"
        )
    group.add_argument("--last-year", type=int, metavar="YEAR", help="the latest that two digits stand for")
    for flag, name, value, does in (
        ("--fill-down", "fill_down", True, "fill the blanks on lines that continue the row above"),
        ("--keep-spellings", "merge_spellings", False, "keep Yes and yes apart"),
    ):
        group.add_argument(flag, dest=name, action="store_const", const=value, help=does)


def _separator(text: str) -> str:
    return "\t" if text in ("tab", r"\t") else text


def _add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a file from the dashboard or model.save")


def _add_decision_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--event", action="append", metavar="CLASS", help="the class of interest, in place of the saved one"
    )
    parser.add_argument(
        "--cutoff",
        type=float,
        metavar="SCORE",
        help="act from this probability or amount up, not the saved one",
    )


def _add_score_arguments(parser: argparse.ArgumentParser) -> None:
    _add_model(parser)
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="the rows: CSV, a workbook, Parquet, JSON, SPSS and so on"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", required=True, help="a .csv, .csv.gz, .parquet or .xlsx"
    )
    _add_decision_flags(parser)
    parser.add_argument("--rank", action="store_true", help="add each row's rank, by reading FILE twice")
    parser.add_argument("--no-reasons", dest="reasons", action="store_false", help="leave out the reasons")
    _add_reading_flags(parser)


def _add_table_arguments(parser: argparse.ArgumentParser, or_lesson: bool = False) -> None:
    """The arguments of a command that analyses a table and writes an HTML file."""
    about = "the table: CSV, a workbook, Parquet, JSON, SPSS and so on"
    parser.add_argument("file", type=Path, nargs="?" if or_lesson else None, metavar="FILE", help=about)
    question = parser.add_mutually_exclusive_group(required=True)
    if or_lesson:
        question.add_argument("--lesson", action="store_true", help="the guided lesson, which needs no FILE")
    question.add_argument("--target", metavar="COLUMN", help="the column to predict")
    question.add_argument(
        "--analysis", type=Path, metavar="SAVED", help="a saved file, whose choices to refit"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", required=True, help="the HTML file")
    parser.add_argument(
        "--event", action="append", metavar="CLASS", help="the class of interest; repeat it to join several"
    )
    parser.add_argument(
        "--leave-out",
        action="append",
        default=[],
        metavar="COLUMN",
        help="a column not to use; repeat for more",
    )
    parser.add_argument(
        "--put-back", action="append", default=[], metavar="COLUMN", help="a column to use, though set aside"
    )
    parser.add_argument("--title", help="by default, the name of FILE")
    _add_reading_flags(parser)


def _add_report_arguments(parser: argparse.ArgumentParser) -> None:
    _add_table_arguments(parser)
    parser.add_argument("--tree-only", action="store_true", help="compare no other model, which is quicker")
    comparison.add_flags(parser)


def _add_slides_arguments(parser: argparse.ArgumentParser) -> None:
    _add_table_arguments(parser, or_lesson=True)
    about = "only this page's slides, such as ranking, tree or boosting; repeat for more"
    parser.add_argument("--deck", action="append", default=[], metavar="NAME", help=about)


def _add_worksheet_arguments(parser: argparse.ArgumentParser) -> None:
    _add_table_arguments(parser)
    parser.add_argument(
        "--seed", type=int, metavar="N", help="draw a new table of the same shape, with no ties"
    )
    parser.add_argument("--no-solutions", action="store_true", help="write only the questions, for students")


def _add_sql_arguments(parser: argparse.ArgumentParser) -> None:
    _add_model(parser)
    parser.add_argument("--table", default="my_table", metavar="NAME", help="by default, my_table")
    parser.add_argument(
        "--dialect",
        default="sqlite",
        metavar="NAME",
        help="sqlite (the default), postgres, duckdb, mysql, tsql, bigquery, snowflake or spark",
    )
    parser.add_argument("--scores", action="store_true", help="add probabilities, and any saved decision")
    _add_decision_flags(parser)
    parser.add_argument("--folded", action="store_true", help="the table was created without quoted names")
    parser.add_argument(
        "--raw", action="store_true", help="the table holds the file's text as it was imported"
    )


_ARGUMENTS = {
    "score": _add_score_arguments,
    "report": _add_report_arguments,
    "sql": _add_sql_arguments,
    "slides": _add_slides_arguments,
    "worksheet": _add_worksheet_arguments,
}


def _parse(name: str, arguments: list[str]) -> argparse.Namespace:
    about = f"{NAMES[name][0].upper()}{NAMES[name][1:]}."
    parser = _CommandParser(prog=f"infogain {name}", description=about, allow_abbrev=False)
    _ARGUMENTS[name](parser)
    given = parser.parse_args(arguments)
    if name == "slides" and given.lesson and (given.file or given.deck):
        parser.error("--lesson has its own tables, and takes no FILE or --deck")
    if name == "slides" and not (given.lesson or given.file):
        parser.error("the following arguments are required: FILE")
    output = vars(given).get("output")
    for role in "model", "file", "analysis", "earlier":
        if not (source := vars(given).get(role)):
            continue
        if not source.exists() and not (role == "file" and is_many(str(source))):
            parser.error(f"there is no file {source}")
        if source.exists() and output and output.exists() and output.samefile(source):
            parser.error(f"the output would replace {source}")
    return given


def main(arguments: list[str]) -> NoReturn:
    """Run a command and exit. SIGTERM is raised as an exit, so that a half-written file is removed."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(_SIGNALLED + number))
    shown, warnings.showwarning = warnings.showwarning, lambda message, *_, **__: say(str(message), "note")
    try:
        sys.exit(run(arguments))
    finally:  # A program that calls this may catch the exit, and go on.
        signal.signal(signal.SIGTERM, before)
        warnings.showwarning = shown


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit status."""
    name, given = arguments[0], _parse(arguments[0], arguments[1:])
    try:
        import_module(f"infogain.cli.{name}").run(given)  # Each imports much that the others do not need.
        sys.stdout.flush()
    except InputError as problem:
        say(str(problem), "error")
        return _REFUSED
    except MemoryError:
        say("There is not enough memory.", "error")
        return _REFUSED
    except KeyboardInterrupt:
        say("Interrupted.", "error")
        return _SIGNALLED + signal.SIGINT
    except BrokenPipeError:  # The reader closed the pipe. Stop Python from flushing to it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _REFUSED
    except OSError as problem:
        say(f"{problem.filename or 'The output'}: {problem.strerror}.", "error")
        return _REFUSED
    return 0
