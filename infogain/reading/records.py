"""Find where the rows and cells of delimited text end, a megabyte at a time, in NumPy."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from infogain.errors import InputError
from infogain.reading.grid import MEGABYTE

ONE_COLUMN = "\x1f"  # A separator that no cell holds.

_QUOTE, _SPACE, _TAB, _CR, _LF = b'" \t\r\n'
_LONGEST_ROW = 4 * MEGABYTE
_QUOTED = re.compile(r'"([^"]*(?:""[^"]*)*)"(.*)', re.DOTALL)


class OpenQuoteError(InputError):
    """A quote runs to the end of the file, or past the limit on a row."""


@dataclass(frozen=True)
class CsvDialect:
    """How a delimited text separates and quotes its cells.

    In `aligned` text, any run of spaces and tabs is one separator. With `backslashes`, a backslash escapes a
    quote. The first `skipped` bytes are no part of the table.
    """

    separator: str
    quoted: bool = True
    aligned: bool = False
    backslashes: bool = False
    skipped: int = 0


@dataclass(eq=False)
class RowBlock:
    """The bytes of some whole rows, and the positions in `data` of their ends and separators.

    `first` is the first row's number in the file.
    """

    data: np.ndarray
    dialect: CsvDialect
    first: int
    starts: np.ndarray
    stops: np.ndarray  # Where each row's line break begins.
    is_separator: np.ndarray  # For each byte.
    before: np.ndarray  # How many separators precede each row, and then their total.
    inner_breaks: np.ndarray  # Line breaks inside quotes.

    @cached_property
    def separators(self) -> np.ndarray:
        return np.flatnonzero(self.is_separator)

    @property
    def widths(self) -> np.ndarray:
        return np.diff(self.before) + 1

    def hold_text(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        """Whether each range of bytes holds more than separators, quotes and spaces."""
        text = (self.data != _SPACE) & (self.data != _TAB) & (self.data != _QUOTE)
        text &= ~self.is_separator
        if len(text) and (starts < stops).all() and text.take(starts, mode="clip").all():  # As in most files.
            return np.ones(len(starts), dtype=bool)
        counts = np.zeros(len(text) + 1, dtype=np.int32)
        np.cumsum(text, out=counts[1:])
        return counts[stops] > counts[starts]

    def text(self, row: int) -> str:
        return self.data[self.starts[row] : self.stops[row]].tobytes().decode()

    def cells(self, row: int) -> list[str]:
        text = self.text(row)
        if not (self.dialect.quoted and '"' in text):
            return text.split(self.dialect.separator)
        cuts = self.separators[self.before[row] : self.before[row + 1]]
        spans = zip([self.starts[row], *(cuts + 1)], [*cuts, self.stops[row]], strict=True)
        return [_unquoted(self.data[start:stop].tobytes().decode()) for start, stop in spans]


def _unquoted(cell: str) -> str:
    found = _QUOTED.match(cell)
    return found[1].replace('""', '"') + found[2] if found else cell


def within(size: int, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """A mask of `size` entries that is true inside the ranges. They must be in order, and not overlap."""
    edges = np.column_stack([starts, stops]).ravel()
    return np.repeat(np.arange(len(edges) + 1) % 2 == 1, np.diff(edges, prepend=0, append=size))


def _quoting(data: np.ndarray, separator: int) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the bytes inside quotes, and of the spaces between a separator and an opening quote.

    An even run of quotes changes nothing. An odd run where a cell could begin opens a quote or closes one.
    Anywhere else it closes one, or is plain text: either way, what follows it is outside.
    """
    quotes = np.flatnonzero(data == _QUOTE)
    heads = np.flatnonzero(np.diff(quotes, prepend=-2) > 1)
    runs, odd = quotes[heads], np.diff(heads, append=len(quotes)) % 2 == 1
    previous = runs - 1
    if separator != _SPACE and (data[previous] == _SPACE).any():
        solid = np.append(-1, np.flatnonzero(data != _SPACE))
        previous = solid[np.searchsorted(solid, runs) - 1]
    byte = data[previous]
    at_start = (previous < 0) | (byte == separator) | (byte == _LF) | (byte == _CR)
    toggles = np.cumsum(odd & at_start)
    is_open = (toggles - np.maximum.accumulate(np.where(odd & ~at_start, toggles, 0))) % 2 == 1
    states = np.append(False, is_open)
    padded = at_start & ~states[:-1] & (previous + 1 < runs)
    inside = np.repeat(states, np.diff(runs, prepend=0, append=len(data)))
    return inside, within(len(data), previous[padded] + 1, runs[padded])


