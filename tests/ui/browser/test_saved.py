"""One model, three ways: the browser, the installed command and Python give the same numbers."""

import os
import subprocess

import pandas as pd
import pytest
from playwright.sync_api import expect

import infogain as ig
from scripts.browsing import choose, headline, in_download_menu, press, settle, upload
from tests.analysis.saved.months import as_file, customers

pytestmark = pytest.mark.xdist_group("browser")


def download(page, label, path):
    with page.expect_download() as started:
        press(page, label)
    started.value.save_as(path)
    return path


def use(page, way):
    page.get_by_role("tab", name="Use").click()
    page.get_by_text(way, exact=True).click()
    settle(page)


def drop(page, path):
    page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(path)


def test_the_browser_the_installed_command_and_python_agree(visit, installed, tmp_path):
    # Every date is ambiguous, and only the training file shows that the day comes first.
    april = tmp_path / "april.csv"
    customers(1, 300, last_day=12).to_csv(april, index=False)
    page = visit("/decide")
    upload(page, "march.csv", as_file(customers()))
    choose(page, "Model", "Gradient boosting")
    use(page, "A file")
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(april)
    expect(page.get_by_text("Scored 300 rows")).to_be_visible()
    settle(page)
    before_saving = download(page, "Download with predictions", tmp_path / "fitted.csv")
    use(page, "Save it")
    expect(in_download_menu(page, "Save model and choices")).to_be_visible()
    model = download(page, "Save model and choices", tmp_path / "model.json")

    other = visit("/")
    drop(other, model)
    expect(headline(other)).to_contain_text("A saved gradient-boosted model")
    settle(other)
    drop(other, april)
    expect(headline(other)).to_contain_text("On “april.csv” the saved model")
    settle(other)
    after_opening = download(other, "Score with the saved model", tmp_path / "opened.csv")

    outside = {"cwd": tmp_path, "env": {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}}
    where = [installed / "python", "-c", "import infogain; print(infogain.__file__)"]
    assert subprocess.check_output(where, text=True, **outside).startswith(str(installed.parent))
    subprocess.check_call(
        [installed / "infogain", "score", model, april, "-o", "out.csv", "--rank"], **outside
    )
    assert before_saving.read_bytes() == after_opening.read_bytes() == (tmp_path / "out.csv").read_bytes()

    loaded, written = ig.load(model), pd.read_csv(tmp_path / "out.csv", dtype="str")
    frame = ig.read_table(april, like=loaded).frame
    assert "joined" in loaded.importance()
    assert frame["joined"].dt.month.unique().tolist() == [1]
    assert list(map(float, written["P(yes)"])) == loaded.predict_proba(frame)["yes"].tolist()
    assert written["prediction"].tolist() == loaded.predict(frame).tolist()
    assert set(written["decision"]) == {"0", "1"}

    other.reload()
    expect(headline(other)).to_contain_text("On “april.csv” the saved model")
