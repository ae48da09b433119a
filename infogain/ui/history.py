"""The address follows the visit, and the browser's Back and Forward lead the visit back and forth.

A sample's address spells out its analysis and its view. The address of a user's own table holds only a
random name for a moment that this visit remembers. Each change of the address is one entry in the browser's
history, so it changes only when it has ceased to mean what is on screen.
"""

import secrets

import streamlit as st

from infogain.analysis import links
from infogain.analysis.samples import SAMPLES
from infogain.ui import internals, session
from infogain.ui.session import Moment

Link = dict[str, str]
_MOMENT = "at"
_MAX_MOMENTS = 300


def _now() -> Moment:
    space = session.workspace()
    typed = None if isinstance(space.source.content, bytes) else space.source
    return Moment(session.visit().table, space.analysis, dict(space.view), typed)


def _start_of(table: str) -> Moment:
    return Moment(table, session.workspace(table).defaults, {})


def _meaning(link: Link, unnamed: Moment) -> Moment:
    """A link that names no table, or one that is gone, starts from `unnamed`."""
    visit, rest, start = session.visit(), dict(link), unnamed
    sample, remembered = rest.pop("sample", None), visit.moments.get(rest.pop(_MOMENT, ""))
    if sample is not None:
        start = _start_of(sample if sample in SAMPLES else session.FIRST_SAMPLE)
    elif remembered and remembered.table in visit.workspaces:
        start = remembered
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
    name = next((name for name, moment in visit.moments.items() if moment == now), secrets.token_hex(4))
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
    if _MOMENT in link and visit.table in SAMPLES:
        st.toast("That address was for a table of your own, which is not here. Upload it again.")
    visit.addresses.append(link)


def write_address() -> None:
    """While steps are playing the address waits, so that a whole playback is one entry."""
    visit = session.visit()
    address = visit.addresses[-1]
    if not visit.playing and _meaning(address, _start_of(visit.first_table)) != _now():
        visit.addresses.append(address := link_to_now())
    if address != st.query_params.to_dict():
        st.query_params.from_dict(address)
