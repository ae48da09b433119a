"""Tell from their labels which of an experiment's groups got nothing."""

import re
from collections.abc import Sequence

from infogain.wording import MISSING

_NAMED = re.compile(r"(.* )?(control|ctrl|hold ?out|held ?out|placebo|baseline)s?( .*)?")
_NOT = "not|no|non|never|without|nicht|kein|keine|ohne|niet|geen|sans|sin"
_NOTHING = re.compile(rf"({_NOT})( .*)?|none|nothing|n|false|0|off|nein|nee|nej|untreated")
_NEGATION = re.compile(rf"(?:(?:{_NOT}|un) ?)(.+)")
_WORD = re.compile(r"[^\W_]+(?:\.\d+)?")


def _plain(label: str) -> str:
    return " ".join(_WORD.findall(label.lower()))


def negations(labels: Sequence[str]) -> list[str]:
    """The labels that deny another of them, as "not called" denies "called"."""
    plain = [_plain(label) for label in labels]
    denied = (_NEGATION.fullmatch(words) for words in plain)
    return [label for label, found in zip(labels, denied, strict=True) if found and found[1] in plain]


def control_among(labels: Sequence[str]) -> str | None:
    """The one label that plainly names the control, or None. A wrong guess would turn help into harm."""
    known = [label for label in labels if label != MISSING]
    for found in (
        [label for label in known if _NAMED.fullmatch(_plain(label))],
        negations(known),
        [label for label in known if _NOTHING.fullmatch(_plain(label))],
    ):
        # Of "control" and "not control", the second is the treated.
        if found := [label for label in found if label not in negations(found)]:
            return found[0] if len(found) == 1 else None
    # Rows that got nothing are often left blank.
    return MISSING if len(known) == 1 < len(labels) else None
