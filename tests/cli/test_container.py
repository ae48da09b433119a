"""The launcher's budget inside a container."""

import os
from unittest import mock

import psutil
import pytest

from infogain.cli import launcher

COMPUTER = psutil.virtual_memory().total // 10**6


@pytest.mark.parametrize(
    ("stated", "megabytes"), [("700000000\n", 700), ("max\n", COMPUTER), ("9223372036854771712\n", COMPUTER)]
)
def test_a_containers_limit_is_the_budget(stated, megabytes, tmp_path, monkeypatch):
    (tmp_path / "limit").write_text(stated)
    monkeypatch.setattr(launcher, "_CONTAINER_LIMITS", [tmp_path / "absent", tmp_path / "limit"])
    with (
        mock.patch.dict(os.environ, clear=True),
        mock.patch("streamlit.web.cli.main"),
        mock.patch("gc.freeze"),
    ):
        launcher.launch([])
        assert os.environ[launcher.BUDGET_VARIABLE] == str(megabytes)
