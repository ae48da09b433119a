"""Find the one table in a zip archive."""

import re
import zlib
from posixpath import basename
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from infogain.errors import InputError
from infogain.reading.grid import require_unpacked_size
from infogain.wording import listed, quoted

ZIP_START = b"PK\x03\x04"
ZIP_DAMAGE = BadZipFile, EOFError, zlib.error, NotImplementedError, ValueError, OverflowError
CATALOG = ".sas7bcat"  # Where SAS keeps value labels.

_HIDDEN = re.compile(r"(.*/)?(__MACOSX/.*|[.~][^/]*|thumbs\.db|desktop\.ini)|.*/", re.IGNORECASE)
_DATA = re.compile(
    r".*\.(csv|tsv|tab|data?|arff|xls[xm]?|ods|parquet|json|jsonl|ndjson|z?sav|dta|sas7bdat|xpt)"
)
_ABOUT = re.compile(r"(read_?me|licen[cs]e|copying|changelog|datapackage|metadata)\b.*")


def is_document(archive: ZipFile) -> bool:
    """Whether the archive is itself an office document, such as a workbook."""
    return not {"xl/workbook.xml", "[Content_Types].xml", "content.xml"}.isdisjoint(archive.namelist())


def table_in(archive: ZipFile, limit: float) -> ZipInfo:
    """The archive's only table. Hidden files and documents about the data may lie beside it."""
    files = [member for member in archive.infolist() if not _HIDDEN.fullmatch(member.filename)]
    named = {member: basename(member.filename).lower() for member in files}
    likely = [member for member in files if not _ABOUT.fullmatch(named[member])]
    tables = (
        [member for member in likely if _DATA.fullmatch(named[member])]
        or [member for member in likely if named[member].endswith(".txt")]
        or (files if len(files) == 1 else [])
    )
    if not tables:
        raise InputError("The zip archive holds no table.")
    if len(tables) > 1:
        names = listed([quoted(member.filename) for member in tables])
        raise InputError(f"The zip archive holds {len(tables):,} tables: {names}. Unpack it, and choose one.")
    return checked(tables[0], limit)


def checked(member: ZipInfo, limit: float) -> ZipInfo:
    """The member, once it is known that it can be unpacked within `limit` bytes."""
    if member.flag_bits & 1:
        raise InputError("The zip archive is protected by a password. Unpack it first.")
    # Python bounds what each step unpacks to for these two methods alone.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError("The zip archive is packed by a method other than Deflate. Unpack it first.")
    require_unpacked_size(member.file_size, limit)
    return member


def unpacked(archive: ZipFile, member: ZipInfo, limit: float) -> bytes:
    """A member's bytes. No more than its stated size is unpacked, whatever it really holds."""
    with archive.open(checked(member, limit)) as content:
        return content.read(member.file_size)
