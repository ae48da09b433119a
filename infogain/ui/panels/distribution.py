"""The input of the Distribution and Coding tools: counts, symbols or a column."""

import numpy as np

from infogain.data.columns import encode
from infogain.information import distributions
from infogain.information.distributions import Distribution
from infogain.ui import current
from infogain.ui.options import Choice, Text
from infogain.wording import label_text, shortened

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
_KIND = Choice(
    "input",
    "From",
    "counts",
    {"counts": "Counts", "symbols": "Symbols", "column": "A column"},
    clears=("message",),
)
_EXAMPLE = Choice(
    "example",
    "Example",
    "target",
    {"target": "The table’s target"} | {key: title for key, (title, _, _) in EXAMPLES.items()},
    clears=("counts", "message"),
)
_SYMBOLS = Text("symbols", "Symbols", "ABAACABD", clears=("message",), help="Each character is one symbol.")


def _from_counts() -> tuple[Distribution, str]:
    subject, names = "This distribution", tuple[str, ...]()
    if (chosen := _EXAMPLE.select(width=250)) == "target":
        data = current.unwatched_study().data
        subject, names, given = (
            shortened(data.target, 50),
            data.class_names,
            ", ".join(map(str, data.class_counts)),
        )
    else:
        _, given, names = EXAMPLES[chosen]
    about = "Such as 16, 14 or 0.5, 0.25, 0.25 or 1/3, 2/3."
    typed = Text("counts", "Counts or probabilities", given, clears=("message",), help=about).field()
    return distributions.from_counts(typed, names), subject if typed == given else "This distribution"


def _from_column() -> tuple[Distribution, str]:
    loaded = current.loaded()
    target = current.target()
    name = Choice("column", "Column", target, loaded.profiles.keys(), clears=("message",)).select()
    column = encode(name, loaded.table.frame[name], "category")
    counts = np.bincount(column.codes)
    present = np.flatnonzero(counts)
    names = tuple(label_text(column.level(code)) for code in present.tolist())
    return Distribution(names, counts[present].astype(float)), shortened(name, 50)


def distribution_input() -> tuple[Distribution, str]:
    """The distribution, and what to call it in a sentence."""
    kind = _KIND.segments()
    if kind == "symbols":
        return distributions.from_symbols(_SYMBOLS.field()), "This text"
    return _from_counts() if kind == "counts" else _from_column()
