"""Formulas as MathML, which a browser sets by itself, with no script and no font to fetch."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert

from infogain.explain.working import Line

_RELATIONS, _SIGNS = set("=≈≤≥<>⇒→"), set("+−")
_GROUPED_DIGITS = re.compile(r"\d+(?:\{,\}\d{3})+(?:\.\d+)?")
# A page may set --least, the size below which no index or exponent shrinks.
_SCRIPT = "font-size:max(.72em,var(--least,0px))"
_STRETCHING = "font-family:Cambria Math,STIX Two Math,DejaVu Math TeX Gyre,math"  # For tall brackets.


def _restyle(element: Element) -> None:
    """Set an element in the page's own face, since many phones have no font for mathematics."""
    styles = [element.get("style", "")]
    if element.attrib.pop("mathvariant", "") == "bold":
        styles.append("font-weight:700")
    if element.text in ("log", "ln"):
        element.tag, element.attrib = "mo", {"lspace": "0.15em", "rspace": "0.15em"}
    elif element.tag == "mi":
        element.set("mathvariant", "normal")
        styles.append("font-style:italic" * bool(re.fullmatch(r"[^\W\d]", element.text or "")))
    elif element.get("stretchy") == "true":
        styles.append(_STRETCHING)
    if style := ";".join(filter(None, styles)):
        element.set("style", style)
    for place, child in enumerate(element):
        if element.tag in ("mfrac", "msqrt"):
            child.set("style", "font-size:1em")
        elif place and element.tag.startswith(("msub", "msup", "munder", "mover")):
            child.set("style", _SCRIPT)
        _restyle(child)


def _pieces(terms: Iterable[Element]) -> Iterator[list[Element]]:
    """The formula, parted wherever a line may break: before a relation, a plus or a minus."""
    piece: list[Element] = []
    for term in terms:
        if term.tag == "mo" and term.text in _RELATIONS | _SIGNS:
            is_sign = not piece or piece[-1].text in {*_RELATIONS, *_SIGNS, "(", "×"}
            term.set("form", "prefix" if is_sign and term.text in _SIGNS else "infix")
            if not is_sign:
                yield piece
                piece = []
        piece.append(term)
    yield piece


def mathml(latex: str) -> str:
    """A formula as HTML. MathML never wraps, so it is a row of `math` elements, which do."""
    latex = _GROUPED_DIGITS.sub(lambda digits: rf"\text{{{digits[0].replace('{,}', ',')}}}", latex)
    (row,) = ElementTree.fromstring(re.sub(' xmlns=".*?"', "", convert(latex), count=1))
    _restyle(row)
    written = (
        "".join(ElementTree.tostring(term, "unicode", short_empty_elements=False) for term in piece)
        for piece in _pieces(row)
    )
    opening = '<math displaystyle="true" style="font-family:inherit;margin:.12em 0">'
    return "<wbr>".join(f"{opening}{piece}</math>" for piece in written)


def working_html(lines: Iterable[Line]) -> str:
    """Lines of working as a description list of class "working": each label, then its formula."""
    rows = "".join(f"<div><dt>{escape(line.label)}</dt><dd>{mathml(line.latex)}</dd></div>" for line in lines)
    return f'<dl class="working">{rows}</dl>' if rows else ""
