"""The sidebar's account of a table that stays in an engine."""

from infogain.cli import launcher
from infogain.errors import InputError
from infogain.ui import fields, session, text
from infogain.ui.session import Attempt


def _open_again() -> None:
    """The choices stay, and every result is worked out anew."""
    visit, space = session.visit(), session.workspace()
    try:
        source = launcher.CONNECTED[-1].again()
    except InputError as problem:
        visit.attempt = Attempt(space.source, space.analysis, error=str(problem))
        return
    visit.cache.forget()
    launcher.CONNECTED[-1] = space.source = source


def connection() -> None:
    if engine := session.workspace().source.engine:
        text.caption(f"Its rows stay in {engine}, which counts them.")
        about = "Read the table as it is now, and keep your choices."
        fields.button(
            "open again", "Open it again", _open_again, icon=":material/refresh:", help=about, width="stretch"
        )
