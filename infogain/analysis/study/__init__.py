"""Everything that follows from one table and one analysis, each result worked out when first asked for."""

from infogain.analysis.policy import Policy
from infogain.analysis.study.adjusting import AdjustingJobs
from infogain.analysis.study.change import ChangeJobs
from infogain.analysis.study.dates import DateJobs
from infogain.analysis.study.decision import DecisionJobs
from infogain.analysis.study.groups import GroupJobs
from infogain.analysis.study.judging import JudgingJobs
from infogain.analysis.study.models import ModelJobs
from infogain.analysis.study.ranking import RankingJobs
from infogain.analysis.study.setup import Setup
from infogain.analysis.study.trees import TreeJobs
from infogain.analysis.study.uplift import UpliftJobs


class Study(Setup):
    """A table set up for analysis, and the parts that answer questions about it.

    The parts hold no state, since results live in the cache. Each is made anew when asked for: a part kept
    here would form a reference cycle, and hold the table in memory until a full garbage collection.
    """

    @property
    def ranking(self) -> RankingJobs:
        return RankingJobs(self)

    @property
    def adjusting(self) -> AdjustingJobs:
        return AdjustingJobs(self.ranking)

    @property
    def trees(self) -> TreeJobs:
        return TreeJobs(self)

    @property
    def models(self) -> ModelJobs:
        return ModelJobs(self)

    @property
    def judging(self) -> JudgingJobs:
        return JudgingJobs(self)

    @property
    def decision(self) -> DecisionJobs:
        return DecisionJobs(self)

    @property
    def groups(self) -> GroupJobs:
        return GroupJobs(self)

    @property
    def dates(self) -> DateJobs:
        return DateJobs(self)

    @property
    def change(self) -> ChangeJobs:
        return ChangeJobs(self)

    @property
    def uplift(self) -> UpliftJobs:
        return UpliftJobs(self)

    def policy(self) -> Policy:
        """The model in use and where its list stops. In an experiment, that is the uplift tree."""
        return (self.uplift if self.uplift.is_on else self.decision).policy()
