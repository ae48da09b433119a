"""Allowing for columns in an engine gives what it gives in memory."""

import pandas as pd
import pytest

import infogain as ig
from tests.engines.agreement import both, connected
from tests.ranking.confounded import DRIVERS, copies


def _frame(target, rows):
    frame = copies(0, target, rows, columns=6).round(1).rename(columns=lambda name: name.replace(" ", "_"))
    return frame.assign(
        a=frame["a"].where(frame.index % 20 > 0), w=frame.index % 7 + 0.5, n=frame.index % 2 + 1
    )


@pytest.mark.parametrize(
    ("target", "given", "options"),
    [
        ("two classes", ["a"], {"count": "n"}),
        pytest.param("three classes", ["a", "b"], {"weight": "w"}, marks=pytest.mark.slow),
        pytest.param("amount", ["c", "b"], {"target_type": "number"}, marks=pytest.mark.slow),
    ],
)
def test_chosen_columns_are_allowed_for_on_every_row(server, small_samples, target, given, options):
    frame = _frame(target, 1500).drop(columns=["b_copy", "c_copy"])
    there, here = both(connected(server, frame), frame, **options)
    assert len(there.to_memory()) < len(frame)
    ours, theirs = (ig.rank(data, given=given) for data in (here, there))
    assert theirs["gain"].tolist() == pytest.approx(ours["gain"].tolist())
    # The shape of an amount's tails, which bears on its chance part, is taken from the sample.
    assert theirs["chance"].tolist() == pytest.approx(ours["chance"].tolist(), rel=0.05)
    pd.testing.assert_frame_equal(*(ig.breakdown(data, "a_copy", given=given) for data in (here, there)))


@pytest.mark.slow
def test_drivers_are_picked_on_the_sample(duck):
    frame = _frame("two classes", 3000)
    assert set(ig.drivers(both(connected(duck, frame), frame)[0])["attribute"]) == DRIVERS
