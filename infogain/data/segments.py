"""Pick out the rows of a segment, such as Outlook is Rain."""

from collections.abc import Collection, Mapping, Sequence

from infogain.data.columns import Column
from infogain.data.dataset import Dataset
from infogain.data.filters import Filter
from infogain.data.notation import Notation

__all__ = ["Filter", "segment", "unused_columns"]

segment = Dataset.segment


def unused_columns(
    data: Dataset, names: Sequence[str], in_parts: Collection[str], notations: Mapping[str, Notation]
) -> list[Column]:
    """Columns of the table that are not among the attributes, on the rows of `data`."""
    return data.backend.unused_columns(names, in_parts, notations)
