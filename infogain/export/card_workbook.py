"""A points card as a workbook whose formulas score a row.

Names and labels stand only in cells of text. A formula refers to those cells, and never holds one itself.
"""

import math
from typing import Any

from infogain.data.fields import UNSEEN, Field
from infogain.data.kinds import DAY
from infogain.errors import InputError
from infogain.explain import scorecard
from infogain.export.workbook import SmallSheet, Style, Styled, workbook_bytes
from infogain.models.scorecard.model import POINTS_TO_DOUBLE, CardColumn, Scorecard
from infogain.wording import label_text, quoted

_FIRST_INPUT = 5  # The row of the Score sheet on which the first column's value is typed.
_UNIX_DAY_ZERO = 25_569  # 1 January 1970 as Excel counts days.
_ROUNDING = 1e-9  # In days. A typed time is a fraction that may lie a hair above its own threshold.
_MOST_LABELS = 2_000  # Of more, only those are listed that are not with “anything else”.
_INPUT_STYLES = {"category": Style.TEXT_INPUT, "date": Style.DATE_INPUT}
_WANTED = {"number": "a number", "date": "a date", "time": "a time", "duration": "a duration"}


class _Lookups:
    """The rows of the Card and the Labels sheets, which grow as each column's formulas are written."""

    def __init__(self) -> None:
        self.card: list[list[Any]] = [_headings("Column", "Group", "Points", "Up to and including")]
        self.labels: list[list[Any]] = [
            _headings("Column", "Label", "Line", "If typed", "If typed with spaces")
        ]
        self.choices: dict[str, str] = {}

    def score_row(self, column: CardColumn, row: int) -> list[Any]:
        """A column's row on the Score sheet: its name, the input, its group, its points and a remark."""
        field, value, first = column.field, f"B{row}", len(self.card) + 1
        for group, label, points in zip(column.groups, column.labels, column.points.tolist(), strict=True):
            has_edge = field.kind != "category" and not group.only_blank and math.isfinite(group.high)
            self.card.append([field.name, label, points, _edge(field, group.high) if has_edge else None])
        line, remark = (
            self._of_label(column, value) if field.kind == "category" else _of_number(column, value, first)
        )
        blank = [group.blank for group in column.groups].index(True) + 1
        is_blank = f'TRIM({value})=""'
        found = [f"=INDEX(Card!${at}${first}:${at}${len(self.card)},F{row})" for at in "BC"]
        return [
            field.name,
            Styled(None, _input_style(field)),
            *map(_formula, (*found, f'=IF({is_blank},"Taken as missing",{remark})')),
            _formula(f"=IF({is_blank},{blank},{line})"),
        ]

    def _of_label(self, column: CardColumn, value: str) -> tuple[str, str]:
        """The formulas for a label's line and remark. EXACT minds the case, and knows no wildcards."""
        field, first = column.field, len(self.labels) + 1
        other = next(line for line, group in enumerate(column.groups, 1) if UNSEEN in group.codes)
        lines = {
            code: n for n, group in enumerate(column.groups, 1) for code in group.codes if code != UNSEEN
        }
        if field.pooled:
            other = lines.pop(len(field.levels) - 1)
        if len(lines) > _MOST_LABELS:
            lines = {code: line for code, line in lines.items() if line != other}
        if not lines:
            return str(other), '""'
        for row, code in enumerate(sorted(lines), first):
            texts = f"Score!{value}", f"TRIM(Score!{value})"
            matches = (_formula(f"=IF(EXACT(B{row},{text}),C{row},0)") for text in texts)
            self.labels.append([field.name, label_text(field.levels[code]), lines[code], *matches])
        self.choices[value], *ranges = (f"Labels!${at}${first}:${at}${len(self.labels)}" for at in "BDE")
        as_typed, trimmed = (f"SUM({cells})" for cells in ranges)
        line = f"IF({as_typed}>0,{as_typed},IF({trimmed}>0,{trimmed},{other}))"
        return line, f'IF({as_typed}+{trimmed}>0,"","Not a label that the card knows")'


