"""`infogain [FILE]`, which launches the dashboard."""

import argparse
import os
from pathlib import Path

from infogain import __version__
from infogain.analysis.samples import APP_FOLDER
from infogain.cli.commands import NAMES
from infogain.reading import MEGABYTE

# The dashboard learns of FILE only from its own environment, so a visitor can never name a path.
FILE_VARIABLE = "INFOGAIN_FILE"
MAX_MB = 500
_DEFAULTS = {
    "server.address": "127.0.0.1",
    "server.maxUploadSize": MAX_MB,
    "server.showEmailPrompt": "false",
    "server.fileWatcherType": "none",
    "browser.gatherUsageStats": "false",
}


def parse(arguments: list[str]) -> tuple[Path | None, list[str]]:
    """The file to open, and the flags for Streamlit."""
    parser = argparse.ArgumentParser(
        prog="infogain",
        description="Open the infogain dashboard on this computer.",
        epilog="Streamlit's own flags, such as --server.port 8600, are passed through.\n\n"
        "commands, each with its own --help:\n"
        + "\n".join(f"  infogain {name:8}{about}" for name, about in NAMES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a CSV, Excel, Parquet or saved file to open"
    )
    parser.add_argument("--version", action="version", version=f"infogain {__version__}")
    for flag in {argument.split("=")[0] for argument in arguments if argument.startswith("--")}:
        if "." in flag:  # Declared, so that its value is not taken for FILE.
            parser.add_argument(flag, dest=flag, help=argparse.SUPPRESS)
    given = vars(parser.parse_args(arguments))
    file = given.pop("file")
    if file and not file.is_file():
        parser.error(f"there is no file {file}")
    if file and file.stat().st_size > MAX_MB * MEGABYTE and "--server.maxUploadSize" not in given:
        parser.error(f"{file} passes the size limit of {MAX_MB} MB")
    flags = {**{f"--{name}": value for name, value in _DEFAULTS.items()}, **given}
    return file, [f"{flag}={value}" for flag, value in flags.items()]


def launch(arguments: list[str]) -> None:
    file, flags = parse(arguments)
    if file:
        os.environ[FILE_VARIABLE] = str(file.resolve())
    from streamlit.web import cli  # Slow to import, and --help does not need it.

    cli.main(["run", str(APP_FOLDER / "streamlit_app.py"), *flags], prog_name="infogain")
