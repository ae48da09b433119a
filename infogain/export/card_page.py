"""A points card as one HTML page to print."""

from html import escape

from infogain.explain import scorecard
from infogain.models.scorecard.model import CardColumn, Scorecard

_STYLE = """
.points-card .blocks { columns: 2; column-gap: 2em; }
.points-card table { width: 100%; border-collapse: collapse; font-size: inherit; margin: 0 0 .7em; }
.points-card .blocks table { break-inside: avoid; }
.points-card th, .points-card td { padding: .1em .3em; border-bottom: 1px solid #8884; text-align: right; }
.points-card .blocks :is(th, td):first-child { text-align: left; width: 100%; overflow-wrap: anywhere; }
.points-card .blocks th { border-bottom-color: currentColor; }
.points-card .blocks { margin-bottom: 1em; }
.points-card .chances { overflow-x: auto; }
.points-card .chances td:first-child { font-weight: bold; white-space: nowrap; }
"""
_PAGE_STYLE = (
    "@page { margin: 12mm; } h1 { font-size: 1.5em; margin: 0; } p { margin: .6em 0; } "
    "body { font-family: system-ui, sans-serif; line-height: 1.1; max-width: 186mm; margin: auto; }"
)
_BOX = (
    '<span style="display: inline-block; width: 7em; height: 2em; border: 1px solid; vertical-align: middle">'
)
_BOXES = f"<p><b>Total</b> {_BOX}</span> &emsp; <b>Chance</b> {_BOX}</span></p>"
# What a page holds at 10 points: letters on a line of a block, and lines from top to bottom.
_LETTERS, _LINES, _SMALLEST = 40, 51, 4.5


def _block(column: CardColumn) -> str:
    lines = zip(column.labels, column.points.tolist(), strict=True)
    rows = "".join(f"<tr><td>{escape(label)}</td><td>{points}</td></tr>" for label, points in lines)
    return f"<table><tr><th>{escape(column.field.name)}</th><th>Points</th></tr>{rows}</table>"


def card_html(card: Scorecard, between: str = "") -> str:
    """The card's groups and its table of chances, as a piece of a page, with any markup `between` them."""
    blocks, chances = "".join(map(_block, card.columns)), scorecard.chance_grid(card)
    heading = f"<b>The chance that {escape(scorecard.outcome(card))}.</b> {scorecard.HOW_TO_LOOK_UP}"
    beyond = scorecard.BEYOND_THE_ENDS if any(column.span for column in card.columns) else ""
    between = f"<p>{scorecard.UNMET_BLANKS} {beyond}</p>{between}" if card.columns else between
    return (
        f"<style>{_STYLE}</style><div class=points-card><div class=blocks>{blocks}</div>"
        f"{between}<p>{heading}</p><div class=chances>{chances.to_html(index=False, border=0)}</div></div>"
    )


def _type_size(card: Scorecard) -> float:
    """The largest size of type, up to 10 points, at which the card fills no more than a page."""
    size, below = 10.0, len(scorecard.chance_grid(card)) + 15
    while size > _SMALLEST:
        letters = _LETTERS * 10 / size
        blocks = [
            sum(len(text) // letters + 1 for text in (c.field.name, *c.labels)) + 0.6 for c in card.columns
        ]
        if (sum(blocks) + max(blocks, default=0)) / 2 + below <= _LINES * 10 / size:
            break
        size -= 0.25
    return size


def card_page(card: Scorecard, note: str = "", origin: str = "") -> str:
    """A whole page that prints on one sheet. `note` follows the instructions, and `origin` ends it."""
    title = escape(f"Points card: {card.schema.target}")
    said = f"{escape(scorecard.how_to_use(card))} <b>{escape(note)}</b>"
    return (
        f"<!doctype html><html lang=en><meta charset=utf-8><title>{title}</title>"
        f'<style>{_PAGE_STYLE}</style><body style="font-size: {_type_size(card)}pt">'
        f"<h1>{title}</h1><p>{said}</p><p><b>{escape(scorecard.warning(card))}</b></p>"
        f"{card_html(card, _BOXES)}<p>{escape(origin)}</p></body></html>"
    )
