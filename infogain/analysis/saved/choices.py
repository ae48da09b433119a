"""The Analysis record as JSON: in a saved file, and in a browser's storage.

`Choices` has a field for each declared option. A name, once released, keeps its type, its default and its
meaning for good.
"""

from typing import Annotated, Any, Literal, get_origin

import msgspec
import numpy as np

from infogain.analysis.links import SPELLINGS
from infogain.analysis.record import OPTIONS, Analysis, Change, HandEdits
from infogain.analysis.spellings import UNREADABLE
from infogain.errors import InputError
from infogain.models.saved.records import Count, Record
from infogain.models.saved.text import decoded
from infogain.models.trees.steering import Edit
from infogain.options import Option
from infogain.wording import quoted

MAX_EDITS = 1_000


class HandEdit(Record, frozen=True):
    """One change by hand. `steps` is the size that "prune" cuts to. `place` is where it was made."""

    action: Literal["leaf", "split", "prune"]
    path: tuple[Count, ...] = ()
    attribute: str | None = None
    threshold: str | int | float | None = None
    steps: Count = 0
    place: str = ""


class ByHand(Record, frozen=True):
    made_on: str
    edits: Annotated[tuple[HandEdit, ...], msgspec.Meta(max_length=MAX_EDITS)]


def _field(name: str, option: Option) -> tuple[str, Any, Any]:
    """The name, type and default of an option's field in `Choices`."""
    if option.annotation is HandEdits:
        return name, ByHand | None, None
    if get_origin(option.saved_type) is dict:
        return name, option.saved_type, msgspec.field(default_factory=dict)
    return name, option.saved_type or option.annotation, option.default


_SAVED = {option.saved or option.link or option.name: option for option in OPTIONS}
# For each name in the file, its path in the Analysis record.
PATHS = {name: option.path for name, option in _SAVED.items()}
Choices: Any = msgspec.defstruct(
    "Choices", [_field(*named) for named in _SAVED.items()], bases=(Record,), module=__name__
)
_DEFAULTS = Choices()
_LINK_SPELLINGS = dict(SPELLINGS.values())


def analysis_json(analysis: Analysis) -> str:
    """The choices that are off their defaults, as JSON."""
    return msgspec.json.encode(choices_of(analysis)).decode()


def analysis_from_json(text: str | bytes) -> Analysis:
    """The inverse of `analysis_json`. Anything else is an InputError."""
    return analysis_of(decoded(text, Choices))


def choices_of(analysis: Analysis) -> Choices:
    """The analysis in the form in which it is saved."""
    chosen = {name: _saved(analysis.at(path), getattr(_DEFAULTS, name)) for name, path in PATHS.items()}
    return Choices(**{name: value for name, value in chosen.items() if value != getattr(_DEFAULTS, name)})


def _saved(value: Any, default: object) -> Any:
    if isinstance(value, HandEdits):
        places = value.places or [""] * len(value.changes)
        return (
            ByHand(value.made_on, tuple(map(_edit, value.changes, places))) if value != HandEdits() else None
        )
    return dict(value) if isinstance(default, dict) else _plain(value)


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _edit(change: Change, place: str) -> HandEdit:
    if not isinstance(change, Edit):
        return HandEdit("prune", steps=int(change), place=place)
    path = tuple(map(int, change.path))
    return HandEdit(change.action, path, change.attribute, _plain(change.threshold), place=place)


def analysis_of(choices: Choices) -> Analysis:
    """The Analysis that saved choices stand for. A value that no control could give is an InputError."""
    analysis = Analysis()
    for name, path in PATHS.items():
        value = getattr(choices, name)
        try:
            if path == "by_hand":
                value = _hand_edits(value)
            elif isinstance(value, dict):
                value = tuple(value.items())
            elif value != getattr(_DEFAULTS, name) and (spelling := _LINK_SPELLINGS.get(path)):
                spelling.parse(spelling.write(value))
            analysis = analysis.changed(path, value)
        except UNREADABLE:
            raise InputError(
                f"The saved analysis has a value for {quoted(name)} that cannot be used."
            ) from None
    return analysis


def _hand_edits(saved: ByHand | None) -> HandEdits:
    if saved is None:
        return HandEdits()
    changes = tuple(
        edit.steps if edit.action == "prune" else Edit(edit.action, edit.path, edit.attribute, edit.threshold)
        for edit in saved.edits
    )
    places = tuple(edit.place for edit in saved.edits)
    return HandEdits(saved.made_on, changes, places if any(places) else ())
