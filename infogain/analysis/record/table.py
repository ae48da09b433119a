"""The choices that set a table up: how it is read, its target, its weights and the rows held out."""

from dataclasses import KW_ONLY, asdict, dataclass
from typing import Any, Literal, TypeVar

from infogain.data.kinds import Kind
from infogain.data.survey.forms import FormKind
from infogain.models.saved.records import Count
from infogain.options import option

Value = TypeVar("Value")
# Pairs of a column's name and a value. Unlike a dict, they can be hashed.
ByColumn = tuple[tuple[str, Value], ...]

_OF_THE_OUTCOME = ("list_by", "cutoff", "value", "cost", "effect", "outcome_words", "goal")
# The choices of `Reading` that are about the columns, and so hold for another file that has the same ones.
OF_COLUMNS = ("types", "last_year", "fill_down", "merge_spellings", "codes")


@dataclass(frozen=True)
class Reading:
    """The arguments of `read_table`. What is None is worked out from the file.

    Only the types have a link name, since a link opens only samples, whose files need no other help.
    """

    sheet: str | None = option(None, "The sheet of a workbook.")
    encoding: str | None = option(None, "The encoding of a text file.")
    separator: str | None = option(None, "What stands between cells.")
    decimal: str | None = option(None, "The decimal mark.", saved_type=Literal[".", ","] | None)
    header_row: int | None = option(None, "The row that holds the names.", saved_type=Count | None)
    day_first: bool | None = option(None, "Whether a date gives its day before its month.")
    types: ByColumn[str] = option(
        (),
        "Types chosen by hand.",
        link="types",
        saved_type=dict[str, Literal[Kind, FormKind]],
        names_columns=True,
        label="Types",
    )
    last_year: int | None = option(
        None, "The latest year that two digits stand for.", saved_type=Count | None
    )
    fill_down: bool | None = option(None, "Whether blanks on a line that continues the row above are filled.")
    merge_spellings: bool | None = option(
        None, "Whether labels that differ in case, spacing or width are one."
    )
    codes: ByColumn[tuple[float, ...]] = option(
        (), "Numbers that are no real values.", saved_type=dict[str, tuple[float, ...]], names_columns=True
    )

    def arguments(self) -> dict[str, Any]:
        """The choices that were made, as keywords for `read_table`."""
        given = asdict(self) | {"types": dict(self.types) or None, "codes": dict(self.codes) or None}
        return {name: value for name, value in given.items() if value is not None}


@dataclass(frozen=True)
class Target:
    """What is predicted."""

    column: str | None = option(
        None,
        "The column to predict. None takes the likeliest.",
        link="target",
        names_columns=True,
        label="Target",
        help="The column to predict.",
        clears=("cut", "event", "together", "target_as", "monotone", *_OF_THE_OUTCOME),
    )
    _: KW_ONLY
    taken_as: Literal["classes", "number", "auto"] = option(
        "classes",
        'Whether it is classes or an amount. "auto" is an amount where the column is continuous.',
        link="target_as",
        label="Take it as",
        clears=("event", "together", *_OF_THE_OUTCOME),
    )
    bands: int = option(
        2,
        "Into how many equal bands a continuous column is parted, when it is taken as classes.",
        link="bands",
        between=(2, 10),
        label="Equal bands",
        help="Two bands part the rows at the median.",
        clears=("cut", "event", "together", *_OF_THE_OUTCOME),
    )
    cut: str = option(
        "",
        "The value at which it is parted instead, as typed.",
        link="cut",
        label="Or cut at",
        help="A value of your own, written as in the file.",
        clears=("event", "together", *_OF_THE_OUTCOME),
    )
    event: str | None = option(
        None,
        "The class of interest. None guesses one.",
        link="event",
        label="Class of interest",
        help="Rates, lifts and scores speak of this class.",
        clears=_OF_THE_OUTCOME,
    )
    ask: bool = option(
        False,
        "Whether the pages ask for the column, where none is chosen and none is plainly the outcome.",
        link="ask",
        saved="ask_for_target",
        label="Ask for the target",
    )
    together: tuple[str, ...] | None = option(
        None,
        "The classes that together are the outcome. None takes the two lowest of an opinion’s scale.",
        link="together",
        label="These count as the outcome",
        help="Every page then sets these classes against all the others.",
        clears=("event", *_OF_THE_OUTCOME),
    )


@dataclass(frozen=True)
class Weights:
    """How much each row counts."""

    column: str | None = option(
        None, "The column of weights.", link="weight", names_columns=True, label="Weight or count column"
    )
    counts_rows: bool = option(
        False,
        "Whether a row stands for as many rows as its weight says.",
        link="counts_rows",
        saved="weight_counts_rows",
        label="It counts rows",
        help="On: a row stands for that many alike. Off: it says how much a row matters, as in a survey.",
    )


@dataclass(frozen=True)
class HoldOut:
    """Which rows are kept from the models, to score them."""

    percent: int = option(
        25,
        "The share of the rows that is held out.",
        link="holdout",
        between=(0, 50),
        saved="hold_out_percent",
        label="Rows held out (%)",
        help="Kept from every model, to score it fairly.",
    )
    by: Literal["random", "latest", "group"] = option(
        "random",
        "How those rows are chosen.",
        link="hold_by",
        saved="hold_out_by",
        choices={"random": "At random", "latest": "The latest", "group": "Whole groups"},
        label="Which rows",
        help="The latest, if the model is for future rows. Whole groups, if one customer has many rows.",
        clears=("hold_column",),
    )
    column: str | None = option(
        None,
        "The column that orders the rows by time, or names their groups.",
        link="hold_column",
        saved="hold_out_column",
        names_columns=True,
        label="Column",
    )
