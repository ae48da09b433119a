"""What stands behind the first page: the list, the ranking, the segments, the models and the settings."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial

from infogain import __version__
from infogain.analysis.study import Study
from infogain.analysis.study.ranking import Filters
from infogain.analysis.study.scoring import MODEL_TITLES
from infogain.charts import gains
from infogain.charts.effects import effect_chart
from infogain.charts.ranking import ranking_chart
from infogain.charts.scores import confusion_map, importance_bars, stage_curves
from infogain.charts.tree import draw_tree
from infogain.errors import InputError
from infogain.explain import decision, drivers, effects, gradient, performance, verdict
from infogain.explain.engines import coarsened
from infogain.explain.rounding import level, percent
from infogain.export import lists, snippets
from infogain.export.ranking import ranking_table
from infogain.export.report.first_page import parted_cautions
from infogain.export.report.markup import bullets, chart, table, tag
from infogain.export.scores import comparison_table, scores_table
from infogain.reading.notes import fact_of
from infogain.wording import amount_text, counted, quoted

_CHARTED_ATTRIBUTES, _CHARTED_TERMS = 12, 3
_LEVELS_NAMED = 1000


def _list(study: Study) -> list[str]:
    listing = study.listing()
    parts = [tag("p", decision.call_list(listing)), bullets(decision.confusion(listing))]
    parts += [table(lists.counts_table(listing)), tag("p", decision.tenths(listing))]
    parts.append(table(lists.tenths_table(listing)))
    if listing.judged.is_numeric:
        figure = gains.predicted_against_actual(listing, *study.some_predictions())
        parts += [
            tag("h3", "Predicted against actual"),
            chart(figure, "Predicted amounts against actual ones"),
        ]
    return parts


def _profit(study: Study) -> list[str]:
    if not study.has_stakes:
        return []
    listing, stakes = study.listing(), study.stakes()
    best = listing.at(study.best_cutoff())
    return [
        tag("p", f"{decision.best_cutoff(best)} {decision.profit(best, stakes)}", "lead"),
        chart(gains.profit_curve(listing, best, stakes), "Profit by how far down the list you go"),
        tag("p", decision.how_chosen(best), "note"),
    ]


def _ranking(study: Study, filters: Filters) -> list[str]:
    if study.ranking(filters).empty:
        return []
    schema, title = study.data.schema, drivers.measure_titles(study)[study.measure]
    ranking = ranking_table(study, filters).drop(columns="Segment", errors="ignore")
    others = set(drivers.measure_titles(study).values()) - {title}
    levels = [name for name in ranking if name.endswith((" rate", " mean"))]
    formats: dict[str, object] = dict.fromkeys(levels, partial(level, schema=schema))
    formats["Lift"] = drivers.lift_text
    if schema.is_numeric or study.measure == "share":
        formats[title] = percent
    if study.interest is not None:  # Rates take the room of the other measures.
        ranking = ranking.drop(columns=[*others, "Chance", "p-value", "Groups"])
    return [
        tag("p", drivers.leader(study, filters), "lead"),
        chart(ranking_chart(study, _CHARTED_ATTRIBUTES, filters), "The leading attributes"),
        table(ranking, formats),
    ]


def _drivers(study: Study) -> list[str]:
    parts = _ranking(study, ())
    if filters := study.filters:
        parts += [tag("h3", f"Where {drivers.segment_words(study, filters)}"), *_ranking(study, filters)]
    return parts


def _segments(study: Study) -> list[str]:
    parts = [tag("p", decision.best_segment(study), "lead")]
    if len(study.segments().rules) > 1:
        parts += [
            chart(draw_tree(study.tree(), interest=study.interest), "The tree, whose rules follow"),
            table(lists.segments_table(study, _LEVELS_NAMED)),
            tag("p", decision.CHECKS if study.parts()[1] else "", "note"),
        ]
    return parts


def _comparison(study: Study) -> list[str]:
    said = {MODEL_TITLES[kind]: study.out_of_fold(kind) for kind in study.usable_kinds}
    return [
        tag("p", verdict.verdict(study), "lead"),
        table(comparison_table(study.comparison())),
        tag("p", verdict.how_compared(study), "note"),
        tag("h3", "Calibration"),
        chart(gains.calibration(said, study.listing()), "What each model said, and what happened"),
    ]


def _models(study: Study) -> list[str]:
    scores = {MODEL_TITLES[kind]: study.scores(study.model(kind)) for kind in study.usable_kinds}
    model, title = study.model(), MODEL_TITLES[study.model_kind]
    parts = [tag("p", performance.held_out(study)), table(scores_table(scores), {"Mean error": amount_text})]
    parts.append(tag("h3", f"{title}, which orders the list"))
    parts.append(tag("p", performance.performance("It", model, study)))
    if not model.schema.is_numeric:
        parts.append(
            chart(confusion_map(scores[title].confusion, study.data.class_names), "The confusion matrix")
        )
    if model.used:
        parts.append(chart(importance_bars(model.importance()), "Attribute importance"))
    return parts


def _gradient(study: Study) -> list[str]:
    model, event = study.additive(), study.event_index
    parts = [tag("p", gradient.answer(study), "lead")]
    if model.terms:
        parts.append(tag("p", f"{gradient.summary(model)} {effects.how_to_read(model, event)}"))
    stories = [effects.term_story(model, term, event) for term in model.terms[:_CHARTED_ATTRIBUTES]]
    for term, story in zip(model.terms[:_CHARTED_TERMS], stories, strict=False):
        parts += [tag("h3", story), chart(effect_chart(model, term, event), f"The effect of {term.name}")]
    return [*parts, bullets(stories[_CHARTED_TERMS:])]


def _adaboost(study: Study) -> list[str]:
    if "boosting" not in study.model_kinds:
        return []
    model = study.ensemble()
    parts = [tag("p", f"{performance.boosting_performance(study)} {model.stop_reason}")]
    if model.rounds:
        errors = {part: 1 - curve for part, curve in study.curves(model, False).items()}
        parts.append(chart(stage_curves(errors, "Rounds", "Error", None), "The ensemble's error by round"))
    return parts


def _data(study: Study) -> list[str]:
    data, problem = study.data, study.problem
    size = f"{counted(data.n_rows, 'row')} and {counted(len(data.attributes), 'attribute')}"
    origin = quoted(problem.loaded.source.file)
    if sheet := problem.loaded.table.sheet:
        origin = f"the sheet {quoted(sheet)} of {origin}"
    left_out = {"no target": data.rows_without_target, "no weight": data.rows_without_weight}
    notes = [
        *map(fact_of, problem.loaded.table.notes),
        *filter(None, [coarsened(data)]),
        *(f"Left out {counted(rows, 'row')} with {lack}." for lack, rows in left_out.items() if rows),
        *(f"{quoted(name)} is not used. {reason}" for name, reason in problem.unused.items()),
    ]
    return [tag("p", f"{size} to predict {quoted(data.target)}, from {origin}."), bullets(notes)]


def _settings(study: Study) -> list[str]:
    chosen: dict[str, Mapping[str, object]] = {
        "Ranking": {"measure": study.measure, "numeric": study.numeric}
    }
    chosen["Tree"] = asdict(study.tree_settings) | {"changes by hand": len(study.changes)}
    chosen["Gradient boosting"] = asdict(study.gradient_settings)
    if "boosting" in study.model_kinds:
        chosen["AdaBoost"] = asdict(study.boost_settings)
    lines = [f"{part}: {', '.join(f'{k}={v}' for k, v in own.items())}" for part, own in chosen.items()]
    made_with = tag("p", f"Made with infogain {__version__}.", "note")
    code = snippets.decision_snippet(study) if study.data.varies else snippets.data_snippet(study)
    return [bullets(lines), tag("pre", code), made_with]


Section = Callable[[Study], list[str]]
_OF_A_PREDICTION: dict[str, Section] = {
    "More cautions": lambda study: [bullets(parted_cautions(study)[1])],
    "The list": _list,
    "Profit": _profit,
    "Drivers": _drivers,
    "Segments": _segments,
    "Which model": _comparison,
    "Scores": _models,
    "Gradient boosting": _gradient,
    "AdaBoost": _adaboost,
}
_OF_ANY_TABLE: dict[str, Section] = {"Data": _data, "Settings": _settings}


def appendix(study: Study) -> list[str]:
    """A section that these rows cannot give says why, and the others stand."""
    parts = [tag("h1", "Appendix")]
    for title, section in (_OF_A_PREDICTION | _OF_ANY_TABLE if study.data.varies else _OF_ANY_TABLE).items():
        try:
            content = section(study)
        except InputError as problem:
            content = [tag("p", str(problem))]
        if any(content):
            parts += [tag("h2", title), *content]
    return parts
