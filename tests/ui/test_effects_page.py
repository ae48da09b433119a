import io

import pandas as pd

from tests.tables import ROOT
from tests.ui.visitor import Visitor

REVENUES = (ROOT / "tests/cases/negative_amounts.csv").read_text()


def test_a_direction_is_set_beside_the_effect_and_its_cost_is_told():
    link = {"sample": "credit", "booster": "gradient", "gradient_rounds": 30, "term": "duration"}
    visitor = Visitor("boosting", **link).set("direction above duration", 1)
    assert visitor.link["monotone"] == '{"duration":-1}'  # The chance of "good", the later class, falls.
    assert "For every row, the chance of “bad” only rises with duration. That cost" in visitor.text
    visitor.go("boosting", **link | {"monotone": '{"duration":1,"purpose":1}', "boosting_tab": "python"})
    assert "monotone={'duration': 1}" in visitor.app.code[0].value
    assert "Not held to a direction here: purpose" in visitor.text
    assert "only falls" not in visitor.click("Free duration, which now has no effect alone").text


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
