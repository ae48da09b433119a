"""Boosting's rounds as decks. A round of AdaBoost is its learner, a guess at the misses, and the update."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from infogain.analysis.plane import is_flat
from infogain.analysis.study import Study
from infogain.charts.effects import effect_chart
from infogain.charts.residuals import residual_histogram
from infogain.charts.weights import MAX_ROW_BARS, round_weights
from infogain.errors import InputError
from infogain.explain import adaboost, gradient, performance
from infogain.explain.findings import SCORE_NAMES
from infogain.explain.growth import score_text
from infogain.explain.working import fixed, weight_sum
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.gradient.history import Replay
from infogain.slides.deck import DIGITS, MAX_CHOICES, MAX_ROWS, Cue, Deck, Score, Slide, some_rows
from infogain.slides.plane import plane_picture
from infogain.slides.splits import scores_of
from infogain.wording import listed, shortened

_NAMED = 8
_ROWS_TO_GUESS = 10


def _picture(model: Ensemble, number: int, study: Study, is_done: bool = True) -> go.Figure:
    """The weights going into a round, or coming out if it `is_done`: as bars, or as points on the plane."""
    if is_flat(model.schema):
        return plane_picture(model, number if is_done else number - 1, study, number)
    return round_weights(model, number, study.problem, is_done, on_slide=True)


def _end(model: Ensemble, study: Study) -> Slide:
    """How the finished model does, with each round's vote if they are few."""
    last, answer = len(model.rounds), performance.boosting_performance(study.judging.result(model))
    votes = [
        Score(f"{n}. {r.attribute}", r.alpha, f"alpha {r.alpha:.3f}") for n, r in enumerate(model.rounds, 1)
    ]
    picture = plane_picture(model, last, study, 0) if is_flat(model.schema) else _picture(model, last, study)
    return Slide(answer, picture, scores=votes if last <= MAX_CHOICES else ())


def _learner(model: Ensemble, number: int, study: Study) -> Slide:
    steps = model.rounds[number - 1].learner.steps
    picture = _picture(model, number, study, False)
    if not steps:
        return Slide(f"Round {number}: no attribute tells the rows apart.", picture)
    first = steps[0]
    found = f"{SCORE_NAMES[first.winner.criterion]}: {score_text(first.winner.score, model.schema)}"
    sentence = f"Round {number}: on these weights, {shortened(first.attribute, 70)} has the most {found}."
    return Slide(sentence, picture, scores=scores_of(first))


def _rows_to_guess(misses: np.ndarray) -> np.ndarray:
    """The rows to offer for a guess: all of a small table, or else some missed and some not."""
    if len(misses) <= MAX_ROWS:
        return np.arange(len(misses))
    missed = np.flatnonzero(misses)[: _ROWS_TO_GUESS * 2 // 5]
    return np.union1d(missed, np.flatnonzero(~misses)[: _ROWS_TO_GUESS - len(missed)])


def _guess(model: Ensemble, number: int, study: Study) -> Slide:
    round_, data = model.rounds[number - 1], model.data
    rows, asked = _rows_to_guess(round_.misses()), [data.attributes[index] for index in round_.learner.used]
    shown = some_rows(study.problem, data, rows, asked, data.n_rows)._replace(keys=[str(row) for row in rows])
    sentence = f"{adaboost.learner_story(round_.learner)} Which rows will grow heavier?"
    return Slide(sentence, _picture(model, number, study, False), rows=shown)


def _update(model: Ensemble, number: int, picked: Sequence[str], study: Study) -> Slide:
    round_, data, picture = model.rounds[number - 1], model.data, _picture(model, number, study)
    missed = np.flatnonzero(misses := round_.misses())
    if not len(missed):
        return Slide(f"Round {number} misses no row, so its learner decides alone.", picture)
    which = adaboost.missed_rows(model, number)
    if len(missed) <= _NAMED and len(data) <= MAX_ROW_BARS:
        which = listed(study.problem.row_names(data, missed), _NAMED)
    error = weight_sum("Error: the misses’ weight", None, model.weights(number - 1)[missed], DIGITS + 1)
    if len(missed) > _NAMED:
        error = error._replace(latex=rf"\sum w = {fixed(round_.error, DIGITS + 1)}")
    sentence = f"Round {number} misses {which}, which grow heavier."
    update = adaboost.update_working(model, number, study.analysis.boosting.learning_rate, DIGITS)
    answers = {str(row): bool(misses[row]) for row in _rows_to_guess(misses)}
    return Slide(sentence, picture, [error, *update]).marked(answers, picked)


def adaboost_deck(study: Study) -> Deck:
    model = study.models.adaboost()
    if not model.rounds:
        raise InputError(model.stop_reason)

    def slide(cue: Cue, picked: Sequence[str]) -> Slide:
        number, beat = int(cue["round"]), cue["beat"]
        if beat == "end":
            return _end(model, study)
        if beat == "learner":
            return _learner(model, number, study)
        return _guess(model, number, study) if beat == "guess" else _update(model, number, picked, study)

    last = len(model.rounds)
    rounds = [(number, beat) for number in range(1, last + 1) for beat in ("learner", "guess", "")]
    return Deck([{"round": str(number), "beat": beat} for number, beat in [*rounds, (last, "end")]], slide)


def _rivals(replay: Replay) -> list[Score]:
    times = [(grid.name, gain / allowed) for grid, gain, allowed in replay.rivals[:MAX_CHOICES]]
    return [Score(name, value, f"{value:.1f}×") for name, value in times]


def gradient_deck(study: Study) -> Deck:
    model, event = study.models.gradient(), study.event_index
    history = model.require_history()
    if not history.rounds:
        raise InputError(gradient.answer(study.judging.result(model)))

    def slide(cue: Cue, picked: Sequence[str]) -> Slide:
        number = int(cue["gradient_round"])
        stump, replay = history.stump(number), study.models.gradient_round(number)
        if not cue["beat"]:
            before = {"Before this round": history.term(stump.indices, number - 1)}
            picture = effect_chart(model, history.term(stump.indices, number), event, before)
            picture = plane_picture(model, number, study) if is_flat(model.schema) else picture
            lines = gradient.round_working(model, replay, event, DIGITS + 1, 4, with_gain=False)
            return Slide(gradient.round_story(model, number, event), picture, lines)
        residuals = residual_histogram(gradient.residuals(model, replay, event)[0], None, model.data.repeats)
        if cue["beat"] == "start":
            return Slide(gradient.residuals_story(model, 1, event), residuals, gradient.step_rule(model))
        taken = f"Round {number:,} takes {shortened(stump.name, 70)}."
        sentence = f"{taken} Gains compete as multiples of what luck gives."
        return Slide(sentence, residuals, scores=_rivals(replay))

    rounds = [(number, beat) for number in range(1, len(history.rounds) + 1) for beat in ("learner", "")]
    return Deck([{"gradient_round": str(n), "beat": beat} for n, beat in [(1, "start"), *rounds]], slide)


def boosting_deck(study: Study) -> Deck:
    return gradient_deck(study) if study.models.booster == "gradient" else adaboost_deck(study)
