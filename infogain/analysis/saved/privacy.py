"""Keep the values of columns that a model does not use out of the choices that are saved with it."""

from dataclasses import replace
from typing import NamedTuple

from infogain.analysis.by_hand import place_of
from infogain.analysis.editing import renamed
from infogain.analysis.record import Analysis, Change, HandEdits
from infogain.analysis.study import Study
from infogain.models.trees.steering import Edit, steer


class Shareable(NamedTuple):
    """The choices to save. `segments` names the filters left out, and `edits` counts the changes left out.

    `orders` names the columns whose order by hand is left out.
    """

    analysis: Analysis
    segments: tuple[str, ...]
    edits: int
    orders: tuple[str, ...] = ()


def shareable(study: Study) -> Shareable:
    """The study's choices without the values of unused columns, and with the target named."""
    analysis, model, data = study.analysis, study.policy().model, study.data
    used = {model.schema.fields[index].name for index in model.used}
    # An event or a cut may be left over from another target.
    event = analysis.target.event if analysis.target.event in data.class_names else None
    cut = analysis.target.cut if study.problem.cuts else ""
    segment = tuple(entry for entry in analysis.ranking.segment if entry[0] in used)
    by_hand = _edits(study, used) if analysis.by_hand.changes else HandEdits()
    members = data.schema.outcome.members
    together = members[1] if members else analysis.target.together and ()
    orders = tuple((name, own) for name, own in analysis.orders if name in {*used, data.target} or not own)
    # The name of a tick or a word quotes its column. All other names are in the file anyway.
    named = used | {*data.schema.columns, *(f.name for f in data.schema.fields if not f.is_yes_no)}
    kept = replace(
        _naming_only(analysis, named),
        target=replace(analysis.target, column=data.target, event=event, cut=cut, together=together),
        orders=orders,
        by_hand=by_hand,
    ).changed("ranking.segment", segment)
    left_out = tuple(name for name, values in analysis.ranking.segment if name not in used and any(values))
    unordered = tuple(name for name, _ in analysis.orders if name not in dict(orders))
    return Shareable(kept, left_out, len(analysis.by_hand.changes) - len(by_hand.changes), unordered)


def _naming_only(analysis: Analysis, names: set[str]) -> Analysis:
    """The analysis without its choices about any attribute that is not among `names`."""
    return renamed(analysis, {name: name for name in names})


def _edits(study: Study, used: set[str]) -> HandEdits:
    """The changes by hand whose place and threshold speak of `used` attributes alone."""
    steered, tree = study.trees.steered(), study.trees.automatic()
    signature, changes, places = steered.record.made_on, list[Change](), list[str]()
    quoting = {field.name for field in tree.schema.fields if field.is_yes_no}
    for change in steered.applied:
        if not isinstance(change, Edit):
            changes, places, tree = [*changes, change], [*places, signature], tree.pruned(change)
            continue
        node = tree.node_at(change.path)
        assert node
        named = {condition.attribute for condition in node.conditions()}
        if named <= used and (
            change.attribute in used or (change.threshold is None and change.attribute not in quoting)
        ):
            changes, places = [*changes, change], [*places, place_of(node)]
        tree = steer(tree, change)
    return HandEdits(signature, tuple(changes), tuple(places)) if changes else HandEdits()
