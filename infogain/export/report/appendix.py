"""What stands behind the first page: the list, the ranking, the segments, the models and the settings."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial

from infogain import __version__
from infogain.analysis.results import RankingResult
from infogain.analysis.study import Study
from infogain.analysis.study.checks import decision_checks
from infogain.analysis.study.directions import direction_cost
from infogain.charts import gains
from infogain.charts.effects import effect_chart
from infogain.charts.ranking import ranking_chart
from infogain.charts.scores import confusion_map, importance_bars, stage_curves
from infogain.charts.tree import draw_tree
from infogain.errors import InputError
from infogain.explain import decision, drivers, effects, gradient, performance, profit, segments, verdict
from infogain.explain.effect_scale import EffectScale
from infogain.explain.engines import coarsened
from infogain.explain.rounding import amount, level, percent
from infogain.export import lists, snippets
from infogain.export.ranking import ranking_table
from infogain.export.report.adjusting import adjusted_drivers, allowing_for_chosen
from infogain.export.report.first_page import has_chosen_list, list_in_full, split_cautions, whose_segments
from infogain.export.report.groups import by_group
from infogain.export.report.markup import bullets, chart, table, tag
from infogain.export.report.scorecard import card
from infogain.export.scores import scores_table
from infogain.models.kinds import MODEL_KINDS
from infogain.reading.notes import without_advice
from infogain.wording import counted, quoted

_CHARTED_ATTRIBUTES, _CHARTED_TERMS = 12, 3
_LEVELS_NAMED = 1000


def _list(study: Study) -> list[str]:
    listing = study.decision.listing()
    parts = [] if has_chosen_list(study) else list_in_full(study)
    parts = parts or [tag("p", decision.call_list(listing))]
    parts += [bullets(decision.confusion(listing)), tag("p", decision.tenths(listing))]
    parts.append(table(lists.tenths_table(listing)))
    if listing.judged.is_numeric:
        figure = gains.predicted_against_actual(listing, *study.decision.some_predictions())
        parts += [
            tag("h3", "Predicted against actual"),
            chart(figure, "Predicted amounts against actual ones"),
        ]
    return parts


def _profit(study: Study) -> list[str]:
    listing, stakes = study.decision.listing(), study.decision.stakes()
    if not study.decision.has_stakes or decision.cannot_judge(listing):
        return []
    best = study.decision.recommended()
    return [
        tag("p", f"{profit.earns(listing, stakes)} {profit.recommendation(best, listing, stakes)}", "lead"),
        chart(gains.profit_curve(listing, best, stakes), "Profit by how many rows are acted on"),
        tag("p", profit.how_chosen(best, stakes), "note"),
    ]


def _ranking(result: RankingResult) -> list[str]:
    if result.table.empty:
        return []
    schema = result.data.schema
    title = drivers.measure_titles(schema)[result.measure]
    ranking = ranking_table(result).drop(columns="Segment", errors="ignore")
    others = set(drivers.measure_titles(schema).values()) - {title}
    levels = [name for name in ranking if name.endswith((" rate", " mean"))]
    formats: dict[str, object] = dict.fromkeys(levels, partial(level, schema=schema))
    formats["Lift"] = drivers.lift_text
    if schema.is_numeric or result.measure == "share":
        formats[title] = percent
    if result.interest is not None:  # Rates take the room of the other measures.
        ranking = ranking.drop(columns=[*others, "Chance", "p-value", "Groups"])
    return [
        tag("p", drivers.leader(result), "lead"),
        chart(ranking_chart(result, _CHARTED_ATTRIBUTES), "The leading attributes"),
        table(ranking, formats),
    ]


def _drivers(study: Study) -> list[str]:
    parts = adjusted_drivers(study.adjusting)
    parts += [tag("h3", "Each alone" if parts else ""), *_ranking(study.ranking.result())]
    if (within := study.ranking.in_segment().result()).conditions:
        parts += [tag("h3", f"Where {drivers.segment_words(within)}"), *_ranking(within)]
    return [*parts, *allowing_for_chosen(study.adjusting.in_segment())]


def _segments(study: Study) -> list[str]:
    found, listing = study.decision.segments(), study.decision.listing()
    parts = [
        tag("p", f"{segments.best(found, listing)} {segments.failing(found)}", "lead"),
        tag("p", whose_segments(study)),
    ]
    if len(found.rules) > 1:
        parts += [
            chart(draw_tree(study.trees.current(), interest=study.interest), "The tree, whose rules follow"),
            table(lists.segments_table(found, listing, study.train_test().train, _LEVELS_NAMED)),
            tag("p", f"{segments.basis(found, listing)} {segments.CHECKS if found.held else ''}", "note"),
        ]
    return parts


def _comparison(study: Study) -> list[str]:
    result = study.judging.comparison()
    said = {MODEL_KINDS[kind].title: study.judging.out_of_fold(kind) for kind in study.models.kinds}
    return [
        tag("p", verdict.verdict(result), "lead"),
        tag("h3", "Calibration"),
        chart(gains.calibration(said, study.decision.listing()), "What each model said, and what happened"),
    ]


def _models(study: Study, compares: bool = True) -> list[str]:
    kinds = study.models.kinds if compares else [study.decision.kind]
    scores = {MODEL_KINDS[kind].title: study.judging.estimate(kind) for kind in kinds}
    model, title = study.decision.model(), MODEL_KINDS[study.decision.kind].title
    is_crossed = study.judging.cross_validates
    basis = verdict.on_every_row(study.data.n_rows, bool(study.trees.changes())) if is_crossed else ""
    parts = [
        tag("p", basis or performance.held_out(study.train_test())),
        table(scores_table(scores), {"Mean error": partial(amount, field=model.schema.outcome)}),
    ]
    parts.append(tag("h3", f"{title}, which orders the list"))
    if not model.schema.is_numeric:
        rule = "a cut-off of 50%" if len(model.schema.classes) == 2 else "each row’s likeliest class"
        parts.append(
            tag("p", f"The counts below go by {rule}. The list has its own cut-off, and its own counts.")
        )
    parts.append(tag("p", performance.performance("It", study.judging.result(model, study.decision.kind))))
    if not model.schema.is_numeric:
        own = scores[title]
        confusion = own.confusion.round() if own.shuffles and not model.schema.weight else own.confusion
        parts.append(chart(confusion_map(confusion, study.data.class_names), "The confusion matrix"))
    if model.used:
        parts.append(chart(importance_bars(model.importance()), "Attribute importance"))
    return parts


def _gradient(study: Study) -> list[str]:
    model, event = study.models.gradient(), study.event_index
    parts = [tag("p", gradient.answer(study.judging.result(model)), "lead")]
    if model.terms:
        read = effects.how_to_read(model, event, study.words)
        parts.append(tag("p", f"{gradient.summary(model, event)} {read} {effects.negligible(model)}".strip()))
    if model.monotone:
        cost = effects.cost_of_holding(direction_cost(study, "gradient"), model.schema)
        parts.append(tag("p", f"{effects.held(model, event)} {cost}"))
    terms = [term for term in EffectScale(model, event).ranked() if not term.is_negligible]
    stories = [effects.term_story(model, term, event, study.words) for term in terms[:_CHARTED_ATTRIBUTES]]
    for term, story in zip(terms[:_CHARTED_TERMS], stories, strict=False):
        parts += [tag("h3", story), chart(effect_chart(model, term, event), f"The effect of {term.name}")]
    return [*parts, bullets(stories[_CHARTED_TERMS:])]


def _adaboost(study: Study) -> list[str]:
    if "boosting" not in study.models.kinds:
        return []
    model = study.models.adaboost()
    parts = [tag("p", f"{performance.boosting_performance(study.judging.result(model))} {model.stop_reason}")]
    if model.rounds:
        errors = {part: 1 - curve for part, curve in study.models.accuracy_curves(model, False).items()}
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
        *map(without_advice, problem.loaded.table.notes),
        *filter(None, [coarsened(data)]),
        *(f"Left out {counted(rows, 'row')} with {lack}." for lack, rows in left_out.items() if rows),
        *(f"{quoted(name)} is not used. {reason}" for name, reason in problem.unused.items()),
    ]
    return [tag("p", f"{size} to predict {quoted(data.target)}, from {origin}."), bullets(notes)]


def _settings(study: Study) -> list[str]:
    chosen: dict[str, Mapping[str, object]] = {
        "Ranking": {"measure": study.ranking.measure, "numeric": study.analysis.ranking.numeric}
    }
    for kind in study.models.kinds:
        if kind != "stump":  # It has the tree's settings.
            chosen[MODEL_KINDS[kind].title] = asdict(study.models.settings(kind))
    chosen["Tree"] = {**chosen["Tree"], "changes by hand": len(study.trees.changes())}
    lines = [f"{part}: {', '.join(f'{k}={v}' for k, v in own.items())}" for part, own in chosen.items()]
    made_with = tag("p", f"Made with infogain {__version__}.", "note")
    code = snippets.decision_snippet(study) if study.data.varies else snippets.data_snippet(study)
    return [bullets(lines), tag("pre", code), made_with]


Section = Callable[[Study], list[str]]
_OF_A_PREDICTION: dict[str, Section] = {
    "More cautions": lambda study: [bullets(split_cautions(decision_checks(study))[1])],
    "The list": _list,
    "Profit": _profit,
    "By group": by_group,
    "Points card": card,
    "Drivers": _drivers,
    "Segments": _segments,
    "Which model": _comparison,
    "Scores": _models,
    "Gradient boosting": _gradient,
    "AdaBoost": _adaboost,
}
_WITHOUT_COMPARING: dict[str, Section] = {
    "More cautions": lambda study: [bullets(split_cautions(decision_checks(study, compares=False))[1])],
    "Which model": lambda _: [tag("p", "No other model was compared with the tree.")],
    "Scores": partial(_models, compares=False),
    "Gradient boosting": lambda _: [],
    "AdaBoost": lambda _: [],
}
_OF_ANY_TABLE: dict[str, Section] = {"Data": _data, "Settings": _settings}


def appendix(study: Study, own: Mapping[str, Section] | None = None, compares: bool = True) -> list[str]:
    """The appendix as pieces of HTML. A section that these rows cannot give says why.

    Sections of the caller's `own` take the place of those on a prediction. Unless it `compares`,
    only the model in use is judged.
    """
    predicting = _OF_A_PREDICTION if compares else _OF_A_PREDICTION | _WITHOUT_COMPARING
    usual = predicting | _OF_ANY_TABLE if study.data.varies else _OF_ANY_TABLE
    parts = [tag("h1", "Appendix")]
    for title, section in ({**own, "Data": _data} if own else usual).items():
        try:
            content = section(study)
        except InputError as problem:
            content = [tag("p", str(problem))]
        if any(content):
            parts += [tag("h2", title), *content]
    return parts
