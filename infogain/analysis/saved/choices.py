"""The Analysis record as JSON: in a saved file, and in a browser's storage.

A new choice is one line in `Choices`, with the record's own default. A name, once released, keeps its type,
its default and its meaning for good; only the path beside it may move.
"""

from typing import Annotated, Any, Literal, get_type_hints

import msgspec
import numpy as np

from infogain.analysis.links import SPELLINGS
from infogain.analysis.record import Analysis, Change, HandEdits
from infogain.analysis.spellings import UNREADABLE
from infogain.errors import InputError
from infogain.models.saved.records import Count, Kind, Record
from infogain.models.saved.text import decoded
from infogain.models.trees.steering import Edit
from infogain.wording import quoted

MAX_EDITS = 1_000

Branches = Literal["multiway", "binary"]


class HandEdit(Record, frozen=True):
    """`steps` is the size that "prune" cuts to. `place` says in words where the edit was made."""

    action: Literal["leaf", "split", "prune"]
    path: tuple[Count, ...] = ()
    attribute: str | None = None
    threshold: str | int | float | None = None
    steps: Count = 0
    place: str = ""


class ByHand(Record, frozen=True):
    made_on: str
    edits: Annotated[tuple[HandEdit, ...], msgspec.Meta(max_length=MAX_EDITS)]


class Choices(Record, frozen=True):
    """Each name in the file, with its path in the Analysis record."""

    sheet: Annotated[str | None, "reading.sheet"] = None
    encoding: Annotated[str | None, "reading.encoding"] = None
    separator: Annotated[str | None, "reading.separator"] = None
    decimal: Annotated[Literal[".", ","] | None, "reading.decimal"] = None
    header_row: Annotated[Count | None, "reading.header_row"] = None
    day_first: Annotated[bool | None, "reading.day_first"] = None
    types: Annotated[dict[str, Kind], "reading.types"] = msgspec.field(default_factory=dict)
    use: Annotated[dict[str, bool], "use"] = msgspec.field(default_factory=dict)
    target: Annotated[str | None, "target.column"] = None
    target_as: Annotated[Literal["classes", "number", "auto"], "target.taken_as"] = "classes"
    bands: Annotated[int, "target.bands"] = 2
    cut: Annotated[str, "target.cut"] = ""
    event: Annotated[str | None, "target.event"] = None
    weight: Annotated[str | None, "weights.column"] = None
    weight_counts_rows: Annotated[bool, "weights.counts_rows"] = False
    date_parts: Annotated[tuple[str, ...], "date_parts"] = ()
    hold_out_percent: Annotated[int, "hold_out.percent"] = 25
    hold_out_by: Annotated[Literal["random", "latest", "group"], "hold_out.by"] = "random"
    hold_out_column: Annotated[str | None, "hold_out.column"] = None
    ranking_measure: Annotated[str, "ranking.measure"] = "adjusted_gain"
    ranking_numbers: Annotated[Literal["intervals", "threshold"], "ranking.numeric"] = "intervals"
    segment: Annotated[dict[str, tuple[str, ...]], "ranking.segment"] = msgspec.field(default_factory=dict)
    tree_criterion: Annotated[str, "tree.criterion"] = "entropy"
    tree_branches: Annotated[Branches, "tree.branches"] = "binary"
    tree_max_depth: Annotated[int | None, "tree.max_depth"] = None
    tree_max_leaves: Annotated[int | None, "tree.max_leaves"] = 12
    tree_min_leaf_rows: Annotated[int, "tree.min_leaf_rows"] = 1
    tree_min_gain: Annotated[float, "tree.min_gain"] = 0.0
    tree_balanced: Annotated[bool, "tree.balanced"] = False
    tree_cautious: Annotated[bool, "tree.cautious"] = False
    by_hand: Annotated[ByHand | None, "by_hand"] = None
    adaboost_rounds: Annotated[int, "boosting.rounds"] = 100
    adaboost_depth: Annotated[int, "boosting.depth"] = 1
    adaboost_criterion: Annotated[str, "boosting.criterion"] = "entropy"
    adaboost_branches: Annotated[Branches, "boosting.branches"] = "binary"
    adaboost_learning_rate: Annotated[float, "boosting.learning_rate"] = 1.0
    adaboost_balanced: Annotated[bool, "boosting.balanced"] = False
    adaboost_early_stopping: Annotated[bool, "boosting.early_stopping"] = False
    gradient_pairs: Annotated[int, "gradient.pairs"] = 20
    gradient_learning_rate: Annotated[float, "gradient.learning_rate"] = 0.2
    gradient_rounds: Annotated[int | None, "gradient.rounds"] = None
    booster: Annotated[Literal["adaboost", "gradient", "auto"], "booster"] = "adaboost"
    model: Annotated[str, "decision.model"] = "tree"
    list_by: Annotated[Literal["share", "rows", "cutoff"], "decision.by"] = "share"
    list_percent: Annotated[int, "decision.percent"] = 20
    list_rows: Annotated[int, "decision.rows"] = 100
    cutoff: Annotated[float | None, "decision.cutoff"] = None
    value_of_catch: Annotated[float | None, "decision.value"] = None
    cost_of_action: Annotated[float | None, "decision.cost"] = None


