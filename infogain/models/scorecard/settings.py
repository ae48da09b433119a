"""The options of a points card."""

from dataclasses import dataclass
from typing import Any

from infogain.models.gradient.monotone import Monotone, as_pairs
from infogain.options import ModelSettings, option

MAX_COLUMNS, MAX_GROUPS = 10, 6


@dataclass(frozen=True)
class CardSize(ModelSettings):
    """How large a card may be. This is the part of its settings that an analysis holds."""

    saved_prefix = "card_"

    max_columns: int = option(
        MAX_COLUMNS,
        "The most attributes on the card, up to 10. One that does not help is left off.",
        least=1,
        most=MAX_COLUMNS,
        link="card_columns",
        between=(1, MAX_COLUMNS),
        label="Most columns",
        help="A column that does not help is left off anyway.",
    )
    max_groups: int = option(
        MAX_GROUPS,
        "The most groups of each attribute, from 2 to 6. A group of blanks counts as one.",
        least=2,
        most=MAX_GROUPS,
        link="card_groups",
        between=(2, MAX_GROUPS),
        label="Most groups in a column",
        help="A group of blanks counts as one.",
    )


@dataclass(frozen=True)
class CardSettings(CardSize):
    """The arguments of `scorecard`. An analysis takes the last two from its target and its boosting."""

    event: Any = option(
        None,
        "The class that more points make likelier. None takes an obvious yes, or else the rarer class.",
        type_text="label",
    )
    monotone: Monotone = option(
        (),
        "For some numbers or scales, 1 if the later class may only get likelier as they rise, or -1 if only "
        "less likely, as in `gradient_boost`. It is about the later class whichever `event` is.",
        type_text="dict",
    )

    def __post_init__(self) -> None:
        as_pairs(self.monotone)  # Only to check it.
        super().__post_init__()
