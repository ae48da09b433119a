"""By group: its figures against hand counts, its claims against luck, and the columns that it warns of."""

import re

import numpy as np
import pandas as pd
import pytest

from infogain.analysis.cache import Cache
from infogain.analysis.grouped import groups_of
from infogain.analysis.links import read_link
from infogain.analysis.record import FOR_UPLOADS
from infogain.analysis.sensitive import looks_like
from infogain.analysis.sources import Source
from infogain.analysis.study import Study
from infogain.charts.groups_on_list import by_group_chart
from infogain.data.columns import encode
from infogain.errors import InputError
from infogain.evaluation.groups import ScoredRows, by_group
from infogain.explain import decision, groups
from infogain.export.report.first_page import first_page
from infogain.export.report.groups import by_group as section


def people(rows=1200, seed=0):
    random = np.random.default_rng(seed)
    sex, debt = random.choice(["F", "M"], rows), random.integers(0, 100, rows)
    logit = debt / 25 - 3 + 1.5 * (sex == "M")
    frame = pd.DataFrame({"sex": sex, "debt": debt, "age": random.integers(18, 70, rows).astype(float)})
    frame.loc[::15, "age"] = np.nan
    frame["w"], frame["spend"] = (
        random.integers(1, 4, rows),
        np.exp(logit / 2 + random.normal(size=rows)).round(2),
    )
    return frame.assign(late=np.where(random.random(rows) < 1 / (1 + np.exp(-logit)), "yes", "no"))


def study_of(frame, drop=("w", "spend"), **link):
    source = Source("t.csv", frame.drop(columns=list(drop)).to_csv(index=False).encode())
    return Study(source, read_link({"target": "late", "model": "card", **link}, FOR_UPLOADS), Cache())


