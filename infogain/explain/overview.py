"""The report's opening for a reader who asked why: how common the outcome is, and what goes with it."""

from infogain.analysis.adjusted import Findings
from infogain.data.derived import Word
from infogain.explain import adjusting
from infogain.explain.rounding import level
from infogain.explain.survey import spoken
from infogain.wording import listed

_DRIVERS_NAMED, _UNLINKED_NAMED = 3, 10


def outcome(found: Findings) -> str:
    """The outcome's count and rate over all the rows, or the amount's mean."""
    data, words, event = found.ranking.data, found.ranking.words, found.ranking.event_index
    overall = level(data.objective.estimates(data.totals)[event], data.schema)
    rows, weight = words.count(data.n_rows), " by weight" if data.schema.weight else ""
    if data.schema.is_numeric:
        return f"Over {rows}, {words.outcome} averages {overall}{weight}."
    return f"Of {rows}, {int(data.class_counts[event]):,} ({overall}{weight}) {words.outcome}."


def leading(found: Findings) -> str:
    """Names the leading drivers, or says why there is none."""
    ranking = found.ranking
    names = (
        [bar.attribute for bar in found.added.clear] if found.added else list(ranking.drivers["attribute"])
    )
    if not names:
        return adjusting.headline(found)
    named = listed([spoken(name, ranking.data.schema, 60) for name in names[:_DRIVERS_NAMED]])
    return f"{'The clearest link is' if len(names) == 1 else 'The clearest links are'} with {named}."


def unlinked(found: Findings) -> str:
    """Names the attributes that show no clear link, alone or beside the drivers. Empty if there is none."""
    ranking, schema = found.ranking, found.ranking.data.schema
    linked = {*ranking.pair, *(found.added.names if found.added else ())}
    words = {field.name for field in schema.fields if isinstance(field.derived, Word)}
    flagged = zip(ranking.table["attribute"], ranking.table["warnings"], strict=True)
    names = [spoken(n, schema) for n, flags in flagged if "chance" in flags and n not in linked | words]
    if not names:
        return ""
    return f"No clear link in these rows, each taken alone: {listed(names, _UNLINKED_NAMED)}."
