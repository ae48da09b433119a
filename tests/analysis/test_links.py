"""The record and its spelling as a link."""

import json
from dataclasses import asdict, fields, is_dataclass

import pytest

from infogain.analysis.cache import Cache
from infogain.analysis.links import SPELLINGS, read_link, write_link
from infogain.analysis.loading import load
from infogain.analysis.record import Analysis, Reading, Target
from infogain.analysis.samples import SAMPLES
from infogain.analysis.sources import sample_source
from infogain.analysis.study import Study

EVERYTHING = {
    **{"types": '{"age":"category"}', "use": '{"job":false}', "target": "age", "bands": "3", "cut": "30"},
    **{"holdout": "10", "measure": "gain", "numeric": "threshold", "segment": '{"job":["a","é"]}'},
    **{"criterion": "gini", "branches": "multiway", "depth": "3", "leaves": "", "leaf_rows": "4"},
    **{"min_gain": "0.25", "balanced": "1", "changes": '["abc",3,["split",[0,1],"age",2.5]]'},
    **{"rounds": "7", "boost_depth": "2", "boost_criterion": "error", "boost_branches": "multiway"},
    **{"rate": "0.5", "boost_balanced": "1", "early_stop": "1"},
}


def test_a_link_comes_back_as_it_was_written_and_the_record_is_plain():
    analysis = read_link(EVERYTHING, Analysis())
    assert write_link(analysis, Analysis()) == EVERYTHING
    assert hash(analysis) == hash(read_link(EVERYTHING, Analysis()))
    assert json.loads(json.dumps(asdict(analysis)))["tree"]["max_depth"] == 3
    assert write_link(analysis, analysis) == {}


def test_every_choice_but_the_reading_of_a_file_has_a_spelling():
    spelled, paths = {path for path, _ in SPELLINGS.values()}, set()
    for part in fields(Analysis):
        if part.name in spelled or not is_dataclass(part.default):
            paths.add(part.name)
        elif part.name != "reading":
            paths |= {f"{part.name}.{field.name}" for field in fields(part.default)}
    assert paths | {"reading.types"} == spelled


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_link_to_a_column_that_is_not_there_gives_the_samples_own_target(sample):
    loaded = load(sample_source(sample), Reading(), Cache())
    own = SAMPLES[sample].analysis.target
    assert loaded.target_column(Target("absent", ask=own.ask)) == own.column


def test_changes_by_hand_apply_only_to_the_tree_that_they_were_made_on():
    def leaves(**link):
        link = {"changes": '["12644834",["leaf",[1],null,null]]', **link}
        analysis = read_link(link, SAMPLES["tennis"].analysis)
        return Study(sample_source("tennis"), analysis, Cache()).trees.current().n_leaves

    assert leaves() == leaves(rounds="9", target="PlayTennis") == 4
    assert leaves(criterion="gini") == 5
