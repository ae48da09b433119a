"""The Ranking page's panels: the reasons, the warnings, the pairs and the table."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from infogain.analysis.problem import COUNTS, LEFT_OUT, WEIGHTS
from infogain.analysis.results import RankingResult
from infogain.analysis.study import Study
from infogain.analysis.study.ranking import RankingJobs
from infogain.charts.groups import threshold_curve, why_chart
from infogain.charts.ranking import pair_map, ranking_chart
from infogain.explain import drivers, ranking_working
from infogain.explain.engines import sampled
from infogain.explain.rounding import amount
from infogain.export.ranking import groups_table, ranking_table
from infogain.information import measures
from infogain.ranking import pairs
from infogain.splits.scan import threshold_gains
from infogain.ui.panels.entropy import grouping_choice
from infogain.ui.widgets import controls, fields, layout, preview, text
from infogain.ui.widgets.chart import as_json, chart
from infogain.ui.widgets.setting import Setting
from infogain.ui.widgets.view import Choice, Text
from infogain.wording import counted, listed, quoted

_CLASSES_HELP = (
    "Gain: the bits of the target’s entropy that knowing the column removes. "
    "Beyond chance: less the part that luck accounts for, judged by shuffling the target. "
    "Gain ratio: over the entropy of its group sizes. Gini gain: the same idea in Gini, not bits."
)
_AMOUNTS_HELP = (
    "The share of the target’s variance that lies between the means of the column’s groups. "
    "Beyond chance: less the part that luck accounts for, judged by shuffling the target."
)
_MAX_WARNINGS = 15
_BARS = "ranking_bars"


class _Row(NamedTuple):
    name: str
    title: str
    reason: str = ""


def measure_picker(study: Study) -> None:
    about = _AMOUNTS_HELP if study.data.schema.is_numeric else _CLASSES_HELP
    setting, titles = Setting("measure"), drivers.measure_titles(study.data.schema)
    measure, width = study.ranking.measure, 300 if study.data.schema.is_numeric else 210
    fields.select(setting.key, setting.label, titles, measure, setting.set, help=about, width=width)


def cutting_picker() -> None:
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
        partial(_explain, attribute),
        marked=attribute.get(),
        previews={preview.click_on(_BARS, name): {"marked": name} for name in shown},
    )


def _formats(table: pd.DataFrame, shares: Sequence[str] = ()) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table with its rates and `shares` in percent, and the format of each column of figures."""
    formats: dict[str, Any] = dict.fromkeys(table.select_dtypes(int), "localized")
    for title in table.select_dtypes(float):
        if title in shares or title.startswith("Rate: ") or title.endswith(" rate"):
            table, formats[title] = table.assign(**{title: 100 * table[title]}), "%.1f%%"
        elif title.startswith("Lift"):
            about = "The group’s rate or mean, over that of all the rows."
            formats[title] = st.column_config.NumberColumn(format="%.2f", help=about)
        elif title.lower().endswith(("mean", "weight")):
            formats[title] = "localized" if table[title].abs().max() >= 1 else "%.3g"
        else:
            formats[title] = "%.2g" if title == "p-value" else "%.6f"
    return table, formats


def _working(name: str, result: RankingResult, study: Study) -> None:
    grouping, data = result.groupings[name], result.data
    layout.table(*_formats(groups_table(result, name)))
    if not grouping.by_value:
        index, data = data.index_of(name), data.to_memory()
        curve = study.cached("Scanning", (name, result), lambda _: threshold_gains(data, index))
        if len(curve[0]):
            figure = threshold_curve(data, data.columns[index], grouping.cuts, *curve)
            chart(figure, "thresholds", "The gain at every threshold, over the column’s histogram")
            if note := sampled(data, "The curve and the bars are"):
                text.caption(note)
    text.working(ranking_working.ranking_working(grouping))


def _explain(attribute: Choice, name: str) -> None:
    attribute.set(name)
    Text("ranking_tab", "Tab", "").set("why")


def _why(name: str, result: RankingResult) -> str:
    ranking, grouping = result.table, result.groupings[name]
    row = ranking.iloc[list(ranking["attribute"]).index(name)]
    said = list(row["reasons"])
    if drivers.has_contrast(row["warnings"]) and (found := drivers.contrast(result, name, named=True)):
        said.insert(0, f"{found[0].upper()}{found[1:]}.")
        if result.outline(name).passes_over_a_group():
            said.insert(1, "A smaller group lies further out, but it has too few rows to go by.")
    if not (grouping.by_value or grouping.cuts):
        said.append("No threshold gains enough to pay for describing it, so the column is left uncut.")
    if len(grouping.table) > (shown := len(result.outline(name).labels)):
        said.append(f"Its {len(grouping.table):,} groups are drawn as {shown}; the working has them all.")
    return " ".join(said) or "Each bar is one of its groups. The purer they are, the more it gains."


