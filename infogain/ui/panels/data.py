"""The Data page's panels: the findings, the lesson and the columns."""

import streamlit as st

from infogain.analysis.adjusted import Findings
from infogain.analysis.samples import SAMPLES
from infogain.analysis.study import Study
from infogain.charts.entropy import amount_spread, class_balance
from infogain.explain import adjusting, cautions, drivers, growth
from infogain.explain.findings import one_class
from infogain.explain.outcome import few_events, overall
from infogain.slides.lesson import CHAPTERS
from infogain.ui.panels import ask, question
from infogain.ui.state import address, session
from infogain.ui.widgets import pages, text
from infogain.ui.widgets.chart import chart
from infogain.wording import counted, listed, quoted, shortened


def _link(page: str, label: str, **query: str) -> None:
    link, arrow = address.link_to_now() | query, ":material/arrow_forward:"
    st.page_link(pages.page(page), label=label, icon=arrow, icon_position="right", query_params=link)


def findings(study: Study) -> None:
    if nothing_to_predict := one_class(study.data):
        text.info(f"{nothing_to_predict} Choose another in the sidebar.")
        return
    found = study.adjusting.findings()
    text.headline(adjusting.headline(found))
    frame, sample = study.problem.loaded.table.frame, SAMPLES.get(session.visit().table)
    about = f"{counted(study.problem.loaded.n_rows, 'row')}, {counted(frame.shape[1], 'column')}."
    if unused := listed([quoted(name) for name in study.problem.unused]):
        about += f" Not in use: {unused}."
    if question.is_guess(study.data.target):
        about += f" The target {quoted(study.data.target)} is a guess, which the sidebar lets you change."
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        text.caption(f"{sample.story} {about} Source: {sample.credit}." if sample else about)
        if study.interest is not None and not study.is_tiny:
            ask.own_words(study)
    if too_few := few_events(study.data, study.interest, study.words):
        text.warning(too_few)
    if shift := study.dates.level_shift():
        text.warning(cautions.shifted_level(shift, study.train_test(), study.words))
    for reversal in [each for each in found.reversals if each.reverses][:1]:
        text.info(adjusting.reversal(found.ranking, reversal))
    _cards(study, found)
    question.date_suggestions(study)


def _cards(study: Study, found: Findings) -> None:
    data, ranking = study.data, found.ranking
    left, middle, right = st.columns([3, 5, 3])
    with left, st.card(text.literal(f"Target: {shortened(data.target, 60)}"), height="stretch"):
        if study.interest is not None:
            text.say(overall(data, study.interest, study.words))
        if data.schema.is_numeric:
            title = f"How {quoted(data.target)} is spread"
            chart(amount_spread(data), "balance", "How the target’s values are spread", title=title)
        else:
            bars, title = (
                class_balance(data.class_names, data.class_counts),
                f"The classes of {quoted(data.target)}",
            )
            chart(bars, "balance", "The rows in each class", title=title)
        if data.rows_without_target:
            text.caption(f"Left out: {study.words.count(data.rows_without_target)} with no outcome yet.")
        _link("entropy", "See its entropy", tool="distribution", input="counts", example="target", counts="")
    with middle, st.card("Top drivers", height="stretch"):
        if best := adjusting.top_drivers(found):
            text.bullets(best)
            if note := adjusting.scored_alone(found) or adjusting.picked_on_sample(found.added):
                text.caption(note)
        else:
            text.say("No column stands out on its own.")
        _link("ranking", "See the ranking")
    tree = study.trees.current()
    with right, st.card("A small tree" if tree.n_leaves <= 20 else "The tree", height="stretch"):
        text.say(growth.answer(study.judging.result(tree), pair=ranking.pair))
        with st.container(horizontal=True):
            _link("tree", "See the tree")
            _link(*(("boosting", "Try boosting") if study.is_tiny else ("decide", "Act on it")))
    if flagged := drivers.suspects(ranking.table):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            named = listed([f"{quoted(f.attribute)} ({f.title})" for f in flagged])
            text.warning(f"Check {named} before you trust the scores.")
            _link("ranking", "See the warnings", ranking_tab="warnings")


def lesson_links() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown("**Lesson**", width="content")
        for number, (name, chapter) in enumerate(CHAPTERS.items(), 1):
            link, icon = {"sample": chapter.link["sample"], "lesson": name}, f":material/counter_{number}:"
            st.page_link(pages.page(chapter.page), label=chapter.title, icon=icon, query_params=link)
