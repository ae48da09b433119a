"""`infogain sql`: a saved model as a query."""

import sys
from argparse import Namespace

from infogain.cli.choices import saved_with_flags


def run(given: Namespace) -> None:
    saved = saved_with_flags(given)
    query = saved.model.to_sql(
        given.table,
        given.dialect,
        scores=given.scores,
        event=saved.event,
        cutoff=saved.cutoff if given.scores else given.cutoff,
        quoting="folded" if given.folded else "exact",
        raw=given.raw,
    )
    sys.stdout.buffer.write(f"{query}\n".encode())  # Labels must not be lost to the console's code page.
