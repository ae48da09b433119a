"""Judge a model in the engine, by its own SQL. Only sums by score come back."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from infogain.data.dataset import Dataset
from infogain.data.fields import UNSEEN
from infogain.engines.counting import Groups, Key, Selection, Summed, grouped
from infogain.engines.dataset import EngineDataset
from infogain.engines.table import SAMPLE_ROWS, EngineTable
from infogain.engines.terms import Terms
from infogain.errors import InputError
from infogain.evaluation.gains import Ranked
from infogain.evaluation.outcomes import require_target, unknown_classes
from infogain.evaluation.scores import LEAST_PROBABILITY, AmountSums, ClassSums, Scores, scores_on
from infogain.evaluation.segments import sums_by_rule
from infogain.evaluation.stages import accuracy_by_stage, tables_by_stage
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
    """Calls each class by its index, so that the predictions and the columns' names are plain."""

    def __init__(self, model: Model, table: EngineTable) -> None:
        schema, self._classes = model.schema, model.schema.classes
        outcome = replace(schema.outcome, levels=tuple(range(len(schema.classes))))
        super().__init__(
            replace(schema, outcome=outcome, columns=()), (), "judged", table.engine.syntax, scores=True
        )
        self.columns = Terms(table)  # type: ignore[assignment]

    def numbered(self, rules: Rules, answers: Mapping[int, tuple[Any, Sequence[float]]]) -> str:
        if self._classes:
            answers = {n: (self._classes.index(label), said) for n, (label, said) in answers.items()}
        return super().numbered(rules, answers)


def scored(table: EngineTable, rows: str, model: Model) -> str:
    """The rows with `prediction`, each class's probability, and a tree's `rule_number`."""
    query = model._sql(_Writer(model, table))
    return f"WITH judged AS ({rows}) SELECT * FROM ({query}) AS s{table.engine.fence}"


def score_column(model: Model, index: int) -> str:
    return "prediction" if model.schema.is_numeric else f"probability_{index}"


def _scored(data: EngineDataset, model: Model) -> Selection:
    return replace(data.rows, sql=scored(data.rows.table, data.rows.sql, model))


