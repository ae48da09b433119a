import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.models.model import Cells
from infogain.models.reasons import NO_REASON, strongest
from tests.tables import dataset, messy_frame, tennis


def test_the_three_largest_pushes_are_worded_with_the_rows_own_values():
    data = dataset("ab", n=[1.5, None], c=["x", None], d=[7, 8], e=["p", "q"])
    pushes = [((0,), [0.1, -3]), ((1,), [-0.5, 2]), ((2,), [0.05, 0]), ((2, 3), [0.3, 0])]
    assert strongest(data.schema, Cells.of(data), pushes).tolist() == [
        "c is x (lowers); d is 7 and e is p (raises); n is 1.5 (raises)",
        "n is missing (lowers); c is missing (raises)",
    ]
    assert strongest(data.schema, Cells.of(data), []).tolist() == [NO_REASON] * 2


@pytest.mark.parametrize("seed", range(4))
def test_a_trees_pushes_sum_to_each_rows_distance_from_the_mean(seed):
    data = ig.Dataset.from_frame(messy_frame(seed, 120), "y")
    tree = ig.grow_tree(data, max_depth=3)
    values = np.random.default_rng(seed).normal(size=len(tree.nodes))
    mean = values[tree.apply(Cells.of(data))].mean()
    np.testing.assert_allclose(sum(tree.pushes(values).values()), values - mean, atol=1e-12)


def test_boostings_reasons_turn_round_with_the_event():
    model = ig.boost(tennis(), 1)
    cells = model.cells_of(pd.DataFrame({"Outlook": ["Sunny", "Overcast"]}))
    assert model.reasons(cells, 1).tolist() == ["Outlook is Sunny (lowers)", "Outlook is Overcast (raises)"]
    assert model.reasons(cells, 0).tolist() == ["Outlook is Sunny (raises)", "Outlook is Overcast (lowers)"]
