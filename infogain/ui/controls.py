"""The settings of the ranking, the tree and boosting, with the cautious defaults that an upload gets."""

from dataclasses import replace

import streamlit as st

from infogain.evaluation.scores import SMALL_TREE
from infogain.models.boosting.adaboost import BoostSettings
from infogain.models.trees.settings import TreeSettings
from infogain.ui.options import Choice, Number, Switch, bound

NUMERIC = Choice(
    "numeric",
    "Cut numbers",
    "intervals",
    {"intervals": "Into intervals", "threshold": "At one threshold"},
    help="Intervals can find U shapes, and match Weka. The best single threshold matches the tree’s root.",
)
HOLD_OUT = Number(
    "holdout",
    "Rows held out (%)",
    25,
    0,
    50,
    5,
    help="Kept from the tree and from boosting, to score them fairly.",
)

CRITERION = Choice(
    "criterion",
    "Criterion",
    "entropy",
    {"entropy": "Information gain", "gain_ratio": "Gain ratio", "gini": "Gini", "error": "Error"},
    help="What a split is scored by. Gain ratio divides the gain by the entropy of the branch sizes.",
)
BRANCHES = Choice(
    "branches",
    "Branches",
    SMALL_TREE.branches,
    {"multiway": "Multiway", "binary": "Binary"},
    help="A category splits into a branch per value, or into two subsets. A number always splits in two.",
)
DEPTH = Number(
    "depth", "Most levels", None, 0, 1000, unset="No limit", help="Questions asked of any one row."
)
LEAVES = Number(
    "leaves",
    "Most leaves",
    SMALL_TREE.max_leaves,
    1,
    100_000,
    unset="No limit",
    help="Each leaf is one rule.",
)
LEAF_ROWS = Number("leaf_rows", "Fewest rows per leaf", 1, 1, 1_000_000, help="No branch may get fewer.")
MIN_GAIN = Number("min_gain", "Least gain", 0.0, 0.0, 7.0, 0.01, help="A split that gains less is not made.")
BALANCED = Switch("balanced", "Balance the classes", False, help="Give every class the same total weight.")
_PRESETS = {
    "ID3": ("entropy", "multiway"),
    "C4.5-style": ("gain_ratio", "multiway"),
    "CART": ("gini", "binary"),
}

ROUNDS = Number("rounds", "Rounds", 100, 1, 1000, help="Each round adds one learner.")
LEARNER_DEPTH = Number("boost_depth", "Learner depth", 1, 1, 8, help="Depth 1 is a stump: one question.")
LEARNER_CRITERION = Choice(
    "boost_criterion",
    "Criterion",
    "entropy",
    {"entropy": "Weighted gain", "gini": "Weighted Gini", "error": "Weighted error"},
    help="What each round’s learner is chosen by.",
)
LEARNER_BRANCHES = replace(BRANCHES, key="boost_branches")
RATE = Number(
    "rate", "Learning rate", 1.0, 0.01, 2.0, 0.1, help="Scales every alpha. Lower needs more rounds."
)
BOOST_BALANCED = replace(BALANCED, key="boost_balanced")
EARLY_STOP = Switch(
    "early_stop", "Stop early", False, help="Keep the rounds that do best on a fifth of the training rows."
)


def tree_settings() -> TreeSettings:
    options = CRITERION, BRANCHES, DEPTH, LEAVES, LEAF_ROWS, MIN_GAIN, BALANCED
    values: list = [option.get() for option in options]
    return TreeSettings(*values)


def boost_settings() -> BoostSettings:
    options = ROUNDS, LEARNER_DEPTH, LEARNER_CRITERION, LEARNER_BRANCHES, RATE, BOOST_BALANCED, EARLY_STOP
    values: list = [option.get() for option in options]
    return BoostSettings(*values)


def _choose_preset(name: str | None) -> None:
    if name:
        CRITERION.set(_PRESETS[name][0])
        BRANCHES.set(_PRESETS[name][1])


def tree_controls() -> None:
    matching = next(
        (name for name, own in _PRESETS.items() if own == (CRITERION.get(), BRANCHES.get())), None
    )
    st.segmented_control(
        "Preset",
        list(_PRESETS),
        help="ID3: gain, multiway. C4.5-style: gain ratio, multiway. CART: Gini, binary.",
        **bound("preset", matching, _choose_preset),
    )
    with st.popover("Settings", icon=":material/tune:"):
        left, right = st.columns(2)
        with left:
            CRITERION.select()
            LEAVES.field()
            LEAF_ROWS.field()
            HOLD_OUT.field()
        with right:
            BRANCHES.select()
            DEPTH.field()
            MIN_GAIN.field()
            BALANCED.toggle()


def boost_controls() -> None:
    ROUNDS.field(width=135)
    with st.popover("Settings", icon=":material/tune:"):
        left, right = st.columns(2)
        with left:
            LEARNER_DEPTH.field()
            LEARNER_CRITERION.select()
            HOLD_OUT.field()
        with right:
            LEARNER_BRANCHES.select()
            RATE.field()
            BOOST_BALANCED.toggle()
            EARLY_STOP.toggle()
