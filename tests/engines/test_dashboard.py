"""The dashboard and the commands on a table that stays in an engine."""

import io
import re
from unittest import mock

import pandas as pd
import pytest

import infogain as ig
from infogain.analysis import handover
from infogain.analysis.cache import Cache
from infogain.analysis.record import FOR_UPLOADS
from infogain.analysis.saved.file import saved_bytes
from infogain.analysis.study import Study
from infogain.cli import commands, launcher
from tests.engines.agreement import customers
from tests.engines.servers import PASSWORD
from tests.sweeps import sweep
from tests.ui.visitor import PAGES, Visitor

pytestmark = pytest.mark.usefixtures("small_samples")


@pytest.fixture
def launch(monkeypatch):
    monkeypatch.setattr(handover, "_table", None)

    def launched(*arguments):
        with mock.patch("streamlit.web.cli.main"):
            launcher.launch(list(map(str, arguments)))
        return Visitor()

    return launched


@pytest.fixture
def file(tmp_path):
    customers().to_parquet(tmp_path / "customers.parquet")
    return tmp_path / "customers.parquet"


@pytest.mark.slow
def test_the_plane_draws_a_stated_sample_under_the_engines_own_model(launch, file):
    visitor = launch(file, "--engine")
    for page, link in (
        ("tree", {}),
        ("boosting", {"booster": "adaboost"}),
        ("boosting", {"booster": "gradient"}),
    ):
        visitor.go(page, picture="plane", rounds=3, gradient_rounds=5, **link)
        assert "The points are a random " in visitor.text
        assert visitor.figures[0]["data"][0]["type"] == "heatmap"
    assert "typical row" not in visitor.go("tree").click("Keep just these two").text


def python_of(visitor, page):
    return visitor.go(page, **{f"{page}_tab": "python"}).app.code[-1].value


@pytest.mark.slow
@pytest.mark.parametrize("target", sweep(["churn", "spend"], 1))
def test_every_page_and_tab_opens(launch, file, target):
    visitor = launch(file, "--engine").set("target", target)
    assert "6,000 rows" in visitor.text
    assert "Not in use: “customer”." in visitor.text.replace("`", "")
    visitor.go("data", rounds=3, gradient_rounds=5, leaves=4)
    for page in PAGES:
        for view in visitor.views(page):
            assert not view.errors, (page, view.link)
    for link in {"use_on": "sql"}, {"use_on": "row"}:
        assert not visitor.go("decide", decide_tab="use", **link).errors
    assert "<html" in str(visitor.download("Download report"))


@pytest.mark.slow
def test_pages_count_every_row_and_say_what_is_sampled(launch, file):
    visitor, frame = launch(file, "--engine"), customers()
    assert "A random sample of" in visitor.go("data", data_tab="rows").text
    assert "Fitted on a weighted sample of" in visitor.go("boosting", gradient_rounds=5).text
    assert "edges of fine bins" in visitor.go("tree", tree_tab="node").text
    visitor.set("force", "spend").set("threshold", "41.37").click("Force split")
    scope = {}
    exec(python_of(visitor, "tree"), scope)
    tree = scope["tree"]
    assert tree.steps[0].split.threshold == 41.37

    calls = pd.read_csv(io.BytesIO(visitor.go("decide").download("Download call list")))
    assert calls["churn"].isna().all()
    assert f"holds {len(calls):,} of the 60 rows with no outcome yet" in visitor.text
    calls = pd.read_csv(io.BytesIO(visitor.set("list_of", "Whole table").download("Download call list")))
    scores = tree.predict_proba(frame)["yes"]
    assert set(calls["customer"]) == set(frame["customer"][scores >= calls["score"].min() - 1e-12])
    assert f"holds {len(calls):,} of all 6,000 rows" in visitor.text
    segments = visitor.go("decide", decide_tab="segments").app.get("table")[0].value
    assert sum(int(re.sub(r"\D", "", str(rows))) for rows in segments["Rows in all"]) == 6000


