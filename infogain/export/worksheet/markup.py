"""The worksheet's HTML. Whatever comes in as text is escaped here."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from infogain.explain.phrasing import phrases_of
from infogain.models.trees.nodes import Node
from infogain.models.trees.tree import Tree
from infogain.wording import as_question, counted


def tag(name: str, text: str, kind: str = "") -> str:
    return f'<{name} class="{kind}">{escape(text)}</{name}>' if kind else f"<{name}>{escape(text)}</{name}>"


def together(*parts: str, kind: str = "") -> str:
    """A block that is kept on one page."""
    return f'<div class="together {kind}">{"".join(parts)}</div>'


def room(label: str, millimetres: int) -> str:
    """A box to work in."""
    return f'<div class="room" style="height:{millimetres}mm">{escape(label)}</div>'


def table(names: Sequence[str], rows: Iterable[Sequence[str]], kind: str = "") -> str:
    head = "".join(tag("th", name) for name in names)
    body = "".join(f"<tr>{''.join(tag('td', cell) for cell in row)}</tr>" for row in rows)
    return f'<table class="{kind}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def outline(tree: Tree) -> str:
    """The tree as nested lists, which fit a page however many leaves it has."""
    phrases = phrases_of(tree)

    def item(node: Node) -> str:
        branch = tag("i", phrases.label(node.via.condition(node.branch))) if node.via else ""
        if step := tree.step_at.get(node.id):
            below = "".join(map(item, tree.children(node)))
            return f"<li>{branch}{tag('b', as_question(step.attribute))}<ul>{below}</ul></li>"
        right = f"{node.counts[node.majority]:,} of {counted(node.n_rows, 'row')}"
        return f"<li>{branch}{tag('b', tree.schema.class_names[node.majority], 'leaf')} {right}</li>"

    return f'<ul class="tree">{item(tree.nodes[0])}</ul>'


def document(title: str, seed: int | None, questions: Iterable[str], solutions: Iterable[str]) -> str:
    """The whole file. Each printed page names its part and the seed, so that loose sheets can be matched."""
    style = Path(__file__).with_name("style.css").read_text("utf-8")
    solved = "".join(solutions)
    for part in "Questions", "Solutions":
        foot = part if seed is None else f"{part}, seed {seed}"
        style += f'@page {part} {{ @bottom-left {{ content: "{foot}"; font: 9pt sans-serif; }} }}'
    return (
        '<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content="width=device-width">'
        f'<link rel=icon href="data:,">{tag("title", title)}<style>{style}</style><body>'
        f"<section id=questions>{''.join(questions)}</section>"
        f"{solved and f'<section id=solutions>{solved}</section>'}</body></html>"
    )
