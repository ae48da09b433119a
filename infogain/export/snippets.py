"""The few lines of Python that reproduce each page's result."""

import math
from dataclasses import asdict, fields

import numpy as np

from infogain.analysis.study import Study
from infogain.data.conditions import Condition
from infogain.data.fields import Field
from infogain.data.segments import Filter
from infogain.models.boosting.adaboost import BoostSettings
from infogain.models.gradient.fitting import GradientSettings
from infogain.models.trees.settings import TreeSettings
from infogain.models.trees.steering import Edit
from infogain.wording import number_text

_IMPORT = "import infogain as ig\n"
_PARTS = {"hour": ".dt.hour", "weekday": ".dt.day_name()", "day": ".dt.day", "month": ".dt.month_name()"}


def _arguments(values: dict[str, object]) -> str:
    return "".join(f", {name}={value!r}" for name, value in values.items())


def _changed(settings: TreeSettings | BoostSettings | GradientSettings) -> str:
    defaults = {field.name: field.default for field in fields(settings)}
    return _arguments({name: value for name, value in asdict(settings).items() if value != defaults[name]})


def _bound(field: Field, cell: float) -> str:
    if field.kind == "number":
        return field.text(cell) if field.origin else number_text(cell)
    if field.kind == "duration":
        return f"pd.Timedelta(microseconds={cell:.0f})"
    return repr(field.text(cell)) if field.kind == "date" else f"pd.Timestamp({field.text(cell)!r}).time()"


def _test(condition: Condition) -> str:
    field = condition.field
    column = f"rows[{field.source!r}]{_PARTS[field.part] if field.part else ''}"
    if field.kind == "category":
        test = f"{column}.isin({list(condition.levels)!r})"
        return f"({test} | {column}.isna())" if condition.blank else test
    bounds = (">=", condition.low), ("<=", condition.high)
    return " & ".join(f"({column} {sign} {_bound(field, at)})" for sign, at in bounds if math.isfinite(at))


def _segment_lines(study: Study, filters: tuple[Filter, ...]) -> list[str]:
    if not filters:
        return []
    fixed = [name for name in study.data.attributes if name not in study.segment(filters).attributes]
    kept = f".keep(name for name in data.attributes if name not in {fixed!r})" if fixed else ""
    return [
        "rows = data.frame()",
        f"inside = {' & '.join(map(_test, study.conditions(filters)))}",
        f"data = data.take(inside.to_numpy(bool, na_value=False)){kept}",
    ]


def _data_lines(study: Study) -> list[str]:
    problem, loaded, data = study.problem, study.problem.loaded, study.data
    lines = [
        _IMPORT,
        f"table = ig.read_table({loaded.source.file!r}{_arguments(loaded.reading.arguments())})",
        "frame = table.frame",
    ]
    if problem.cuts:
        column = f"frame[{data.target!r}]"
        lines.append(f"{column} = ig.bands({column}, {list(problem.cuts)!r})")
    given = f"target={data.target!r}"
    if unused := [name for name in loaded.profiles if name in problem.unused]:
        given += f", features=frame.columns.drop({[data.target, *unused]!r})"
    return [*lines, f"data = ig.Dataset.from_table(table, {given}{_arguments(dict(problem.options))})"]


def data_snippet(study: Study) -> str:
    shown = "data" if study.data.schema.is_numeric else "data.classes, data.class_counts"
    return "\n".join([*_data_lines(study), f"print(table.notes, {shown})"])


def entropy_snippet(counts: np.ndarray, criterion: str = "entropy") -> str:
    """For a list of counts, or a table with a row per branch."""
    written = repr(
        (counts.astype(int) if (counts % 1 == 0).all() and counts.max() < 1e15 else counts).tolist()
    )
    if criterion == "gini":
        return (
            f"import numpy as np\n{_IMPORT}\ncounts = np.array({written})\n"
            "after = sum(child.sum() * ig.gini(child) for child in counts if child.any()) / counts.sum()\n"
            "print(after, ig.gini(counts.sum(axis=0)) - after)"
        )
    calls = ("entropy", "gini") if counts.ndim == 1 else ("conditional_entropy", "information_gain")
    return f"{_IMPORT}\ncounts = {written}\nprint({', '.join(f'ig.{call}(counts)' for call in calls)})"


def ranking_snippet(study: Study, filters: tuple[Filter, ...]) -> str:
    lines = [*_data_lines(study), *_segment_lines(study, filters)]
    if any(condition.kind in ("time", "duration") for condition in study.conditions(filters)):
        lines.insert(0, "import pandas as pd")
    lines.append(f"ranking = ig.rank(data, numeric={study.numeric!r})")
    if study.measure != "adjusted_gain":
        order = f"{study.measure!r}, ascending=False, kind='stable', ignore_index=True"
        lines.append(f"ranking = ranking.sort_values({order})")
    return "\n".join([*lines, "print(ranking)"])


def _model_snippet(study: Study, fit: list[str], name: str) -> str:
    held = study.parts()[1] is not None
    how = f"{study.held_share!r}{_arguments(dict(study.parting))}"
    split = f"train, test = ig.hold_out(data, {how})" if held else "train = test = data"
    score = f"print(ig.evaluate({name}, test).{'mae' if study.data.schema.is_numeric else 'accuracy'})"
    return "\n".join([*_data_lines(study), split, *fit, score])


def tree_snippet(study: Study) -> str:
    lines = [f"tree = ig.grow_tree(train{_changed(study.tree_settings)})"]
    for change in study.changes:
        if isinstance(change, Edit):
            given = ", ".join(repr(value) for value in asdict(change).values() if value is not None)
            lines.append(f"tree = ig.steer(tree, ig.Edit({given}))")
        else:
            lines.append(f"tree = tree.pruned({change})")
    return _model_snippet(study, lines, "tree")


def boosting_snippet(study: Study) -> str:
    return _model_snippet(study, [f"model = ig.boost(train{_changed(study.boost_settings)})"], "model")


def gradient_snippet(study: Study) -> str:
    lines = [f"model = ig.gradient_boost(train{_changed(study.gradient_settings)})", "print(model.effects())"]
    return _model_snippet(study, lines, "model")
