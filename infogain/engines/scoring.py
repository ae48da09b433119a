"""Judge a model in the engine, by its own SQL. Only sums by score come back."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from infogain.data.fields import UNSEEN
from infogain.data.sums import GroupSums, ModelOutput
from infogain.engines.counting import Decoder, KeyResult, Selection, SqlKey, as_floats, grouped
from infogain.engines.rows import EVERY_ROW, SqlRows
from infogain.engines.table import SAMPLE_ROWS, SqlTable
from infogain.engines.terms import EngineDialect
from infogain.errors import InputError
from infogain.evaluation.gains import RankedRows
from infogain.evaluation.outcomes import unknown_classes
from infogain.evaluation.scores import LEAST_PROBABILITY, AmountSums, ClassSums
from infogain.evaluation.sums import Sums
from infogain.information.measures import shares
from infogain.models.model import Model
from infogain.models.sql import Rules, SqlWriter
from infogain.models.trees.tree import Tree
from infogain.wording import quoted

# A boosted model can give every row a score of its own, so those of a large table are rounded.
_LOGIT_STEPS, _FEWEST_LOGIT_STEPS, _STEPS_PER_DEVIATION = 4096, 16, 1000
_EXTREME = 1e-12


class _Writer(SqlWriter):
    """Writes a model's SQL over a table in an engine, naming each class by its index."""

    def __init__(self, model: Model, table: SqlTable) -> None:
        schema, self._classes = model.schema, model.schema.classes
        outcome = replace(schema.outcome, levels=tuple(range(len(schema.classes))))
        numbered = replace(schema, outcome=outcome, columns=())
        super().__init__(numbered, (), "judged", table.engine.syntax, scores=True)
        self.columns = EngineDialect(table)  # type: ignore[assignment]

    def numbered(self, rules: Rules, answers: Mapping[int, tuple[Any, Sequence[float]]]) -> str:
        if self._classes:
            answers = {n: (self._classes.index(label), said) for n, (label, said) in answers.items()}
        return super().numbered(rules, answers)


def scored(table: SqlTable, rows: str, model: Model) -> str:
    """The rows with `prediction`, each class's probability, and a tree's `rule_number`."""
    query = model._sql(_Writer(model, table))
    return f"WITH judged AS ({rows}) SELECT * FROM ({query}) AS s{table.engine.fence}"


def score_column(model: Model, index: int) -> str:
    return "prediction" if model.schema.is_numeric else f"probability_{index}"


def scored_rows(data: SqlRows, model: Model) -> Selection:
    return replace(data.rows, sql=scored(data.rows.table, data.rows.sql, model))


