"""Boosting's rounds as decks. A round of AdaBoost is its learner, a guess at the misses, and the update."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from infogain.analysis.study import Study
from infogain.charts.effects import effect_chart
from infogain.charts.residuals import residual_histogram
from infogain.charts.weights import MAX_ROW_BARS, round_weights
from infogain.errors import InputError
from infogain.explain import adaboost, gradient, performance
from infogain.explain.growth import score_text
from infogain.explain.working import fixed, weight_sum
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.gradient.history import Replay
from infogain.slides.deck import (
    DIGITS,
    MAX_CHOICES,
    MAX_ROWS,
    NO_VIEW,
    Cue,
    Deck,
    Score,
    Slide,
    View,
    some_rows,
)
from infogain.slides.plane import plane_in_view
from infogain.slides.splits import measure_of, scores_of, two_way
from infogain.wording import in_sentence, listed, shortened

EVERY_ROUND = "every_round"  # The key of the view that asks for a long deck whole.
_FIRST_ROUNDS, _FEW_ROUNDS = 10, 20
_NAMED = 8
_ROWS_TO_GUESS = 10


def _abridged(cues: list[Cue], key: str, view: View) -> list[Cue]:
    """The slides of the first rounds and the last slide; or all, if they are few or `view` asks for that."""
    if view.get(EVERY_ROUND) or int(cues[-1][key]) <= _FEW_ROUNDS:
        return cues
    return [*(cue for cue in cues if int(cue[key]) <= _FIRST_ROUNDS), cues[-1]]


def _picture(model: Ensemble, number: int, study: Study, view: View, is_done: bool = True) -> go.Figure:
    """The weights going into a round, or coming out if it `is_done`: as bars, or as points on the plane.

    Until the round is done, the slides speak of its learner, so the regions are that learner's.
    """
    if plane := plane_in_view(model, study, view):
        learner = model.rounds[number - 1].learner
        return plane.picture(number, number) if is_done else plane.picture(number - 1, number, learner)
    return round_weights(model, number, study.problem, is_done, on_slide=True)


def _end(model: Ensemble, study: Study, view: View) -> Slide:
    """How the finished model does, with each round's vote if they are few."""
    last, answer = len(model.rounds), performance.boosting_performance(study.judging.result(model))
    votes = [
        Score(f"{n}. {r.attribute}", r.alpha, f"alpha {r.alpha:.3f}") for n, r in enumerate(model.rounds, 1)
    ]
    plane = plane_in_view(model, study, view)
    picture = plane.picture(last, 0) if plane else _picture(model, last, study, view)
    return Slide(answer, picture, scores=votes if last <= MAX_CHOICES else ())


def _learner(model: Ensemble, number: int, study: Study, view: View) -> Slide:
    learner = model.rounds[number - 1].learner
    picture = _picture(model, number, study, view, False)
    if not learner.steps:
        return Slide(f"Round {number}: no attribute tells the rows apart.", picture)
    first = learner.steps[0]
    found = f"{measure_of(first)}{two_way(learner)}: {score_text(first.winner.score, model.schema)}"
    sentence = f"Round {number}: on these weights, {shortened(first.attribute, 70)} has the most {found}."
    return Slide(sentence, picture, scores=scores_of(first))


def _rows_to_guess(misses: np.ndarray) -> np.ndarray:
    """The rows to offer for a guess: all of a small table, or else some missed and some not."""
    if len(misses) <= MAX_ROWS:
        return np.arange(len(misses))
    missed = np.flatnonzero(misses)[: _ROWS_TO_GUESS * 2 // 5]
    return np.union1d(missed, np.flatnonzero(~misses)[: _ROWS_TO_GUESS - len(missed)])


def _guess(model: Ensemble, number: int, study: Study, view: View) -> Slide:
    round_, data = model.rounds[number - 1], model.data
    rows, asked = _rows_to_guess(round_.misses()), [data.attributes[index] for index in round_.learner.used]
    shown = some_rows(study.problem, data, rows, asked, data.n_rows)._replace(keys=[str(row) for row in rows])
    sentence = f"{adaboost.learner_story(round_.learner)} Which rows will grow heavier?"
    return Slide(sentence, _picture(model, number, study, view, False), rows=shown)


def _update(model: Ensemble, number: int, picked: Sequence[str], study: Study, view: View) -> Slide:
    round_, data, picture = model.rounds[number - 1], model.data, _picture(model, number, study, view)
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


def adaboost_deck(study: Study, view: View = NO_VIEW) -> Deck:
    model = study.models.adaboost()
    if not model.rounds:
        raise InputError(model.stop_reason)

    def slide(cue: Cue, picked: Sequence[str]) -> Slide:
        number, beat = int(cue["round"]), cue["beat"]
        if beat == "end":
            return _end(model, study, view)
        if beat == "learner":
            return _learner(model, number, study, view)
        return (
            _guess(model, number, study, view)
            if beat == "guess"
            else _update(model, number, picked, study, view)
        )

    last = len(model.rounds)
    rounds = [(number, beat) for number in range(1, last + 1) for beat in ("learner", "guess", "")]
    cues: list[Cue] = [{"round": str(number), "beat": beat} for number, beat in [*rounds, (last, "end")]]
    return Deck(_abridged(cues, "round", view), slide)


def _rivals(replay: Replay) -> list[Score]:
    times = [(grid.name, gain / allowed) for grid, gain, allowed in replay.rivals[:MAX_CHOICES]]
    return [Score(name, value, f"{value:.1f}×") for name, value in times]


def gradient_deck(study: Study, view: View = NO_VIEW) -> Deck:
    model, event = study.models.gradient(), study.event_index
    history, plane = model.require_history(), plane_in_view(model, study, view)
    if not history.rounds:
        raise InputError(gradient.answer(study.judging.result(model)))

    def slide(cue: Cue, picked: Sequence[str]) -> Slide:
        number = int(cue["gradient_round"])
        stump, replay = history.stump(number), study.models.gradient_round(number)
        if not cue["beat"]:
            before = {"Before this round": history.term(stump.indices, number - 1)}
            picture = effect_chart(model, history.term(stump.indices, number), event, before)
            picture = plane.picture(number, number) if plane else picture
            lines = gradient.round_working(model, replay, event, DIGITS + 1, 4, with_gain=False)
            return Slide(gradient.round_story(model, number, event), picture, lines)
        residuals = residual_histogram(gradient.residuals(model, replay, event)[0], None, model.data.repeats)
        if cue["beat"] == "start":
            return Slide(gradient.residuals_story(model, 1, event), residuals, gradient.step_rule(model))
        taken = f"Round {number:,} takes {in_sentence(stump.name, 70)}."
        sentence = f"{taken} Gains compete as multiples of what chance would give."
        return Slide(sentence, residuals, scores=_rivals(replay))

    rounds = [(number, beat) for number in range(1, len(history.rounds) + 1) for beat in ("learner", "")]
    cues: list[Cue] = [{"gradient_round": str(n), "beat": beat} for n, beat in [(1, "start"), *rounds]]
    return Deck(_abridged(cues, "gradient_round", view), slide)


def boosting_deck(study: Study, view: View = NO_VIEW) -> Deck:
    return (gradient_deck if study.models.booster == "gradient" else adaboost_deck)(study, view)
