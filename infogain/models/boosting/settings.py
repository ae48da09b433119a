"""The options of AdaBoost."""

from dataclasses import dataclass

from infogain.information.measures import Criterion
from infogain.models.trees.settings import Branches, TreeSettings, balanced_option, branches_option
from infogain.options import ModelSettings, option


@dataclass(frozen=True)
class BoostSettings(ModelSettings):
    """The arguments of `boost`, in their released order. A new one goes last."""

    saved_prefix = "adaboost_"

    rounds: int = option(
        50,
        "The most rounds to run. Each adds one learner.",
        least=1,
        link="rounds",
        between=(1, 1000),
        label="Rounds",
        help="Each round adds one learner.",
    )
    depth: int = option(
        1,
        "The most levels of each learner. At 1 it is a stump, which asks one question.",
        least=1,
        link="boost_depth",
        between=(1, 8),
        label="Learner depth",
        help="Depth 1 is a stump: one question.",
    )
    criterion: Criterion = option(
        "entropy",
        "What a learner's splits are scored by, on the rows' weights in that round.",
        link="boost_criterion",
        saved_type=str,
        choices={"entropy": "Weighted gain", "gini": "Weighted Gini", "error": "Weighted error"},
        label="Criterion",
        help="What each round’s learner is chosen by.",
    )
    branches: Branches = branches_option(link="boost_branches")
    learning_rate: float = option(
        1.0,
        "What every learner's vote is multiplied by: above 0, and at most 10.",
        above=0,
        most=10,
        link="rate",
        between=(0.01, 2),
        label="Learning rate",
        help="Scales every alpha. Lower needs more rounds.",
        side="right",
    )
    balanced: bool = balanced_option(link="boost_balanced")
    early_stopping: bool = option(
        False,
        "Whether to set a fifth of the rows aside, and keep the rounds up to the one that did best on them.",
        link="early_stop",
        label="Stop early",
        help="Keep the rounds that do best on a fifth of the training rows.",
        side="right",
    )

    def learner(self, depth: int) -> TreeSettings:
        """The settings of a learner of this depth."""
        return TreeSettings(self.criterion, self.branches, depth)