def why_panel(attribute: Choice, result: RankingResult, study: Study, in_chart: list[str]) -> None:
    usually = "shown" if study.is_tiny else "hidden"
    working = Choice("working", "Show the working", usually, ("shown", "hidden"))
    with layout.toolbar():
        name, is_shown = attribute.select(width=320), working.get() == "shown"
        fields.toggle(
            working.key, working.label, is_shown, lambda on: working.set("shown" if on else "hidden")
        )
    moves = {preview.click_on(_BARS, other): other for other in in_chart}
    sentences, figures = study.cached(
        "Outlining the attributes",
        (result, *in_chart),
        lambda _: (
            {move: _why(other, result) for move, other in moves.items()},
            {move: {"figure": as_json(why_chart(result, other))} for move, other in moves.items()},
        ),
    )
    preview.say(_why(name, result), sentences)
    # A chart of another height would lie over the working until the server had made room for it.
    about, previews = "How the target differs between the groups", None if is_shown else figures
    chart(why_chart(result, name), "shares", about, previews=previews)
    if is_shown:
        _working(name, result, study)


def _column_rows(rows: list[_Row], study: Study, use: bool) -> None:
    action = "Put back" if use else "Leave out"
    for name, title, reason in rows[:_MAX_WARNINGS]:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            if (column := _source(name, study)) != name and not use:
                reason += f" Leaving it out leaves out every part of {quoted(column)}."
            fields.button(
                f"{action} {name} {title}", action, partial(controls.USE.put, column, use), width=110
            )
            st.markdown(f"**{text.literal(f'{quoted(name)}: {title}.')}** {text.literal(reason)}")
    if len(rows) > _MAX_WARNINGS:
        text.caption(f"Also {listed([quoted(row.name) for row in rows[_MAX_WARNINGS:]], 10)}.")


def _source(name: str, study: Study) -> str:
    data = study.data
    return data.schema.fields[data.index_of(name)].source if name in data.attributes else name


def set_aside(study: Study) -> list[_Row]:
    """The columns that were out of use from the start, as warnings."""
    profiles = study.problem.loaded.profiles
    return [
        _Row(name, "identifier" if profiles[name].names_rows else "set aside", reason)
        for name, reason in study.problem.unused.items()
        if reason not in (LEFT_OUT, WEIGHTS, COUNTS)
    ]


def _weak_columns(ranking: RankingJobs) -> None:
    """List the columns that tell nothing alone. There is no Leave out, as each half of an XOR is one."""
    weak = [f.attribute for f in drivers.warnings(ranking.table()) if f.flag == "chance"]
    if not weak:
        return
    partners = ranking.pairs().partners
    for name in [name for name in weak if name in partners][:_MAX_WARNINGS]:
        kept = f"Alone it tells no more than chance, but with {quoted(partners[name])} it does."
        st.markdown(f"**{text.literal(f'Keep {quoted(name)}.')}** {text.literal(kept)}")
    if alone := [quoted(name) for name in weak if name not in partners]:
        said = f"{listed(alone, 30)}. Such a column may still tell something together with others."
        st.markdown(f"**No better than chance, alone:** {text.literal(said)}")


def warnings_panel(study: Study) -> None:
    ranking = study.ranking.in_segment()
    suspects = drivers.suspects(ranking.table())
    # What is constant or repeated in a segment need not be so in the table, and Leave out acts on the table.
    everywhere = {f[:2] for f in drivers.suspects(study.ranking.table())}
    local = [f for f in suspects if f.flag != "leak" and f[:2] not in everywhere]
    rows = [_Row(f.attribute, f.title, f.reason) for f in suspects if f not in local]
    if not suspects:
        text.say("No attribute in use looks like a leak, an identifier or a duplicate.")
    _column_rows(rows, study, use=False)
    if len(names := list(dict.fromkeys(r.name for r in rows if _source(r.name, study) == r.name))) > 2:
        fields.button(f"leave out {names}", "Leave out all of these", partial(controls.leave_out, names))
    if local:
        text.say(f"Only within this segment: {listed([f'{quoted(f[0])} ({f.title})' for f in local], 30)}.")
    _weak_columns(ranking)
    left_out = [_Row(name, "left out") for name, why in study.problem.unused.items() if why == LEFT_OUT]
    _column_rows(set_aside(study) + left_out, study, use=True)


def pairs_panel(ranking: RankingJobs) -> None:
    found, data = ranking.pairs(), ranking.rows()
    if len(found.attributes) < 2:
        text.info("Pairs need at least two attributes that vary.")
        return
    text.say(drivers.pairing(found))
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


def table_panel(result: RankingResult) -> None:
    table, data = ranking_table(result), result.data
    if data.schema.is_numeric:
        shares = [*drivers.measure_titles(data.schema).values(), "Chance"]
        mean, variance = data.objective.estimates(data.totals)[0], data.objective.impurity(data.totals)
        deviation = float(variance) ** 0.5
        figures = (amount(value, data.schema.outcome, 10 * deviation) for value in (mean, deviation))
        whole = "The target’s mean is {}, and its standard deviation {}.".format(*figures)
    else:
        shares, whole = [], f"The target’s entropy is {measures.entropy(data.totals):.5f} bits."
    shown, formats = _formats(table.drop(columns="Segment", errors="ignore"), shares)
    formats["Attribute"] = st.column_config.TextColumn(pinned=True)
    formats["Warnings"] = st.column_config.TextColumn(width=150 if table["Warnings"].any() else 80)
    layout.table(shown, formats)
    p_value = "The p-value is how often the luckiest of so many useless columns would do as well."
    text.caption(f"{whole} {p_value}")
    file = "ranking-of-segment.csv" if result.conditions else "ranking.csv"
    layout.download("Download ranking", lambda: table, file)
