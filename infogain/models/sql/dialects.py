"""How each database spells the few operations that a model needs. An empty template is one that it lacks."""

from dataclasses import dataclass
from typing import Literal

from infogain.data.notation.texts import PADDING
from infogain.errors import require_choice

_CODES = [ord(character) for character in PADDING]
_ESCAPED = "".join(f"\\u{code:04x}" for code in _CODES)
_SPACES = "[" + "".join(f"\\\\x{{{code:x}}}" for code in _CODES) + "]+"
_FINITE = "CASE WHEN $ NOT IN ('infinity', '-infinity') THEN # END"


@dataclass(frozen=True)
class SqlSpelling:
    """One database's SQL templates. In each, `$` stands for the operand, and `#` for a second one."""

    title: str
    moment: str  # A date, a timestamp or its ISO text, as a timestamp without a zone.
    weekday: str  # From 1 for Monday, whatever the session takes for the week's first day.
    binary: str
    trim: str
    matches: str  # Whether $ fits the regular expression #.
    earlier: str  # The timestamp $ less # minutes.
    exact_text: str  # $ as text in which Yes is not yes, whatever its collation.
    text: str = "CAST($ AS VARCHAR)"
    finds: str = ""  # Whether the pattern # occurs in $, where `matches` cannot tell.
    wildcard: str = ""  # What stands for any text in that pattern, if it is no regular expression.
    long_text: str = ""  # As `exact_text`, where that would cut a long text short.
    finite: str = "#"  # The value #, or NULL where the date $ is infinite.
    local: bool = False  # Whether a timestamp with a zone is shown in the session's, and not in UTC.
    pads: bool = False  # Whether it ignores spaces at the end of a text.
    known: str = "$"  # The number $, or NULL where a float is NaN, which would rank above all numbers.
    double: str = "DOUBLE"
    integer: str = "INTEGER"
    timestamp: str = "TIMESTAMP"
    try_cast: str = "TRY_CAST($ AS #)"
    part: str = "EXTRACT(# FROM $)"
    time: str = "CAST($ AS TIME)"
    duration: str = ""  # $ in a form that compares with `seconds`.
    seconds: str = "$"
    greatest: str = "GREATEST"
    substring: str = "SUBSTR"
    length: str = "LENGTH"
    fold: Literal["", "lower", "upper"] = ""  # What becomes of a name that was created without quotes.
    lateral: str = ""  # Joins the one-row subquery $, whose columns then stay out of the result.
    without: str = ""  # Or leaves the columns $ out of a star.
    fence: str = ""  # Stops the planner from copying a subquery's expressions into each use of them.
    cap: int = 0  # The most bytes that a statement may have, by default.


