"""Scripts and private hooks stay in ui/browser/, are listed in the docs, and can each be done without."""

import io
import re
import sys
import tomllib
from types import SimpleNamespace

import pytest
from starlette import formparsers
from streamlit import config

from infogain.ui.browser import internals, scripts
from infogain.ui.state import upload_buffer
from tests.tables import ROOT
from tests.ui.test_keeping import PETS
from tests.ui.visitor import Visitor

FOLDER = ROOT / "infogain" / "ui" / "browser"
LISTED = set(re.findall(r"`([^`\n]+)`", (ROOT / "docs" / "browser.md").read_text("utf-8")))
PRIVATE = re.compile(
    r"<script|<style|unsafe_allow|testid|st-key-|st\.components|\bst\._|starlette"
    r"|from streamlit import|(?:from|import) streamlit\.(?!typing|delta_generator import DeltaGenerator)"
)


def test_none_is_outside_the_folder():
    files = [*FOLDER.parent.rglob("*.*"), *(ROOT / "pages").glob("*.py"), ROOT / "streamlit_app.py"]
    outside = [file for file in files if FOLDER not in file.parents]
    assert [file for file in outside if file.suffix in (".js", ".css", ".html")] == []
    found = {file.name: PRIVATE.findall(file.read_text("utf-8")) for file in outside if file.suffix == ".py"}
    assert len(found) > 50
    assert {name: uses for name, uses in found.items() if uses} == {}


def test_each_is_listed():
    files = [*FOLDER.glob("*.js"), *FOLDER.glob("*.css")]
    selectors = {name for file in files for name in re.findall(r"\bst[A-Z]\w+", file.read_text("utf-8"))}
    python = "".join(file.read_text("utf-8") for file in FOLDER.glob("*.py"))
    hooks = set(re.findall(r"^@fails_soft.*\ndef (\w+)", python, re.MULTILINE))
    public = re.findall(r"^def ([a-z]\w+)", (FOLDER / "internals.py").read_text("utf-8"), re.MULTILINE)
    assert set(public) - hooks == {"fails_soft"}
    sections = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8"))
    options = {f"{section}.{name}" for section, names in sections.items() for name in names}
    hidden = {name for name, option in config.get_config_options().items() if option.visibility == "hidden"}
    assert {*(file.name for file in files), *selectors, *hooks, *(options & hidden)} - LISTED == set()


@pytest.mark.parametrize("replacement", [None, SimpleNamespace()], ids=["no module", "no attribute"])
def test_a_hook_whose_part_is_gone_gives_its_fallback_and_is_logged(monkeypatch, caplog, replacement):
    internals._warn_once.cache_clear()
    for module in "starlette", "streamlit", "streamlit.runtime.scriptrunner":
        monkeypatch.setitem(sys.modules, module, replacement)
    monkeypatch.setitem(sys.modules, "starlette.formparsers", None)
    assert internals.receive_uploads_into(io.BytesIO) is False
    assert internals.is_history_move() is False
    assert internals.session_id() is None
    assert internals.is_connected("a session") is True
    internals.release_upload("a file")
    internals.end_session("a session")
    assert caplog.text.count("goes on without") == 6


def test_with_every_hook_broken_an_upload_opens_and_the_disk_is_mentioned(monkeypatch):
    monkeypatch.delattr(formparsers, "SpooledTemporaryFile")
    monkeypatch.setattr(upload_buffer, "STAYS_OFF_DISK", internals.receive_uploads_into(io.BytesIO))
    monkeypatch.setattr(internals, "_run_context", SimpleNamespace)
    monkeypatch.delattr(scripts, "declare_component")
    visitor = Visitor().upload(PETS)
    assert "about pet" in visitor.headline
    assert "may pass through a temporary file" in visitor.text


def test_streamlits_grid_takes_over_with_the_cells_typed_so_far():
    visitor = Visitor("entropy", tool="split").edit("children", edited_rows={0: {"0": "7"}})
    visitor.app.session_state["failed scripts"] = {"grid"}
    assert visitor.run().sent_to("grid") == []
    assert visitor.edit("children", added_rows=[{"0": "2", "1": "5"}]).link["split"] == "7|13;12|1;2|5"
