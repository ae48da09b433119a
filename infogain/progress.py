"""How a long job tells its caller how far it has come, and lets the caller stop it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from infogain.errors import InputError

# Called now and then with the share of the work that is done. It may raise to abandon the work.
Progress = Callable[[float], None]

_WORTH_A_CHECK = 5 * 10**6
_PULSE: ContextVar[Callable[[], None]] = ContextVar("pulse", default=lambda: None)
_CHECK: ContextVar[Callable[[float], None]] = ContextVar("check", default=lambda ahead: None)


def checkpoint(ahead: float = 0) -> None:
    """Let the caller stop the job here, by raising. `ahead` is the bytes that the next step will need."""
    _CHECK.get()(ahead)


def checkpoint_for(arrays: int, size: int) -> None:
    """Call `checkpoint` before a step that needs `arrays` arrays of `size` floats, unless it is small."""
    if (ahead := 8 * arrays * size) > _WORTH_A_CHECK:
        checkpoint(ahead)


@contextmanager
def checking(check: Callable[[float], None]) -> Iterator[None]:
    """Within this block, every `checkpoint` calls `check`."""
    token = _CHECK.set(check)
    try:
        yield
    finally:
        _CHECK.reset(token)


def checked(progress: Progress | None) -> Progress:
    """A progress function that calls `checkpoint`, and then `progress`."""

    def tell(share: float) -> None:
        checkpoint()
        if progress:
            progress(share)

    return tell


def pulse() -> None:
    """Report the latest progress again while waiting for an engine, so that the caller can stop the job."""
    _PULSE.get()()


@contextmanager
def pulsing(progress: Progress | None) -> Iterator[Progress | None]:
    """A progress function whose latest share is reported again by each `pulse` within this block."""
    if progress is None:
        yield None
        return
    latest = 0.0

    def tell(share: float) -> None:
        nonlocal latest
        latest = share
        progress(share)

    token = _PULSE.set(lambda: progress(latest))
    try:
        yield tell
    finally:
        _PULSE.reset(token)


def require_progress(progress: object) -> None:
    if progress is not None and not callable(progress):
        raise InputError(f"progress must be a function of the share done, not a {type(progress).__name__}.")


def part_of_progress(progress: Progress | None, done: int, parts: int) -> Progress | None:
    """The progress function for the next of a job's equal `parts`, after `done` of them."""
    if progress is None:
        return None
    progress(done / parts)
    return lambda share: progress((done + share) / parts)