_HINTS = get_type_hints(Choices, include_extras=True)
PATHS: dict[str, str] = {name: hint.__metadata__[-1] for name, hint in _HINTS.items()}
_DEFAULTS = Choices()
_LINK_SPELLINGS = dict(SPELLINGS.values())


def analysis_json(analysis: Analysis) -> str:
    return msgspec.json.encode(choices_of(analysis)).decode()


def analysis_from_json(text: str | bytes) -> Analysis:
    """The inverse of `analysis_json`. Anything else is an InputError."""
    return analysis_of(decoded(text, Choices))


def choices_of(analysis: Analysis) -> Choices:
    chosen = {name: _saved(analysis.at(path), getattr(_DEFAULTS, name)) for name, path in PATHS.items()}
    return Choices(**{name: value for name, value in chosen.items() if value != getattr(_DEFAULTS, name)})


def _saved(value: Any, default: object) -> Any:
    if isinstance(value, HandEdits):
        places = value.places or [""] * len(value.changes)
        return (
            ByHand(value.made_on, tuple(map(_edit, value.changes, places))) if value != HandEdits() else None
        )
    return dict(value) if isinstance(default, dict) else _plain(value)


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _edit(change: Change, place: str) -> HandEdit:
    if not isinstance(change, Edit):
        return HandEdit("prune", steps=int(change), place=place)
    path = tuple(map(int, change.path))
    return HandEdit(change.action, path, change.attribute, _plain(change.threshold), place=place)


def analysis_of(choices: Choices) -> Analysis:
    """A choice keeps to the same bounds as in a link, which are those of the dashboard's controls."""
    analysis = Analysis()
    for name, path in PATHS.items():
        value = getattr(choices, name)
        try:
            if path == "by_hand":
                value = _hand_edits(value)
            elif isinstance(value, dict):
                value = tuple(value.items())
            elif value != getattr(_DEFAULTS, name) and (spelling := _LINK_SPELLINGS.get(path)):
                spelling.parse(spelling.write(value))
            analysis = analysis.changed(path, value)
        except UNREADABLE:
            raise InputError(
                f"The saved analysis has a value for {quoted(name)} that cannot be used."
            ) from None
    return analysis


def _hand_edits(saved: ByHand | None) -> HandEdits:
    if saved is None:
        return HandEdits()
    changes = tuple(
        edit.steps if edit.action == "prune" else Edit(edit.action, edit.path, edit.attribute, edit.threshold)
        for edit in saved.edits
    )
    places = tuple(edit.place for edit in saved.edits)
    return HandEdits(saved.made_on, changes, places if any(places) else ())
