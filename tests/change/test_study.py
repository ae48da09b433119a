"""What a study compares unasked, how it words the answer, and two files as one table."""

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.cache import Cache
from infogain.analysis.control import control_among
from infogain.analysis.links import read_link
from infogain.analysis.record import FOR_UPLOADS, Reading
from infogain.analysis.samples import APP_FOLDER
from infogain.analysis.sources import Source
from infogain.analysis.stacking import stacked
from infogain.analysis.study import Study
from infogain.explain import difference
from infogain.explain.difference_figures import ChangeFigures
from infogain.explain.difference_working import about, counts_table, part_working, working_table
from infogain.export.snippets import change_snippet
from infogain.slides.change import change_deck
from scripts.make_renewals import renewals
from tests.change.planted import two_periods
from tests.change.test_compare import WORKED, counted_lines


def study_of(frame, **link):
    analysis = read_link({"target": frame.columns[-1], "screen": "0"} | link, FOR_UPLOADS)
    return Study(Source("rows.csv", frame.to_csv(index=False).encode()), analysis, Cache())


def of_lines(lines, times=20):
    frame = counted_lines(lines, times).replace({"A": "Q1", "B": "Q2"})
    words = {"row_words": "customers", "outcome_words": "left"}
    return study_of(frame, target="churn", weight="n", counts_rows="1", **words)


