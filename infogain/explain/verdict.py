"""Which model to use, in a sentence."""

import numpy as np

from infogain.analysis.results import ComparisonResult
from infogain.evaluation.comparison import FEWEST_EVENTS, lead, recommend
from infogain.explain.rounding import percent
from infogain.models.kinds import BASELINE, MODEL_KINDS
from infogain.wording import counted, quoted

_FEW_FOUND = 0.05
_WIDE_GAP = 0.02  # In AUC, R² or accuracy: enough to matter if it is real.
_BY_HAND = (
    "Changes by hand cannot be made again on other rows, so your tree’s figures are from the held-out rows, "
    "and its folds are those of an automatic tree of its size."
)


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def verdict(result: ComparisonResult) -> str:
    """Which model to use, and how it compares with its closest rival."""
    metric, means, best, chosen = recommend(result.table)
    if means.isna().all():
        return "The rows are too few, or too alike, to compare the models."
    if result.events < FEWEST_EVENTS:
        few = counted(round(result.events), "row")
        return f"With only {few} on the rarer side of the outcome, no model can be said to beat another."
    if chosen == BASELINE:
        return "These rows show no clear sign that any model beats guessing."
    name, missed = capital(MODEL_KINDS[chosen].noun), _finds_few(chosen, result)
    if (gap := means[best] - means[chosen]) >= _WIDE_GAP:  # That it may be luck does not show that it is.
        leads = f"{capital(MODEL_KINDS[best].noun)} leads by {gap:.2f} in {metric}"
        return f"{name} may be enough. {leads}, but these rows cannot tell that from luck.{missed}"
    if chosen != best:
        return f"{name} is enough: {MODEL_KINDS[best].noun} is not clearly better.{missed}"
    simpler = str(means.iloc[: list(means.index).index(chosen)].idxmax())
    beats = "clearly beats" if lead(result.table, metric, chosen, simpler).is_clear else "leads"
    claim = "ranks the rows best" if missed else "is worth it"
    rest = "" if chosen == means.index[-1] else " Nothing more complex is clearly better."
    return f"{name} {claim}: it {beats} {MODEL_KINDS[simpler].noun}.{rest}{missed}"


def on_every_row(n_rows: int, by_hand: bool) -> str:
    """That every row judges the models, but for a tree that was changed `by_hand`."""
    said = f"Each of the {n_rows:,} rows was scored by a model fitted without it."
    return f"{said} {_BY_HAND}" if by_hand else said


def how_compared(result: ComparisonResult) -> str:
    """The rows and the folds on which the models were compared."""
    (train, held), count = result.rows, len(result.folds[BASELINE])
    if result.estimates:
        return on_every_row(result.n_rows, not result.estimates["tree"].shuffles)
    rows = "the training rows" if held else "all the rows"
    if (tried := result.n_rows) < train.n_rows:
        rows = f"a sample of {tried:,} of {rows}"
    said = f"Mean and standard deviation over the same {count} folds of {rows}"
    if result.is_one_fit:
        said = (
            f"With so many rows, each model was fitted once, on four fifths of {rows}. Mean and "
            f"standard deviation over {count} parts of the other fifth"
        )
    elif train.fold_by and train.fold_by.by == "latest":
        said += ", each later than the rows that its models were fitted on"
    elif train.fold_by:
        said += f", in whole groups by {quoted(train.fold_by.column)}"
    apart = " The held-out rows have no say in the choice, so their figures differ a little."
    return f"{said}.{apart if held else ''}"


def _finds_few(kind: str, result: ComparisonResult) -> str:
    """A warning that the model's likeliest class is hardly ever the event. Empty otherwise."""
    if result.rows.train.schema.is_numeric:
        return ""
    tried = {"": result.folds[kind]}
    if result.recommended:
        tried["held-out "] = (result.recommended,)
    for which, parts in tried.items():
        events = np.sum([scores.confusion[parts[0].event_index] for scores in parts], axis=0)
        if (found := events[parts[0].event_index]) < _FEW_FOUND * events.sum():
            rows = sum(round(float(scores.ranked.whole.event_rows)) for scores in parts)
            share = f"only {percent(found / events.sum())}" if found else "none"
            of = f"of the {rows:,} {which}{quoted(parts[0].event)} rows"
            said = f"Taking each row’s likeliest class, {MODEL_KINDS[kind].noun} finds {share} {of}"
            return f" {said}, so act on the top of its list instead."
    return ""
