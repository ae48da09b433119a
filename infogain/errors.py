"""The one error that bad input raises, and the checks that many arguments share."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from infogain.wording import listed


class InputError(ValueError):
    """The input cannot be used. It is a ValueError whose message says why, in words fit to show to a user.

    Parameters
    ----------
    *args : str
        The message.

    Examples
    --------
    >>> import infogain as ig
    >>> try:
    ...     ig.grow_tree(None, max_leaves=0)
    ... except ig.InputError as error:
    ...     print(error)
    max_leaves must be a whole number from 1 up, not 0.
    """


def require_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    """Refuse a value of the argument `name` that is none of the `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be {listed([repr(c) for c in choices], 20, 'or')}, not {value!r}.")


def require_whole(name: str, value: object, least: int) -> None:
    """Refuse a value of the argument `name` that is not a whole number from `least` up."""
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number from {least} up, not {value!r}.")


def require_switch(name: str, value: object) -> None:
    """Refuse a value of the argument `name` that is not a truth value: the text "no" would count as true."""
    if not (value is None or isinstance(value, Integral | np.bool_)):
        raise InputError(f"{name} must be True or False, not {value!r}.")


def require_cutoff(cutoff: object) -> None:
    """Refuse a cut-off that is neither None nor a number that a float can hold."""
    size: Any = abs(cutoff) if isinstance(cutoff, Real) else np.nan
    if not (cutoff is None or size < 1e308 or size == np.inf):
        raise InputError(f"cutoff must be a number, not {cutoff!r:.40}.")
