"""A study as one file: what it holds, what it must not, and how work goes on from it."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.cache import Cache
from infogain.analysis.record import Reading
from infogain.analysis.samples import SAMPLES
from infogain.analysis.saved.file import open_saved, saved_bytes
from infogain.analysis.saved.privacy import shareable
from infogain.analysis.saved.refit import carried_over
from infogain.analysis.sources import Source, sample_source
from infogain.analysis.study import Study
from infogain.explain.changes import about
from infogain.models.saved.file import file_bytes
from tests.analysis.saved.months import as_file, customers, study_on
from tests.models.saved.kinds import assert_same

pytestmark = pytest.mark.usefixtures("one_shuffle")

MARCH = customers()


def steered(study, *changes):
    for change in changes:
        study = study_on(
            study.problem.loaded.source.content, study.analysis, by_hand=study.trees.steered().then(change)
        )
    return study


def refitted(saved, frame):
    raw = frame if isinstance(frame, bytes) else as_file(frame)
    return study_on(raw, carried_over(saved, Source("next.csv", raw), Cache()))


@pytest.mark.parametrize("model", ["stump", "tree", "boosting", "gradient"])
def test_it_holds_the_model_in_use_and_its_cut_off(model):
    rounds = {"boosting__rounds": 5, "gradient__rounds": 20}
    study = study_on(MARCH, decision__model=model, decision__percent=35, target__event="no", **rounds)
    assert study.decision.kind == model
    raw = saved_bytes(study)
    saved = open_saved(raw)
    for opened in (saved.model, ig.load(io.BytesIO(raw))):
        assert_same(study.decision.model(), opened, study.data.source)
    assert (saved.cutoff, saved.event) == (study.decision.listing().cutoff, "no")
    assert saved.analysis == study.analysis.changed("target.column", "churn")
    assert (saved.judged.value, saved.judged.rows) == (study.judging.estimate(model).auc, 1200)
    assert "on 1,200 rows, each scored by a model like it" in about(saved)


def test_with_its_own_table_work_goes_on_where_it_stopped():
    start = study_on(
        MARCH, use=(("colour", False),), hold_out__percent=30, ranking__segment=(("plan", ("monthly",)),)
    )
    study = steered(start, ig.Edit("split", (), "spend", "4.000,5"), ig.Edit("leaf", (1, 0)), 3)
    again = refitted(open_saved(saved_bytes(study)), MARCH)
    assert again.analysis == study.analysis.changed("target.column", "churn")
    assert len(again.trees.changes()) == 3
    assert_same(study.trees.current(), again.trees.current(), study.data.source)


def test_what_a_sample_sets_aside_stays_aside_in_an_upload_of_its_file():
    source, cache = sample_source("bank"), Cache()
    analysis = SAMPLES["bank"].analysis.changed("cross_validate", False).changed("decision.model", "stump")
    saved = open_saved(saved_bytes(Study(source, analysis, cache)))
    upload = Source("bank.csv", source.content)
    again = Study(upload, carried_over(saved, upload, Cache()), Cache())
    assert "duration" not in again.data.attributes
    assert again.data.attributes == saved.model.schema.attributes


def test_nothing_of_an_unused_column_is_in_it_but_its_name_and_role():
    random = np.random.default_rng(0)
    frame = MARCH.assign(
        illness=random.choice(["PLANTED-flu", "PLANTED-gout"], len(MARCH)),
        salary=random.choice(["777123,5 CHF", "777987,5 CHF", "PLANTED"], len(MARCH), p=[0.5, 0.495, 0.005]),
        token="postgresql://PLANTED:hunter2@db/shop",
    )
    segment = ("illness", ("PLANTED-flu",)), ("salary", ("777123", "")), ("plan", ("monthly",))
    left_over = {"target__event": "PLANTED-gout", "target__cut": "777500"}
    study = steered(
        study_on(frame, ranking__segment=segment, tree__max_leaves=3, target__column="churn", **left_over),
        ig.Edit("split", (), "illness"),
        ig.Edit("split", (0,), "salary", "777555"),
        ig.Edit("leaf", (0, 0)),
        ig.Edit("split", (), "plan"),
    )
    assert "PLANTED" in repr(study.analysis.by_hand)
    assert study.problem.loaded.table.notations["salary"].currencies == ("CHF",)
    for raw in (saved_bytes(study), file_bytes(study.trees.current())):
        assert [
            s for s in ("PLANTED", "777", "CHF", "hunter2", "K0-", "green") if s.encode() in _texts(raw)
        ] == []
        assert all(f'"{name}"'.encode() in raw for name in frame)
    assert shareable(study)[1:] == (("illness", "salary"), 2, ())
    again = refitted(open_saved(saved_bytes(study)), frame)
    assert again.trees.current().rules().equals(study.trees.current().rules())


def _texts(raw):
    """Without the digits of shares and digests, which may hold any figure by chance."""
    plain = json.loads(raw, parse_float=lambda text: int(float(text)))
    plain.get("analysis", {}).pop("table_digest", None)
    return json.dumps(plain).encode()


def test_the_size_does_not_follow_the_rows():
    small, large = (len(saved_bytes(study_on(customers(rows=n), tree__max_leaves=4))) for n in (1200, 12_000))
    assert large < 1.1 * small


def test_a_refit_keeps_the_roles_and_the_notation_that_would_be_guessed_otherwise():
    saved = open_saved(saved_bytes(study_on(MARCH)))
    april = customers(1, last_day=12).assign(customer=["A", "B"] * 600, outcome=lambda f: f.churn)
    april["spend"] = april["spend"].str.removesuffix(",50")
    raw = april.to_csv(index=False).encode()
    fresh, study = study_on(raw), refitted(saved, raw)
    assert (fresh.data.target, fresh.data.source["spend"].min()) == ("outcome", 1.0)
    assert (study.data.target, study.data.attributes) == ("churn", ("plan", "spend", "joined", "colour"))
    assert study.data.source["spend"].min() == 500
    assert study.data.source["joined"].max() == pd.Timestamp("2024-01-12")


def test_a_refit_carries_hand_edits_and_survives_a_renamed_sheet():
    def workbook(frame, sheet):
        frame.to_excel(file := io.BytesIO(), sheet_name=sheet, index=False)
        return file.getvalue()

    first = study_on(workbook(MARCH[:300], "March"), reading=Reading(sheet="March"))
    saved = open_saved(saved_bytes(steered(first, ig.Edit("split", (), "colour"))))
    assert (
        refitted(saved, workbook(customers(1, 300), "April")).trees.current().steps[0].attribute == "colour"
    )


def test_a_model_from_python_is_refitted_with_what_it_shows_of_its_choices():
    table = ig.read_table(io.BytesIO(as_file(MARCH.assign(n=2))))
    data = ig.Dataset.from_table(
        table, "spend", ["plan", "joined"], target_type="number", count="n", date_parts=True
    )
    tree = ig.grow_tree(data, max_depth=2)
    study = refitted(open_saved(file_bytes(tree)), customers(1).assign(n=1))
    assert study.data.schema.is_numeric
    assert (study.data.attributes, study.data.schema.count) == (data.attributes, "n")
    assert study.trees.current().settings == tree.settings


def test_a_table_without_the_target_cannot_be_refitted():
    with pytest.raises(ig.InputError, match="lacks “churn”"):
        refitted(open_saved(saved_bytes(study_on(MARCH))), customers(1).drop(columns="churn"))


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("event", 2, "not a class"),
        ("cutoff", "high", r"\$\.analysis\.cutoff"),
        ("choices", {"tree_max_leaves": 0}, "tree_max_leaves"),
        ("choices", {"forest_size": 9}, "newer"),
    ],
)
def test_an_altered_analysis_is_refused_and_the_model_still_loads(name, value, words):
    content = json.loads(saved_bytes(study_on(MARCH[:200])))
    content["analysis"][name] = value
    raw = json.dumps(content).encode()
    with pytest.raises(ig.InputError, match=words):
        open_saved(raw)
    assert ig.load(io.BytesIO(raw)).schema.target == "churn"