def dated(days, **link):
    days = pd.DatetimeIndex(days)
    frame = pd.DataFrame({"day": days.repeat(12_000 // len(days) if link.pop("large", 0) else 3)})
    return study_of(frame.assign(y=np.random.default_rng(0).normal(50, 5, len(frame))), **link)


def lines(*cells):
    """Rows and rate of Monthly and of Yearly, before and then after."""
    names = [(period, group) for period in "AB" for group in ("Monthly", "Yearly")]
    return [(*name, *cell) for name, cell in zip(names, cells, strict=True)]


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (
            [(400, 0.3), (600, 0.1), (600, 0.35), (400, 0.1)],
            "rose 7.0 points from Q1 to Q2: 4.5 because contract is more often Monthly, "
            "and 2.5 because the rate rose where contract is Monthly.",
        ),
        (
            [(200, 0.4), (800, 0.1), (600, 0.36), (400, 0.06)],
            "rose 8.0 points from Q1 to Q2: up 12.0 because contract is more often Monthly, "
            "but down 4.0 because rates fell in general.",
        ),
        (
            [(500, 0.3), (500, 0.2), (500, 0.4), (500, 0.1)],
            "did not clearly move from Q1 to Q2, but parts of it did: up 5.0 points because the rate rose "
            "where contract is Monthly, but down 5.0 because rates fell elsewhere.",
        ),
        (
            [(400, 0.3), (600, 0.1), (600, 0.4), (400, 0.096)],
            "rose 9.8 points from Q1 to Q2: 5.0 because contract is more often Monthly, "
            "and 5.0 because the rate rose where contract is Monthly; the remaining −0.2 may be luck.",
        ),
        (
            [(400, 0.3), (600, 0.1), (600, 0.4), (400, 0.104)],
            "rose 10.2 points from Q1 to Q2: 5.0 because contract is more often Monthly, "
            "and 5.2 because rates rose, nearly all (5.0) where contract is Monthly.",
        ),
        (
            [(500, 0.3), (500, 0.1), (500, 0.27), (500, 0.09)],
            "fell 2.0 points from Q1 to Q2, and no segment or shift in the mix clearly accounts for it.",
        ),
        (
            [(600, 0.3), (400, 0.1), (400, 0.3), (600, 0.1)],
            "fell 4.0 points from Q1 to Q2, because contract is more often Yearly.",
        ),
        (
            [(500, 0.3), (500, 0.1), (500, 0.302), (500, 0.102)],
            "was 20.0% in Q1 and 20.2% in Q2: a difference that is within luck.",
        ),
    ],
)
def test_the_sentence_is_true_however_the_parts_fall(cells, said):
    headline = difference.headline(of_lines(lines(*cells)).change.result())
    assert headline == f"The share of customers that left {said}"


def test_the_working_is_the_textbooks():
    result = of_lines(WORKED, 1).change.result()
    assert [line.latex for line in part_working(result, result.difference.bars[0])] == [
        r"(0.6 - 0.4) \times \frac{0.3 + 0.35}{2} = 0.065",
        r"(0.4 - 0.6) \times \frac{0.1 + 0.1}{2} = -0.02",
        "0.045",
    ]


def test_a_deck_adds_one_part_at_a_time():
    deck = change_deck(of_lines(WORKED))
    assert [deck.slide(cue, ()).sentence for cue in deck.cues[:3]] == [
        "The share of customers that left was 18.0% in Q1 and 25.0% in Q2. Why?",
        "It is up 4.5 points because contract is more often Monthly.",
        "It is up 2.5 points because the rate rose where contract is Monthly.",
    ]


@pytest.mark.parametrize(
    ("days", "link", "pair"),
    [
        (pd.date_range("2024-01-01", "2024-06-18"), {"large": 1}, ("2024-04", "2024-05")),
        (pd.date_range("2024-01-01", "2024-06-30"), {"large": 1}, ("2024-05", "2024-06")),
        (pd.date_range("2023-01-01", "2024-06-18"), {}, ("2023-Q4", "2024-Q1")),
        (pd.bdate_range("2024-01-01", "2024-06-28"), {"period": "month"}, ("2024-05", "2024-06")),
        (pd.date_range("2023-01-01", "2024-08-31", freq="ME"), {"period": "quarter"}, ("2024-Q1", "2024-Q2")),
        (pd.date_range("2023-01-01", "2024-04-01", freq="QS"), {}, ("2024-Q1", "2024-Q2")),
        (pd.date_range("1990-01-01", "2024-01-01", freq="YS"), {}, ("2023", "2024")),
        ([*pd.date_range("2024-01-01", "2024-06-18"), "2099-01-01"], {}, ("2024-04", "2024-05")),
        (pd.date_range("2024-01-01", "2024-06-30"), {"after": "2024-03"}, ("2024-02", "2024-03")),
        (pd.date_range("2024-03-05", "2024-03-14"), {}, ("..2024-03-09", "2024-03-10..")),
    ],
)
def test_a_date_compares_its_two_latest_whole_periods(days, link, pair):
    result = dated(days, **link).change.result()
    assert (result.pairing.before, result.pairing.after) == pair
    assert not difference.cautions(result)


def test_periods_that_are_not_whole_or_not_equally_long_are_said_to_be_so():
    study = dated(pd.date_range("2023-01-01", "2023-04-10"), figure="total", large=1)
    assert (
        difference.passed_over(result := study.change.result()) == "April 2023 is not whole, and is left out."
    )
    assert "because there are more rows" in difference.headline(result)
    assert difference.cautions(result)[0].startswith("February 2023 has 28 days and March 2023 has 31")
    assert difference.cautions(study.changed("compared.after", "2023-04").change.result()) == [
        "April 2023 is not whole: the rows end on 2023-04-10. Its total is too low to compare."
    ]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (
            {"sex": ["F", "M"], "when": ["Q1 FY", "Q2 FY"], "month": ["Nov", "Dec", "Feb"]},
            ("month", "Nov", "Dec"),
        ),
        ({"sex": ["F", "M"], "stage": ["after", "before"]}, ("stage", "before", "after")),
        ({"sex": ["F", "M"], "variant": ["B", "B", "A", "A", "Control"]}, ("variant", "Control", "A")),
        ({"hours-per-week": [20, 40, 60], "sex": ["F", "M"]}, ("sex", "F", "M")),
        (
            {"Payment": ["Auto", "Bill"], "Rang": ["called", "called", "not called"]},
            ("Rang", "not called", "called"),
        ),
        ({"year": [2021, 2023, 2022]}, ("year", "2022", "2023")),
        ({"size": np.arange(60) / 4 + 0.1}, ("size", "..7.35", "7.6..")),
        ({"size": np.arange(60) / 7}, ("size", "..4.17", "4.24..")),
        ({"note": ["seen", None]}, ("note", "seen", "(missing)")),
    ],
)
def test_any_table_has_something_to_compare(columns, expected):
    frame = pd.DataFrame({name: np.resize(values, 60) for name, values in columns.items()})
    jobs = study_of(frame.assign(y=["a", "a", "b"] * 20)).change
    assert (jobs.column, jobs.pairing().before, jobs.pairing().after) == expected
    assert jobs.column not in jobs.result().difference.searched


@pytest.mark.slow
def test_the_snippet_gives_the_pages_parts_though_the_date_is_used_by_its_parts(tmp_path, monkeypatch):
    study = study_of(renewals().iloc[::4], date_parts='["renewal date"]', period="quarter")
    (tmp_path / "rows.csv").write_bytes(study.problem.loaded.source.content)
    monkeypatch.chdir(tmp_path)
    exec(change_snippet(study), names := {})
    pd.testing.assert_frame_equal(names["change"].parts, study.change.result().difference.parts)


def test_the_sample_is_what_its_script_makes():
    kept = pd.read_csv(APP_FOLDER / "data" / "renewals.csv.gz", keep_default_na=False)
    assert kept.to_csv() == renewals().to_csv()


def test_two_files_keep_their_notation_whatever_the_order_of_their_columns():
    may = Source("may.csv", b"plan;bill\n" + "a;1.000,50 €\nb;20,00 €\n".encode() * 5)
    june = Source("june.csv", b"bill;plan\n" + "1.200 €;a\n30 €;b\n".encode() * 5)
    study = Study(
        *stacked(may, read_link({"target": "bill", "target_as": "number"}, FOR_UPLOADS), june, Reading()),
        Cache(),
    )
    result = study.change.result()
    assert (result.difference.groups.names, result.pairing.is_in_time) == (("may", "june"), True)
    assert (result.difference.before, result.difference.after) == (510.25, 615)
    assert "€" in difference.headline(result)


