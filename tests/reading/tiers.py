"""Splits a sweep between the quick tests and the slow ones."""

import pytest


def sweep(values, quick):
    """The values as a test's parameters. Those that are not in `quick` are marked slow."""
    return [value if value in quick else pytest.param(value, marks=pytest.mark.slow) for value in values]
