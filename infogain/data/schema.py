"""A table's columns and target, without its rows: all that a model keeps of them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from infogain.data.fields import UNSEEN, Field, searched
from infogain.data.frames import as_pandas, require_distinct
from infogain.data.notation import Notation
from infogain.errors import InputError
from infogain.information.measures import Criterion
from infogain.information.objectives import Amounts, Classes, Objective
from infogain.wording import label_text, listed, quoted

_YES = re.compile(r"yes|y|true|t|1|ja|oui|s[ií]|sim|positive|\+", re.IGNORECASE)


@dataclass(frozen=True)
class Schema:
    """The target and attributes of a table whose column names are `columns`.

    Sums of a numeric target are counted from `centre`. `weight` or `count` names the column of weights,
    and `unit` the column that says whose row each is.
    """

    outcome: Field
    fields: tuple[Field, ...]
    columns: tuple[str, ...]
    centre: float = 0.0
    weight: str | None = None
    count: str | None = None
    unit: str | None = None

    @property
    def target(self) -> str:
        return self.outcome.name

    @property
    def is_numeric(self) -> bool:
        return self.outcome.kind != "category"

    @property
    def classes(self) -> tuple[Any, ...]:
        return self.outcome.levels

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(map(label_text, self.classes))

    @property
    def attributes(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.fields)

    @property
    def searched(self) -> tuple[int, ...]:
        """The indices of the attributes that models choose from."""
        return tuple(searched(self.fields))

    @property
    def weighted_by(self) -> str | None:
        return self.count if self.weight is None else self.weight

    @property
    def notations(self) -> dict[str, Notation]:
        return {field.source: field.notation for field in (*self.fields, self.outcome) if field.notation}

    def objective(self, criterion: Criterion = "entropy") -> Objective:
        return Amounts(self.centre) if self.is_numeric else Classes(len(self.classes), criterion)

    def index_of(self, attribute: str) -> int:
        for index, field in enumerate(self.fields):
            if field.name == attribute:
                return index
        raise InputError(f"{quoted(attribute)} is not one of the attributes in use.")

    def event_index(self, event: Any, totals: np.ndarray) -> int:
        """The class of interest: `event`, or by default an obvious yes, or else the rarest in `totals`.

        A numeric target has a single estimate, whose index is 0.
        """
        if self.is_numeric:
            if event is not None:
                raise InputError(f"The target {quoted(self.target)} is a number, so it has no event.")
            return 0
        if event is None and self.outcome.members:
            return 1
        if event is None:
            yes = [k for k, name in enumerate(self.class_names) if _YES.fullmatch(name)]
            if len(yes) == 1 and len(self.classes) == 2 and "2" not in self.class_names:
                return yes[0]
            return len(totals) - 1 - int(np.where(totals > 0, totals, np.inf)[::-1].argmin())
        if isinstance(event, list | set):
            return self._index_of_several(event)
        if (index := self.outcome.codes_of([event])[0]) == UNSEEN:
            classes = listed([quoted(name) for name in self.class_names], 10, "or")
            raise InputError(f"The event must be a class of {quoted(self.target)}: {classes}.")
        return index

    def _index_of_several(self, labels: Collection[Any]) -> int:
        """The class that joins just these labels."""
        texts = set(map(label_text, labels))
        for index, own in enumerate(self.outcome.members or [(name,) for name in self.class_names]):
            if texts == set(own):
                return index
        raise InputError(
            f"{listed([quoted(text) for text in sorted(texts)]) or 'No labels'} are not one class of "
            f"{quoted(self.target)}. To take several together, fit with them as the outcome."
        )

    def only(self, used: Collection[int]) -> "Schema":
        """A copy in which the attributes that are not `used` keep no labels and no notation."""
        kept = set(used)
        fields = (
            f if index in kept else Field(f.name, f.kind, derived=f.match)
            for index, f in enumerate(self.fields)
        )
        return replace(self, fields=tuple(fields))


def with_text_names(frame: Any) -> pd.DataFrame:
    """A copy-on-write view whose column names are unique text."""
    converted = as_pandas(frame)
    if not isinstance(converted, pd.DataFrame):
        hint = " Use its .frame." if hasattr(frame, "frame") else ""
        raise InputError(
            f"Expected a frame from pandas, polars or Arrow, not a {type(frame).__name__}.{hint}"
        )
    names = [str(name) for name in converted.columns]
    require_distinct(names)
    return converted.set_axis(pd.Index(names), axis=1)


def require_columns(frame: pd.DataFrame, names: Iterable[str]) -> None:
    if absent := [quoted(name) for name in dict.fromkeys(names) if name not in frame.columns]:
        raise InputError(f"The table has no column named {listed(absent, 20, 'or')}.")
