"""The Entropy page's four tools."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from infogain.analysis.study import Study
from infogain.charts import entropy as charts
from infogain.charts.groups import class_shares
from infogain.errors import InputError
from infogain.explain import entropy_working, working
from infogain.export.snippets import entropy_snippet
from infogain.information import coding, distributions, measures
from infogain.information.distributions import Distribution
from infogain.ranking.grouping import cuttings
from infogain.slides.deck import Deck
from infogain.slides.entropy import coding_deck, distribution_deck, split_deck
from infogain.ui.panels.distribution import about_target, distribution_input, example_picker
from infogain.ui.state import current, session
from infogain.ui.widgets import fields, layout, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.editor import editor
from infogain.ui.widgets.view import Choice, Number, Text
from infogain.wording import counted, quoted, shortened

_TOOLS = {"distribution": "Distribution", "coding": "Coding", "split": "Split", "columns": "Two columns"}
TOOL = Choice("tool", "Tool", "distribution", _TOOLS)
_UNITS = {"bits": "Bits", "nats": "Nats"}
_UNIT = Choice("unit", "Unit", "bits", _UNITS, help="Logarithms to base 2, or to base e.")
_IMPURITY = Choice("impurity", "Measure", "entropy", {"entropy": "Entropy", "gini": "Gini"})
_GROUPINGS = {"intervals": "Into intervals", "threshold": "At one threshold", "values": "One by one"}
_DECK = "the calculator’s deck"
_MAX_ENCODED = 200
_MAX_CHILDREN = 50
_SPLITS = {
    "people": ("16 and 14 people", "4|13;12|1"),
    "outlook": ("Tennis by Outlook", "0|4;2|3;3|2"),
    "gladiator": ("Gladiator by major", "2|2;2|0;0|2"),
    "perfect": ("A perfect split", "16|0;0|14"),
    "useless": ("A useless split", "8|7;8|7"),
}


def deck_on_page() -> Deck:
    """The slides of the calculator that was just drawn, on its present inputs."""
    return st.session_state[_DECK]()


def _details(
    lines: list[working.Line], snippet: str, deck: Callable[[], Deck], **others: Callable[[], None]
) -> None:
    st.session_state[_DECK] = deck
    panels = {"Working": lambda: text.working(lines), **others, "Python": lambda: layout.python(snippet)}
    layout.tabs("entropy_tab", panels)


def distribution_tool() -> None:
    answer = st.container()
    with layout.toolbar():
        found, subject, note = distribution_input()
        nats = _UNIT.segments() == "nats"
    counts, base = found.counts, math.e if nats else 2
    entropy, most = measures.entropy(counts, base), math.log(len(counts), base)
    with answer:
        scale = f"of at most {most:.3f} for {counted(len(counts), 'class', 'classes')}"
        scale = scale if entropy else "so it is pure"
        text.headline(f"{subject} has an entropy of {entropy:.3f} {_UNIT.get()}, {scale}.")
    if note:
        text.caption(note)
    columns = st.columns(2 if len(counts) == 2 else 1, gap="large")
    with columns[0]:
        parts = charts.entropy_parts(found.names, counts, nats)
        chart(parts, "parts", "Each class's probability and entropy")
    if len(counts) == 2:
        with columns[1]:
            curves = charts.impurity_curves(found.names[0], float(found.shares[0]), nats)
            chart(
                curves,
                "curves",
                "Entropy, Gini and error against the first class's probability",
                title="Three measures of impurity",
            )
    deck = partial(distribution_deck, found, "" if subject.startswith("This ") else subject)
    _details(entropy_working.distribution_working(counts, nats), entropy_snippet(counts), deck)


def _encoded_message(found: Distribution, codes: dict[str, list[str]]) -> None:
    spaced = any(len(name) > 1 for name in found.names)
    typical = np.repeat(np.arange(len(found.names)), np.round(found.shares * 8).astype(int))[:16].tolist()
    symbols = [found.names[k] for k in typical[::2] + typical[1::2] or [0]]
    default = (", " if spaced else "").join(symbols)
    typed = Text("message", "A message to encode", default).field()
    if typed != default:  # A name may itself hold a comma.
        symbols = distributions.message_in(typed, found.names)
    for name, words in codes.items():
        encoded = [words[found.names.index(symbol)] for symbol in symbols]
        bits = counted(sum(map(len, encoded)), "bit")
        text.caption(f"{name}: {bits} for {counted(len(symbols), 'symbol')}")
        more = " …" if len(encoded) > _MAX_ENCODED else ""
        st.code(" ".join(encoded[:_MAX_ENCODED]) + more, None, wrap_lines=True)


def coding_tool() -> None:
    answer = st.container()
    with layout.toolbar():
        given = distribution_input()
    found = given.distribution.present()
    if given.note:
        text.caption(given.note)
    symbols, entropy = len(found.names), measures.entropy(found.counts)
    blocks = coding.block_codes(found.shares)
    codes = {"Fixed length": coding.fixed_code(symbols), "Huffman": coding.huffman_code(found.shares)}
    with answer:
        text.headline(
            f"A Huffman code takes {blocks[0].huffman:.3f} bits per symbol, "
            f"and a fixed-length one {blocks[0].fixed:g}. No code can beat the entropy, {entropy:.3f}."
        )
    left, right = st.columns([2, 3], gap="large")
    with left:
        layout.table(pd.DataFrame({"Symbol": found.names, "Share": found.shares, **codes}), {"Share": "%.3f"})
    with right:
        chart(charts.block_coding(blocks, entropy), "blocks", "Bits per symbol as blocks grow")
    by_block = pd.DataFrame(blocks, columns=["Symbols at a time", *codes])
    panels = {
        "Message": lambda: _encoded_message(found, codes),
        "Blocks": lambda: layout.table(by_block, dict.fromkeys(codes, "%.5f")),
    }
    deck = partial(coding_deck, found)
    _details(entropy_working.code_working(found.counts), entropy_snippet(found.counts), deck, **panels)


def split_input(
    toolbar: DeltaGenerator, grid: DeltaGenerator
) -> tuple[np.ndarray, list[str], list[str], measures.Criterion]:
    """The counts, the names of the children and of the classes, and the measure."""
    titles = {key: title for key, (title, _) in _SPLITS.items()}
    example = Choice("split_example", "Example", "people", titles, clears=("split", "classes"))
    stored = Text("split", "Children", _SPLITS[example.get()][1])
    width = Number("classes", "Classes", 2, 2, 6)

    def store(edited: list[list[str]]) -> None:
        stored.set(";".join(map("|".join, edited[1:])))

    with toolbar:
        example_picker(example, is_edited=(stored.get(), width.get()) != (stored.default, width.default))
        classes, criterion = distributions.letters(width.field(width=120)), _IMPURITY.segments()
    with grid:
        lines = stored.get().split(";")[:_MAX_CHILDREN]
        rows = [[*line.split("|"), *[""] * 6][: len(classes)] for line in lines]
        text.caption("A row of counts for each child. Edit them, or add a row.")
        header = [f"Class {name}" for name in classes]
        editor("children", [header, *rows], store, _MAX_CHILDREN)
    table = distributions.count_table(rows)
    return table, [f"Child {number}" for number in range(1, len(table) + 1)], header, criterion


def split_tool() -> None:
    answer, toolbar = st.container(), layout.toolbar()
    left, right = st.columns([2, 3], gap="large")
    table, children, header, criterion = split_input(toolbar, left)
    with answer:
        text.headline(entropy_working.gain_sentence("This split", table, criterion=criterion))
    with right:
        saved = charts.saved_impurity(table, children, "Children", criterion)
        chart(saved, "saved", "Each child's impurity and size")
    _details(
        working.split_working(table, children, criterion),
        entropy_snippet(table, criterion),
        partial(split_deck, table, children, header, criterion=criterion),
        Classes=lambda: chart(class_shares(table, children, header), "shares", "Class shares by child"),
    )


def grouping_choice() -> Choice:
    """How Two columns groups a number. A link that does not say takes the ranking's way, as it always has."""
    return Choice("grouping", "Group its values", session.analysis().ranking.numeric, _GROUPINGS)


