"""What is loaded is what was saved."""

import dataclasses
import datetime
import io
import json
import os
import uuid
from decimal import Decimal
from enum import Enum

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.data.fields import Field
from infogain.data.notation import Notation
from infogain.data.schema import Schema
from infogain.models.saved import records
from infogain.models.saved.file import file_bytes
from infogain.models.saved.trees import STOPS
from infogain.models.trees.nodes import Stop
from infogain.models.trees.settings import TreeSettings
from tests.models.saved.kinds import FITS, assert_same, fitted, reloaded, rows
from tests.tables import AWKWARD, credit, dataset


@pytest.mark.parametrize("kind", FITS)
@pytest.mark.parametrize(("seed", "classes"), [(0, 2), (3, 4)])
def test_every_kind_comes_back_bit_for_bit(kind, seed, classes, tmp_path):
    model, later = fitted(kind, seed, classes), rows(seed + 1, classes)
    later.loc[::7, "group"] = "never seen"
    model.save(tmp_path / "model.json")
    loaded = ig.load(tmp_path / "model.json")
    assert_same(model, loaded, later)
    assert file_bytes(loaded) == file_bytes(model.without_history())
    with pytest.raises(ig.InputError, match="no training rows"):
        _ = loaded.data


LABELS = {
    "awkward": [*AWKWARD, "", " ", 'é\n"\\', "😀"],
    "booleans": [False, True],
    "integers": [-1, 0, 2**62 + 1, 10**30],
    "floats": [-np.inf, 0.1 + 0.2, 1.0, 5e-324],
    "mixed": [2, "a", 2.5, datetime.date(2024, 1, 1)],
    "decimals": [Decimal("1.10"), Decimal("2")],
    "bytes": [b"a", b"b"],
    "dates": [datetime.date(1, 1, 1), datetime.date(2024, 2, 29)],
    "times": [datetime.time(9), datetime.time(9, 0, 0, 1)],
    "timestamps": pd.to_datetime(["2024-01-01 00:00:00.000000001", "2024-01-01 00:00:00.000000002"]),
    "zones": pd.date_range("2024-03-30", periods=3, tz="Europe/Paris", unit="s"),
    "durations": pd.to_timedelta([1, 90], unit="m"),
    "periods": pd.period_range("2024-01", periods=2, freq="Q"),
    "intervals": pd.IntervalIndex.from_breaks([0, 0.5, np.inf]),
    "date intervals": pd.interval_range(pd.Timestamp("2024-01-01"), periods=2),
    "uuids": [uuid.UUID(int=1), uuid.UUID(int=2)],
}


@pytest.mark.parametrize("name", LABELS)
def test_labels_keep_their_type(name):
    labels = pd.Series(LABELS[name], dtype=object if isinstance(LABELS[name], list) else None)
    frame = pd.DataFrame({"x": labels.astype("category"), "y": labels})
    model = ig.grow_tree(ig.Dataset.from_frame(frame, "y"))
    loaded = reloaded(model)
    assert list(map(repr, loaded.schema.classes)) == list(map(repr, model.schema.classes))
    assert loaded.schema == model.schema
    assert_same(model, loaded, frame)


def test_a_label_of_any_other_type_is_refused_by_name():
    colours = list(Enum("Colour", "red green"))
    with pytest.raises(ig.InputError, match=r"Colour\.green.* cannot hold"):
        file_bytes(ig.grow_tree(dataset("ab", x=colours)))


@pytest.mark.parametrize(
    "values",
    [
        [1.0, np.nextafter(1, 2), np.nextafter(1, 2) + 2**-52, 2],
        [2**62, 2**62 + 1, 2**62 + 2, 2**62 + 3],
        [-np.inf, 0, 1, np.inf],
        [1, None, 2, None],
        pd.to_timedelta([1, 2, 3, 4], unit="us"),
    ],
)
def test_thresholds_stay_exact(values):
    data = dataset("abab", x=values)
    loaded = reloaded(ig.grow_tree(data))
    assert loaded.predict(data.frame()).tolist() == list("abab")
    assert_same(ig.grow_tree(data), loaded, data.frame())


