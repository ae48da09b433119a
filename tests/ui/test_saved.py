"""Save on Decide; open the file alone, or beside a table."""

import io
import json
from functools import cache

import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.saved.file import open_saved, saved_bytes
from infogain.cli import FILE_VARIABLE
from infogain.models.saved.file import file_bytes
from tests.analysis.saved.months import as_file, customers, study_on
from tests.models.saved.kinds import fitted
from tests.tables import awkward_frame
from tests.ui.visitor import Visitor

pytestmark = pytest.mark.usefixtures("one_shuffle")

MARCH, APRIL = as_file(customers(rows=600)), customers(1, 500, monthly=0.8, last_day=12)
SAVE, SCORE, REFIT = "Save model and choices", "Score with the saved model", "Refit with the same choices"


@cache
def model_file():
    return saved_bytes(study_on(MARCH, tree__max_leaves=5, hold_out__percent=30, use=(("colour", False),)))


def in_use(visitor):
    visit = visitor.app.session_state["visit"]
    return visit.workspaces[visit.table]


def dropping(*files):
    visitor = Visitor("decide")
    for name, content in files:
        visitor.upload(content, name)
    return visitor


def test_decide_saves_what_is_on_screen_and_names_what_it_leaves_out():
    segment = json.dumps({"job": ["skilled"]})
    visitor = Visitor(
        "decide", sample="credit", leaves=3, top=40, segment=segment, decide_tab="use", use_on="save"
    )
    assert "leaves out the segment on “job”" in visitor.text
    saved = open_saved(visitor.download(SAVE))
    assert (saved.model.n_leaves, saved.analysis.decision.percent, saved.event) == (3, 40, "bad")


def test_a_model_saved_on_a_sample_finds_it_again():
    raw = Visitor("decide", sample="credit", leaves=3, decide_tab="use", use_on="save").download(SAVE)
    visitor = dropping(("model.json", raw))
    assert "was saved from “german_credit.csv”" in visitor.headline
    assert visitor.click("Carry on with its analysis").link["leaves"] == "3"


@pytest.mark.parametrize("kind", ["steered", "regression", "adaboost", "gradient pair", "no rounds"])
def test_every_kind_opens_alone(kind):
    visitor = dropping(("model.json", file_bytes(fitted(kind))))
    assert visitor.headline.startswith("A saved")
    assert visitor.figures
    assert not visitor.go("decide", saved_tab="one").errors
    assert visitor.go("decide", saved_tab="sql").download("Download SQL") == fitted(kind).to_sql(
        "my_table", scores=True
    )


@pytest.mark.parametrize(
    ("kind", "label"), [("steered", "Download rules"), ("gradient pair", "Download effects")]
)
def test_its_rules_and_its_effects_download(kind, label):
    content = dropping(("model.json", file_bytes(fitted(kind)))).download(label)
    assert min(pd.read_csv(io.BytesIO(content)).shape) > 1


def test_dropped_on_another_page_it_is_shown_on_decide_and_other_pages_point_there():
    visitor = Visitor("tree").upload(model_file(), "model.json")
    assert visitor.headline.startswith("A saved tree of 5 leaves that predicts “churn”")
    assert "Ranking needs a table" in visitor.go("ranking").text


def test_the_launcher_opens_it(tmp_path, monkeypatch):
    (tmp_path / "model.json").write_bytes(model_file())
    monkeypatch.setenv(FILE_VARIABLE, str(tmp_path / "model.json"))
    assert Visitor().headline.startswith("A saved tree")


@pytest.mark.slow
@pytest.mark.parametrize("order", [1, -1], ids=["model first", "table first"])
def test_beside_next_months_table_it_shows_what_changed_and_scores_or_refits(order):
    visitor = dropping(*[("model.json", model_file()), ("april.csv", as_file(APRIL))][::order])
    assert visitor.headline.startswith("On “april.csv” the saved model has an AUC of")
    assert f"plan is monthly in {(APRIL.plan == 'monthly').mean():.0%} of the rows" in visitor.text
    scored = pd.read_csv(io.BytesIO(visitor.download(SCORE)), sep=";", decimal=",")
    assert scored["P(yes)"].tolist() == ig.load(io.BytesIO(model_file())).predict_proba(APRIL)["yes"].tolist()
    assert "Scored 500 rows" in visitor.go("decide", saved_tab="predictions").text
    space = in_use(visitor.click(REFIT))
    assert (space.title, space.analysis.tree.max_leaves) == ("File: april.csv", 5)
    assert f"against {(APRIL.churn == 'yes').mean():.0%} overall" in visitor.headline


def test_with_its_own_table_work_carries_on():
    visitor = dropping(("model.json", model_file()), ("renamed.csv", MARCH))
    assert in_use(visitor).analysis == open_saved(model_file()).analysis
    assert "a tree of 5 leaves" in visitor.go("tree").headline


@pytest.mark.slow
def test_a_refit_does_not_overwrite_choices_made_on_the_table():
    visitor = dropping(("april.csv", as_file(APRIL))).go("decide", leaves=2)
    visitor.upload(model_file(), "model.json").click(REFIT)
    spaces = visitor.app.session_state["visit"].workspaces.values()
    leaves = {space.title: space.analysis.tree.max_leaves for space in spaces if "april" in space.title}
    assert leaves == {"File: april.csv": 2, "File: april.csv (as saved)": 5}


def test_a_table_that_lacks_a_column_or_the_target_says_so():
    visitor = dropping(("model.json", model_file()), ("a.csv", as_file(APRIL.drop(columns="plan"))))
    assert visitor.headline == "“a.csv” lacks “plan”, which the saved model needs."
    assert SCORE not in [button.label for button in visitor.app.button]
    visitor.upload(as_file(APRIL.drop(columns="churn")), "b.csv")
    assert visitor.headline.startswith("The saved model can score “b.csv”.")
    assert REFIT not in [button.label for button in visitor.app.button]


def test_an_unrelated_table_opens_on_its_own():
    visitor = dropping(("model.json", model_file()), ("walks.csv", b"sky,walk\nsun,yes\nrain,no\n"))
    assert in_use(visitor).title == "File: walks.csv"


def test_a_damaged_file_is_refused_and_the_work_stays():
    visitor = dropping(("march.csv", MARCH))
    before = visitor.headline
    for content, words in {
        model_file()[:900]: "cut short",
        model_file().replace(b'"format": 1', b'"format": 7'): "format 7",
    }.items():
        assert words in visitor.upload(content, "model.json").errors
        assert (visitor.headline, in_use(visitor).title) == (before, "File: march.csv")


def test_awkward_labels_stay_text():
    frame = awkward_frame()
    tree = ig.grow_tree(ig.Dataset.from_frame(frame, "=1+1"), max_depth=1)
    later = frame[frame[">50K"] == "<b>"].to_csv(index=False).encode()
    visitor = dropping(("<i>.json", file_bytes(tree)), ("later.csv", later))
    assert any(line.startswith("- `") and ">50K is <b> in 100%" in line for line in visitor.text.splitlines())
    assert "&lt;b&gt;" in visitor.figures[0]["layout"]["yaxis"]["ticktext"]
