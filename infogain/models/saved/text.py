"""Records as JSON that a person can read, and such JSON as records again."""

import json
import re
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from infogain.errors import InputError
from infogain.wording import quoted, shortened

Decoded = TypeVar("Decoded")

NEWER = "Upgrade infogain to open it."
_WIDTH = 120
_UNKNOWN = re.compile(r"(?:Object contains unknown field|Invalid (?:enum )?value) [`'](.*?)[`'](?: - at .*)?")


def readable(record: Struct) -> bytes:
    """A record as JSON with a line for each node, label list or small object. Floats keep every digit."""
    return f"{_laid_out(_plain(record), '')}\n".encode()


@cache
def _defaults(kind: type[Struct]) -> dict[str, object]:
    fields = msgspec.structs.fields(kind)
    return {
        f.name: f.default if f.default_factory is msgspec.NODEFAULT else f.default_factory() for f in fields
    }


def _plain(value: Any) -> Any:
    """A record as dicts and lists, without its defaults. msgspec drops only the very same object."""
    if isinstance(value, Struct):
        config = value.__struct_config__
        plain = {config.tag_field: config.tag} if config.tag else {}
        for name, default in _defaults(type(value)).items():
            if (own := getattr(value, name)) != default:
                plain[name] = _plain(own)
        return plain
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def _laid_out(value: Any, indent: str) -> str:
    is_object = isinstance(value, dict)
    if not _holds_objects(value):
        line = json.dumps(value, ensure_ascii=False)
        if not is_object or len(line) <= _WIDTH or len(indent) > 2:
            return line
    inner = indent + " "
    if is_object:
        parts = [f"{json.dumps(key, ensure_ascii=False)}: {_laid_out(v, inner)}" for key, v in value.items()]
    else:
        parts = [_laid_out(item, inner) for item in value]
    opening, closing = "{}" if is_object else "[]"
    return f"{opening}\n{inner}" + f",\n{inner}".join(parts) + f"\n{indent}{closing}"


def _holds_objects(value: Any) -> bool:
    if isinstance(value, dict):
        return any(_holds_objects(item) for item in value.values())
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def decoded(text: bytes | str, kind: type[Decoded], place: str = "$") -> Decoded:
    """JSON as a record of type `kind`, or an InputError. `place` is where the text stands in its file."""
    try:
        return msgspec.json.decode(text, type=kind)
    except RecursionError:
        raise InputError("The saved file is nested too deeply to be one of ours.") from None
    except msgspec.ValidationError as error:
        if unknown := _UNKNOWN.fullmatch(str(error)):
            raise InputError(
                f"The saved file uses {quoted(unknown[1])}, which this release does not know. It was saved "
                f"by a newer one, or altered. {NEWER}"
            ) from None
        detail = shortened(str(error).replace("`$", f"`{place}").replace("`", ""), 200)
        raise InputError(f"The saved file has been altered: {detail}.") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        if "truncated" in str(error) or text.rstrip()[-1:] not in ("}", b"}"):
            raise InputError("The saved file is cut short. Copy or download it again.") from None
        where = re.search(r"\(byte \d+\)", str(error))
        at = f" {where[0]}" if where else ""
        raise InputError(f"The saved file is damaged: it is not plain JSON, or holds NaN{at}.") from None