def score_key(table: EngineTable, model: Model, index: int, is_exact: bool) -> Key:
    engine, score = table.engine, score_column(model, index)
    if is_exact or isinstance(model, Tree):
        return Key(engine.as_real(score))
    if model.schema.is_numeric:
        deviation = float(model.schema.objective().impurity(model.totals)) ** 0.5 or 1
        step = engine.real(deviation / _STEPS_PER_DEVIATION)
        return Key(f"FLOOR({score} / {step} + 0.5) * {step}")
    steps = engine.real(max(_LOGIT_STEPS // len(model.schema.classes) ** 2, _FEWEST_LOGIT_STEPS))
    held = f"LEAST(GREATEST({score}, {engine.real(_EXTREME)}), {engine.real(1 - _EXTREME)})"
    return Key(f"1 / (1 + EXP(FLOOR(LN(1 / {held} - 1) * {steps} + 0.5) / {steps}))")


def _summed(groups: Groups) -> Summed:
    return groups.summed(groups.values.cast(pa.float64()).to_numpy())


def _as_sums(summed: Summed, data: EngineDataset, is_event: np.ndarray) -> Sums:
    """`is_event` marks classes of `data`."""
    moments = summed.moments if summed.is_weighted else summed.moments.repeat(3, axis=1)
    if not data.schema.is_numeric:
        events = moments[..., is_event].sum(axis=-1)
        moments = np.stack([moments.sum(axis=-1), events, events], axis=-1)
    table = np.vstack([moments[:, 0, :2].T, moments[:, 1, :2].T, moments[:, 2].T])
    return Sums(table, not data.schema.is_numeric, data.schema.centre)


@scores_on.register
def _scores_on_table(table: EngineTable, model: Model, index: int, is_named: bool) -> Scores:
    schema = model.schema
    weight, count = (name if name in table.columns else None for name in (schema.weight, schema.count))
    kind: Any = "number" if schema.is_numeric else "category"
    data = Dataset.from_table(table, schema.target, [], target_type=kind, weight=weight, count=count)
    return scores_on(data, model, index, is_named)


@scores_on.register
def _scores_on(data: EngineDataset, model: Model, index: int, is_named: bool) -> Scores:
    require_target(model.schema, data)
    if data.schema.is_numeric != model.schema.is_numeric:
        raise InputError(
            f"The model and these rows must both take {quoted(data.target)} as a number, or neither."
        )
    ranked, sums = _amount_sums(data, model) if model.schema.is_numeric else _class_sums(data, model, index)
    return Scores(data.target, ranked, sums, index, is_named, data.rows_without_target)


def _class_sums(data: EngineDataset, model: Model, index: int) -> tuple[Ranked, ClassSums]:
    schema, rows, known = model.schema, _scored(data, model), len(model.schema.classes)
    classes, codes = schema.classes, np.array(schema.outcome.codes_of(data.classes))
    is_present = data.counts > 0
    if (is_new := (codes == UNSEEN) & is_present).any():
        labels = [label for label, new in zip(data.classes, is_new, strict=True) if new]
        classes = (*classes, unknown_classes(schema, labels, are_all=not (is_present & ~is_new).any()))
    whens = "".join(f"WHEN {k} THEN probability_{code} " for k, code in enumerate(codes) if code != UNSEEN)
    loss = f"-LN(GREATEST(CASE y {whens}ELSE 0 END, {rows.engine.real(LEAST_PROBABILITY)}))"
    judged = [index] if known == 2 else range(known)  # Of two classes, each has the other's AUC.
    keys = [score_key(rows.table, model, k, data.n_rows <= SAMPLE_ROWS) for k in judged]
    weighed = f"{rows.weight or rows.count or 1} * {loss}"
    said, *by_score = grouped(rows, [Key("prediction"), *keys], extras=[weighed])

    predicted = _summed(said)
    data.require_rows(predicted, data.counts)
    places = np.where(codes == UNSEEN, len(classes) - 1, codes)
    confusion = np.zeros((len(classes), len(classes)), dtype=predicted.totals.dtype)
    np.add.at(confusion, np.ix_(places, predicted.cells.astype(int)), predicted.totals.T)
    ranked = {
        k: Ranked.of_groups(summed.cells, _as_sums(summed, data, codes == k))
        for k, summed in zip(judged, map(_summed, by_score), strict=True)
    }
    aucs = np.array([ranked.get(k, ranked[index]).auc for k in range(known)])
    if known == 2 and is_new.any():  # Unless there is a third kind of row.
        other = _summed(by_score[0])
        aucs[1 - index] = Ranked.of_groups(-other.cells, _as_sums(other, data, codes == 1 - index)).auc
    baseline = np.where(codes == UNSEEN, 0, shares(model.totals)[codes])
    baseline_loss = 0.0 - float(data.totals @ np.log(np.maximum(baseline, LEAST_PROBABILITY)))
    losses = float(said.extras.sum()), baseline_loss
    return ranked[index], ClassSums(classes, confusion, aucs, *losses, int(model.totals.argmax()))


def _amount_sums(data: EngineDataset, model: Model) -> tuple[Ranked, AmountSums]:
    rows, guess = _scored(data, model), float(model.schema.objective().estimates(model.totals)[0])
    weight, mean = rows.weight or rows.count or "1", float(data.objective.estimates(data.totals)[0])
    errors, baseline, apart = (f"(y - {at})" for at in ("prediction", *map(rows.engine.real, (guess, mean))))
    terms = (
        f"ABS{errors}",
        f"{errors} * {errors}",
        f"ABS{baseline}",
        f"{baseline} * {baseline}",
        f"{apart} * {apart}",
    )
    extras = [*(f"{weight} * {term}" for term in terms), "CASE WHEN y < 0 THEN 1 ELSE 0 END"]
    (groups,) = grouped(rows, [score_key(rows.table, model, 0, data.n_rows <= SAMPLE_ROWS)], extras=extras)
    summed, (*sums, spread, negative) = _summed(groups), groups.extras.sum(axis=0).tolist()
    data.require_rows(summed, data.counts)
    ranked = Ranked.of_groups(summed.cells, _as_sums(summed, data, np.empty(0)))
    return ranked, AmountSums._make([*sums, spread if data.varies else 0.0, guess, round(negative)])


def _by_rule(data: EngineDataset, tree: Tree) -> Summed:
    key = "rules", tree.nodes
    if key not in data.rows.known:
        summed = _summed(grouped(_scored(data, tree), [Key("rule_number")])[0])
        data.require_rows(summed, data.counts)
        data.rows.known[key] = summed.joined(summed.cells.astype(int) - 1, len(tree.all_rules()))
    return data.rows.known[key]


@sums_by_rule.register
def _sums_by_rule(data: EngineDataset, tree: Tree, event: int) -> Sums:
    return _as_sums(_by_rule(data, tree), data, np.arange(len(data.classes)) == event)


@tables_by_stage.register
def _tables_by_stage(
    data: EngineDataset, tree: Tree, wanted: Collection[int]
) -> Iterator[tuple[int, np.ndarray]]:
    """From the last step back: undoing one gives its children's rows to their parent."""
    stops = np.array([rule.node.id for rule in tree.all_rules()])
    table = _by_rule(data, tree).joined(stops, len(tree.nodes)).totals.copy()
    for done in range(len(tree.steps), -1, -1):
        if done in wanted:
            yield done, table.copy()
        if done:
            step = tree.steps[done - 1]
            table[step.node.id] += table[step.children].sum(axis=0)
            table[step.children] = 0


@accuracy_by_stage.register
def _accuracy_by_stage(data: EngineDataset, model: Model, balanced: bool) -> np.ndarray:
    """A boosted model's rounds are followed on a sample."""
    if not isinstance(model, Tree):
        return accuracy_by_stage(data.to_memory(keep_rare=True), model, balanced)
    worth = 1 / np.where(data.totals > 0, data.totals, 1) if balanced else np.ones(len(data.totals))
    tables = dict(tables_by_stage(data, model, range(len(model.steps) + 1)))
    nodes, said = np.arange(len(model.nodes)), model.node_classes
    return np.array([tables[done][nodes, said] @ worth[said] for done in sorted(tables)]) / (
        data.totals @ worth
    )
