"""Write a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from infogain.errors import InputError

FileName = str | os.PathLike[str]


def path_of(name: object) -> Path:
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"Expected the path of a file, not a {type(name).__name__}.")
    if not str(name) or "\0" in str(name):
        raise InputError(f"{str(name)!r} is not the path of a file.")
    return Path(name)


@contextmanager
def replacing(name: FileName) -> Iterator[BinaryIO]:
    """A new file to write to, which replaces `name` only if the block ends without an error."""
    path = path_of(name)
    try:
        if path.exists() and not path.is_file():  # A pipe or a device must stay what it is.
            with path.open("wb") as file:
                yield file
            return
        final = path.resolve()
        draft = final.with_name(f".infogain-{secrets.token_hex(6)}.part")
        try:
            with draft.open("xb") as file:
                if final.exists():
                    shutil.copymode(final, draft)
                yield file
            with draft.open("r+b") as written:  # Opened again, since a writer may have closed it.
                os.fsync(written.fileno())
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from None
