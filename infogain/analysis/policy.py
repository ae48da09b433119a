"""A model put to use: which of its estimates orders the rows, and which rows are acted on."""

from dataclasses import dataclass
from typing import Any

from infogain.models.model import Model


@dataclass(frozen=True)
class Policy:
    """A row's score is the model's estimate at `event_index`. It is acted on if that reaches `cutoff`."""

    model: Model
    event_index: int
    cutoff: float | None = None

    @property
    def event(self) -> Any:
        """The class of interest; None for a numeric target."""
        return None if self.model.schema.is_numeric else self.model.schema.classes[self.event_index]
