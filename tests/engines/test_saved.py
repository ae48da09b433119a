"""A saved file and a table that stays in an engine."""

import pytest

from infogain.analysis.saved.file import open_saved
from tests.engines.agreement import customers
from tests.engines.servers import PASSWORD
from tests.engines.test_dashboard import file, launch  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_samples")


def saved_from(visitor):
    return visitor.go("decide", decide_tab="use", use_on="save", leaves=4).download("Save model and choices")


@pytest.mark.slow
def test_a_saved_file_is_compared_with_a_sample_and_refitted_in_the_engine(launch, file, tmp_path):  # noqa: F811
    raw = saved_from(launch(file, "--engine").set("target", "churn"))
    assert [word for word in (tmp_path.name, file.name) if word.encode() in raw] == []
    customers(3000).to_parquet(later := tmp_path / "later.parquet")
    visitor = launch(later, "--engine").upload(raw, "model.json")
    assert visitor.headline.startswith("On “later.parquet” the saved model has an AUC")
    assert "a sample of" in visitor.text
    assert "a tree of 4 leaves" in visitor.click("Refit with the same choices").go("tree").headline


@pytest.mark.slow
@pytest.mark.xdist_group("postgres")
def test_it_holds_nothing_of_the_connection(launch, postgres):  # noqa: F811
    postgres.load("subscribers", customers(600))
    raw = saved_from(launch(postgres.source, "--table", "subscribers").set("target", "churn"))
    assert open_saved(raw).model.used
    assert [
        word for word in (PASSWORD, "postgres", "analyst", "127.0.0.1", "subscribers") if word.encode() in raw
    ] == []
