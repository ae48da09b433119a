"""The few lines of Python that reproduce each page's result."""

import math
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from infogain.analysis.policy import Policy
from infogain.analysis.study import Study
from infogain.analysis.study.ranking import RankingJobs
from infogain.data.conditions import Condition
from infogain.data.fields import Field
from infogain.explain.decision import has_shares
from infogain.models.kinds import MODEL_KINDS
from infogain.models.model import RANGE_LEVEL
from infogain.models.trees.steering import Edit
from infogain.wording import label_text, number_text

_IMPORT = "import infogain as ig\n"
_PARTS = {"hour": ".dt.hour", "weekday": ".dt.day_name()", "day": ".dt.day", "month": ".dt.month_name()"}


def _arguments(values: dict[str, object]) -> str:
    return "".join(f", {name}={value!r}" for name, value in values.items())


def _changed(settings: Any) -> str:
    defaults = {field.name: field.default for field in fields(settings)}
    changed = {name: value for name, value in asdict(settings).items() if value != defaults[name]}
    return _arguments({name: dict(v) if isinstance(v, tuple) else v for name, v in changed.items()})


def _bound(field: Field, cell: float) -> str:
    if field.kind == "number":
        return field.text(cell) if field.origin else number_text(cell)
    if field.kind == "duration":
        return f"pd.Timedelta(microseconds={cell:.0f})"
    return repr(field.text(cell)) if field.kind == "date" else f"pd.Timestamp({field.text(cell)!r}).time()"


def _test(condition: Condition) -> str:
    field = condition.field
    clock = f".dt.tz_localize('UTC').dt.tz_convert({field.zone!r})" if field.part and field.zone else ""
    column = f"rows[{field.source!r}]{clock}{_PARTS[field.part] if field.part else ''}"
    if field.kind == "category":
        test = f"{column}.isin({list(condition.levels)!r})"
        return f"({test} | {column}.isna())" if condition.blank else test
    bounds = (">=", condition.low), ("<=", condition.high)
    return " & ".join(f"({column} {sign} {_bound(field, at)})" for sign, at in bounds if math.isfinite(at))


def _needs_where(condition: Condition) -> bool:
    """Whether the column's own values cannot show it: a tick, a word, or a number that has codes."""
    return condition.field.is_yes_no or bool(condition.field.notation and condition.field.notation.codes)


def _segment_lines(study: Study, ranking: RankingJobs) -> list[str]:
    if not ranking.filters:
        return []
    if study.data.engine or any(map(_needs_where, ranking.conditions())):
        given = ((f.attribute, *(f.labels or (f.low, f.high))) for f in ranking.filters)
        return [f"data = data.where({', '.join(map(repr, values))})" for values in given]
    fixed = [name for name in study.data.attributes if name not in ranking.rows().attributes]
    kept = f".keep(name for name in data.attributes if name not in {fixed!r})" if fixed else ""
    return [
        "rows = data.frame()",
        f"inside = {' & '.join(map(_test, ranking.conditions()))}",
        f"data = data.take(inside.to_numpy(bool, na_value=False)){kept}",
    ]


def _data_lines(study: Study, whole: str = "") -> list[str]:
    """The lines that make `data`. A column named as `whole` is in it as it stands, even if set aside."""
    problem, loaded, data = study.problem, study.problem.loaded, study.data
    function, where, how = loaded.source.opening(loaded.reading)
    # Left to a guess, ticks and words would keep their columns too, and the target its classes sorted.
    forms = loaded.table.forms.items()
    types = {
        name: form.kind for name, form in forms if form.kind != "scale" or name == data.target
    } | loaded.types
    how |= {"types": types} if types else {}
    lines = [_IMPORT, f"table = ig.{function}({where!r}{_arguments(how)})"]
    lines += [] if data.engine else ["frame = table.frame"]
    if problem.cuts and data.engine:
        lines.append(f"table = table.banded({data.target!r}, {list(problem.cuts)!r})")
    elif problem.cuts:
        column = f"frame[{data.target!r}]"
        lines.append(f"{column} = ig.bands({column}, {list(problem.cuts)!r})")
    given = f"target={data.target!r}"
    if unused := [name for name in loaded.profiles if name in problem.unused and name != whole]:
        columns = "table.sample.columns" if data.engine else "frame.columns"
        given += f", features={columns}.drop({[data.target, *unused]!r})"
    options = dict(problem.options)
    if whole in options.get("date_parts", ()):
        options["date_parts"] = [name for name in options["date_parts"] if name != whole]
    return [*lines, f"data = ig.Dataset.from_table(table, {given}{_arguments(options)})"]