def test_figures_match_a_count_by_hand():
    # a: 4 listed of 10, with 3 of its 5 events. b: 1 listed of 10, with none of its 2 events.
    y = np.array([1, 1, 1, 0, 1, 1, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0], dtype=bool)
    scores = np.array([0.9] * 4 + [0.2] * 6 + [0.8] + [0.1] * 9)
    rows = ScoredRows(np.arange(20), scores, y, None)
    found = by_group(rows, rows.on_list(0.25), np.arange(20) // 10)
    values = {measure: figures.values.tolist() for measure, figures in found.figures.items()}
    assert values == {"listed": [0.4, 0.1], "hits": [0.75, 0], "missed": [0.4, 1], "outcome": [0.5, 0.2]}
    assert found.said == pytest.approx([0.48, 0.17])
    assert np.array(found.figures["listed"].interval())[:, 0] == pytest.approx([0.1682, 0.6873], abs=1e-4)
    assert found.figures["missed"].rows.tolist() == [5, 2]
    assert not found.gaps()
    assert rows.on_list(0.1)[:5].tolist() == [0.5, 0.5, 0.5, 0.5, 0]


@pytest.mark.parametrize(
    ("size", "copies", "is_amount"), [(2, 1, False), (12, 1, False), (4, 8, False), (5, 1, True)]
)
def test_luck_alone_seldom_gives_a_claim(size, copies, is_amount):
    claims = 0
    for seed in range(60):
        random = np.random.default_rng(seed)
        scores = random.beta(1, 4, 500)
        y = scores * random.exponential(size=500) if is_amount else random.random(500) < scores
        groups_, units = np.minimum(random.geometric(0.4, 500), size) - 1, np.arange(500).repeat(copies)
        rows = ScoredRows(np.arange(len(units)), scores[units], y[units], None)
        groups_ = np.unique(groups_, return_inverse=True)[1][units]
        claims += bool(by_group(rows, rows.on_list(0.2), groups_, units if copies > 1 else None).gaps())
    assert claims <= 6


def test_held_out_figures_are_those_of_the_models_own_predictions():
    study = study_of(people(4000)).changed("cross_validate", False).changed("use", (("sex", False),))
    held, listing = study.train_test().held.frame(), study.decision.listing()
    held["score"] = listing.model.predict_proba(held)["yes"]
    held["listed"], held["event"] = held["score"] >= listing.cutoff, held["late"] == "yes"
    found = study.groups.result("sex")
    assert found.labels == ("F", "M")
    for measure, rows, column in ("listed", held, "listed"), ("hits", held[held.listed], "event"):
        assert found.results.figures[measure].values == pytest.approx(rows.groupby("sex")[column].mean())
    missed = 1 - held[held.event].groupby("sex")["listed"].mean()
    assert found.results.figures["missed"].values == pytest.approx(missed)
    assert found.results.said == pytest.approx(held.groupby("sex")["score"].mean())
    # Blind to sex, the model lists both alike, and its chances are wrong for each.
    assert {"outcome"} <= {gap.measure for gap in found.gaps} <= {"outcome", "hits", "missed"}
    assert groups.details(found)[-2:] == [
        "The list takes no clearly larger share of one group than of the rest.",
        "The model does not use “sex”.",
    ]
    assert "sex" not in study.groups.sensitive()


@pytest.mark.parametrize(
    "link",
    [
        {},
        pytest.param({"model": "tree", "list_by": "rows", "top_rows": "100"}, marks=pytest.mark.slow),
        pytest.param({"weight": "w"}, marks=pytest.mark.slow),
        pytest.param({"weight": "w", "counts_rows": "true"}, marks=pytest.mark.slow),
        pytest.param({"target": "spend", "model": "stump"}, marks=pytest.mark.slow),
    ],
)
def test_all_groups_together_give_the_lists_own_figures(link):
    unused = [name for name in ("w", "spend") if name not in link.values()]
    study = study_of(people(), unused, **link)
    listing, found = study.decision.listing(), study.groups.result("age")
    assert found.labels[-1] == "(missing)"
    assert len(found.labels) == 6
    assert found.results.rows.sum() == study.data.n_rows
    assert found.results.whole["hits"].values[0] == pytest.approx(listing.top.mean)
    assert found.results.whole["missed"].values[0] == pytest.approx(1 - listing.captured)
    assert "than luck could make it" in groups.answer(found)
    assert len(by_group_chart(found).data) == 5


@pytest.mark.slow
def test_a_real_gap_is_named_and_goes_in_the_report_once_chosen():
    study = study_of(people(), by_group="sex")
    assert groups.answer(study.groups.result("sex")).startswith("The list takes")
    assert "In no group do the scores run" in " ".join(groups.details(study.groups.result("sex")))
    assert study.groups.sensitive()["sex"] == "sex"
    assert groups.NO_VERDICT in "".join(section(study))
    held = study.changed("gradient.monotone", (("debt", 1),))
    page = "".join(first_page(held))
    assert all(said in page for said in ("only rises with debt", "The list takes", "from a separate tree"))
    (notice,) = section(study.changed("decision.group_by", None))
    assert "“sex”" in notice


def test_without_unseen_rows_it_says_so():
    with pytest.raises(InputError, match="rows that the model did not see"):
        study_of(people(200), holdout="0").groups.result("sex")


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([1, 2, 2, None], ("1", "2", "(missing)")),
        (list(range(1, 101)), ("20 or less", "21 to 40", "41 to 60", "61 to 80", "81 or more")),
        ([0] * 900 + list(range(1, 101)), None),
        ([*range(20), *[99] * 500], None),
        ([f"c{n:02}" for n in range(30)], (*(f"c{n:02}" for n in range(11)), "one of 19 rarer labels")),
    ],
)
def test_every_row_is_in_one_of_a_few_groups(values, labels):
    found, of_rows = groups_of(encode("x", pd.Series(values)), None)
    assert found == (labels or found)
    assert 2 <= len(found) == len(set(of_rows)) <= 12


@pytest.mark.parametrize(
    ("name", "labels", "trait"),
    [
        *((name, [1, 2], "sex") for name in ("SEX", "CODE_GENDER", "isFemale", "Geschlecht")),
        *(
            (name, [1, 2], "age")
            for name in ("Age", "applicant_age", "DrivAge", "date_of_birth", "SeniorCitizen")
        ),
        *((name, [1, 2], "ethnicity") for name in ("race", "Race/Ethnicity", "native-country")),
        ("personal_status", ["male single", "female div/dep/mar"], "sex"),
        ("q7", ["White", "Black", "Asian"], "ethnicity"),
        *((name, [1, 2], "") for name in ("account_age", "mortgage", "Essex", "race_time", "birth_weight")),
        ("colour", ["white", "black", "red"], ""),
        ("size", ["S", "M", "L"], ""),
    ],
)
def test_columns_that_look_like_sex_age_or_ethnicity(name, labels, trait):
    assert looks_like(encode(name, pd.Series(labels)).field) == trait


def test_a_cards_list_ends_at_a_total_of_points():
    study = study_of(people(), list_by="cutoff", cutoff="0.5", list_of="all")
    listing = study.decision.listing()
    (total,) = re.findall(r"those with (\d+) points or more", decision.call_list(listing))
    assert (listing.model.predict_points(people()).sum(axis=1) >= int(total)).sum() == listing.n_listed
