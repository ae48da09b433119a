"""A bounded store of results, keyed on content."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Result = TypeVar("Result")


class Cache:
    """Keeps the latest few results of each kind, so that many cheap ones cannot push a costly one out."""

    def __init__(self, per_kind: int) -> None:
        self._per_kind = per_kind
        self._kinds: defaultdict[str, OrderedDict[Hashable, Any]] = defaultdict(OrderedDict)
        self._lock = threading.Lock()

    def get(self, kind: str, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self._lock:
            results = self._kinds[kind]
            if key in results:
                results.move_to_end(key)
                return results[key]
        result = compute()  # Outside the lock, so that one visitor's long job holds up no other.
        with self._lock:
            results[key] = result
            while len(results) > self._per_kind:
                results.popitem(last=False)
        return result
