"""Only reading, keeping passwords, stopping queries, and noticing a table that changes."""

import traceback

import pandas as pd
import pytest

import infogain as ig
from infogain.progress import pulsing
from tests.engines.agreement import connected
from tests.engines.conftest import each
from tests.engines.servers import PASSWORD, closed_port

on_postgres, on_duck = pytest.mark.xdist_group("postgres"), pytest.mark.xdist_group("duck")
FRAME = pd.DataFrame({"x": [*"aabb"] * 50, "z": [1, 2] * 100, "y": [0, 0, 0, 1] * 50})
ENDLESS = {
    "duckdb": "SELECT SUM(HASH(i) % 2) AS x FROM range(100000000000000) AS t(i)",
    "postgres": "SELECT CAST(PG_SLEEP(3000) AS TEXT) AS x",
    "spark": "SELECT SUM(XXHASH64(id) % 2) AS x FROM range(100000000000000)",
}


class MovedOn(BaseException):
    pass


def refusal(source, **choices):
    """As a traceback would print it."""
    with pytest.raises(ig.InputError) as refused:
        ig.connect(source, **choices)
    return "".join(traceback.format_exception(refused.value, limit=0))


@on_duck
@pytest.mark.parametrize(
    "query", ["DELETE FROM rows", "SELECT 1; DROP TABLE rows", "SELECT * INTO copy FROM rows", "-- nothing"]
)
def test_a_query_must_be_one_select(duck, query):
    assert "must be one SELECT" in refusal(duck.source, query=query)


@pytest.mark.parametrize("name", each("duck", "postgres"))
def test_the_transaction_is_read_only_and_a_change_between_passes_is_noticed(request, name):
    server = request.getfixturevalue(name)
    server.run("CREATE SEQUENCE counter")
    assert "read-only" in refusal(server.source, query="SELECT NEXTVAL('counter') AS x")
    data = ig.Dataset.from_table(connected(server, FRAME), "y")
    server.run("UPDATE rows SET y = 1 - y WHERE z = 1")
    for job in ig.grow_tree, ig.hold_out, lambda rows: ig.evaluate(ig.grow_tree(rows, max_depth=0), rows):
        with pytest.raises(ig.InputError, match="The table changed"):
            job(data)


@on_duck
def test_an_open_transaction_of_the_users_survives(duck):
    duck.run("BEGIN; CREATE TEMPORARY TABLE mine AS SELECT 'A' COLLATE NOCASE AS y UNION ALL SELECT 'a'")
    assert ig.Dataset.from_table(ig.connect(duck.source, table="mine"), "y").classes == ("A", "a")
    assert len(duck.query("FROM mine")) == 2
    duck.run("ROLLBACK")


def test_a_query_stops_when_the_user_moves_on(server):
    table, pulses = connected(server, FRAME), iter(range(8))

    def progress(_):
        if next(pulses, None) is None:
            raise MovedOn

    with pytest.raises(MovedOn), pulsing(progress):
        table.engine.fetch(ENDLESS[server.dialect])
    assert table.engine.one_row(["COUNT(*)"], table.rows) == [200]


@pytest.mark.slow
@on_postgres
def test_a_refused_connection_gets_a_sentence_without_the_password(postgres):
    closed = f"postgresql://me:{PASSWORD}@127.0.0.1:{closed_port()}/shop"
    wrong = postgres.source.replace(PASSWORD, f"{PASSWORD}2")
    broken = [closed.replace(PASSWORD, f"a{mark}{PASSWORD}") for mark in ("@", "/", "%zz")]
    said = [refusal(url, table="t") for url in (closed, wrong, *broken)]
    assert "could not be reached" in said[0]
    assert "password authentication failed" in said[1]
    assert all("That is no PostgreSQL URL" in sentence for sentence in said[2:])
    assert PASSWORD not in "".join(said)


@pytest.mark.slow
@on_postgres
def test_the_usual_variables_and_the_password_file_work(postgres, monkeypatch, tmp_path):
    assert PASSWORD not in repr(vars(connected(postgres, FRAME)))
    (tmp_path / "pgpass").touch(0o600)
    (tmp_path / "pgpass").write_text(f"127.0.0.1:*:*:analyst:{PASSWORD}\n")
    port = postgres.connection.info.port
    for name, value in {
        "HOST": "127.0.0.1",
        "PORT": port,
        "USER": "analyst",
        "PASSFILE": tmp_path / "pgpass",
    }.items():
        monkeypatch.setenv(f"PG{name}", str(value))
    assert ig.connect("postgresql:///postgres", table="public.rows").n_rows == 200


@pytest.mark.slow
@on_postgres
def test_a_dropped_connection_gets_a_sentence_and_the_next_query_runs(postgres):
    table = connected(postgres, FRAME)
    ours = "application_name = 'infogain' AND wait_event = 'PgSleep'"

    def drop(_):
        postgres.run(f"SELECT PG_TERMINATE_BACKEND(pid) FROM pg_stat_activity WHERE {ours}")

    with pytest.raises(ig.InputError, match="PostgreSQL dropped the connection"), pulsing(drop):
        table.engine.fetch(ENDLESS["postgres"])
    assert ig.Dataset.from_table(table, "y").n_rows == 200
