"""Open a saved file, and apply the flags that override its choices."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from infogain.analysis.record import Reading
from infogain.analysis.saved.file import Saved, open_saved
from infogain.analysis.study import Study
from infogain.errors import InputError
from infogain.models.saved.file import read_bytes
from infogain.wording import quoted


def saved_at(path: Path) -> Saved:
    raw = read_bytes(path)
    try:
        return open_saved(raw)
    except InputError as problem:
        raise InputError(f"{path}: {problem}") from None


def saved_with_flags(given: Namespace) -> Saved:
    """The saved model, with --event and --cutoff in place of its own where they are given."""
    saved = saved_at(given.model)
    index, cutoff = saved.event_index, saved.cutoff if given.cutoff is None else given.cutoff
    if given.event is not None:
        event = given.event if len(given.event) > 1 else given.event[0]
        index = saved.model.event_index(event)
    if index != saved.event_index and given.cutoff is None and cutoff is not None:
        raise InputError(f"The saved cut-off is for {quoted(saved.event)}. Give --cutoff with --event.")
    if given.cutoff is not None and not saved.model.table_schema.is_numeric and not 0 <= given.cutoff <= 1:
        raise InputError(f"--cutoff is a probability from 0 to 1, such as 0.3, not {given.cutoff:g}.")
    return replace(
        saved, event_index=index, cutoff=cutoff, budget=saved.budget if given.cutoff is None else None
    )


def with_events(study: Study, events: list[str]) -> Study:
    """The study of the class that --event names, or of several such classes together."""
    if len(events) == 1 and events[0] in study.data.class_names:
        return study.changed("target.together", tuple(study.problem.options.get("outcome", ()))).changed(
            "target.event", events[0]
        )
    study = study.changed("target.together", ())
    schema, totals = study.data.schema, study.data.totals
    names = tuple(dict.fromkeys(schema.class_names[schema.event_index(event, totals)] for event in events))
    if len(names) == len(schema.classes) > 1:
        raise InputError(f"--event names every class of {quoted(schema.target)}. Leave at least one out.")
    together, event = (names, None) if len(names) > 1 else ((), names[0])
    return study.changed("target.event", event).changed("target.together", together)


def reading_flags(given: Namespace) -> Reading:
    return Reading(
        *(given.sheet, given.encoding, given.separator, given.decimal, given.header_row, given.day_first),
        last_year=given.last_year,
        fill_down=given.fill_down,
        merge_spellings=given.merge_spellings,
    )
