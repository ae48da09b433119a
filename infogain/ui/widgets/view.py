"""What is being looked at: a tab, a step, a node, a calculator's input. None of it changes a result.

These are kept as text beside the analysis, survive page switches and travel in links. Text that is no
valid value gives the default. A choice that does change results is a `controls.Setting`.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Any

from infogain.analysis.spellings import UNREADABLE, Between, OneOf, Spelling
from infogain.ui.state import session
from infogain.ui.widgets import fields


@dataclass(frozen=True)
class ViewValue:
    """One value of the view, stored under `key`. Changing it resets the values named in `clears`."""

    key: str
    label: str
    default: Any
    _: KW_ONLY
    help: str | None = None
    clears: tuple[str, ...] = ()

    def spelling(self) -> Spelling:
        return Spelling()

    def get(self) -> Any:
        with suppress(*UNREADABLE):
            return self.spelling().parse(session.workspace().view[self.key])
        return self.default

    def set(self, value: Any) -> None:
        forget(*self.clears)
        session.workspace().view[self.key] = self.spelling().write(value)


def forget(*keys: str) -> None:
    for key in keys:
        session.workspace().view.pop(key, None)


@dataclass(frozen=True)
class Choice(ViewValue):
    """One of several `choices`: the values, or a mapping from each to its title."""

    choices: Mapping[str, str] | Collection[str]

    def spelling(self) -> Spelling:
        return OneOf(self.choices)

    def select(self, **looks: Any) -> Any:
        fields.select(self.key, self.label, self.choices, self.get(), self.set, help=self.help, **looks)
        return self.get()

    def segments(self, **looks: Any) -> Any:
        fields.segments(self.key, self.label, self.choices, self.get(), self.set, help=self.help, **looks)
        return self.get()


@dataclass(frozen=True)
class Number(ViewValue):
    """A whole number from `low` to `high`."""

    low: int
    high: int

    def spelling(self) -> Spelling:
        return Between(self.low, self.high)

    def field(self, **looks: Any) -> Any:
        fields.number(
            self.key, self.label, self.low, self.high, self.get(), self.set, help=self.help, **looks
        )
        return self.get()


class Text(ViewValue):
    def field(self, **looks: Any) -> str:
        fields.text(self.key, self.label, self.get(), self.set, help=self.help, **looks)
        return self.get()
