"""Ticks and words: recognising them, choosing words, and what a model keeps of them."""

import json
from functools import partial

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.data.derived import Word
from infogain.data.folds import folds
from infogain.data.survey.ticks import answers_in, look_like_ticks
from infogain.data.survey.words import Mentions
from infogain.models.kinds import MODEL_KINDS
from infogain.wording import shortened
from tests.surveys import (
    BILLING,
    COMMENTS,
    LOWEST,
    NOISE_CASES,
    OVERALL,
    PROBLEMS,
    REFUND,
    SURVEY,
    noise,
    noise_texts,
    survey,
    survey_table,
    table_of,
)
from tests.tables import slow_after_first


def words_of(data):
    return [field.derived.text for field in data.schema.fields if isinstance(field.derived, Word)]


def test_the_survey_gives_its_answers_and_keeps_its_columns():
    frame, data = survey_table().frame, survey()
    pd.testing.assert_frame_equal(frame, pd.read_csv(SURVEY))
    assert ig.drivers(data)["attribute"].tolist()[0:3:2] == [BILLING, REFUND]
    for name, column, text in (BILLING, PROBLEMS, "billing error"), (REFUND, COMMENTS, "refund"):
        has = frame[column].fillna("").str.lower().str.contains(text)
        rates = frame[OVERALL].isin(LOWEST).groupby(has).mean()
        assert ig.breakdown(data, name)["rate"].tolist() == pytest.approx(rates.tolist())
    assert ig.breakdown(data, REFUND)["rate"].round(2).tolist() == [0.19, 0.63]


@pytest.mark.parametrize(
    ("texts", "are_ticks"),
    [
        ("a;b/b;c/a/c;a/b;c;a/c", True),
        ("TV, Radio/Radio/Web, TV/Radio, Web/TV, Radio, Web/Web", True),
        ("Paris, France/Lyon, France/Rome, Italy/Milan, Italy/Nice, France", False),
        ("Yes, often/Yes, sometimes/No/No, never", False),
        ("Married, spouse present/Married, spouse absent/Single/Divorced", False),
    ],
)
def test_lists_of_answers_are_told_from_labels_with_a_comma(texts, are_ticks):
    assert look_like_ticks(dict.fromkeys(texts.split("/"), 20)) == are_ticks


def test_an_answer_may_hold_a_comma_and_a_rare_one_is_left_out():
    rows = {"TV, Web (blogs, news)": 90, "Web (blogs, news), Radio": 50, "tv,Radio": 80, "TV, my aunt Jo": 1}
    assert answers_in(rows, ",") == ["TV", "Web (blogs, news)", "Radio"]


def test_the_tokenizer_and_the_pattern_find_the_same_words():
    random = np.random.default_rng(0)
    pieces = [*"aAbBéÉßİıKσΣςжЖ語 ,.'-_\n1", "e\u0301", "  "]
    texts = pd.Series(["".join(random.choice(pieces, 7)) for _ in range(150)] + [None], dtype="str")
    mentions = Mentions.of("t", texts, None)
    assert len(mentions.words) > 100
    for word in mentions.words[::3]:
        assert (Word("t", word).cells(texts, None) == mentions.cells(word, np.arange(len(texts)))).all(), word


def planted(seed=0, rows=400):
    random = np.random.default_rng(seed)
    y, texts = random.random(rows) < 0.3, noise_texts(random, rows)
    texts = [
        f"{text} Refund!" if random.random() < 0.05 + 0.5 * own else text
        for text, own in zip(texts, y, strict=True)
    ]
    return pd.DataFrame({"text": texts, "y": np.where(y, "yes", "no")})


def test_the_test_rows_have_no_say_in_the_words():
    frame = planted().assign(half=["early"] * 300 + ["late"] * 100)
    frame.loc[(frame["half"] == "late") & (frame["y"] == "yes"), "text"] += " secret"
    data = ig.Dataset.from_table(table_of(frame.assign(day=range(400))), "y", ["text"])
    train, test = ig.hold_out(data, latest="day")
    assert {"secret", "refund"} <= set(words_of(data))
    assert words_of(train) == words_of(test) == ["refund"]
    for train, test in folds(data):
        alone = ig.Dataset.from_table(table_of(train.frame()), "y", ["text"])
        assert words_of(train) == words_of(test) == words_of(alone)


@pytest.mark.parametrize("kind", slow_after_first(MODEL_KINDS))
def test_a_model_scores_rows_that_chose_other_words(kind):
    data = survey()
    train, _ = ig.hold_out(data, 0.7)
    assert words_of(train) != words_of(data)
    model = ig.grow_tree(train) if MODEL_KINDS[kind].function is None else MODEL_KINDS[kind].function(train)
    expected = model.predict_proba(data.frame()).to_numpy()
    assert model.estimates(model.cells_in(data)) == pytest.approx(expected)


