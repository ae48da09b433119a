"""The `infogain` command as commit fec5b4c released it."""

import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress

import pytest

import infogain as ig

from .pins import ROOT
from .screen import open_app, read

MODULE = [sys.executable, "-m", "infogain.cli"]


def test_the_defaults_keep_it_local_and_quiet(launch):
    script, options = launch()
    assert script == ROOT / "streamlit_app.py"
    released = {
        "server_address": "127.0.0.1",
        "server_maxUploadSize": 500,
        "server_showEmailPrompt": False,
        "server_fileWatcherType": "none",
        "browser_gatherUsageStats": False,
    }
    assert released.items() <= options.items()


def test_streamlit_flags_pass_through_on_either_side_of_the_file(launch):
    file = ROOT / "data" / "penguins.csv"
    _, options = launch("--server.port", 8600, file, "--theme.base=dark", "--server.maxUploadSize", 900)
    assert {"server_port": 8600, "theme_base": "dark", "server_maxUploadSize": 900}.items() <= options.items()


@pytest.mark.parametrize("name", ["orchard.csv", "my orchard.csv"])
def test_the_file_is_the_first_table_unless_a_link_names_a_sample(launch, tmp_path, monkeypatch, name):
    (tmp_path / name).write_text("Skin,Ripe\n" + "golden,yes\ngreen,no\n" * 6)
    monkeypatch.chdir(tmp_path)
    launch(name)
    assert read(open_app("/")).shows("golden")
    linked = read(open_app("/?sample=gladiator"))
    assert linked.shows("LikesGladiator")
    assert not linked.shows("golden")


@pytest.mark.parametrize("arguments", [["absent.csv"], ["--no-such-flag"]])
def test_a_mistake_is_named_and_nothing_starts(launch, capsys, arguments):
    with pytest.raises(SystemExit) as ended:
        launch(*arguments)
    assert ended.value.code == 2
    assert arguments[0] in capsys.readouterr().err


@pytest.mark.slow
def test_version():
    printed = subprocess.check_output([*MODULE, "--version"], cwd=ROOT, text=True)
    assert printed == f"infogain {ig.__version__}\n"


@pytest.mark.slow
def test_help():
    printed = subprocess.check_output([*MODULE, "--help"], cwd=ROOT, text=True)
    assert all(words in printed for words in ("infogain", "FILE", "--version", "--server.port"))


@pytest.mark.slow
def test_the_module_serves_on_the_port_given():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["data/penguins.csv", "--server.port", str(port), "--server.headless=true"]
    direct, answer = urllib.request.build_opener(urllib.request.ProxyHandler({})), None
    with subprocess.Popen([*MODULE, *flags], cwd=ROOT, stdout=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + 90
            while answer is None and server.poll() is None and time.monotonic() < deadline:
                time.sleep(0.2)
                with (
                    suppress(OSError),
                    direct.open(f"http://127.0.0.1:{port}/_stcore/health", timeout=5) as reply,
                ):
                    answer = reply.read()
        finally:
            server.kill()
    assert answer == b"ok"
