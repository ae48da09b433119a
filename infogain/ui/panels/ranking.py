"""The Ranking page's panels: the controls, the reasons, the pairs and the table."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from infogain.analysis.results import RankingResult
from infogain.analysis.study import Study
from infogain.analysis.study.ranking import RankingJobs
from infogain.charts.groups import threshold_curve, why_chart
from infogain.charts.ranking import pair_map, ranking_chart
from infogain.explain import drivers, ranking_details, ranking_working
from infogain.explain.engines import sampled
from infogain.explain.rounding import amount, column_format
from infogain.export.ranking import groups_table, ranking_table
from infogain.information import measures
from infogain.ranking import pairs
from infogain.splits.scan import threshold_gains
from infogain.ui.panels.entropy import grouping_choice
from infogain.ui.panels.ranking_warnings import leave_out_button
from infogain.ui.widgets import controls, fields, layout, preview, text
from infogain.ui.widgets.chart import as_json, chart
from infogain.ui.widgets.setting import Setting
from infogain.ui.widgets.view import Choice, Text
from infogain.wording import counted

_CLASSES_HELP = (
    "Gain: the bits of the target’s entropy that knowing the column removes. "
    "Beyond chance: less the part that luck accounts for, judged by shuffling the target. "
    "Gain ratio: over the entropy of its group sizes. Gini gain: the same idea in Gini, not bits."
)
_AMOUNTS_HELP = (
    "The share of the target’s variance that lies between the means of the column’s groups. "
    "Beyond chance: less the part that luck accounts for, judged by shuffling the target."
)
_BARS = "ranking_bars"


def scoring_controls(study: Study) -> None:
    """Draw the choice of measure and of cuts: in the open for a lesson, and otherwise a click away."""
    with nullcontext() if study.is_tiny else st.popover("Measure", icon=":material/tune:"):
        _measure_picker(study)
        if any(column.kind != "category" or column.is_scale for column in study.data.schema.fields):
            _cutting_picker()


def _measure_picker(study: Study) -> None:
    about = _AMOUNTS_HELP if study.data.schema.is_numeric else _CLASSES_HELP
    setting, titles = Setting("measure"), drivers.measure_titles(study.data.schema)
    measure, width = study.ranking.measure, 300 if study.data.schema.is_numeric else 210
    fields.select(setting.key, setting.label, titles, measure, setting.set, help=about, width=width)


def _cutting_picker() -> None:
    numeric, grouping = controls.NUMERIC, grouping_choice()

    def choose(how: str) -> None:
        grouping.set(grouping.get())  # Entropy keeps its own, where it would otherwise follow the link's.
        numeric.set(how)

    fields.segments(numeric.key, numeric.label, numeric.titles, numeric.get(), choose, help=numeric.help)


def bars_chart(attribute: Choice, result: RankingResult, shown: list[str], skipped: int) -> None:
    chart(
        ranking_chart(result, len(shown), skipped),
        _BARS,
        "The attributes as bars, best first. The Table tab lists them.",
        partial(explain, attribute),
        marked=attribute.get(),
        previews={preview.click_on(_BARS, name): {"marked": name} for name in shown},
    )


def formatted(table: pd.DataFrame, shares: Sequence[str] = ()) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table with its rates and `shares` in percent, and the format of each column of figures."""
    formats: dict[str, Any] = dict.fromkeys(table.select_dtypes(int), "localized")
    for title in table.select_dtypes(float):
        if title in shares or title.startswith("Rate: ") or title.endswith(" rate"):
            table, formats[title] = table.assign(**{title: 100 * table[title]}), "%.1f%%"
        elif title.startswith("Lift"):
            about = "The group’s rate or mean, over that of all the rows."
            formats[title] = st.column_config.NumberColumn(format="%.2f", help=about)
        elif title.lower().endswith(("mean", "weight")):
            formats[title] = column_format(table[title])
        else:
            formats[title] = "%.2g" if title == "p-value" else "%.6f"
    return table, formats


