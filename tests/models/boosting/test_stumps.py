"""A bare stump must be the same learner as the tree that it stands for."""

import numpy as np
import pytest

import infogain as ig
from infogain.models.boosting import stumps
from infogain.models.model import Cells
from tests.sweeps import sweep
from tests.tables import messy_frame


@pytest.mark.parametrize("seed", sweep(range(24), 6))
def test_bare_stumps_vote_as_whole_trees_do(seed, monkeypatch):
    frame = messy_frame(seed, 150, classes=2 + seed % 2).assign(n=np.arange(150) % 3 + 1)
    data = ig.Dataset.from_frame(frame, "y", **[{}, {"weight": "n"}, {"count": "n"}][seed % 3])
    new = messy_frame(seed + 100, 60).assign(n=1)
    new.loc[:9, "group"], new.loc[10:19, "smooth"] = "never seen", np.nan
    options = {"rounds": 12, "branches": "binary" if seed % 4 < 2 else "multiway"}
    bare = ig.boost(data, **options)
    monkeypatch.setattr(stumps, "SMALL_CELLS", 0)
    whole = ig.boost(data, **options)

    assert all(isinstance(round_.voter, stumps.BareStump) for round_ in bare.rounds)
    assert not any(isinstance(round_.voter, stumps.BareStump) for round_ in whole.rounds)
    assert np.allclose(bare.predict_proba(new), whole.predict_proba(new))
    for own, other in zip(bare.rounds, whole.rounds, strict=True):
        assert own.learner.steps[0].gain == pytest.approx(other.learner.steps[0].gain)
        for cells in Cells.of(data), bare.cells_of(new):
            assert np.array_equal(own.voter.class_indices(cells), own.learner.class_indices(cells))
