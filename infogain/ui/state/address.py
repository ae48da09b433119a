"""The address follows the visit, and the browser's Back and Forward lead the visit back and forth.

A sample's address spells out its analysis and its view. The address of a user's own table holds only
random names: the table's, and that of a moment which this visit remembers. Each change of the address is one
entry in the browser's history, so it changes only when it has ceased to mean what is on screen.
"""

import secrets

import streamlit as st

from infogain.analysis import links
from infogain.analysis.samples import SAMPLES
from infogain.ui.browser import internals
from infogain.ui.state import session
from infogain.ui.state.session import Moment

Link = dict[str, str]
_MOMENT = "at"
_MAX_MOMENTS = 300


def _now(table: str | None = None) -> Moment:
    space = session.workspace(table)
    typed = None if isinstance(space.source.content, bytes) else space.source
    return Moment(table or session.visit().table, space.analysis, dict(space.view), typed)


def _start_of(table: str) -> Moment:
    return Moment(table, session.workspace(table).defaults, {})


def _table_in(moment: str) -> str:
    return moment.partition("-")[0]


def _meaning(link: Link, unnamed: Moment) -> Moment:
    """A link that names no table, or one that is gone, starts from `unnamed`."""
    visit, rest, start = session.visit(), dict(link), unnamed
    sample, name = rest.pop("sample", None), rest.pop(_MOMENT, "")
    if sample is not None:
        start = _start_of(sample if sample in SAMPLES else session.FIRST_SAMPLE)
    elif (table := _table_in(name)) in (session.TYPED, *session.own_tables()):
        # A moment of an earlier visit stands for the table as the browser kept it.
        start = visit.moments.setdefault(name, _now(table))
    view = {name: text for name, text in rest.items() if name not in links.SPELLINGS}
    return start._replace(analysis=links.read_link(rest, start.analysis), view=start.view | view)


def _go_to(moment: Moment) -> None:
    if moment.table != session.visit().table:
        session.use_table(moment.table)
    space = session.workspace()
    space.analysis, space.view = moment.analysis, dict(moment.view)
    space.source = moment.typed or space.source


def link_to_now() -> Link:
    """A link to the table, the analysis and the view as they are. A link to a page should start from it."""
    visit, now = session.visit(), _now()
    if now.table in SAMPLES:
        return {
            "sample": now.table,
            **links.write_link(now.analysis, session.workspace().defaults),
            **now.view,
        }
    new_name = f"{now.table}-{secrets.token_hex(3)}"
    name = next((name for name, moment in visit.moments.items() if moment == now), new_name)
    visit.moments.pop(name, None)
    visit.moments[name] = now
    if len(visit.moments) > _MAX_MOMENTS:
        del visit.moments[next(iter(visit.moments))]
    return {_MOMENT: name}


def keep_address() -> None:
    """Call before `st.navigation`. The menu drops the query, and putting it back later would add an entry."""
    address = session.visit().addresses[-1]
    if address and not st.query_params and not internals.is_history_move():
        st.query_params.from_dict(address)


def table_of_new_address() -> str | None:
    """The key of the table that the address leads to, where it names a moment unknown to this visit."""
    visit, link = session.visit(), st.query_params.to_dict()
    if _MOMENT not in link or "sample" in link or link[_MOMENT] in visit.moments:
        return None
    return _table_in(link[_MOMENT]) if internals.is_history_move() or link not in visit.addresses else None


def leave_address() -> None:
    """The visitor has chosen to go elsewhere, so an address that is still being waited for is given up."""
    if table_of_new_address():
        session.visit().addresses.append(st.query_params.to_dict())


def follow_address(page: str) -> None:
    """A click may carry an address that this visit has just left behind, which must not undo anything."""
    visit, link = session.visit(), st.query_params.to_dict()
    arrived, visit.page = visit.page != page, page
    if arrived:
        visit.playing = None
    if internals.is_history_move():
        visit.playing, visit.attempt = None, None
        _go_to(_meaning(link, _start_of(visit.first_table)))
    elif link == visit.addresses[-1] or (link in visit.addresses and not arrived):
        return
    else:
        _go_to(_meaning(link, _now()))
    if _MOMENT in link and _table_in(link[_MOMENT]) not in {*session.titles(), *visit.browser.closed}:
        visit.notice = "That address is for an uploaded table, which this browser does not keep."
    visit.addresses.append(link)


def write_address() -> None:
    """While steps are playing the address waits, so that a whole playback is one entry."""
    visit = session.visit()
    address = visit.addresses[-1]
    if has_moved := not visit.playing and _meaning(address, _start_of(visit.first_table)) != _now():
        visit.addresses.append(address := link_to_now())
    # A quick click back carries the right address already, while another is still on its way to the browser.
    if has_moved or address != st.query_params.to_dict():
        st.query_params.from_dict(address)
