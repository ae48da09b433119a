"""`infogain worksheet`: questions on a small table, and their solutions, as one file to print."""

from argparse import Namespace

from infogain.cli.large import needs_engine
from infogain.cli.tables import study_of
from infogain.cli.terminal import progress_bar, say
from infogain.errors import InputError
from infogain.export.worksheet import worksheet
from infogain.export.worksheet.exercise import LIMITS
from infogain.files import replacing
from infogain.wording import quoted

_MAX_MB = 2  # No small table is larger, so such a file is refused unread.


def run(given: Namespace) -> None:
    if needs_engine(str(given.file), _MAX_MB):
        raise InputError(f"A worksheet takes one file of up to {_MAX_MB} MB, with up to {LIMITS}.")
    with replacing(given.output) as file:
        study = study_of(given)
        with progress_bar("Drawing a table") as progress:
            title = given.title or given.file.name
            file.write(worksheet(study, title, given.seed, progress, not given.no_solutions).encode())
    left_out = (f"{quoted(name)} is no attribute. {why}" for name, why in study.problem.unused.items())
    for note in (*study.problem.loaded.table.notes, *left_out):
        say(note, "note")
    say(f"Wrote the worksheet on {quoted(study.data.target)} to {given.output}.")
