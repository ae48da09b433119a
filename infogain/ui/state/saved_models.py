"""A saved file is kept like a table. Its view names the table that stands beside it, if there is one."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from infogain.analysis.problem import load
from infogain.analysis.record import Reading
from infogain.analysis.samples import SAMPLES
from infogain.analysis.saved.file import Saved, open_saved
from infogain.analysis.saved.refit import carried_over, found_in
from infogain.analysis.sources import Source, sample_source
from infogain.errors import InputError
from infogain.models.saved.file import looks_saved
from infogain.ui.state import session
from infogain.ui.state.session import Attempt, Workspace
from infogain.ui.widgets import text
from infogain.wording import quoted

_BESIDE = "beside"
_FETCHED, _DROPPED = "fetched for a saved model", "a saved model was met"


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
    """By key, the titles of the files that can stand beside the model, and of a sample that does."""
    visit, chosen = session.visit(), session.workspace().view.get(_BESIDE)

    def is_file(key: str) -> bool:
        if key in visit.browser.closed:
            return not visit.browser.closed[key].title.startswith(session.SAVED_TITLE)
        if key in SAMPLES or key == session.TYPED:
            return key == chosen and key in SAMPLES
        source = visit.workspaces[key].source
        return isinstance(source.content, bytes) and not is_saved(source)

    return {key: title for key, title in session.titles().items() if is_file(key)}


def beside() -> str | None:
    """The key of the open table beside the model. One that only the browser has is asked for, once."""
    visit, key = session.visit(), session.workspace().view.get(_BESIDE)
    if key not in tables():
        return None
    if key in visit.browser.closed and st.session_state.get(_FETCHED) != key:
        st.session_state[_FETCHED] = visit.browser.asked_for = key
        st.rerun()
    return None if key in visit.browser.closed else key


def put_beside(key: str | None) -> None:
    space = session.workspace()
    space.view[_BESIDE], space.read_to_score = key or "", Reading()


def refit(saved: Saved, key: str, chosen: Reading) -> None:
    """Go on with the saved choices. A file on which others have been made is opened a second time."""
    space = session.workspace(key)
    cache = session.visit().cache_for(space.source)
    analysis = carried_over(saved, space.source, cache, session.max_mb(), chosen)
    own = replace(space.analysis, reading=analysis.reading).changed("target.column", analysis.target.column)
    untouched = replace(space.analysis, reading=space.defaults.reading) == space.defaults
    if key in SAMPLES or untouched or own == analysis:
        space.analysis = analysis
    else:
        key = session.add_table(
            Workspace(f"{space.title} (as saved)", space.source, space.defaults, analysis)
        )
    session.use_table(key)


def read_as_saved(attempt: Attempt) -> None:
    """In a new file that is dropped on a saved model, look for the table as in the model's own file."""
    is_new = attempt.dropped and not attempt.table and attempt.analysis.reading == Reading()
    if is_new and (saved := in_use()):
        cache = session.visit().cache_for(attempt.source)
        loaded = found_in(saved, attempt.source, cache, session.max_mb())
        if _columns_of(saved) & loaded.profiles.keys():
            attempt.analysis = replace(attempt.analysis, reading=loaded.reading)


def _columns_of(saved: Saved) -> set[str]:
    return {*saved.needed, saved.model.schema.target}


def _fits(saved: Saved, key: str) -> bool:
    """Whether the table has half of the model's columns, and so is meant for it."""
    space, columns = session.workspace(key), _columns_of(saved)
    if not isinstance(space.source.content, bytes) or is_saved(space.source):
        return False
    with suppress(InputError):
        cache = session.visit().cache_for(space.source)
        names = load(space.source, space.analysis.reading, cache, session.max_mb()).profiles
        return 2 * len(columns & names.keys()) >= len(columns)
    return False


def _own_table(saved: Saved) -> str | None:
    visit = session.visit()
    digests = {key: sample_source(key).digest for key in SAMPLES}
    digests |= {key: table.digest for key, table in visit.browser.closed.items()}
    digests |= {key: space.source.digest for key, space in session.own_tables().items()}
    return next((key for key, digest in digests.items() if saved.was_made_on(digest)), None)


def introduce(before: str, dropped: bool) -> None:
    """The file in use has just been opened while `before` was. If one is a model for the other, pair them."""
    now, earlier = session.visit().table, session.workspace(before).source
    if saved := in_use():
        if dropped:
            st.session_state[_DROPPED] = True
            fits = before not in SAMPLES and _fits(saved, before)
            put_beside(before if fits else session.workspace().view.get(_BESIDE) or _own_table(saved))
    elif is_saved(earlier) and not dropped and st.session_state.get(_FETCHED) == now:
        session.use_table(before)
    elif is_saved(earlier) and dropped and _fits(model := opened(earlier), now):
        session.use_table(before)
        put_beside(now)
        st.session_state[_DROPPED] = True
        if model.was_made_on(session.workspace(now).source.digest):
            refit(model, now, Reading())
            st.toast(text.literal(f"Carrying on with the choices in {quoted(earlier.file)}."))


def was_just_met() -> bool:
    """True once, after a model has been opened or given a table."""
    return st.session_state.pop(_DROPPED, False)
