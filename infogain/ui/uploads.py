"""Take a file, and let its reading be corrected. A file that fails leaves the table in use as it was."""

import os
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from infogain.analysis.cache import Cache
from infogain.analysis.problem import load
from infogain.analysis.record import FOR_UPLOADS, Reading
from infogain.analysis.sources import Source
from infogain.cli import FILE_VARIABLE
from infogain.errors import InputError
from infogain.ui import current, fields, session, text
from infogain.wording import quoted, shortened

_ENCODINGS = [
    "utf-8",
    "utf-16",
    "cp1252",
    "cp1250",
    "cp1251",
    "mac_roman",
    "shift_jis",
    "gb18030",
    "big5",
    "euc_kr",
]
_OVERRIDES: dict[str, tuple[str, dict[Any, str]]] = {
    "encoding": ("Encoding", {name: name for name in _ENCODINGS}),
    "separator": ("Separator", {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}),
    "decimal": ("Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
    "day_first": ("Day and month", {True: "Day first: 31/01", False: "Month first: 01/31"}),
}


@dataclass
class _Latest:
    """The latest file, whether or not it could be read. It is `pending` until that has been tried."""

    source: Source
    reading: Reading = FOR_UPLOADS.reading
    pending: bool = True
    error: str = ""
    sheets: tuple[str, ...] = ()


def _latest() -> _Latest | None:
    return st.session_state.get("latest file")


def offer_launch_file() -> None:
    """The file named on the command line is a visit's first table."""
    if (
        (path := os.environ.get(FILE_VARIABLE))
        and session.visit().page is None
        and "sample" not in st.query_params
    ):
        try:
            st.session_state["latest file"] = _Latest(Source(Path(path).name, Path(path).read_bytes()))
        except OSError as problem:
            text.error(f"{quoted(Path(path).name)} cannot be read: {problem.strerror}.")


def _take_upload() -> None:
    if file := st.session_state["upload"]:
        st.session_state["latest file"] = _Latest(Source(file.name, file.getvalue()))
    elif (latest := _latest()) and latest.error:
        earlier = session.visit().workspaces.get(session.UPLOAD)
        st.session_state["latest file"] = earlier and _Latest(
            earlier.source, earlier.analysis.reading, pending=False
        )


def _override(name: str, value: Any) -> None:
    if latest := _latest():
        latest.reading, latest.pending = replace(latest.reading, **{name: value}), True


def _open(latest: _Latest) -> None:
    source, visit, cache = latest.source, session.visit(), Cache(per_kind=2)
    try:
        table = load(source, latest.reading, cache, session.max_mb()).table
        latest.sheets = table.sheets
        if table.frame.shape[1] < 2:
            raise InputError(
                "It has only one column, and needs a target and another. Is the separator right?"
            )
    except InputError as problem:
        latest.error = f"{quoted(source.file)} was not opened. {problem}"
    else:
        earlier = visit.workspaces.get(session.UPLOAD)
        analysis = earlier.analysis if earlier and earlier.source.file == source.file else FOR_UPLOADS
        analysis = analysis.changed("reading", replace(latest.reading, types=analysis.reading.types))
        title = f"File: {shortened(source.file, 40)}"
        visit.workspaces[session.UPLOAD] = session.Workspace(title, source, FOR_UPLOADS, analysis)
        visit.table, visit.cache, latest.error = session.UPLOAD, cache, ""
    latest.pending = False


def _reading_options(latest: _Latest) -> None:
    if not latest.error:
        latest.sheets = current.loaded().table.sheets
    if len(latest.sheets) > 1:
        sheet = latest.reading.sheet if latest.error else current.loaded().table.sheet
        fields.select(
            "read_sheet", "Sheet", latest.sheets, sheet, partial(_override, "sheet"), per_table=False
        )
    with st.popover("How to read it", icon=":material/tune:", width="stretch"):
        for name, (label, titles) in _OVERRIDES.items():
            choices, chosen = {None: "Automatic", **titles}, getattr(latest.reading, name)
            fields.select(f"read_{name}", label, choices, chosen, partial(_override, name), per_table=False)
        row, report = latest.reading.header_row, partial(_override, "header_row")
        about = "0 means no header."
        fields.number("read_header_row", "Header row", 0, 10_000, row, report, unset="Automatic", help=about)


def uploader() -> None:
    st.file_uploader(
        "Or upload a CSV, Excel or Parquet file",
        key="upload",
        on_change=_take_upload,
        help="It stays in this server’s memory for your visit, and no one else sees it.",
    )
    if (latest := _latest()) and latest.pending:
        with st.spinner("Reading the file…"):
            _open(latest)
    if latest and latest.error:
        text.error(latest.error)
    if latest and (latest.error or session.visit().table == session.UPLOAD):
        _reading_options(latest)
