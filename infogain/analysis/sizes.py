"""How much memory a result holds on to."""

import gc
import sys
from collections import defaultdict
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pyarrow as pa

_CODE = (type, ModuleType, FunctionType, BuiltinFunctionType)
_MAY_BE_BLOCKS = (np.ndarray, pa.Array, pa.ChunkedArray, bytes, str, tuple, list)
_SHAREABLE_BYTES = 4096
_SAMPLED = 64


def _block_bytes(thing: object) -> int | None:
    """The bytes in an array, a text or a long list of scalars. None for anything else."""
    if isinstance(thing, (tuple, list)):
        sample = thing[:: len(thing) // _SAMPLED] if len(thing) >= _SAMPLED else None
        if not (sample and all(isinstance(item, str | int | float) for item in sample)):
            return None
        return sys.getsizeof(thing) + sum(map(sys.getsizeof, sample)) * len(thing) // len(sample)
    if isinstance(thing, np.ndarray):
        labels = _block_bytes(thing.ravel()[:_SAMPLED].tolist()) if thing.dtype == object else None
        return thing.nbytes + (labels or 0) * thing.size // _SAMPLED
    if isinstance(thing, (pa.Array, pa.ChunkedArray)):
        return thing.get_total_buffer_size()
    if isinstance(thing, (bytes, str)):
        return sys.getsizeof(thing)
    return None


def held_bytes(root: object) -> tuple[int, dict[int, int]]:
    """The bytes in small objects that `root` reaches, and by `id` those of each large block.

    Results share their large blocks, such as a table's columns, so a sum should count each only once.
    """
    small, blocks, seen, found = 0, {}, set[int](), [root]
    while found:  # A level at a time, so that the many plain objects are handled inside the interpreter.
        by_type: dict[type, list[Any]] = defaultdict(list)
        for thing in found:
            if id(thing) not in seen:
                seen.add(id(thing))
                by_type[type(thing)].append(thing)
        found, opened = [], []
        for kind, things in by_type.items():
            if issubclass(kind, _CODE):
                continue
            if issubclass(kind, _MAY_BE_BLOCKS):
                candidates, things = things, []
                for thing in candidates:
                    if isinstance(thing, np.ndarray) and isinstance(thing.base, np.ndarray):
                        found.append(thing.base)
                    elif (size := _block_bytes(thing)) is None:
                        things.append(thing)
                    elif size < _SHAREABLE_BYTES:
                        small += size + 100
                    else:
                        blocks[id(thing)] = size
            # A frame's own size would count its arrays again.
            small += 0 if hasattr(kind, "memory_usage") else sum(map(sys.getsizeof, things))
            opened += things
        found += gc.get_referents(*opened)
    return small, blocks
