"""A tree's rules, each written out whole."""

import numpy as np
import pandas as pd
import streamlit as st

from infogain.analysis.study import Study
from infogain.analysis.words import Words
from infogain.explain import growth
from infogain.export.rules import rules_table, rules_to_read
from infogain.models.trees.tree import Tree
from infogain.ui.widgets import controls, layout, text
from infogain.ui.widgets.view import Choice

_AT_ONCE = 40


def rules_panel(tree: Tree, step: int, study: Study) -> None:
    """Draw the rules of the tree as the picture shows it, after `step` steps."""
    held, interest, shown = study.train_test().held, study.interest, tree.after(step)
    if shown is not tree:
        text.info(f"These are the rules after step {step:,} of {len(tree.steps):,}, as in the picture.")
    key = tree, step, interest
    rules = study.cached("Listing the rules", key, lambda _: rules_table(shown, held, interest))
    show_rules(shown, rules, interest, study.words if controls.speaks_plainly(study) else None)


def show_rules(tree: Tree, rules: pd.DataFrame, interest: int | None, words: Words | None = None) -> None:
    """Draw a `rules_table`. With the user's `words` it is brief, and in the order of the tree's scores."""
    leaves, others = rules.iloc[: tree.n_leaves], rules.iloc[tree.n_leaves :]
    if words and interest is not None:
        scores = np.array([leaf.estimate[interest] for leaf in tree.leaves()])
        leaves = leaves.iloc[np.argsort(-scores, kind="stable")]
    text.caption(growth.about_rules(tree, interest, words, rules.columns.str.startswith("Held-out").any()))
    _in_pages(tree, leaves, "rules_from", bool(words))
    if len(others):
        with st.expander("Rules for blanks and values that training never met"):
            _in_pages(tree, others, "other_rules_from", bool(words))
    layout.download("Download rules", lambda: rules, "rules.csv")


def _in_pages(tree: Tree, rules: pd.DataFrame, key: str, is_brief: bool) -> None:
    starts = range(0, len(rules), _AT_ONCE)
    pages = {str(at): f"{at + 1:,} to {min(at + _AT_ONCE, len(rules)):,} of {len(rules):,}" for at in starts}
    start = int(Choice(key, "Show", "0", pages).select(width=220)) if len(pages) > 1 else 0
    # The stylesheet gives a segment's rule the spare width, and keeps its figures on one line.
    with st.container(key="segment_rules" if is_brief and key == "rules_from" else None):
        text.table(rules_to_read(tree, rules.iloc[start : start + _AT_ONCE], is_brief))
