"""Find the columns that would mislead if they were used: leaks, and identifiers that repeat."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import pandas as pd

from infogain.analysis.cache import Cache
from infogain.analysis.record import ByColumn
from infogain.analysis.roles import Profile
from infogain.data.columns import encode
from infogain.data.dataset import Dataset
from infogain.data.folds import hold_out
from infogain.ranking import leaks
from infogain.ranking.identifiers import LOOKS_LIKE_CODES, is_named_as_identifier
from infogain.ranking.order import ranked, trusted
from infogain.ranking.target import target_summary
from infogain.wording import quoted

_UNIT = re.compile(
    r"(customer|client|cust|user|member|patient|employee|student|subject|participant|respondent|person"
    r"|household|account|subscriber|visitor|donor|borrower|player|device|machine|kunden?)"
    r"[\W_]*(id|no|nr|num|number|nummer|code|key|ref|name|e?-?mail|#)?[\W_]*",
    re.IGNORECASE,
)
_PLURALS = {"cust": "customers", "person": "people", "kunde": "Kunden", "kunden": "Kunden"}
_CODE = re.compile(r"\D{0,6}\d{3,}\S*")
_FEWEST_UNITS = 30
# A leak is a strong sign, so a stratified sample of this size shows it.
_MOST_ROWS = 30_000


@dataclass(frozen=True)
class Screened:
    """The columns that start set aside: `leaks` with their reasons, and identifiers.

    `codes` are whole numbers that look like identifiers. The `repeated` one names a unit with several rows.
    """

    leaks: ByColumn[str] = ()
    codes: tuple[str, ...] = ()
    repeated: str | None = None

    @property
    def reasons(self) -> dict[str, str]:
        repeated = {self.repeated: "It is an identifier that several rows share."} if self.repeated else {}
        return dict.fromkeys(self.codes, LOOKS_LIKE_CODES) | repeated | dict(self.leaks)


def leaks_in(data: Dataset, cache: Cache, key: Hashable) -> dict[str, str]:
    """For each attribute that should start set aside as a leak, the reason.

    One that may be an honest driver keeps its flag in the ranking, and stays in use. `key` is the problem's.
    """
    if not data.engine and len(data) > 1.25 * _MOST_ROWS:
        _, data = hold_out(data, _MOST_ROWS / len(data))
        ranking = ranked(data)
    else:  # Stored as `study.ranking` stores it, so that a table with no leak is ranked only once.
        ranking = cache.get("Ranking", (key, ("intervals", ())), lambda: ranked(data))
    has_other_driver, found = not trusted(ranking.frame).empty, _filled_for_one_outcome(data)
    for name, flags, reasons in ranking.frame[["attribute", "warnings", "reasons"]].itertuples(index=False):
        if "leak" in flags:
            tally = data.backend.sums_by_value(data.index_of(name))
            if leaks.is_beyond_doubt(tally, ranking.groupings[name], has_other_driver):
                reason, match = reasons[flags.index("leak")], tally.field.match
                if match:  # A text that gives the outcome away in one word does so in others too.
                    name, reason = match.column, f"This is about {quoted(match.text)} in it. {reason}"
                found.setdefault(name, reason)
    return found


def _filled_for_one_outcome(data: Dataset) -> dict[str, str]:
    """The ticks and free texts whose blanks give the target away, as notes on a cancellation would."""
    names = [field.source for field in data.schema.fields if field.is_yes_no]
    names += [] if data.engine else [text.column for text in data.memory.mentions]
    found = {}
    for name in dict.fromkeys(names):
        rows = data.to_memory().memory
        is_filled = rows.source[name].notna().take(rows.positions)
        blanks = rows.with_columns([encode(name, is_filled.where(is_filled), "category")])
        summary = target_summary(Dataset(blanks))
        if (
            is_filled.any()
            and not summary.is_small
            and (reason := leaks.by_blanks(blanks.sums_by_value(0), summary))
        ):
            found[name] = f"{reason} Check that it is known before the outcome."
    return found


def unit_plural(name: str) -> str:
    """What a column's values stand for, such as "customers" for customer_id; or else nothing."""
    noun = found[1].lower() if (found := _UNIT.fullmatch(name)) else ""
    return noun and _PLURALS.get(noun, f"{noun}s")


def repeated_identifier(
    frame: pd.DataFrame, profiles: Mapping[str, Profile], target: str, rows: int
) -> str | None:
    """The column whose values each name one unit with several rows, such as a customer, if there is one.

    `frame` may be a sample of the table's `rows`. A product's or a shop's number repeats too, so a column
    whose name does not say whom it names counts only if the outcome is the same in all of a unit's rows.
    """
    repeating = [
        column
        for name, column in profiles.items()
        if name != target
        and column.kind in ("category", "number")
        and not (column.objection or column.names_rows)
        and column.missing < 0.5
        and _FEWEST_UNITS <= column.distinct < 0.9 * rows * (1 - column.missing)
    ]
    repeating.sort(key=lambda column: column.distinct)  # A customer holds orders, and an order holds lines.
    named = [c for c in repeating if unit_plural(c.name) and _holds_codes(frame, c, is_named=True)]
    others = (
        column
        for column in repeating
        if _holds_codes(frame, column, is_named_as_identifier(column.name))
        and _has_one_outcome_each(frame[column.name], frame[target])
    )
    return next((column.name for column in named or others), None)


def _holds_codes(frame: pd.DataFrame, column: Profile, is_named: bool) -> bool:
    def some() -> pd.Series:
        return frame[column.name].dropna().iloc[:200]

    if column.kind == "number":
        return is_named and bool((some() % 1 == 0).all())
    return is_named or all(_CODE.fullmatch(str(label)) for label in some())


def _has_one_outcome_each(units: pd.Series, outcomes: pd.Series) -> bool:
    """Whether a unit's rows share their outcome, far more often than any two rows do."""
    rows = pd.DataFrame({"unit": pd.factorize(units)[0], "outcome": pd.factorize(outcomes)[0]})
    rows = rows[(rows >= 0).all(axis=1)]
    later = rows["unit"].duplicated()
    differs = rows["outcome"] != rows.groupby("unit")["outcome"].transform("first")
    by_chance = 1 - (rows["outcome"].value_counts(normalize=True) ** 2).sum()
    return bool(later.sum() >= _FEWEST_UNITS and differs[later].mean() < 0.1 * by_chance)
