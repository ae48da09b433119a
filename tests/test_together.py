"""The features where they meet: one messy upload, taken through every model, page and file."""

import io
import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import duckdb
import ironcalc
import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.cache import Cache
from infogain.analysis.links import read_link
from infogain.analysis.record import FOR_UPLOADS
from infogain.analysis.saved.file import open_saved, saved_bytes
from infogain.analysis.saved.refit import carried_over
from infogain.analysis.sources import Source
from infogain.analysis.stacking import stacked
from infogain.analysis.study import Study
from infogain.cli import commands
from infogain.export import snippets
from infogain.export.card_workbook import card_workbook
from infogain.export.report import report
from infogain.export.sql_check import run_query
from infogain.export.worksheet import worksheet
from infogain.slides.catalogue import table_decks
from infogain.slides.file import slides_file
from tests.test_routes import assert_one_answer, imported
from tests.ui.visitor import Visitor

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_shuffle")]

AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree", "Don't know", ""]
SATISFACTION = ["Very dissatisfied", "Dissatisfied", "Neutral", "Satisfied", "Very satisfied"]
PLANS = ["Basic"] * 5 + ["basic", "BASIC"] + ["Pro"] * 5 + ["pro ", "Team", "Team", ""]
PROBLEMS = np.array(["Billing error", "Slow speed", "Outage", "Rude staff"])
FILLER = "the service was fine but my router and app need some work after last week so please help"
READING = replace(FOR_UPLOADS.reading, codes=(("age", (999.0,)),))
FEW_ROUNDS = {"rounds": "8", "gradient_rounds": "40", "cross_validate": "0", "weight": "weight"}
CLASSES = {"target": "overall", "use": '{"spend": false}'}
AMOUNT = {"target": "spend", "use": '{"overall": false}'}
TRIAL = {"compare_by": "call", "at_random": "1"}
MONOTONE = {"monotone": '{"support": -1, "age": 1}'}
KINDS = {
    "tree": CLASSES | {"model": "tree"},
    "card": CLASSES | {"model": "card"},
    "adaboost": CLASSES | {"model": "boosting", "boost_depth": "2"},
    "gradient": CLASSES | {"model": "gradient"} | MONOTONE,
    "uplift": CLASSES | TRIAL | {"goal": "lower"},
    "tree of an amount": AMOUNT | {"model": "tree"},
    "log link": AMOUNT | {"model": "gradient", "gradient_link": "log"} | MONOTONE,
    "uplift of an amount": AMOUNT | TRIAL | {"goal": "raise"},
}


@cache
def export(month, rows=3000):
    """A month's survey as a European file. In May, billing errors are commoner and Team customers suffer."""
    random = np.random.default_rng(month)
    support, plan = random.choice(AGREEMENT, rows), random.choice(PLANS, rows)
    ticks = random.random((rows, 4)) < [0.2 + 0.2 * (month == 5), 0.3, 0.3, 0.2]
    asks_refund, is_called = random.random(rows) < 0.15, random.random(rows) < 0.5
    age = np.where(random.random(rows) < 0.1, 999, random.integers(18, 80, rows))
    discount = random.integers(0, 60, rows) / 2
    risk = 1.4 * np.isin(support, AGREEMENT[:2]) + 1.6 * ticks[:, 0] + 1.8 * asks_refund + 1.5 * (age == 999)
    risk += (
        (discount < 8)
        + (age < 999) * age / 80
        + np.isin(plan, PLANS[:7])
        + 2.5 * (plan == "Team") * (month == 5)
    )
    risk -= is_called * (2.5 * ticks[:, 0] + 2.5 * (age == 999))
    steps = np.digitize(2.8 - risk + random.logistic(size=rows), [-1, 0, 1, 2])
    words = [" ".join(random.choice(FILLER.split(), 7)) for _ in range(rows)]
    spend = np.exp(5 - risk / 3 + random.normal(0, 0.3, rows))
    columns = {
        "date": [f"{day:02}.{month:02}.2025" for day in random.integers(1, 31 + (month == 5), rows)],
        "support": support,
        "problems": [", ".join(PROBLEMS[own]) for own in ticks],
        "comments": [
            text + ", I want a Refund!" * bool(asks) for text, asks in zip(words, asks_refund, strict=True)
        ],
        "age": np.where(random.random(rows) < 0.03, "", age.astype(str)),
        "plan": plan,
        "discount": [f"{value}%".replace(".", ",") for value in discount],
        "weight": [f"{value:.2f}".replace(".", ",") for value in random.uniform(0.5, 2, rows)],
        "call": np.where(is_called, "called", "not called"),
        "spend": [f"{value:.2f} €".replace(".", ",") for value in spend],
        "overall": np.where(random.random(rows) < 0.02, "", np.take(SATISFACTION, steps)),
    }
    return Source(f"month{month}.csv", pd.DataFrame(columns).to_csv(sep=";", index=False).encode())


