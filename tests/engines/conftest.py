"""`server` is each engine in turn, and `database` each of them and MySQL."""

import os

import pytest

from tests.engines import servers


def _server_fixture(start):
    @pytest.fixture(scope="session", name=start.__name__)
    def started():
        try:
            with start() as server:
                yield server
        except servers.NotInstalled as absent:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{absent} is not installed.")

    return started


duck, postgres, mysql, spark = map(
    _server_fixture, (servers.duck, servers.postgres, servers.mysql, servers.spark)
)


def marks(name):
    """One worker takes all of a server's tests, so that it starts once. Only DuckDB is in the quick tier."""
    return [pytest.mark.xdist_group(name), *([] if name == "duck" else [pytest.mark.slow])]


def each(*names):
    return [pytest.param(name, marks=marks(name)) for name in names]


@pytest.fixture(params=each("duck", "postgres", "spark"))
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=each("duck", "postgres", "spark", "mysql"))
def database(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def small_samples(monkeypatch):
    """So that a table of a few thousand rows is sampled as a large one is."""
    for module in ("table", "scoring"):
        monkeypatch.setattr(f"infogain.engines.{module}.SAMPLE_ROWS", 400)
