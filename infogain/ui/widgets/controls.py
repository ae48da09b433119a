"""The settings of the ranking, the tree and boosting."""

from collections.abc import Collection
from contextlib import nullcontext
from typing import Any

import streamlit as st

from infogain.analysis.record import OPTIONS
from infogain.analysis.study import Study
from infogain.ui.state import session
from infogain.ui.widgets import fields
from infogain.ui.widgets.setting import Setting

TYPES, USE, BY_HAND = Setting("types"), Setting("use"), Setting("changes")
NUMERIC, BOOSTER = Setting("numeric"), Setting("booster")
CRITERION, BRANCHES = Setting("criterion"), Setting("branches")
ROUNDS, LEARNER_DEPTH = Setting("rounds"), Setting("boost_depth")
MAX_LEARNER_DEPTH = max(LEARNER_DEPTH.option.between or ())
_BOOSTERS = {"adaboost": "AdaBoost", "gradient": "Gradient"}
_PRESETS = {
    "ID3": ("entropy", "multiway"),
    "C4.5-style": ("gain_ratio", "multiway"),
    "CART": ("gini", "binary"),
}


def speaks_plainly(study: Study) -> bool:
    """Whether the table is an analyst's, and so is told in its own words. A lesson's is told in bits."""
    return session.workspace().defaults.cross_validate and not study.is_tiny


def leave_out(names: list[str]) -> None:
    for name in names:
        USE.put(name, False)


def _choose_preset(name: str) -> None:
    CRITERION.set(_PRESETS[name][0])
    BRANCHES.set(_PRESETS[name][1])


def _presets() -> None:
    chosen = CRITERION.get(), BRANCHES.get()
    matching = next((name for name, own in _PRESETS.items() if own == chosen), None)
    about = "ID3: gain, multiway. C4.5-style: gain ratio, multiway. CART: Gini, binary."
    fields.segments("preset", "Preset", list(_PRESETS), matching, _choose_preset, help=about)


def settings_popover(
    part: str, has_classes: bool = True, hidden: Collection[str] = (), presets: bool = False
) -> None:
    """A control for each option in one `part` of the Analysis, but for the link names that are `hidden`."""
    options = [option for option in OPTIONS if option.path.startswith(f"{part}.") and option.link]
    with st.popover("Settings", icon=":material/tune:"):
        if presets:
            _presets()
        has_two_sides = any(option.side == "right" for option in options)
        columns: Any = st.columns(2) if has_two_sides else [nullcontext()]
        for side, column in zip(("left", "right"), columns, strict=False):
            with column:
                for option in options:
                    applies = option.link not in hidden and option.suits(has_classes)
                    if applies and option.side == side and not option.names_columns:
                        Setting(option.link).show()


def tree_controls(study: Study) -> None:
    """The tree's presets and settings. A tiny table is never grown cautiously, so that is not offered."""
    has_classes, plain = not study.data.schema.is_numeric, speaks_plainly(study)
    if has_classes and not plain:
        _presets()
    settings_popover("tree", has_classes, ["cautious"] if study.is_tiny else [], has_classes and plain)


def boost_controls() -> None:
    ROUNDS.number(width=125)
    settings_popover("boosting", hidden=[ROUNDS.key])


def booster_control(shown: str) -> None:
    """The choice of a method. `shown` is the one in force for this table, and never "auto"."""
    fields.segments(BOOSTER.key, BOOSTER.label, _BOOSTERS, shown, BOOSTER.set, help=BOOSTER.help)
