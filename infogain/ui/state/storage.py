"""Store a visitor's own tables in their browser, and get them back. The other half is browser/storage.js.

A new visit is told the choices of every stored table, and asks for a file's bytes only when it is opened.
"""

import base64
import gzip
import re
from contextlib import suppress
from typing import Literal

import msgspec
import streamlit as st

from infogain.analysis.samples import SAMPLES
from infogain.analysis.saved.choices import analysis_of, choices_of
from infogain.analysis.saved.stored import StoredTable, stored_from_json, stored_json
from infogain.analysis.sources import Source
from infogain.analysis.stacking import StackedSource
from infogain.errors import InputError
from infogain.ui.browser.scripts import STORAGE
from infogain.ui.state import session
from infogain.ui.state.session import Workspace
from infogain.wording import quoted

_KEY = re.compile(r"[0-9a-z]{1,16}")
_MOST_SENT = 100_000_000  # Bytes. Packed, so many fit in one of Streamlit's messages.


class _Found(msgspec.Struct):
    key: str
    record: str
    has_file: bool


class _Message(msgspec.Struct):
    visit: str
    found: list[_Found] | None
    troubles: dict[str, Literal["full", "blocked", "absent", "gone", "outdated", "clash"]]


def tables_to_store() -> dict[str, Workspace]:
    """The open tables that are the visitor's own work."""
    typed = session.visit().workspaces.get(session.TYPED)
    is_typed = typed and typed.source.content != session.BLANK_CELLS
    return session.own_tables() | ({session.TYPED: typed} if typed and is_typed else {})


def _stored(space: Workspace) -> StoredTable:
    content = space.source.content
    is_file = isinstance(content, bytes)
    return StoredTable(
        format=1,
        title=space.title,
        file=space.source.file,
        defaults=choices_of(space.defaults),
        choices=choices_of(space.analysis),
        digest=space.source.digest,
        size=len(content) if is_file else 0,
        cells=None if isinstance(content, bytes) else content,
        original=space.original,
        other_sheets={str(sheet): choices_of(chosen) for sheet, chosen in space.other_sheets.items()},
        view=space.view,
        other_targets=tuple(map(choices_of, space.other_targets)),
        columns=space.columns,
        csv_marks=space.csv_marks,
    )


def reopen(key: str, source: Source) -> Workspace:
    """Open a stored table on its `source`, with all that was chosen for it."""
    visit = session.visit()
    table = visit.browser.closed.pop(key)
    visit.browser.fileless.discard(key)
    visit.workspaces[key] = Workspace(
        table.title,
        source,
        analysis_of(table.defaults),
        analysis_of(table.choices),
        dict(table.view),
        {sheet: analysis_of(chosen) for sheet, chosen in table.other_sheets.items()},
        table.original,
        list(map(analysis_of, table.other_targets)),
        table.columns,
        table.csv_marks,
    )
    return visit.workspaces[key]


def _add_found(found: _Found) -> None:
    """Add a table that the browser reports to the visit, or list it as unreadable."""
    visit, key, table = session.visit(), found.key, None
    with suppress(InputError):
        table = stored_from_json(found.record)
    if not table or key in SAMPLES or not _KEY.fullmatch(key) or (key == session.TYPED and not table.cells):
        visit.browser.unreadable.append(key)
        return
    space = tables_to_store().get(key)
    if space and (space.analysis != space.defaults or space.source.digest != table.digest):
        return
    title = space.title if space else session.TYPED_TITLE if key == session.TYPED else None
    visit.browser.closed[key] = msgspec.structs.replace(table, title=title or session.free_title(table.title))
    if space or table.cells:  # The launcher's file is open already, and cells need no fetching.
        reopen(key, space.source if space else Source(table.file, table.cells or []))
    elif not found.has_file:
        visit.browser.fileless.add(key)


def _keep_apart(key: str) -> None:
    """Move a table to a new key, because another tab has stored other cells under its own."""
    visit, space = session.visit(), tables_to_store()[key]
    space.title = "Typed table (copy)" if key == session.TYPED else f"{space.title} (copy)"
    moved = session.add_table(space)
    del visit.workspaces[key]
    visit.history = {name: entry for name, entry in visit.history.items() if entry.table != key}
    visit.table = moved if visit.table == key else visit.table
    visit.notice = (
        f"Another tab has edited this table too. Both are kept, and this one is {quoted(space.title)}."
    )


def _listen() -> None:
    browser = session.visit().browser
    try:
        message = msgspec.convert(st.session_state["storage"]["said"], _Message)
    except msgspec.ValidationError:
        return
    if message.visit != browser.visit_name:
        return
    if message.found is not None and not browser.has_answered:
        browser.has_answered = True
        for found in message.found:
            _add_found(found)
    browser.troubles = {key: trouble for key, trouble in message.troubles.items() if trouble != "clash"}
    for key in tables_to_store():
        if message.troubles.get(key) == "clash":
            _keep_apart(key)
    browser.fileless |= browser.closed.keys() & message.troubles.keys()


def is_on_its_way(key: str) -> bool:
    """Whether the browser lacks a file that the server made. It is sent until the browser stops saying so."""
    visit = session.visit()
    source = visit.workspaces[key].source if visit.browser.troubles.get(key) == "absent" else None
    return isinstance(source, StackedSource) and len(source.content) <= _MOST_SENT


def _packed(source: Source) -> str:
    assert isinstance(source.content, bytes)
    return base64.b64encode(gzip.compress(source.content, 1, mtime=0)).decode()


def _storage_request(key: str, space: Workspace) -> dict[str, object]:
    """What the browser should store. It finds the uploaded file by its name and size."""
    table, visit = _stored(space), session.visit()
    return {
        "record": stored_json(table),
        "name": table.file if table.cells is None and key != visit.launched else None,
        "size": table.size,
        "uploads": visit.browser.uploads[key],
        "packed": _packed(space.source) if is_on_its_way(key) else None,
    }


def sync(awaited: str | None = None, uploader: str = "") -> None:
    """Have the browser store the open tables, and put the `awaited` table's file into that `uploader`."""
    browser = session.visit().browser
    wanted = browser.closed.get(awaited or "")
    if STORAGE.has_failed:
        browser.troubles = dict.fromkeys(tables_to_store(), "blocked")
    STORAGE.show(
        key="storage",
        data={
            "visit": browser.visit_name,
            "hasAnswered": browser.has_answered,
            "isWaiting": awaited is not None,
            "wanted": {"key": awaited, "name": wanted.file, "uploader": uploader} if wanted else None,
            "tables": {key: _storage_request(key, space) for key, space in tables_to_store().items()},
            "forgotten": browser.forgotten,
            "troubles": browser.troubles,
        },
        on_said_change=_listen,
    )