def test_a_segment_and_bands_are_pushed_down_and_written_as_python(launch, file):
    visitor, frame = launch(file, "--engine").set("target", "spend").set("target_as", "classes"), customers()
    visitor.go("ranking").set("segment", ["contract"]).set("segment on contract", ["O'Brien"])
    rows = int((frame["contract"] == "O'Brien").sum())
    assert f"Within the {rows:,} rows" in visitor.text
    scope = {}
    exec(python_of(visitor, "ranking"), scope)
    assert (scope["data"].n_rows, len(scope["data"].classes)) == (rows, 2)


@pytest.mark.slow
def test_a_file_that_changes_gets_a_sentence_and_the_analysis_stays(launch, file):
    visitor = launch(file, "--engine").set("target", "contract")
    customers(3000).to_parquet(file)
    assert "The table changed" in visitor.go("tree").errors
    assert not visitor.click("Open it again").errors
    assert "3,000 rows" in visitor.go("data").text
    assert visitor.widget("target").value == "contract"


@pytest.mark.xdist_group("postgres")
def test_a_password_is_on_no_page_and_in_no_file(launch, postgres, capsys):
    postgres.load("customers", customers(600))
    visitor = launch(postgres.source, "--table", "customers")
    shown = [python_of(visitor, "tree"), visitor.download("Download report"), visitor.text, visitor.link]
    shown += [saved_bytes(Study(handover.engine_table(), FOR_UPLOADS, Cache()))]
    shown += [visitor.widget("table").options, capsys.readouterr()]
    assert "ig.connect('postgresql://analyst@127.0.0.1" in shown[0]
    assert PASSWORD not in repr(shown)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([f"mysql://me:{PASSWORD}@127.0.0.1/shop", "--table", "t"], "begins with postgresql://"),
        ([__file__, f"postgresql://me:{PASSWORD}@127.0.0.1/shop"], "unrecognized arguments: a URL"),
        ([__file__, "--table", "t"], "go with a PostgreSQL URL"),
        (["/nowhere/*.parquet"], "There is no file"),
    ],
)
def test_the_launcher_refuses_in_a_sentence(launch, arguments, said, capsys):
    with pytest.raises(SystemExit) as stopped:
        launch(*arguments)
    error = capsys.readouterr().err
    assert stopped.value.code
    assert said in error
    assert PASSWORD not in error


@pytest.mark.slow
def test_a_report_is_written_on_a_glob(file, tmp_path):
    arguments = [tmp_path / "*.parquet", "--target", "churn", "-o", tmp_path / "report.html"]
    assert commands.run(["report", *map(str, arguments)]) == 0
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "5,940 rows" in report
    assert "edges of fine bins" in report


def test_a_file_past_the_limit_goes_to_the_engine(file):
    assert not launcher.parse([str(file)])[0].in_engine
    # It is smaller than this on disk, and larger in memory.
    assert file.stat().st_size < 200_000
    assert launcher.parse([str(file), "--server.maxUploadSize", "0.2"])[0].in_engine


@pytest.mark.parametrize(
    "fit", [lambda data: ig.grow_tree(data, max_leaves=8), lambda data: ig.gradient_boost(data, rounds=5)]
)
def test_many_files_are_scored_in_duckdb_as_one_is_in_memory(tmp_path, fit, capsys):
    frame = customers(2000).assign(tags=[[1]] * 2000, prediction=0)
    for part, rows in enumerate([frame[:900], frame[900:]]):
        rows.to_parquet(tmp_path / f"part{part}.parquet", index=False)
    model = fit(ig.Dataset.from_frame(frame, "churn", ["contract", "tenure", "spend"]))
    model.save(tmp_path / "model.json")
    arguments = [tmp_path / "model.json", tmp_path / "part*.parquet", "-o", tmp_path / "out.parquet"]
    assert commands.run(["score", *map(str, arguments), "--cutoff", "0.3"]) == 0
    scored, expected = pd.read_parquet(tmp_path / "out.parquet"), model.predict_proba(frame)["yes"]
    assert scored["customer"].tolist() == frame["customer"].tolist()
    assert scored["prediction_2"].tolist() == model.predict(frame).tolist()
    assert scored["P(yes)"].tolist() == pytest.approx(expected.tolist())
    assert f"act on {(expected >= 0.3).sum():,}" in capsys.readouterr().err
