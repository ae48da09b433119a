import numpy as np
import pytest

import infogain as ig
from infogain.information.coding import block_codes, huffman_code


def test_huffman_reaches_the_floor_on_powers_of_two():
    assert huffman_code(np.array([1 / 2, 1 / 4, 1 / 8, 1 / 8])) == ["0", "10", "110", "111"]


def test_blocks_of_thirds():
    codes = {code.length: code for code in block_codes(np.full(3, 1 / 3))}
    assert (codes[1].fixed, codes[5].fixed) == (2, 1.6)
    assert [round(codes[n].huffman, 5) for n in (1, 2, 3, 5)] == [1.66667, 1.61111, 1.60494, 1.58930]


@pytest.mark.parametrize("seed", range(10))
def test_codes_are_prefix_free_and_close_in_on_the_floor(seed):
    shares = np.random.default_rng(seed).dirichlet(np.ones(2 + seed))
    words = huffman_code(shares)
    assert not any(a.startswith(b) for a in words for b in words if a != b)
    for code in block_codes(shares):
        assert 0 <= code.huffman - ig.entropy(shares) < 1 / code.length
