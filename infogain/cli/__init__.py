"""The `infogain` command: it opens the dashboard, or runs a command that needs no browser."""

import atexit
import gc
import re
import sys
from pathlib import Path

from infogain.analysis.handover import FILE_VARIABLE
from infogain.cli import commands, launcher

__all__ = ["FILE_VARIABLE", "main"]


def _is_command(arguments: list[str]) -> bool:
    """Whether the first argument is a command. If a file has that name and only flags of Streamlit's
    follow, the file is meant.
    """
    if not arguments or arguments[0] not in commands.NAMES:
        return False
    only_launches = len(arguments) == 1 or re.match(r"--\w+\.", arguments[1])
    return not (only_launches and Path(arguments[0]).is_file())


def main() -> None:
    arguments = sys.argv[1:]
    if _is_command(arguments):
        # The libraries' objects stay for good, and each collection would go through them.
        gc.freeze()
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)  # Nor need the last collections go through the results.
        commands.main(arguments)
    launcher.launch(arguments)
