"""Why a figure moved: the sentence, the waterfall, and each bar's counts and working."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from infogain.analysis.comparing import ChangeResult
from infogain.analysis.study import Study
from infogain.analysis.study.change import workable
from infogain.charts.difference import over_time, waterfall
from infogain.explain import difference
from infogain.explain.difference_working import about, counts_table, part_working, parts_table
from infogain.export.snippets import change_snippet
from infogain.ui.panels import two_files
from infogain.ui.panels.two_groups import choose, choose_pair
from infogain.ui.widgets import fields, layout, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.setting import Setting
from infogain.ui.widgets.view import Choice, forget
from infogain.wording import unused_name

_FIGURE, _EXPLAIN_BY = Setting("figure"), Setting("explain_by")


def _controls(study: Study) -> None:
    jobs = study.change
    if study.data.schema.is_numeric:
        fields.segments(
            _FIGURE.key, _FIGURE.label, _FIGURE.titles, jobs.figure, partial(choose, jobs.column, _FIGURE)
        )
    titles = {None: unused_name("All columns", jobs.explaining)} | {name: name for name in jobs.explaining}
    report = partial(choose, jobs.column, _EXPLAIN_BY)
    fields.select(_EXPLAIN_BY.key, _EXPLAIN_BY.label, titles, jobs.explain_by, report, width=130)
    two_files.popover()


def _answer(result: ChangeResult) -> None:
    text.headline(difference.headline(result))
    said = difference.levels(result), difference.passed_over(result), difference.one_sided(result)
    text.say(" ".join(filter(None, said)))
    for caution in difference.cautions(result):
        text.warning(caution)


def _pick_bar(bar: Choice, number: str) -> None:
    if number:  # The first and the last row are no parts.
        bar.set(number)
        forget("change_tab")


def _pick_period(column: str, codes: list[str], code: str) -> None:
    """Compare the period that was clicked with the one before it."""
    at = max(codes.index(code), 1) if code in codes else len(codes) - 1
    choose_pair(column, codes[at - 1], codes[at])


def _charts(result: ChangeResult, bar: Choice) -> None:
    bars = waterfall(result)
    line = over_time(result, min(bars.layout.height, 300))
    left, *right = st.columns([5, 3]) if line else [st.container()]
    with left:
        alt = "A waterfall from the first figure to the second, with a bar for each part"
        chart(bars, "waterfall", alt, partial(_pick_bar, bar), marked=bar.get())
    if line and (timeline := result.pairing.timeline):
        picked = partial(_pick_period, result.difference.groups.column, [p.code for p in timeline.periods])
        with right[0]:
            chart(
                line,
                "over time",
                "The figure in each period. A click compares one with the one before",
                picked,
            )


def _working(study: Study, result: ChangeResult, bar: Choice) -> None:
    with layout.toolbar():
        part = result.difference.bars[int(bar.select(width=520, label_visibility="collapsed")) - 1]
        if part.rules and not study.data.engine:
            rows = partial(study.change.rows_of, part)
            layout.download_rows("Download its rows", rows, f"change-segment-{bar.get()}.csv", study)
    text.say(about(result, part))
    text.table(counts_table(result, part))
    text.working(part_working(result, part))


def _table(result: ChangeResult) -> None:
    text.table(parts_table(result, as_text=True))
    text.caption("The parts are rounded so that they add up. The download has them in full.")
    layout.download("Download the parts", lambda: parts_table(result), "change.csv")


def show(study: Study, answer: DeltaGenerator, toolbar: DeltaGenerator) -> None:
    with toolbar:
        _controls(study)
    with answer:
        study, trouble = workable(study)
        if trouble:
            text.warning(trouble)
        _answer(result := study.change.result())
    bars = result.difference.bars
    titles = {str(number): f"{number}. {part.label}" for number, part in enumerate(bars, 1)}
    largest = max(range(len(bars)), key=lambda at: (bars[at].role != "luck", abs(bars[at].amount)))
    bar = Choice("part", "Part", str(largest + 1), titles)
    _charts(result, bar)
    text.caption(f"Click a bar for its working. {difference.NO_PROOF} {difference.restating(result)}".strip())
    layout.tabs(
        "change_tab",
        {
            "Working": lambda: _working(study, result, bar),
            "Parts": lambda: _table(result),
            "Python": lambda: layout.python(change_snippet(study)),
        },
    )
