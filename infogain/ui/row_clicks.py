"""Pick a row of a bar chart with one click. The chart itself never changes, so it is not drawn again."""

from collections.abc import Callable, Sequence
from pathlib import Path

import streamlit as st

from infogain.charts.style import ACCENT

_SCRIPT = (Path(__file__).parent / "row_clicks.js").read_text("utf-8")
_KEY = "row_clicks"


def watch_rows(chart: str, rows: Sequence[str], chosen: str, pick: Callable[[str], None]) -> None:
    """`rows` lie evenly down the chart with the key `chart`. The `chosen` one is marked."""

    def report() -> None:
        for row in st.session_state[_KEY]["picked"] or ():
            if row in rows:
                pick(row)

    st.components.v2.component(_KEY, js=_SCRIPT)(
        key=_KEY, data={"chart": chart, "rows": list(rows)}, on_picked_change=report
    )
    place = rows.index(chosen) + 1 if chosen in rows else 0
    mark = f"text-decoration: underline 3px {ACCENT}; font-weight: 700 !important"
    st.html(
        f"<style>.st-key-{_KEY} {{ display: none }} .st-key-{chart} .nsewdrag {{ cursor: pointer }} "
        f".st-key-{chart} .ytick:nth-child({place}) text {{ {mark} }}</style>"
    )
