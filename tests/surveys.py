"""The made-up survey of the cases, and small tables of ticks and free text."""

import io
from functools import cache

import numpy as np

import infogain as ig
from tests.tables import ROOT

SURVEY = ROOT / "tests" / "cases" / "survey.csv.gz"
OVERALL, SUPPORT = "Overall, how satisfied are you?", "Support resolved my issue quickly"
PROBLEMS, COMMENTS = "Which problems have you had? (tick all that apply)", "Any other comments?"
BILLING, REFUND = "Billing error (Which problems have you had?)", "mentions refund (Any other comments?)"
LOWEST = ["Very dissatisfied", "Dissatisfied"]
AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


@cache
def survey_table():
    return ig.read_table(SURVEY)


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
