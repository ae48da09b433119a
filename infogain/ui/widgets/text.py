"""Put sentences and formulas on a page, with users' text kept as text."""

import re
from collections.abc import Iterable

import pandas as pd
import streamlit as st

from infogain.explain.working import Line

# Anything but plain words and punctuation, and whatever could start a list, a link or an emoji.
_MARKUP = re.compile(r"[^\w ,;?!%()'’“”…≤≥−×=.:/·+-]|_|^[^\w“]|^\d+[.)]|:\S|\.[^\W\d]|www\.|--")


def literal(text: str) -> str:
    """Markdown that shows `text` as it is. Only a code span does that; the stylesheet hides the span."""
    line = " ".join(text.split())
    if not _MARKUP.search(line):
        return line
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"


def headline(sentence: str) -> None:
    st.subheader(literal(sentence), anchor=False)


def say(sentence: str) -> None:
    st.markdown(literal(sentence))


def caption(sentence: str) -> None:
    st.caption(literal(sentence))


def heading(words: str, help: str | None = None) -> None:
    st.markdown(f"**{literal(words)}**", help=help)


def bullets(sentences: Iterable[str]) -> None:
    st.markdown("\n".join(f"- {literal(sentence)}" for sentence in sentences))


def table(frame: pd.DataFrame) -> None:
    """A short table whose cells wrap, which those of a grid do not."""

    def cell(value: object) -> str:
        return literal(f"{value:,}" if isinstance(value, int) else str(value))

    st.table(frame.astype(object).map(cell).rename(columns=literal), hide_index=True, border="horizontal")


def error(problem: Exception | str) -> None:
    st.error(literal(str(problem)), icon=":material/error:")


def warning(sentence: str) -> None:
    st.warning(literal(sentence), icon=":material/warning:")


def info(sentence: str) -> None:
    st.info(literal(sentence), icon=":material/info:")


def working(lines: Iterable[Line]) -> None:
    """A label and its formula on each row. Inline formulas wrap on a narrow screen."""
    rows = (f"1. {literal(line.label)}\n\n   $\\displaystyle {line.latex}$" for line in lines)
    st.markdown("\n\n".join(rows))
