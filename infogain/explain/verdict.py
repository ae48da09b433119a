"""Which model to use, in a sentence."""

import numpy as np

from infogain.analysis.study import Study
from infogain.analysis.study.scoring import BASELINE
from infogain.evaluation.comparison import lead, recommend
from infogain.explain.rounding import percent
from infogain.wording import quoted

_FEW_FOUND = 0.05
MODEL_NAMES = {
    BASELINE: "guessing",
    "stump": "one split",
    "tree": "the tree",
    "gradient": "gradient boosting",
    "boosting": "AdaBoost",
}


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def verdict(study: Study) -> str:
    table = study.comparison()
    metric, means, best, chosen = recommend(table)
    if means.isna().all():
        return "The rows are too few, or too alike, to compare the models."

    def against(model: str, rival: str) -> str:
        return f"{metric} {means[model]:z.3f} against {means[rival]:z.3f}"

    if chosen == BASELINE:
        rival = str(means.drop(BASELINE).idxmax())
        return f"No model clearly beats guessing: {MODEL_NAMES[rival]} has {against(rival, chosen)}."
    name, missed = capital(MODEL_NAMES[chosen]), _finds_few(chosen, study)
    if chosen != best:
        lead_of_best = f"{MODEL_NAMES[best]} is not clearly better, with {against(best, chosen)}"
        return f"{name} is enough: {lead_of_best}.{missed}"
    simpler = str(means.iloc[: list(means.index).index(chosen)].idxmax())
    beats = "clearly beats" if lead(table, metric, chosen, simpler).is_clear else "leads"
    claim = "ranks the rows best" if missed else "is worth it"
    return f"{name} {claim}: it {beats} {MODEL_NAMES[simpler]}, with {against(chosen, simpler)}.{missed}"


def how_compared(study: Study) -> str:
    (train, held), count = study.parts(), len(study.fold_scores(BASELINE))
    rows = "the training rows" if held else "all the rows"
    if (tried := study.fold_rows().n_rows) < train.n_rows:
        rows = f"a sample of {tried:,} of {rows}"
    said = f"Mean and standard deviation over the same {count} folds of {rows}"
    if train.fold_by and train.fold_by.by == "latest":
        said += ", each later than the rows that its models were fitted on"
    elif train.fold_by:
        said += f", in whole groups by {quoted(train.fold_by.column)}"
    return f"{said}. The held-out rows have no say in the choice." if held else f"{said}."


def _finds_few(kind: str, study: Study) -> str:
    """Empty unless the model, left to name each row's class, gets next to no event right."""
    if study.data.schema.is_numeric:
        return ""
    tried = {"": study.fold_scores(kind)}
    if study.parts()[1]:
        tried["held-out "] = (study.scores(study.model(kind)),)
    for which, parts in tried.items():
        events = np.sum([scores.confusion[study.event_index] for scores in parts], axis=0)
        if (found := events[study.event_index]) < _FEW_FOUND * events.sum():
            rows = sum(round(float(scores.ranked.whole.event_rows)) for scores in parts)
            share = f"only {percent(found / events.sum())}" if found else "none"
            return (
                f" But its own predictions find {share} of the {rows:,} {which}{quoted(study.event)} rows, "
                "so use its scores with a cut-off."
            )
    return ""
