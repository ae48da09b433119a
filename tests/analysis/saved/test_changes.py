"""What a later table is said to have changed."""

import io
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from sklearn.metrics import roc_auc_score

import infogain as ig
from infogain.analysis.saved.changes import changes
from infogain.analysis.saved.file import open_saved, saved_bytes
from infogain.explain import changes as said
from infogain.models.saved.file import file_bytes
from tests.analysis.saved.months import as_file, customers, study_on
from tests.tables import dataset


@cache
def march():
    return open_saved(saved_bytes(study_on(customers(), hold_out__percent=0, use=(("colour", False),))))


def changed(frame):
    return changes(march(), ig.read_table(io.BytesIO(as_file(frame)), like=march().model).frame)


def test_a_table_like_the_first_seldom_raises_an_alarm():
    later = ig.read_table(io.BytesIO(as_file(customers(1, 8000))), like=march().model).frame.drop(
        columns="churn"
    )
    assert sum(bool(changes(march(), later[start::40]).shifted) for start in range(40)) <= 1


def test_a_shift_is_named_with_the_shares_of_both_tables():
    april = customers(1, monthly=0.8)
    found = changed(april)
    share = {
        name: [(f[name] == label).mean() for f in (april, customers())]
        for name, label in (("churn", "yes"), ("plan", "monthly"))
    }
    assert said.details(march(), found) == [
        "churn is yes in {:.0%} of the rows, against {:.0%} in training.".format(*share["churn"]),
        "plan is monthly in {:.0%} of the rows, against {:.0%} in training.".format(*share["plan"]),
    ]
    table = [frame["plan"].value_counts().sort_index() for frame in (customers(), april)]
    assert found.shifted[0].p_value == pytest.approx(chi2_contingency(table).pvalue, rel=1e-6, abs=0)
    scores = march().model.predict_proba(april)["yes"]
    listed, churned = scores >= march().cutoff, april["churn"] == "yes"
    caught = f"Here that is {listed.mean():.0%} of the rows, with {listed[churned].mean():.0%} of the “yes”."
    assert said.outcome(march(), found).startswith(caught)
    auc = roc_auc_score(april["churn"] == "yes", scores)
    assert said.answer(march(), found, "april.csv") == (
        f"On “april.csv” the saved model has an AUC of {auc:.2f}, against {march().judged.value:.2f} "
        "when it was saved. 1 of its 3 attributes has shifted."
    )


def test_missing_columns_new_columns_and_new_labels():
    april = customers(1).drop(columns=["colour", "churn"]).assign(region="north")
    april.loc[:2, "plan"] = ["weekly", "trial", "weekly"]
    found = changed(april)
    assert said.details(march(), found) == [
        "“plan” has new values in 3 rows: “weekly” and “trial”.",
        "Missing, and not needed: “colour”.",
        "New, and not used: “region”.",
    ]
    assert "no values of “churn”" in said.no_score(march(), found)
    lacking = changed(customers(1).drop(columns="spend"))
    assert said.answer(march(), lacking, "a.csv") == "“a.csv” lacks “spend”, which the saved model needs."


@pytest.mark.parametrize(
    ("later", "sentence"),
    [
        (np.arange(1000) + 300, "x is 300 or more in 100% of the rows, against 70% in training."),
        (
            np.where(np.arange(1000) % 4, np.arange(1000), np.nan),
            "x is missing in 25% of the rows, against 0% in training.",
        ),
    ],
    ids=["higher", "blank"],
)
def test_a_number_shifts_by_its_tail_or_its_blanks(later, sentence):
    saved = open_saved(file_bytes(ig.grow_tree(dataset(np.arange(1000) > 500, x=np.arange(1000)))))
    assert said.details(saved, changes(saved, pd.DataFrame({"x": later}))) == [sentence]


def test_a_banded_target_is_cut_where_it_was_and_read_as_it_was():
    study = study_on(customers(), target__column="spend", target__taken_as="classes", reading__decimal=",")
    study = study_on(
        customers().assign(spend=lambda f: f.spend.str.replace(",50", "") + "," + (f.index % 9).astype(str)),
        study.analysis,
        target__cut="6200",
    )
    saved, april = open_saved(saved_bytes(study)), customers(1)
    april["spend"] = april["spend"].str.removesuffix(",50")
    table = ig.read_table(io.BytesIO(april.to_csv(index=False).encode()), like=saved.model)
    found = changes(saved, table.frame, april["spend"])
    high = (april["spend"].str.replace(".", "").astype(int) > 6200).sum()
    assert found.scores.confusion.sum(axis=1).tolist() == [1200 - high, high]


def test_a_target_in_other_words_is_no_score():
    found = changed(customers(1).replace({"churn": {"yes": "ja", "no": "nein"}}))
    assert (found.scores, found.shifted) == (None, ())
    assert "“ja”" in said.no_score(march(), found)
