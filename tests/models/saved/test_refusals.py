"""A file that is not whole and sound is refused in a sentence."""

import copy
import io
import json
import random

import numpy as np
import pytest

import infogain as ig
from infogain.models.saved import file
from infogain.models.saved.file import file_bytes
from tests.models.saved.kinds import fitted, rows
from tests.tables import dataset, tennis

TENNIS = file_bytes(ig.grow_tree(tennis()))


def load(content):
    return ig.load(io.BytesIO(content if isinstance(content, bytes) else json.dumps(content).encode()))


def altered(path, value):
    content = place = json.loads(TENNIS)
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    for step in steps:
        place = place[step]
    if value is ...:
        del place[last]
    else:
        place[last] = value
    return content


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("format", 2, "has format 2.*Upgrade"),
        ("format", ..., "names no format"),
        ("infogain", ..., "not a file that infogain saved"),
        ("model.kind", "forest", "“forest”, which this release does not know"),
        ("model.nodes.0.twist", 1, "“twist”, which this release does not know"),
        ("model.splits.1.branches.0.node", 0, "leads back to node 0"),
        ("model.splits.1.node", 7, "split before any branch leads to it"),
        ("model.splits.1.node", 0, "split twice"),
        ("model.nodes.7", ..., "a node is missing"),
        ("model.splits.2", ..., "no branch leads to node 6"),
        ("model.nodes.1.estimate.0", float("nan"), "NaN"),
        ("model.nodes.1.estimate.0", 0.5, "do not sum to 1"),
        ("model.nodes.1.counts", [1], "do not fit"),
        ("model.nodes.1.says", "Yes", r"altered: Expected int, got str - at \$.model.nodes\[1\].says"),
        ("model.splits.0.branches.0.labels", [1], "does not part its rows"),
        ("model.splits.0.branches.0.labels", [9], "a label that it lacks"),
        ("model.splits.0.attribute", "Moon", "“Moon”, which its table lacks"),
        ("table.target.labels", ["No", "No"], "a label twice"),
        ("table.target.labels.0", {"type": "date", "text": "soon"}, "the date “soon”"),
    ],
)
def test_an_alteration_is_named(path, value, words):
    with pytest.raises(ig.InputError, match=words):
        load(altered(path, value))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"a,b\n1,2\n", "not a file that infogain saved"),
        (b"\x80\x04\x95 a pickle", "not a file that infogain saved"),
        (b'{"name": "other"}', "not a file that infogain saved"),
        (b'{"a":' + b"[" * 10**6, "nested too deeply"),
        (TENNIS + b"{}", "damaged"),
        (TENNIS.replace(b"Rain", b"R\xffin"), "not valid Unicode"),
    ],
    ids=range(7),
)
def test_other_files_are_refused(content, words):
    with pytest.raises(ig.InputError, match=words):
        load(content)


def test_a_file_cut_anywhere_says_so():
    for length in range(1, len(TENNIS) - 1):
        with pytest.raises(ig.InputError, match="cut short"):
            load(TENNIS[:length])


def test_a_huge_file_is_not_read_to_its_end():
    huge = io.BytesIO(TENNIS.ljust((file.MAX_MB + 1) * 10**6))
    with pytest.raises(ig.InputError, match="limit of 50 MB"):
        ig.load(huge)
    assert huge.tell() == file.MAX_MB * 10**6 + 1


@pytest.mark.parametrize(
    ("limit", "words"), [("trees.MAX_DEPTH", "20 levels deep"), ("records.MAX_PARTS", "limit is 20")]
)
def test_what_could_not_be_opened_is_not_saved(monkeypatch, limit, words):
    chain = ig.grow_tree(dataset("ab" * 15, x=range(30)))
    raw = file_bytes(chain)
    monkeypatch.setattr(f"infogain.models.saved.{limit}", 20)
    with pytest.raises(ig.InputError, match=f"cannot be opened.*{words}"):
        load(raw)
    with pytest.raises(ig.InputError, match=f"cannot be saved.*{words}"):
        file_bytes(chain)


JUNK = [None, True, -1, 0, 1, 2, 7, 2**63 - 1, 10**400, 0.5, -0.5, 1e300, 5e-324, "", "inf", "-inf", "date"]
JUNK += ["category", "number", "weekday", "smooth", "group", [], [0], [1, 1], {}, float("nan")]


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def mutated(content, chance):
    content = copy.deepcopy(content)
    every = list(places(content))
    by_name = {}
    for holder, key in every:  # Each field is as likely as any other, however often it occurs.
        by_name.setdefault(key, []).append((holder, key))
    holder, key = chance.choice(chance.choice(list(by_name.values())))
    match chance.randrange(5):
        case 0:
            del holder[key]
        case 1:
            other, its_key = chance.choice(by_name[key])
            holder[key] = copy.deepcopy(other[its_key])
        case _:
            holder[key] = chance.choice(JUNK)
    return content


@pytest.mark.parametrize(
    "kind", ["steered", "regression", "date parts", "adaboost", "gradient", "gradient pair"]
)
@pytest.mark.slow
def test_any_mutation_is_refused_or_gives_a_model_that_works(kind):
    chance, content, frame = random.Random(kind), json.loads(file_bytes(fitted(kind))), rows()[:20]
    refused = 0
    for _ in range(120):
        try:
            model = load(mutated(content, chance))
        except ig.InputError as refusal:
            assert str(refusal).endswith(".")  # noqa: PT017
            refused += 1
            continue
        if any(model.schema.fields[index].source not in frame for index in model.used):
            with pytest.raises(ig.InputError, match="The table has no column named"):
                model.predict(frame)
            continue
        cells = model.cells_of(frame)
        assert np.isfinite(model.estimates(cells)).all()
        assert len(model.predict(frame)) == len(model.reasons(cells, 0)) == 20
        assert np.isfinite(model.importance()).all()
        assert "SELECT" in model.to_sql("t", scores=True)
    assert 50 < refused < 120
