"""List the tables that the browser stores, let them be forgotten, and wait while one comes back."""

from functools import partial

import streamlit as st

from infogain.reading import MEGABYTE
from infogain.ui.browser.scripts import STORAGE
from infogain.ui.state import address, files, session, storage
from infogain.ui.widgets import fields, text
from infogain.wording import quoted

_TROUBLES = {
    "full": "This browser’s storage is full, so a reload would lose this table. Forget another to make room.",
    "blocked": "This browser does not let the page store anything, so a reload would lose this table.",
    "absent": "This browser has no copy of the file, so after a reload you would have to upload it again.",
    "gone": "This table was forgotten in another tab, or the browser cleared it. A reload would lose it.",
    "outdated": "Another tab has edited this table. Reload to see its cells. An edit here would make a copy.",
}
_CHOICES_ONLY = "Only your choices are kept. They come back with the file."


def awaited() -> str | None:
    """The table that has to come from the browser before a page can be shown, if any."""
    visit, browser = session.visit(), session.visit().browser
    if (key := browser.asked_for or address.table_of_new_address()) is None:
        return None
    if visit.request and visit.request.stored == key:  # It has come, and cannot be opened.
        return None
    visit.request, browser.asked_for, table = None, None, browser.closed.get(key)
    if table and key in browser.fileless:
        visit.notice = f"This browser has no copy of {quoted(table.file)}. Upload it to carry on."
    elif table and table.size > session.max_mb() * MEGABYTE:
        visit.notice = f"{quoted(table.file)} passes this server’s size limit of {session.max_mb():,} MB."
    elif STORAGE.has_failed:
        visit.notice = "This browser’s stored tables cannot be read. Reload the page, or upload the file."
    elif table or not browser.has_answered:
        browser.asked_for = key
    return browser.asked_for


def wait_for(key: str) -> None:
    table = session.visit().browser.closed.get(key)
    text.info(f"Opening {quoted(table.file) if table else 'your table'} from this browser’s storage…")
    fields.button("stop waiting", "Go on without it", partial(choose, session.visit().table))


def choose(key: str) -> None:
    """Switch to a table, fetching it from the browser first if it is not open."""
    address.leave_address()
    session.visit().request = None
    if key in session.visit().browser.closed:
        session.visit().browser.asked_for = key
    else:
        session.use_table(key)


def notice() -> None:
    visit = session.visit()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if visit.notice:
            text.info(visit.notice)
            fields.button("dismiss the notice", "Dismiss", partial(setattr, visit, "notice", ""))


def trouble() -> None:
    visit = session.visit()
    if visit.table in visit.browser.troubles and not storage.is_on_its_way(visit.table):
        text.warning(_TROUBLES[visit.browser.troubles[visit.table]])


def _entries() -> dict[str, tuple[str, str]]:
    """By key, each table's title and a sentence on what is stored of it."""
    visit, browser = session.visit(), session.visit().browser
    titles = {key: table.title for key, table in (storage.tables_to_store() | browser.closed).items()}
    sizes = files.file_sizes()
    entries = {}
    for key, title in titles.items():
        if key in browser.fileless or key == visit.launched:
            about = _CHOICES_ONLY
        elif browser.troubles.get(key, "outdated") != "outdated":
            about = "Not kept: it is here for this visit only."
        elif key not in sizes:
            about = "Its cells and your choices."
        else:
            size = sizes[key] / MEGABYTE
            amount = f"{size:,.1f} MB" if size >= 1 else f"{max(1000 * size, 1):.0f} kB"
            about = f"The file ({amount}) and your choices."
        entries[key] = title.removeprefix("File: "), about
    unknown = "A table that cannot be opened", "It is damaged, or was stored by a newer release."
    return dict.fromkeys(browser.unreadable, unknown) | entries


def _forget(*keys: str) -> None:
    for key in keys:
        session.remove_table(key)


def stored_list() -> None:
    if not (entries := _entries()):
        return
    with (
        st.popover(f"Stored tables ({len(entries)})", key="stored", width="stretch"),
        st.container(width=380),
    ):
        text.say("Kept in this browser, so that a reload loses nothing:")
        for key, (title, about) in entries.items():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                with st.container(gap=None):
                    text.heading(title)
                    text.caption(about)
                fields.button(f"forget {key}", "Forget", partial(_forget, key))
        text.caption("Forget removes a table and its choices for good, from this browser and the server.")
        if len(entries) > 1:
            fields.button("forget them all", "Forget all", partial(_forget, *entries))
