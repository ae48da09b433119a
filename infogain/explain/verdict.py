"""Which model to use, in a sentence."""

import numpy as np

from infogain.analysis.results import ComparisonResult
from infogain.evaluation.comparison import lead, recommend
from infogain.explain.rounding import percent
from infogain.models.kinds import BASELINE, MODEL_KINDS
from infogain.wording import quoted

_FEW_FOUND = 0.05


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def verdict(result: ComparisonResult) -> str:
    """Which model to use, and how it compares with its closest rival."""
    table = result.table
    metric, means, best, chosen = recommend(table)
    if means.isna().all():
        return "The rows are too few, or too alike, to compare the models."

    def against(model: str, rival: str) -> str:
        return f"{metric} {means[model]:z.3f} against {means[rival]:z.3f}"

    if chosen == BASELINE:
        rival = str(means.drop(BASELINE).idxmax())
        return f"No model clearly beats guessing: {MODEL_KINDS[rival].noun} has {against(rival, chosen)}."
    name, missed = capital(MODEL_KINDS[chosen].noun), _finds_few(chosen, result)
    if chosen != best:
        lead_of_best = f"{MODEL_KINDS[best].noun} is not clearly better, with {against(best, chosen)}"
        return f"{name} is enough: {lead_of_best}.{missed}"
    simpler = str(means.iloc[: list(means.index).index(chosen)].idxmax())
    beats = "clearly beats" if lead(table, metric, chosen, simpler).is_clear else "leads"
    claim = "ranks the rows best" if missed else "is worth it"
    return f"{name} {claim}: it {beats} {MODEL_KINDS[simpler].noun}, with {against(chosen, simpler)}.{missed}"


def how_compared(result: ComparisonResult) -> str:
    """The rows and the folds on which the models were compared."""
    (train, held), count = result.rows, len(result.folds[BASELINE])
    rows = "the training rows" if held else "all the rows"
    if (tried := result.n_rows) < train.n_rows:
        rows = f"a sample of {tried:,} of {rows}"
    said = f"Mean and standard deviation over the same {count} folds of {rows}"
    if train.fold_by and train.fold_by.by == "latest":
        said += ", each later than the rows that its models were fitted on"
    elif train.fold_by:
        said += f", in whole groups by {quoted(train.fold_by.column)}"
    return f"{said}. The held-out rows have no say in the choice." if held else f"{said}."


def _finds_few(kind: str, result: ComparisonResult) -> str:
    """A warning that the model's likeliest class is hardly ever the event. Empty otherwise."""
    if result.rows.train.schema.is_numeric:
        return ""
    tried = {"": result.folds[kind]}
    if result.recommended:
        tried["held-out "] = (result.recommended,)
    for which, parts in tried.items():
        events = np.sum([scores.confusion[result.event_index] for scores in parts], axis=0)
        if (found := events[result.event_index]) < _FEW_FOUND * events.sum():
            rows = sum(round(float(scores.ranked.whole.event_rows)) for scores in parts)
            share = f"only {percent(found / events.sum())}" if found else "none"
            of = f"of the {rows:,} {which}{quoted(parts[0].event)} rows"
            return f" But its own predictions find {share} {of}, so use its scores with a cut-off."
    return ""
