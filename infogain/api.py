"""The functions and classes that `import infogain` gives."""

from infogain.analysis.targets import suggest_targets
from infogain.change.decomposition import compare
from infogain.data.banding import bands
from infogain.data.dataset import Dataset
from infogain.data.folds import hold_out
from infogain.engines.connecting import connect
from infogain.errors import InputError
from infogain.evaluation.crossed import cross_evaluate
from infogain.evaluation.scores import evaluate
from infogain.information.measures import conditional_entropy, entropy, gain_ratio, gini, information_gain
from infogain.models.boosting.adaboost import boost
from infogain.models.gradient.fitting import gradient_boost
from infogain.models.saved.file import load
from infogain.models.scorecard.fitting import scorecard
from infogain.models.trees.growth import grow_tree
from infogain.models.trees.steering import Edit, steer
from infogain.ranking.breakdown import breakdown
from infogain.ranking.order import rank
from infogain.ranking.selection import drivers
from infogain.reading import Table, read_table
from infogain.uplift.growth import uplift_tree

__all__ = [
    "Dataset",
    "Edit",
    "InputError",
    "Table",
    "bands",
    "boost",
    "breakdown",
    "compare",
    "conditional_entropy",
    "connect",
    "cross_evaluate",
    "drivers",
    "entropy",
    "evaluate",
    "gain_ratio",
    "gini",
    "gradient_boost",
    "grow_tree",
    "hold_out",
    "information_gain",
    "load",
    "rank",
    "read_table",
    "scorecard",
    "steer",
    "suggest_targets",
    "uplift_tree",
]
