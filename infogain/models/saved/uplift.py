"""An uplift tree as a record, and back."""

from typing import Annotated

from msgspec import Meta

from infogain.data.schema import Schema
from infogain.models.saved import records
from infogain.models.saved.records import Count, Record, require
from infogain.models.saved.tables import Places, copied
from infogain.models.saved.trees import tree_of, tree_record
from infogain.models.uplift.effects import Action, Effect, Goal
from infogain.models.uplift.tree import UpliftTree, effect_schema, with_effects

_Rows = Annotated[int, Meta(ge=0, le=2**61)]
_Level = Annotated[float, Meta(ge=-1e120, le=1e120)]


class ActionRecord(Record, frozen=True):
    column: str
    control: str
    treated: str
    event: Count
    goal: Goal


class EffectRecord(Record, frozen=True):
    treated_rows: _Rows
    control_rows: _Rows
    treated: _Level
    control: _Level
    error: Annotated[float, Meta(ge=0, le=1e120)]
    low: _Level
    high: _Level


class UpliftRecord(Record, frozen=True, tag_field="kind", tag="uplift"):
    """For each node, `effects` has that on all its rows, on those that found it, and on the others."""

    action: ActionRecord
    tree: records.TreeRecord
    effects: tuple[tuple[EffectRecord, EffectRecord, EffectRecord], ...]


def uplift_record(tree: UpliftTree) -> UpliftRecord:
    effects = tuple(
        (EffectRecord(*node.effect), EffectRecord(*node.found), EffectRecord(*node.checked))
        for node in tree.nodes
    )
    return UpliftRecord(ActionRecord(*tree.action), tree_record(tree), effects)


def uplift_of(record: UpliftRecord, schema: Schema, places: Places) -> UpliftTree:
    tree = tree_of(record.tree, effect_schema(schema), places)
    effects = [[Effect(**copied(effect, EffectRecord)) for effect in own] for own in record.effects]
    require(record.action.event < max(len(schema.classes), 1), "its class of interest is not a class")
    require(len(effects) == len(tree.nodes), "its effects do not match its nodes")
    require(all(effect.is_measured for own in effects for effect in own), "a node has too few rows")
    return with_effects(tree, schema, Action(**copied(record.action, ActionRecord)), effects)
