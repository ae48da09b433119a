"""An option is declared once, and found everywhere; a kind of model is one entry in a table."""

import doctest
import importlib
import inspect
import io
import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import infogain as ig
from infogain import estimators
from infogain.analysis.editing import with_names
from infogain.analysis.links import LINKED, SPELLINGS, read_link, write_link
from infogain.analysis.record import OPTIONS, Analysis
from infogain.analysis.saved.choices import analysis_from_json, analysis_json
from infogain.models.kinds import MODEL_KINDS
from infogain.models.saved.file import file_bytes
from infogain.options import ModelSettings, option, options_of, takes_options
from infogain.ui.widgets import setting
from tests.tables import messy_frame

DATA = ig.Dataset.from_frame(messy_frame(1, 40), "y")
ESTIMATORS = {
    "tree": estimators.TreeClassifier,
    "boosting": estimators.AdaBoostClassifier,
    "gradient": estimators.GradientBoostingClassifier,
}
SIMPLE = [o for o in OPTIONS if o.link and (o.literals or o.value_type in (bool, int, float, str))]
OF_MODELS = [(key, o) for key in ESTIMATORS for o in options_of(type(Analysis().at(key)))]


def other_value(declared):
    if declared.value_type is bool:
        return not declared.default
    if declared.between:
        return next(declared.value_type(end) for end in declared.between if end != declared.default)
    return next(value for value in declared.choices or declared.literals or "x" if value != declared.default)


def test_a_new_option_gets_its_keyword_its_check_and_its_documentation():
    @dataclass(frozen=True)
    class Settings(ModelSettings):
        size: int = option(3, "How many.", least=2)
        share: float = option(0.5, "How much.", above=0, most=1)

    @takes_options(Settings, positional=1)
    def fit(data: list, settings: Settings) -> tuple:
        """Parameters
        {options}
        """
        return data, settings

    assert str(inspect.signature(fit)) == "(data: list, size: int = 3, *, share: float = 0.5) -> tuple"
    assert fit([], 4, share=1) == ([], Settings(4, 1))
    assert "size : int, default=3\n    How many.\nshare : float, default=0.5\n    How much." in fit.__doc__
    with pytest.raises(ig.InputError, match=r"^size must be a whole number from 2 up, not 1\.$"):
        fit([], 1)
    with pytest.raises(ig.InputError, match=r"^share must be above 0 and at most 1, not 0\.$"):
        fit([], share=0)
    with pytest.raises(TypeError, match=r"fit\(\) got an unexpected keyword argument 'sise'"):
        fit([], sise=4)


def test_no_two_options_share_a_link_name():
    assert len(LINKED) == sum(bool(declared.link) for declared in OPTIONS) == len(SPELLINGS)


@pytest.mark.parametrize("declared", SIMPLE, ids=lambda declared: declared.path)
def test_every_option_travels_in_a_link_and_in_a_saved_file(declared):
    analysis = Analysis().changed(declared.path, other_value(declared))
    link, saved = write_link(analysis, Analysis()), analysis_json(analysis)
    assert (list(link), list(json.loads(saved))) == ([declared.link], [declared.saved or declared.link])
    assert read_link(link, Analysis()) == analysis_from_json(saved) == analysis


@pytest.mark.parametrize(("key", "declared"), OF_MODELS, ids=[f"{key}.{o.name}" for key, o in OF_MODELS])
def test_every_option_of_a_model_is_a_checked_and_documented_keyword_and_parameter(key, declared):
    function = MODEL_KINDS[key].function
    estimator = estimators.GradientBoostingRegressor if declared.needs_amounts else ESTIMATORS[key]
    assert inspect.signature(function).parameters[declared.name].default == declared.default
    assert estimator().get_params()[declared.name] == declared.default
    assert declared.numpydoc() in function.__doc__
    assert declared.numpydoc() in estimator.__doc__
    with pytest.raises(ig.InputError, match=f"^{declared.name} must be"):
        function(DATA, **{declared.name: "nonsense"})


def test_a_saved_tree_keeps_every_option():
    tree = ig.grow_tree(DATA, **{o.name: other_value(o) for key, o in OF_MODELS if key == "tree"})
    assert ig.load(io.BytesIO(file_bytes(tree))).settings == tree.settings


@pytest.mark.parametrize("part", ESTIMATORS)
def test_every_option_of_a_model_has_a_control_in_its_popover(part, monkeypatch):
    shown = []
    monkeypatch.setattr(setting.Setting, "get", lambda self: self.option.default)
    monkeypatch.setattr(setting, "decimal", lambda key, label, *_, **__: shown.append((key, label)))
    for field in "select", "number", "toggle":
        monkeypatch.setattr(setting.fields, field, lambda key, label, *_, **__: shown.append((key, label)))
    call = f"settings_popover({part!r}, has_classes={part != 'gradient'})"
    script = f"from infogain.ui.widgets.controls import settings_popover\n{call}"
    assert not AppTest.from_string(script, default_timeout=60).run().exception
    assert sorted(shown) == sorted(
        (o.link, o.label) for key, o in OF_MODELS if key == part and not o.names_columns
    )


@pytest.mark.parametrize("declared", [o for o in OPTIONS if o.names_columns], ids=lambda o: o.path)
def test_every_option_that_names_a_column_follows_its_new_name(declared):
    def naming(column):
        if declared.saved_type:
            return ((column, 1),)
        return column if declared.value_type is str else (column,)

    analysis = Analysis().changed(declared.path, naming("a"))
    _, renamed = with_names([["a", "b"], ["1", "2"]], analysis, "c, b")
    assert renamed.at(declared.path) == naming("c")


@pytest.mark.parametrize("key", MODEL_KINDS)
def test_every_kind_of_model_fits_saves_and_draws(key):
    kind = MODEL_KINDS[key]
    analysis = read_link({"rounds": "5", "gradient_rounds": "5"}, Analysis())
    model = kind.fit(DATA, analysis.at(kind.settings_field))
    loaded = ig.load(io.BytesIO(file_bytes(model)))
    assert MODEL_KINDS[loaded.kind].settings_field == kind.settings_field
    assert loaded.predict(DATA.frame()).tolist() == model.predict(DATA.frame()).tolist()
    assert loaded.plot().to_json() == model.without_history().plot().to_json()


def test_a_stump_and_the_baseline_are_trees_held_to_one_level_and_to_none():
    depths = [MODEL_KINDS[key].fit(DATA, Analysis().tree).depth for key in ("baseline", "stump")]
    assert depths == [0, 1]


@pytest.mark.slow
@pytest.mark.parametrize(
    "module",
    [
        "errors",
        "estimators",
        "models.model",
        "models.boosting.adaboost",
        "models.boosting.ensemble",
        "models.gradient.fitting",
        "models.gradient.model",
        "models.saved.file",
        "models.trees.growth",
        "models.trees.steering",
        "models.trees.tree",
    ],
)
def test_the_examples_in_docstrings_run(module, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    results = doctest.testmod(importlib.import_module(f"infogain.{module}"))
    assert results.attempted
    assert not results.failed
