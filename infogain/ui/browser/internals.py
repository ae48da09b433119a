"""Every use of Streamlit's and Starlette's private Python parts.

Each function imports what it needs when called, so that a part which has gone costs only that function.
"""

import io
import logging
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])
_LOG = logging.getLogger(__name__)


@cache
def _warn_once(name: str, problem: str) -> None:
    _LOG.warning("infogain goes on without %s (%s). See docs/browser.md.", name, problem)


def fails_soft(fallback: Any) -> Callable[[_Function], _Function]:
    """Make a function give `fallback` in place of any error, and say so once in the server's log."""

    def decorate(function: _Function) -> _Function:
        @wraps(function)
        def guarded(*arguments: Any, **keywords: Any) -> Any:
            try:
                return function(*arguments, **keywords)
            except Exception as problem:
                _warn_once(function.__name__, type(problem).__name__)
                return fallback

        return cast(_Function, guarded)

    return decorate


def _run_context() -> Any:
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx()


@fails_soft(False)
def receive_uploads_into(buffer: type[io.BytesIO]) -> bool:
    """Have uploads written to a `buffer` and not to a temporary file. Gives whether that worked."""
    from starlette import formparsers

    del formparsers.SpooledTemporaryFile  # Raises if Starlette no longer goes by this name.
    formparsers.SpooledTemporaryFile = lambda *_, **__: buffer()  # type: ignore[assignment, misc]
    return True


@fails_soft(False)
def is_history_move() -> bool:
    """Whether this run comes from the browser's Back or Forward."""
    return _run_context().is_history_navigation


@fails_soft(None)
def release_upload(file_id: str) -> None:
    """Drop Streamlit's hold on an uploaded file, which would last until the session ends."""
    context = _run_context()
    context.uploaded_file_mgr.remove_file(context.session_id, file_id)


@fails_soft(None)
def session_id() -> str | None:
    return _run_context().session_id


@fails_soft(True)
def is_connected(session: str) -> bool:
    """Whether a browser tab is connected to this session."""
    from streamlit import runtime

    return not runtime.exists() or runtime.get_instance().is_active_session(session)


@fails_soft(None)
def end_session(session: str) -> None:
    """Close a session and free what it holds. Streamlit would wait until another visitor comes or leaves."""
    from streamlit import runtime
    from streamlit.runtime.state import SessionState

    server: Any = runtime.get_instance()

    @fails_soft(None)
    def close_session() -> None:
        if found := server._session_mgr.get_session_info(session):
            server.close_session(session)
            # The server's loop keeps a reference to the last session that it served, so empty it too.
            found.session._session_state = SessionState()
            found.session._fragment_storage.clear()

    server.stopped.get_loop().call_soon_threadsafe(close_session)
