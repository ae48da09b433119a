"""What the queries need of an engine: a few pieces of its SQL, and a way to run a query and to stop it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from typing import ClassVar, Literal, NamedTuple

import pyarrow as pa

from infogain.errors import InputError
from infogain.models.sql import Syntax
from infogain.models.sql.columns import one_of
from infogain.progress import pulse
from infogain.wording import shortened

# How a column comes back: as text, as an integer, or else as a float. Clocks count microseconds, in UTC.
Stored = Literal["text", "boolean", "integer", "number", "date", "time", "duration"]
# With the template, around `$`, that brings a column into that form, and makes NULL of NaN.
# A float32 goes through text, so that 0.1 stays 0.1, and 24:00 becomes the day's last microsecond.
Conversion = tuple[Stored, str]

_PULSE_SECONDS = 0.1
_UNIFORM_STEPS = 2**30


class TableChanged(InputError):
    def __init__(self) -> None:
        super().__init__(
            "The table changed while it was being counted, so its sums no longer agree. "
            "Open it again, or work on a copy that stays still."
        )


class Statement(NamedTuple):
    """A way to run a query, and a way to stop it from another thread."""

    run: Callable[[str], pa.Table]
    stop: Callable[[], object]


class Engine(ABC):
    conversions: ClassVar[Mapping[str, Conversion]]  # By a regular expression for the type's name.
    fence = ""  # Ends a subquery whose expressions the planner must not copy into each use of them.

    def __init__(self, dialect: str) -> None:
        self.syntax = Syntax(dialect)
        self.title = self.syntax.spelling.title

    @abstractmethod
    def types(self, relation: str) -> list[tuple[str, str]]:
        """Each column's name, and the engine's name for its type."""

    def conversion(self, type_name: str) -> Conversion | None:
        """How to bring a type into a common form; None if its values cannot be compared, as a list's."""
        fitting = (c for name, c in self.conversions.items() if re.fullmatch(name, type_name, re.DOTALL))
        return next(fitting, None)

    @abstractmethod
    def row_hash(self, values: Sequence[str]) -> str:
        """An integer that depends on these values alone."""

    @abstractmethod
    def _mixed(self, integer: str, salt: int) -> str: ...

    @abstractmethod
    def _statement(self) -> AbstractContextManager[Statement]:
        """A read-only statement. The driver's errors are raised as InputErrors."""

    def uniform(self, integer: str, salt: int) -> str:
        """SQL for a pseudo-random number from 0 up to 1, which depends only on `integer` and `salt`."""
        return f"(({self._mixed(integer, salt)} & {_UNIFORM_STEPS - 1}) / {self.real(_UNIFORM_STEPS)})"

    def real(self, value: float) -> str:
        return self.syntax.double(self.syntax.amount(value))

    def as_real(self, operand: str) -> str:
        return f"CAST({operand} AS {self.syntax.spelling.double})"

    def among_texts(self, operand: str, texts: Sequence[str]) -> str:
        return one_of(operand, [self.syntax.string(text) for text in texts])

    def fetch(self, query: str) -> pa.Table:
        """Run a query in another thread, and stop it if the job is abandoned or interrupted."""
        pulse()
        with self._statement() as statement, ThreadPoolExecutor(1) as pool:
            result = pool.submit(statement.run, query)
            try:
                while not wait([result], _PULSE_SECONDS).done:
                    pulse()
            finally:
                while not result.done():
                    statement.stop()
                    wait([result], _PULSE_SECONDS)
            return result.result()

    def one_row(self, expressions: Sequence[str], rows: str) -> list:
        named = ", ".join(f"{expression} AS a{place}" for place, expression in enumerate(expressions))
        return [column[0].as_py() for column in self.fetch(f"SELECT {named} FROM ({rows}) AS s").columns]

    def refusal(self, error: BaseException | str, opening: str = "could not read the table") -> InputError:
        """An InputError with the first line of a driver's message. Later lines only repeat the query."""
        said = shortened(str(error).strip().partition("\n")[0], 300).rstrip(".")
        return InputError(f"{self.title} {opening}: {said}.")
