"""How much memory a result holds on to."""

import gc
import sys
from types import BuiltinFunctionType, FunctionType, ModuleType

import numpy as np
import pyarrow as pa

_CODE = (type, ModuleType, FunctionType, BuiltinFunctionType)
_SHAREABLE_BYTES = 4096
_SAMPLED = 64


def _block_bytes(thing: object) -> int | None:
    """The bytes in an array, a text or a long list of scalars. None for anything else."""
    if isinstance(thing, np.ndarray):
        labels = _block_bytes(thing.ravel()[:_SAMPLED].tolist()) if thing.dtype == object else None
        return thing.nbytes + (labels or 0) * thing.size // _SAMPLED
    if isinstance(thing, (pa.Array, pa.ChunkedArray)):
        return thing.get_total_buffer_size()
    if isinstance(thing, (bytes, str)):
        return sys.getsizeof(thing)
    if isinstance(thing, (tuple, list)) and len(thing) >= _SAMPLED:
        sample = thing[:: len(thing) // _SAMPLED]
        if all(isinstance(item, str | int | float) for item in sample):
            return sys.getsizeof(thing) + sum(map(sys.getsizeof, sample)) * len(thing) // len(sample)
    return None


def held_bytes(root: object) -> tuple[int, dict[int, int]]:
    """The bytes in small objects that `root` reaches, and by `id` those of each large block.

    Results share their large blocks, such as a table's columns, so a sum should count each only once.
    """
    small, blocks, seen, waiting = 0, {}, set(), [root]
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen:
            continue
        while isinstance(thing, np.ndarray) and isinstance(thing.base, np.ndarray):
            thing = thing.base
        if id(thing) in seen or isinstance(thing, _CODE):
            continue
        seen.add(id(thing))
        size = _block_bytes(thing)
        if size is None:
            small += sys.getsizeof(thing) if not hasattr(thing, "memory_usage") else 0
            waiting += gc.get_referents(thing)
        elif size < _SHAREABLE_BYTES:
            small += size + 100
        else:
            blocks[id(thing)] = size
    return small, blocks
