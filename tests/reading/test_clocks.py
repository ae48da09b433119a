"""Dates, times and intervals at the edge of what their types hold, and the clocks of time zones."""

import datetime

import duckdb
import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.data.notation.zones import on_clock
from tests.reading.files import read, said

END_OF_DAY = datetime.time(23, 59, 59, 999_999)


@pytest.mark.parametrize("open_", [lambda at: ig.read_table(at).frame, lambda at: ig.connect(at).sample])
def test_duckdbs_own_values_in_parquet(tmp_path, open_):
    duckdb.sql(
        "FROM (VALUES (TIME '24:00', INTERVAL '1 month 2 days 3 seconds', DATE 'infinity', "
        "TIMESTAMP '-infinity'), ('09:00', NULL, '2024-02-29', '2024-02-29')) AS t (clock, span, day, moment)"
    ).to_parquet(file := str(tmp_path / "rows.parquet"))
    frame = open_(file)
    assert frame["clock"].tolist() == [END_OF_DAY, datetime.time(9)]
    assert frame["span"].tolist() == [pd.Timedelta(days=32, seconds=3), pd.NaT]
    assert frame["day"].tolist() == frame["moment"].tolist() == [pd.NaT, pd.Timestamp("2024-02-29")]


def test_a_shift_may_end_at_24_00():
    assert read("ends,n\n16:00,1\n24:00,2\n").frame["ends"].tolist() == [datetime.time(16), END_OF_DAY]


@pytest.mark.parametrize("zone", ["America/Denver", "Australia/Lord_Howe", "Africa/Casablanca", "-03:30"])
def test_a_zones_clock_is_that_of_pandas(zone):
    moments = pd.date_range("2019-01-01", "2025-01-01", freq="30min", tz="UTC", unit="us")
    assert np.array_equal(on_clock(moments.asi8, zone), moments.tz_convert(zone).tz_localize(None).asi8)


@pytest.mark.parametrize(
    ("offsets", "zone", "words"),
    [
        (("+05:30", "+05:30"), "+05:30", "the file’s clock, UTC+05:30"),
        (("+01:00", "+02:00"), "Europe/Paris", "the file’s clock, Europe/Paris"),
        (("Z", "Z"), "", "converted to UTC"),
        pytest.param(("-08:00", "+09:00"), "", "no one time zone has these offsets", marks=pytest.mark.slow),
    ],
)
def test_the_zone_is_told_from_the_offsets(offsets, zone, words):
    table = read("at,n\n2024-01-15T12:00:00{},1\n2024-07-15T12:00:00{},2\n".format(*offsets))
    assert table.notations["at"].zone == zone
    assert words in said(table)
