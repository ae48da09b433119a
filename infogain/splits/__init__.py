"""The search for a node's best split, and the records that it returns."""

from infogain.data.dataset import ALL, Rows, narrowed
from infogain.splits.candidates import Candidate, assess
from infogain.splits.scope import Scope, Scratch
from infogain.splits.search import all_candidates, best_split, column_split, leading_split
from infogain.splits.split import Split, threshold_between

__all__ = [
    "ALL",
    "Candidate",
    "Rows",
    "Scope",
    "Scratch",
    "Split",
    "all_candidates",
    "assess",
    "best_split",
    "column_split",
    "leading_split",
    "narrowed",
    "threshold_between",
]
