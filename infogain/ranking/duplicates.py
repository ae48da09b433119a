"""Columns that say the same as another, in other words or units."""

import numpy as np

from infogain.data.columns import Column
from infogain.data.dataset import Dataset


def find_duplicates(data: Dataset, indices: list[int]) -> dict[int, int]:
    """Columns that repeat an earlier one: the same groups of rows, and for two numbers the same order."""
    some = data.to_memory()
    suspects = _in_memory(some, indices)
    if some is data or not some.drawn_from:
        return suspects
    return {later: earlier for later, earlier in suspects.items() if _agree_throughout(data, later, earlier)}


def _agree_throughout(data: Dataset, *pair: int) -> bool:
    """Whether two columns that are duplicates in a sample are so in every row."""
    fields = [data.schema.fields[index] for index in pair]
    binned = [field in data.coarse and field.kind != "category" for field in fields]
    if any(binned):  # So many values in the same order throughout the sample are proof enough.
        return all(binned)
    cells = data.backend.sums_by([field.name for field in fields]).cells
    return all(len(np.unique(values)) == len(cells) for values in cells.T)


def _in_memory(data: Dataset, indices: list[int]) -> dict[int, int]:
    if data.n_rows < 20:
        return {}
    earlier: dict[bytes, list[int]] = {}
    repeats = {}
    for index in indices:
        # Columns are compared in full only where their first rows already agree.
        head = data.columns[index].codes[:256]
        firsts, rises = _first_rows(head), np.sign(head[1:] - head[:-1]).astype(int)
        all_distinct = (firsts[1:] > firsts[:-1]).all() and firsts[-1] == len(head) - 1
        key = (rises * rises[:1]).tobytes() if all_distinct else firsts.tobytes()
        alike = earlier.setdefault(key, [])
        twin = next((other for other in alike[:20] if _same(data.columns[other], data.columns[index])), None)
        if twin is None:
            alike.append(index)
        else:
            repeats[index] = twin
    return repeats


def _first_rows(codes: np.ndarray) -> np.ndarray:
    """For each row, the first row with the same value: a partition, whatever its labels."""
    first = np.full(int(codes.max()) + 1, len(codes))
    np.minimum.at(first, codes, np.arange(len(codes)))
    return first[codes]


def _same(a: Column, b: Column) -> bool:
    if not np.array_equal(_first_rows(a.codes), _first_rows(b.codes)):
        return False
    if "category" in (a.kind, b.kind):
        return True
    known = (a.codes < a.size) & (b.codes < b.size)
    steps = np.diff(b.codes[known][np.argsort(a.codes[known])])
    return bool((steps >= 0).all() or (steps <= 0).all())
