"""How much luck is allowed for. docs/change.md has the measured rates of false alarms."""

from statistics import NormalDist

# How often each test passes where nothing changed. Together they make about 1 table in 20.
WHOLE, MIX, SEGMENTS = 0.025, 0.01, 0.015
# However sure it is, a column or segment that gives less than this share of the largest part is not named.
LEAST_SHARE = 0.05


def errors_allowed(passing: float = WHOLE) -> float:
    """The number of standard errors that luck passes, in either direction, at this rate."""
    return -NormalDist().inv_cdf(max(passing, 1e-300) / 2)


def is_beyond_luck(amount: float, variance: float, passing: float = WHOLE) -> bool:
    return bool(abs(amount) > errors_allowed(passing) * variance**0.5)
