"""One HTML file that tells a study's results and opens offline."""

from dataclasses import asdict
from html import escape

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from infogain import __version__
from infogain.analysis.study import Study
from infogain.charts.entropy import class_balance
from infogain.charts.ranking import ranking_chart
from infogain.charts.rounds import alpha_and_error
from infogain.charts.scores import confusion_map, importance_bars, stage_curves
from infogain.charts.tree import draw_tree
from infogain.explain import drivers, performance
from infogain.export import snippets
from infogain.export.ranking import ranking_table
from infogain.export.rules import rules_table
from infogain.export.scores import scores_table
from infogain.models.model import Model
from infogain.wording import counted, listed, quoted

_MAX_TABLE_ROWS = 500
_SHARES = dict.fromkeys(
    ["Share of entropy", "Coverage", "Accuracy", "Held-out accuracy", "Balanced accuracy"], "{:.1%}".format
)
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1D2433 }
body { max-width: 1040px; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 2em; border-bottom: 2px solid #7565E8 }
.lead { font-size: 1.2em; font-weight: 600 }
.wide, figure, pre { overflow-x: auto; margin: 1em 0 }
table { border-collapse: collapse; font-size: .9em }
th, td { padding: .3em .8em; border-bottom: 1px solid #DDE1EA; text-align: left }
pre { background: #F4F5F9; padding: 1em }
"""


def _tag(name: str, text: str, kind: str = "") -> str:
    return f"<{name}{f' class={kind}' * bool(kind)}>{escape(text, quote=False)}</{name}>"


def _list(items: list[str]) -> str:
    return f"<ul>{''.join(_tag('li', item) for item in items)}</ul>" if items else ""


def _table(frame: pd.DataFrame) -> str:
    shown = frame.iloc[:_MAX_TABLE_ROWS].to_html(
        index=False, border=0, na_rep="", float_format="{:.3f}".format, formatters=_SHARES
    )
    cut = _tag("p", f"The first {_MAX_TABLE_ROWS} of {len(frame):,} rows.") * (len(frame) > _MAX_TABLE_ROWS)
    return f"<div class=wide>{shown}</div>{cut}"


def _chart(figure: go.Figure, description: str) -> str:
    figure.update_layout(template="plotly_white")
    drawn = figure.to_html(full_html=False, include_plotlyjs=False, config={"displayModeBar": False})
    width = (figure.layout.meta or {}).get("min_width", 0)
    sized = f'<div style="min-width:{width}px">{drawn}</div>'
    return f'<figure role=img aria-label="{escape(description)}">{sized}</figure>'


def _scores(model: Model, study: Study) -> list[str]:
    scores = study.scores(model)
    return [
        _table(scores_table({"This model": scores})),
        _chart(confusion_map(scores.confusion, study.data.class_names), "The confusion matrix"),
        _chart(importance_bars(model.importance()), "Attribute importance") if model.used else "",
    ]


def _data(study: Study) -> list[str]:
    data, problem = study.data, study.problem
    size = f"{counted(len(data), 'row')} and {counted(len(data.columns), 'attribute')}"
    untargeted = [f"Left out {counted(data.rows_without_target, 'row')} with no target."]
    unused = [f"{quoted(name)} is not used. {reason}" for name, reason in problem.unused.items()]
    return [
        _tag("h2", "Data"),
        _tag("p", f"{size} to predict {quoted(data.target)}. {performance.held_out(study)}"),
        _chart(class_balance(data.class_names, data.class_counts), "The rows in each class"),
        _list([*problem.loaded.table.notes, *untargeted * bool(data.rows_without_target), *unused]),
    ]


def _ranking(study: Study) -> list[str]:
    ranking = study.ranking()
    if ranking.empty:
        return []
    flagged: dict[str, list[str]] = {}
    for found in drivers.warnings(ranking):
        flagged.setdefault(f"{found.title}. {found.reason}", []).append(quoted(found.attribute))
    return [
        _tag("h2", "Ranking"),
        _tag("p", drivers.leader(study), "lead"),
        _chart(ranking_chart(study, 20), "The leading attributes"),
        _list([f"{listed(names, len(names))}: {warning}" for warning, names in flagged.items()]),
        _table(ranking_table(study)),
    ]


def _tree(study: Study) -> list[str]:
    tree = study.tree()
    return [
        _tag("h2", "Tree"),
        _tag("p", performance.tree_performance(study), "lead"),
        _chart(draw_tree(tree), "The decision tree, whose rules follow"),
        _tag("h3", "Rules"),
        _table(rules_table(tree, study.parts()[1]).drop(columns="Stopped because")),
        _tag("h3", "Scores"),
        *_scores(tree, study),
    ]


def _boosting(study: Study) -> list[str]:
    model = study.ensemble()
    said = [
        _tag("h2", "Boosting"),
        _tag("p", performance.boosting_performance(study), "lead"),
        _tag("p", model.stop_reason),
    ]
    if not model.rounds:
        return said
    errors = {part: 1 - curve for part, curve in study.curves(model, False).items()}
    return [
        *said,
        _chart(alpha_and_error(model, None), "Alpha and error by round"),
        _chart(stage_curves(errors, "Rounds", "Error", None), "The ensemble's error by round"),
        *_scores(model, study),
    ]


def _settings(study: Study) -> list[str]:
    parts = {"Tree": asdict(study.tree_settings), "Boosting": asdict(study.boost_settings)}
    lines = [
        f"{part}: {', '.join(f'{k} = {v}' for k, v in values.items())}" for part, values in parts.items()
    ]
    by_hand = [f"Tree: {counted(len(study.changes), 'change')} by hand"] * bool(study.changes)
    return [
        _tag("h2", "Settings"),
        _list([f"Ranking: numeric = {study.numeric}", *lines, *by_hand]),
        _tag("pre", snippets.tree_snippet(study)),
        _tag("pre", snippets.boosting_snippet(study)),
        _tag("p", f"Made with infogain {__version__}."),
    ]


def report(study: Study, title: str) -> str:
    heading = f"{title}: what predicts {study.data.target}"
    sections = [part for section in (_data, _ranking, _tree, _boosting, _settings) for part in section(study)]
    return (
        '<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width">'
        f"{_tag('title', heading)}<style>{_STYLE}</style><script>{get_plotlyjs()}</script>"
        f"<body>{_tag('h1', heading)}{''.join(sections)}</body></html>"
    )
