"""The call list and the segments: as tables to show, and as the user's own rows to download."""

from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from infogain.analysis.listing import Lines, Listing
from infogain.analysis.study import Study
from infogain.evaluation.segments import Segments
from infogain.explain.decision import has_shares, spread
from infogain.explain.drivers import lift_text
from infogain.explain.engines import MOST_LISTED
from infogain.explain.rounding import UNKNOWN, level, percent
from infogain.export.tables import with_columns
from infogain.information.measures import lift
from infogain.wording import label_text, shortened

if TYPE_CHECKING:
    from infogain.engines.dataset import EngineDataset

NO_OUTCOME = "no outcome"
_LEVELS_NAMED = 8  # The rule is repeated on every line of a download.


def _parts(lines: Lines, chosen: np.ndarray) -> dict[str, object]:
    """The column that says whether each chosen line was held out, or for counted lines how many rows were."""
    if lines.data.schema.count:
        return {"held_out_rows": lines.held[chosen]}
    unjudged = "no outcome or weight" if lines.data.rows_without_weight else NO_OUTCOME
    return {
        "part": np.select(
            [lines.held[chosen] > 0, lines.training[chosen] > 0], ["held out", "training"], unjudged
        )
    }


def _own_rows(study: Study, chosen: np.ndarray, added: dict[str, object]) -> pd.DataFrame:
    return with_columns(study.problem.loaded.table.frame.take(chosen), added)


def _first_in_engine(study: Study, **test: Any) -> tuple[pd.DataFrame, np.ndarray]:
    from infogain.engines.listing import first_rows  # Slow to import.

    data = cast("EngineDataset", study.data)
    model = study.trees.current() if "rule" in test else study.decision.model()
    return first_rows(data, model, study.event_index, MOST_LISTED, **test)


def _ranks(scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return 1 + np.append(0, rows.cumsum())[np.searchsorted(-scores, -scores)]


def call_list(study: Study) -> pd.DataFrame:
    """Every row of the table that reaches the cut-off, highest score first. Rows that tie share a rank."""
    if study.data.in_engine:
        frame, scores = _first_in_engine(study, cutoff=study.decision.listing().cutoff)
        count = study.data.schema.count
        rows = frame[count].to_numpy(np.int64) if count else np.ones(len(frame), dtype=np.int64)
        return with_columns(frame, {"rank": _ranks(scores, rows), "score": scores})
    lines, line_scores = study.decision.lines(), study.decision.line_scores()
    chosen = np.flatnonzero((line_scores >= study.decision.listing().cutoff) & (lines.rows > 0))
    chosen = chosen[np.argsort(-line_scores[chosen], kind="stable")]
    scores = line_scores[chosen]
    added: dict[str, object] = {"rank": _ranks(scores, lines.rows[chosen]), "score": scores}
    if study.decision.kind == "tree":
        added["segment"] = study.decision.line_segments()[chosen]
    return _own_rows(study, chosen, added | _parts(lines, chosen))


def segment_rows(study: Study, number: int) -> pd.DataFrame:
    rule = study.trees.current().all_rules()[number - 1]
    if study.data.in_engine:
        added = {"segment": number, "rule": rule.text(_LEVELS_NAMED)}
        return with_columns(_first_in_engine(study, rule=number)[0], added)
    lines = study.decision.lines()
    chosen = np.flatnonzero((study.decision.line_segments() == number) & (lines.rows > 0))
    return _own_rows(
        study, chosen, {"segment": number, "rule": rule.text(_LEVELS_NAMED), **_parts(lines, chosen)}
    )


def counts_table(listing: Listing) -> pd.DataFrame:
    """How the call list's rows divide between the parts of the table."""
    judged, rows = listing.judged, []
    other_rows, others_listed = listing.n_rows, listing.n_listed
    for name, scores in ("Held out", listing.held), ("Training", listing.training):
        if scores is None:
            continue
        top = scores.ranked.above(listing.cutoff)
        listed, found = round(float(top.rows)), level(float(top.mean), listing.model.schema, spread(judged))
        row: dict[str, object] = {"Part": name, "Rows": scores.n_rows, "On the list": listed}
        if judged.is_numeric:
            row["Their mean"] = found
        else:
            row[f"Of those, “{shortened(label_text(judged.event), 20)}”"] = f"{top.event_rows:,.0f} ({found})"
        rows.append(row)
        other_rows, others_listed = other_rows - scores.n_rows, others_listed - listed
    if other_rows:
        rows.append({"Part": NO_OUTCOME.capitalize(), "Rows": other_rows, "On the list": others_listed})
    rows.append({"Part": "Whole table", "Rows": listing.n_rows, "On the list": listing.n_listed})
    return pd.DataFrame(rows).fillna("")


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


def segments_table(found: Segments, listing: Listing, levels: int | None = 4) -> pd.DataFrame:
    """The segments and their checks. A rule names at most `levels` labels of a category."""
    schema = listing.model.schema
    noun, scale = "mean" if schema.is_numeric else "rate", spread(listing.judged)

    def levels_of(values: np.ndarray) -> list[str]:
        return [level(value, schema, scale) for value in values]

    table = {
        "Segment": found.numbers,
        "Rule": [rule.text(levels) for rule in found.rules],
        "Rows": found.rows,
        f"Training {noun}": levels_of(found.training.mean),
    }
    if has_shares(listing.training):
        lifts = lift(found.training.mean, found.training.whole().mean)
        table["Lift"] = [lift_text(times) for times in lifts]
    if found.held:
        cells = zip(*map(levels_of, (found.held.mean, *found.held.interval())), strict=True)
        table[f"Held-out {noun} (95% interval)"] = [
            mean if low == UNKNOWN else f"{mean} ({low} to {high})" for mean, low, high in cells
        ]
        table["Check"] = found.verdicts()
    return pd.DataFrame(table)
