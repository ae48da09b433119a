"""Note what typing a column dropped, converted or read as missing."""

import numpy as np

from infogain.data.notation.dates import Dates
from infogain.data.notation.numbers import Numbers
from infogain.data.notation.record import NOUNS
from infogain.data.notation.zones import zone_text
from infogain.reading.kinds import TextColumn
from infogain.reading.notes import Notes
from infogain.wording import listed, number_text, quoted

IN_UTC = "times with a time zone were converted to UTC."


def order_text(day_first: bool | None) -> str:
    return "day first" if day_first else "month first"


def report_zone(name: str, zone: str, notes: Notes) -> None:
    if zone:
        notes.about(name, f"its hour, weekday, day and month follow the file’s clock, {zone_text(zone)}.")


def report_missing(column: TextColumn, missing: np.ndarray, notes: Notes) -> None:
    """Note the column's texts that were read as missing."""
    if column.kind != "category":
        remark = f"not a {NOUNS[column.kind]}, so read as missing: {{cells}}."
        column.report(remark, missing & ~column.absent, notes)
    for word in filter(None, column.texts.filter(missing & column.absent).unique().to_pylist()):
        notes.about(column.name, f"{quoted(word)} was read as missing.")


def report_conversions(column: TextColumn, values: np.ndarray, notes: Notes) -> None:
    """Note what was dropped from the column's texts, such as a unit, and what was converted."""
    found, remarks = column.found, []
    if isinstance(found, Dates):
        if found.has_zones:
            remarks.append(IN_UTC)
        if found.had_serials:
            remarks.append("numbers were read as a spreadsheet counts days, so 45376 is 25 March 2024.")
        if found.had_zone_names:
            remarks.append("names of time zones were dropped, so times are as the clock showed them.")
    if isinstance(found, Numbers):
        if found.unit:
            remarks.append(f"the unit {quoted(found.unit)} was dropped.")
        if found.currencies:
            mixed = ", so amounts in different currencies are mixed" if len(found.currencies) > 1 else ""
            remarks.append(f"{listed([quoted(sign) for sign in found.currencies])} was dropped{mixed}.")
        if found.percent.any():
            remarks.append("percentages were read as fractions, so 25% is 0.25.")
        if "(1)" in found.negatives:
            remarks.append("numbers in brackets were read as negative.")
        if "1 DR" in found.negatives:
            remarks.append("amounts marked DR were read as negative.")
        if found.flags:
            remarks.append("the letters that flag some numbers were dropped.")
    for remark in remarks:
        notes.about(column.name, remark)
    if isinstance(found, Numbers) and (bounded := found.bound != 0).any():
        example = f"{column.first(bounded)} is {number_text(values[bounded.argmax()])}"
        notes.about(column.name, f"a limit is read as just beyond it, so {example}.", topic="limits")
    if isinstance(found, Numbers) and found.infinite.any():
        remark = f"{column.first(found.infinite)} is infinite, and lies beyond all other numbers."
        notes.about(column.name, remark, topic="infinity")
