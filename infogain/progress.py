"""How a long job tells its caller how far it has come."""

from collections.abc import Callable

from infogain.errors import InputError

# Called now and then with the share of the work that is done. It may raise to abandon the work.
Progress = Callable[[float], None]


def require_progress(progress: object) -> None:
    if progress is not None and not callable(progress):
        raise InputError(f"progress must be a function of the share done, not a {type(progress).__name__}.")


def part_of_progress(progress: Progress | None, done: int, parts: int) -> Progress | None:
    """For the next of a job's equal `parts`, of which `done` are behind it."""
    if progress is None:
        return None
    progress(done / parts)
    return lambda share: progress((done + share) / parts)
