"""The Ranking page's panels: the segment, the reasons, the warnings and the pairs."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from infogain.analysis.problem import LEFT_OUT
from infogain.analysis.study import Study
from infogain.analysis.study.ranking import filter_of
from infogain.charts import ranking as charts
from infogain.data.columns import Column, value_text
from infogain.data.dataset import Dataset
from infogain.data.segments import Filter
from infogain.explain import drivers, ranking_working
from infogain.export.ranking import MEASURE_TITLES, ranking_table
from infogain.information import measures
from infogain.ranking import pairs
from infogain.ranking.grouping import Grouping
from infogain.ranking.rows import threshold_gains
from infogain.ui import current, fields, text, widgets
from infogain.ui.options import Choice
from infogain.ui.setting import Setting
from infogain.wording import counted, label_text, listed, quoted

MEASURE_HELP = (
    "Gain: the bits of the target’s entropy that knowing the column removes. "
    "Beyond chance: less what its groups would gain on a shuffled target. "
    "Gain ratio: over the entropy of its group sizes. Gini gain: the same idea in Gini, not bits."
)
_SEGMENT = Setting("segment", "Segment")
_MAX_OPTIONS, _MAX_WARNINGS, _MAX_LIFT_CLASSES = 1000, 15, 12


def _filter_fields(column: Column, chosen: Filter, key: str) -> None:
    label = text.literal(column.name)

    def put(values: list[str]) -> None:
        _SEGMENT.put(column.name, tuple(values))

    def put_end(place: int, typed: str) -> None:
        now = filter_of(column, dict(_SEGMENT.get()).get(column.name, ()))
        put([now.low, typed] if place else [typed, now.high])

    if column.kind == "category":
        rows = np.bincount(column.codes)
        common = np.sort(np.argsort(-rows, kind="stable")[: min(np.count_nonzero(rows), _MAX_OPTIONS)])
        options = dict.fromkeys(
            [*(label_text(column.level(code)) for code in common.tolist()), *chosen.labels]
        )
        fields.multiselect(key, label, options, chosen.labels, put, placeholder="Any value")
        return
    known = column.cells[column.codes < column.size]
    low, high = (
        (value_text(end, column.kind) for end in (known.min(), known.max())) if len(known) else ("", "")
    )
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
        fields.text(f"{key}_low", f"{label} from", chosen.low, partial(put_end, 0), placeholder=low)
        fields.text(f"{key}_high", "to", chosen.high, partial(put_end, 1), placeholder=high)


def segment_picker(data: Dataset) -> None:
    stored = {name: values for name, values in _SEGMENT.get() if name in data.attributes}

    def choose(names: list[str]) -> None:
        _SEGMENT.set(tuple((name, stored.get(name, ())) for name in names))

    with st.popover("Segment", icon=":material/filter_alt:"):
        label = "Rank only the rows that meet conditions on"
        fields.multiselect("segment", label, data.attributes, list(stored), choose, width=360)
        for name, values in stored.items():
            column = data.columns[data.index_of(name)]
            _filter_fields(column, filter_of(column, values), f"segment on {name}")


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
    if grouping.field.kind != "category":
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
    for name, title, reason in rows[:_MAX_WARNINGS]:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            fields.button(f"{action} {name} {title}", action, partial(current.USE.put, name, use), width=110)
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
        fields.button(f"leave out {names}", "Leave out all of these", partial(current.leave_out, names))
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
