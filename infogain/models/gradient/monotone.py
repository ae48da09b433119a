"""Effects that only rise or only fall: which attributes can be held so, and the steps that keep them so."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from infogain.data.fields import Field
from infogain.data.schema import Schema
from infogain.errors import InputError
from infogain.wording import quoted

# Pairs of a column's name and 1 (only rises) or -1 (only falls). Unlike a dict, they can be hashed.
Monotone = tuple[tuple[str, int], ...]


def as_pairs(given: Any) -> Monotone:
    """The `monotone` argument as pairs, without the columns that 0 leaves free."""
    try:
        items = list((given if isinstance(given, Mapping) else dict(() if given is None else given)).items())
    except (TypeError, ValueError):
        items = [(None, None)]
    if not all(isinstance(sign, Real) and sign in (-1, 0, 1) for _, sign in items):
        raise InputError(f"monotone must be a dict that gives columns 1, -1 or 0, not {given!r}.")
    return tuple((str(name), int(sign)) for name, sign in items if sign)


def can_be_held(field: Field) -> bool:
    """Whether an attribute's values have an order, along which its effect can rise or fall."""
    return field.kind != "category" or field.is_scale


def applicable(schema: Schema, monotone: Monotone) -> Monotone:
    """Those of `monotone` that this target and these attributes allow."""
    ordered = {field.name for field in schema.fields if can_be_held(field) and len(schema.classes) < 3}
    return tuple(pair for pair in as_pairs(monotone) if pair[0] in ordered)


def directions_of(schema: Schema, monotone: Monotone) -> dict[int, int]:
    """The direction of each attribute that is held, by index. A column not in use is passed over."""
    directions, sources = {}, {field.source for field in schema.fields}
    for name, sign in as_pairs(monotone):
        if len(schema.classes) > 2:
            raise InputError(
                f"monotone needs an amount or two classes, and {quoted(schema.target)} has "
                f"{len(schema.classes):,}."
            )
        if name in schema.columns and name not in (schema.target, *sources):
            continue
        if not can_be_held(schema.fields[index := schema.index_of(name)]):
            raise InputError(
                f"The labels of {quoted(name)} have no order, so its effect cannot only rise or only fall. "
                "Read it as a number or a scale."
            )
        directions[index] = sign
    return directions


def held_steps(
    residuals: np.ndarray, curvatures: np.ndarray, directions: Sequence[int], room: np.ndarray | float
) -> np.ndarray:
    """The steps nearest to G / H under which the effects keep their `directions`, one for each attribute.

    The arrays have the shape (scores, branches, cuts), with branches and cuts again for a pair. A step may go
    the wrong way by `room`, which takes back what earlier rounds added at that cut. Later branches are free.
    """
    steps = residuals / curvatures
    sides: list[tuple[int, Any, Any]] = [
        (sign, (*[slice(None)] * (1 + 2 * place), 0), (*[slice(None)] * (1 + 2 * place), 1))
        for place, sign in enumerate(directions)
        if sign
    ]
    for sign, below, above in sides:
        excess = sign * np.maximum(sign * (steps[below] - steps[above]) - room, 0)
        share = curvatures[above] / (curvatures[below] + curvatures[above])
        steps[below] -= excess * share
        steps[above] += excess * (1 - share)
    if len(sides) == 2:  # Mending the second direction can break the first again.
        for sign, below, above in sides:
            steps[above] = sign * np.maximum(sign * steps[above], sign * steps[below])
    return steps
