"""The Ranking page says one thing everywhere, in the table's own terms."""

import html
import io
import re

import numpy as np
import pandas as pd
import pytest

from infogain.analysis.record import Ranking, Target, Weights
from infogain.analysis.sources import Source, sample_source
from infogain.charts.groups import why_chart
from infogain.charts.ranking import ranking_chart
from infogain.explain import drivers, ranking_details
from infogain.export.ranking import ranking_table
from infogain.export.report import report
from infogain.export.snippets import ranking_snippet
from tests.ranking.test_drivers import noise
from tests.ranking.test_sureness import gentle_slope
from tests.tables import ROOT, sample_frame, slow_after_first, study_of
from tests.ui.visitor import Visitor


def study_on(frame, target="y", sep=",", **choices):
    return study_of(Source("t.csv", frame.to_csv(index=False, sep=sep).encode()), target, **choices)


def ranked(frame, *target, **choices):
    return study_on(frame, *target, **choices).ranking.result()


def churn():
    contract = np.repeat(["monthly", "two years", "one year"], [300, 200, 100])
    y = np.concatenate([np.arange(300) < 129, np.arange(200) < 6, np.arange(100) < 15])
    return pd.DataFrame({"contract": contract, "y": np.where(y, "yes", "no")})


def case(name, target):
    return study_of(Source(name, (ROOT / "tests/cases" / name).read_bytes()), target).ranking.result()


def labels(result):
    return [label.strip() for label in ranking_chart(result).data[-1].text]


def test_an_analyst_reads_rates_in_their_own_words():
    result = ranked(churn(), row_words="customers", outcome_words="left")
    found = "43% of customers left where {} is “monthly”, against 3.0% where it is “two years”."
    assert drivers.leader(result) == f"contract tells you most about y: {found.format('contract')}"
    assert drivers.top_drivers(result) == [f"contract: {found.format('it')}"]
    assert list(why_chart(result, "contract").data[0].x) == pytest.approx([0.43, 0.15, 0.03])
    assert "It explains 18% of the uncertainty (likely" in ranking_details.why(result, "contract")
    two = ranked(churn()[:500], Target("y", event="no"))
    assert "97% of rows have y “no” where contract is “two years”, against 57% of the rest" in drivers.leader(
        two
    )


def test_a_near_tie_is_level_in_the_headline_and_on_bars_with_intervals():
    y = np.arange(400) % 2
    wrong = {name: y ^ (np.arange(400) < rows) for name, rows in {"a": 80, "b": 84, "c": 150}.items()}
    result = ranked(pd.DataFrame(wrong).assign(y=y))
    assert drivers.leader(result).startswith("a and b tell you most about y, and are about level: 80%")
    assert [label.endswith("level") for label in labels(result)] == [True, True, False]
    bars, *_, intervals, _ = ranking_chart(result).data
    assert (intervals.x[::3] < bars.x).all()
    assert (intervals.x[1::3] > bars.x).all()


def test_a_trend_is_told_from_its_last_quartile_to_its_first():
    result = ranked(gentle_slope(), Target("y", event="True"))
    assert "steady trend with no clear step" in ranking_details.why(result, "x")
    assert ranking_details.why(result, "x").startswith("21% of rows")
    assert labels(result)[0].endswith("steady trend")


def test_a_whole_date_is_passed_over():
    result = case("date_headline.csv", "Occupied")
    assert result.table["attribute"][0] == "Time"
    assert drivers.leader(result).startswith("Dates aside, Lux tells you most")
    assert [sentence.split(":")[0] for sentence in drivers.top_drivers(result)] == ["Lux", "CO2"]
    assert drivers.passed_over(result).startswith("“Time” is a date")


@pytest.mark.slow
def test_a_passed_over_date_offers_its_parts():
    visitor = Visitor("ranking").upload((ROOT / "tests/cases/date_headline.csv").read_text())
    assert "“Time” is a date" in visitor.text
    next(b for b in visitor.app.button if b.label.startswith("Use the hour")).click().run()
    assert "Time hour" in list(visitor.go("ranking", ranking_tab="table").tables[-1]["Attribute"])


def test_a_leak_is_never_the_finding():
    result = ranked(churn().assign(contract=np.arange(600) % 3, refund=churn()["y"]))
    assert drivers.leader(result) == (
        "Only refund shows a clear sign of predicting y, and so strongly that it may be a leak."
    )
    assert drivers.passed_over(result).startswith("“refund” may give the outcome away")


