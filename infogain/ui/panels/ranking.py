"""The Ranking page's panels: the segment, the reasons, the warnings and the pairs."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from infogain.analysis.problem import LEFT_OUT
from infogain.analysis.study import Study
from infogain.charts import ranking as charts
from infogain.data.columns import Column, value_text
from infogain.data.dataset import Dataset
from infogain.data.segments import Filter
from infogain.explain import drivers, ranking_working
from infogain.export.ranking import MEASURE_TITLES, ranking_table
from infogain.information import measures
from infogain.ranking import pairs
from infogain.ranking.grouping import Grouping, threshold_gains
from infogain.ui import current, text, widgets
from infogain.ui.options import Choice, Entries, bound
from infogain.wording import counted, label_text, listed, quoted

MEASURE_HELP = (
    "Gain: the bits of the target’s entropy that knowing the column removes. "
    "Beyond chance: less what its groups would gain on a shuffled target. "
    "Gain ratio: over the entropy of its group sizes. Gini gain: the same idea in Gini, not bits."
)
# For a category, the values kept. For a number or a date, the lowest and the highest.
_SEGMENT = Entries(
    "segment", "Segment", {}, lambda v: isinstance(v, list) and all(isinstance(s, str) for s in v)
)
_MAX_OPTIONS, _MAX_WARNINGS, _MAX_LIFT_CLASSES = 1000, 15, 12


def _filter(column: Column, values: list[str]) -> Filter:
    if column.kind == "category":
        return Filter(column.name, tuple(values))
    low, high, *_ = (*values, "", "")
    return Filter(column.name, (), low.strip(), high.strip())


def _filter_fields(column: Column, chosen: Filter, key: str) -> None:
    label, put = text.literal(column.name), partial(_SEGMENT.put, column.name)
    if column.kind == "category":
        rows = np.bincount(column.codes)
        common = np.sort(np.argsort(-rows, kind="stable")[: min(np.count_nonzero(rows), _MAX_OPTIONS)])
        options = dict.fromkeys(
            [*(label_text(column.level(code)) for code in common.tolist()), *chosen.labels]
        )
        st.multiselect(label, options, placeholder="Any value", **bound(key, list(chosen.labels), put))
        return
    known = column.cells[column.codes < column.size]
    low, high = (
        (value_text(end, column.kind) for end in (known.min(), known.max())) if len(known) else ("", "")
    )
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
        st.text_input(
            f"{label} from",
            placeholder=low,
            **bound(f"{key}_low", chosen.low, lambda v: put([v, chosen.high])),
        )
        st.text_input(
            "to", placeholder=high, **bound(f"{key}_high", chosen.high, lambda v: put([chosen.low, v]))
        )


def segment_picker(data: Dataset) -> tuple[Filter, ...]:
    stored = {name: values for name, values in _SEGMENT.get().items() if name in data.attributes}
    columns = {index: data.columns[index] for index in map(data.index_of, stored)}
    filters = {index: _filter(column, stored[column.name]) for index, column in columns.items()}
    with st.popover("Segment", icon=":material/filter_alt:"):
        pick = bound(
            "segment", list(stored), lambda names: _SEGMENT.set({n: stored.get(n, []) for n in names})
        )
        st.multiselect("Rank only the rows that meet conditions on", data.attributes, width=360, **pick)
        for index, column in columns.items():
            _filter_fields(column, filters[index], f"segment_{index}")
    return tuple(filter(None, filters.values()))


def _lift_table(grouping: Grouping, data: Dataset) -> None:
    table, sizes = grouping.table, grouping.table.sum(axis=1)
    columns: dict[str, Any] = {"Group": grouping.labels(), "Rows": sizes}
    formats: dict[str, Any] = {}
    for k in np.sort(
        np.argsort(-data.class_counts)[: min(np.count_nonzero(data.class_counts), _MAX_LIFT_CLASSES)]
    ):
        share, lift = f"Share: {data.class_names[k]}", f"Lift: {data.class_names[k]}"
        columns[share] = 100 * table[:, k] / sizes
        columns[lift] = table[:, k] / sizes * len(data) / data.class_counts[k]
        about = "The class’s share in this group, over its share in all rows."
        formats |= {share: "%.1f%%", lift: st.column_config.NumberColumn(format="%.2f", help=about)}
    widgets.table(pd.DataFrame(columns), formats)


def why_panel(attribute: Choice, study: Study, filters: tuple[Filter, ...]) -> None:
    name, data = attribute.select(width=320), study.segment(filters)
    grouping = study.grouping(name, filters)
    labels, index = grouping.labels(), data.index_of(name)
    widgets.chart(
        charts.class_shares(grouping.table, labels, data.class_names), "shares", "Class shares by group"
    )
    _lift_table(grouping, data)
    if grouping.column.kind != "category":
        thresholds, gains = study.remember(
            "Scanning", (name, filters), lambda _: threshold_gains(data, index)
        )
        if len(gains):
            if not grouping.cuts:
                text.caption(
                    "No threshold gains enough to pay for describing it, so the column is left uncut."
                )
            curve = charts.threshold_curve(data, grouping, thresholds, gains)
            widgets.chart(curve, "thresholds", "The gain at every threshold, over the class histograms")
    text.working(ranking_working.ranking_working(grouping.table, labels, grouping.chance))


def _column_rows(rows: list[tuple[str, str, str]], action: str, use: bool) -> None:
    for place, (name, title, reason) in enumerate(rows[:_MAX_WARNINGS]):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.button(action, f"{action}_{place}", on_click=current.USE.put, args=(name, use), width=110)
            st.markdown(f"**{text.literal(f'{quoted(name)}: {title}.')}** {text.literal(reason)}")
    if len(rows) > _MAX_WARNINGS:
        text.caption(f"Also {listed([quoted(name) for name, _, _ in rows[_MAX_WARNINGS:]], 10)}.")


def set_aside(study: Study) -> list[tuple[str, str, str]]:
    """The columns that were out of use from the start, as warnings."""
    profiles = study.problem.loaded.profiles
    return [
        (name, "identifier" if profiles[name].names_rows else "set aside", reason)
        for name, reason in study.problem.unused.items()
        if reason != LEFT_OUT
    ]


def warnings_panel(ranking: pd.DataFrame, study: Study) -> None:
    flagged = drivers.warnings(ranking)
    if not flagged:
        text.say("No attribute in use looks suspect.")
    _column_rows(flagged, "Leave out", use=False)
    if len(flagged) > 2:
        names = [name for name, _, _ in flagged]
        st.button("Leave out all of these", on_click=current.leave_out, args=(names,))
    left_out = [(name, "left out", "") for name, reason in study.problem.unused.items() if reason == LEFT_OUT]
    _column_rows(set_aside(study) + left_out, "Put back", use=True)


def pairs_panel(study: Study, filters: tuple[Filter, ...]) -> None:
    found = study.pairs(filters)
    if len(found.attributes) < 2:
        text.info("Pairs need at least two attributes that vary.")
        return
    text.say(drivers.pairing(found))
    widgets.chart(charts.pair_map(found), "pairs", "What each pair tells beyond its two columns apart")
    text.caption(
        f"Above zero, two columns tell more together than apart; below it, they repeat each other. "
        f"A figure marks what luck is unlikely to explain. Numbers are cut into {pairs.NUMBER_BANDS} equal "
        f"bands, and categories keep their {pairs.TOP_LEVELS} commonest values. "
        f"Of {counted(len(study.data.columns), 'attribute')}, the "
        f"leading {found.screened} were paired and {len(found.attributes)} are shown."
    )
    for pair in filter(None, (found.extreme(1), found.extreme(-1))):
        label = f"{listed([found.attributes[place] for place in pair])}: together, less each alone"
        text.working(
            [
                ranking_working.pair_line(
                    label, found.together[pair], found.alone[list(pair)], found.extra[pair]
                )
            ]
        )


def table_panel(ranking: pd.DataFrame, data: Dataset) -> None:
    table = ranking_table(ranking)
    widgets.table(table, dict.fromkeys([*MEASURE_TITLES.values(), "Chance"], "%.6f"))
    text.caption(f"The target’s entropy is {measures.entropy(data.class_counts):.5f} bits.")
    widgets.download("Download ranking", lambda: table, "ranking.csv")
