"""What the launcher hands to the dashboard. None of it comes from a visitor, who so can never name a path.

A file's path and the memory budget are environment variables. A table in an engine is handed over as an
object, since its URL may hold a password that child processes would inherit from the environment.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from infogain.analysis.connected import Connected

FILE_VARIABLE = "INFOGAIN_FILE"
BUDGET_VARIABLE = "INFOGAIN_MEMORY_MB"

_table: "Connected | None" = None


def set_engine_table(table: "Connected | None") -> None:
    """Make this the table that each new visit starts with."""
    global _table
    _table = table


def engine_table() -> "Connected | None":
    """The table in an engine that was handed over, if any."""
    return _table
