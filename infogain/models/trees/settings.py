"""The options of a tree."""

from dataclasses import dataclass
from typing import Any, Literal

from infogain.information.measures import Criterion
from infogain.options import ModelSettings, option

Branches = Literal["multiway", "binary"]

CAUTIOUS_LEAF_ROWS, CAUTIOUS_LEAF_SHARE = 5, 0.005


def branches_option(link: str) -> Any:
    """The option `branches`, which a tree and AdaBoost's learners share."""
    return option(
        "multiway",
        "Whether a category splits into a branch for each value, or into two subsets.",
        link=link,
        choices={"multiway": "Multiway", "binary": "Binary"},
        label="Branches",
        help="A category splits into a branch per value, or into two subsets. A number always splits in two.",
        side="right",
    )


def balanced_option(link: str) -> Any:
    """The option `balanced`, which a tree and AdaBoost share."""
    return option(
        False,
        "Whether every class starts with the same total weight.",
        needs_classes=True,
        link=link,
        label="Balance the classes",
        help="Give every class the same total weight.",
        side="right",
    )


@dataclass(frozen=True)
class TreeSettings(ModelSettings):
    """The arguments of `grow_tree`, in their released order. A new one goes last."""

    saved_prefix = "tree_"

    criterion: Criterion = option(
        "entropy",
        "What a split of classes is scored by. A numeric target is always split by variance.",
        needs_classes=True,
        link="criterion",
        saved_type=str,
        choices={"entropy": "Information gain", "gain_ratio": "Gain ratio", "gini": "Gini", "error": "Error"},
        label="Criterion",
        help="What a split is scored by. Gain ratio divides the gain by the entropy of the branch sizes.",
    )
    branches: Branches = branches_option(link="branches")
    max_depth: int | None = option(
        None,
        "The most questions asked of any one row. None sets no limit.",
        link="depth",
        between=(0, 1000),
        label="Most levels",
        help="Questions asked of any one row.",
        unset="No limit",
        side="right",
    )
    max_leaves: int | None = option(
        None,
        "The most leaves that the tree may have. None sets no limit.",
        least=1,
        link="leaves",
        between=(1, 100_000),
        label="Most leaves",
        help="Each leaf is one rule.",
        unset="No limit",
    )
    min_leaf_rows: int = option(
        1,
        "The fewest training rows that a split may leave in any branch.",
        least=1,
        link="leaf_rows",
        between=(1, 1_000_000),
        label="Fewest rows per leaf",
        help="No branch may get fewer.",
    )
    min_gain: float = option(
        0.0,
        "The least gain for which a split is made.",
        link="min_gain",
        between=(0, 1e200),  # The square of the largest amount.
        label="Least gain",
        help="A split that gains less is not made. For an amount, gain is the variance removed.",
        side="right",
    )
    balanced: bool = balanced_option(link="balanced")
    cautious: bool = option(
        False,
        "Whether to allow for what each column could gain by luck, keep leaves from being tiny, and shrink "
        "their estimates towards their parents'. Such a tree holds better on new rows.",
        link="cautious",
        label="Cautious",
        help="Make only splits that beat chance, keep leaves from being tiny, and temper their estimates.",
    )

    def fewest_rows(self, training_rows: int) -> int:
        """The fewest rows that a leaf may have. A cautious tree asks for more, the longer the table."""
        if not self.cautious:
            return self.min_leaf_rows
        return max(self.min_leaf_rows, CAUTIOUS_LEAF_ROWS, int(training_rows * CAUTIOUS_LEAF_SHARE))