def test_a_loaded_model_reads_a_file_as_the_first_was_read():
    first = "Tag;Preis;y\n" + "".join(f"{d}.03.2024;{d}.000,50 €;{'ab'[d > 14]}\n" for d in range(1, 29))
    table = ig.read_table(io.BytesIO(first.encode()))
    for column, later in {"Tag": "01.04.2024\n04.01.2024", "Preis": "20.000\n2.000"}.items():
        loaded = reloaded(ig.grow_tree(ig.Dataset.from_table(table, "y", [column])))
        assert loaded.notations[column] == table.notations[column]
        second = ig.read_table(io.BytesIO(f"{column}\n{later}\n".encode()), like=loaded)
        assert loaded.predict(second.frame).tolist() == ["b", "a"]


def names(record):
    return {field.name for field in dataclasses.fields(record)}


def test_the_file_holds_all_that_a_model_is_made_of():
    """A field added to one of these needs one in models/saved/records.py, and a line in the format's page."""
    in_the_levels = {"order", "ordinal"}  # A field's levels and steps keep what these say.
    assert names(Notation) - in_the_levels == set(records.NotationRecord.__struct_fields__)
    assert names(TreeSettings) == set(records.GrowthRecord.__struct_fields__)
    assert names(Field) == {
        *(
            "name",
            "kind",
            "levels",
            "whole",
            "origin",
            "derived",
            "notation",
            "pooled",
            "on_scale",
            "is_prose",
            "members",
        )
    }
    assert names(Schema) == {"outcome", "fields", "columns", "centre", "weight", "count", "unit"}
    assert set(STOPS.values()) == set(Stop)


def test_defaults_are_not_written_so_that_older_releases_open_what_uses_nothing_new():
    tree = ig.grow_tree(credit(), max_depth=np.int64(1), min_gain=0, balanced=0)
    content = json.loads(file_bytes(tree))
    assert set(content["table"]) == {"columns", "target", "attributes"}
    assert content["model"]["growth"] == {"max_depth": 1}
    assert content["model"]["splits"][0]["branches"][0] == {"node": 1, "labels": [0]}


def test_new_labels_still_join_the_rare_ones():
    loaded = reloaded(fitted("gradient pair"))
    assert any("(a new value)" in group for group in loaded.effects()["group"])
    rare, new = (loaded.predict(rows().assign(group=label)).tolist() for label in ("rare 1", "never seen"))
    assert new == rare


def test_a_usual_model_is_small_plain_json():
    raw = file_bytes(ig.boost(credit(), 100))
    assert len(raw) < 300_000
    assert json.loads(raw, parse_constant=pytest.fail)["format"] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_editor_may_save_it_again(encoding):
    model = fitted("tree")
    text = json.dumps(json.loads(file_bytes(model)), indent=4, sort_keys=True).replace("\n", "\r\n")
    assert_same(model, ig.load(io.BytesIO(text.encode(encoding))), rows())


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    path = tmp_path / "model.json"
    fitted("tree").save(path)
    before = path.read_bytes()

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ig.InputError, match="No space left"):
        fitted("adaboost").save(path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


def test_saving_again_keeps_a_link_and_the_permissions(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "latest.json"
    real.touch(0o600)
    link.symlink_to(real)
    fitted("tree").save(link)
    assert link.is_symlink()
    assert (real.stat().st_mode & 0o777, real.read_bytes()) == (0o600, file_bytes(fitted("tree")))


@pytest.mark.parametrize(
    ("path", "words"),
    [
        (None, "Expected the path of a file"),
        (3, "Expected the path of a file"),
        ("", "is not the path of a file"),
        ("a\0b", "is not the path of a file"),
        ("no such folder/m.json", "cannot be {}: No such file"),
        (".", "cannot be {}: Is a directory"),
    ],
)
def test_a_bad_path_gets_a_sentence(path, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for call, done in (fitted("tree").save, "written"), (ig.load, "read"):
        with pytest.raises(ig.InputError, match=words.format(done)):
            call(path)
    assert not list(tmp_path.iterdir())
