"""Entropy, information gain, decision trees and AdaBoost, with the working shown."""

from infogain.banding import bands
from infogain.boosting import boost
from infogain.dataset import Dataset
from infogain.errors import InputError
from infogain.folds import hold_out
from infogain.growth import grow_tree
from infogain.measures import conditional_entropy, entropy, gain_ratio, gini, information_gain
from infogain.ranking import rank
from infogain.reading import Table, read_table
from infogain.steering import Edit, steer

__version__ = "1.0.0"

__all__ = [
    "Dataset",
    "Edit",
    "InputError",
    "Table",
    "bands",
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
    "steer",
]
