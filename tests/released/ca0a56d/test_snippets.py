"""The Python that the pages handed out at commit ca0a56d, which users have pasted into their own programs."""

import re

import pytest

from ..pins import check, digest, moments, recorded
from ..screen import visit
from ..test_snippets import run

TREE, CREDIT = "/tree?tree_tab=python&sample=", "/decide?decide_tab=use&use_on=python&sample=credit"
LINKS = {
    "data": "/?sample=bank&data_tab=python",
    "an amount": "/?sample=diamonds&data_tab=python",
    "gini": "/entropy?tool=split&impurity=gini&entropy_tab=python",
    "segment": '/ranking?sample=bank&segment={"age":["30","39"]}&measure=gain&ranking_tab=python',
    "cautious tree": f"{TREE}bank",
    "regression tree": f"{TREE}diamonds",
    "counted rows": f"{TREE}credit&weight=existing_credits&counts_rows=1",
    "latest rows": f"{TREE}credit&hold_column=age&hold_by=latest",
    "whole groups": f"{TREE}credit&hold_by=group&hold_column=purpose",
    "pruned and steered": f'{TREE}credit&leaves=30&changes=["e60d5af3",9,["leaf",[1],null,null]]',
    "adaboost": "/boosting?sample=credit&rounds=10&boosting_tab=python",
    "gradient": "/boosting?sample=penguins&booster=gradient&gradient_rounds=6&boosting_tab=python",
    "list by tree": CREDIT,
    "list by one split": f"{CREDIT}&model=stump",
    "list by gradient": f"{CREDIT}&gradient_rounds=20&model=gradient",
}


def handed_out(name):
    return next(code for code in visit(LINKS[name]).code if "import infogain" in code)


def made(names):
    """The rows and the model that some code has left behind."""
    found = {}
    if (data := names.get("data")) is not None:
        found["data"] = [repr(data), digest(data.attributes)]
    if (model := names.get("model", names.get("tree"))) is not None:
        rows = data.frame()[:500]
        is_amount = model.predict(rows).dtype.kind == "f"
        found["model"] = moments(model.predict(rows) if is_amount else model.predict_proba(rows))
    return found


@pytest.mark.slow
@pytest.mark.parametrize("name", LINKS)
def test_a_released_snippet_and_the_one_at_its_link_compute_what_it_did(name):
    today = handed_out(name)
    released = "\n".join(recorded("ca0a56d/snippets", name, {"code": today.splitlines()})["code"])
    names, printed = run(released)
    found = {"lengths": {key: len(names[key]) for key in ("rules", "effects", "call_list") if key in names}}
    if "ranking" in names:
        found["gains"] = names["ranking"].query("type == 'category'").set_index("attribute")["gain"].to_dict()
    elif "table.notes" not in released:
        found["printed"] = [float(number) for number in re.findall(r"[\d.]+", printed)]
    check("ca0a56d/snippet_results", name, found)
    for left in names, names if today == released else run(today)[0]:
        check("ca0a56d/snippet_results", f"{name}: made", made(left))
