"""The user's own words for a row and for the outcome, which sentences use in place of column names."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from infogain.wording import counted, in_sentence, listed, quoted, shortened


@dataclass(frozen=True)
class Words:
    """`plural` says what the rows are, such as "employees".

    For classes, `outcome` finishes the sentence "16% of them…", as "left" does. For an amount it names it.
    """

    plural: str = "rows"
    outcome: str = ""

    @classmethod
    def of(cls, target: str, event: Any, plural: str = "", outcome: str = "") -> "Words":
        """The words given, or else plain ones made from the target and its class of interest."""
        default = (
            in_sentence(target, 40) if event is None else f"have {shortened(target, 40)} {quoted(event)}"
        )
        return cls(shortened(plural, 30) or "rows", shortened(outcome, 40) or default)

    @classmethod
    def of_answers(cls, target: str, labels: Sequence[Any], are_opinions: bool) -> "Words":
        """Plain words for an outcome of one or several `labels`. Opinions are what respondents answered."""
        named = listed([quoted(label) for label in labels], 4, "or")
        return (
            cls("respondents", f"answered {named}")
            if are_opinions
            else cls("rows", f"have {shortened(target, 40)} {named}")
        )

    def count(self, rows: float, kind: str = "") -> str:
        """Such as "250 held-out employees", where `kind` is "held-out". A single one is always a row."""
        return counted(round(float(rows)), f"{kind} row".strip(), f"{kind} {self.plural}".strip())