def data_snippet(study: Study) -> str:
    shown = "data" if study.data.schema.is_numeric else "data.classes, data.class_counts"
    return "\n".join([*_data_lines(study), f"print(table.notes, {shown})"])


def entropy_snippet(counts: np.ndarray, criterion: str = "entropy") -> str:
    """The snippet for a list of counts, or for a table with a row for each branch."""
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


def ranking_snippet(study: Study) -> str:
    ranking = study.ranking.in_segment()
    lines = [*_data_lines(study), *_segment_lines(study, ranking)]
    if any(condition.kind in ("time", "duration") for condition in ranking.conditions()):
        lines.insert(0, "import pandas as pd")
    adjusting = study.adjusting.in_segment()
    given = f", given={list(adjusting.given)!r}" if adjusting.given else ""
    lines.append(f"ranking = ig.rank(data, numeric={study.analysis.ranking.numeric!r}{given})")
    if given and (others := adjusting.allowing().names):
        lines.append(f"print(ig.breakdown(data, {others[0]!r}{given}{_event(study, ', ')}))")
    elif adjusting.picks_drivers:
        lines.append("print(ig.drivers(data))")
    if ranking.measure != "adjusted_gain" and not given:
        order = f"{ranking.measure!r}, ascending=False, kind='stable', ignore_index=True"
        lines.append(f"ranking = ranking.sort_values({order})")
    return "\n".join([*lines, "print(ranking)"])


def change_snippet(study: Study) -> str:
    jobs, paired = study.change, study.change.pairing()
    asked: dict[str, object] = {"before": paired.before, "after": paired.after}
    asked |= {"figure": "total"} if jobs.figure == "total" else {}
    asked |= {"explain_by": jobs.explain_by} if jobs.explain_by else {}
    call = f"change = ig.compare(data, by={jobs.column!r}{_arguments(asked)}{_event(study, ', ')})"
    shown = "print(change.before, change.after, change.mix, change.rate)", "print(change.parts)"
    return "\n".join([*_data_lines(study, jobs.column), call, *shown])


def _fit_lines(study: Study, kind: str, name: str) -> list[str]:
    """The lines that read the file, fit a model of this `kind` as `name`, and score it as `result`."""
    how = f"{study.analysis.hold_out.percent / 100!r}{_arguments(dict(study.fold_by))}"
    lines = _data_lines(study)
    lines.append(
        f"train, test = ig.hold_out(data, {how})" if study.train_test().held else "train = test = data"
    )
    function, settings = MODEL_KINDS[kind].function.__name__, study.models.settings(kind)
    lines.append(f"{name} = ig.{function}(train{_changed(settings)})")
    for change in study.trees.changes() if kind == "tree" else ():
        if isinstance(change, Edit):
            given = ", ".join(repr(value) for value in asdict(change).values() if value is not None)
            lines.append(f"{name} = ig.steer({name}, ig.Edit({given}))")
        else:
            lines.append(f"{name} = {name}.pruned({change})")
    if shuffles := study.judging.shuffles(kind):
        fit = f"lambda rows: ig.{function}(rows{_changed(settings)})"
        return [*lines, f"result = ig.cross_evaluate({fit}, data{_event(study, ', ')}, shuffles={shuffles})"]
    return [*lines, f"result = ig.evaluate({name}, test{_event(study, ', ')})"]


def _event(study: Study, lead: str = "") -> str:
    """The `event` argument, after `lead`. A class with no Python literal, such as a date, goes as text."""
    if study.data.schema.is_numeric:
        return ""
    is_plain = type(study.event) in (str, int, bool)
    return f"{lead}event={study.event if is_plain else label_text(study.event)!r}"


def _model_snippet(study: Study, kind: str, name: str, *more: str) -> str:
    """A snippet that fits a model, and prints the scores that its page gives."""
    shown = "result.accuracy"
    if study.data.schema.is_numeric:
        shown = "result.r2, result.mae"
    elif study.interest is not None and _has_both(study, kind):
        shown += ", result.auc, result.captured(0.2)"
    return "\n".join([*_fit_lines(study, kind, name), f"print({shown})", *more])


def _has_both(study: Study, kind: str) -> bool:
    """Whether the rows that judge a model hold the event, and something else."""
    totals = (study.data if study.judging.shuffles(kind) else study.train_test().judged).totals
    return bool(0 < totals[study.event_index] < totals.sum())


