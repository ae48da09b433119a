import io

import pandas as pd
import pytest

from infogain.cli import commands
from tests.tables import ROOT
from tests.ui.visitor import Visitor

REVENUES = (ROOT / "tests/cases/negative_amounts.csv").read_text()


def test_a_direction_is_set_beside_the_effect_and_its_cost_is_told():
    link = {"sample": "credit", "booster": "gradient", "gradient_rounds": 30, "term": "duration"}
    visitor = Visitor("boosting", **link).set("direction above duration", 1)
    assert visitor.link["monotone"] == '{"duration":-1}'  # The chance of "good", the later class, falls.
    assert (
        "In this model, for every row, the chance of “bad” only rises with duration. That cost"
        in visitor.text
    )
    visitor.go("boosting", **link | {"monotone": '{"duration":1,"purpose":1}', "boosting_tab": "python"})
    assert "monotone={'duration': 1}" in visitor.app.code[0].value
    assert "Not held to a direction here: purpose" in visitor.text
    assert "With duration held to one direction, the model makes no use of it." in visitor.text
    assert "only falls" not in visitor.text
    assert "held to one direction" not in visitor.click("Let duration go either way").text


def test_an_upload_multiplies_where_that_does_better_and_gives_a_range():
    visitor = Visitor().upload(REVENUES).go("data", cross_validate=0, gradient_pairs=0)
    visitor.go("boosting", boosting_tab="one")
    for said in "It multiplies the effects of", "Effects multiply, since that did better", "Its 90% range is":
        assert said in visitor.text
    assert "multiples of the mean amount" in visitor.go("boosting", boosting_tab="this").text
    assert (
        "A sum below 0 counts as 0"
        in visitor.go("boosting", gradient_link="identity", boosting_tab="effects").text
    )


def test_a_log_link_on_negative_amounts_says_that_it_cannot():
    frame = pd.read_csv(io.StringIO(REVENUES))[:200].eval("revenue = revenue - 5")
    visitor = Visitor().upload(frame.to_csv(index=False))
    visitor.go("boosting", gradient_link="log", gradient_rounds=5, cross_validate=0)
    assert "Some amounts are below 0, so effects cannot multiply" in visitor.text


@pytest.mark.slow
def test_a_saved_file_carries_the_link_the_direction_and_the_range_to_the_commands(tmp_path, monkeypatch):
    visitor = Visitor().upload(REVENUES).go("data", cross_validate=0, monotone='{"seats":1}')
    assert "gives no range" in visitor.go("decide", decide_tab="use", use_on="row").text
    said = visitor.go("decide", model="gradient", use_on="sql").text
    assert "without its range" in said
    assert "1,000 of 1,000" in said
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.json").write_bytes(visitor.go("decide", use_on="save").download("Save model and choices"))
    (tmp_path / "in.csv").write_text(REVENUES)
    commands.run(["score", "m.json", "in.csv", "-o", "out.csv"])
    scored = pd.read_csv("out.csv")
    assert scored[["prediction", "low (90%)"]].min().min() >= 0
    assert 0.87 < scored["revenue"].between(scored["low (90%)"], scored["high (90%)"]).mean() < 0.96
    commands.run(["report", "in.csv", "--analysis", "m.json", "-o", "report.html"])
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "In this model, for every row, revenue only rises with seats. That cost" in report
    assert "Effects multiply" in report
