"""A saved file is listed among the tables. It can be paired with a table, to score or to fit again."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from infogain.analysis.record import FOR_UPLOADS, Reading
from infogain.analysis.samples import SAMPLES
from infogain.analysis.saved.file import Saved, open_saved
from infogain.analysis.saved.refit import carried_over, found_in
from infogain.analysis.sources import Source, sample_source
from infogain.errors import InputError
from infogain.models.saved.file import looks_saved
from infogain.ui.state import session
from infogain.ui.state.session import OpenRequest, Workspace

_PAIRED = "beside"  # The key, in a saved model's view, of its paired table. Browsers have stored this name.
_FETCHED, _JUST_PAIRED = "fetched for a saved model", "a saved model was just paired"


def is_saved(source: Source) -> bool:
    return isinstance(source.content, bytes) and looks_saved(source.content)


def opened(source: Source) -> Saved:
    content = source.content
    assert isinstance(content, bytes)
    return session.visit().cache_for(source).get("saved", source.digest, lambda: open_saved(content))


def in_use() -> Saved | None:
    source = session.workspace().source
    return opened(source) if is_saved(source) else None


def tables() -> dict[str, str]:
    """By key, the titles of the tables that the model can be paired with: files, and its own sample."""
    visit, chosen = session.visit(), session.workspace().view.get(_PAIRED)

    def is_file(key: str) -> bool:
        if key in visit.browser.closed:
            return not visit.browser.closed[key].title.startswith(session.SAVED_TITLE)
        if key in SAMPLES or key == session.TYPED:
            return key == chosen and key in SAMPLES
        source = visit.workspaces[key].source
        return isinstance(source.content, bytes) and not is_saved(source)

    return {key: title for key, title in session.titles().items() if is_file(key)}


def paired_table() -> str | None:
    """The key of the model's paired table, if that is open. A stored one is first fetched, once."""
    visit, key = session.visit(), session.workspace().view.get(_PAIRED)
    if key not in tables():
        return None
    if key in visit.browser.closed and st.session_state.get(_FETCHED) != key:
        st.session_state[_FETCHED] = visit.browser.asked_for = key
        st.rerun()
    return None if key in visit.browser.closed else key


def pair_with(key: str | None) -> None:
    space = session.workspace()
    space.view[_PAIRED], space.read_to_score = key or "", Reading()


def refit(saved: Saved, key: str, chosen: Reading) -> None:
    """Switch to a table with the saved choices. A file with other choices is opened a second time."""
    space = session.workspace(key)
    cache = session.visit().cache_for(space.source)
    analysis = carried_over(saved, space.source, cache, session.max_mb(), chosen)
    own = replace(space.analysis, reading=analysis.reading).changed("target.column", analysis.target.column)
    untouched = replace(space.analysis, reading=space.defaults.reading) == space.defaults
    if key in SAMPLES or untouched or own == analysis:
        space.analysis = analysis
    else:
        copy = Workspace(f"{space.title} (as saved)", space.source, space.defaults, analysis)
        key = session.add_table(copy)
    session.use_table(key)


def read_as_saved(request: OpenRequest) -> None:
    """If a saved model is in use, read a new upload the way that the model's own file was read."""
    is_new = request.is_upload and not request.table and request.analysis.reading == FOR_UPLOADS.reading
    if is_new and (saved := in_use()):
        cache = session.visit().cache_for(request.source)
        loaded = found_in(saved, request.source, cache, session.max_mb())
        if _columns_of(saved) & loaded.profiles.keys():
            request.analysis = replace(request.analysis, reading=loaded.reading)


def _columns_of(saved: Saved) -> set[str]:
    return {*saved.needed, saved.model.schema.target}


def _fits(saved: Saved, key: str) -> bool:
    """Whether the table has half of the model's columns, and so is meant for it."""
    space, columns = session.workspace(key), _columns_of(saved)
    if not isinstance(space.source.content, bytes) or is_saved(space.source):
        return False
    with suppress(InputError):
        names = session.read(space).profiles
        return 2 * len(columns & names.keys()) >= len(columns)
    return False


def _own_table(saved: Saved) -> str | None:
    visit = session.visit()
    digests = {key: sample_source(key).digest for key in SAMPLES}
    digests |= {key: table.digest for key, table in visit.browser.closed.items()}
    digests |= {key: space.source.digest for key, space in session.own_tables().items()}
    return next((key for key, digest in digests.items() if saved.was_made_on(digest)), None)


def pair_up(before: str, is_upload: bool) -> bool:
    """Pair the file just opened with the table in use `before`, if one is a saved model for the other.

    Gives whether the file was the model's own table, and so has taken on the saved choices.
    """
    now, earlier = session.visit().table, session.workspace(before).source
    if saved := in_use():
        if is_upload:
            st.session_state[_JUST_PAIRED] = True
            fits = before not in SAMPLES and _fits(saved, before)
            pair_with(before if fits else session.workspace().view.get(_PAIRED) or _own_table(saved))
    elif is_saved(earlier) and not is_upload and st.session_state.get(_FETCHED) == now:
        session.use_table(before)
    elif is_saved(earlier) and is_upload and _fits(model := opened(earlier), now):
        session.use_table(before)
        pair_with(now)
        st.session_state[_JUST_PAIRED] = True
        if model.was_made_on(session.workspace(now).source.digest):
            refit(model, now, Reading())
            return True
    return False


def was_just_paired() -> bool:
    """True once, after a model has been opened or given a table."""
    return st.session_state.pop(_JUST_PAIRED, False)
