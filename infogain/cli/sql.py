"""`infogain sql`: a saved model as a query."""

import sys
from argparse import Namespace

from infogain.cli.choices import saved_with_flags
from infogain.cli.terminal import say
from infogain.explain.decision import budget_in_sql


def run(given: Namespace) -> None:
    saved = saved_with_flags(given)
    query = saved.model.to_sql(
        given.table,
        given.dialect,
        scores=given.scores,
        event=saved.event,
        cutoff=saved.cutoff if given.scores and not saved.budget else given.cutoff,
        quoting="folded" if given.folded else "exact",
        raw=given.raw,
    )
    if saved.budget and given.scores:
        say(budget_in_sql(saved.budget), "note")
    sys.stdout.buffer.write(f"{query}\n".encode())  # Labels must not be lost to the console's code page.
