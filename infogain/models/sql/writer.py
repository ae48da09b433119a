"""Write a model's query, as a list of rules or as sums of such lists."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from infogain.data.conditions import Condition
from infogain.data.schema import Schema
from infogain.errors import require_cutoff, require_switch
from infogain.information.measures import TIE
from infogain.models.sql.columns import Columns, stored_kind
from infogain.models.sql.query import Query, Step, as_word
from infogain.models.sql.raw import RawColumns
from infogain.models.sql.syntax import Syntax

_TERMS_PER_BRACKET = 40  # Databases limit how deep an expression nests, and a plain sum nests once a term.
_LARGEST_EXPONENT = 700  # Beyond it, EXP raises an error in some databases.
_ZONE_NOTE = "/* If the training dates had time zones, they were taken in UTC: run this in UTC too. */"
_SIGNS = {">": " gt ", "<": " lt ", "=": " eq ", "+": " plus ", "-": " minus ", "≥": " ge ", "≤": " le "}

# The first rule whose conditions all hold gives the value, which may be a list of further rules.
# The last rule has no conditions.
Rules = Sequence[tuple[tuple[Condition, ...], Any]]
Sum = tuple[float, Sequence[Rules]]  # A baseline, and the terms that are added to it.


class SqlWriter:
    """Writes one query. With a `cutoff`, it adds the decision on the estimate whose index is `event`."""

    def __init__(
        self,
        schema: Schema,
        used: Sequence[int],
        table: str,
        syntax: Syntax,
        *,
        scores: bool = False,
        raw: bool = False,
        event: int = 0,
        cutoff: float | None = None,
    ) -> None:
        require_switch("scores", scores)
        require_switch("raw", raw)
        require_cutoff(cutoff)
        self.schema, self.syntax = schema, syntax
        self.scores, self.event, self.cutoff = scores, event, cutoff
        self.query = Query(syntax, table, schema.columns)
        self._prediction = self.query.name("prediction")
        fields = [schema.fields[index] for index in used]
        self.columns = (RawColumns if raw else Columns)(self.query, fields)
        self._has_local_dates = syntax.spelling.local and not raw and "date" in map(stored_kind, fields)

    @property
    def needs_estimates(self) -> bool:
        return bool(self.scores) or self.cutoff is not None

    def predicted(self, rules: Rules) -> str:
        """The query for rules whose values are the predictions."""
        return self._select(self._case(rules, "\n    ", self.schema.is_numeric), {})

    def numbered(self, rules: Rules, answers: Mapping[int, tuple[Any, Sequence[float]]]) -> str:
        """The query for rules whose values are numbers, each of which has a prediction and estimates."""
        (number,) = self.query.step({"rule_number": self._case(rules, "\n    ", False)})

        def by_number(values: Sequence[str]) -> str:
            whens = "".join(f"\n    WHEN {n} THEN {value}" for n, value in zip(answers, values, strict=True))
            return f"CASE {number}{whens}\n  END"

        predictions, estimates = zip(*answers.values(), strict=True)
        columns = [
            self.syntax.double(by_number([self.syntax.amount(value) for value in column]))
            for column in zip(*estimates, strict=True)
        ]
        outputs = self._probabilities(columns)
        if self.cutoff is not None:
            acts = [str(int(row[self.event] >= self.cutoff)) for row in estimates]
            outputs[self.query.name("decision")] = by_number(acts)
        if self.schema.is_numeric:
            return self._select(columns[0], outputs | {number: number})
        labels = by_number([self.syntax.literal(label) for label in predictions])
        return self._select(labels, outputs | {number: number})

    def amount(self, added: Sum, is_log: bool, is_floored: bool) -> str:
        """The query for an amount that is a sum: or its exponential, or the sum but at least 0."""
        amount = self._total(*added)
        if is_log:
            amount = self._exp(amount, abs(added[0]) + sum(map(_largest_value, added[1])), 1)
        elif is_floored:
            amount = self.syntax.greatest([amount, self.syntax.amount(0.0)])
        if self.cutoff is not None:
            (amount,) = self.query.step({"score": amount})
        return self._select(amount, self._decision([amount]))

    def added(self, sums: Sequence[Sum], handicaps: Sequence[float] | None = None, scale: int = 1) -> str:
        """The query for an additive model: one sum for two classes, or else one per class.

        The class with the largest sum less its handicap wins. By default the handicaps give ties to the first
        class. The sums times `scale` are the log-odds.
        """
        totals = [self._total(*one) for one in sums]
        reach = scale * max(abs(baseline) + sum(map(_largest_value, terms)) for baseline, terms in sums)
        if len(self.schema.classes) == 1:
            return self._select(self.syntax.literal(self.schema.classes[0]), self._estimated(["1.0"]))
        if len(sums) == 1:
            return self._logistic(totals[0], handicaps[0] if handicaps else TIE, reach, scale)
        return self._softmax(totals, handicaps or [TIE * k for k in range(len(sums))], reach, scale)

    def totalled(self, terms: Sequence[Rules], even: float, point: float) -> str:
        """The query for a points card, whose later class has the log-odds (total − `even`) × `point`."""
        total = (
            "(\n    " + "\n    + ".join([self._case(rules, " ", False) for rules in terms] or ["0"]) + "\n  )"
        )
        outputs = {}
        if self.needs_estimates:
            (total,) = self.query.step({"points": total})
            beyond = self.syntax.double(f"({total} - ({self.syntax.amount(even)}))")
            reach = abs(point) * (abs(even) + sum(map(_largest_value, terms)))
            powers = [self._exp(f"{self.syntax.amount(way * point)} * {beyond}", reach, 1) for way in (1, -1)]
            outputs = self._estimated([f"1 / (1 + {power})" for power in powers]) | {total: total}
        first, second = map(self.syntax.literal, self.schema.classes)
        is_second = f"{total} {'>' if point > 0 else '<'} {self.syntax.amount(even)}"
        return self._select(f"CASE WHEN {is_second} THEN {second} ELSE {first} END", outputs)

    def _logistic(self, total: str, handicap: float, reach: float, scale: int) -> str:
        outputs = {}
        if self.needs_estimates:
            (total,) = self.query.step({"score": total})
            powers = [self._exp(operand, reach, scale) for operand in (total, f"-{total}")]
            outputs = self._estimated([f"1 / (1 + {power})" for power in powers])
        first, second = map(self.syntax.literal, self.schema.classes)
        choice = f"CASE WHEN {total} > {self.syntax.amount(handicap)} THEN {second} ELSE {first} END"
        return self._select(choice, outputs)

    def _softmax(self, totals: list[str], handicaps: Sequence[float], reach: float, scale: int) -> str:
        labels = [self.syntax.literal(label) for label in self.schema.classes]
        if not (self.needs_estimates or self.query.hides_steps):
            return self._select(self._packed_choice(totals, handicaps, reach, labels), {})
        scores = self.query.step({f"score_{w}": t for w, t in zip(self._words(), totals, strict=True)})
        net = [f"{score} - ({self.syntax.amount(h)})" for score, h in zip(scores, handicaps, strict=True)]
        (top,) = self.query.step({"top_score": self.syntax.greatest(net)})
        whens = "".join(f"\n    WHEN {n} THEN {label}" for n, label in zip(net, labels, strict=True))
        outputs = {}
        if self.needs_estimates:
            reach = 2 * reach + scale * max(map(abs, handicaps))
            powers = [self._exp(f"{score} - {top}", reach, scale) for score in scores]
            (whole,) = self.query.step({"sum_of_odds": " + ".join(powers)})
            outputs = self._estimated([f"{power} / {whole}" for power in powers])
        return self._select(f"CASE {top}{whens}\n  END", outputs)

    def _packed_choice(
        self, totals: list[str], handicaps: Sequence[float], reach: float, labels: list[str]
    ) -> str:
        """SQL for the winning class in one expression, for databases that cannot hide working columns.

        Each sum becomes a positive integer whose last two digits identify its class.
        """
        lift = math.ceil(reach + max(map(abs, handicaps)))
        scale = f"1e{math.floor(16 - math.log10(2 * lift + 1))}"
        integer = self.syntax.spelling.integer
        packed = [
            f"CAST(({total} + {self.syntax.amount(lift - handicap)}) * {scale} AS {integer}) * 100 + {99 - k}"
            for k, (total, handicap) in enumerate(zip(totals, handicaps, strict=True))
        ]
        whens = "".join(f"\n    WHEN {99 - k} THEN {label}" for k, label in enumerate(labels))
        note = "/* The last two digits of the largest score name its class. */"
        return f"{note}\n  CASE {self.syntax.greatest(packed)} % 100{whens}\n  END"

    def _exp(self, operand: str, reach: float, scale: int) -> str:
        if scale != 1:
            operand = f"{scale} * ({operand})"
        if reach < _LARGEST_EXPONENT:
            return f"EXP({operand})"
        edge = _LARGEST_EXPONENT // 2  # So that a quotient of two of them is a float too.
        held = f"WHEN {operand} < -{edge} THEN -{edge} WHEN {operand} > {edge} THEN {edge}"
        return f"EXP(CASE {held} ELSE {operand} END)"

    def _words(self) -> list[str]:
        """The classes as parts of column names, or their numbers where that would not tell them apart."""
        names = self.schema.class_names
        for spelled in names, [name.translate(str.maketrans(_SIGNS)) for name in names]:
            words = [as_word(name)[: 12 if not name.isascii() else 40] for name in spelled]
            if all(words) and len(set(words)) == len(words) and not any(n[0] in _SIGNS for n in spelled):
                return words
        return [str(number) for number in range(1, len(names) + 1)]

    def _probabilities(self, estimates: Sequence[str]) -> Step:
        if not self.scores or self.schema.is_numeric:
            return {}
        return {self.query.name(f"probability_{w}"): e for w, e in zip(self._words(), estimates, strict=True)}

    def _decision(self, estimates: Sequence[str]) -> Step:
        if self.cutoff is None:
            return {}
        if math.isinf(self.cutoff):
            return {self.query.name("decision"): str(int(self.cutoff < 0))}
        # A cut-off is often some row's own score, which the database may round the other way.
        bound = self.syntax.amount(self.cutoff - 1e-13 * abs(self.cutoff))
        acts = f"CASE WHEN {estimates[self.event]} >= {bound} THEN 1 ELSE 0 END"
        return {self.query.name("decision"): acts}

    def _estimated(self, estimates: Sequence[str]) -> Step:
        return self._probabilities(estimates) | self._decision(estimates)

    def _select(self, prediction: str, others: Step) -> str:
        outputs = {self._prediction: prediction} | others
        if isinstance(self.columns, RawColumns) and (unread := self.columns.unread()):
            outputs[self.query.name("unread")] = unread
        query = self.query.select(outputs)
        return f"{_ZONE_NOTE}\n{query}" if self._has_local_dates else query

    def _case(self, rules: Rules, gap: str, are_amounts: bool) -> str:
        def written(value: Any) -> str:
            if isinstance(value, list):
                return self._case(value, " ", are_amounts)
            return self.syntax.amount(value) if are_amounts else self.syntax.literal(value)

        *tested, (_, otherwise) = rules
        if not tested:
            return written(otherwise)
        whens = [
            f"WHEN {' AND '.join(c.sql(self.columns) for c in conditions)} THEN {written(value)}"
            for conditions, value in tested
        ]
        return gap.join(["CASE", *whens, f"ELSE {written(otherwise)}"]) + gap.removesuffix("  ") + "END"

    def _total(self, baseline: float, terms: Sequence[Rules]) -> str:
        parts = [self._case(rules, " ", True) for rules in terms]
        if baseline or not parts:
            parts.insert(0, self.syntax.amount(baseline))
        while len(parts) > _TERMS_PER_BRACKET:
            starts = range(0, len(parts), _TERMS_PER_BRACKET)
            parts = ["(" + "\n    + ".join(parts[s : s + _TERMS_PER_BRACKET]) + ")" for s in starts]
        return self.syntax.double("(\n    " + "\n    + ".join(parts) + "\n  )")


def _largest_value(rules: Rules) -> float:
    """The largest absolute value that the rules can give."""
    return max(_largest_value(value) if isinstance(value, list) else abs(value) for _, value in rules)