def test_unasked_the_models_use_ticks_and_words_and_hold_no_comment():
    table = ig.read_table(SURVEY)
    data = ig.Dataset.from_table(table, OVERALL, table.frame.columns[2:], outcome=LOWEST)
    assert set(data.attributes) == {*survey().attributes, PROBLEMS, COMMENTS}
    assert ig.drivers(data)["attribute"].tolist() == ig.drivers(survey())["attribute"].tolist()
    for fit in partial(ig.grow_tree, max_depth=3), partial(ig.gradient_boost, rounds=30):
        model, asked = (fit(ig.hold_out(own)[0]) for own in (data, survey()))
        assert model.to_sql("t") == asked.to_sql("t")


def test_an_uplift_tree_takes_its_words_from_the_rows_that_find_its_splits():
    random = np.random.default_rng(0)
    is_mailed, has_it = random.random((2, 3000)) < [[0.5], [0.3]]
    bought = random.random(3000) < 0.1 + 0.5 * (is_mailed & has_it)
    texts = np.char.add(noise_texts(random, 3000, 100), np.where(has_it, " coupon", ""))
    frame = pd.DataFrame({"text": texts, "mailed": is_mailed * 1, "y": bought * 1})
    data = ig.Dataset.from_table(table_of(frame, types={"text": "words"}), "y", ["text"])
    tree = ig.uplift_tree(data, action="mailed", control=0)
    finding = ig.Dataset.from_table(
        table_of(tree.training.data.frame(), types={"text": "words"}), "y", ["text"]
    )
    assert len(finding) < len(data)
    assert tree.steps[0].attribute == "mentions coupon (text)"
    assert words_of(tree) == words_of(finding)
    assert tree.predict(frame)[has_it].mean() == pytest.approx(0.5, abs=0.07)


def test_a_short_name_keeps_the_answer_whole_and_both_classes():
    assert shortened(BILLING, 24) == "Billing error (Which p…)"
    assert shortened("mentions changing (Anything else to tell us?)", 20) == "mentions changing…"
    assert shortened("Very dissatisfied or Dissatisfied", 20) == "Very di… or Dissati…"
    assert survey().classes == ("Neither or higher", "Dissatisfied or lower")


def test_words_that_were_left_out_do_not_come_back():
    data = survey()
    assert ig.hold_out(data.keep([BILLING]))[0].attributes == (BILLING,)
    assert ig.hold_out(data.keep([REFUND]))[0].attributes == (REFUND,)


@pytest.mark.slow
@pytest.mark.parametrize("case", NOISE_CASES)
def test_noise_seldom_gives_a_word(case):
    assert sum(bool(noise(seed, case).attributes) for seed in range(40)) <= 4


def test_a_word_is_ranked_with_an_allowance_for_those_tried():
    frame = planted()
    data = ig.Dataset.from_table(table_of(frame, types={"text": "words"}), "y")
    plain = ig.Dataset.from_frame(frame.assign(text=frame["text"].str.contains("Refund")), "y")
    (word,), (flag,) = ig.rank(data).itertuples(), ig.rank(plain).itertuples()
    assert word.gain == pytest.approx(flag.gain)
    assert word.chance > 3 * flag.chance
    assert word.p_value == pytest.approx(flag.p_value * data.schema.fields[0].tries, rel=1e-6, abs=0)


def test_a_saved_model_holds_only_the_words_and_ticks_that_it_uses(tmp_path):
    tree = ig.grow_tree(survey(), branches="binary", max_leaves=4)
    tree.save(tmp_path / "m.json")
    text, frame = (tmp_path / "m.json").read_text(), survey_table().frame
    assert "refund" in text
    assert "single words of free text" in json.loads(text)["infogain"]
    assert not [own for own in (*words_of(survey())[1:], "Rude staff") if f"{own} (" in text]
    loaded = ig.load(tmp_path / "m.json")
    pd.testing.assert_frame_equal(loaded.predict_proba(frame), tree.predict_proba(frame))
    assert ig.evaluate(loaded, frame).auc == pytest.approx(ig.evaluate(tree, survey()).auc)


def test_classes_are_joined_by_name_and_wrong_names_are_refused():
    frame = pd.DataFrame({"x": range(8), "y": [1, 2, 3, 4, 5, 6, 1, None]})
    data = ig.Dataset.from_frame(frame, "y", outcome=[1, "2"])
    assert (data.classes, data.y.tolist()) == (("any other class", "1 or 2"), [1, 1, 0, 0, 0, 0, 1])
    assert data.schema.event_index(None, data.totals) == data.schema.event_index([2, 1], data.totals) == 1
    for wrong, said in ([7], "not “7”"), ([], "must list"), (range(1, 7), "every class"):
        with pytest.raises(ig.InputError, match=said):
            ig.Dataset.from_frame(frame, "y", outcome=wrong)
    with pytest.raises(ig.InputError, match="not one class"):
        data.schema.event_index([1, 3], data.totals)
