"""A few of the comments behind a word, on the page alone. No report or saved file holds any."""

import re

import numpy as np
import streamlit as st

from infogain.analysis.results import RankingResult
from infogain.data.derived import Word, folded, regex_escaped
from infogain.ui.widgets import text
from infogain.wording import quoted

_SHOWN, _LOOKED_AT = 4, 200
_AROUND = 110  # The characters kept on each side of the word.


def _excerpt(comment: str, word: Word) -> str:
    line = " ".join(comment.split())
    found = re.search("|".join(word.patterns(regex_escaped)), f" {folded(line)} ")
    start = max((found.start() if found else 0) - _AROUND, 0)
    end = start + 2 * _AROUND + len(word.text)
    return f"{'…' * (start > 0)}{line[start:end]}{'…' * (end < len(line))}"


def comments_panel(result: RankingResult, attribute: str) -> None:
    """Quote some texts that mention the attribute's word, if it is one. They are drawn at random."""
    data = result.data
    index = data.index_of(attribute)
    if not isinstance(word := data.schema.fields[index].derived, Word):
        return
    rows = np.flatnonzero(data.columns[index].cells)
    drawn = np.random.default_rng(0).permutation(rows)[:_LOOKED_AT]
    comments = data.source[word.column].take(data.positions[drawn]).drop_duplicates().iloc[:_SHOWN]
    if len(comments):
        text.say(f"A few of the {len(rows):,} texts that mention {quoted(word.text)}, drawn at random:")
        with st.container(border=True, gap="xsmall"):
            for comment in comments:
                st.text(f"“{_excerpt(str(comment), word)}”")
