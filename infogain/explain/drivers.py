"""The ranking as plain sentences, for the pages and the report alike."""

import pandas as pd

from infogain.data.dataset import Dataset
from infogain.information import measures
from infogain.ranking.flags import FLAG_TITLES
from infogain.ranking.order import trusted
from infogain.ranking.pairs import Pairs
from infogain.wording import listed, quoted, shortened

BY_CHANCE = FLAG_TITLES["chance"]


def leader(ranking: pd.DataFrame, data: Dataset) -> str:
    target, best = shortened(data.target, 60), trusted(ranking)
    leaks = ranking.loc[["leak" in flags for flags in ranking["warnings"]]]
    if best.empty and leaks.empty:
        return f"On its own, no attribute tells you more about {target} than chance would."
    top, entropy = (leaks if best.empty else best).iloc[0], measures.entropy(data.class_counts)
    passed_over = (ranking["adjusted_gain"] > top["adjusted_gain"] + measures.TIE).any()
    return (
        f"{'Flagged columns aside, ' * int(passed_over)}{shortened(top['attribute'], 60)} tells you most "
        f"about {target}: {top['gain']:.3f} of its {entropy:.3f} bits{', but it may be a leak' * best.empty}."
    )


def warnings(ranking: pd.DataFrame) -> list[tuple[str, str, str]]:
    """Each flag's attribute, title and reason, the gravest first."""
    return [
        (row.attribute, FLAG_TITLES[flag], row.reasons[row.warnings.index(flag)])
        for flag in ("leak", "identifier", "duplicate", "constant", "chance")
        for row in ranking.itertuples()
        if flag in row.warnings
    ]


def pairing(pairs: Pairs) -> str:
    said = []
    for sign, verb in (1, "tell {} bits more together than apart"), (-1, "overlap: they repeat {} bits"):
        if pair := pairs.extreme(sign):
            names = listed([quoted(pairs.attributes[place]) for place in pair])
            said.append(f"{names} {verb.format(f'{abs(pairs.extra[pair]):.3f}')}.")
    return " ".join(said) or "No pair clearly tells more, or less, together than apart."
