"""A slide's choices, rows and scores as HTML. Streamlit's own tables cannot be set in large type."""

from collections.abc import Iterable, Sequence
from html import escape

from infogain.slides.deck import Score, Slide, SlideRows
from infogain.wording import shortened

_CELL, _MAX_WIDTH_WITH_PICTURE = 14, 56  # In characters.


def _pick_button(key: str, label: str, picked: Sequence[str]) -> str:
    is_picked = str(key in picked).lower()
    return f'<button data-pick="{escape(key)}" aria-pressed="{is_picked}">{label}</button>'


def _row(cells: Iterable[str], tag: str = "td") -> str:
    return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"


def _rows(rows: SlideRows, picked: Sequence[str]) -> str:
    def texts(cells: Iterable[str]) -> list[str]:
        return [escape(shortened(cell, _CELL)) for cell in cells]

    body = [texts(cells) for cells in rows.cells.to_numpy()]
    for cells, key in zip(body, rows.keys, strict=False):
        cells[0] = _pick_button(key, cells[0], picked)
    note = f"<caption>{escape(rows.note)}</caption>" if rows.note else ""
    names = [escape(shortened(name, 30)) for name in rows.cells.columns]
    columns = zip(rows.cells.columns, rows.cells.to_numpy().T, strict=True)
    characters = sum(min(max(map(len, [name, *cells])), _CELL) + 1 for name, cells in columns)
    # A wide table takes the picture's room too, rather than shrink.
    width = "wide" if characters > _MAX_WIDTH_WITH_PICTURE else ""
    return f'<table class="{width}">{note}{_row(names, "th")}{"".join(map(_row, body))}</table>'


def _scores(scores: Sequence[Score]) -> str:
    top = max(score.value for score in scores)

    def cells(score: Score) -> list[str]:
        length = max(score.value / top, 0) if top > 0 else 0
        remark = f"<small>{escape(score.remark)}</small>" if score.remark else ""
        bar = f'<i style="width:{length:.0%}"></i>'
        return [escape(shortened(score.name, 22)) + remark, bar, escape(score.text)]

    return f'<table class="scores">{"".join(_row(cells(score)) for score in scores)}</table>'


def side_html(slide: Slide, picked: Sequence[str]) -> str:
    parts = []
    if slide.choices:
        buttons = (
            _pick_button(name, f"<kbd>{number}</kbd> {escape(shortened(name, 22))}", picked)
            for number, name in enumerate(slide.choices, 1)
        )
        parts.append(f'<div class="choices">{"".join(buttons)}</div>')
    if slide.rows:
        parts.append(_rows(slide.rows, picked))
    if slide.scores:
        parts.append(_scores(slide.scores))
    return "".join(parts)
