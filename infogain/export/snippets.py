"""The few lines of Python that reproduce each page's result."""

from dataclasses import asdict, fields

import numpy as np

from infogain.analysis.study import Study
from infogain.data.segments import Filter
from infogain.models.boosting.adaboost import BoostSettings
from infogain.models.trees.settings import TreeSettings
from infogain.models.trees.steering import Edit
from infogain.wording import MISSING, number_text

_IMPORT = "import infogain as ig\n"


def _arguments(values: dict[str, object]) -> str:
    return "".join(f", {name}={value!r}" for name, value in values.items())


def _changed(settings: TreeSettings | BoostSettings) -> str:
    defaults = {field.name: field.default for field in fields(settings)}
    return _arguments({name: value for name, value in asdict(settings).items() if value != defaults[name]})


def _filter_line(condition: Filter, study: Study) -> str:
    column = f"frame[{condition.attribute!r}]"
    if condition.labels:
        test = f"{column}.isin({[label for label in condition.labels if label != MISSING]!r})"
        if MISSING in condition.labels:
            test += f" | {column}.isna()"
        return f"frame = frame[{test}]"
    is_date = study.problem.loaded.profiles[condition.attribute].kind == "date"
    bounds = [(sign, bound) for sign, bound in ((">=", condition.low), ("<=", condition.high)) if bound]
    tests = [f"({column} {sign} {repr(b) if is_date else number_text(float(b))})" for sign, b in bounds]
    return f"frame = frame[{' & '.join(tests)}]"


def _data_lines(study: Study, filters: tuple[Filter, ...] = ()) -> list[str]:
    loaded, data = study.problem.loaded, study.segment(filters)
    lines = [
        _IMPORT,
        f"table = ig.read_table({loaded.source.file!r}{_arguments(loaded.reading.arguments())})",
    ]
    problem, fixed = study.problem, set(study.data.attributes) - set(data.attributes)
    lines.append("frame = table.frame")
    if problem.cuts:
        column = f"frame[{data.target!r}]"
        lines.append(f"{column} = ig.bands({column}, {list(problem.cuts)!r})")
    lines += [_filter_line(condition, study) for condition in filters]
    given = f"target={data.target!r}"
    if unused := [name for name in loaded.profiles if name in problem.unused or name in fixed]:
        given += f", features=frame.columns.drop({[data.target, *unused]!r})"
    made = "from_frame(frame" if filters else "from_table(table"
    return [*lines, f"data = ig.Dataset.{made}, {given}{_arguments(dict(problem.options))})"]


def data_snippet(study: Study) -> str:
    shown = "data" if study.data.schema.is_numeric else "data.classes, data.class_counts"
    return "\n".join([*_data_lines(study), f"print(table.notes, {shown})"])


def entropy_snippet(counts: np.ndarray) -> str:
    """For a list of counts, or a table with a row per branch."""
    written = repr(
        (counts.astype(int) if (counts % 1 == 0).all() and counts.max() < 1e15 else counts).tolist()
    )
    calls = ("entropy", "gini") if counts.ndim == 1 else ("conditional_entropy", "information_gain")
    return f"{_IMPORT}\ncounts = {written}\nprint({', '.join(f'ig.{call}(counts)' for call in calls)})"


def ranking_snippet(study: Study, filters: tuple[Filter, ...]) -> str:
    return "\n".join(
        [
            *_data_lines(study, filters),
            f"ranking = ig.rank(data, numeric={study.numeric!r})",
            "print(ranking)",
        ]
    )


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
