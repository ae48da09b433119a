"""A gradient-boosted model as a record, and back."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from infogain.data.conditions import Condition
from infogain.data.fields import UNSEEN, Field
from infogain.data.schema import Schema
from infogain.models.gradient.model import AdditiveModel
from infogain.models.gradient.ranges import SHARES, Ranges
from infogain.models.gradient.terms import Groups, Term
from infogain.models.saved import records
from infogain.models.saved.records import require
from infogain.models.saved.tables import Places, require_edges, vectors_of
from infogain.wording import quoted

_LARGEST_LOG_SPREAD = 300


def additive_record(model: AdditiveModel) -> records.AdditiveRecord:
    totals, baseline = tuple(model.totals.tolist()), tuple(model.baseline.tolist())
    monotone: Any = model.monotone
    return records.AdditiveRecord(
        totals,
        model.stop_reason,
        baseline,
        tuple(map(_term_record, model.terms)),
        link=model.link,
        non_negative=model.is_floored,
        monotone=monotone,
        ranges=_ranges_record(model.ranges) if model.ranges else None,
    )


def _term_record(term: Term) -> records.TermRecord:
    return records.TermRecord(
        tuple(map(axis_of_groups, term.groups)),
        tuple(tuple(table.ravel().tolist()) for table in term.effects),
        tuple(term.rows.ravel().tolist()),
        term.is_negligible,
    )


def _ranges_record(ranges: Ranges) -> records.RangesRecord:
    quantiles, terms = tuple(ranges.quantiles.tolist()), tuple(map(_term_record, ranges.terms))
    return records.RangesRecord(
        quantiles, ranges.rows, ranges.power, terms, ranges.non_negative, ranges.zeros
    )


def axis_of_groups(groups: Groups) -> records.AxisRecord:
    field, blank = groups[0].field, next((place for place, group in enumerate(groups) if group.blank), None)
    unseen = next((place for place, group in enumerate(groups) if UNSEEN in group.codes), None)
    if field.kind == "category":
        labels = tuple(tuple(int(code) for code in group.codes if code != UNSEEN) for group in groups)
        axis = records.AxisRecord(field.name, labels, blank=blank, unseen=unseen)
    else:
        edges = tuple(float(group.high) for group in groups if math.isfinite(group.high))
        axis = records.AxisRecord(field.name, edges=edges, blank=blank)
    require(
        groups_of_axis(axis, field) == groups, f"the format cannot hold the groups of {quoted(field.name)}"
    )
    return axis


def additive_of(record: records.AdditiveRecord, schema: Schema, places: Places) -> AdditiveModel:
    scores = 1 if len(schema.classes) in (0, 2) else len(schema.classes)
    require(len(record.baseline) == scores, "its baseline does not fit its target")
    records.require_size(sum(len(term.rows) for term in record.terms), "groups")
    terms = tuple(_term(term, schema, places, scores) for term in record.terms)
    (totals,) = vectors_of([record.totals], schema)
    is_plain = record.link == "identity" and not (record.non_negative or record.ranges)
    require(is_plain or schema.is_numeric, "it has a link, a floor or ranges, but its target is no amount")
    used = {index for term in terms for index in term.indices}
    return AdditiveModel(
        schema,
        np.array(record.baseline),
        terms,
        totals,
        record.stop_reason,
        link=record.link,
        is_floored=record.non_negative,
        monotone=record.monotone,
        ranges=_ranges(record.ranges, schema, places, used, record.link) if record.ranges else None,
    )


def _ranges(
    record: records.RangesRecord, schema: Schema, places: Places, used: set[int], link: str
) -> Ranges:
    quantiles = np.array(record.quantiles)
    records.require_size(sum(len(term.rows) for term in record.terms), "groups")
    terms = tuple(_term(term, schema, places, 1) for term in record.terms)
    are_sorted = len(quantiles) == len(SHARES) and (np.diff(quantiles) >= 0).all()
    fits = all(used.issuperset(term.indices) for term in terms) and (link == "log" or not record.power)
    is_finite = sum(np.abs(term.effects).max() for term in terms) < _LARGEST_LOG_SPREAD
    require(are_sorted and fits and is_finite, "its ranges do not fit the model")
    return Ranges(quantiles, record.power, terms, record.rows, record.non_negative, record.zeros)


def _term(record: records.TermRecord, schema: Schema, places: Places, scores: int) -> Term:
    indices = tuple(places[axis.attribute] for axis in record.axes)
    require(len(set(indices)) == len(indices) in (1, 2), "a term needs one attribute or two")
    about = f"the effects of {quoted(' × '.join(axis.attribute for axis in record.axes))}"
    shape = tuple(_size(axis, schema.fields[i]) for axis, i in zip(record.axes, indices, strict=True))
    lengths = {len(table) for table in (*record.effects, record.rows)}
    require(len(record.effects) == scores and lengths == {math.prod(shape)}, f"{about} do not fit its groups")
    require(0 < sum(record.rows) < 2**63, f"{about} rest on no rows, or too many")
    groups = tuple(
        groups_of_axis(axis, schema.fields[i]) for axis, i in zip(record.axes, indices, strict=True)
    )
    effects = np.array(record.effects).reshape(scores, *shape)
    return Term(indices, groups, effects, np.array(record.rows).reshape(shape), record.negligible)


def _size(axis: records.AxisRecord, field: Field) -> int:
    if field.kind == "category":
        return len(axis.labels)
    return len(axis.edges) + 1 + (axis.blank is not None)


def groups_of_axis(axis: records.AxisRecord, field: Field) -> Groups:
    unfit = f"the groups of {quoted(field.name)} do not part its rows"
    if field.kind != "category":
        require_edges(axis.edges, field)
        require(not axis.labels and axis.unseen is None, unfit)
        require(axis.blank in (None, len(axis.edges) + 1), unfit)
        bounds = pairwise((-math.inf, *axis.edges, math.inf))
        ranges = tuple(Condition(field, low=low, high=high) for low, high in bounds)
        return ranges if axis.blank is None else (*ranges, Condition.missing(field))
    codes = [code for group in axis.labels for code in group]
    require(len(set(codes)) == len(codes) and all(code < len(field.levels) for code in codes), unfit)
    require(not axis.edges and max(axis.blank or 0, axis.unseen or 0) < len(axis.labels), unfit)
    groups = tuple(
        Condition(field, place == axis.blank, (*own, UNSEEN) if place == axis.unseen else own)
        for place, own in enumerate(axis.labels)
    )
    require(all(group.codes or group.blank for group in groups), unfit)
    return groups
