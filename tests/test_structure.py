"""Rules about the shape of the source, which no single module's tests would notice."""

import ast
import doctest
import graphlib
import inspect
import re
from collections import defaultdict

import grimp
import pytest

import infogain as ig
from infogain import estimators
from tests.tables import ROOT

EXPORTED = {name: getattr(module, name) for module in (ig, estimators) for name in module.__all__}
EXPORTED |= {f"Dataset.{name}": getattr(ig.Dataset, name) for name in ("from_frame", "from_table")}


def test_no_modules_import_each_other():
    graph = grimp.build_graph("infogain", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    imports["infogain.evaluation.scores"].remove("infogain.charts.gains")  # plot() imports it when called.
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports)


def test_no_class_name_stands_twice():
    files = defaultdict(list)
    for path in (ROOT / "infogain").rglob("*.py"):
        for name in re.findall(r"^class (\w+)", path.read_text("utf-8"), re.MULTILINE):
            files[name].append(path.name)
    assert {name: places for name, places in files.items() if len(places) > 1} == {}


@pytest.mark.parametrize("folder", ["explain", "charts"])
def test_sentences_and_charts_take_plain_results(folder):
    for path in (ROOT / "infogain" / folder).glob("*.py"):
        imported = [n.module for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.ImportFrom)]
        assert not [module for module in imported if module.startswith("infogain.analysis.study")], path.name


@pytest.mark.parametrize("name", EXPORTED)
def test_an_export_documents_its_parameters_its_result_and_an_example(name, monkeypatch):
    export, text = EXPORTED[name], inspect.getdoc(EXPORTED[name])
    if inspect.isroutine(export) or name in (*estimators.__all__, "Edit"):
        entries = ", ".join(re.findall(r"^(?:\*\*)?([\w, ]+?)(?: :|$)", text, re.MULTILINE)).split(", ")
        assert set(inspect.signature(export).parameters) <= set(entries)
    if inspect.isroutine(export):
        assert "\nReturns\n---" in text
    monkeypatch.chdir(ROOT)
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, name, None, None))
    assert outcome.attempted
    assert not outcome.failed
