"""The files that a visit has, open or stored, and how a new one is matched with them."""

from infogain.analysis.record import FOR_UPLOADS, Reading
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


def offer(source: Source) -> None:
    """Ask for a file to be opened. A known one gets its choices back, and a new version inherits them."""
    visit, analysis = session.visit(), FOR_UPLOADS
    known = {key: (t.file, t.digest, analysis_of(t.choices)) for key, t in visit.browser.closed.items()}
    known |= {key: (own.source.file, own.source.digest, own.analysis) for key, own in _files().items()}
    titles = session.titles()
    for key in sorted(known, key=lambda key: (key == visit.table, titles.get(key, ""))):
        file, digest, chosen = known[key]
        if (file, digest) == (source.file, source.digest):
            if key in visit.workspaces:
                visit.request = OpenRequest(visit.workspaces[key].source, chosen, table=key, is_upload=True)
            else:
                visit.request = OpenRequest(source, chosen, stored=key, is_upload=True)
            return
        if file == source.file:
            analysis = chosen.changed("reading", Reading(types=chosen.reading.types))
    visit.request = OpenRequest(source, analysis, is_upload=True)
