"""A segment's bound takes all of the period that it names."""

import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.record import Ranking
from infogain.analysis.sources import Source
from infogain.data.fields import Field
from infogain.data.filters import Filter
from infogain.data.notation import Notation
from infogain.explain.drivers import segment_words
from infogain.export.snippets import ranking_snippet
from tests.tables import study_of

# The last moment of a period, and the first of the next.
ENDS = pd.to_datetime(
    ["2023-06-15 14:31", "2023-06-15 15:00", "2023-06-16 00:00", "2023-07-01 00:00", "2024-01-01 00:00"]
)
STAMPS = ENDS.union(ENDS - pd.Timedelta(milliseconds=1))
BOUNDS = [("2023-06-15 14:30", 1), ("2023-06-15 14", 3), ("2023-06-15", 5), ("2023-06", 7), ("2023", 9)]


def visits():
    return pd.DataFrame({"when": STAMPS.repeat(2), "shop": list("ab") * 10, "y": list("uuvv") * 5})


def segmented(*segment):
    frame = visits().assign(clock=visits()["when"].dt.strftime("%H:%M:%S"))
    frame.to_csv("t.csv", index=False)
    source = Source("t.csv", frame.to_csv(index=False).encode())
    return study_of(source, "y", ranking=Ranking(segment=(segment,)))


@pytest.mark.slow
@pytest.mark.parametrize(("bound", "moments"), BOUNDS)
def test_in_memory_in_an_engine_and_in_the_snippet(bound, moments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    visits().to_parquet("t.parquet")
    for data in ig.Dataset.from_frame(visits(), "y"), ig.Dataset.from_table(ig.connect("t.parquet"), "y"):
        assert data.where("when", "", bound).n_rows == 2 * moments
    study = segmented("when", ("", bound))
    exec(ranking_snippet(study), names := {})
    assert names["data"].n_rows == study.ranking.in_segment().rows().n_rows == 2 * moments


@pytest.mark.parametrize(
    ("segment", "words", "rows"),
    [
        (("when", ("2023-06", "2023-06")), "when ≥ 2023-06-01 and ≤ the end of 2023-06-30", 14),
        (("when", ("", "2023-06-15 14")), "when ≤ 2023-06-15 14:59:59", 6),
        (("clock", ("14:30", "14:30")), "clock ≥ 14:30 and ≤ 14:30:59", 2),
    ],
)
def test_the_page_says_where_the_period_ends(segment, words, rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = segmented(*segment).ranking.in_segment().result()
    assert (segment_words(result), result.data.n_rows) == (words, rows)


@pytest.mark.parametrize(
    ("last", "spellings"),
    [
        ("the end of 2024-02-29", ["2024-02", "02/2024", "Feb 2024", "Februar 2024", "2024年2月"]),
        ("the end of 2024-02-01", ["1 Feb 2024", "1 Feb 24", "Feb 1, 2024", "01.02.2024", "20240201"]),
        ("2024-02-01 14:59:59.999999", ["2024-02-01T14", "01.02.2024 14", "1 Feb 2024 2pm"]),
    ],
)
def test_a_period_may_be_spelled_as_a_file_would(last, spellings):
    field = Field("when", "date", notation=Notation("date", day_first=True))
    assert {Filter("when", high=typed).condition(field).label() for typed in spellings} == {f"≤ {last}"}
