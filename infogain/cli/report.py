"""`infogain report`: the dashboard's report, with no browser."""

from argparse import Namespace

from infogain.cli.tables import say_notes, study_of
from infogain.cli.terminal import say
from infogain.export.report import report
from infogain.files import replacing
from infogain.wording import quoted


def run(given: Namespace) -> None:
    with replacing(given.output) as file:
        study = study_of(given)
        file.write(report(study, given.title or given.file.name).encode())
    say_notes(study)
    say(f"Wrote the report on {quoted(study.data.target)} to {given.output}.")
