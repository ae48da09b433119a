"""One choice of the analysis, as a control that proposes a new record."""

from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

from infogain.analysis.links import SPELLINGS
from infogain.ui.state import session
from infogain.ui.widgets import fields
from infogain.ui.widgets.decimals import decimal
from infogain.ui.widgets.view import forget

# In another tree, the same place would be a node that the user never chose.
_SHAPING_THE_TREE = {"reading", "use", "target", "weights", "date_parts", "hold_out", "tree"}
_PLACES_IN_THE_TREE = ("node", "zoom", "force", "threshold")
_PLACES_IN_A_TALK = ("step", "round", "gradient_round", "beat", "guess")


@dataclass(frozen=True)
class Setting:
    """`key` is its name in `links.SPELLINGS`, which gives its place in the record and its range.

    A change puts the settings and options named in `clears` back to their defaults.
    """

    key: str
    label: str
    titles: Mapping[Any, str] | Collection[str] = ()
    _: KW_ONLY
    help: str | None = None
    clears: tuple[str, ...] = ()

    def get(self) -> Any:
        return session.analysis().at(SPELLINGS[self.key][0])

    def set(self, value: Any) -> None:
        analysis, defaults = session.analysis(), session.workspace().defaults
        for path in (SPELLINGS[key][0] for key in self.clears if key in SPELLINGS):
            analysis = analysis.changed(path, defaults.at(path))
        forget(*self.clears)
        if SPELLINGS[self.key][0].partition(".")[0] in _SHAPING_THE_TREE:
            forget(*_PLACES_IN_THE_TREE)
        if self.key in ("target", "target_as"):
            forget(*_PLACES_IN_A_TALK)
        session.propose(analysis.changed(SPELLINGS[self.key][0], value))

    def put(self, column: str, value: Any) -> None:
        """For a setting that is made column by column."""
        self.set(tuple({**dict(self.get()), column: value}.items()))

    def select(self, **looks: Any) -> Any:
        fields.select(self.key, self.label, self.titles, self.get(), self.set, help=self.help, **looks)
        return self.get()

    def segments(self, **looks: Any) -> Any:
        fields.segments(self.key, self.label, self.titles, self.get(), self.set, help=self.help, **looks)
        return self.get()

    def number(self, **looks: Any) -> Any:
        span: Any = SPELLINGS[self.key][1]
        fields.number(
            self.key, self.label, span.low, span.high, self.get(), self.set, help=self.help, **looks
        )
        return self.get()

    def decimal(self) -> None:
        span: Any = SPELLINGS[self.key][1]
        decimal(self.key, self.label, self.get(), self.set, low=span.low, high=span.high, help=self.help)

    def text(self, **looks: Any) -> str:
        fields.text(self.key, self.label, self.get(), self.set, help=self.help, **looks)
        return self.get()

    def toggle(self, **looks: Any) -> bool:
        fields.toggle(self.key, self.label, self.get(), self.set, help=self.help, **looks)
        return self.get()
