"""Long sweeps, of which the quick tier runs only the start."""

import pytest


def sweep(cases, quick):
    """The cases as parameters, with all but the first `quick` marked slow."""
    return [pytest.param(case, marks=[] if at < quick else pytest.mark.slow) for at, case in enumerate(cases)]
