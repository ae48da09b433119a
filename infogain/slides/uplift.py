"""What an action changes, as slides: its overall effect, each confirmed split in turn, and the answer."""

from functools import partial

from infogain.analysis.uplift import UpliftFinding
from infogain.charts.tree import draw_tree
from infogain.charts.uplift import ByEffect, uplift_chart
from infogain.explain import uplift
from infogain.slides.deck import Deck, Slide, beats


def uplift_deck(found: UpliftFinding) -> Deck:
    tree, doubt = found.tree, uplift.imbalance(found)

    def overall() -> Slide:
        return Slide(f"{uplift.overall(found)} Is it the same for all?", uplift_chart(tree.after(0)))

    def step(number: int) -> Slide:
        drawn = draw_tree(tree, number, looks=ByEffect(tree, found.has_goal))
        return Slide(uplift.split_said(tree, tree.steps[number - 1]), drawn)

    def answer() -> Slide:
        said = uplift.headline(found), doubt or ("" if tree.steps else uplift.segments(found))
        return Slide(" ".join(said).strip(), uplift_chart(tree, has_goal=found.has_goal))

    steps = {f"split{number}": partial(step, number) for number in range(1, len(tree.steps) + 1)}
    return beats({"figures": overall, **steps, "answer": answer})
