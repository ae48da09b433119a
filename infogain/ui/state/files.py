"""The files that a visit has, open or stored, and how a new one is matched with them."""

from dataclasses import replace
from typing import NamedTuple

from infogain.analysis.record import FOR_UPLOADS, OF_COLUMNS, Analysis
from infogain.analysis.saved.choices import analysis_of
from infogain.analysis.sources import Source
from infogain.ui.state import session
from infogain.ui.state.session import OpenRequest, Workspace


def _files() -> dict[str, Workspace]:
    return {key: own for key, own in session.own_tables().items() if isinstance(own.source.content, bytes)}


def file_sizes() -> dict[str, int]:
    """By key, the bytes of each file that is open or stored."""
    browser = session.visit().browser
    stored = {key: table.size for key, table in browser.closed.items() if key not in browser.fileless}
    return stored | {key: len(own.source.content) for key, own in _files().items()}


class Namesake(NamedTuple):
    """An open or stored file that has the name of a new one."""

    key: str
    title: str
    digest: str
    columns: tuple[str, ...]
    analysis: Analysis


def namesakes(source: Source) -> list[Namesake]:
    """The files of this one's name: first the one in use, and then the others from the latest."""
    visit = session.visit()
    found = [
        Namesake(key, table.title, table.digest, table.columns, analysis_of(table.choices))
        for key, table in visit.browser.closed.items()
        if table.file == source.file
    ] + [
        Namesake(key, own.title, own.source.digest, own.columns, own.analysis)
        for key, own in _files().items()
        if own.source.file == source.file
    ]
    return sorted(found, key=lambda one: (one.key == visit.table, len(one.title), one.title), reverse=True)


def offer(source: Source) -> None:
    """Ask for a file to be opened. A known one gets its choices back."""
    visit = session.visit()
    known = next((one for one in namesakes(source) if one.digest == source.digest), None)
    if known is None:
        visit.request = OpenRequest(source, FOR_UPLOADS, is_upload=True)
    elif space := visit.workspaces.get(known.key):
        visit.request = OpenRequest(space.source, known.analysis, table=known.key, is_upload=True)
    else:
        visit.request = OpenRequest(source, known.analysis, stored=known.key, is_upload=True)


def inherit(earlier: list[Namesake]) -> None:
    """Give the file just opened the choices of an `earlier` one that has the same columns, if any has."""
    space = session.workspace()
    if alike := next((one for one in earlier if set(one.columns) == set(space.columns)), None):
        made = alike.analysis.reading.arguments().keys() & OF_COLUMNS
        reading = replace(
            space.analysis.reading, **{name: getattr(alike.analysis.reading, name) for name in made}
        )
        if (chosen := replace(alike.analysis, reading=reading)) != space.analysis:
            space.analysis, space.inherited_from = chosen, alike.title
    elif any(one.analysis != FOR_UPLOADS for one in earlier):
        session.visit().notice = (
            "This table starts fresh. Choices carry over only from one of the same name and the same columns."
        )
