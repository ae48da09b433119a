"""Why a row scores as it does, in words, for models whose score is a sum."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from infogain.data.fields import UNSEEN, Field
from infogain.data.phrases import shown_value
from infogain.data.schema import Schema
from infogain.models.model import Cells
from infogain.wording import label_text

# Some attributes' indices, and how far their values move each row's score from the average row's.
Push = tuple[tuple[int, ...], np.ndarray]

REASONS_GIVEN = 3
NO_REASON = "nothing sets it apart"
_NEGLIGIBLE = 1e-9  # As a share of the row's strongest push.


def strongest(schema: Schema, cells: Cells, pushes: Iterable[Push]) -> np.ndarray:
    """Each row's few largest pushes as one text, such as "plan is monthly (raises); age is 61 (lowers)"."""
    n_rows, columns = cells.n_rows, cells.columns
    terms: list[tuple[int, ...]] = []
    sizes, which = np.zeros((REASONS_GIVEN, n_rows)), np.full((REASONS_GIVEN, n_rows), -1, dtype=np.int32)
    for indices, push in pushes:
        size, term = np.array(push, dtype=float), np.full(n_rows, len(terms), dtype=np.int32)
        terms.append(indices)
        for place in range(REASONS_GIVEN):
            ahead = np.abs(size) > np.abs(sizes[place])
            sizes[place, ahead], size[ahead] = size[ahead], sizes[place, ahead]
            which[place, ahead], term[ahead] = term[ahead], which[place, ahead]
    which[np.abs(sizes) <= _NEGLIGIBLE * np.abs(sizes[0])] = -1
    texts = np.full(n_rows, NO_REASON, dtype=object)
    for place in range(REASONS_GIVEN):
        for number in np.unique(which[place][which[place] >= 0]).tolist():
            rows = np.flatnonzero(which[place] == number)
            first, *others = (stated(schema.fields[i], columns[i][rows]) for i in terms[number])
            for other in others:
                first = first + " and " + other
            said = first + np.array([" (lowers)", " (raises)"], dtype=object)[(sizes[place, rows] > 0) * 1]
            texts[rows] = texts[rows] + "; " + said if place else said
    return texts


def stated(field: Field, cells: np.ndarray) -> np.ndarray:
    """Each cell as a text such as "age is 61"."""
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    match = field.match
    texts = [
        match.clause(c == 1) if match else f"{field.name} is {_value(field, c)}" for c in distinct.tolist()
    ]
    return np.array(texts, dtype=object)[codes]


def _value(field: Field, cell: Any) -> str:
    if field.kind != "category":
        return field.no_value if cell != cell else shown_value(field, cell)
    if cell == UNSEEN:
        return "a new value"
    return "missing" if field.level(cell) is None else label_text(field.level(cell))