def score_key(table: SqlTable, model: Model, index: int, is_exact: bool) -> SqlKey:
    engine, score = table.engine, score_column(model, index)
    if is_exact or isinstance(model, Tree):
        return SqlKey(engine.as_real(score))
    if model.schema.is_numeric:
        deviation = float(model.schema.objective().impurity(model.totals)) ** 0.5 or 1
        step = engine.real(deviation / _STEPS_PER_DEVIATION)
        return SqlKey(f"FLOOR({score} / {step} + 0.5) * {step}")
    steps = engine.real(max(_LOGIT_STEPS // len(model.schema.classes) ** 2, _FEWEST_LOGIT_STEPS))
    held = f"LEAST(GREATEST({score}, {engine.real(_EXTREME)}), {engine.real(1 - _EXTREME)})"
    return SqlKey(f"1 / (1 + EXP(FLOOR(LN(1 / {held} - 1) * {steps} + 0.5) / {steps}))")


def output_key(table: SqlTable, output: ModelOutput, n_rows: int) -> tuple[SqlKey, Decoder]:
    """What to group `n_rows` scored rows by, and how to read the output from the result."""
    if output.estimate is not None:
        return score_key(table, output.model, output.estimate, n_rows <= SAMPLE_ROWS), as_floats
    nodes = np.array([rule.node.id for rule in output.model.all_rules()])
    return SqlKey("rule_number"), lambda numbers: nodes[as_floats(numbers).astype(int) - 1]


def _summed(groups: KeyResult) -> GroupSums:
    return groups.summed(as_floats(groups.values))


def score_sums(data: SqlRows, model: Model, index: int) -> tuple[RankedRows, ClassSums | AmountSums]:
    """The rows by score, and the sums from which the model's other scores come."""
    if data.schema.is_numeric != model.schema.is_numeric:
        raise InputError(
            f"The model and these rows must both take {quoted(data.schema.target)} as a number, or neither."
        )
    return _amount_sums(data, model) if model.schema.is_numeric else _class_sums(data, model, index)


def _class_sums(data: SqlRows, model: Model, index: int) -> tuple[RankedRows, ClassSums]:
    schema, rows, known = model.schema, scored_rows(data, model), len(model.schema.classes)
    classes, codes = schema.classes, np.array(schema.outcome.codes_of(data.schema.classes))
    is_present = data.counts > 0
    if (is_new := (codes == UNSEEN) & is_present).any():
        labels = [label for label, new in zip(data.schema.classes, is_new, strict=True) if new]
        classes = (*classes, unknown_classes(schema, labels, are_all=not (is_present & ~is_new).any()))
    whens = "".join(f"WHEN {k} THEN probability_{code} " for k, code in enumerate(codes) if code != UNSEEN)
    loss = f"-LN(GREATEST(CASE y {whens}ELSE 0 END, {rows.engine.real(LEAST_PROBABILITY)}))"
    judged = [index] if known == 2 else range(known)  # Of two classes, each has the other's AUC.
    keys = [score_key(rows.table, model, k, data.n_rows <= SAMPLE_ROWS) for k in judged]
    weighed = f"{rows.weight or rows.count or 1} * {loss}"
    said, *by_score = grouped(rows, [SqlKey("prediction"), *keys], extras=[weighed])

    predicted = _summed(said)
    data.require_rows(predicted, data.counts)
    places = np.where(codes == UNSEEN, len(classes) - 1, codes)
    confusion = np.zeros((len(classes), len(classes)), dtype=predicted.totals.dtype)
    np.add.at(confusion, np.ix_(places, predicted.cells.astype(int)), predicted.totals.T)
    ranked = {
        k: RankedRows.of_groups(summed.cells, Sums.of_groups(summed, codes == k))
        for k, summed in zip(judged, map(_summed, by_score), strict=True)
    }
    aucs = np.array([ranked.get(k, ranked[index]).auc for k in range(known)])
    if known == 2 and is_new.any():  # Unless there is a third kind of row.
        other = _summed(by_score[0])
        aucs[1 - index] = RankedRows.of_groups(-other.cells, Sums.of_groups(other, codes == 1 - index)).auc
    baseline = np.where(codes == UNSEEN, 0, shares(model.totals)[codes])
    baseline_loss = 0.0 - float(data.totals @ np.log(np.maximum(baseline, LEAST_PROBABILITY)))
    losses = float(said.extras.sum()), baseline_loss
    return ranked[index], ClassSums(classes, confusion, aucs, *losses, int(model.totals.argmax()))


def _amount_sums(data: SqlRows, model: Model) -> tuple[RankedRows, AmountSums]:
    rows, guess = scored_rows(data, model), float(model.schema.objective().estimates(model.totals)[0])
    weight, mean = rows.weight or rows.count or "1", float(data.objective.estimates(data.totals)[0])
    errors, baseline, apart = (f"(y - {at})" for at in ("prediction", *map(rows.engine.real, (guess, mean))))
    terms = [term for miss in (errors, baseline) for term in (f"ABS{miss}", f"{miss} * {miss}")]
    terms.append(f"{apart} * {apart}")
    extras = [*(f"{weight} * {term}" for term in terms), "CASE WHEN y < 0 THEN 1 ELSE 0 END"]
    (groups,) = grouped(rows, [score_key(rows.table, model, 0, data.n_rows <= SAMPLE_ROWS)], extras=extras)
    summed, (*sums, spread, negative) = _summed(groups), groups.extras.sum(axis=0).tolist()
    data.require_rows(summed, data.counts)
    ranked = RankedRows.of_groups(summed.cells, Sums.of_groups(summed, np.empty(0)))
    spread = 0.0 if data.has_one_amount(EVERY_ROW, data.counts) else spread
    return ranked, AmountSums._make([*sums, spread, guess, round(negative)])
