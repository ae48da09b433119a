import os
import pkgutil
import tomllib
import warnings
from pathlib import Path
from unittest import mock

import pytest

from .pins import ROOT


def _run_installed_command(arguments):
    entry = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]["infogain"]
    try:
        with mock.patch("sys.argv", ["infogain", *map(str, arguments)]):
            pkgutil.resolve_name(entry)()
    except SystemExit as ended:
        if ended.code:
            raise


@pytest.fixture
def command(capfd):
    """Runs `infogain score`, `report` or `sql`, and returns what it printed."""

    def run(*arguments):
        # The command sets how its process takes signals and shows warnings.
        with mock.patch("signal.signal"), warnings.catch_warnings():
            _run_installed_command(arguments)
        return capfd.readouterr().out

    return run


@pytest.fixture
def launch():
    """Runs the installed command up to where Streamlit would listen, and returns the script and options."""

    def run(*arguments):
        _run_installed_command(arguments)
        script, *_, options = server.call_args.args
        return Path(script), {name: value for name, value in options.items() if value is not None}

    with (
        mock.patch.dict(os.environ),
        mock.patch("streamlit.config._main_script_path"),
        mock.patch("streamlit.web.bootstrap.load_config_options"),
        mock.patch("streamlit.web.cli.check_credentials"),
        mock.patch("streamlit.web.bootstrap.run") as server,
    ):
        yield run
