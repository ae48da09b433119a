"""The one error that bad input raises, and the checks that many arguments share."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from infogain.wording import listed


class InputError(ValueError):
    """The input cannot be used. The message says why, in words fit to show to a user."""


def require_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be {listed([repr(c) for c in choices], 20, 'or')}, not {value!r}.")


def require_whole(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number from {least} up, not {value!r}.")


def require_switch(name: str, value: object) -> None:
    """Text such as "no" would otherwise count as true."""
    if not (value is None or isinstance(value, Integral | np.bool_)):
        raise InputError(f"{name} must be True or False, not {value!r}.")


def require_cutoff(cutoff: object) -> None:
    size: Any = abs(cutoff) if isinstance(cutoff, Real) else np.nan
    if not (cutoff is None or size < 1e308 or size == np.inf):
        raise InputError(f"cutoff must be a number, not {cutoff!r:.40}.")
