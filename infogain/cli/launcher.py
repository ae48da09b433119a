"""`infogain [FILE]`, which launches the dashboard."""

import argparse
import gc
import os
import re
import sys
from pathlib import Path
from typing import NamedTuple, NoReturn

import psutil

from infogain import __version__
from infogain.analysis.handover import BUDGET_VARIABLE, FILE_VARIABLE, set_engine_table
from infogain.analysis.samples import APP_FOLDER
from infogain.cli.commands import NAMES
from infogain.cli.large import MAX_MB, connected, is_many, needs_engine
from infogain.cli.terminal import say
from infogain.engines.connecting import is_address
from infogain.errors import InputError

# In versions 2 and 1 of Linux's control groups. With no limit, they hold "max" or a huge number.
_CONTAINER_LIMITS = Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes")
_DEFAULTS = {
    "--server.address": "127.0.0.1",
    "--server.maxUploadSize": MAX_MB,
    "--server.showEmailPrompt": "false",
    "--server.fileWatcherType": "none",
    "--browser.gatherUsageStats": "false",
}


class Wanted(NamedTuple):
    """The table that the command line asks for."""

    file: str | None
    table: str | None
    query: str | None
    in_engine: bool


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Report a wrong argument, with any URL left out, since it may hold a password."""
        super().error(re.sub(r"\S*://.*", "a URL", message))


def parse(arguments: list[str]) -> tuple[Wanted, list[str]]:
    """The table to open, and the flags for Streamlit."""
    parser = _Parser(
        prog="infogain",
        description="Open the infogain dashboard on this computer.",
        epilog="Streamlit's own flags, such as --server.port 8600, are passed through.\n\n"
        "commands, each with its own --help:\n"
        + "\n".join(f"  infogain {name:11}{about}" for name, about in NAMES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    files = "a table (CSV, a workbook, Parquet, JSON, SPSS and so on) or a saved file to open"
    others = "a quoted glob, a folder of Parquet files or a postgresql:// URL"
    parser.add_argument("file", nargs="?", metavar="FILE", help=f"{files}; or {others}")
    parser.add_argument("--table", metavar="NAME", help="the table or view to open at that URL")
    parser.add_argument("--query", metavar="SQL", help="a SELECT to open there instead")
    parser.add_argument(
        "--engine", action="store_true", help=f"leave FILE's rows in DuckDB, as for any past {MAX_MB} MB"
    )
    parser.add_argument("--version", action="version", version=f"infogain {__version__}")
    for flag in {argument.split("=")[0] for argument in arguments if argument.startswith("--")}:
        if "." in flag:  # Declared, so that its value is not taken for FILE.
            parser.add_argument(flag, dest=flag, help=argparse.SUPPRESS)
    given = vars(parser.parse_args(arguments))
    wanted = Wanted(given.pop("file"), given.pop("table"), given.pop("query"), given.pop("engine"))
    if (wanted.table or wanted.query) and not is_address(wanted.file):
        parser.error("--table and --query go with a PostgreSQL URL")
    if file := wanted.file:
        if not (is_address(file) or is_many(file) or os.path.isfile(file)):
            parser.error(f"there is no file {file}")
        try:
            too_big = needs_engine(file, float(given.get("--server.maxUploadSize", MAX_MB)))
        except (OSError, ValueError) as problem:
            parser.error(str(problem))
        wanted = wanted._replace(in_engine=wanted.in_engine or too_big)
    return wanted, [f"{flag}={value}" for flag, value in (_DEFAULTS | given).items()]


def memory_limit() -> int:
    """The bytes that this process may use: the computer's memory, or less in a container with a limit."""
    stated = [path.read_text().strip() for path in _CONTAINER_LIMITS if os.access(path, os.R_OK)]
    return min([psutil.virtual_memory().total, *(int(limit) for limit in stated if limit.isdigit())])


def launch(arguments: list[str]) -> None:
    wanted, flags = parse(arguments)
    if wanted.file and wanted.in_engine:
        try:
            set_engine_table(connected(wanted.file, table=wanted.table, query=wanted.query))
        except InputError as problem:
            say(str(problem), "error")
            sys.exit(1)
    elif wanted.file:
        os.environ[FILE_VARIABLE] = str(Path(wanted.file).resolve())
    from streamlit.web import cli  # Slow to import, and --help does not need it.

    os.environ.setdefault(BUDGET_VARIABLE, str(memory_limit() // 10**6))
    gc.freeze()  # The libraries' objects stay for good, and each full collection would go through them.
    cli.main(["run", str(APP_FOLDER / "streamlit_app.py"), *flags], prog_name="infogain")
