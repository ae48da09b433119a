"""Why a figure moved, as slides: the two figures, each part in turn, and the answer."""

from functools import partial

from infogain.analysis.study import Study
from infogain.analysis.study.change import workable
from infogain.charts.difference import waterfall
from infogain.explain import difference
from infogain.slides.deck import Deck, Slide, beats
from infogain.slides.uplift import uplift_deck


def change_deck(study: Study) -> Deck:
    if study.analysis.compared.at_random:
        return uplift_deck(study.uplift.finding())
    result = workable(study)[0].change.result()

    def gap() -> Slide:
        return Slide(f"{difference.two_figures(result)}. Why?", waterfall(result, 0))

    def step(number: int) -> Slide:
        return Slide(difference.reason(result, result.difference.bars[number - 1]), waterfall(result, number))

    def whole() -> Slide:
        return Slide(" ".join([difference.headline(result), *difference.cautions(result)]), waterfall(result))

    named = sum(part.role != "luck" for part in result.difference.bars)
    steps = {f"part{number}": partial(step, number) for number in range(1, named + 1)}
    return beats({"figures": gap, **steps, "answer": whole})