def chosen(link):
    return read_link(FEW_ROUNDS | link, replace(FOR_UPLOADS, reading=READING))


@cache
def study_of(kind):
    return Study(export(4), chosen(KINDS[kind]), Cache())


@cache
def two_months(kind):
    return Study(*stacked(export(4), chosen(KINDS[kind]), export(5), FOR_UPLOADS.reading), Cache())


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for month in 4, 5:
        Path(export(month).file).write_bytes(export(month).content)


def scores_of(model, frame):
    return (
        np.asarray(model.predict(frame))
        if is_a_number(model)
        else model.predict_proba(frame).iloc[:, 1].to_numpy()
    )


def is_a_number(model):
    return model.predicts_effect or model.schema.is_numeric


def scores_in(model, frame, start):
    """The last column whose name begins so; for a number, the column of predictions."""
    return frame["prediction"] if is_a_number(model) else frame[[c for c in frame if c.startswith(start)][-1]]


def test_the_upload_is_read_as_meant():
    data = study_of("tree").data
    fields = {field.name: field for field in data.schema.fields}
    assert data.schema.outcome.members[1] == tuple(SATISFACTION[:2])
    assert fields["support"].levels[: fields["support"].on_scale] == tuple(AGREEMENT[:5])
    assert fields["plan"].levels == ("Basic", "Pro", "Team")
    assert {"Billing error (problems)", "mentions refund (comments)"} <= fields.keys()


@pytest.mark.parametrize("kind", KINDS)
def test_a_model_gives_next_months_rows_one_answer_by_every_route(kind):
    study, later = study_of(kind), export(5)
    model = study.policy().model
    Path("model.json").write_bytes(saved_bytes(study))
    saved, frame = ig.load("model.json"), ig.read_table(later.file, like=model).frame
    routes = {"saved": scores_of(saved, ig.read_table(later.file, like=saved).frame)}
    routes["read as the first"] = scores_of(model, later.read(READING).frame)
    for file in later.file, "month[5].csv":
        assert commands.run(["score", "model.json", file, "-o", "out.parquet"]) == 0
        routes[f"score {file}"] = scores_in(model, pd.read_parquet("out.parquet"), "P(")
    for engine in "sqlite", "duckdb":
        found = run_query(saved.to_sql("loaded", engine, scores=True), frame, engine)
        routes[f"{engine}, typed"] = scores_in(model, found, "probability_")
    with imported(later.content.decode(), ";") as database:
        found = pd.read_sql(saved.to_sql("my_table", scores=True, raw=True), database)
        routes["sqlite, raw"] = scores_in(model, found, "probability_")
    with duckdb.connect() as database:
        database.execute(f"CREATE TABLE t AS FROM read_csv('{later.file}', all_varchar = true)")
        found = database.sql(saved.to_sql("t", "duckdb", scores=True, raw=True)).df()
        routes["duckdb, raw"] = scores_in(model, found, "probability_")
    assert_one_answer(scores_of(model, frame), routes)


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_file_refits_on_next_months_rows_as_its_choices_would(kind):
    saved, later = open_saved(saved_bytes(study_of(kind))), export(5)
    again = Study(later, carried_over(saved, later, Cache()), Cache())
    direct, frame = Study(later, chosen(KINDS[kind]), Cache()), later.read(READING).frame
    assert_one_answer(
        scores_of(direct.policy().model, frame), {"refit": scores_of(again.policy().model, frame)}
    )


@pytest.mark.parametrize("kind", KINDS)
def test_a_snippet_fits_the_pages_model(kind):
    study = study_of(kind)
    model, frame = study.policy().model, export(4).read(READING).frame
    exec(
        (snippets.uplift_snippet if model.predicts_effect else snippets.decision_snippet)(study), names := {}
    )
    fitted = names.get("model") or names["tree"]
    assert_one_answer(scores_of(model, frame), {"snippet": scores_of(fitted, frame)})


@pytest.mark.parametrize("kind", ["gradient", "log link"])
def test_directions_hold_on_a_scale_and_beside_a_code(kind):
    model, rows = study_of(kind).policy().model, export(5).read(READING).frame[:50]
    by_support = np.array([scores_of(model, rows.assign(support=step)) for step in AGREEMENT[:5]])
    by_age = np.array([scores_of(model, rows.assign(age=age)) for age in range(18, 80, 6)])
    assert (np.diff(by_support, axis=0) <= 1e-12).all()
    assert (np.diff(by_age, axis=0) >= -1e-12).all()


