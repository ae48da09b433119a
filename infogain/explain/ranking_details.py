"""The sentences under the ranking: why one attribute has its place, and what pairs tell together."""

from functools import partial

from infogain.analysis.results import RankingResult
from infogain.explain.drivers import contrast, gain_text, has_contrast
from infogain.explain.rounding import percent
from infogain.ranking.pairs import Pairs
from infogain.ranking.precision import precision
from infogain.wording import counted, listed, quoted

_MOSTLY = 0.7  # The share of the weaker column's gain that the stronger must repeat.


def why(result: RankingResult, attribute: str) -> str:
    """What an attribute's groups show, how sure that is, and any reason to distrust it."""
    table, grouping, outline = result.table, result.groupings[attribute], result.outline(attribute)
    row, said = next(table[table["attribute"] == attribute].itertuples()), []
    if has_contrast(result, row) and (found := contrast(result, attribute, named=True)):
        said.append(f"{found[0].upper()}{found[1:]}.")
        if outline.passes_over_a_group():
            said.append("A smaller group lies further out, but it has too few rows to go by.")
    if grouping.by_quartile:
        said.append("It shows a steady trend with no clear step, so it is drawn by quartile.")
    elif not (grouping.by_value or grouping.cuts):
        said.append("It has no clear step, so it is left uncut.")
        said += ["The chart shows it in even bands."] * result.is_drawn_in_bands(attribute)
    if result.has_intervals and "chance" not in row.warnings and grouping.adjusted_gain > 0:
        _, low, high = precision(grouping)
        share = gain_text(grouping.adjusted_gain, grouping.summary, in_bits=False)
        said.append(f"It explains {share} (likely {percent(low)} to {percent(high)}).")
    said += row.reasons
    if len(grouping.table) > (shown := len(outline.labels)):
        said.append(f"Its {len(grouping.table):,} groups are drawn as {shown}; the working has them all.")
    return " ".join(said) or "Each bar is one of its groups. The purer they are, the more it gains."


def pairing(pairs: Pairs) -> str:
    """The pair that tells most together, and the pair that overlaps most."""
    said, summary = [], pairs.summary
    told = partial(gain_text, summary=summary, in_bits=summary.is_small)
    if pair := pairs.extreme(1):
        together, apart = told(pairs.together[pair]), told(pairs.alone[list(pair)].sum())
        few = f", on only {counted(summary.rows, 'row')}" if summary.is_small else ""
        names = listed([quoted(pairs.attributes[place]) for place in pair])
        said.append(f"{names} tell more together, {together}, than apart, {apart}{few}.")
    if pair := pairs.extreme(-1):
        places = sorted(pair, key=lambda place: -pairs.alone[place])
        stronger, weaker = (quoted(pairs.attributes[place]) for place in places)
        if -pairs.extra[pair] >= _MOSTLY * pairs.alone[places[1]]:
            said.append(f"{weaker} adds little to {stronger}.")
        else:
            said.append(f"{weaker} partly repeats {stronger}.")
    return " ".join(said) or "No pair clearly tells more, or less, together than apart."
