"""Entropy, information gain, decision trees and AdaBoost, with the working shown."""

from infogain.boosting import boost
from infogain.dataset import Dataset
from infogain.errors import InputError
from infogain.folds import hold_out
from infogain.growth import grow_tree
from infogain.measures import conditional_entropy, entropy, gain_ratio, gini, information_gain
from infogain.ranking import rank
from infogain.reading import Table, read_table

__version__ = "1.0.0"

__all__ = [
    "Dataset",
    "InputError",
    "Table",
    "boost",
    "conditional_entropy",
    "entropy",
    "gain_ratio",
    "gini",
    "grow_tree",
    "hold_out",
    "information_gain",
    "rank",
    "read_table",
]
