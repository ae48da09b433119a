"""Decode a file's bytes, in the encoding that was given or detected."""

import codecs
import io
import math
from collections.abc import Iterator, Mapping
from itertools import dropwhile, islice

import chardet

from infogain.errors import InputError
from infogain.reading.files import FileContent
from infogain.reading.grid import MEGABYTE
from infogain.reading.notes import Notes
from infogain.wording import quoted, shortened

ENCODINGS: Mapping[str, str] = {
    "Unicode (UTF-8)": "utf-8",
    "Unicode (UTF-16)": "utf-16",
    "Western European": "cp1252",
    "Western European (Mac)": "mac_roman",
    "Western European (DOS)": "cp850",
    "Central European": "cp1250",
    "Central European (ISO)": "iso8859_2",
    "Arabic": "cp1256",
    "Baltic": "cp1257",
    "Chinese, simplified": "gb18030",
    "Chinese, traditional": "cp950",
    "Cyrillic": "cp1251",
    "Cyrillic (KOI8)": "koi8_u",
    "Greek": "cp1253",
    "Hebrew": "cp1255",
    "Japanese": "cp932",
    "Japanese (EUC)": "euc_jp",
    "Korean": "cp949",
    "Thai": "cp874",
    "Turkish": "cp1254",
    "Vietnamese": "cp1258",
}
# The detector chooses only among these: given more, it garbles small Western tables.
_RECOGNISED = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_ENOUGH_OF_ASCII = 20_000
_EXAMINED_MB = 4
_FORMATS = "CSV or other text, a workbook, Parquet, JSON, ARFF, or from SPSS, Stata or SAS"
_PICK = "Set its encoding from the list of languages, such as Japanese, Cyrillic or Central European."


def codec_of(encoding: str) -> str:
    """Python's name for a codec, or for a language of `ENCODINGS`."""
    by_language = {language.lower(): codec for language, codec in ENCODINGS.items()}
    try:
        codec = codecs.lookup(by_language.get(encoding.lower(), encoding)).name
        "".encode(codec)  # Some codecs, such as base64, are not for text.
    except (LookupError, ValueError):
        raise InputError(f"{quoted(encoding)} is not a known encoding. {_PICK}") from None
    return codec


class DecodedText:
    """A file's text as UTF-8, in pieces of about `size` bytes.

    `legacy` is the codec of an earlier file that was not Unicode, or else empty.
    """

    def __init__(
        self, content: FileContent, encoding: str | None, legacy: str, notes: Notes, size: float
    ) -> None:
        self.content, self.size = content, max(int(min(size, MEGABYTE)), len(codecs.BOM_UTF8))
        self.codec = codec_of(encoding) if encoding else _detected(content, legacy, notes)
        self.problem = "is not Unicode or Western text"
        if encoding or legacy:
            self.problem = f"is not valid {encoding or legacy} text"
        if self.codec == "utf-8" and content.start(3) == codecs.BOM_UTF8:
            self.codec = "utf-8-sig"
        self.start = b"".join(islice(self, math.ceil(MEGABYTE / self.size)))

    def __iter__(self) -> Iterator[bytes]:
        try:
            decoder, is_first = codecs.getincrementaldecoder(self.codec)(), True
            for piece in self.content.pieces(self.size):
                if (
                    self.codec.startswith("utf-8")
                    and not (is_first or decoder.getstate()[0])
                    and piece.isascii()
                ):
                    yield piece  # It is the same after decoding and encoding.
                elif text := decoder.decode(piece):
                    yield (text.removeprefix("\ufeff") if is_first else text).encode()
                    is_first = False
            yield decoder.decode(b"", final=True).encode()
        except UnicodeError:
            raise InputError(f"The file {self.problem}. {_PICK}") from None


def _detected(content: FileContent, legacy: str, notes: Notes) -> str:
    """The file's codec, detected from its first pieces that are not plain ASCII."""
    pieces = dropwhile(bytes.isascii, content.pieces())
    telling = b"".join(islice(pieces, _EXAMINED_MB))
    sample = telling or content.start(_ENOUGH_OF_ASCII)
    found = chardet.detect(sample, include_encodings=_RECOGNISED, max_bytes=len(sample))["encoding"]
    if not found:
        raise InputError(f"This is not a table. The file must be {_FORMATS}.")
    if codec_of(found).startswith("utf"):
        return codec_of(found)
    codec = codec_of(legacy or (found if telling else "utf-8"))
    if telling:
        known = next((language for language, name in ENCODINGS.items() if codec_of(name) == codec), "text")
        read_as = f"The text was read as {known} ({codec})."
        notes.doubt("encoding", f"{read_as} Set the encoding if letters look wrong.")
    return codec


def preview(raw: bytes, encoding: str, lines: int = 4) -> str:
    """A few lines of a file in this encoding: the first, then those with letters beyond ASCII."""
    start = FileContent(io.BytesIO(raw), math.inf).start(MEGABYTE)
    try:
        text = start.decode(codec_of(encoding), errors="replace").removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(f"The file is not valid {encoding} text. {_PICK}") from None
    found = [line for line in text.splitlines() if line.strip()]
    shown = found[:1] + sorted(found[1:], key=str.isascii)
    return "\n".join(shortened(line, 80) for line in shown[:lines])