def _line_breaks(data: np.ndarray) -> np.ndarray:
    """A mask of each line's last byte. A final CR is left for the next block, which may begin with its LF."""
    breaks = data == _LF
    breaks[:-1] |= (data[:-1] == _CR) & ~breaks[1:]
    return breaks


def _spare_spaces(data: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """A mask of the spaces that only align text: all but one of each run, and all at a line's ends."""
    spaces = (data == _SPACE) & ~inside
    edges = np.flatnonzero(np.diff(spaces, prepend=False, append=False))
    starts, stops = edges[::2], edges[1::2]
    at_end = np.isin(data[starts - 1], (_CR, _LF)) | np.isin(data[stops], (_CR, _LF))
    spaces[stops[~at_end] - 1] = False
    return spaces


def _counts_before(mask: np.ndarray, places: np.ndarray) -> np.ndarray:
    """How many entries are true before each place. Counting 64 bits at a time beats listing the entries."""
    packed = np.packbits(mask, bitorder="little")
    words = np.append(packed, np.zeros(-len(packed) % 8, dtype=np.uint8)).view("<u8")
    through = np.cumsum(np.bitwise_count(words), dtype=np.int64)
    return through[places >> 6] - np.bitwise_count(words[places >> 6] >> (places & 63).astype(np.uint64))


def _block(piece: bytes, dialect: CsvDialect, first: int) -> tuple[RowBlock, int] | None:
    """The whole rows at the start of `piece`, and how many of its bytes they take."""
    separator = ord(dialect.separator)
    if dialect.backslashes:
        piece = piece.replace(b'\\"', b'""')
    data = np.frombuffer(piece.replace(b"\t", b" ") if dialect.aligned else piece, dtype=np.uint8)
    inside = spare = np.zeros(len(data), dtype=bool)
    if has_quotes := dialect.quoted and b'"' in piece:
        inside, spare = _quoting(data, separator)
    breaks = np.flatnonzero(_line_breaks(data) if b"\r" in piece else data == _LF)
    if inside[breaks].all():
        return None
    size = int(breaks[~inside[breaks]][-1]) + 1
    data, inside, spare, breaks = data[:size], inside[:size], spare[:size], breaks[breaks < size]
    if dialect.aligned:
        spare = _spare_spaces(data, inside)
    if spare.any():
        breaks = breaks - np.searchsorted(np.flatnonzero(spare), breaks)
        data, inside = data[~spare], inside[~spare]
    ends = breaks[~inside[breaks]]
    starts = np.append(0, ends[:-1] + 1)
    stops = ends - ((data[ends] == _LF) & (data[ends - 1] == _CR) & (ends > starts))
    is_separator = (data == separator) & ~inside if has_quotes else data == separator
    before = np.append(0, _counts_before(is_separator, ends))
    return RowBlock(data, dialect, first, starts, stops, is_separator, before, breaks[inside[breaks]]), size


def blocks(text: Iterable[bytes], dialect: CsvDialect, first: int = 1) -> Iterator[RowBlock]:
    """The text in blocks of whole rows, numbered from `first`."""
    rest, skipped = b"", dialect.skipped
    for piece in chain(text, [None]):
        if piece is not None:
            rest, skipped = rest + piece[skipped:], max(skipped - len(piece), 0)
        elif rest and not rest.endswith(b"\n"):
            rest += b"\n"
        if found := _block(rest, dialect, first):
            yield found[0]
            rest, first = rest[found[1] :], first + len(found[0].starts)
        if len(rest) > _LONGEST_ROW:
            raise OpenQuoteError(f"Row {first} passes the limit of 4 MB. Is a quote left open?")
    if rest:
        raise OpenQuoteError(f"Row {first} opens a quote that is never closed.")
