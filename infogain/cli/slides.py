"""`infogain slides`: a table's decks, or the lesson, as one file that plays offline."""

from argparse import Namespace
from functools import partial

from infogain.analysis.cache import Cache
from infogain.cli.tables import say_notes, study_of
from infogain.cli.terminal import progress_bar, say
from infogain.errors import InputError
from infogain.files import replacing
from infogain.slides.catalogue import LESSON_TITLE, TABLE_DECKS, lesson_decks, table_decks
from infogain.slides.file import DISCLOSURE, cuts, kept_places, slides_file
from infogain.wording import counted, listed, quoted


def run(given: Namespace) -> None:
    if unknown := [name for name in given.deck if name not in TABLE_DECKS]:
        raise InputError(f"There is no deck {quoted(unknown[0])}. Choose {listed([*TABLE_DECKS], 9, 'or')}.")
    with replacing(given.output) as file:
        study = None if given.lesson else study_of(given)
        decks = table_decks(study, given.deck, partial(say, kind="note")) if study else lesson_decks(Cache())
        title = given.title or (given.file.name if study else LESSON_TITLE)
        with progress_bar("Making the slides") as progress:
            file.write(slides_file(title, decks, progress).encode())
    if study:
        say_notes(study)
        for note in (*cuts(decks), DISCLOSURE):
            say(note, "note")
    say(
        f"Wrote {counted(sum(len(kept_places(deck)) for deck in decks.values()), 'slide')} to {given.output}."
    )
