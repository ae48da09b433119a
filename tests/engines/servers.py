"""Real databases for tests and benchmarks, each on a loopback port and in a temporary folder of its own."""

import glob
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from infogain.models.sql import Syntax

PASSWORD = "hunter2-seCRet"
_PROGRAM_FOLDERS = [*os.get_exec_path(), "/usr/sbin", *sorted(glob.glob("/usr/lib/postgresql/*/bin"))[::-1]]
_AS_NOBODY = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.geteuid() == 0 else {}
# For PostgreSQL and MySQL, by the start of an Arrow type's name.
_TYPES = {
    "bool": ("BOOLEAN", "BOOLEAN"),
    "int": ("BIGINT", "BIGINT"),
    "float": ("REAL", "FLOAT"),
    "double": ("DOUBLE PRECISION", "DOUBLE"),
    "decimal": ("NUMERIC(30, 6)", "DECIMAL(30, 6)"),
    "date": ("DATE", "DATE"),
    "timestamp[us, tz": ("TIMESTAMPTZ", "DATETIME(6)"),
    "timestamp": ("TIMESTAMP", "DATETIME(6)"),
    "time": ("TIME", "TIME(6)"),
    "duration": ("INTERVAL", "TIME(6)"),
    "binary": ("BYTEA", "BLOB"),
    "": ("TEXT", "TEXT"),
}


class NotInstalled(Exception):
    pass


def program(name):
    if found := shutil.which(name, path=os.pathsep.join(_PROGRAM_FOLDERS)):
        return found
    raise NotInstalled(name)


def package(name):
    try:
        return __import__(name)
    except ImportError:
        raise NotInstalled(name) from None


def closed_port():
    with socket.socket() as opened:
        opened.bind(("127.0.0.1", 0))
        return opened.getsockname()[1]


def as_arrow(rows):
    """A frame's NaN becomes NULL. Give an Arrow table to keep it."""
    return rows if isinstance(rows, pa.Table) else pa.Table.from_pandas(rows, preserve_index=False)


