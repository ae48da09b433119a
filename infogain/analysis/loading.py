"""A source as it was read: its table, a profile of each column, and which columns are left out."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from infogain.analysis.cache import Cache
from infogain.analysis.legacy_target import legacy_target
from infogain.analysis.record import Analysis, Reading, Target
from infogain.analysis.roles import Profile
from infogain.analysis.sources import Source
from infogain.analysis.targets import likely_targets, plain_target
from infogain.data.survey.forms import Form, rows_by_text
from infogain.reading import Table

LEFT_OUT = "Left out by choice."
WEIGHTS, COUNTS = "It weights the rows.", "It counts the rows."
UNITS = "It says whose row each is."


@dataclass(eq=False)
class Loaded:
    """A source as it was read. Where `as_chosen` changed its table's forms, `as_read` has it unchanged."""

    source: Source
    reading: Reading
    table: Table
    profiles: Mapping[str, Profile]
    as_read: "Loaded | None" = None

    def as_chosen(self, analysis: Analysis) -> "Loaded":
        """The same, with the orders that were set by hand, and with guessed forms only if they are wanted."""
        read = self.as_read or self
        forms = {
            name: form for name, form in read.table.forms.items() if analysis.recognise or not form.guessed
        }
        for name, order in analysis.orders:
            if name in read.profiles and read.profiles[name].kind == "category":
                forms[name] = Form("scale", tuple(dict.fromkeys(order)))
                if not order:
                    del forms[name]
        return (
            read
            if forms == read.table.forms
            else replace(read, table=read.table.with_forms(forms), as_read=read)
        )

    @property
    def types(self) -> dict[str, str | list[str]]:
        """The `types` by which `read_table` gives this table, with its forms."""
        forms, read = self.table.forms, (self.as_read or self).table.forms
        differ = [name for name in self.profiles if forms.get(name) != read.get(name)]
        return {
            **dict(self.reading.types),
            **{n: list(forms[n].order) if n in forms else "category" for n in differ},
        }

    def bars(self, name: str) -> list[int]:
        """A sketch of a column's distribution. A scale's follows its order."""
        if not ((form := self.table.forms.get(name)) and form.order):
            return self.profiles[name].bars
        rows = rows_by_text(self.table.frame[name])
        return [*(rows.pop(label, 0) for label in form.order), *rows.values()]

    @property
    def n_rows(self) -> int:
        """The number of rows in the whole table, even where `table` holds a sample."""
        return self.source.n_rows(self.table)

    @property
    def key(self) -> Hashable:
        key = self.source.file, self.source.digest, self.reading
        return (*key, tuple(self.table.forms.items())) if self.as_read else key

    @cached_property
    def likely_targets(self) -> list[str]:
        return likely_targets(list(self.profiles.values()))

    @cached_property
    def plain_target(self) -> str | None:
        return plain_target(list(self.profiles.values()))

    def unused(self, analysis: Analysis) -> dict[str, str]:
        """Why each column is left out, as far as can be told without a target."""
        return unused_among(self.candidates(), analysis, self.source.objections)

    def candidates(self, target: str | None = None) -> list[Profile]:
        """The columns besides the target. Ticks and words may all differ, and still be of use."""
        forms = self.table.forms
        return [
            replace(column, objection="", names_rows=False)
            if name in forms and column.distinct > 1
            else column
            for name, column in self.profiles.items()
            if name != target
        ]

    def must_ask(self, target: Target) -> bool:
        """Whether the user has yet to say which column is the outcome."""
        return target.ask and target.column not in self.profiles and self.plain_target is None

    def target_column(self, target: Target) -> str:
        """The column chosen, or the likeliest where the table has no such column."""
        if target.column is not None and target.column in self.profiles:
            return target.column
        if target.ask and self.likely_targets:
            return self.plain_target or self.likely_targets[0]
        return legacy_target(list(self.profiles.values()))


def load(source: Source, reading: Reading, cache: Cache, max_mb: float = 500) -> Loaded:
    def read() -> Loaded:
        table = source.read(reading, max_mb)
        return Loaded(source, reading, table, source.profiles(table))

    return cache.get("table", (source.file, source.digest, reading), read)


def unused_among(others: list[Profile], analysis: Analysis, known: Mapping[str, str]) -> dict[str, str]:
    """Why each unused column is left out. `known` has reasons that the profiles do not."""
    # With nothing else to go on, even a poor column is worth showing.
    objections = {c.name: c.objection for c in others} if not all(c.objection for c in others) else {}
    objections |= known
    if analysis.hold_out.by == "group" and analysis.hold_out.column:
        objections[analysis.hold_out.column] = "It names the groups that are held out."
    use, unused = dict(analysis.use), {}
    for column in others:
        if column.name == analysis.weights.column:
            unused[column.name] = COUNTS if analysis.weights.counts_rows else WEIGHTS
        elif column.name == analysis.unit:
            unused[column.name] = UNITS
        elif not use.get(column.name, not objections.get(column.name)):
            unused[column.name] = objections.get(column.name) or column.objection or LEFT_OUT
    return unused
