"""The whole saved file: its head, its limits, and the way to and from a model."""

import json
import re
from functools import reduce
from operator import or_
from typing import Any, BinaryIO, NamedTuple

from msgspec import Raw

from infogain.errors import InputError
from infogain.files import FileName, path_of, replacing
from infogain.models.kinds import KINDS
from infogain.models.model import Model
from infogain.models.saved import records
from infogain.models.saved.records import FORMAT, Damage
from infogain.models.saved.spreads import require_spreads, spreads_of
from infogain.models.saved.tables import Places, schema_of, table_record
from infogain.models.saved.text import NEWER, decoded, readable

MAX_MB = 50
CONTENTS = "A saved model. It holds no rows. It does hold column names, labels, thresholds and counts."
_WORDS_TOO = " It also holds the ticked answers and the single words of free text that the model asks about."

_MAX_BYTES = MAX_MB * 10**6
_SNIFFED_BYTES = 200_000
_NOT_OURS = "This is not a file that infogain saved."
_READERS = {kind.saved.record: kind.saved.read for kind in KINDS.values()}
_AnyModelRecord: Any = reduce(or_, _READERS)


class FileRecord(records.Record, frozen=True):
    """The whole file. Its `model` is the record of any kind in `KINDS`."""

    infogain: str
    format: int
    table: records.TableRecord
    model: _AnyModelRecord
    spreads: tuple[records.Spread, ...] = ()
    analysis: Raw = records.NO_ANALYSIS


class Contents(NamedTuple):
    """What a saved file holds. `analysis` is the JSON of the choices behind the model, or empty."""

    model: Model
    spreads: tuple[records.Spread, ...]
    analysis: bytes


def file_bytes(model: Model, analysis: records.Record | None = None) -> bytes:
    """The saved file of a model. It is read back once, so that nothing is saved that could not be loaded."""
    table = table_record(model.table_schema.only(model.used))
    contents = CONTENTS + _WORDS_TOO * any(column.tick or column.word for column in table.attributes)
    try:
        record = KINDS[model.kind].saved.write(model)
        choices: Any = analysis or records.NO_ANALYSIS
        raw = readable(FileRecord(contents, FORMAT, table, record, spreads_of(model), choices))
        _rebuilt(_file(raw))
    except UnicodeError:
        raise InputError("The model cannot be saved, since a name or label is not valid Unicode.") from None
    except Damage as damage:
        raise InputError(f"The model cannot be saved, since {damage}.") from None
    return raw


def _text(raw: bytes, errors: str = "strict") -> str:
    """The file as text. An editor may have added a byte-order mark, or saved it as UTF-16."""
    return raw.decode(json.detect_encoding(raw), errors)


def _opens_an_object(raw: bytes) -> bool:
    return _text(raw[:400], "ignore").lstrip().startswith("{")


def looks_saved(raw: bytes) -> bool:
    """Whether it starts as one of our files does, even after an editor has sorted its keys."""
    start = _text(raw[:_SNIFFED_BYTES], "ignore") if _opens_an_object(raw) else ""
    is_json_lines = re.search(r"\}\s*\n\{", start)
    return bool(re.search(r'"infogain"\s*:', start)) and not is_json_lines


def _file(raw: bytes) -> FileRecord:
    records.require(len(raw) <= _MAX_BYTES, f"it passes the limit of {MAX_MB} MB")
    if not raw.strip():
        raise InputError("The saved file is empty.")
    if not _opens_an_object(raw):
        raise InputError(_NOT_OURS)
    text = _text(raw)
    head = decoded(text, records.HeadRecord)
    if not head.infogain:
        raise InputError(_NOT_OURS)
    records.require(head.format >= 1, "it names no format")
    if head.format > FORMAT:
        raise InputError(f"The saved file has format {head.format}, and this release reads {FORMAT}. {NEWER}")
    return decoded(text, FileRecord)


def _rebuilt(file: FileRecord) -> Contents:
    schema = schema_of(file.table)
    require_spreads(file.spreads, schema)
    model = _READERS[type(file.model)](file.model, schema, Places(schema))
    return Contents(model, file.spreads, bytes(file.analysis))


def contents_of(raw: bytes) -> Contents:
    """What the bytes of a saved file hold. Any other bytes are an InputError."""
    try:
        return _rebuilt(_file(raw))
    except UnicodeError:
        raise InputError("The saved file is cut short or damaged: it is not valid Unicode.") from None
    except Damage as damage:
        raise InputError(f"The saved file cannot be opened, since {damage}.") from None


def read_bytes(source: FileName | BinaryIO) -> bytes:
    """A file's bytes, up to one past the size limit: enough to tell that it is too large."""
    try:
        if hasattr(source, "read"):
            raw = source.read(_MAX_BYTES + 1)
            return raw.encode() if isinstance(raw, str) else raw
        with path_of(source).open("rb") as file:
            return read_bytes(file)
    except OSError as error:
        raise InputError(f"{source} cannot be read: {error.strerror or error}.") from None


def save(model: Model, path: FileName) -> None:
    raw = file_bytes(model)
    with replacing(path) as file:
        file.write(raw)


def load(source: FileName | BinaryIO) -> Model:
    """Open a model that `model.save` or the dashboard wrote.

    Parameters
    ----------
    source : str, path or binary file
        The saved file.

    Returns
    -------
    Model
        It predicts, explains and writes SQL as the saved one did. It has no training rows.

    Examples
    --------
    >>> import infogain as ig
    >>> data = ig.Dataset.from_table(ig.read_table("data/penguins.csv"), "species")
    >>> tree = ig.grow_tree(data, max_leaves=3)
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     tree.save(f"{folder}/tree.json")
    ...     ig.load(f"{folder}/tree.json").n_leaves
    3
    """
    return contents_of(read_bytes(source)).model
