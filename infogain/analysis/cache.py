"""A store of results, keyed on content and bounded in bytes."""

import copy
import math
import threading
import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, TypeVar

from infogain.analysis.sizes import held_bytes
from infogain.progress import checkpoint

Result = TypeVar("Result")
Guard = Callable[[], AbstractContextManager[object]]
_Key = tuple[Hashable, str, Hashable]


@dataclass
class _CachedResult:
    result: Any
    small_bytes: int
    blocks: dict[int, int]
    used_at: float = field(default_factory=time.monotonic)


class _Store:
    """The entries, least recently used first, and their size with each shared block counted once."""

    def __init__(self, max_bytes: float) -> None:
        self.max_bytes = max_bytes
        self.entries: OrderedDict[_Key, _CachedResult] = OrderedDict()
        self.holders: Counter[int] = Counter()
        self.size = 0

    def add(self, key: _Key, entry: _CachedResult) -> None:
        self.entries[key] = entry
        self.size += entry.small_bytes + sum(size for b, size in entry.blocks.items() if not self.holders[b])
        self.holders.update(entry.blocks.keys())

    def remove(self, key: _Key) -> None:
        entry = self.entries.pop(key)
        self.size -= entry.small_bytes
        for block, size in entry.blocks.items():
            self.holders[block] -= 1
            if not self.holders[block]:
                self.size -= size
                del self.holders[block]


class Cache:
    """A least-recently-used cache, limited in bytes. Threads that ask for one result compute it once."""

    def __init__(self, max_bytes: float = 2e9) -> None:
        self._owner: Hashable = None
        self._guard: Guard = nullcontext
        self._store = _Store(max_bytes)
        self._under_way: set[_Key] = set()
        self._changed = threading.Condition()

    @property
    def size(self) -> int:
        return self._store.size

    @property
    def max_bytes(self) -> float:
        return self._store.max_bytes

    def resize(self, max_bytes: float) -> None:
        """Set the limit, for every view of this cache, and drop the results that pass it."""
        self._store.max_bytes = max_bytes
        self.shrink(max_bytes)

    def private(self, owner: Hashable, guard: Guard = nullcontext) -> "Cache":
        """A view of this cache whose results only `owner` gets. Each is computed inside `guard()`."""
        part = copy.copy(self)
        part._owner, part._guard = owner, guard
        return part

    def get(self, kind: str, key: Hashable, compute: Callable[[], Result]) -> Result:
        """The stored result for `kind` and `key`, computed first if there is none."""
        place = self._owner, kind, key
        if entry := self._found(place):
            return entry.result
        with self._guard():
            with self._changed:
                self._changed.wait_for(lambda: place not in self._under_way)
                if entry := self._found(place):
                    return entry.result
                self._under_way.add(place)
            try:
                checkpoint()
                result = compute()  # Outside the lock, so that one visitor's long job holds up no other.
                self._keep(place, _CachedResult(result, *held_bytes((key, result))))
                return result
            finally:
                # If the job failed or was abandoned, the next in line takes it up.
                with self._changed:
                    self._under_way.remove(place)
                    self._changed.notify_all()

    def has(self, kind: str, key: Hashable) -> bool:
        return self._found((self._owner, kind, key)) is not None

    def _found(self, place: _Key) -> _CachedResult | None:
        with self._changed:
            if entry := self._store.entries.get(place):
                self._store.entries.move_to_end(place)
                entry.used_at = time.monotonic()
            return entry

    def _keep(self, place: _Key, entry: _CachedResult) -> None:
        with self._changed:
            self._store.add(place, entry)
            if entry.small_bytes + sum(entry.blocks.values()) > self.max_bytes:
                self._store.remove(place)
            self.shrink(self.max_bytes)

    def shrink(self, max_bytes: float, used_before: float = math.inf) -> bool:
        """Drop the least recently used results until `max_bytes` are left, and return whether any went.

        Results used since the monotonic time `used_before` are kept.
        """
        with self._changed:
            entries, count = self._store.entries, len(self._store.entries)
            while entries and self.size > max_bytes and next(iter(entries.values())).used_at < used_before:
                self._store.remove(next(iter(entries)))
            return len(entries) < count

    def forget(self) -> None:
        """Drop all of this owner's results."""
        with self._changed:
            for place in [place for place in self._store.entries if place[0] == self._owner]:
                self._store.remove(place)
