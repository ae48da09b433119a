"""What a page says of a table that stays in an engine: what is counted there, and what is only sampled."""

from infogain.data.dataset import Dataset
from infogain.wording import listed, quoted

MOST_LISTED = 100_000


def sampled(some: Dataset, subject: str) -> str:
    """A sentence that `subject` comes from a sample. Empty if `some` are all the rows."""
    return (
        f"{subject} from a sample of {len(some):,} of the {some.drawn_from:,} rows."
        if some.drawn_from
        else ""
    )


def coarsened(data: Dataset) -> str:
    """Which attributes an engine counts in bins or pools. Empty if it counts every value."""
    said = []
    for is_category, how in (False, "cut only at the edges of fine bins"), (True, "rare labels are pooled"):
        names = [quoted(f.name) for f in data.coarse if (f.kind == "category") == is_category]
        if names:
            said.append(f"in {listed(names)} {how}" if is_category else f"{listed(names)} can be {how}")
    return f"With over 1,000 values, {', and '.join(said)}." if said else ""


def cut_short(rows: int, data: Dataset) -> str:
    """A note that a download of so many `rows` is cut short. Empty if it is whole."""
    if not data.engine or rows <= MOST_LISTED:
        return ""
    return f"The download has the first {MOST_LISTED:,}. For them all, run the SQL on the Use tab."
