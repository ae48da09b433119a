"""The made-up survey among the samples, and small tables of ticks and free text."""

import io
from functools import cache

import numpy as np
import pandas as pd

import infogain as ig
from infogain.data.survey.forms import Form
from infogain.reading import Table
from tests.tables import ROOT

SURVEY = ROOT / "data" / "survey.csv.gz"
OVERALL, SUPPORT = "Overall, how satisfied are you?", "Support resolved my issue quickly"
PROBLEMS, COMMENTS = "Which problems have you had? (tick all that apply)", "Any other comments?"
BILLING, REFUND = "Billing error (Which problems have you had?)", "mentions refund (Any other comments?)"
LOWEST = ["Very dissatisfied", "Dissatisfied"]
AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


@cache
def survey_table():
    return ig.read_table(SURVEY, types={PROBLEMS: "ticks", COMMENTS: "words"})


@cache
def survey():
    table = survey_table()
    return ig.Dataset.from_table(table, OVERALL, table.frame.columns[2:], outcome=LOWEST)


def table_of(frame, **options):
    return ig.read_table(io.BytesIO(frame.to_csv(index=False).encode()), **options)


def noise_texts(random, rows, vocabulary=600):
    """Texts of eight made-up words, of which a few are common and most are rare."""
    words = np.array([f"w{a}{b}" for a in "abcdefghijklmnopqrstuvwxyz" for b in "abcdefghijklmnopqrstuvwxyz"])
    shares = 1 / np.arange(5, vocabulary + 5)
    return [" ".join(own) for own in random.choice(words[:vocabulary], (rows, 8), p=shares / shares.sum())]


NOISE_CASES = [
    "two classes",
    "a rare class",
    "five classes",
    "a skewed amount",
    "weights",
    "repeated customers",
]


def noise(seed, case, rows=500):
    """A Dataset whose only column is free text that says nothing about the target."""
    random, options = np.random.default_rng(seed), {}
    frame = pd.DataFrame({"text": noise_texts(random, rows), "y": random.random(rows) < 0.4})
    if case == "a rare class":
        frame["y"] = random.random(rows) < 0.04
    elif case == "five classes":
        frame["y"] = random.integers(5, size=rows)
    elif case == "a skewed amount":
        frame["y"], options = random.lognormal(0, 2, rows), {"target_type": "number"}
    elif case == "weights":
        frame["w"], options = random.lognormal(0, 1, rows), {"weight": "w"}
    elif case == "repeated customers":
        frame, options = pd.concat([frame.assign(id=range(rows))] * 3), {"unit": "id"}
    return ig.Dataset.from_table(Table(frame, forms={"text": Form("words")}), "y", ["text"], **options)
