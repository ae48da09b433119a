"""Open a saved file, and apply the flags that override its choices."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from infogain.analysis.record import Reading
from infogain.analysis.saved.file import Saved, open_saved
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
        index = saved.model.schema.event_index(given.event, saved.model.totals)
    if index != saved.event_index and given.cutoff is None and cutoff is not None:
        raise InputError(f"The saved cut-off is for {quoted(saved.event)}. Give --cutoff with --event.")
    if given.cutoff is not None and not saved.model.schema.is_numeric and not 0 <= given.cutoff <= 1:
        raise InputError(f"--cutoff is a probability from 0 to 1, such as 0.3, not {given.cutoff:g}.")
    return replace(
        saved, event_index=index, cutoff=cutoff, budget=saved.budget if given.cutoff is None else None
    )


def reading_flags(given: Namespace) -> Reading:
    return Reading(
        given.sheet, given.encoding, given.separator, given.decimal, given.header_row, given.day_first
    )
