"""What stands beside a slide's picture, as HTML: its choices, rows, scores and formulas."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from infogain.explain.mathml import working_html
from infogain.slides.deck import Score, Slide, SlideRows
from infogain.wording import distinct_labels, shortened

# In characters.
_SHORTEST_CELL, _LONGEST_CELL = 8, 14
_WIDTH_BESIDE_PICTURE, _WHOLE_WIDTH = 54, 118


def _pick_button(key: str, number: int, label: str) -> str:
    """A button to guess with. It shows the number that presses it, unless its label does, as "D6" would."""
    hint = "" if re.fullmatch(rf"([A-Z]|Row ){number}", label) else f"<kbd>{number}</kbd> "
    return f'<button data-pick="{escape(key)}" aria-pressed="false">{hint}{escape(label)}</button>'


def _row(cells: Iterable[str], tag: str = "td") -> str:
    return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"


def _characters(names: Sequence[str], columns: Sequence[Sequence[str]]) -> int:
    """About how wide a table is, if its names wrap after each word."""
    words = (re.split(r"(?<=[ _-])", name) for name in names)
    return sum(max(map(len, [*name, *cells])) + 1 for name, cells in zip(words, columns, strict=True))


def _rows(rows: SlideRows) -> str:
    for length in range(_LONGEST_CELL, _SHORTEST_CELL - 1, -2):  # Cut the cells, since type may not shrink.
        names = distinct_labels(list(rows.cells.columns), 2 * length + 2)
        columns = [distinct_labels(list(cells), length) for cells in rows.cells.to_numpy().T]
        if (characters := _characters(names, columns)) <= _WHOLE_WIDTH:
            break
    body = [[escape(cell) for cell in cells] for cells in zip(*columns, strict=True)]
    for at, key in enumerate(rows.keys):
        body[at][0] = _pick_button(key, at + 1, columns[0][at])
    note = f"<caption>{escape(rows.note)}</caption>" if rows.note else ""
    head = _row((escape(name).replace("_", "_<wbr>") for name in names), "th")
    # A wide table takes the picture's room too.
    width = "wide" if characters > _WIDTH_BESIDE_PICTURE else ""
    return f'<table class="{width}">{note}{head}{"".join(map(_row, body))}</table>'


def _scores(scores: Sequence[Score]) -> str:
    top = max(score.value for score in scores)

    def cells(score: Score) -> list[str]:
        length = max(score.value / top, 0) if top > 0 else 0
        remark = f"<small>{escape(score.remark)}</small>" if score.remark else ""
        bar = f'<i style="width:{length:.0%}"></i>'
        return [escape(shortened(score.name, 22)) + remark, bar, escape(score.text)]

    return f'<table class="scores">{"".join(_row(cells(score)) for score in scores)}</table>'


def side_html(slide: Slide) -> str:
    """The side of a slide, with nothing picked. `browser/slide.js` marks the picks."""
    parts = []
    if slide.choices:
        labels = distinct_labels(slide.choices, 22)
        buttons = (_pick_button(name, at + 1, labels[at]) for at, name in enumerate(slide.choices))
        parts.append(f'<div class="choices">{"".join(buttons)}</div>')
    if slide.rows:
        parts.append(_rows(slide.rows))
    if slide.scores:
        parts.append(_scores(slide.scores))
    return "".join(parts) + working_html(slide.lines)
