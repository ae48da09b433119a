"""The control for one option of the analysis. Using it proposes a new Analysis record."""

from typing import Any

from infogain.analysis.links import LINKED, SPELLINGS
from infogain.ui.state import session
from infogain.ui.widgets import fields
from infogain.ui.widgets.decimals import decimal
from infogain.ui.widgets.view import forget

# A change to these parts of the record grows another tree, in which the chosen node would be another node.
_SHAPING_THE_TREE = {
    "reading",
    "use",
    "target",
    "weights",
    "date_parts",
    "orders",
    "recognise",
    "hold_out",
    "tree",
}
_PLACES_IN_THE_TREE = ("node", "zoom", "force", "threshold")
_PLACES_IN_A_TALK = ("step", "round", "gradient_round", "beat", "guess")


class Setting:
    """The option whose link name is `key`."""

    def __init__(self, key: str) -> None:
        self.key, self.option = key, LINKED[key]
        self.label, self.help, self.clears = self.option.label, self.option.help, self.option.clears
        self.titles = self.option.choices or self.option.literals

    def get(self) -> Any:
        return session.analysis().at(self.option.path)

    def set(self, value: Any) -> None:
        """Change the option, and put what it `clears` back to the table's defaults."""
        analysis, defaults = session.analysis(), session.workspace().defaults
        for path in (LINKED[key].path for key in self.clears if key in LINKED):
            analysis = analysis.changed(path, defaults.at(path))
        forget(*self.clears)
        if self.option.path.partition(".")[0] in _SHAPING_THE_TREE:
            forget(*_PLACES_IN_THE_TREE)
        if self.key in ("target", "target_as"):
            forget(*_PLACES_IN_A_TALK)
        session.propose(analysis.changed(self.option.path, value))

    def put(self, column: str, value: Any) -> None:
        """Change one column's value, in an option that has a value for each."""
        self.set(tuple({**dict(self.get()), column: value}.items()))

    def show(self) -> None:
        """Draw the control that suits the option's type."""
        by_type: dict[type, Any] = {bool: self.toggle, int: self.number, float: self.decimal}
        by_type.get(self.option.value_type, self.select if self.titles else self.text)()

    def select(self, **looks: Any) -> Any:
        fields.select(self.key, self.label, self.titles, self.get(), self.set, help=self.help, **looks)
        return self.get()

    def segments(self, **looks: Any) -> Any:
        fields.segments(self.key, self.label, self.titles, self.get(), self.set, help=self.help, **looks)
        return self.get()

    def number(self, **looks: Any) -> Any:
        span: Any = SPELLINGS[self.key][1]
        looks = {"help": self.help, "unset": self.option.unset, **looks}
        fields.number(self.key, self.label, span.low, span.high, self.get(), self.set, **looks)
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
