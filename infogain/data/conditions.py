"""What a branch asks of a row, as data that describes itself."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from infogain.data.columns import value_text
from infogain.data.kinds import Kind
from infogain.wording import MISSING, counted, label_text, listed


@dataclass(frozen=True)
class Condition:
    """A category among `levels`, or `low` < value <= `high`. A blank passes where `blank` is true."""

    attribute: str
    kind: Kind
    blank: bool
    levels: tuple[Any, ...] = ()
    low: float = -math.inf
    high: float = math.inf

    @property
    def only_blank(self) -> bool:
        return not self.levels if self.kind == "category" else self.low >= self.high

    def both(self, other: "Condition") -> "Condition":
        allowed = set(other.levels)
        return replace(
            self,
            blank=self.blank and other.blank,
            levels=tuple(level for level in self.levels if level in allowed),
            low=max(self.low, other.low),
            high=min(self.high, other.high),
        )

    def label(self, limit: int = 1_000_000) -> str:
        """The condition without its attribute, as it stands on an edge. `limit` caps the levels named."""
        if self.only_blank:
            return MISSING
        if self.kind == "category":
            names = [label_text(level) for level in self.levels] + [MISSING] * self.blank
            if len(names) > limit:
                names[limit:] = [counted(len(names) - limit, "other")]
            return listed(names, len(names), "or")
        bounds = [(">", self.low), ("≤", self.high)]
        parts = [f"{sign} {value_text(bound, self.kind)}" for sign, bound in bounds if math.isfinite(bound)]
        return (" and ".join(parts) or "not missing") + " or missing" * self.blank

    def text(self, limit: int = 1_000_000) -> str:
        if self.only_blank:
            return f"{self.attribute} is missing"
        label = self.label(limit)
        return f"{self.attribute} {'is ' * (self.kind == 'category' or label == 'not missing')}{label}"


def conjunction(conditions: Sequence[Condition], limit: int) -> str:
    """Joined by "and", with brackets round any that says "or"."""
    texts = [condition.text(limit) for condition in conditions]
    return " and ".join(f"({text})" if " or " in text and len(texts) > 1 else text for text in texts)


def merged(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """One condition per attribute, in order of first mention."""
    by_attribute: dict[str, Condition] = {}
    for condition in conditions:
        earlier = by_attribute.get(condition.attribute)
        by_attribute[condition.attribute] = earlier.both(condition) if earlier else condition
    return tuple(by_attribute.values())