def tree_snippet(study: Study) -> str:
    return _model_snippet(study, "tree", "tree", f"rules = tree.rules({_event(study)})")


def boosting_snippet(study: Study) -> str:
    return _model_snippet(study, "boosting", "model")


def gradient_snippet(study: Study) -> str:
    more = [f"effects = model.effects({_event(study)})"]
    if not study.models.gradient().why_no_range(RANGE_LEVEL):
        rows = "table.sample" if study.data.engine else "frame"
        more.append(f"ranges = model.predict_range({rows}, {RANGE_LEVEL})")
    return _model_snippet(study, "gradient", "model", *more)


def _scores(study: Study, name: str) -> str:
    if study.data.schema.is_numeric:
        return f"{name}.predict(frame)"
    return f"{name}.predict_proba(frame).iloc[:, {study.event_index}]"


def _list_lines(study: Study, policy: Policy) -> list[str]:
    """The lines that pick the call list out of the table, and write the same model as SQL."""
    sql = f"sql = model.to_sql('my_table', 'postgres', scores=True{_event(study, ', ')}"
    if policy.budget is None:
        cutoff = float(policy.cutoff or 0)
        lines = [f"cutoff = {cutoff!r}" if math.isfinite(cutoff) else f"cutoff = float('{cutoff}')"]
        picked, sql = [f"call_list = frame[{_scores(study, 'model')} >= cutoff]"], f"{sql}, cutoff=cutoff)"
    else:
        lines, keys = [], [_scores(study, "model")]
        if policy.tie_break:
            lines.append(f"tie_break = ig.gradient_boost(train{_changed(study.models.settings('gradient'))})")
            keys.insert(0, _scores(study, "tie_break"))
        order = f"np.lexsort([{', '.join(f'-{key}' for key in keys)}])"
        picked, sql = [f"call_list = frame.iloc[{order}[:{policy.budget}]]"], f"{sql})"
    if study.data.engine:
        among = ", and keep those with no outcome" if study.decision.listing().is_open else ""
        return [
            *lines,
            sql,
            f"# The rows stay in the engine. For the call list, run this query there{among}.",
        ]
    return [*lines, *picked, sql]


def decision_snippet(study: Study) -> str:
    """The model in use, what its list holds, the table's rows that are on it, and the model as SQL."""
    listing, policy = study.decision.listing(), study.decision.policy()
    lines = _fit_lines(study, study.decision.kind, "model")
    if listing.is_open and not study.data.engine:
        lines.append(f"frame = frame[frame[{study.data.target!r}].isna()]")
    if policy.budget and not study.data.engine:
        lines.insert(0, "import numpy as np")
    if listing.share and has_shares(listing.judged) and not listing.tie:
        lines.append(f"print(result.captured({listing.share!r}))")
    later = "# To score next month's file: model.predict(ig.read_table('next.csv', like=model).frame)"
    return "\n".join([*lines, *_list_lines(study, policy), later])


def uplift_snippet(study: Study) -> str:
    """The uplift tree with its rules; and where the goal is known, the call list and its SQL."""
    groups, chosen, jobs = study.uplift.experiment().groups, study.analysis.compared, study.uplift
    in_use = study.changed("use", tuple((dict(study.analysis.use) | {groups.column: True}).items()))
    given: dict[str, object] = {"action": groups.column, "control": chosen.before or groups.before_name}
    given |= {"treated": chosen.after or groups.after_name} | (
        {"goal": "lower"} if jobs.goal == "lower" else {}
    )
    lines = [*_data_lines(in_use), f"model = ig.uplift_tree(data{_arguments(given)}{_event(study, ', ')})"]
    lines.append("print(model.effect, model.rules())")
    if not jobs.goal:
        return "\n".join(lines)
    listing = jobs.listing()
    lines.append(f"cutoff = {listing.cutoff!r}" if math.isfinite(listing.cutoff) else "cutoff = float('inf')")
    if not study.data.engine:
        if listing.is_open:
            lines.append(f"frame = frame[frame[{study.data.target!r}].isna()]")
        order = "np.argsort(-scores, kind='stable')"
        picked = f"frame.iloc[{order}[:{listing.n_listed}]]" if listing.tie else "frame[scores >= cutoff]"
        lines = ["import numpy as np"] * bool(listing.tie) + lines
        lines += ["scores = model.predict(frame)", f"call_list = {picked}"]
    return "\n".join([*lines, "sql = model.to_sql('my_table', 'postgres', scores=True, cutoff=cutoff)"])
