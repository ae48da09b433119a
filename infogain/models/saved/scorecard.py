"""A points card as a record, and back."""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from infogain.data.fields import Field
from infogain.data.schema import Schema
from infogain.models.gradient.terms import Groups
from infogain.models.saved import records
from infogain.models.saved.additive import axis_of_groups, groups_of_axis
from infogain.models.saved.records import require
from infogain.models.saved.tables import Places, vectors_of
from infogain.models.scorecard.model import CardColumn, Scorecard
from infogain.models.scorecard.settings import MAX_COLUMNS, MAX_GROUPS
from infogain.wording import quoted


def card_record(card: Scorecard) -> records.CardRecord:
    columns = tuple(
        records.CardColumnRecord(
            _axis(each.groups), tuple(each.points.tolist()), tuple(each.rows.tolist()), each.span
        )
        for each in card.columns
    )
    monotone: Any = card.monotone
    return records.CardRecord(
        tuple(card.totals.tolist()), card.event_place, card.even_total, columns, monotone
    )


def _axis(groups: Groups) -> records.AxisRecord:
    """As an additive model's, except that one of the ranges may take the blanks."""
    if groups[0].kind == "category" or groups[-1].only_blank:
        return axis_of_groups(groups)
    axis = axis_of_groups(tuple(replace(group, blank=False) for group in groups))
    return msgspec.structs.replace(axis, blank=[group.blank for group in groups].index(True))


def _groups(axis: records.AxisRecord, field: Field) -> Groups:
    if field.kind == "category" or axis.blank is None or axis.blank > len(axis.edges):
        return groups_of_axis(axis, field)
    ranges = groups_of_axis(msgspec.structs.replace(axis, blank=None), field)
    return tuple(replace(group, blank=place == axis.blank) for place, group in enumerate(ranges))


def card_of(record: records.CardRecord, schema: Schema, places: Places) -> Scorecard:
    require(len(schema.classes) == 2 and record.event < 2, "its card does not fit its target")
    require(len(record.columns) <= MAX_COLUMNS, f"its card has over {MAX_COLUMNS} columns")
    columns = tuple(_column(column, schema, places) for column in record.columns)
    require(len({column.index for column in columns}) == len(columns), "its card has a column twice")
    (totals,) = vectors_of([record.totals], schema)
    return Scorecard(schema, columns, record.event, record.even_total, totals, record.monotone)


def _column(record: records.CardColumnRecord, schema: Schema, places: Places) -> CardColumn:
    field = schema.fields[index := places[record.axis.attribute]]
    groups, about = _groups(record.axis, field), f"the points of {quoted(field.name)}"
    require(len(groups) == len(record.points) == len(record.rows) <= MAX_GROUPS, f"{about} do not fit it")
    require(0 < sum(record.rows) < 2**63, f"{about} rest on no rows, or too many")
    require(not record.span or field.whole, f"{about} take it for a count")
    has_every_label = sum(len(group.codes) for group in groups) == len(field.levels) + 1
    is_whole = record.axis.blank is not None and (field.kind != "category" or has_every_label)
    require(is_whole, f"{about} leave some values out")
    return CardColumn(index, groups, np.array(record.points), np.array(record.rows), record.span)
