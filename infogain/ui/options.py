"""Settings that survive page switches and travel in links. Text that is no valid value gives the default."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

from infogain.ui import session

Value = TypeVar("Value")


@dataclass(frozen=True)
class Option(Generic[Value]):
    """A change of this option forgets the settings named in `clears`."""

    key: str
    label: str
    default: Value
    _: KW_ONLY
    help: str | None = None
    clears: tuple[str, ...] = ()

    def parse(self, text: str) -> Value:
        raise NotImplementedError

    def write(self, value: Value) -> str:
        return "" if value is None else str(value)

    def get(self) -> Value:
        space = session.workspace()
        for layer in space.settings, space.defaults:
            with suppress(LookupError, ValueError, TypeError, OverflowError, RecursionError):
                return self.parse(layer[self.key])
        return self.default

    def set(self, value: Value) -> None:
        forget(*self.clears)
        session.workspace().settings[self.key] = self.write(value)

    def bound(self) -> dict[str, Any]:
        return bound(self.key, self.get(), self.set) | {"label": self.label, "help": self.help}


def forget(*keys: str) -> None:
    for key in keys:
        session.workspace().settings.pop(key, None)


def bound(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show `value` and report changes, keeping no state of its own."""
    # Sent on every run, since a widget in a closed popover or with a new range starts from nothing in the
    # browser; but not straight back to the widget in use, where it would undo a quick second click.
    if not st.session_state.pop(f"{key} changed", False) or st.session_state.get(key) != value:
        st.session_state[key] = value

    def report() -> None:
        st.session_state[f"{key} changed"] = True
        on_change(st.session_state[key])

    return {"key": key, "on_change": report}


def pick(
    key: str, label: str, titles: Mapping[str, str], value: str, on_change: Callable[[str], None]
) -> None:
    """A list whose titles can change. The browser remembers the title, so the title must be the value."""
    by_title = {title: choice for choice, title in titles.items()}
    st.selectbox(
        label, by_title, **bound(key, titles[value], lambda title: on_change(by_title.get(title, value)))
    )


@dataclass(frozen=True)
class Choice(Option[Any]):
    """`choices` are the values, or a mapping from each to its title."""

    choices: Mapping[str, str] | Iterable[str]

    def parse(self, text: str) -> str:
        return {choice: choice for choice in self.choices}[text]

    def _title(self, choice: str) -> str:
        return self.choices.get(choice, choice) if isinstance(self.choices, Mapping) else choice

    def select(self, **looks: Any) -> Any:
        st.selectbox(options=list(self.choices), format_func=self._title, **self.bound(), **looks)
        return self.get()

    def segments(self, **looks: Any) -> Any:
        """Only for titles of our own, since these are Markdown."""
        choices = list(self.choices)
        st.segmented_control(options=choices, format_func=self._title, required=True, **self.bound(), **looks)
        return self.get()


@dataclass(frozen=True)
class Number(Option[Any]):
    """Whole where `low` is. With `unset`, the words for it, the field may be left empty."""

    low: float
    high: float
    step: float = 1
    unset: str = ""

    def parse(self, text: str) -> float | None:
        if self.unset and not text:
            return None
        if not self.low <= (value := type(self.low)(text)) <= self.high:
            raise ValueError(text)
        return value

    def field(self, **looks: Any) -> Any:
        looks |= {"value": None, "placeholder": self.unset} if self.unset else {}
        looks |= {"format": "%g"} if isinstance(self.low, float) else {}
        st.number_input(min_value=self.low, max_value=self.high, step=self.step, **self.bound(), **looks)
        return self.get()


class Switch(Option[bool]):
    def parse(self, text: str) -> bool:
        return {"1": True, "0": False}[text]

    def write(self, value: bool) -> str:
        return str(int(value))

    def toggle(self) -> bool:
        st.toggle(**self.bound())
        return self.get()


class Text(Option[str]):
    def parse(self, text: str) -> str:
        return text

    def field(self, **looks: Any) -> str:
        st.text_input(**self.bound(), **looks)
        return self.get()


@dataclass(frozen=True)
class Entries(Option[dict[str, Any]]):
    """A JSON object, of which only the entries that pass `valid` count."""

    valid: Callable[[Any], bool]

    def parse(self, text: str) -> dict[str, Any]:
        return {
            name: value
            for name, value in dict(json.loads(text)).items()
            if self.valid(value) and isinstance(name, str)
        }

    def write(self, value: dict[str, Any]) -> str:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    def put(self, name: str, value: Any) -> None:
        self.set({**self.get(), name: value})
