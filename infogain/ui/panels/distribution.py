"""The input of the Distribution and Coding tools: counts, symbols or a column."""

from typing import NamedTuple

import numpy as np

from infogain.analysis.record import Weights
from infogain.analysis.study import Study
from infogain.data.banding import bands, quantile_cuts
from infogain.data.columns import as_scale, encode
from infogain.data.encoding import encode_weights
from infogain.errors import InputError
from infogain.information import distributions, measures
from infogain.information.distributions import Distribution
from infogain.ui.state import current, session
from infogain.ui.widgets import fields
from infogain.ui.widgets.view import Choice, Text
from infogain.wording import counted, label_text, quoted, shortened

# Each has a title, its counts, and names for them.
EXAMPLES = {
    "quarters": ("Four equal chances: high entropy", "1/4, 1/4, 1/4, 1/4", ()),
    "halving": ("1/2, 1/4, 1/8, 1/8", "1/2, 1/4, 1/8, 1/8", ()),
    "thirds": ("Three equal chances", "1/3, 1/3, 1/3", ()),
    "mixed": ("16 men, 14 women: very impure", "16, 14", ("men", "women")),
    "skewed": ("99 to 1: low entropy", "99, 1", ()),
    "pure": ("16 men: pure", "16, 0", ("men", "women")),
    "majors": ("The Gladiator students’ majors", "4, 2, 2", ("Math", "History", "CS")),
}
_KINDS = {"counts": "Counts", "symbols": "Symbols", "column": "A column"}
_KIND = Choice("input", "From", "counts", _KINDS, clears=("message",))
_TITLES = {"target": "The table’s target"} | {key: title for key, (title, _, _) in EXAMPLES.items()}
_EXAMPLE = Choice("example", "Example", "target", _TITLES, clears=("counts", "message"))
_SYMBOLS = Text("symbols", "Symbols", "ABAACABD", clears=("message",), help="Each character is one symbol.")
_OWN = "own"
_BANDS = 10


class Given(NamedTuple):
    """A distribution, what to call it in a sentence, and a `note` on how it was counted."""

    distribution: Distribution
    subject: str
    note: str = ""


def example_picker(example: Choice, is_edited: bool) -> None:
    """A picker that shows "Your own" once its example is edited, so that it can be chosen again."""
    titles = dict(example.choices) | ({_OWN: "Your own"} if is_edited else {})  # type: ignore[arg-type]
    shown = _OWN if is_edited else example.get()
    fields.select(example.key, example.label, titles, shown, example.set, width=250)


def about_target(study: Study) -> str:
    """Notes on how the target's column became class counts: its bands, blanks and weights."""
    data, cuts, said = study.data, study.problem.cuts, []
    if cuts:
        said.append(f"Entropy needs classes, so {quoted(data.target)} is cut into {len(cuts) + 1} bands.")
    if blanks := data.rows_without_target:
        said.append(f"Left out: {counted(blanks, 'row')} where {quoted(data.target)} is blank.")
    return " ".join([*said, *_about_weights(study.analysis.weights)])


def _about_weights(weights: Weights) -> list[str]:
    verb = "counted" if weights.counts_rows else "weighted"
    return [f"Rows are {verb} by {quoted(weights.column)}."] if weights.column else []


def _from_counts() -> Given:
    subject, note = "This distribution", ""
    if (chosen := _EXAMPLE.get()) == "target":
        try:
            study = current.unwatched_study().in_classes()
        except InputError:  # The other examples need no table.
            example_picker(_EXAMPLE, is_edited=False)
            raise
        subject, names, note = shortened(study.data.target, 50), study.data.class_names, about_target(study)
        given = ", ".join(f"{total:.12g}" for total in study.data.totals)
    else:
        _, given, names = EXAMPLES[chosen]
    about = "Such as 16, 14 or 0.5, 0.25, 0.25 or 1/3, 2/3."
    counts = Text("counts", "Counts or probabilities", given, clears=("message",), help=about)
    typed = counts.get().strip() or given
    example_picker(_EXAMPLE, is_edited=typed != given)

    def enter(text: str) -> None:
        counts.set("" if text.strip() == given else text)

    fields.text(counts.key, counts.label, typed if typed == given else counts.get(), enter, help=about)
    if typed == given:
        return Given(distributions.from_counts(given, names), subject, note)
    found = distributions.from_counts(typed)
    is_scaled = found.counts.max() < 1 and not np.isclose(total := found.counts.sum(), 1)
    note = f"These sum to {total:.6g}, so they were scaled to sum to 1." if is_scaled else ""
    return Given(found, "This distribution", note)


def _from_column() -> Given:
    loaded, weighing = current.loaded(), session.analysis().weights
    name = Choice("column", "Column", current.target(), loaded.profiles.keys(), clears=("message",)).select()
    frame, profile, notes = loaded.table.frame, loaded.profiles[name], _about_weights(weighing)
    values, weights = frame[name], None
    if len(frame) < loaded.n_rows:
        notes.append(f"These counts are from a sample of {len(frame):,} of the {loaded.n_rows:,} rows.")
    if profile.kind != "category" and profile.distinct >= distributions.MAX_SYMBOLS:
        cuts = quantile_cuts(values, _BANDS)
        values = bands(values, cuts)
        notes.append(f"Its {profile.distinct:,} different values are cut into {len(cuts) + 1} bands.")
    if weighing.column in frame:
        weights = encode_weights(frame[weighing.column], weighing.counts_rows)
    column = encode(name, values, "category")
    if (form := loaded.table.forms.get(name)) and form.order:
        column = as_scale(column, form.order)
    counts = measures.checked_counts(np.bincount(column.codes, weights, column.size + 1), 1)
    if counts[-1] and counts[:-1].any():
        without = measures.entropy(counts[:-1])
        notes.append(
            f"Blanks count as a value here. Without them, as for a target, it has {without:.3f} bits."
        )
    present = np.flatnonzero(counts)
    names = tuple(label_text(column.level(code)) for code in present.tolist())
    return Given(Distribution(names, counts[present]), shortened(name, 50), " ".join(notes))


def distribution_input() -> Given:
    kind = _KIND.segments()
    if kind == "symbols":
        return Given(distributions.from_symbols(_SYMBOLS.field()), "This text")
    return _from_counts() if kind == "counts" else _from_column()