SQL_SPELLINGS = {
    "sqlite": SqlSpelling(
        "SQLite",
        # Its date functions round to a millisecond, so the fraction is cut out, and compared apart.
        moment="SUBSTR($, 1, 19) || LTRIM(SUBSTR($, 20), '.0123456789')",
        weekday="((STRFTIME('%w', $) + 6) % 7 + 1)",
        binary="X'$'",
        trim=f"TRIM($, CHAR({', '.join(map(str, _CODES))}))",
        matches="",
        earlier="DATETIME($, -# || ' minutes')",
        exact_text="$ COLLATE BINARY",
        finds="$ GLOB #",
        wildcard="*",
        text="CAST($ AS TEXT)",
        double="REAL",
        try_cast="",
        part="CAST(STRFTIME('#', $) AS INTEGER)",
        time="(TIME(SUBSTR($, 1, 8)), CAST('0' || SUBSTR($, 9, 7) AS REAL))",
        greatest="MAX",
        fence="LIMIT -1 OFFSET 0",
        cap=10**9,
    ),
    "postgres": SqlSpelling(
        "PostgreSQL",
        moment="CASE WHEN PG_TYPEOF($) = CAST('timestamptz' AS REGTYPE) "
        "THEN CAST($ AS TIMESTAMPTZ) AT TIME ZONE 'UTC' ELSE CAST($ AS TIMESTAMP) END",
        weekday="EXTRACT(ISODOW FROM $)",
        binary="DECODE('$', 'hex')",
        trim=f"BTRIM($, E'{_ESCAPED}')",
        matches="$ ~ #",
        earlier="$ - # * INTERVAL '1 minute'",
        exact_text='CAST($ AS TEXT) COLLATE "C"',
        finite=_FINITE,
        text="CAST($ AS TEXT)",
        known="NULLIF($, FLOAT8 'NaN')",
        double="DOUBLE PRECISION",
        try_cast="",
        duration="EXTRACT(EPOCH FROM CAST($ AS INTERVAL))",
        fold="lower",
        lateral="CROSS JOIN LATERAL ($\n  OFFSET 0\n)",
    ),
    "duckdb": SqlSpelling(
        "DuckDB",
        moment="CASE WHEN TYPEOF($) = 'TIMESTAMP WITH TIME ZONE' "
        "THEN MAKE_TIMESTAMP(EPOCH_US(CAST($ AS TIMESTAMPTZ))) ELSE CAST($ AS TIMESTAMP) END",
        weekday="EXTRACT(ISODOW FROM $)",
        binary="FROM_HEX('$')",
        trim=f"TRIM($, {' || '.join(f'CHR({code})' for code in _CODES)})",
        matches="REGEXP_MATCHES($, #)",
        earlier="$ - TO_MINUTES(#)",
        exact_text='CAST($ AS VARCHAR) COLLATE "binary"',
        finite=_FINITE,
        known="NULLIF($, DOUBLE 'NaN')",
        duration="EPOCH_US(CAST($ AS INTERVAL)) / 1e6",
        without="EXCLUDE ($)",
    ),
    "mysql": SqlSpelling(
        "MySQL",
        moment="CAST($ AS DATETIME(6))",
        weekday="(WEEKDAY($) + 1)",
        binary="X'$'",
        trim=f"REGEXP_REPLACE($, '^{_SPACES}|{_SPACES}\\\\z', '')",
        matches="$ REGEXP #",
        earlier="DATE_SUB($, INTERVAL # MINUTE)",
        text="CONVERT($ USING utf8mb4) COLLATE utf8mb4_bin",
        exact_text="CONVERT($ USING utf8mb4) COLLATE utf8mb4_bin",
        local=True,
        pads=True,
        integer="SIGNED",
        timestamp="DATETIME(6)",
        try_cast="",
        time="CAST($ AS TIME(6))",
        duration="TIMESTAMPDIFF(MICROSECOND, '2000-01-01', TIMESTAMP('2000-01-01', $)) / 1e6",
        length="CHAR_LENGTH",
        fence="LIMIT 18446744073709551615",
        cap=16 * 2**20,
    ),
    "tsql": SqlSpelling(
        "SQL Server",
        moment="CAST(SWITCHOFFSET(CAST($ AS DATETIMEOFFSET), '+00:00') AS DATETIME2)",
        weekday="(DATEDIFF(DAY, CAST('0001-01-01' AS DATE), $) % 7 + 1)",
        binary="0x$",
        trim="LTRIM(RTRIM($))",
        matches="",
        earlier="DATEADD(MINUTE, -#, $)",
        text="CAST($ AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2",
        exact_text="CAST($ AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2",
        pads=True,
        finds="$ LIKE #",
        wildcard="%",
        long_text="CAST($ AS NVARCHAR(MAX)) COLLATE Latin1_General_100_BIN2",
        double="FLOAT",
        timestamp="DATETIME2",
        part="DATEPART(#, $)",
        greatest="",
        substring="SUBSTRING",
        length="LEN",
        lateral="CROSS APPLY ($\n)",
    ),
    "bigquery": SqlSpelling(
        "BigQuery",
        moment="CAST($ AS DATETIME)",
        weekday="(MOD(EXTRACT(DAYOFWEEK FROM $) + 5, 7) + 1)",
        binary="FROM_HEX('$')",
        trim=f"TRIM($, '{_ESCAPED}')",
        matches="REGEXP_CONTAINS($, #)",
        earlier="DATETIME_SUB($, INTERVAL # MINUTE)",
        exact_text="COLLATE(CAST($ AS STRING), '')",
        text="CAST($ AS STRING)",
        known="IF(IS_NAN($), NULL, $)",
        double="FLOAT64",
        timestamp="DATETIME",
        try_cast="SAFE_CAST($ AS #)",
        duration="CAST($ AS INTERVAL)",
        seconds="CAST('PT$S' AS INTERVAL)",
        without="EXCEPT ($)",
        cap=2**20,
    ),
    "snowflake": SqlSpelling(
        "Snowflake",
        # Cast directly, a TIMESTAMP_TZ would only lose its offset.
        moment="CAST(CAST($ AS TIMESTAMP_LTZ) AS TIMESTAMP_NTZ)",
        weekday="DAYOFWEEKISO($)",
        binary="TO_BINARY('$', 'HEX')",
        trim=f"TRIM($, '{_ESCAPED}')",
        matches="REGEXP_LIKE($, #)",
        finds="REGEXP_INSTR($, #) > 0",
        earlier="DATEADD(MINUTE, -#, $)",
        exact_text="COLLATE(CAST($ AS VARCHAR), 'utf8')",
        local=True,
        known="NULLIF($, CAST('NaN' AS FLOAT))",
        timestamp="TIMESTAMP_NTZ",
        fold="upper",
        without="EXCLUDE ($)",
        cap=2**20,
    ),
    "spark": SqlSpelling(
        "Spark",
        # Without a zone, no daylight saving can move a time or skip it.
        moment="CAST($ AS TIMESTAMP_NTZ)",
        weekday="(WEEKDAY($) + 1)",
        binary="X'$'",
        trim=f"BTRIM($, '{_ESCAPED}')",
        matches="$ RLIKE #",
        earlier="$ - MAKE_DT_INTERVAL(0, 0, #)",
        exact_text="CAST(CAST(CAST($ AS STRING) AS BINARY) AS STRING)",  # Spark 3 has no COLLATE.
        text="CAST($ AS STRING)",
        local=True,
        known="NULLIF($, DOUBLE('NaN'))",
        timestamp="TIMESTAMP_NTZ",
        time="CAST('1970-01-01 ' || CAST($ AS STRING) AS TIMESTAMP_NTZ)",
        duration="$",
        seconds="INTERVAL '$' SECOND",
        lateral="CROSS JOIN LATERAL ($\n)",
    ),
}
DIALECTS = {name: spelling.title for name, spelling in SQL_SPELLINGS.items()}


def dialect_named(dialect: str) -> str:
    """The key of a dialect that is named by its key or its title, in any case."""
    by_title = {title.lower().replace(" ", ""): name for name, title in DIALECTS.items()}
    name = by_title.get(str(dialect).lower().replace(" ", ""), str(dialect).lower())
    require_choice("dialect", name, tuple(DIALECTS))
    return name


def filled(template: str, operand: str, second: str = "") -> str:
    """The template with its operands put in. A `#` or `$` inside an operand is left alone."""
    return template.translate({ord("$"): operand, ord("#"): second})


def size_warning(sql: str, dialect: str) -> str:
    """A warning if the database may refuse a query this long, or else empty text."""
    spelling, size = SQL_SPELLINGS[dialect_named(dialect)], len(sql.encode())
    if not spelling.cap or size <= spelling.cap:
        return ""
    return (
        f"This query has {size:,} bytes, and {spelling.title} may refuse one of more than "
        f"{spelling.cap:,}. Use fewer rounds or leaves."
    )
