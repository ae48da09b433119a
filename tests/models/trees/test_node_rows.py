"""On a table that stays in an engine, steering and a node's download work on all of its rows."""

import numpy as np
import pandas as pd

import infogain as ig
from infogain.evaluation.stages import best_size
from infogain.export.rules import node_rows
from tests.tables import ROOT


def test_an_engine_prunes_a_steered_tree_and_gives_a_nodes_rows():
    path = ROOT / "tests/cases/xor_flag.csv"
    frame, data = pd.read_csv(path), ig.Dataset.from_table(ig.connect(path), "y")
    tree = ig.steer(ig.grow_tree(data, max_leaves=8), ig.Edit("split", (), "flag"))
    assert best_size(tree) == 3
    for node in tree.nodes:
        found = node_rows(tree, node, data)
        expected = frame.iloc[node.rows(ig.Dataset.from_frame(frame, "y"))]
        assert np.sort(found["a"]).tolist() == np.sort(expected["a"]).tolist()
