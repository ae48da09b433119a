"""Labels of any type as JSON, and back to the same value and text."""

import datetime
import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd

from infogain.errors import InputError
from infogain.models.saved.records import Damage, Label, TypedLabel
from infogain.wording import quoted

_MICROSECOND = datetime.timedelta(microseconds=1)


def label_record(label: Any) -> Label:
    if isinstance(label, np.number | np.bool_ | np.str_) and not isinstance(label, np.timedelta64):
        label = label.item()
    if type(label) in (str, bool, int) or (type(label) is float and math.isfinite(label)):
        return label
    if isinstance(label, pd.Interval):
        return label_record(label.left), label_record(label.right), label.closed  # type: ignore[return-value]
    return _typed(label)


def _typed(label: Any) -> TypedLabel:
    match label:
        case float():
            return TypedLabel("float", repr(label))
        case Decimal():
            return TypedLabel("decimal", str(label))
        case bytes():
            return TypedLabel("bytes", label.hex())
        case pd.Timestamp():
            return TypedLabel("timestamp", label.isoformat(), label.unit, getattr(label.tz, "key", ""))
        case datetime.datetime():
            return TypedLabel("datetime", label.isoformat())
        case datetime.date():
            return TypedLabel("date", label.isoformat())
        case datetime.time():
            return TypedLabel("time", label.isoformat())
        case pd.Timedelta():
            return TypedLabel("duration", str(label.to_numpy().astype(np.int64)), label.unit)
        case datetime.timedelta():
            return TypedLabel("timedelta", str(label // _MICROSECOND))
        case pd.Period():
            return TypedLabel("period", str(label.ordinal), label.freqstr)
        case UUID():
            return TypedLabel("uuid", str(label))
    raise InputError(
        f"The label {quoted(label)} is a {type(label).__name__}, which a saved file cannot hold. "
        "Turn its column into text, and fit the model again."
    )


def _timestamp(record: TypedLabel) -> pd.Timestamp:
    moment = pd.Timestamp(record.text).as_unit(record.unit)
    return moment.tz_convert(record.zone) if record.zone else moment


_READERS: dict[str, Callable[[TypedLabel], Any]] = {
    "float": lambda record: float(record.text),
    "decimal": lambda record: Decimal(record.text),
    "bytes": lambda record: bytes.fromhex(record.text),
    "timestamp": _timestamp,
    "datetime": lambda record: datetime.datetime.fromisoformat(record.text),
    "date": lambda record: datetime.date.fromisoformat(record.text),
    "time": lambda record: datetime.time.fromisoformat(record.text),
    "duration": lambda record: pd.Timedelta(int(record.text), record.unit).as_unit(record.unit),
    "timedelta": lambda record: int(record.text) * _MICROSECOND,
    "period": lambda record: pd.Period(ordinal=int(record.text), freq=record.unit),
    "uuid": lambda record: UUID(record.text),
}


def label_of(record: Label) -> Any:
    if not isinstance(record, TypedLabel | tuple):
        return record
    try:
        if isinstance(record, tuple):
            return pd.Interval(label_of(record[0]), label_of(record[1]), record[2])
        label = _READERS[record.type](record)
        if pd.isna(label):
            raise ValueError(record.text)
    except (ValueError, TypeError, ArithmeticError, LookupError, OSError, NotImplementedError):
        what = "interval" if isinstance(record, tuple) else f"{record.type} {quoted(record.text)}"
        raise Damage(f"a label, the {what}, cannot be read") from None
    return label
