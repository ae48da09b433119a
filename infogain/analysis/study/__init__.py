"""Everything that follows from one table and one analysis, each part worked out on first demand."""

from infogain.analysis.study.ranking import RankingJobs
from infogain.analysis.study.scoring import ScoringJobs


class Study(RankingJobs, ScoringJobs):
    """`Study(source, analysis, cache)` reads the table and sets the problem up, or raises an InputError."""
