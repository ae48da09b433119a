"""Save the work; and show a saved model, alone or beside a table."""

import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from infogain.analysis.record import Reading
from infogain.analysis.saved.changes import TableChanges, changes
from infogain.analysis.saved.file import Saved
from infogain.analysis.saved.privacy import shareable
from infogain.analysis.saved.refit import overlaid
from infogain.analysis.sources import Source
from infogain.analysis.study import Study
from infogain.charts.changes import then_and_now
from infogain.charts.models import interest_in, model_chart
from infogain.errors import InputError
from infogain.explain import cautions
from infogain.explain import changes as said
from infogain.explain.survey import disclosed
from infogain.export.predictions import predictions_csv_bytes, texts_by_name
from infogain.export.rules import rules_table
from infogain.models.gradient.model import AdditiveModel
from infogain.models.trees.tree import Tree
from infogain.models.uplift.tree import UpliftTree
from infogain.ui.panels import uplift_tree, use_file
from infogain.ui.panels.effects import effects_panel
from infogain.ui.panels.rules import show_rules
from infogain.ui.panels.scorecard import card_panel
from infogain.ui.panels.use_row import row_panel
from infogain.ui.panels.use_sql import sql_panel
from infogain.ui.state import saved_models, session
from infogain.ui.widgets import fields, layout, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.downloads import download_file
from infogain.ui.widgets.view import Choice

Panels = dict[str, Callable[[], None]]

_IN_THE_OPEN = 6


def _stem(source: Source) -> str:
    return PurePath(source.file.removesuffix(".gz")).stem


def model_file_name(source: Source) -> str:
    return f"{_stem(source)}-model.json"


def saving_cautions(study: Study) -> list[str]:
    """What to know before relying on a saved file, or handing it on."""
    shift = study.dates.level_shift()
    shifted = cautions.shifted_level(shift, study.train_test(), study.words) if shift else ""
    ties = "To settle ties within the budget, it holds gradient boosting too, with the columns that uses."
    policy = study.policy()
    texts = disclosed(*filter(None, (policy.model, policy.tie_break)))
    kept = shareable(study)
    found = shifted, texts, ties if policy.tie_break else "", said.left_out(kept), said.compared_values(kept)
    return list(filter(None, found))


def save_panel(study: Study) -> None:
    file = model_file_name(study.problem.loaded.source)
    text.say(
        "Open Download, in the sidebar, and press “Save model and choices”. One file then holds this model, "
        "its cut-off and your choices. Drop it on the uploader later to carry on, or to check and score next "
        "month’s table."
    )
    text.say(
        "It holds no rows. It does hold the name of every column, and the labels, thresholds and counts of "
        "those that the model uses."
    )
    for caution in saving_cautions(study):
        text.warning(caution)
    name = shlex.quote(file)
    commands = f"score {name} next.csv -o scored.csv", f"report next.csv --analysis {name} -o report.html"
    st.code("\n".join(f"infogain {command}" for command in commands), "bash", wrap_lines=True)


def _model_panel(opened: Saved) -> None:
    model = opened.model
    if model.kind == "card":
        card_panel(opened, None)
        return
    if isinstance(model, AdditiveModel):
        effects_panel(model, opened.event_index)
        return
    if isinstance(model, UpliftTree):
        uplift_tree.saved_tree(model)
        return
    is_usual = opened.event_index == model.schema.event_index(None, model.totals)
    event = (
        None if is_usual and not (opened.analysis and opened.analysis.target.event) else opened.event_index
    )
    chart(model_chart(model, event), "saved_model", "The saved model")
    if isinstance(model, Tree):
        interest = interest_in(model, event)
        show_rules(model, rules_table(model, None, interest), interest)


def _changes_panel(opened: Saved, found: TableChanges) -> None:
    sentences = said.details(opened, found)
    if not found.compared:
        text.bullets(sentences or ["This file holds no shares of the training rows to compare with."])
        return
    words, picture = st.columns([2, 3], gap="large")
    with words:
        text.bullets(sentences[:_IN_THE_OPEN] or ["Its columns are spread as they were in training."])
        if rest := sentences[_IN_THE_OPEN:]:
            with st.expander(f"{len(rest)} more"):
                text.bullets(rest)
    with picture:
        by_name = {c.field.name: c for c in (*found.shifted, *found.compared)}
        name = Choice("changed", "Column", next(iter(by_name)), list(by_name)).select(width=260)
        chart(then_and_now(by_name[name]), "then_and_now", "Its shares in training and in this table")


