"""Which column is suggested as the outcome, and when it is plain enough not to ask."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import infogain as ig
from infogain.analysis.cache import Cache
from infogain.analysis.record import FOR_UPLOADS
from infogain.analysis.roles import profile
from infogain.analysis.saved.choices import analysis_from_json
from infogain.analysis.sources import Source
from infogain.analysis.study import Study
from infogain.analysis.targets import likely_targets, plain_target

ROWS = np.arange(120)
KINDS = {
    "id": [f"R{row}" for row in ROWS],
    "yes": np.where(ROWS % 4, "No", "Yes"),
    "flag": (ROWS % 5 == 0).astype(int),
    "two": np.where(ROWS % 2, "left", "right"),
    "few": np.array(list("abcd"))[ROWS % 4],
    "many": [f"place {row % 50}" for row in ROWS],
    "rating": ROWS % 5 + 1,
    "amount": np.sqrt(ROWS + 0.5),
    "date": pd.Timestamp("2024-01-01") + pd.to_timedelta(ROWS, "D"),
    "blanks": np.where(ROWS % 4, None, np.array(list("abc"))[ROWS % 3]),
}


def frame_of(header):
    """A table from names and kinds, such as "Age:amount, Churn:yes"."""
    return pd.DataFrame({name: KINDS[kind] for name, kind in (c.split(":") for c in header.split(", "))})


def profiles_of(header):
    return [profile(name, column) for name, column in frame_of(header).items()]


@pytest.mark.parametrize(
    ("header", "outcome"),
    [
        ("Account:id, Contract:two, Churn Flag:yes, Churn Reason:blanks", "Churn Flag"),
        ("PassengerId:id, Survived:flag, Pclass:few, Sex:two, Fare:amount, Embarked:few", "Survived"),
        ("Class:few, Sex:two, Survived:yes, Freq:amount", "Survived"),
        ("Age:amount, Attrition:yes, OverTime:yes, YearsWithCurrManager:rating", "Attrition"),
        ("CLIENTNUM:id, Attrition_Flag:two, Gender:two, Card_Category:few, Ratio:amount", "Attrition_Flag"),
        ("Geography:few, HasCrCard:flag, IsActiveMember:flag, EstimatedSalary:amount, Exited:flag", "Exited"),
        ("hotel:two, is_canceled:flag, previous_cancellations:rating, reservation_status:few", "is_canceled"),
        ("satisfaction_level:amount, Work_accident:flag, left:flag, sales:few, salary:few", "left"),
        ("Lead Source:few, Do Not Email:yes, Converted:flag, Last Notable Activity:few", "Converted"),
        ("step:amount, type:few, amount:amount, isFraud:flag, oldBalance:amount", "isFraud"),
        ("SK_ID_CURR:id, TARGET:flag, FLAG_OWN_CAR:yes, FLAG_DOCUMENT_21:flag", "TARGET"),
        ("id:id, diagnosis:two, radius_mean:amount, fractal_dimension_worst:amount", "diagnosis"),
        ("Gender:two, Scholarship:flag, SMS_received:flag, No-show:yes", "No-show"),
        ("Loan_ID:id, Married:yes, Credit_History:flag, Loan_Status:yes", "Loan_Status"),
        ("default:yes, housing:yes, poutcome:few, y:yes", "y"),
        ("Kundennummer:id, Tarif:few, Gekündigt:yes, Region:few", "Gekündigt"),
    ],
)
def test_a_plain_outcome_needs_no_question(header, outcome):
    columns = profiles_of(header)
    assert plain_target(columns) == likely_targets(columns)[0] == outcome


@pytest.mark.parametrize(
    ("header", "outcome", "place"),
    [
        ("Id:id, CentralAir:yes, OverallQual:rating, SaleCondition:few, SalePrice:amount", "SalePrice", 1),
        ("age:amount, sex:two, bmi:amount, smoker:yes, region:few, charges:amount", "charges", 1),
        ("carat:amount, cut:few, price:amount, x:amount, y:amount, z:amount", "price", 2),
        ("Deal ID:id, Deal Stage:few, Amount:amount, Close Date:date, Deal owner:few", "Deal Stage", 2),
        ("Ticket:id, Priority:few, Satisfaction:rating, Channel:few, Solved at:date", "Satisfaction", 2),
        ("Segment:few, City:many, Region:few, Sales:amount, Discount:rating, Profit:amount", "Profit", 1),
        ("loan_amnt:amount, term:two, loan_status:few, purpose:few, application_type:two", "loan_status", 2),
        ("job:few, default:yes, housing:yes, deposit:yes", "deposit", 2),
        ("type:few, amount:amount, isFraud:flag, isFlaggedFraud:flag, step:amount", "isFraud", 2),
        ("Churn Label:yes, Churn Value:flag, Churn Score:amount, Churn Reason:blanks", "Churn Label", 2),
        ("Name:id, Score:amount, Class:few, Gender:two", "Score", 2),
        ("Dates:date, Resolution:few, X:amount, Y:amount", "Resolution", 2),
    ],
)
def test_any_other_is_asked_for_and_among_the_first_offered(header, outcome, place):
    columns = profiles_of(header)
    assert plain_target(columns) is None
    assert outcome in likely_targets(columns)[:place]


def test_a_table_a_frame_and_an_engine_get_the_same_suggestions(tmp_path):
    frame = frame_of("Account:id, Tenure:amount, Churn Flag:yes, Churn Reason:blanks").assign(Country="DE")
    frame.to_csv(path := tmp_path / "a.csv", index=False)
    for table in frame, pl.read_csv(path), ig.read_table(path), ig.connect(str(path)):
        assert ig.suggest_targets(table) == ["Churn Flag", "Tenure", "Churn Reason"]
    assert ig.suggest_targets(frame[:0]) == ig.suggest_targets(frame[["Account", "Country"]]) == []
    with pytest.raises(ig.InputError, match="Expected a frame"):
        ig.suggest_targets("a.csv")


def study_on(frame, analysis=FOR_UPLOADS):
    return Study(Source("a.csv", frame.to_csv(index=False).encode()), analysis, Cache())


def test_a_stored_table_whose_target_was_guessed_keeps_it():
    frame, stored = (
        frame_of("Churn Flag:yes, Churn Reason:blanks"),
        analysis_from_json('{"target_as":"auto"}'),
    )
    study = study_on(frame, stored)
    assert study.data.target == "Churn Reason"
    assert not study.problem.loaded.must_ask(stored.target)
    assert study_on(frame).data.target == "Churn Flag"


def test_the_class_of_interest_is_the_rarest_that_has_enough_rows():
    study = study_on(pd.DataFrame({"x": ROWS % 7, "label": ["a"] * 87 + ["b"] * 30 + ["c"] * 3}))
    assert study.event == "b"
    assert study.changed("target.event", "c").event == "c"
