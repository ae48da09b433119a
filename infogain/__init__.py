"""Entropy, information gain, decision trees and boosting, with the working shown."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "1.2.0"

if TYPE_CHECKING:
    from infogain.api import *  # noqa: F403
else:
    # `api.py` is imported at first use, so that the command can limit NumPy's threads before NumPy starts.

    def __getattr__(name: str) -> Any:
        api = import_module("infogain.api")
        globals().update({own: getattr(api, own) for own in (*api.__all__, "__all__")})
        if name not in globals():
            raise AttributeError(f"module 'infogain' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*__getattr__("__all__"), *globals()})
