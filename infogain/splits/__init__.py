"""The one weighted split search, and the records that it returns."""

from infogain.splits.scope import ALL, Rows, Scope, narrowed
from infogain.splits.search import Candidate, all_candidates, assess, best_split, column_split
from infogain.splits.split import Split, threshold_between

__all__ = [
    "ALL",
    "Candidate",
    "Rows",
    "Scope",
    "Split",
    "all_candidates",
    "assess",
    "best_split",
    "column_split",
    "narrowed",
    "threshold_between",
]
