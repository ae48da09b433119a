"""All that the dashboard needs of Streamlit beyond its documented API.

requirements.txt bounds the versions that these rely on, and a test in Chromium covers each.
"""

import asyncio
import io
from typing import cast

from starlette import formparsers
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState


def receive_uploads_into(buffer: type[io.BytesIO]) -> None:
    """The server would otherwise park an upload of over 1 MB in a temporary file."""
    formparsers.SpooledTemporaryFile = lambda max_size: buffer()  # type: ignore[assignment, misc]


def is_history_move() -> bool:
    """Whether this run comes from the browser's Back or Forward."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def release_upload(file_id: str) -> None:
    """Streamlit holds an uploaded file until its session ends, even once its widget is gone."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]


def is_connected(session: str) -> bool:
    return not runtime.exists() or runtime.get_instance().is_active_session(session)


def end_session(session: str) -> None:
    """Streamlit itself lets a closed tab's session go only when some later visitor comes or leaves."""
    server = runtime.get_instance()

    def end() -> None:
        if found := server._session_mgr.get_session_info(session):
            server.close_session(session)
            # The server's loop still holds the last session that it served, so that is emptied.
            found.session._session_state = SessionState()
            found.session._fragment_storage.clear()

    cast(asyncio.Future[None], server.stopped).get_loop().call_soon_threadsafe(end)
