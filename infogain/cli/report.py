"""`infogain report`: the dashboard's report, with no browser."""

from argparse import Namespace
from dataclasses import replace

from infogain.analysis.cache import Cache
from infogain.analysis.record import Compared
from infogain.analysis.sources import Source
from infogain.analysis.stacking import stacked
from infogain.analysis.study import Study
from infogain.change.groups import range_as_typed
from infogain.cli import comparison
from infogain.cli.choices import reading_flags
from infogain.cli.large import MAX_MB
from infogain.cli.tables import say_notes, study_of
from infogain.cli.terminal import progress_bar, say
from infogain.errors import InputError
from infogain.export.report import report
from infogain.files import replacing
from infogain.wording import quoted


def _with_earlier(given: Namespace, study: Study) -> Study:
    """The study of FILE stacked under the earlier file, which compares the two."""
    if given.by or given.before or given.after or given.period:
        raise InputError("--earlier compares two files, so it takes no --by, --before, --after or --period.")
    own, earlier = study.problem.loaded.source, Source(given.earlier.name, given.earlier.read_bytes())
    both = stacked(own, study.analysis, earlier, reading_flags(given), MAX_MB, is_later=False)
    return Study(*both, Cache(), max_mb=2 * MAX_MB, watch=progress_bar)


def _comparing(given: Namespace, study: Study) -> Study:
    """The study with the comparison that the flags give. What cannot be done is refused."""
    if not (choices := comparison.choices(given)):
        return study
    if given.by and given.by not in study.problem.loaded.profiles:
        raise InputError(f"{given.file} has no column named {quoted(given.by)}.")
    saved = study.analysis.compared
    if given.by not in (None, saved.column):
        saved = Compared()
    elif given.period:
        saved = replace(saved, before="", after="")
    study = study.changed("compared", replace(saved, **choices))
    jobs = study.change
    if given.by not in (None, jobs.column):
        raise InputError(f"{quoted(given.by)} cannot tell two groups apart. Give another column after --by.")
    for side in choices.keys() & {"before", "after"}:
        study = study.changed(f"compared.{side}", range_as_typed(jobs.pairing().field, choices[side]))
    jobs = study.change
    if given.period and jobs.pairing().timeline is None:
        raise InputError(f"--period needs a date, and {quoted(jobs.column)} is none.")
    if given.figure and jobs.figure != given.figure:
        raise InputError(f"Only an amount has a total, and {quoted(study.data.target)} is taken as classes.")
    if given.explain_by != jobs.explain_by and given.explain_by:
        raise InputError(f"{quoted(given.explain_by)} is not among the columns in use that could explain it.")
    if not jobs.chosen.at_random:
        jobs.result()
    return study


def run(given: Namespace) -> None:
    with replacing(given.output) as file:
        study = study_of(given)
        study = _comparing(given, _with_earlier(given, study) if given.earlier else study)
        study = study.changed("decision.model", "tree") if given.tree_only else study
        title, is_saved = given.title or given.file.name, given.analysis is not None
        file.write(report(study, title, list_first=is_saved, compares=not given.tree_only).encode())
    say_notes(study)
    say(f"Wrote the report on {quoted(study.data.target)} to {given.output}.")
