"""The outcome by itself, before any column explains it."""

from infogain.analysis.roles import Profile
from infogain.analysis.words import Words
from infogain.data.dataset import Dataset
from infogain.evaluation.comparison import FEWEST_EVENTS
from infogain.explain.rounding import amount, percent
from infogain.wording import counted, shortened


def shares(column: Profile) -> str:
    """What a possible target holds, such as "No (73%) · Yes (27%)"."""
    parts = [f"{shortened(label, 18)} ({percent(share)})" for label, share in column.commonest]
    if not parts:
        parts = ["An amount" if column.kind == "number" else f"A {column.kind}"]
    elif column.distinct > len(parts):
        parts[2:] = [counted(column.distinct - 2, "other")]
    if column.missing >= 0.005:
        parts.append(f"blank in {percent(column.missing)}")
    return " · ".join(parts)


def overall(data: Dataset, event: int, words: Words) -> str:
    """The outcome's rate or mean over all the rows. `event` is the index of the class of interest."""
    level = float(data.objective.estimates(data.totals)[event])
    if data.schema.is_numeric:
        return f"The average {words.outcome} is {amount(level, data.schema.outcome)}."
    return f"{percent(level)} of {words.plural} {words.outcome}."


def few_events(data: Dataset, event: int | None, words: Words) -> str:
    """A warning that the class of interest has too few rows to learn from. Empty if it has enough."""
    if event is None or data.schema.is_numeric or (cases := int(data.class_counts[event])) >= FEWEST_EVENTS:
        return ""
    return (
        f"Only {cases} of the {words.count(data.n_rows)} {words.outcome}: too few to tell reliably "
        "what sets them apart."
    )
