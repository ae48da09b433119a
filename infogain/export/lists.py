"""The call list and the segments: as tables to show, and as the user's own rows to download."""

import numpy as np
import pandas as pd

from infogain.analysis.listing import Listing
from infogain.analysis.study import Study
from infogain.data.dataset import Dataset
from infogain.evaluation.outputs import Output
from infogain.evaluation.segments import Segments
from infogain.explain.decision import has_shares, spread
from infogain.explain.drivers import lift_text
from infogain.explain.engines import MOST_LISTED
from infogain.explain.rounding import UNKNOWN, level, percent
from infogain.explain.segments import leading
from infogain.export import uplift
from infogain.export.tables import with_columns
from infogain.information.measures import lift

_LEVELS_NAMED = 8  # The rule is repeated on every line of a download.


def _parts(study: Study, positions: np.ndarray | None) -> dict[str, object]:
    """The column that says whether each line was held out; for counted lines, how many of its rows were.

    There is none for an engine's table, whose lines have no `positions`.
    """
    if positions is None:
        return {}
    data = study.data
    training, held = (
        np.bincount(part.positions, part.repeats, len(data.source))[positions] if part else 0 * positions
        for part in study.train_test()
    )
    if data.schema.count:
        return {"held_out_rows": held.astype(np.int64)}
    unjudged = "no outcome or weight" if data.rows_without_weight else "no outcome"
    return {"part": np.select([held > 0, training > 0], ["held out", "training"], unjudged)}


def call_list(study: Study) -> pd.DataFrame:
    """The rows on the list, highest score first. Rows that tie share a rank, unless a budget orders them."""
    if study.uplift.is_on:
        return uplift.call_list(study)
    listing, data = study.decision.listing(), study.data
    model, most = listing.model, min(MOST_LISTED, listing.n_listed) if data.engine else None
    output = Output(model, study.event_index)
    frame, scores, positions = data.backend.top_rows(output, listing.cutoff, None, most, listing.is_open)
    keys = pd.DataFrame({"score": scores})
    if listing.tie and positions is not None:
        if (tie_scores := study.decision.policy().tie_scores(frame)) is not None:
            keys["tie_break_score"] = tie_scores
        keys = keys.sort_values(list(keys), ascending=False, kind="stable").head(listing.n_listed)
        frame, positions = frame.take(keys.index), positions[keys.index]
    rows = frame[data.schema.count].to_numpy(np.int64) if data.schema.count else np.ones(len(frame), np.int64)
    starts = np.maximum.accumulate(np.where(keys.duplicated(), 0, np.arange(len(keys))))
    added: dict[str, object] = {"rank": 1 + (rows.cumsum() - rows)[starts]}
    added |= {name: keys[name].to_numpy() for name in keys}
    if study.decision.kind == "tree" and positions is not None:
        added["segment"] = model.rule_of(model.cells_of(frame))
    return with_columns(frame, added | _parts(study, positions))


def segment_rows(study: Study, number: int) -> pd.DataFrame:
    """Every row of the table that meets the tree's rule of this `number`."""
    tree, data = study.trees.current(), study.data
    rule, most = tree.all_rules()[number - 1], MOST_LISTED if data.engine else None
    found = data.backend.top_rows(
        Output(tree, study.event_index), -np.inf, (Output(tree), rule.node.id), most
    )
    added = {"segment": number, "rule": rule.text(_LEVELS_NAMED), **_parts(study, found.positions)}
    return with_columns(found.frame, added)


def tenths_table(listing: Listing) -> pd.DataFrame:
    scores = listing.judged
    gains, noun = scores.gains, "mean" if scores.is_numeric else "rate"
    table = {
        "Tenth": [f"{10 * (tenth - 1)}–{10 * tenth}%" for tenth in gains.index],
        noun.capitalize(): [level(value, listing.model.schema, spread(scores)) for value in gains[noun]],
    }
    if has_shares(scores):
        table["Lift"] = [lift_text(times) for times in gains["lift"]]
        table["Held so far"] = [percent(share) for share in gains["captured"]]
    return pd.DataFrame(table)


def best_segments_table(found: Segments, listing: Listing, data: Dataset, count: int) -> pd.DataFrame:
    """The leading segments, in order of the one rate or mean to go by: the held-out one, if there is any."""
    sums = found.held or found.training
    places = sorted(leading(found)[:count], key=lambda at: -sums.mean[at])
    table, noun = (
        segments_table(found, listing, data, 3).iloc[places],
        "mean" if listing.judged.is_numeric else "rate",
    )
    table = table.drop(columns=[f"Training {noun}", "Lift"] if found.held else "Lift", errors="ignore")
    return table.rename(columns={f"Held-out {noun} (95% interval)": f"Held-out {noun} (likely range)"})


def segments_table(found: Segments, listing: Listing, data: Dataset, levels: int | None = 4) -> pd.DataFrame:
    """The segments and their checks. A rule names at most `levels` labels, the commonest in `data`."""
    schema = listing.model.schema
    noun, scale = "mean" if schema.is_numeric else "rate", spread(listing.judged)

    def levels_of(values: np.ndarray) -> list[str]:
        return [level(value, schema, scale) for value in values]

    table = {
        "Segment": found.numbers,
        "Rule": [rule.plain(levels, data) for rule in found.rules],
        "Rows in all": found.rows,
        f"Training {noun}": levels_of(found.training.mean),
    }
    if has_shares(listing.judged):
        lifts = lift(found.training.mean, found.training.whole().mean)
        table["Lift"] = [lift_text(times) for times in lifts]
    if found.held:
        table["Held-out rows"] = found.held.rows.round().astype(np.int64)
        cells = zip(*map(levels_of, (found.held.mean, *found.held.interval())), strict=True)
        table[f"Held-out {noun} (95% interval)"] = [
            mean if low == UNKNOWN else f"{mean} ({low} to {high})" for mean, low, high in cells
        ]
        table["Check"] = found.verdicts()
    return pd.DataFrame(table)
