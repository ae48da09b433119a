"""The settings of the ranking, the tree and boosting."""

from dataclasses import replace

import streamlit as st

from infogain.analysis.study import Study
from infogain.ui.widgets import fields
from infogain.ui.widgets.setting import Setting

NUMERIC = Setting(
    "numeric",
    "Cut numbers",
    {"intervals": "Into intervals", "threshold": "At one threshold"},
    help="Intervals can find U shapes, and match Weka. The best single threshold matches the tree’s root.",
)

CRITERION = Setting(
    "criterion",
    "Criterion",
    {"entropy": "Information gain", "gain_ratio": "Gain ratio", "gini": "Gini", "error": "Error"},
    help="What a split is scored by. Gain ratio divides the gain by the entropy of the branch sizes.",
)
BRANCHES = Setting(
    "branches",
    "Branches",
    {"multiway": "Multiway", "binary": "Binary"},
    help="A category splits into a branch per value, or into two subsets. A number always splits in two.",
)
DEPTH = Setting("depth", "Most levels", help="Questions asked of any one row.")
LEAVES = Setting(
    "leaves",
    "Most leaves",
    help="Each leaf is one rule.",
)
LEAF_ROWS = Setting("leaf_rows", "Fewest rows per leaf", help="No branch may get fewer.")
MIN_GAIN = Setting("min_gain", "Least gain", help="A split that gains less is not made.")
BALANCED = Setting("balanced", "Balance the classes", help="Give every class the same total weight.")
CAUTIOUS = Setting(
    "cautious",
    "Cautious",
    help="Make only splits that beat chance, keep leaves from being tiny, and temper their estimates.",
)
_PRESETS = {
    "ID3": ("entropy", "multiway"),
    "C4.5-style": ("gain_ratio", "multiway"),
    "CART": ("gini", "binary"),
}

ROUNDS = Setting("rounds", "Rounds", help="Each round adds one learner.")
MAX_LEARNER_DEPTH = 8
LEARNER_DEPTH = Setting("boost_depth", "Learner depth", help="Depth 1 is a stump: one question.")
LEARNER_CRITERION = Setting(
    "boost_criterion",
    "Criterion",
    {"entropy": "Weighted gain", "gini": "Weighted Gini", "error": "Weighted error"},
    help="What each round’s learner is chosen by.",
)
LEARNER_BRANCHES = replace(BRANCHES, key="boost_branches")
RATE = Setting("rate", "Learning rate", help="Scales every alpha. Lower needs more rounds.")
BOOST_BALANCED = replace(BALANCED, key="boost_balanced")
EARLY_STOP = Setting(
    "early_stop", "Stop early", help="Keep the rounds that do best on a fifth of the training rows."
)

BOOSTER = Setting(
    "booster",
    "Method",
    {"adaboost": "AdaBoost", "gradient": "Gradient"},
    help="AdaBoost reweighs the rows it misses. Gradient boosting fits residuals, and usually does better.",
    clears=("boosting_tab",),
)
PAIRS = Setting(
    "gradient_pairs", "Most pairs", help="Tables for two attributes together. Each is kept only if it helps."
)
GRADIENT_RATE = Setting("gradient_rate", "Learning rate", help="The share of each step that is taken.")
GRADIENT_ROUNDS = Setting(
    "gradient_rounds", "Rounds", help="Left empty, validation chooses. A fixed number uses no pairs."
)


def _choose_preset(name: str) -> None:
    CRITERION.set(_PRESETS[name][0])
    BRANCHES.set(_PRESETS[name][1])


def _presets() -> None:
    chosen = CRITERION.get(), BRANCHES.get()
    matching = next((name for name, own in _PRESETS.items() if own == chosen), None)
    about = "ID3: gain, multiway. C4.5-style: gain ratio, multiway. CART: Gini, binary."
    fields.segments("preset", "Preset", list(_PRESETS), matching, _choose_preset, help=about)


def tree_controls(study: Study) -> None:
    """An amount is always split by variance, so it has no criterion and no classes to balance."""
    has_classes = not study.data.schema.is_numeric
    if has_classes:
        _presets()
    with st.popover("Settings", icon=":material/tune:"):
        left, right = st.columns(2)
        with left:
            if has_classes:
                CRITERION.select()
            LEAVES.number(unset="No limit")
            LEAF_ROWS.number()
            if not study.is_tiny:
                CAUTIOUS.toggle()
        with right:
            BRANCHES.select()
            DEPTH.number(unset="No limit")
            MIN_GAIN.decimal()
            if has_classes:
                BALANCED.toggle()


def boost_controls() -> None:
    ROUNDS.number(width=125)
    with st.popover("Settings", icon=":material/tune:"):
        left, right = st.columns(2)
        with left:
            LEARNER_DEPTH.number()
            LEARNER_CRITERION.select()
        with right:
            LEARNER_BRANCHES.select()
            RATE.decimal()
            BOOST_BALANCED.toggle()
            EARLY_STOP.toggle()


def booster_control(shown: str) -> None:
    """`shown` is what the setting comes to for this table."""
    fields.segments(BOOSTER.key, BOOSTER.label, BOOSTER.titles, shown, BOOSTER.set, help=BOOSTER.help)


def gradient_controls() -> None:
    with st.popover("Settings", icon=":material/tune:"):
        PAIRS.number()
        GRADIENT_RATE.decimal()
        GRADIENT_ROUNDS.number(unset="Stops by itself")
