"""Split a long sweep between the quick tests and the slow ones."""

import pytest


def sweep(cases, quick):
    """The cases as a test's parameters. `quick` lists those of the quick tier, or counts the first few."""
    cases = list(cases)
    quick = cases[:quick] if isinstance(quick, int) else quick
    return [pytest.param(case, marks=[] if case in quick else pytest.mark.slow) for case in cases]
