"""Everything that follows from one table and one analysis, each part worked out on first demand."""

from infogain.analysis.study.deciding import DecidingJobs
from infogain.analysis.study.ranking import RankingJobs


class Study(RankingJobs, DecidingJobs):
    """`Study(source, analysis, cache)` reads the table and sets the problem up, or raises an InputError."""