def _found(opened: Saved, source: Source, reading: Reading) -> TableChanges:
    def compared() -> TableChanges:
        if source.engine:
            return changes(opened, source.read(reading).frame)
        table = use_file.table_to_score(opened.model, source, reading)
        texts = texts_by_name(table).get(opened.model.schema.target) if opened.cuts else None
        return changes(opened, table.frame, texts)

    with st.spinner("Comparing the table…"):
        return session.visit().cache_for(source).get("changes", (opened, source.digest, reading), compared)


def _score_button(opened: Saved, source: Source, reading: Reading, is_own: bool) -> None:
    def make() -> bytes:
        table = use_file.table_to_score(opened.model, source, reading)
        scored = use_file.scored_table(opened, source, table)
        return predictions_csv_bytes(scored)

    file, tip = f"{_stem(source)}_predictions.csv", "Downloads the table with this model’s predictions added."
    looks = {"help": tip, "type": "secondary" if is_own else "primary"}
    download_file("Score with the saved model", make, file, "text/csv", **looks)


def _refit_button(opened: Saved, key: str, reading: Reading, is_own: bool) -> None:
    def refit() -> None:
        try:
            saved_models.refit(opened, key, reading)
        except InputError as problem:
            st.toast(text.literal(str(problem)))

    label = "Carry on with its analysis" if is_own else "Refit with the same choices"
    tip = "Opens this table with the saved choices. The saved model stays in the list of tables."
    fields.button(f"refit on {key}", label, refit, help=tip, type="primary" if is_own else "secondary")


def _beside_table(opened: Saved, key: str, answer: DeltaGenerator, toolbar: DeltaGenerator) -> Panels:
    space = session.workspace(key)
    source, untyped = space.source, replace(space.analysis.reading, types=(), merge_spellings=None)
    reading, is_own = overlaid(untyped, session.workspace().read_to_score), opened.was_made_on(source.digest)
    scoring = partial(use_file.scored_panel, opened, source, reading)
    panels: Panels = {} if source.engine else {"Predictions": scoring}
    try:
        found = _found(opened, source, reading)
    except InputError as problem:
        with answer:
            text.error(problem)
        return panels
    file, notes = PurePath(source.file).name, [said.use(opened)]
    if not is_own:
        panels = {"Changes": partial(_changes_panel, opened, found), **panels}
        notes.append(said.outcome(opened, found))
    if source.engine:
        notes.append(f"This looks at a sample of {found.rows:,} rows. To score them all, take the SQL.")
    with answer:
        text.headline(said.own_table(file) if is_own else said.answer(opened, found, file))
        text.say(" ".join(notes))
    with toolbar:
        if not (found.lacking or source.engine):
            _score_button(opened, source, reading, is_own)
        if found.has_target:
            _refit_button(opened, key, reading, is_own)
    return panels


def saved_page(opened: Saved) -> None:
    """Draw the Decide page for a saved model."""
    answer, key = st.container(), saved_models.paired_table()
    titles: dict[Any, str] = saved_models.tables()
    with (toolbar := layout.toolbar()):
        if titles:
            fields.select(
                "beside", "Use it on", {None: "No table"} | titles, key, saved_models.pair_with, width=280
            )
    if key is None:
        with answer:
            text.headline(said.about(opened))
            text.say(f"{said.use(opened)} Upload a table to score it, or to carry on with it.")
    panels = _beside_table(opened, key, answer, toolbar) if key else {}
    panels["Model"] = partial(_model_panel, opened)
    one_row = uplift_tree.row_panel if opened.model.predicts_effect else row_panel
    panels |= {"One row": partial(one_row, opened, None), "SQL": partial(sql_panel, opened, None)}
    layout.tabs("saved_tab", panels)
