"""An analysis as the query parameters of a link. A released parameter keeps its meaning for good."""

import sys
from collections.abc import Mapping
from contextlib import suppress

from infogain.analysis.record import Analysis
from infogain.analysis.spellings import (
    UNREADABLE,
    Between,
    Changes,
    Flag,
    Name,
    Names,
    OneOf,
    PerColumn,
    Spelling,
)
from infogain.data.kinds import KINDS

_BRANCHES = OneOf(("multiway", "binary"))
_ANY_NUMBER = Between(-sys.float_info.max, sys.float_info.max, optional=True)


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) for text in value)


# Each parameter's place in the record, and how its value is written. A file's reading options have none,
# since a link names only samples.
SPELLINGS: dict[str, tuple[str, Spelling]] = {
    "types": ("reading.types", PerColumn(lambda kind: kind in KINDS)),
    "use": ("use", PerColumn(lambda used: isinstance(used, bool))),
    "target": ("target.column", Spelling()),
    "bands": ("target.bands", Between(2, 10)),
    "cut": ("target.cut", Spelling()),
    "target_as": ("target.taken_as", OneOf(("classes", "number", "auto"))),
    "event": ("target.event", Name()),
    "weight": ("weights.column", Name()),
    "counts_rows": ("weights.counts_rows", Flag()),
    "date_parts": ("date_parts", Names()),
    "hold_by": ("hold_out.by", OneOf(("random", "latest", "group"))),
    "hold_column": ("hold_out.column", Name()),
    "holdout": ("hold_out.percent", Between(0, 50)),
    "measure": ("ranking.measure", OneOf(("adjusted_gain", "gain", "share", "gain_ratio", "gini_gain"))),
    "numeric": ("ranking.numeric", OneOf(("intervals", "threshold"))),
    "segment": ("ranking.segment", PerColumn(_is_texts)),
    "criterion": ("tree.criterion", OneOf(("entropy", "gain_ratio", "gini", "error"))),
    "branches": ("tree.branches", _BRANCHES),
    "depth": ("tree.max_depth", Between(0, 1000, optional=True)),
    "leaves": ("tree.max_leaves", Between(1, 100_000, optional=True)),
    "leaf_rows": ("tree.min_leaf_rows", Between(1, 1_000_000)),
    "min_gain": ("tree.min_gain", Between(0.0, 7.0)),
    "balanced": ("tree.balanced", Flag()),
    "cautious": ("tree.cautious", Flag()),
    "changes": ("by_hand", Changes()),
    "rounds": ("boosting.rounds", Between(1, 1000)),
    "boost_depth": ("boosting.depth", Between(1, 8)),
    "boost_criterion": ("boosting.criterion", OneOf(("entropy", "gini", "error"))),
    "boost_branches": ("boosting.branches", _BRANCHES),
    "rate": ("boosting.learning_rate", Between(0.01, 2.0)),
    "boost_balanced": ("boosting.balanced", Flag()),
    "early_stop": ("boosting.early_stopping", Flag()),
    "booster": ("booster", OneOf(("adaboost", "gradient", "auto"))),
    "gradient_pairs": ("gradient.pairs", Between(0, 50)),
    "gradient_rate": ("gradient.learning_rate", Between(0.01, 1.0)),
    "gradient_rounds": ("gradient.rounds", Between(1, 3000, optional=True)),
    "model": ("decision.model", OneOf(("stump", "tree", "gradient", "boosting"))),
    "list_by": ("decision.by", OneOf(("share", "rows", "cutoff"))),
    "top": ("decision.percent", Between(1, 100)),
    "top_rows": ("decision.rows", Between(1, 10**15)),
    "cutoff": ("decision.cutoff", _ANY_NUMBER),
    "value": ("decision.value", _ANY_NUMBER),
    "cost": ("decision.cost", _ANY_NUMBER),
}


def read_link(link: Mapping[str, str], start: Analysis) -> Analysis:
    """`start` with the link's choices. A parameter that is unknown or unreadable is passed over."""
    analysis = start
    for name, (path, spelling) in SPELLINGS.items():
        with suppress(*UNREADABLE):
            analysis = analysis.changed(path, spelling.parse(link[name]))
    return analysis


def write_link(analysis: Analysis, start: Analysis) -> dict[str, str]:
    """The parameters that lead from `start` to `analysis`."""
    return {
        name: spelling.write(analysis.at(path))
        for name, (path, spelling) in SPELLINGS.items()
        if analysis.at(path) != start.at(path)
    }
