"""A command's messages and progress bars, which all go to stderr."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from infogain.progress import Progress


def say(sentence: str, kind: str = "") -> None:
    """Print a message on one line, with any control characters turned into spaces."""
    line = "".join(c if c.isprintable() else " " for c in sentence)
    tqdm.write(f"infogain: {kind}: {line}" if kind else line, sys.stderr)


@contextmanager
def progress_bar(job: str) -> Iterator[Progress]:
    """A progress function that draws a bar, on a terminal only, and clears it when the job ends."""
    looks = "{desc}: {percentage:3.0f}% {bar} {remaining} left"
    with tqdm(total=1.0, desc=job, bar_format=looks, leave=False, disable=None) as bar:
        yield lambda share: bar.update(min(share, 1.0) - bar.n)
