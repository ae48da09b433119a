"""Bytes into text."""

import codecs
import io
from collections.abc import Mapping

import chardet

from infogain.errors import InputError
from infogain.reading.files import GZIP, gunzipped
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
# With more to choose from, small Western tables get garbled.
_RECOGNISED = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_ENOUGH_OF_ASCII = 20_000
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


def as_utf8(raw: bytes, encoding: str | None, legacy: str, notes: Notes) -> tuple[bytes, str]:
    """The text, and the codec that read it. `legacy` is a first file's, for text that is not Unicode."""
    plain = raw.isascii()
    if not (chosen := encoding):
        examined = _ENOUGH_OF_ASCII if plain else len(raw)
        chosen = chardet.detect(raw, include_encodings=_RECOGNISED, max_bytes=examined)["encoding"]
    if not chosen:
        raise InputError("This is not a table. The file must be CSV or other text, ARFF, Excel or Parquet.")
    codec = codec_of(chosen)
    guessed = not encoding and not codec.startswith("utf")
    if guessed:
        codec = codec_of(legacy or ("utf-8" if plain else codec))
    text = io.BytesIO()
    try:
        pieces = (raw[start : start + MEGABYTE] for start in range(0, len(raw), MEGABYTE))
        for piece in codecs.iterdecode(pieces, codec):
            text.write((piece if text.tell() else piece.removeprefix("\ufeff")).encode())
    except UnicodeError:
        problem = (
            f"is not valid {encoding or legacy} text" if encoding or legacy else "is not Unicode or Western"
        )
        raise InputError(f"The file {problem}. {_PICK}") from None
    if guessed and not plain:
        known = next((language for language, name in ENCODINGS.items() if codec_of(name) == codec), "text")
        notes.doubt(
            "encoding", f"The text was read as {known} ({codec}). Set the encoding if letters look wrong."
        )
    if codec == "utf-8" and raw.startswith(codecs.BOM_UTF8):
        codec = "utf-8-sig"
    return raw if text.getvalue() == raw else text.getvalue(), codec


def preview(raw: bytes, encoding: str, lines: int = 4) -> str:
    """A file's first line, and then those whose letters depend on the encoding, with � for what it lacks."""
    start = gunzipped(raw, MEGABYTE) if raw.startswith(GZIP) else raw[:MEGABYTE]
    try:
        text = start.decode(codec_of(encoding), errors="replace").removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(f"The file is not valid {encoding} text. {_PICK}") from None
    found = [line for line in text.splitlines() if line.strip()]
    shown = found[:1] + sorted(found[1:], key=str.isascii)
    return "\n".join(shortened(line, 80) for line in shown[:lines])