def _working(name: str, result: RankingResult, study: Study) -> None:
    grouping, data = result.groupings[name], result.data
    layout.table(*formatted(groups_table(result, name)))
    if not grouping.by_value:
        index, data = data.index_of(name), data.to_memory()
        curve = study.cached("Scanning", (name, result), lambda _: threshold_gains(data, index))
        if len(curve[0]):
            figure = threshold_curve(data, data.columns[index], grouping.cuts, *curve)
            chart(figure, "thresholds", "The gain at every threshold, over the column’s histogram")
            if note := sampled(data, "The curve and the bars are"):
                text.caption(note)
    text.working(ranking_working.ranking_working(grouping))


def explain(attribute: Choice, name: str) -> None:
    attribute.set(name)
    Text("ranking_tab", "Tab", "").set("why")


def why_controls(attribute: Choice, study: Study) -> tuple[str, bool]:
    """Draw Why's controls, and give the chosen attribute and whether its working is shown."""
    usually = "shown" if study.is_tiny else "hidden"
    working = Choice("working", "Show the working", usually, ("shown", "hidden"))
    with layout.toolbar():
        name, is_shown = attribute.select(width=320), working.get() == "shown"
        fields.toggle(
            working.key, working.label, is_shown, lambda on: working.set("shown" if on else "hidden")
        )
        leave_out_button(name, study)
    return name, is_shown


def why_panel(attribute: Choice, result: RankingResult, study: Study, in_chart: list[str]) -> None:
    name, is_shown = why_controls(attribute, study)
    moves = {preview.click_on(_BARS, other): other for other in in_chart}
    sentences, figures = study.cached(
        "Outlining the attributes",
        (result, *in_chart),
        lambda _: (
            {move: ranking_details.why(result, other) for move, other in moves.items()},
            {move: {"figure": as_json(why_chart(result, other))} for move, other in moves.items()},
        ),
    )
    preview.say(ranking_details.why(result, name), sentences)
    # A chart of another height would lie over the working until the server had made room for it.
    about, previews = "How the target differs between the groups", None if is_shown else figures
    chart(why_chart(result, name), "shares", about, previews=previews)
    if is_shown:
        _working(name, result, study)


def pairs_panel(ranking: RankingJobs) -> None:
    found, data = ranking.pairs(), ranking.rows()
    if len(found.attributes) < 2:
        text.info("Pairs need at least two attributes that vary.")
        return
    text.say(ranking_details.pairing(found))
    chart(pair_map(found), "pairs", "What each pair tells beyond its two columns apart")
    text.caption(
        f"Above zero, two columns tell more together than apart; below it, they repeat each other. "
        f"A figure marks what luck is unlikely to explain. Numbers are cut into {pairs.NUMBER_BANDS} equal "
        f"bands, and categories keep their {pairs.TOP_LEVELS} commonest values. "
        f"Of {counted(len(data.attributes), 'attribute')}, the "
        f"leading {found.screened} were paired and {len(found.attributes)} are shown. "
        f"{sampled(data.to_memory(), 'Pairs are')}".strip()
    )
    if clearest := list(filter(None, (found.extreme(1), found.extreme(-1)))):
        text.working(ranking_working.pair_line(found, pair) for pair in clearest)


def table_panel(result: RankingResult, given: tuple[str, ...] = ()) -> None:
    table, data = ranking_table(result, given), result.data
    if data.schema.is_numeric:
        shares = [*drivers.measure_titles(data.schema).values(), "Chance"]
        mean, variance = data.objective.estimates(data.totals)[0], data.objective.impurity(data.totals)
        deviation = float(variance) ** 0.5
        figures = (amount(value, data.schema.outcome, 10 * deviation) for value in (mean, deviation))
        whole = "The target’s mean is {}, and its standard deviation {}.".format(*figures)
    else:
        shares, whole = [], f"The target’s entropy is {measures.entropy(data.totals):.5f} bits."
    shown, formats = formatted(table.drop(columns=["Segment", "Allowing for"], errors="ignore"), shares)
    formats["Attribute"] = st.column_config.TextColumn(pinned=True)
    formats["Warnings"] = st.column_config.TextColumn(width=150 if table["Warnings"].any() else 80)
    layout.table(shown, formats)
    p_value = "The p-value is how often the luckiest of so many useless columns would do as well."
    text.caption(f"{whole} {p_value}")
    file = "ranking-of-segment.csv" if result.conditions else "ranking.csv"
    layout.download("Download ranking", lambda: table, file)