def test_files_of_different_formats_are_stacked_too():
    frame = two_periods("mix", rows=40).drop(columns="period")
    first, second = (
        Source("x.csv", frame[:40].to_csv(index=False).encode()),
        Source("x.parquet", frame[40:].to_parquet(index=False)),
    )
    source, analysis = stacked(first, FOR_UPLOADS, second, Reading())
    both = source.read(analysis.reading).frame
    assert both["file"].value_counts().to_dict() == {"x (first)": 40, "x (second)": 40}
    assert both["monthly"].tolist() == frame["monthly"].tolist()


def test_files_of_other_columns_are_refused():
    first, second = Source("a.csv", b"x,y\n1,2\n3,4\n"), Source("b.csv", b"x,z\n1,2\n3,4\n")
    with pytest.raises(ig.InputError, match=r"need the same columns, and “b\.csv” has no “y”"):
        stacked(first, FOR_UPLOADS, second, Reading())


@pytest.mark.parametrize(
    ("value", "said"), [("a", "100.0% in Q1 and 100.0% in Q2"), (0.1, "0.1 in Q1 and 0.1 in Q2")]
)
def test_two_groups_that_never_vary_have_no_difference(value, said):
    frame = pd.DataFrame(
        {"quarter": ["Q1"] * 7 + ["Q2"] * 30 + ["Q0"] * 40, "y": [value] * 37 + [value * 7] * 40}
    )
    result = study_of(frame, target_as="number", event="a").change.result()
    assert difference.headline(result).endswith(f"{said}: no difference.")
    assert "Luck" not in difference.levels(result)


@pytest.mark.parametrize(
    ("labels", "control"),
    [
        ("called|not called", "not called"),
        ("Mailed|Unmailed", "Unmailed"),
        ("non-member|member", "non-member"),
        ("10% off|No_offer|20% off", "No_offer"),
        ("with SMS|without SMS", "without SMS"),
        ("Hold-out group|No discount|Discount", "Hold-out group"),
        ("control|not control", "control"),
        ("0|0.5|1", "0"),
        ("N|Y", "N"),
        ("sent|(missing)", "(missing)"),
        ("A|B", None),
        ("North|Notable|Unknown", None),
        ("no call|no mail", None),
        ("1|2|(missing)", None),
    ],
)
def test_a_control_is_guessed_only_where_the_labels_tell(labels, control):
    assert control_among(labels.split("|")) == control


@pytest.mark.parametrize("seed", range(12))
def test_the_figures_on_show_add_up(seed):
    random = np.random.default_rng(seed)
    rates = np.array([0.3, 0.1, 0.45, 0.1]) + random.uniform(0, 0.01, 4)
    result = of_lines(lines(*zip([400, 600, 600, 400], rates, strict=True))).change.result()
    found, figures = result.difference, ChangeFigures(result)
    before, after = (float(figures.level(end).rstrip("%")) for end in (found.before, found.after))
    move = float(figures.size(found.after - found.before))
    bars = [100 * figures.shown(part) for part in found.bars]
    assert sum(bars) == pytest.approx(move)
    assert after - before == pytest.approx(move, abs=0.0501)
    assert bars == pytest.approx([100 * part.amount for part in found.bars], abs=0.1)
    assert all(f"{bar:.1f}" in difference.headline(result) for bar in bars[:2])


def test_a_bar_first_says_what_happened_to_its_rows():
    result = of_lines(WORKED).change.result()
    mix, segment = result.difference.bars[:2]
    assert about(result, segment) == (
        "Where contract is Monthly, the rate went from 30.0% (2,400 of 8,000) to 35.0% (4,200 of 12,000). "
        "That makes +2.5 points of the difference, allowing for contract."
    )
    assert about(result, mix).startswith(
        "The share of customers where contract is Monthly went from 40.0% to 60.0%."
    )
    assert counts_table(result, mix).iloc[1].tolist()[:3] == [
        "contract is Yearly",
        "1,200 of 12,000",
        "800 of 8,000",
    ]
    assert working_table(result, mix)["Working"][0] == "(0.6 − 0.4) × (0.3 + 0.35) / 2 = 0.065"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_a_segment_takes_in_blanks_only_if_they_moved_and_gives_its_rows(seed):
    frame = two_periods("segment of a number", seed, rows=8000, columns=8)
    frame.loc[frame.index[frame["monthly"] > 90][::200].union(frame.index[::400]), "monthly"] = None
    jobs = study_of(frame).change
    part = next(part for part in jobs.result().difference.bars if part.role == "segment")
    assert "missing" not in part.label
    assert jobs.rows_of(part)["period"].value_counts().sort_index().tolist() == list(part.own.rows)
