"""The table of the kinds of model. A new kind is one entry in `MODEL_KINDS`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from infogain.data.dataset import Dataset
from infogain.data.schema import Schema
from infogain.models.boosting.adaboost import boost, boost_with
from infogain.models.gradient.fitting import gradient_boost, gradient_boost_with
from infogain.models.model import Model
from infogain.models.saved import additive, records, trees, uplift
from infogain.models.saved.scorecard import card_of, card_record
from infogain.models.saved.tables import Places
from infogain.models.scorecard.fitting import scorecard, scorecard_with
from infogain.models.trees.growth import grow_tree, grow_with
from infogain.models.trees.settings import TreeSettings
from infogain.progress import Progress
from infogain.wording import counted

BASELINE = "baseline"


class SavedForm(NamedTuple):
    """The type of a model's record in a saved file, and the functions that write and read that record."""

    record: type[records.Record]
    write: Callable[[Any], Any]
    read: Callable[[Any, Schema, Places], Model]


@dataclass(frozen=True, kw_only=True)
class Kind:
    """How a fitted model of one kind is named, saved and drawn.

    Attributes
    ----------
    title, noun
        Its name as a heading, and inside a sentence.
    description
        Gives the words for one fitted model, such as "tree of 5 leaves".
    saved
        Its form in a saved file.
    chart
        The function that draws it, as "module:name". It is imported only when a model is drawn.
    """

    title: str
    noun: str
    description: Callable[[Any], str]
    saved: SavedForm
    chart: str


@dataclass(frozen=True, kw_only=True)
class ModelKind(Kind):
    """A kind of model that predicts the target, and so can be fitted to any table and compared.

    Attributes
    ----------
    settings_field
        The field of the `Analysis` record that holds its settings.
    function
        The exported function that fits it, which a Python snippet calls.
    algorithm
        The same fit, from a Dataset, a settings record and a progress callback.
    suits_amounts
        Whether the target may be a number.
    needs_two_classes
        Whether the target must have just two classes.
    restrict
        Gives the settings that it really uses from those chosen: a stump is a tree held to one level.
    """

    settings_field: str
    function: Callable[..., Model]
    algorithm: Callable[[Dataset, Any, Progress | None], Model]
    suits_amounts: bool = True
    needs_two_classes: bool = False
    restrict: Callable[[Any], Any] = lambda settings: settings

    def fit(self, train: Dataset, settings: Any, progress: Progress | None = None) -> Model:
        """A model of this kind, fitted on the rows `train`."""
        return self.algorithm(train, self.restrict(settings), progress)

    def suits(self, schema: Schema) -> bool:
        """Whether it can predict the target of `schema`."""
        if self.needs_two_classes:
            return len(schema.classes) == 2
        return self.suits_amounts or not schema.is_numeric


_TREE = ModelKind(
    title="Tree",
    noun="the tree",
    description=lambda tree: f"tree of {counted(tree.n_leaves, 'leaf', 'leaves')}",
    settings_field="tree",
    function=grow_tree,
    algorithm=grow_with,
    saved=SavedForm(records.TreeRecord, trees.tree_record, trees.tree_of),
    chart="infogain.charts.models:tree_chart",
)

# The simplest first. Links and saved files hold these keys, and a fitted model's `kind` is one of them.
MODEL_KINDS: dict[str, ModelKind] = {
    BASELINE: replace(_TREE, title="No model", noun="guessing", restrict=lambda _: TreeSettings(max_depth=0)),
    "stump": replace(
        _TREE, title="One split", noun="one split", restrict=lambda settings: replace(settings, max_depth=1)
    ),
    "tree": _TREE,
    "card": ModelKind(
        title="Points card",
        noun="the points card",
        description=lambda card: f"points card of {counted(len(card.columns), 'column')}",
        settings_field="card",
        function=scorecard,
        algorithm=scorecard_with,
        saved=SavedForm(records.CardRecord, card_record, card_of),
        chart="infogain.charts.scorecard:card_chart",
        needs_two_classes=True,
    ),
    "gradient": ModelKind(
        title="Gradient boosting",
        noun="gradient boosting",
        description=lambda _: "gradient-boosted model",
        settings_field="gradient",
        function=gradient_boost,
        algorithm=gradient_boost_with,
        saved=SavedForm(records.AdditiveRecord, additive.additive_record, additive.additive_of),
        chart="infogain.charts.models:additive_chart",
    ),
    "boosting": ModelKind(
        title="AdaBoost",
        noun="AdaBoost",
        description=lambda model: f"AdaBoost model of {counted(len(model.rounds), 'round')}",
        settings_field="boosting",
        function=boost,
        algorithm=boost_with,
        saved=SavedForm(records.AdaBoostRecord, trees.adaboost_record, trees.adaboost_of),
        chart="infogain.charts.models:adaboost_chart",
        suits_amounts=False,
    ),
}

# Every kind that a fitted model can have. An uplift tree needs an experiment, so it has no rivals.
KINDS: dict[str, Kind] = {
    **MODEL_KINDS,
    "uplift": Kind(
        title="Uplift tree",
        noun="the uplift tree",
        description=lambda tree: f"uplift tree of {counted(tree.n_leaves, 'leaf', 'leaves')}",
        saved=SavedForm(uplift.UpliftRecord, uplift.uplift_record, uplift.uplift_of),
        chart="infogain.charts.uplift:uplift_chart",
    ),
}
