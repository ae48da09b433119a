"""How each kind of value is written in a link. Text that is no such value raises one of `UNREADABLE`."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, get_args, get_origin

import msgspec

from infogain.analysis.record import ByColumn, Change, HandEdits
from infogain.models.trees.steering import Edit
from infogain.options import Option

UNREADABLE = (LookupError, ValueError, TypeError, OverflowError, RecursionError)


class Spelling:
    """How a value is read from a link's text, and written as such text. This base takes any text as it is."""

    def parse(self, text: str) -> Any:
        return text

    def write(self, value: Any) -> str:
        return "" if value is None else str(value)


class Name(Spelling):
    """A column's or a class's name, or none."""

    def parse(self, text: str) -> str | None:
        return text or None


class Names(Spelling):
    """Several names, as a JSON list."""

    def parse(self, text: str) -> tuple[str, ...]:
        if not isinstance(names := json.loads(text), list):
            raise TypeError(text)
        return tuple(name for name in names if isinstance(name, str))

    def write(self, value: tuple[str, ...]) -> str:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


@dataclass(frozen=True)
class OneOf(Spelling):
    """One of some fixed words."""

    choices: Collection[str]

    def parse(self, text: str) -> str:
        if text not in self.choices:
            raise ValueError(text)
        return text


@dataclass(frozen=True)
class Between(Spelling):
    """A number, which is whole where `low` is. An `optional` one may be left empty."""

    low: float
    high: float
    optional: bool = False

    def parse(self, text: str) -> float | None:
        if self.optional and not text:
            return None
        if not self.low <= (value := type(self.low)(text)) <= self.high:
            raise ValueError(text)
        return value


class Flag(Spelling):
    """True as 1, and False as 0."""

    def parse(self, text: str) -> bool:
        return {"1": True, "0": False}[text]

    def write(self, value: bool) -> str:
        return str(int(value))


@dataclass(frozen=True)
class PerColumn(Spelling):
    """A JSON object with a value for each column. Values that are not of `value_type` are dropped."""

    value_type: Any

    def _is_valid(self, value: object) -> bool:
        try:
            msgspec.convert(value, self.value_type)
        except (msgspec.ValidationError, UnicodeError):
            return False
        return True

    def parse(self, text: str) -> ByColumn[Any]:
        return tuple(
            (name, tuple(value) if isinstance(value, list) else value)
            for name, value in dict(json.loads(text)).items()
            if isinstance(name, str) and self._is_valid(value)
        )

    def write(self, value: ByColumn[Any]) -> str:
        return json.dumps(dict(value), ensure_ascii=False, separators=(",", ":"))


class HandEditsSpelling(Spelling):
    """A JSON list: the signature, then each change, and last any places under "at"."""

    def parse(self, text: str) -> HandEdits:
        if not text:
            return HandEdits()
        signature, *entries = json.loads(text)
        places = tuple(map(str, entries.pop()["at"])) if entries and isinstance(entries[-1], dict) else ()
        if places and len(places) != len(entries):
            raise ValueError(text)
        return HandEdits(str(signature), tuple(map(_change, entries)), places)

    def write(self, value: HandEdits) -> str:
        entries: list[object] = [
            [c.action, c.path, c.attribute, c.threshold] if isinstance(c, Edit) else c for c in value.changes
        ]
        if value.places:
            entries.append({"at": value.places})
        return json.dumps([value.made_on, *entries], separators=(",", ":"))


def spelling_of(option: Option) -> Spelling:
    """How a link writes an option, which follows from its type."""
    kind = option.value_type
    if choices := option.choices or option.literals:
        return OneOf(tuple(choices))
    if option.between:
        low, high = option.between
        return Between(kind(low), kind(high), option.is_optional)
    if get_origin(option.saved_type) is dict:
        return PerColumn(get_args(option.saved_type)[1])
    if kind is str:
        return Name() if option.is_optional else Spelling()
    if kind in (int, float):
        raise TypeError(f"The option {option.path} needs `between`, the bounds of its control.")
    return {bool: Flag(), tuple[str, ...]: Names(), HandEdits: HandEditsSpelling()}[kind]


def _change(entry: int | list) -> Change:
    if isinstance(entry, int):
        return max(entry, 0)
    action, path, attribute, threshold = entry
    return Edit(
        "leaf" if action == "leaf" else "split",
        tuple(int(branch) for branch in path),
        None if attribute is None else str(attribute),
        threshold if threshold is None or isinstance(threshold, str) else float(threshold),
    )