def column_input() -> tuple[Study, str]:
    """A study whose ranking groups numbers as this tool is told to, and the name of the column X."""
    grouping = grouping_choice()
    study = current.study().in_classes().changed("ranking.numeric", grouping.get())
    data, ranking = study.data, study.ranking.result()
    if not (names := list(ranking.table["attribute"])):
        raise InputError("No attribute is in use. Tick one under Columns on the Data page.")
    first = ranking.leader.attribute if ranking.leader else names[0]
    given = Choice(
        "given", "Knowing the column X", first, names, help="The target, Y, is chosen in the sidebar."
    )
    name = given.get()
    ways = study.cached(
        "Counting values", name, lambda _: cuttings(data.backend.sums_by_value(data.index_of(name)))
    )

    def choose(how: str) -> None:
        given.set(name)  # Another column may lead once it is grouped otherwise.
        grouping.set(how)

    with layout.toolbar():
        given.select(width=320)
        if len(ways) > 1:
            shown = grouping.get() if grouping.get() in ways else ways[0]
            fields.segments(
                grouping.key, grouping.label, {way: _GROUPINGS[way] for way in ways}, shown, choose
            )
    return study, name


def columns_tool() -> None:
    answer = st.container()
    study, given = column_input()
    grouping = study.ranking.result().groupings[given]
    table, labels = grouping.table, grouping.labels()
    subject, about = f"Knowing {shortened(given, 50)}", f" of {shortened(study.data.target, 50)}"
    with answer:
        text.headline(entropy_working.gain_sentence(subject, table, about))
    notes = [about_target(study)]
    if grouping.condition(len(labels) - 1).only_blank:
        notes.append(f"The blanks of {quoted(given)} count as a value.")
    if not (grouping.by_value or grouping.cuts):
        notes.append(f"No cut of {quoted(given)} gains clearly more than luck would, so it is left uncut.")
    if note := " ".join(filter(None, notes)):
        text.caption(note)
    chart(charts.saved_impurity(table, labels, given), "saved", "The entropy left at each value of X")
    lines = working.split_working(table, [f"H(Y | X = {label})" for label in labels])
    lines[0] = lines[0]._replace(label="H(Y)")
    lines[-2] = lines[-2]._replace(label="H(Y | X): the weighted mean")
    lines.append(working.Line("H(X), for comparison", working.impurity_formula(table.sum(axis=1), "entropy")))
    _details(lines, entropy_snippet(table), partial(split_deck, table, labels, study.data.class_names, given))
