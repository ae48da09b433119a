"""The report's HTML. Whatever comes in as text is escaped here."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from plotly.io import templates, to_html
from plotly.offline import get_plotlyjs

from infogain.wording import shortened

_MAX_TABLE_ROWS = 500
_ROOMY_CHARACTERS = 1900  # A first page with more is printed in smaller type, so that it stays one page.
_WIDTH = 700  # That of the stylesheet's column, on screen and on paper, since printing redraws no chart.


def tag(name: str, text: str, kind: str = "") -> str:
    opening = f"{name} class={kind}" if kind else name
    return f"<{opening}>{escape(text, quote=False)}</{name}>" if text else ""


def bullets(items: Sequence[str]) -> str:
    return f"<ul>{''.join(tag('li', item) for item in items)}</ul>" if items else ""


def table(frame: pd.DataFrame, formats: Mapping[str, Any] | None = None) -> str:
    """A frame as an HTML table. `formats` give a column a function that writes its numbers."""
    wholes = dict.fromkeys(frame.select_dtypes("integer"), "{:,}".format)
    shown = frame.iloc[:_MAX_TABLE_ROWS].to_html(
        index=False,
        border=0,
        na_rep="",
        float_format="{:z,.3f}".format,
        formatters={**wholes, **(formats or {})},
    )
    cut = f"The first {_MAX_TABLE_ROWS} of {len(frame):,} rows." if len(frame) > _MAX_TABLE_ROWS else ""
    kind = "wide rules" if "Rule" in frame else "wide"
    return f'<div class="{kind}">{shown}</div>{tag("p", cut, "note")}'


@cache
def _template() -> dict[str, Any]:
    """Plotly's white look. Set on each figure, it would be checked and copied at more cost than the chart."""
    return templates["plotly_white"].to_plotly_json()


def chart(figure: go.Figure, description: str) -> str:
    """A figure as HTML. One wider than the column takes the margins on screen, and shrinks on paper."""
    figure.layout.template = None  # Or the default one would be copied, only to be replaced.
    plain = figure.to_dict()
    plain["layout"]["template"] = _template()
    drawn = to_html(plain, {"displayModeBar": False}, include_plotlyjs=False, full_html=False, validate=False)
    width = (figure.layout.meta or {}).get("min_width", 0)
    sized = f'<div style="min-width:{width}px; --fit:{_WIDTH / max(width, _WIDTH):.3f}">{drawn}</div>'
    return f'<figure role=img aria-label="{escape(description)}" style="--needs:{width}px">{sized}</figure>'


def document(heading: str, first_page: Iterable[str], appendix: Iterable[str]) -> str:
    style = Path(__file__).with_name("style.css").read_text("utf-8")
    page = tag("h1", shortened(heading, 120)) + "".join(first_page)
    is_long = len(re.sub("<figure.*?</figure>|<.*?>|\\s\\s+", "", page, flags=re.DOTALL)) > _ROOMY_CHARACTERS
    return (
        '<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width">'
        f"{tag('title', heading)}<style>{style}</style><script>{get_plotlyjs()}</script><body>"
        f"<main class={'long' if is_long else 'short'}>{page}</main>"
        f"<article>{''.join(appendix)}</article></body></html>"
    )