def _of_number(column: CardColumn, value: str, first: int) -> tuple[str, str]:
    """The formulas for a number's line and remark. Text gives an error, and never a total."""
    edges = sum(not group.only_blank for group in column.groups) - 1
    passed = "".join(f"+IF({value}>Card!$D${first + at},1,0)" for at in range(edges))
    return (
        f"IF(ISNUMBER({value}),1{passed},NA())",
        f'IF(ISNUMBER({value}),"","Type {_WANTED[column.field.kind]}")',
    )


def _input_style(field: Field) -> Style:
    """In a cell that is formatted as a percentage, Excel takes a typed 25 for 25%."""
    is_percent = field.kind == "number" and field.notation and field.notation.percent
    return Style.PERCENT_INPUT if is_percent else _INPUT_STYLES.get(field.kind, Style.INPUT)


def _edge(field: Field, edge: float) -> Styled:
    looks = {Style.PERCENT_INPUT: Style.PERCENT, Style.DATE_INPUT: Style.DAY}
    return Styled(_in_excel(field, edge), looks.get(_input_style(field), Style.PLAIN))


def _in_excel(field: Field, edge: float) -> float:
    if field.origin or (field.kind == "number" and abs(edge) >= 1e15):
        raise InputError(
            f"The values of {quoted(field.name)} have more digits than Excel keeps. Take the SQL."
        )
    if field.kind == "number":
        return edge
    # An edge at the very end of a day must stay below the next midnight.
    hair = -_ROUNDING if (edge + 1) % 1000 == 0 else _ROUNDING
    days = edge / DAY + hair + (_UNIX_DAY_ZERO if field.kind == "date" else 0)
    if field.kind == "date" and days < 61:
        raise InputError(
            f"{quoted(field.name)} is cut before March 1900, where Excel has no dates. Take the SQL."
        )
    return days


def _formula(text: str, style: Style = Style.PLAIN) -> Styled:
    return Styled(text.removeprefix("="), style, is_formula=True)


def _headings(*titles: str) -> list[Styled]:
    return [Styled(title, Style.BOLD) for title in titles]


def card_workbook(card: Scorecard, note: str = "") -> bytes:
    """The sheets Score, Card, Chances and Labels as an .xlsx file. `note` follows the instructions."""
    if not card.columns:
        raise InputError(scorecard.EMPTY)
    lookups, last = _Lookups(), _FIRST_INPUT + len(card.columns) - 1
    chance = f"=1/(1+POWER(2,(({card.even_total!r})-D{last + 1})/{POINTS_TO_DOUBLE}))"
    score: list[list[Any]] = [
        _headings(f"Points card: the chance that {scorecard.outcome(card)}"),
        [f"Type one row’s values in the shaded cells. Leave a missing value empty. {note}".strip()],
        _headings(scorecard.warning(card)),
        _headings("Column", "Value", "Group", "Points", "Remark", "Line"),
        *(lookups.score_row(column, row) for row, column in enumerate(card.columns, _FIRST_INPUT)),
        [*_headings("Total", "", ""), _formula(f"=SUM(D{_FIRST_INPUT}:D{last})", Style.BOLD)],
        [*_headings("Chance", "", ""), _formula(chance, Style.PERCENT)],
    ]
    chances = [[total, Styled(p, Style.PERCENT)] for total, p in enumerate(card.chances()["chance"])]
    return workbook_bytes(
        [
            SmallSheet("Score", score, (30, 24, 44, 9, 30, 6), lookups.choices),
            SmallSheet("Card", lookups.card, (30, 60, 9, 20)),
            SmallSheet("Chances", [_headings("Total", "Chance"), *chances], (9, 9)),
            SmallSheet("Labels", lookups.labels, (30, 40, 6, 9, 20)),
        ]
    )
