"""`infogain [FILE]`, beside the commands."""

import os
from unittest import mock

import pytest

import infogain as ig
from infogain import cli
from infogain.cli import commands, launcher


def test_the_launcher_binds_this_computer_and_passes_flags_through():
    wanted, flags = launcher.parse(["--server.port", "8600", __file__, "--theme.base=dark"])
    assert (wanted.file, wanted.in_engine) == (__file__, False)
    assert {"--server.address=127.0.0.1", "--server.port=8600", "--theme.base=dark"} <= set(flags)


@pytest.mark.parametrize(
    ("argument", "status", "said"),
    [("--help", 0, "infogain score"), ("--version", 0, ig.__version__), ("absent.csv", 2, "no file")],
)
def test_the_launcher_answers_without_starting(argument, status, said, capsys):
    with pytest.raises(SystemExit) as stopped:
        launcher.parse([argument])
    assert stopped.value.code == status
    assert said in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("arguments", "launches"),
    [("report", True), ("report --server.port 8600", True), ("report a.csv", False), ("sql", False)],
)
def test_a_file_named_like_a_command_still_opens(arguments, launches, tmp_path, monkeypatch):
    (tmp_path / "report").write_text("a,b\n1,2\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["infogain", *arguments.split()])
    with (
        mock.patch.object(launcher, "launch", side_effect=SystemExit("launched")),
        mock.patch.object(commands, "main", side_effect=SystemExit("command")),
        pytest.raises(SystemExit, match="launched" if launches else "command"),
    ):
        cli.main()


@pytest.mark.parametrize("given", [None, "900"])
def test_the_launchers_budget_is_the_computers_memory_unless_one_is_given(given):
    settings = {launcher.BUDGET_VARIABLE: given} if given else {}
    with mock.patch.dict(os.environ, settings, clear=True), mock.patch("streamlit.web.cli.main"):
        launcher.launch([])
        assert os.environ[launcher.BUDGET_VARIABLE] == (given or str(launcher.memory_limit() // 10**6))
