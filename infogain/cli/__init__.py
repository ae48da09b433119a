"""The `infogain` command: it opens the dashboard, or runs a command that needs no browser."""

import atexit
import gc
import os
import re
import sys
from collections.abc import Container
from pathlib import Path

from infogain.analysis.handover import FILE_VARIABLE

__all__ = ["FILE_VARIABLE", "main"]


def _is_command(arguments: list[str], names: Container[str]) -> bool:
    """Whether the first argument is a command. If a file has that name and only flags of Streamlit's
    follow, the file is meant.
    """
    if not arguments or arguments[0] not in names:
        return False
    only_launches = len(arguments) == 1 or re.match(r"--\w+\.", arguments[1])
    return not (only_launches and Path(arguments[0]).is_file())


def main() -> None:
    # Our matrices are small, and between them OpenBLAS's idle threads would keep every other core busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    usual = gc.get_threshold()
    gc.set_threshold(50_000)  # The libraries' objects stay for good, and each collection goes through them.
    from infogain.cli import commands

    arguments = sys.argv[1:]
    if _is_command(arguments, commands.NAMES):
        gc.freeze()
        atexit.register(gc.freeze)  # Nor need the last collections go through the results.
        commands.main(arguments)
    from infogain.cli import launcher

    gc.set_threshold(*usual)
    launcher.launch(arguments)
