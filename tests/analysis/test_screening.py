"""Leaks and identifiers start set aside for an upload, and honest drivers do not."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.cache import Cache
from infogain.analysis.connected import Connected
from infogain.analysis.record import FOR_UPLOADS
from infogain.analysis.samples import SAMPLES
from infogain.analysis.saved.file import open_saved, saved_bytes
from infogain.analysis.saved.refit import carried_over
from infogain.analysis.sources import Source, sample_source
from infogain.analysis.study import Study
from infogain.export.snippets import data_snippet
from tests.tables import ROOT


def source_of(frame):
    return Source("a.csv", frame.to_csv(index=False).encode())


def study_on(frame, analysis=FOR_UPLOADS):
    return Study(source_of(frame), analysis, Cache())


def churn(rows=240, seed=0):
    random = np.random.default_rng(seed)
    monthly = random.random(rows) < 0.5
    left = random.random(rows) < np.where(monthly, 0.45, 0.1)
    return pd.DataFrame(
        {
            "CLIENTNUM": 700_000_000 + random.choice(10**8, rows, replace=False),
            "contract": np.where(monthly, "monthly", "yearly"),
            "exit survey": np.where(left, random.choice(["price", "service"], rows), None),
            "churn": np.where(left, "yes", "no"),
        }
    )


def orders(customers=100, name="customer_id"):
    random, owner = np.random.default_rng(0), np.repeat(np.arange(customers), 4)
    return pd.DataFrame(
        {
            name: [f"C{number:04}" for number in owner],
            "amount": random.random(len(owner)).round(1),
            "lapsed": random.choice(["yes", "no"], customers)[owner],
        }
    )


def flags_of(frame, target, **how):
    ranking = ig.rank(ig.Dataset.from_frame(frame, target, **how))
    return dict(zip(ranking["attribute"], ranking["warnings"], strict=True))


@pytest.mark.parametrize("rows", [45, 240])
def test_a_leak_and_a_code_start_set_aside_and_can_be_put_back(rows):
    study = study_on(churn(rows))
    assert study.data.attributes == ("contract",)
    assert "blank alone gives away 100%" in study.problem.unused["exit survey"]
    assert "drop(['churn', 'CLIENTNUM', 'exit survey'])" in data_snippet(study)
    assert study.changed("use", (("exit survey", True),)).data.attributes == ("contract", "exit survey")


def test_an_analysis_that_does_not_screen_keeps_them_and_flags_them():
    assert not study_on(churn(), replace(FOR_UPLOADS, screen=False)).problem.unused
    flags = flags_of(churn(), "churn")
    assert (flags["CLIENTNUM"], flags["exit survey"]) == (("identifier",), ("leak",))


def test_the_only_column_and_a_lessons_table_are_left_alone():
    assert study_on(churn()[["exit survey", "churn"]]).data.attributes == ("exit survey",)
    assert not study_on(churn(14)).problem.unused


@pytest.mark.parametrize("seed", range(3))
def test_bands_of_an_amount_are_a_leak_and_strong_drivers_are_not(seed):
    random = np.random.default_rng(seed)
    tier = random.integers(0, 4, 600)
    area = random.lognormal(4.5, 0.4, 600)
    price = area * random.normal(3000, 250, 600)
    houses = pd.DataFrame({"area": area, "rooms": area // 30, "band": pd.qcut(price, 5, list("ABCDE"))})
    study = study_on(houses.assign(price=price), FOR_UPLOADS.changed("target.column", "price"))
    assert study.data.attributes == ("area", "rooms")
    for apart in 2, 3, 5:
        plans = pd.DataFrame({"tier": tier, "fee": apart * tier + random.normal(size=600)})
        assert flags_of(plans, "fee", target_type="number") == {"tier": ()}


def test_a_measurement_that_only_stands_out_stays_in_use():
    random = np.random.default_rng(0)
    busy = random.random(600) < 0.5
    frame = pd.DataFrame({"lux": 3.4 * busy + random.normal(size=600), "door": random.random(600), "y": busy})
    assert flags_of(frame, "y")["lux"] == ("leak",)
    assert not study_on(frame).problem.unused


@pytest.mark.parametrize("file", ["regions.csv", "time_of_day.csv", "numeric_target.csv"])
def test_a_rule_at_work_stays_in_use(file):
    source = Source(file, (ROOT / "tests" / "cases" / file).read_bytes())
    assert not Study(source, FOR_UPLOADS, Cache()).problem.screened.leaks


@pytest.mark.parametrize(
    ("name", "least", "most", "is_code"),
    [
        ("Konto", 710_000_000, 830_000_000, True),
        ("policy_num", 1000, 900_000, True),
        ("turnover", 10_000_000, 900_000_000, False),
        ("salary", 30_000, 90_000, False),
        ("created", 1_700_000_000, 1_730_000_000, False),
    ],
)
def test_whole_numbers_that_look_like_codes(name, least, most, is_code):
    values = least + np.random.default_rng(0).choice(most - least, 100, replace=False)
    flags = flags_of(pd.DataFrame({name: values, "y": np.arange(100) % 2}), "y")
    assert ("identifier" in flags[name]) == is_code


def test_an_identifier_that_repeats_is_found_by_its_name_or_by_its_one_outcome():
    shuffled = np.random.default_rng(1).permutation(orders()["lapsed"])
    assert study_on(orders().assign(lapsed=shuffled)).problem.screened.repeated == "customer_id"
    assert study_on(orders(name="box")).problem.screened.repeated == "box"
    assert study_on(orders(name="product_id").assign(lapsed=shuffled)).problem.screened.repeated is None


def test_a_refit_uses_the_columns_that_the_saved_model_did():
    for analysis in FOR_UPLOADS, replace(FOR_UPLOADS, screen=False):
        first, later = study_on(churn(), analysis), source_of(churn(seed=1))
        again = carried_over(open_saved(saved_bytes(first)), later, Cache())
        assert Study(later, again, Cache()).data.attributes == first.data.attributes


def test_a_refit_counts_the_same_units():
    first = study_on(orders(), replace(FOR_UPLOADS, unit="customer_id"))
    saved, later = open_saved(saved_bytes(first)), source_of(orders(60))
    assert Study(later, carried_over(saved, later, Cache()), Cache()).data.n_units == 60
    with pytest.raises(ig.InputError, match="lacks “customer_id”"):
        carried_over(saved, source_of(orders(name="box")), Cache())


@pytest.mark.slow
def test_an_engines_table_is_screened_alike(tmp_path):
    churn().to_parquet(path := tmp_path / "a.parquet")
    assert Study(Connected(str(path)), FOR_UPLOADS, Cache()).data.attributes == ("contract",)


@pytest.mark.parametrize("sample", ["bank", "diamonds", "penguins"])
def test_screening_takes_nothing_from_the_samples(sample):
    analysis = replace(SAMPLES[sample].analysis, screen=True)
    assert not Study(sample_source(sample), analysis, Cache()).problem.screened.reasons