def test_ranges_of_a_log_link_are_saved_and_hold_next_months_amounts():
    study, rows = study_of("log link"), export(5).read(READING).frame
    ranges = study.policy().model.predict_range(rows, 0.9)
    pd.testing.assert_frame_equal(ig.load(io.BytesIO(saved_bytes(study))).predict_range(rows, 0.9), ranges)
    assert ranges["low"].min() >= 0
    is_as_before = rows["plan"] != "Team"
    assert 0.85 < rows["spend"].between(ranges["low"], ranges["high"])[is_as_before].mean() < 0.96


def test_the_cards_workbook_gives_its_points():
    card, rows = study_of("card").policy().model, export(5).read(READING).frame[:40]
    Path("card.xlsx").write_bytes(card_workbook(card))
    book, totals = ironcalc.load_from_xlsx("card.xlsx"), []
    cells = [column.field.cells_of(rows[column.field.source]) for column in card.columns]
    for row in zip(*cells, strict=True):
        for line, (column, cell) in enumerate(zip(card.columns, row, strict=True), 5):
            value = column.field.level(cell) if column.field.kind == "category" else cell
            if pd.isna(value):
                book.clear_cell_contents(0, line, 2)
            else:
                is_text = column.field.kind == "category"
                book.update_cell_with_text(
                    0, line, 2, str(value)
                ) if is_text else book.update_cell_with_number(0, line, 2, value)
        book.evaluate()
        totals.append(book.get_cell_value(0, line + 1, 4))
    assert totals == card.predict_points(rows).sum(axis=1).tolist()


@pytest.mark.parametrize("kind", ["tree", "log link"])
def test_two_files_keep_every_choice_and_tell_the_story_that_their_dates_do(kind):
    study = two_months(kind)
    assert study.problem.loaded.source.file.endswith(".csv")
    assert "age code" in study.data.attributes
    by_file = study.change.result().difference
    assert "plan is Team" in by_file.parts["label"].tolist()
    if kind == "tree":  # On spend, a billing error works one way with a call and the other way without.
        assert "it is more common that Billing error (problems) is ticked" in by_file.parts["label"].tolist()
    by_date = Study(
        study.problem.loaded.source,
        read_link({"compare_by": "date", "before": "", "after": ""}, study.analysis),
        Cache(),
    )
    pd.testing.assert_frame_equal(by_date.change.result().difference.parts, by_file.parts)


@pytest.mark.parametrize("kind", ["card", "log link", "uplift", "two months"])
def test_the_report_and_the_slides_are_made(kind):
    study = two_months("tree") if kind == "two months" else study_of(kind)
    made = report(study.changed("decision.group_by", "plan"), "April").partition("<body>")[2]
    assert not {"nan", "None"} & set(made.partition("<script")[0].split())
    assert study.data.target in made
    decks = table_decks(study, ["change"] if kind in ("uplift", "two months") else ["ranking", "tree"])
    assert "<html" in slides_file("April", decks)


def test_the_worksheet_refuses_so_many_rows_and_takes_a_few():
    with pytest.raises(ig.InputError, match="rows"):
        worksheet(study_of("tree"), "April")
    few = Source("few.csv", b"\n".join(export(4).content.splitlines()[:17]))
    use = dict.fromkeys(["date", "comments", "spend", "weight", "discount", "problems"], False)
    assert "support" in worksheet(
        Study(
            few,
            chosen(
                CLASSES | {"weight": "", "use": json.dumps(use), "together": json.dumps(SATISFACTION[:2])}
            ),
            Cache(),
        ),
        "April",
    )


@pytest.mark.parametrize("kind", ["card", "log link", "uplift"])
def test_the_pages_show_it(kind):
    visitor = Visitor().upload(export(4).content)
    visit = visitor.app.session_state["visit"]
    visit.workspaces[visit.table].analysis = chosen(
        KINDS[kind] | {"by_group": "plan", "value": "80", "cost": "5"}
    )
    views = [
        ("change", {}),
        ("decide", {}),
        ("decide", {"decide_tab": "by"} if kind == "uplift" else {"counts_of": "groups"}),
        ("decide", {"decide_tab": "segments"}),
    ]
    if kind != "uplift":
        views += [(page, {"picture": "plane"}) for page in ("tree", "boosting")] + [("ranking", {})]
    for page, link in views:
        visitor.go(page, **visitor.run().link | link)
        assert visitor.headline
        assert not visitor.errors
        assert "nan" not in visitor.text.split()
    assert visit.workspaces[visit.table].analysis.reading.codes


def test_a_stacked_file_of_two_formats_keeps_its_codes():
    later = Source("may.parquet", export(5).read(FOR_UPLOADS.reading).frame.to_parquet())
    study = Study(*stacked(export(4), chosen(KINDS["tree"]), later, FOR_UPLOADS.reading), Cache())
    assert "age code" in study.data.attributes
    assert study.data.schema.notations["age"].codes == (999,)
