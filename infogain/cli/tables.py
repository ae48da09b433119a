"""Set up the table that a command was given, as its flags say."""

from argparse import Namespace
from dataclasses import replace

from infogain.analysis.cache import Cache
from infogain.analysis.loading import load
from infogain.analysis.record import FOR_UPLOADS, Analysis
from infogain.analysis.saved.refit import carried_over, overlaid
from infogain.analysis.sources import Source
from infogain.analysis.study import Study
from infogain.cli.choices import reading_flags, saved_at, with_events
from infogain.cli.large import MAX_MB, connected, needs_engine
from infogain.cli.terminal import progress_bar, say
from infogain.errors import InputError
from infogain.models.saved.file import looks_saved
from infogain.wording import listed, quoted


def _source(given: Namespace) -> Source:
    if needs_engine(str(given.file), MAX_MB):
        return connected(str(given.file), **reading_flags(given).arguments())
    content = given.file.read_bytes()
    if looks_saved(content):
        raise InputError(f"{given.file} is no table. A saved file goes after --analysis, beside its table.")
    return Source(given.file.name, content)


def _analysis(given: Namespace, source: Source, cache: Cache) -> Analysis:
    if given.analysis:
        analysis = carried_over(saved_at(given.analysis), source, cache, MAX_MB, reading_flags(given))
    else:
        analysis = FOR_UPLOADS.changed("target.column", given.target)
        analysis = replace(analysis, reading=overlaid(analysis.reading, reading_flags(given)))
    # The dashboard would guess another target, and pass over a column that is not there.
    columns = load(source, analysis.reading, cache, MAX_MB).profiles
    named = analysis.target.column, *given.leave_out, *given.put_back
    if absent := [quoted(name) for name in named if name not in columns]:
        has = listed([quoted(name) for name in columns], 30)
        raise InputError(f"{given.file} has no column named {listed(absent, 20, 'or')}. It has {has}.")
    use = dict(analysis.use) | dict.fromkeys(given.put_back, True) | dict.fromkeys(given.leave_out, False)
    return replace(analysis, use=tuple(use.items()))


def study_of(given: Namespace) -> Study:
    source, cache = _source(given), Cache()
    study = Study(source, _analysis(given, source, cache), cache, max_mb=MAX_MB, watch=progress_bar)
    return study if given.event is None else with_events(study, given.event)


def say_notes(study: Study) -> None:
    """Print how the file was read, and which saved changes by hand no longer apply."""
    for note in (*study.problem.loaded.table.notes, *study.trees.steered().passed_over):
        say(note, "note")
