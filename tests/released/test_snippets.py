"""The Python that each page handed out at commit fec5b4c, which users have pasted into their own programs."""

import io
import json
import re
from contextlib import chdir, redirect_stdout

import pandas as pd
import pytest

import infogain as ig

from .pins import RECORDED, ROOT, assert_same, check, digest, moments, plain, recorded
from .screen import visit

SNIPPETS = json.loads((RECORDED / "snippets.json").read_text("utf-8"))
# The release scored these wrongly in the ranking, as it did every number with few values.
FEW_VALUED = ["year", "installment_commitment", "residence_since", "existing_credits", "num_dependents"]


def handed_out(name):
    return next(code for code in visit(SNIPPETS[name]["link"]).code if "import infogain" in code)


def run(code):
    """What the code leaves behind, and what it prints."""
    names, printed = {}, io.StringIO()
    with chdir(ROOT), redirect_stdout(printed):
        exec(code, names)
    return names, printed.getvalue()


def described(value):
    if isinstance(value, ig.Dataset):
        return [repr(value), digest(value.attributes), value.classes, value.class_counts]
    if isinstance(value, pd.DataFrame) and "adjusted_gain" in value:
        narrowed = (value["attribute"] == "age") & (value["groups"] == 16)  # From 25 to 40, it has few too.
        kept = value[~value["attribute"].isin(FEW_VALUED) & ~narrowed & (value["gain"] > 0)]
        return [list(kept["attribute"][:3]), moments(kept[["gain", "adjusted_gain"]])]
    if hasattr(value, "steps"):
        return [[step.attribute for step in value.steps], moments([step.gain for step in value.steps])]
    if hasattr(value, "rounds"):
        return [len(value.rounds), moments([round_.alpha for round_ in value.rounds])]
    return value if isinstance(value, list) else None


def computed(code):
    names, printed = run(code)
    result = next(names[name] for name in ("tree", "model", "ranking", "data", "counts") if name in names)
    found = {"result": described(result)}
    if "data" in names:
        found["data"] = described(names["data"])
    if "ig.rank" not in code and "table.notes" not in code:
        found["printed"] = [float(number) for number in re.findall(r"[\d.]+", printed)]
    return found


@pytest.mark.parametrize("name", SNIPPETS)
def test_a_released_snippet_computes_what_it_did(name):
    check("snippet_results", name, computed("\n".join(SNIPPETS[name]["code"])))


@pytest.mark.slow
@pytest.mark.parametrize("name", SNIPPETS)
def test_the_same_link_hands_out_code_with_the_same_result(name):
    """Its wording and its names may change."""
    names, _ = run(handed_out(name))
    released = recorded("snippet_results", name, None)["result"]
    assert any(is_same(plain(described(value)), released) for value in names.values()), handed_out(name)


def is_same(got, want):
    try:
        assert_same(got, want, "")
    except (AssertionError, TypeError):
        return False
    return True