class Server:
    """`load` makes or replaces a table, `query` gives a frame, and `source` is what `connect` takes."""

    def __init__(self, dialect, connection, source=None):
        self.dialect, self.connection, self.source = dialect, connection, source or connection
        self.syntax = Syntax(dialect)

    def run(self, sql):
        cursor = self.connection.cursor()
        cursor.execute(sql)
        return cursor

    def query(self, sql):
        cursor = self.run(sql)
        return pd.DataFrame(list(cursor.fetchall()), columns=[column[0] for column in cursor.description])

    def load(self, name, rows):
        table, name, which = as_arrow(rows), self.syntax.table(name), int(self.dialect == "mysql")
        types = [next(t[which] for s, t in _TYPES.items() if str(f.type).startswith(s)) for f in table.schema]
        columns = zip(map(self.syntax.identifier, table.column_names), types, strict=True)
        self.run(f"DROP TABLE IF EXISTS {name} CASCADE")
        self.run(f"CREATE TABLE {name} ({', '.join(map(' '.join, columns))})")
        for batch in table.to_batches(50_000):
            self._insert(name, list(zip(*(column.to_pylist() for column in batch.columns), strict=True)))

    def _insert(self, name, rows):
        if self.dialect == "mysql":
            marks = ", ".join(["%s"] * len(rows[0]))
            self.connection.cursor().executemany(f"INSERT INTO {name} VALUES ({marks})", rows)
            return
        with self.connection.cursor().copy(f"COPY {name} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


class DuckServer(Server):
    def run(self, sql):
        return self.connection.execute(sql)

    def load(self, name, rows):
        self.connection.register("given_rows", as_arrow(rows))
        self.run(f"CREATE OR REPLACE TABLE {self.syntax.table(name)} AS FROM given_rows")
        self.connection.unregister("given_rows")


class SparkServer(Server):
    def __init__(self, session, folder):
        super().__init__("spark", session)
        self.folder = folder

    def run(self, sql):
        return self.connection.sql(sql)

    def query(self, sql):
        result = self.run(sql)
        return pd.DataFrame([tuple(row) for row in result.collect()], columns=result.columns)

    def load(self, name, rows):
        path = Path(tempfile.mkdtemp(dir=self.folder)) / "rows.parquet"
        pq.write_table(as_arrow(rows), path, coerce_timestamps="us")
        self.connection.read.parquet(str(path)).createOrReplaceTempView(self.syntax.table(name))


@contextmanager
def _folder():
    with tempfile.TemporaryDirectory(prefix="infogain-") as folder:
        if _AS_NOBODY:
            shutil.chown(folder, "nobody", "nogroup")
        yield Path(folder)


@contextmanager
def _serving(folder, prepare, serve, connect, refusal):
    """Neither server agrees to run as root."""
    log = folder / "log"
    with log.open("w") as output:
        how = {"cwd": folder, "stdout": output, "stderr": output, **_AS_NOBODY}
        assert subprocess.run(prepare, **how).returncode == 0, log.read_text()
        process = subprocess.Popen(serve, **how)
    try:
        deadline, connection = time.monotonic() + 120, None
        while connection is None:
            try:
                connection = connect()
            except refusal:
                assert process.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
        with connection:
            yield connection
    finally:
        process.terminate()
        process.wait(60)


@contextmanager
def duck():
    with duckdb.connect() as connection:
        connection.execute("SET TimeZone = 'America/New_York'")
        yield DuckServer("duckdb", connection)


@contextmanager
def postgres():
    """Its time zone is not UTC, so that a query which depends on that fails."""
    psycopg, initdb, port = package("psycopg"), program("initdb"), closed_port()
    url = f"postgresql://analyst:{PASSWORD}@127.0.0.1:{port}/postgres"
    settings = [f"port={port}", "listen_addresses=127.0.0.1", "unix_socket_directories=", "fsync=off"]
    settings += ["timezone=America/New_York"]
    with _folder() as folder:
        (folder / "password").write_text(PASSWORD)
        prepare = [initdb, "-D", "data", "-U", "analyst", "--pwfile=password", "-A", "md5", "-N"]
        prepare += ["-E", "UTF8", "--locale=C"]
        serve = [program("postgres"), "-D", "data", *(f"--{setting}" for setting in settings)]
        with _serving(
            folder, prepare, serve, lambda: psycopg.connect(url, autocommit=True), psycopg.OperationalError
        ) as connection:
            yield Server("postgres", connection, url)


@contextmanager
def mysql():
    """MariaDB, with its usual collation, which takes Yes for yes."""
    pymysql, port = package("pymysql"), closed_port()
    with _folder() as folder:
        common = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=8M"]
        prepare = [program("mariadb-install-db"), *common, "--auth-root-authentication-method=normal"]
        serve = [program("mariadbd"), *common, f"--port={port}", "--bind-address=127.0.0.1"]
        serve += [f"--socket={folder}/socket", "--character-set-server=utf8mb4"]

        def connect():
            return pymysql.connect(host="127.0.0.1", port=port, user="root", autocommit=True)

        with _serving(folder, prepare, serve, connect, pymysql.OperationalError) as connection:
            server = Server("mysql", connection)
            server.run("CREATE DATABASE checks")
            server.run("USE checks")
            yield server


@contextmanager
def spark(cores=1):
    package("pyspark")
    program("java")
    from pyspark.sql import SparkSession

    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    with tempfile.TemporaryDirectory(prefix="infogain-") as folder:
        settings = {
            "spark.master": f"local[{cores}]",
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "OFF",
            "spark.local.dir": folder,
            "spark.sql.warehouse.dir": folder,
            "spark.sql.shuffle.partitions": str(cores),
            "spark.sql.session.timeZone": "America/New_York",
        }
        if cores == 1:  # On a test's few rows, compiling costs more than it saves.
            settings["spark.driver.extraJavaOptions"] = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
            settings["spark.sql.adaptive.enabled"] = "false"
        session = SparkSession.builder.config(map=settings).getOrCreate()
        try:
            yield SparkServer(session, folder)
        finally:
            session.stop()
