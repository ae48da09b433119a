"""Keep the page's address in step with the visit, so that links, Back and Forward work.

A sample's address spells out its analysis and its view. The address of a user's own table holds only
random names: the table's, and that of a `HistoryEntry` which this visit remembers. Each change of the address
adds to the browser's history, so it changes only when it no longer describes what is on screen.
"""

import secrets

import streamlit as st

from infogain.analysis import links
from infogain.analysis.samples import SAMPLES
from infogain.ui.browser import internals
from infogain.ui.state import session
from infogain.ui.state.session import HistoryEntry

Link = dict[str, str]
_ENTRY = "at"
_MAX_ENTRIES = 300


def _now(table: str | None = None) -> HistoryEntry:
    space = session.workspace(table)
    typed = None if isinstance(space.source.content, bytes) else space.source
    return HistoryEntry(table or session.visit().table, space.analysis, dict(space.view), typed)


def _start_of(table: str) -> HistoryEntry:
    return HistoryEntry(table, session.workspace(table).defaults, {})


def _table_in(entry: str) -> str:
    return entry.partition("-")[0]


def _meaning(link: Link, unnamed: HistoryEntry) -> HistoryEntry:
    """The state that a link describes. If it names no table that we have, it applies to `unnamed`."""
    visit, rest, start = session.visit(), dict(link), unnamed
    sample, name = rest.pop("sample", None), rest.pop(_ENTRY, "")
    if sample is not None:
        start = _start_of(sample if sample in SAMPLES else session.FIRST_SAMPLE)
    elif (table := _table_in(name)) in (session.TYPED, *session.own_tables()):
        # An entry from an earlier visit is unknown here, so it means the table as the browser stored it.
        start = visit.history.setdefault(name, _now(table))
    view = {name: text for name, text in rest.items() if name not in links.SPELLINGS}
    return start._replace(analysis=links.read_link(rest, start.analysis), view=start.view | view)


def _go_to(entry: HistoryEntry) -> None:
    if entry.table != session.visit().table:
        session.use_table(entry.table)
    space = session.workspace()
    space.analysis, space.view = entry.analysis, dict(entry.view)
    space.source = entry.typed or space.source


def follow_link(link: Link) -> None:
    """Make the visit what a link to this page describes."""
    _go_to(_meaning(link, _now()))


def link_to_now() -> Link:
    """A link to the table, the analysis and the view as they are. A link to a page should start from it."""
    visit, now = session.visit(), _now()
    if now.table in SAMPLES:
        choices = links.write_link(now.analysis, session.workspace().defaults)
        return {"sample": now.table, **choices, **now.view}
    new_name = f"{now.table}-{secrets.token_hex(3)}"
    name = next((name for name, entry in visit.history.items() if entry == now), new_name)
    visit.history.pop(name, None)
    visit.history[name] = now
    if len(visit.history) > _MAX_ENTRIES:
        del visit.history[next(iter(visit.history))]
    return {_ENTRY: name}


def keep_address() -> None:
    """Restore the query, which the menu drops. After `st.navigation`, that would add to the history."""
    address = session.visit().addresses[-1]
    if address and not st.query_params and not internals.is_history_move():
        st.query_params.from_dict(address)


def table_of_new_address() -> str | None:
    """The key of the address's table, if the address comes from another visit."""
    visit, link = session.visit(), st.query_params.to_dict()
    if _ENTRY not in link or "sample" in link or link[_ENTRY] in visit.history:
        return None
    return _table_in(link[_ENTRY]) if internals.is_history_move() or link not in visit.addresses else None


def leave_address() -> None:
    """Stop waiting for the address's table, because the visitor has chosen another."""
    if table_of_new_address():
        session.visit().addresses.append(st.query_params.to_dict())


def follow_address(page: str) -> None:
    """Make the visit match a new address. A recent one sent again with a late click is ignored."""
    visit, link = session.visit(), st.query_params.to_dict()
    arrived, visit.page = visit.page != page, page
    if arrived:
        visit.playing = None
    if internals.is_history_move():
        visit.playing, visit.request = None, None
        _go_to(_meaning(link, _start_of(visit.first_table)))
    elif link == visit.addresses[-1] or (link in visit.addresses and not arrived):
        return
    else:
        _go_to(_meaning(link, _now()))
    if _ENTRY in link and _table_in(link[_ENTRY]) not in {*session.titles(), *visit.browser.closed}:
        visit.notice = (
            "That address is for an uploaded table, which this browser does not keep. Upload it again."
        )
    visit.addresses.append(link)


def write_address() -> None:
    """Make the address match the visit. It waits during playback, which is then one history entry."""
    visit = session.visit()
    address = visit.addresses[-1]
    if has_moved := not visit.playing and _meaning(address, _start_of(visit.first_table)) != _now():
        visit.addresses.append(address := link_to_now())
    # A quick click back carries the right address already, while another is still on its way to the browser.
    if has_moved or address != st.query_params.to_dict():
        st.query_params.from_dict(address)
