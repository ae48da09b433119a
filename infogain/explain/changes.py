"""What has changed since a model was trained, in plain sentences."""

from infogain.analysis.saved.changes import ColumnShift, TableChanges
from infogain.analysis.saved.file import Judged, Saved, judged_by
from infogain.analysis.saved.privacy import Shareable
from infogain.data.phrases import shown_rule
from infogain.explain import uplift
from infogain.explain.rounding import amount, percent
from infogain.models.kinds import KINDS
from infogain.models.uplift.tree import UpliftTree
from infogain.wording import counted, listed, number_text, quoted, shortened

_MEASURES = {"auc": "an AUC", "r2": "an R²"}
_LABELS_NAMED = 5


def _names(names: tuple[object, ...] | list[str], limit: int = 8) -> str:
    return listed([quoted(name) for name in names], limit)


def _figure(judged: Judged) -> str:
    return f"{judged.value:.2f}".replace("-", "−")


def _rows(judged: Judged) -> str:
    if judged.shuffles:
        return f"{counted(judged.rows, 'row')}, each scored by a model like it that never saw that row"
    return counted(judged.rows, "held-out row" if judged.held_out else "training row")


def about(saved: Saved) -> str:
    """The headline for a saved model that has no table to score."""
    target, columns = quoted(saved.model.schema.target), counted(len(saved.needed), "column")
    described = KINDS[saved.model.kind].description(saved.model)
    if isinstance(saved.model, UpliftTree):
        target = uplift.prediction_meaning(saved.model)
    said = f"A saved {described} that predicts {target} from {columns}."
    if judged := saved.judged:
        of = f" for {quoted(saved.event)}" if len(saved.model.schema.classes) > 2 else ""
        return f"{said} It had {_MEASURES[judged.measure]} of {_figure(judged)}{of} on {_rows(judged)}."
    return said


def use(saved: Saved) -> str:
    """Which rows the saved cut-off puts on the list."""
    schema = saved.model.schema
    if isinstance(saved.model, UpliftTree) and (saved.budget or saved.cutoff is not None):
        return uplift.saved_list(saved.model, saved.cutoff, saved.budget)
    if saved.budget:
        return f"The saved list takes the {counted(saved.budget, 'row')} with the highest scores."
    if saved.cutoff is None:
        return "The model was saved with no cut-off."
    if schema.is_numeric:
        return f"The saved list takes the rows predicted at {amount(saved.cutoff, schema.outcome)} or more."
    least = number_text(saved.cutoff)
    return f"The saved list takes the rows whose probability of {quoted(saved.event)} is {least} or more."


def outcome(saved: Saved, found: TableChanges) -> str:
    """What the saved list catches in a table that has the target, or why that cannot be told."""
    if (reason := no_score(saved, found)) or not (scores := found.scores):
        return reason
    said, flatter = "", "Any rows that the model was trained on would flatter it."
    if scores.is_numeric:
        said = f"Here the model is off by {amount(scores.mae, saved.model.schema.outcome)} on average."
    elif saved.cutoff is not None and not saved.budget:
        share = float(scores.ranked.above(saved.cutoff).weight / scores.weight)
        caught = percent(scores.captured(min(share, 1.0)))
        said = f"Here that is {percent(share)} of the rows, with {caught} of the {quoted(saved.event)}."
    return f"{said} {flatter}".strip()


def own_table(file: str) -> str:
    return f"The model was saved from {quoted(file)}, just as it is here."


def left_out(kept: Shareable) -> str:
    """Which choices a saved file will leave out, for privacy. Empty if there are none."""
    parts = [f"the segment on {_names(kept.segments)}"] if kept.segments else []
    if kept.orders:
        parts.append(f"your order of {_names(kept.orders)}")
    if kept.edits:
        parts.append(f"{counted(kept.edits, 'change')} by hand to the tree")
    if not parts:
        return ""
    return f"The file leaves out {listed(parts)}, to hold no value of a column that this model does not use."


def compared_values(kept: Shareable) -> str:
    """Which values of a comparison a saved file will hold. Empty if it holds none."""
    chosen = kept.analysis.compared
    if not (values := [quoted(value) for value in (chosen.before, chosen.after) if value]):
        return ""
    column = f" of {quoted(chosen.column)}" if chosen.column else ""
    return f"The file holds {listed(values)}{column}, which the Change page compares."


def answer(saved: Saved, found: TableChanges, file: str) -> str:
    """The headline for a saved model on a later table."""
    if found.lacking:
        return f"{quoted(file)} lacks {_names(found.lacking)}, which the saved model needs."
    columns = [c for c in found.shifted if c.field is not saved.model.table_schema.outcome]
    moved = (
        f"{len(columns)} of its {len(saved.model.used)} attributes {'has' if len(columns) == 1 else 'have'}"
    )
    shifts = f"{moved} shifted." if columns else "None of its attributes has shifted."
    if not saved.spreads or not saved.model.used:
        shifts = ""
    now = judged_by(found.scores, True) if found.scores else None
    if now is None:
        return f"The saved model can score {quoted(file)}. {shifts}".strip()
    then = f", against {_figure(saved.judged)} when it was saved" if saved.judged else ""
    scored = f"On {quoted(file)} the saved model has {_MEASURES[now.measure]} of {_figure(now)}{then}."
    return f"{scored} {shifts}".strip()


def shift(comparison: ColumnShift, event: int | None = None) -> str:
    move = comparison.move(event)
    return (
        f"{shortened(shown_rule([move.condition]), 120)} in {percent(move.now)} of the rows, "
        f"against {percent(move.before)} in training."
    )


def details(saved: Saved, found: TableChanges) -> list[str]:
    """A sentence for each shift, new label and missing or added column, the target's shift first."""
    outcome = saved.model.table_schema.outcome
    event = None if saved.model.schema.is_numeric else saved.event_index
    said = [shift(c, event) for c in found.shifted if c.field is outcome]
    said += [shift(c) for c in found.shifted if c.field is not outcome]
    for comparison in (c for c in found.compared if c.new_labels):
        labels = [quoted(label) for label in comparison.new_labels]
        named = listed([*labels[:_LABELS_NAMED], "others"] if len(labels) > _LABELS_NAMED else labels, 6)
        rows = counted(int(comparison.now[-1]), "row")
        said.append(f"{quoted(comparison.field.name)} has new values in {rows}: {named}.")
    if found.gone:
        said.append(f"Missing, and not needed: {_names(found.gone)}.")
    if found.added:
        said.append(f"New, and not used: {_names(found.added)}.")
    return said


def no_score(saved: Saved, found: TableChanges) -> str:
    """Why the table cannot tell how good the model still is; empty where it can."""
    target = quoted(saved.model.schema.target)
    if found.unjudged:
        return f"The model cannot be judged on the table. {found.unjudged}"
    if saved.model.predicts_effect and found.has_target:
        return "If this table is from another such experiment, refit to see whether the segments hold."
    if found.lacking or (found.scores and judged_by(found.scores, True)):
        return ""
    if found.scores:
        return f"The table has only one kind of {target}, so it cannot show how well the model ranks."
    return f"The table has no values of {target}, so it can neither judge the model nor refit it."
