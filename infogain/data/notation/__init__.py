"""How a file wrote one column's values, and the parsing of text by that."""

from infogain.data.notation.record import Notation

__all__ = ["Notation"]
