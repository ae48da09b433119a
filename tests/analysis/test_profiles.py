"""The quick ways to size up and encode a column agree with the general ones."""

import numpy as np
import pandas as pd
import pytest

from infogain.analysis import roles
from infogain.data.fields import factorized


@pytest.mark.parametrize("odd", [0.5, np.nan, np.inf, -0.0, 1e308])
def test_decimals_have_the_profile_that_encoding_gives(odd):
    series = pd.Series([*np.random.default_rng(0).normal(size=200).round(1), odd, odd])
    assert roles.profile("x", series) == roles._of_any("x", series)


@pytest.mark.parametrize("parts", [[["b", None, "a"], ["c", "a", ""]], [[None, None]], [[]]])
def test_texts_are_numbered_as_pandas_numbers_them(parts):
    series = pd.concat([pd.Series(part, dtype="str") for part in parts])
    (codes, labels), (expected, distinct) = factorized(series), pd.factorize(series)
    assert (codes.tolist(), labels) == (expected.tolist(), distinct.tolist())