@pytest.mark.slow
def test_too_few_rows_are_never_said_to_be_free_of_leaks():
    rows = (ROOT / "tests/cases/small_leak.csv").read_text()
    visitor = Visitor("ranking").upload(rows).go("ranking", ranking_tab="warnings")
    assert "With only 45 rows, a leak may go unnoticed." in visitor.text
    assert "looks like a leak" not in visitor.text
    assert "cancel_reason" not in drivers.leader(case("small_leak.csv", "churned"))


@pytest.mark.parametrize("rows", [slice(None), slice(None, None, 15)])
def test_a_column_of_luck_never_has_the_longest_bar(rows):
    frame = churn()[rows]
    result = ranked(frame.assign(luck=[f"v{n}" for n in np.arange(len(frame)) % (len(frame) * 2 // 3)]))
    assert result.table.set_index("attribute")["gain"].idxmax() == "luck"
    lengths = sum(trace.x for trace in ranking_chart(result).data if trace.type == "bar" and trace.name)
    assert result.table["attribute"][lengths.argmax()] == "contract"


def test_counted_rows_read_as_the_rows_written_out():
    counted = ranked(churn().value_counts().reset_index(), weights=Weights("count", counts_rows=True))
    assert drivers.leader(counted) == drivers.leader(ranked(churn()))
    pd.testing.assert_frame_equal(ranking_table(counted), ranking_table(ranked(churn())))


@pytest.mark.parametrize(
    "measure", slow_after_first(["adjusted_gain", "gain", "share", "gain_ratio", "gini_gain"])
)
def test_headline_drivers_chart_and_table_follow_the_chosen_measure(measure):
    result = study_of(sample_source("adult"), "income", ranking=Ranking(measure)).ranking.result()
    table = ranking_table(result)
    assert table.columns[1] == drivers.measure_titles(result.data.schema)[measure]
    assert table.iloc[:, 1].round(9).is_monotonic_decreasing
    assert list(ranking_chart(result).layout.yaxis.ticktext) == list(table["Attribute"])
    unflagged = list(table["Attribute"][table["Warnings"] == ""])
    assert [sentence.split(":")[0] for sentence in drivers.top_drivers(result, 5)] == unflagged[:5]
    assert re.search(f"{unflagged[0]}( tells| and .* tell) you most", drivers.leader(result))
    assert (unflagged[0] == "capital-gain") == (measure == "gain_ratio")


def test_noise_gets_no_driver():
    random = np.random.default_rng(1)
    result = ranked(noise(random).assign(y=random.integers(0, 2, 500)))
    assert drivers.leader(result).startswith("No column on its own shows a clear sign")
    assert drivers.top_drivers(result) == []


def test_warnings_keep_both_halves_of_an_xor():
    frame = noise(np.random.default_rng(1)).iloc[:, :4].assign(a=np.arange(500) % 2, b=np.arange(500) // 250)
    visitor = Visitor("ranking").upload(frame.assign(y=frame["a"] ^ frame["b"]).to_csv(index=False))
    assert "but together a and b tell you about y" in visitor.headline
    visitor.go("ranking", ranking_tab="warnings")
    assert visitor.text.count("worth keeping") == 2
    assert [button.label for button in visitor.app.button].count("Leave out") == 6
    next(b for b in visitor.app.button if b.label == "Leave out all with no clear sign").click().run()
    assert [button.label for button in visitor.app.button].count("Put back") == 4


def test_pairs_say_how_few_rows_the_xor_has():
    study = study_of(Source("xor.csv", (ROOT / "tests/cases/xor.csv").read_bytes()), "Y")
    expected = "“A” and “B” tell more together, 1.000 bits, than apart, 0.000 bits, on only 4 rows."
    assert ranking_details.pairing(study.ranking.pairs()) == expected


def test_a_segment_outlasts_leaving_its_column_out_and_its_file_names_it():
    segment = '{"age":["25","40"],"housing":["own","rent"]}'
    link = {"sample": "credit", "segment": segment, "use": '{"age":false,"housing":false}'}
    visitor = Visitor("ranking", **link, ranking_tab="table")
    words = "age is 25 to 40 and (housing is own or rent)"
    assert f"Within the 533 rows where {words}." in visitor.text
    file = pd.read_csv(io.BytesIO(visitor.download("Download ranking")))
    assert set(file["Segment"]) == {words}
    assert list(file["Attribute"]) == list(visitor.tables[0]["Attribute"])


def orders():
    random = np.random.default_rng(0)
    when = pd.Timestamp("2024-08-13") + pd.to_timedelta(np.arange(960), unit="h")
    amounts = np.arange(960) * 2.5 + 0.25
    frame = pd.DataFrame(
        {
            "when": when.strftime("%d/%m/%Y %H:%M"),
            "clock": when.strftime("%H:%M"),
            "kg": [f"{amount / 100:.4f}".replace(".", ",") for amount in amounts],
            "shop": random.choice(list("ab"), 960),
        }
    )
    return frame.assign(y=np.where(when.hour > 17, "yes", "no"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("segment", "rows"),
    [
        (("when", ("", "03/09/2024")), 22 * 24),
        (("when", ("2024-09-03", "2024-09-03")), 24),
        (("when", ("", "03/09/2024 00:00")), 21 * 24 + 1),
        (("kg", ("", "6,5")), 260),
        (("clock", ("12:00", "19:00")), 8 * 40),
        (("when weekday", ("Sunday",)), 5 * 24),
        (("when hour", ("16", "")), 8 * 40),
    ],
)
def test_a_segment_takes_the_files_notation_and_its_snippet_agrees(segment, rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    orders().to_csv("t.csv", sep=";", index=False)
    study = study_on(orders(), sep=";", ranking=Ranking(segment=(segment,)), date_parts=("when",))
    assert study.ranking.in_segment().rows().n_rows == rows
    exec(ranking_snippet(study), names := {})
    pd.testing.assert_frame_equal(names["ranking"], study.ranking.in_segment().table())


def test_a_segment_takes_amounts_with_their_currency():
    frame = churn().assign(paid=[f"${amount:,.2f}" for amount in np.arange(600) * 10.5])
    study = study_on(frame, ranking=Ranking(segment=(("paid", ("$1,200.00", "")),)))
    assert study.ranking.in_segment().rows().n_rows == 485


def test_date_parts_are_ranked_and_keep_their_order():
    result = ranked(orders().drop(columns="clock"), sep=";", date_parts=("when",))
    assert "where when hour is 18 or more" in ranking_details.why(result, "when hour")
    assert result.outline("when weekday").labels[:3] == ("Monday", "Tuesday", "Wednesday")


def test_a_numeric_target_reads_in_means_and_shares_of_variance():
    frame = pd.read_csv(ROOT / "data" / "diamonds.csv.gz")
    visitor = Visitor("ranking", sample="diamonds", attribute="cut", working="shown", measure="gini_gain")
    assert (
        f"the average price is {frame['price'][frame['carat'] > 1.965].mean():,.0f} where" in visitor.headline
    )
    means = frame.groupby("cut")["price"].mean().sort_values(ascending=False)
    assert dict(zip(visitor.tables[0]["Group"], visitor.tables[0]["Mean"], strict=True)) == pytest.approx(
        dict(means)
    )
    assert list(visitor.tables[0]["Group"]) == list(means.index)
    assert "Variance explained beyond chance" in visitor.text
    assert "extreme" not in visitor.text


def test_extreme_rows_are_named_by_their_row_in_the_file():
    frame = churn().assign(y=np.random.default_rng(0).normal(size=600))
    frame.loc[7, "y"] = 500
    study = study_on(frame, Target("y", taken_as="number"))
    (caution,) = drivers.cautions(study.ranking.result(), study.problem)
    assert caution.startswith("1 extreme row of 600 holds")
    assert "It is 500, in row 9." in caution


def test_a_stretch_of_time_is_told_in_days():
    frame = orders()[["when", "shop"]].assign(y=(np.arange(960) // 130 == 2) & (np.arange(960) % 9 > 0))
    assert "where when is between 2024-08-23 and 2024-08-29," in ranking_details.why(
        ranked(frame, sep=";"), "when"
    )


def test_the_report_follows_the_chosen_measure():
    study = study_on(
        sample_frame("german_credit.csv").iloc[:, [0, 1, 2, 19, 20]], "class", ranking=Ranking("gain_ratio")
    )
    page, result = html.unescape(report(study, "Loans")), study.ranking.result()
    assert drivers.leader(result).startswith("By gain ratio, checking_status")
    places = [page.index(sentence) for sentence in [*drivers.top_drivers(result), drivers.leader(result)]]
    assert places == sorted(places)


def test_a_small_group_that_the_sentence_passes_over_is_owned_up_to():
    said, rare = "too few rows to go by", pd.DataFrame({"contract": ["daily"] * 3, "y": "yes"})
    for frame, is_said in (churn(), False), (pd.concat([churn(), rare]), True):
        visitor = Visitor("ranking").upload(frame.to_csv(index=False))
        assert "43% of rows have y “yes”" in visitor.text
        assert (said in visitor.text) == is_said
