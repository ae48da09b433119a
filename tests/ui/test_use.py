"""A model put to use on one row, on a file and in a database, through the dashboard."""

import csv
import io

import openpyxl
import pytest
from streamlit.testing.v1 import AppTest

from tests.reading.files import workbook
from tests.tables import ROOT, slow_after_first
from tests.ui.visitor import Visitor

pytestmark = pytest.mark.usefixtures("one_shuffle")

GERMAN = "fee;share;day;y\n" + "".join(
    f"{fee};{share};{day};{y}\n"
    for fee, share, day, y in [
        ("1.200,5", "12,5%", "20.01.2024", "a"),
        ("1.200,5", "12,5%", "20.06.2024", "b"),
        ("2.500,5", "12,5%", "20.01.2024", "c"),
        ("2.500,5", "50%", "20.01.2024", "d"),
    ]
)


def case(name):
    return (ROOT / "tests" / "cases" / name).read_bytes()


def using(content, on, **link):
    return Visitor().upload(content).go("decide", decide_tab="use", use_on=on, **link)


def assert_shows(visitor, *parts):
    assert [part for part in parts if part not in visitor.text] == [], visitor.text


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    slow_after_first(
        [
            ("orders.csv", "orders_new.csv", ["late", "on time", "late", "on time"]),
            ("regions.csv", "regions_new.csv", ["yes", "yes", "no", "yes"]),
            ("na_train.csv", "na_score.csv", ["stay", "leave"]),
            ("bool_labels.csv", "bool_labels.csv", ["buy"] * 4 + ["skip"] * 6),
        ]
    ),
)
def test_a_second_file_is_read_like_the_first_and_comes_back_as_it_was(first, second, expected):
    visitor = using(case(first), "file").upload(case(second), key="to_score")
    own = list(csv.reader(io.StringIO(case(second).decode())))
    back = list(csv.reader(io.StringIO(visitor.download("Download with predictions").decode("utf-8-sig"))))
    assert [row[: len(own[0])] for row in back] == own
    assert [row[len(own[0])] for row in back] == ["prediction", *expected]
    if first == "orders.csv":
        assert_shows(visitor, "“TBC”")


def test_scoring_a_file_counts_unseen_values_and_names_missing_columns():
    visitor = Visitor("decide", decide_tab="use", use_on="file")
    visitor.upload("Wind;Humidity;Outlook\nWeak;High;Foggy\nWeak;High;Sunny\n", key="to_score")
    assert list(visitor.tables[-1]["prediction"]) == ["Yes", "No"]
    assert_shows(visitor, "1 row with unseen values: “Foggy”", "act on 1 of them")
    assert "lacks “Humidity” and “Wind”" in visitor.upload("Outlook,x\nSunny,1\n", key="to_score").errors
    assert "cannot be scored" in visitor.upload(b"", key="to_score").errors


def test_a_workbook_to_score_has_a_choice_of_sheet():
    header = ["Outlook", "Humidity", "Wind"]
    sheets = {"May": [header, ["Sunny", "High", "Weak"]], "June": [header, ["Overcast", "High", "Weak"]]}
    visitor = Visitor("decide", decide_tab="use", use_on="file")
    visitor.upload(workbook(sheets), "next.xlsx", key="to_score")
    assert list(visitor.tables[-1]["prediction"]) == ["No"]
    saved = visitor.set("score_sheet", "June").download("As Excel")
    assert list(openpyxl.load_workbook(io.BytesIO(saved)).active.values)[1][:4] == (*sheets["June"][1], "Yes")


def test_how_a_file_to_score_is_read_can_be_overruled():
    visitor = using(GERMAN, "file").upload("fee;share;day\n1200,5;1%;01.06.2024\n", key="to_score")
    assert list(visitor.tables[-1]["prediction"]) == ["b"]
    assert list(visitor.set("score_day_first", "Month first: 01/31").tables[-1]["prediction"]) == ["a"]


def test_a_row_follows_its_form():
    visitor = Visitor("decide", decide_tab="use")
    assert_shows(visitor, "Prediction: No", "Outlook is Sunny and Humidity is High", "Decision: leave it")
    visitor.set("example Outlook", "(missing)")
    assert_shows(visitor, "is unseen", "“Yes” (9 of 14 rows)", "it would rank 10.")


def test_the_form_shows_and_takes_values_as_the_file_wrote_them():
    visitor = using(GERMAN, "row")
    shown = [visitor.widget(f"example {name}").value for name in ("fee", "share", "day")]
    assert shown == ["1200,5", "12,5%", "20.01.2024"]
    assert_shows(visitor.set("example day", "01.06.2024"), "Prediction: b")
    assert_shows(visitor.set("example fee", "2.600").set("example share", "60%"), "Prediction: d")
    assert "“fee” takes a number, and “lots” is not one" in visitor.set("example fee", "lots").errors
    assert visitor.widget("example day").value == "01.06.2024"


@pytest.mark.parametrize(
    "link",
    slow_after_first(
        [{"model": "boosting"}, {"model": "gradient", "dialect": "mysql"}, {"sql_stored": "raw"}]
    ),
)
def test_the_sql_is_run_on_the_table(link):
    visitor = Visitor("decide", sample="penguins", decide_tab="use", use_on="sql", **link)
    assert_shows(visitor, "prediction and probabilities on 344 of 344 rows")
    assert " AS decision" in visitor.download("Download SQL")


def without_a_table():
    import infogain as ig
    from infogain.analysis.policy import Policy
    from infogain.ui.panels import use_row, use_sql
    from tests.tables import messy_frame

    frame = messy_frame(0, 200)
    amounts = ig.Dataset.from_frame(frame, "smooth", target_type="number", date_parts=True)
    fits = {
        "tree": lambda: ig.grow_tree(amounts, max_leaves=9),
        "adaboost": lambda: ig.boost(ig.Dataset.from_frame(frame, "y"), 4),
        "gradient": lambda: ig.gradient_boost(amounts, rounds=4),
    }
    model = fits[use_row.st.query_params["kind"]]().without_history()
    for panel in use_row.row_panel, use_sql.sql_panel:
        panel(Policy(model, 0, 0.5), None)


@pytest.mark.parametrize("kind", ["tree", "adaboost", "gradient"])
def test_the_panels_need_no_table(kind):
    app = AppTest.from_function(without_a_table, default_timeout=120)
    app.query_params["kind"] = kind
    assert not app.run().exception
    assert not app.error
    assert any("Decision: " in element.value for element in app.markdown)
    assert "AS prediction" in app.code[0].value
